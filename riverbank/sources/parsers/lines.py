"""Converts line numbers to offsets, and builds texts that keep their positions in the source."""

import re
from bisect import bisect_left
from itertools import pairwise

from riverbank.model.document import Mark, MarkKind, Span, Text

# Variants of the space and the hyphen. Each is replaced by one character, so that offsets stay valid.
_LOOKALIKES = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000\t", " ") | {"‑": "-", "‐": "-"})
# An escape sequence can produce characters that can't be stored: NUL and lone surrogates.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def start(self, line: int) -> int:
        return self.starts[line] if line < len(self.starts) else len(self.text)

    def span(self, first: int, stop: int) -> Span:
        """The lines from `first` up to `stop`, less the white space around them."""
        start, end = self.start(first), self.start(stop)
        piece = self.text[start:end]
        start += len(piece) - len(piece.lstrip())
        return Span(start, start + len(piece.strip()))


def text_at(written: str, offset: int) -> Text:
    """Makes a Text from a string with no markup, such as a cell or a value."""
    plain = written.strip()
    if not (plain.isascii() and plain.isprintable()):
        plain = _UNSTORABLE.sub("\ufffd", plain.translate(_LOOKALIKES))
    return Text(plain, ((0, offset),))


class TextBuilder:
    def __init__(self) -> None:
        self.length = 0
        self.marks: list[Mark] = []
        self._pieces: list[str] = []
        self._anchors: list[tuple[int, int]] = []

    def add(self, piece: str, offset: int) -> None:
        if not self._anchors or offset - self._anchors[-1][1] != self.length - self._anchors[-1][0]:
            self._anchors.append((self.length, offset))
        self._pieces.append(piece)
        self.length += len(piece)

    def copy(self, located: Text, start: int, end: int) -> None:
        """Adds a part of a text that is already anchored."""
        cuts = located.anchors[bisect_left(located.anchors, (start + 1,)) : bisect_left(located.anchors, (end,))]
        for first, stop in pairwise((start, *(at for at, _ in cuts), end)):
            self.add(located.plain[first:stop], located.offset(first))

    def show(self, words: str, located: Text, markup: Span, kind: MarkKind | None = None, target: str = "") -> None:
        """Adds the words that a piece of markup shows. If they are not written in it, they stand for all of it."""
        start, source, at = self.length, located.span(*markup), located.plain.find(words, *markup)
        if at >= 0:
            self.copy(located, at, at + len(words))
        for index, character in enumerate(words) if at < 0 else ():
            self.add(character, source.end - 1 if index else source.start)
        if kind and words:
            self.marks.append(Mark(kind, start, self.length, source, target))

    def build(self) -> Text:
        plain = "".join(self._pieces)
        anchors = tuple(self._anchors) or ((0, 0),)
        return Text(plain.translate(_LOOKALIKES), anchors, tuple(self.marks)).cut(0)
