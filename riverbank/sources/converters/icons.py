"""Tells which pictures and icons are ticks or crosses, by what they are called."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from riverbank.text.ticks import MARK, is_tick
from riverbank.text.words import ticks

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_EXTENSION = re.compile(r"\.(?:png|gif|svg|jpe?g|webp|bmp|ico|emf)$", re.IGNORECASE)
_LONGEST_NAME = 80


class Icon(NamedTuple):
    """`labels` are its alternative text and its title. `names` are its classes, and the like."""

    labels: Iterable[str | None] = ()
    names: Iterable[str] = ()
    address: str = ""

    @property
    def label(self) -> str:
        return next((" ".join(label.split()) for label in self.labels if label and label.strip()), "")

    @property
    def file(self) -> str:
        path = "" if self.address.startswith("data:") else re.split(r"[?#]", self.address)[0]
        return unquote(re.split(r"[/\\]", path)[-1])

    @property
    def sign(self) -> str:
        """A tick, a cross or "". A label that says something else outweighs all but an unmistakable cross."""
        if sign := sign_named(self.label):
            return sign
        names = [name for name in self.names if name.lower() not in ticks.VAGUE_NAMES] + [self.file]
        if _words(self.label) - ticks.STYLES - ticks.VAGUE_NAMES:
            crosses = (name for name in names if sign_named(name) == ticks.CROSS)
            return ticks.CROSS if any(_words(name) - ticks.STYLES - ticks.VAGUE_NAMES for name in crosses) else ""
        return next(filter(None, map(sign_named, names)), "")

    def caption(self, beside: str) -> str:
        """What a cell shows for another picture, given the cell's own words."""
        label, words = self.label, " ".join(beside.lower().split())
        if not words:
            return label or (f"(image: {self.file})" if self.file else "(image)")
        return "" if label.lower() in words or words in label.lower() else f" ({label.strip('()')}) "


def sign_named(name: str) -> str:
    name = _EXTENSION.sub("", name.strip())
    if mark := MARK.fullmatch(name):
        return ticks.TICK if is_tick(mark) else ticks.CROSS
    if name.lower() in ticks.OTHER_NAMES:
        return ticks.OTHER_NAMES[name.lower()]
    words = _words(name) - ticks.STYLES
    if words and words <= ticks.TICK_NAMES:
        return ticks.TICK
    is_denied = "not" in words and len(words) > 1 and words - {"not"} <= ticks.TICK_NAMES
    return ticks.CROSS if is_denied or (words and words <= ticks.CROSS_NAMES) else ""


def _words(name: str) -> set[str]:
    """Sizes, as in "check_24x24@2x", are left out."""
    bare = re.sub(r"\d+x\d*", " ", _EXTENSION.sub("", name[:_LONGEST_NAME]))
    return {word.lower() for word in _WORD.findall(bare)}
