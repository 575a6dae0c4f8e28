"""Finds words in a text, ignoring case, accents, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from riverbank.model.document import Span
from riverbank.text.tokens import UNSPACED

# Korean has spaces, but none between a name and its particle.
_SYLLABLES = UNSPACED + "\uac00-\ud7af"
# "C++" is not "C", and "1.5" is not "15".
_WORD = re.compile(rf"[{_SYLLABLES}]|\d+(?:[.,]\d+)+|(?:[^\W_{_SYLLABLES}]|[\u0300-\u036f\u00ad])+(?:\+\+|#)?|&")


@lru_cache(maxsize=65536)
def _bare(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "and" if word == "&" else re.sub("[\u0300-\u036f\u00ad,]", "", letters)


def is_unspaced(text: str) -> bool:
    return re.search(f"[{_SYLLABLES}]", text) is not None


def letters_of(text: str) -> str:
    return "".join(map(_bare, _WORD.findall(text)))


class Letters:
    """A text reduced to its letters and digits, with its word boundaries mapped back to the original."""

    def __init__(self, text: str) -> None:
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        words, size = [], 0
        for found in _WORD.finditer(text):
            words.append(_bare(found[0]))
            self._starts[size] = found.start()
            size += len(words[-1])
            self._ends[size] = found.end()
        self._letters = "".join(words)

    def find(self, wanted: str) -> Iterator[Span]:
        """Yields the span of each run of whole words that spells `wanted`."""
        letters = letters_of(wanted)
        at = self._letters.find(letters) if letters else -1
        while at >= 0:
            if at in self._starts and at + len(letters) in self._ends:
                yield Span(self._starts[at], self._ends[at + len(letters)])
            at = self._letters.find(letters, at + 1)

    def __contains__(self, wanted: str) -> bool:
        return any(self.find(wanted))
