"""Packs readings by audience, so that the open pages are read as they would be in a store of their own."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property

from riverbank.judge.llm.excerpts import Occurrence
from riverbank.judge.llm.packing import Packer, Ranker
from riverbank.judge.llm.reading import Reading, audiences_of
from riverbank.model.audience import Audience


class AudiencePacker:
    """An open statement is read against the open ones, and a restricted one against all. It takes what Packer does."""

    def __init__(
        self,
        occurrences: Sequence[Occurrence],
        ranker: Callable[[Sequence[Occurrence]], Ranker],
        for_open: Collection[int] | None,
    ) -> None:
        """Unless it is None, `for_open` has all the statements that an open reading may show."""
        self._occurrences, self._ranker = occurrences, ranker
        shown = (own for own in occurrences if for_open is None or own.statement in for_open)
        self._open = Packer([own for own in shown if not own.audience.is_restricted], ranker)
        self._restricted = {
            key: audience for key, audience in audiences_of(occurrences).items() if audience.is_restricted
        }

    @cached_property
    def _whole(self) -> Packer:
        return Packer(self._occurrences, self._ranker)

    def close_pairs(self, statement: int) -> Iterator[tuple[int, int]]:
        """Pairs it with its closest. The first of a pair is one whose reading may show the other."""
        if statement in self._restricted:
            yield from ((statement, other) for other in self._whole.closest(statement) - {statement})
            return
        yield from ((statement, other) for other in self._open.closest(statement) - {statement})
        if self._restricted:
            yield from ((other, statement) for other in self._whole.closest(statement) if other in self._restricted)

    def readings(self, due: Mapping[int, int], unread: Collection[int]) -> Iterator[Reading]:
        """`due` has the statements to read, each with its absences. `unread` are all that no request is about yet."""
        open_ones = due.keys() - self._restricted.keys()
        readings = list(self._open.readings(open_ones))
        for own in self._by_audience(due):
            readings += (reading.model_copy(update={"is_restricted": True}) for reading in self._whole.readings(own))
        if earlier := self._restricted.keys() - unread:
            for whole in self._whole.readings(open_ones):
                readings += self._follow_ups(whole, earlier)
        for reading in readings:
            new = reading.shown if reading.is_follow_up else reading.own
            yield reading.model_copy(update={"absences": sum(due.get(statement, 0) for statement in new)})

    def _follow_ups(self, whole: Reading, earlier: Collection[int]) -> Iterator[Reading]:
        """`whole` is the reading that some open statements would get if nothing were restricted."""
        beside: dict[int, list[int]] = defaultdict(list)
        for statement, neighbours in whole.neighbours.items():
            for neighbour in (neighbour for neighbour in neighbours if neighbour in earlier):
                beside[neighbour].append(statement)
        for own in self._by_audience(beside):
            yield Reading(neighbours={key: beside[key] for key in sorted(own)}, is_restricted=True, is_follow_up=True)

    def _by_audience(self, statements: Collection[int]) -> Collection[set[int]]:
        """Groups those that are restricted."""
        groups: dict[Audience, set[int]] = defaultdict(set)
        for statement in filter(self._restricted.__contains__, statements):
            groups[self._restricted[statement]].add(statement)
        return groups.values()


def is_packed_by_audience(reading: Reading, audiences: Mapping[int, Audience]) -> bool:
    """False if a change of readers has overtaken it. `audiences` has those of the statements that are in force."""
    if reading.is_follow_up:
        return True
    if not reading.is_restricted:
        return not any(audiences[statement].is_restricted for statement in reading.shown if statement in audiences)
    own = {audiences[statement] for statement in reading.own if statement in audiences}
    return len(own) <= 1 and all(audience.is_restricted for audience in own)
