"""Finds the fewest words in which a statement differs from its right text, one word against one where it can."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from typing import NamedTuple

from riverbank.model.document import Span

_TOKEN = re.compile(r"\w+(?:[.,:'’]\w+)*|.")


class Change(NamedTuple):
    """A span of the old text, and the span of the new text that takes its place. Either may be empty."""

    old: Span
    new: Span


def changes(old: str, new: str) -> Iterator[list[Change]]:
    """Yields the ways to make each change: words that come or go may take the space on either side with them.

    Both texts have single spaces. A space between two words that are replaced is left alone, as it may be a line break.
    """
    ours, theirs = old.split(" "), new.split(" ")
    for tag, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        gone, come = _span_of(ours, a, b), _span_of(theirs, c, d)
        if tag == "replace":
            yield from _word_by_word(old, new, _trimmed(old, new, Change(gone, come)))
        elif tag == "delete":
            yield [Change(span, Span(0, 0)) for span in _with_a_space(old, gone)]
        elif tag == "insert":
            places = (gone.start - 1 if span.start < come.start else gone.start for span in _with_a_space(new, come))
            ways = zip(places, _with_a_space(new, come), strict=True)
            yield [Change(Span(at, at), span) for at, span in ways if 0 <= at <= len(old)]


def _span_of(words: list[str], first: int, stop: int) -> Span:
    start = sum(len(word) + 1 for word in words[:first])
    return Span(start, start + len(" ".join(words[first:stop])))


def _with_a_space(text: str, words: Span) -> list[Span]:
    spans = Span(words.start - 1, words.end), Span(words.start, words.end + 1)
    return [span for span in spans if span.start >= 0 and span.end <= len(text)]


def _trimmed(old: str, new: str, change: Change) -> Change:
    """Leaves out what both sides start and end with, such as a currency's sign or a full stop."""
    ours, theirs = _TOKEN.findall(old[slice(*change.old)]), _TOKEN.findall(new[slice(*change.new)])
    head = _common_start(ours, theirs)
    tail = _common_start(ours[len(head) :][::-1], theirs[len(head) :][::-1])
    before, after = len("".join(head)), len("".join(tail))
    return Change(*(Span(span.start + before, span.end - after) for span in change))


def _common_start(ours: list[str], theirs: list[str]) -> list[str]:
    return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))]


def _word_by_word(old: str, new: str, change: Change) -> Iterator[list[Change]]:
    """New words that are left over go with the last one that has a place, and so share its markup."""
    ours, theirs = _words(old, change.old), _words(new, change.new)
    paired = min(len(ours), len(theirs))
    theirs[paired - 1] = Span(theirs[paired - 1].start, change.new.end)
    for pair in zip(ours[:paired], theirs[:paired], strict=True):
        if old[slice(*pair[0])] != new[slice(*pair[1])]:
            yield [Change(*pair)]
    if paired < len(ours):
        spans = _with_a_space(old, Span(ours[paired].start, change.old.end))
        yield [Change(span, Span(0, 0)) for span in spans if " " in (old[span.start], old[span.end - 1])]


def _words(text: str, span: Span) -> list[Span]:
    spaces = (at for at in range(*span) if text[at] == " ")
    return [Span(before + 1, after) for before, after in pairwise((span.start - 1, *spaces, span.end))]
