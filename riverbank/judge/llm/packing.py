"""Decides what each reading shows: some statements to check, and as many of their neighbours as its length allows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import Protocol

from riverbank.judge.llm.excerpts import Occurrence, heading_line, page_line
from riverbank.judge.llm.reading import Reading
from riverbank.model.applicability import Applicability

# In characters. A model reads a short list more closely, and short pages share a request and so its instructions.
_LONGEST_PART, _SHARED_PART = 8000, 4000
# The neighbours' length, as a multiple of the checked statements'. An edit of one sentence gets the least length.
_NEIGHBOURS_TO_OWN, _LEAST_NEIGHBOURS = 3.4, 5000
_MOST_NEIGHBOURS, _SURELY_SHOWN = 24, 4
# A statement's second neighbour must score this much more than another's first to come before it, and so on.
_FOR_EACH_RANK = 0.06


class Ranker(Protocol):
    def nearest(self, wanted: Sequence[int], shown: Sequence[int], most: int) -> Iterable[list[tuple[int, float]]]: ...


def parts(occurrences: Iterable[Occurrence]) -> Iterator[list[Occurrence]]:
    """Cuts long pages into even parts, and gathers short ones."""
    shared: list[Occurrence] = []
    for _, of_page in groupby(occurrences, key=lambda occurrence: occurrence.source):
        page = list(of_page)
        if length(page) > _SHARED_PART:
            yield from _even_parts(page)
            continue
        if shared and length(shared) + length(page) > _LONGEST_PART:
            yield shared
            shared = []
        shared += page
        if length(shared) >= _SHARED_PART:
            yield shared
            shared = []
    if shared:
        yield shared


def _even_parts(page: list[Occurrence]) -> Iterator[list[Occurrence]]:
    total = sum(occurrence.size for occurrence in page)
    each, done = total / ceil(length(page) / _LONGEST_PART), 0
    numbered = [((done := done + occurrence.size) - 1, occurrence) for occurrence in page]
    return ([occurrence for _, occurrence in part] for _, part in groupby(numbered, key=lambda pair: pair[0] // each))


def length(occurrences: Iterable[Occurrence]) -> int:
    written: set[object] = set()
    return sum(_added_length(occurrence, written) for occurrence in occurrences)


def room_for_neighbours(part: Iterable[Occurrence]) -> int:
    return max(_LEAST_NEIGHBOURS, int(_NEIGHBOURS_TO_OWN * length(part)))


def _added_length(occurrence: Occurrence, written: set[object]) -> int:
    """A page's line and a heading's count once. They are added to `written`."""
    lines = {(occurrence.source, page_line(occurrence)), (occurrence.source, heading_line(occurrence))} - written
    written |= lines
    return occurrence.size + sum(len(line) for _, line in lines)


class Packer:
    """`occurrences` has all that may be shown, in the order of the pages. `ranker` is called only if not all fit."""

    def __init__(self, occurrences: Sequence[Occurrence], ranker: Callable[[Sequence[Occurrence]], Ranker]) -> None:
        first: dict[int, Occurrence] = {}
        self._adjacent: dict[int, list[int]] = {}
        self._places: dict[int, set[Applicability]] = defaultdict(set)
        self._apart: dict[frozenset[Applicability], list[int]] = {}
        for at, occurrence in enumerate(occurrences):
            self._places[occurrence.statement].add(occurrence.place)
            if first.setdefault(occurrence.statement, occurrence) is occurrence:
                around = (*occurrences[max(at - 1, 0) : at], *occurrences[at + 1 : at + 2])
                self._adjacent[occurrence.statement] = [
                    other.statement for other in around if other.fragment == occurrence.fragment
                ]
        self._statements, self._make_ranker = list(first.values()), ranker
        self._index = {statement: index for index, statement in enumerate(first)}
        self._length = length(self._statements)

    @cached_property
    def _ranker(self) -> Ranker:
        return self._make_ranker(self._statements)

    def readings(self, due: Collection[int]) -> Iterator[Reading]:
        wanted = (occurrence for occurrence in self._statements if occurrence.statement in due)
        for _, of_an_edition in groupby(wanted, key=lambda occurrence: occurrence.place):
            yield from map(self._reading, parts(of_an_edition))

    def _apart_from(self, own: Iterable[int]) -> list[int]:
        """The indexes of the statements that are only in other editions or languages."""
        places = frozenset(place for statement in own for place in self._places[statement])
        if places not in self._apart:
            every = set[Applicability]().union(*self._places.values())
            beside = {other for other in every if any(map(other.is_beside, places))}
            self._apart[places] = [at for key, at in self._index.items() if beside.isdisjoint(self._places[key])]
        return self._apart[places]

    def closest(self, statement: int) -> set[int]:
        """The statements that a reading of it would be sure to show."""
        if self._length <= _LEAST_NEIGHBOURS:
            return set(self._index)
        own = [self._index[statement]]
        (ranked,) = self._ranker.nearest(own, own + self._apart_from([statement]), _SURELY_SHOWN)
        return {self._statements[index].statement for index, _ in ranked}

    def _reading(self, part: list[Occurrence]) -> Reading:
        neighbours: dict[int, list[int]] = {occurrence.statement: [] for occurrence in part}
        taken, room = set(neighbours), room_for_neighbours(part)
        if self._length - length(part) <= room:
            apart = set(self._apart_from(taken))
            others = [statement for statement, at in self._index.items() if statement not in taken and at not in apart]
            return Reading(neighbours=dict.fromkeys(neighbours, others))
        written: set[object] = set()
        for own, neighbour in self._wishes(list(neighbours)):
            if neighbour not in taken:
                after = set(written)
                needed = _added_length(self._statements[self._index[neighbour]], after)
                if needed > room:
                    continue
                room, written = room - needed, after
                taken.add(neighbour)
            neighbours[own] += [] if neighbour in neighbours else [neighbour]
        return Reading(neighbours=neighbours)

    def _wishes(self, own: list[int]) -> Iterator[tuple[int, int]]:
        """Yields each statement with a neighbour, the most wanted first. Its subject may be in the sentence before."""
        yield from ((statement, other) for statement in own for other in self._adjacent[statement])
        indexes = [self._index[statement] for statement in own]
        nearest = self._ranker.nearest(indexes, indexes + self._apart_from(own), _MOST_NEIGHBOURS)
        wishes = [
            (rank * _FOR_EACH_RANK - score, statement, self._statements[index].statement)
            for statement, ranked in zip(own, nearest, strict=True)
            for rank, (index, score) in enumerate(ranked)
        ]
        yield from ((statement, neighbour) for _, statement, neighbour in sorted(wishes))
