"""Masks the secrets in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from riverbank.model.document import Span
from riverbank.text.secrets.formats import Secret, by_format
from riverbank.text.secrets.labels import SHORTEST_UNIQUE, by_label, is_no_word

MASK = "[masked]"
_MASKS = re.compile(rf"{re.escape(MASK)}(?: {re.escape(MASK)})+")
# What is left of a word where a text was cut.
_CUT_SHORT = re.compile(r"(?<![\w+/=])[\w+/=]{4,}(?=…)|(?<=…)[\w+/=]{4,}")
# A context asks about the same short texts many times over.
_LONGEST_REMEMBERED = 4000
# A known secret is looked up by so many of its first characters. `is_no_word` takes no shorter value.
_HEAD = SHORTEST_UNIQUE
# What documents write where a secret belongs: <name>, {name}, $NAME, %NAME%, or a row of stars.
_PLACEHOLDER = re.compile(r"[<{\[]|\$(?:[{(]|[A-Z_][A-Z_\d]*$|[a-z_]+$|\w+\[)|%\w+%|[*xX•.…]+$")


def find_secrets(text: str) -> Sequence[Secret]:
    """In the order of the text. Those that overlap are given as one."""
    return _remembered(text) if len(text) < _LONGEST_REMEMBERED else _find(text)


def _find(text: str) -> Sequence[Secret]:
    merged: list[Secret] = []
    lowered = text.replace("İ", "i").lower()  # that one letter would become two
    for secret in sorted((*by_format(text, lowered), *by_label(text, lowered)), key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        elif not _PLACEHOLDER.match(text[secret.start : secret.end]):
            merged.append(secret)
    return merged


_remembered = lru_cache(maxsize=8192)(_find)


def secret_spans(text: str, under: str = "") -> list[Span]:
    """`under` is the heading or the table's header that the text stands under."""
    opening = len(under) + 1 if under else 0
    found = find_secrets(f"{under}\n{text}" if under else text)
    return [Span(start - opening, end - opening) for start, end, _ in found if start >= opening]


def mask(text: str, under: str = "") -> str:
    for start, end in reversed(secret_spans(text, under)):
        text = text[:start] + MASK + text[end:]
    return text


class Redactor:
    """Masks the secrets of some texts wherever they recur, as where a value is quoted apart from its label."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._values = {text[start:end] for text in texts for start, end, _ in find_secrets(text)}
        parts = {part for value in self._values for part in (*value.split(), *re.findall(r"[^\W_]+", value))}
        # Masking an ordinary word everywhere would garble the text, and give the password away.
        self._parts: dict[str, list[str]] = defaultdict(list)
        for part in filter(is_no_word, parts):
            self._parts[part.casefold()[:_HEAD]].append(part)

    def __bool__(self) -> bool:
        return bool(self._values)

    def __call__(self, text: str) -> str:
        return MASK if text in self._values else self.known(mask(text))

    def known(self, text: str) -> str:
        """Looks for no new secrets, so it suits a text whose quotes and line breaks are escaped."""
        if not self._values:
            return text
        if patterns := self._patterns_for(text.casefold()):
            text = re.sub("|".join(patterns), MASK, text, flags=re.IGNORECASE)
        return _MASKS.sub(MASK, _CUT_SHORT.sub(self._without_remnant, text))

    def _patterns_for(self, folded: str) -> list[str]:
        """Only for the secrets that the text may have, as a large store has thousands. The longest come first."""
        heads = self._parts.keys() & {folded[at : at + _HEAD] for at in range(len(folded))}
        parts = sorted((part for head in heads for part in self._parts[head]), key=lambda part: (-len(part), part))
        quoted = sorted(value for value in self._values if f"“{value.casefold()}”" in folded) if "“" in folded else []
        return [*map(re.escape, parts), *(f"(?<=“){re.escape(value)}(?=”)" for value in quoted)]

    def _without_remnant(self, found: re.Match[str]) -> str:
        return MASK if any(found[0] in value and is_no_word(value) for value in self._values) else found[0]
