"""Finds the acronyms that a text defines, and writes a text with those or with their long forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from riverbank.model.document import Span
from riverbank.text.stems import STOP_WORDS

_SHORT = r"(?<![\w-])([A-Z][A-Za-z&]?[A-Z&]{0,7}[A-Z])s?(?![\w-])"
_CAPITALS = re.compile(r"[A-Z][A-Za-z&]?&*[A-Z]")
_IN_BRACKETS = re.compile(rf" \([\"“]?{_SHORT}[\"”]?\)")
_FOLLOWED = re.compile(rf"{_SHORT}(?: \(|: | [|–—=-] |,? (?:stands for|is short for|means) )(?:(?:the|an?) )?")
_ENDS_A_LONG_FORM = re.compile(r"s?(?:$|[).,;:]| [(|–—-])")
_WORD = re.compile(r"[^\W\d_]++(?:['’]s)?|&")
_BETWEEN_WORDS = frozenset(" -/")
_LONGEST = 150
_Key = tuple[str, ...]


class Acronym(NamedTuple):
    short: str
    long: str


def defined_in(text: str) -> Iterator[Acronym]:
    """The initials must spell it, since a bracket or a colon may as well hold an example or a description."""
    if not _CAPITALS.search(text):
        return
    for found in _IN_BRACKETS.finditer(text):
        words = _run(text, list(_WORD.finditer(text, max(found.start() - _LONGEST, 0), found.start()))[::-1])
        if words and words[0].end() == found.start() and (size := _spelling(found[1][::-1], words)):
            yield Acronym(found[1], text[words[size - 1].start() : found.start()])
    for found in _FOLLOWED.finditer(text):
        words = _run(text, list(_WORD.finditer(text, found.end(), found.end() + _LONGEST)))
        size = _spelling(found[1], words) if words and words[0].start() == found.end() else 0
        if size and _ENDS_A_LONG_FORM.match(text, words[size - 1].end()):
            yield Acronym(found[1], text[found.end() : words[size - 1].end()])


def _run(text: str, words: list[re.Match[str]]) -> list[re.Match[str]]:
    """The first of the words, in either direction, that have no punctuation between them."""
    for count, (word, following) in enumerate(pairwise(words), 1):
        gap = text[min(word.end(), following.end()) : max(word.start(), following.start())]
        if gap not in _BETWEEN_WORDS:
            return words[:count]
    return words


def _spelling(letters: str, words: list[re.Match[str]]) -> int:
    """How many of the words spell the letters, or 0. A small word, such as "of", need not give one."""
    left = letters.lower().replace("&", "")
    for count, word in enumerate((word[0].lower() for word in words), 1):
        is_small = word in STOP_WORDS or word == "&"
        if word[0] == left[0] and not (is_small and (count == 1 or len(left) == 1)):
            left = left[1:]
        elif count == 1 or not is_small:
            return 0
        if not left:
            return count
    return 0


def _key(words: Iterable[str]) -> _Key:
    *first, last = ("and" if word == "&" else word.lower() for word in words)
    return (*first, last.removesuffix("s"))


def _loosely(word: str) -> str:
    return "and" if word == "&" else word.rstrip("s")


class Shortened(NamedTuple):
    """Each of `changes` has the span of an acronym in `text`, and the span that it replaced."""

    text: str
    changes: tuple[tuple[Span, Span], ...] = ()

    def original(self, span: Span) -> Span:
        start, end = span
        for new, old in self.changes:
            if new.start <= span.start:
                start = old.start if span.start < new.end else old.end + span.start - new.end
            if new.start < span.end:
                end = old.end + max(span.end - new.end, 0)
        return Span(start, end)


class Glossary:
    """An acronym that the documents define in two ways is left out."""

    def __init__(self, acronyms: Iterable[Acronym]) -> None:
        meanings: dict[str, dict[_Key, str]] = defaultdict(dict)
        for short, long in sorted(acronyms):
            meanings[short].setdefault(_key(_WORD.findall(long)), long)
        self.long_forms = {short: min(own.values()) for short, own in meanings.items() if len(own) == 1}
        self._short = {min(meanings[short]): short for short in self.long_forms}
        self._labels: dict[str, str] = {}
        # The lengths of the long forms, by their first word and then their second.
        self._sizes: dict[str, dict[str, set[int]]] = {}
        for key in self._short:
            self._sizes.setdefault(key[0], {}).setdefault(_loosely(key[1]), set()).add(len(key))

    def shortened(self, text: str) -> Shortened:
        """A definition, "long form (LF)", becomes the acronym alone."""
        pieces: list[str] = []
        changes, cursor, length = [], 0, 0
        for short, span in self._long_forms_in(text) if self._short else ():
            if span.start >= cursor:
                bracket = _IN_BRACKETS.match(text, span.end)
                end = bracket.end() if bracket and bracket[1] == short.removesuffix("s") else span.end
                length += span.start - cursor
                changes.append((Span(length, length + len(short)), Span(span.start, end)))
                pieces += [text[cursor : span.start], short]
                cursor, length = end, length + len(short)
        return Shortened("".join((*pieces, text[cursor:])), tuple(changes))

    def label(self, text: str) -> str:
        """A title or a heading, shortened. Many statements share one."""
        if text not in self._labels:
            self._labels[text] = self.shortened(text).text
        return self._labels[text]

    def _long_forms_in(self, text: str) -> Iterator[tuple[str, Span]]:
        lower, known = list(map(str.lower, _WORD.findall(text))), self._sizes
        starts = [
            (at, sizes)
            for at, word in enumerate(lower[:-1])
            if word in known and (sizes := known[word].get(_loosely(lower[at + 1])))
        ]
        words = list(_WORD.finditer(text)) if starts else []
        for at, sizes in starts:
            for size in sorted(sizes, reverse=True):
                run = _run(text, words[at : at + size])
                if len(run) == size and (short := self._short.get(_key(own[0] for own in run))):
                    is_plural = run[-1][0].endswith("s") and not self.long_forms[short].endswith("s")
                    yield f"{short}s" if is_plural else short, Span(run[0].start(), run[-1].end())

    def spelt_out(self, text: str) -> str:
        """People type acronyms in lower case too, but then "it" and "us" are words."""

        def long_form(found: re.Match[str]) -> str:
            word = found[0]
            forms = (word, word.upper()) if len(word) > 2 and word.lower() not in STOP_WORDS else (word,)
            if short := next((form for form in forms if form in self.long_forms), None):
                return self.long_forms[short]
            return f"{self.long_forms[word[:-1]]}s" if word.endswith("s") and word[:-1] in self.long_forms else word

        return re.sub(r"(?<![\w`/.-])[A-Za-z&]+(?![\w`/-])", long_form, text)
