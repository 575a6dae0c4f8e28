"""Splits a question that asks several things into its parts, and finds the two things that a comparison is of."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, takewhile

from riverbank.read.reader import Reader
from riverbank.retrieve.question import Question, read_question
from riverbank.text.stems import STOP_WORDS, plain_words, stems
from riverbank.text.words.questions import (
    ASKING,
    COMPARING,
    COMPARISONS,
    CONTRASTING,
    JOINED_QUESTION,
    NEXT_QUESTION,
    SUBORDINATE,
    TWO_OPENINGS,
)

# Each part is a search, and with an LLM a request.
_MOST_PARTS = 4
# A longer text has something pasted into it, and these patterns would be slow on it.
_LONGEST = 600
_JOINT = re.compile(f"{NEXT_QUESTION}|(?P<inside>{JOINED_QUESTION})", re.IGNORECASE)
_TWO_OPENINGS = re.compile(TWO_OPENINGS, re.IGNORECASE)
_COMPARISONS = [re.compile(pattern, re.IGNORECASE) for pattern in COMPARISONS]
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”")
_TERM = re.compile(r"[^\s,:;?]+(?<!\.)|[,:;?.]")
_UNTELLING = STOP_WORDS | ASKING
_FRAMING = _UNTELLING | COMPARING | CONTRASTING | {"thing"}


def parts_of(text: str) -> list[str]:
    """The questions in it, in order."""
    if len(text) > _LONGEST:
        return [text]
    if shared := _TWO_OPENINGS.fullmatch(text):
        return [f"{opening} {shared[3]}" for opening in shared.groups()[:2]]
    unquoted = _QUOTED.sub(lambda found: "x" * len(found[0]), text)
    parts: list[str] = []
    start = 0
    for joint in _JOINT.finditer(unquoted):
        before = unquoted[start : joint.start()]
        may_go_on = joint["inside"] and joint["verb"] and re.search(SUBORDINATE, before, re.IGNORECASE)
        if _tells(before) and not may_go_on and len(parts) < _MOST_PARTS - 1:
            parts.append(text[start : joint.start()].strip())
            start = joint.end()
    return [*parts, text[start:].strip()] if parts else [text]


def _tells(text: str) -> bool:
    return not _UNTELLING.issuperset(plain_words(text))


def sides_of(reader: Reader, question: Question) -> list[Question]:
    """For each of the two things that it compares, the question without the other, and with the rest as background."""
    text = question.text
    patterns = _COMPARISONS if len(text) <= _LONGEST else []
    pivot = next((found for pattern in patterns if (found := pattern.search(text))), None)
    if pivot is None:
        return []
    left, right = (_TERM.findall(side) for side in (text[: pivot.start("pivot")], text[pivot.end("pivot") :]))
    shared = {term.lower() for term in left} & {term.lower() for term in right}
    things = _nearest_run(reversed(left), shared), _nearest_run(right, shared)
    sides = []
    for thing, other in (things, things[::-1]) if any(things) else ():
        kept = (term for term in (*left, *right) if term not in other and term.lower() not in CONTRASTING)
        side = read_question(reader, " ".join(kept))
        own = set(stems(" ".join(thing or shared)))
        sides.append(replace(side, background=frozenset(side.weights.keys() - own), wanted=question.wanted))
    return sides


def _nearest_run(outwards: Iterable[str], shared: set[str]) -> list[str]:
    """The first unbroken run of telling terms. One that both sides have tells neither from the other."""

    def is_telling(term: str) -> bool:
        return term.lower() not in shared and not _FRAMING.issuperset(plain_words(term))

    return list(takewhile(is_telling, dropwhile(lambda term: not is_telling(term), outwards)))
