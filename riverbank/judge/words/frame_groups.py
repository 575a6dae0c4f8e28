"""Finds the conflicts among all the statements of one frame, in time that is linear in their number."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from itertools import islice
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.frames import frames_of, proof, stands_alone
from riverbank.judge.words.quantities import value_key
from riverbank.judge.words.scopes import are_filed_apart
from riverbank.model.statements import Difference, Pair, Rivalry
from riverbank.text.quantity import Value

# A group of up to this many has all its pairs compared. In a larger one, the rest are compared with this many.
_HUBS, _MOST_TRIES = 16, 3
_IN_DOUBT = 0.9


class Member(NamedTuple):
    """`dismissals` are the verdicts that it holds beside others. Without `is_stated` it is hedged or rejected."""

    statement: int
    reading: Analysis
    sources: frozenset[int]
    paths: frozenset[str]
    dismissals: frozenset[int]
    is_stated: bool


class FrameGroup:
    """`holds` says whether a proof stands, given the two statements' files."""

    def __init__(self, key: int, members: Sequence[Member], holds: Callable[[Pair, Rivalry], bool]) -> None:
        self._key, self._holds = key, holds
        self._values = {member.statement: self._value(member) for member in members}
        listed = self._alternatives(members) if len(set(self._values.values())) > 1 else self._values
        self._members = sorted(
            (member for member in members if member.statement not in listed),
            key=lambda member: (not member.is_stated, len(member.dismissals), member.statement),
        )

    def spanning_proofs(self, overruled: Set[Pair]) -> Iterator[tuple[Pair, Rivalry]]:
        """Yields enough pairs to put every statement that has a rival into its conflict.

        A statement whose pair an LLM has `overruled` is paired again, as the fault may lie with the other.
        """
        hubs = self._hubs()
        for at, hub in enumerate(hubs):
            yield from filter(None, (self._proof(hub, other) for other in hubs[:at]))
        central = {hub.statement for hub in hubs}
        for member in (member for member in self._members if member.statement not in central):
            for pair, rivalry in islice(filter(None, (self._proof(member, hub) for hub in hubs)), _MOST_TRIES):
                yield pair, rivalry
                if rivalry.is_sure and pair not in overruled:
                    break

    def rivals_of(self, statement: int) -> set[int]:
        own = [member for member in self._members if member.statement == statement]
        found = ((other, self._proof(member, other)) for member in own for other in self._members)
        return {other.statement for other, proved in found if proved and proved[1].is_sure}

    def _value(self, member: Member) -> Hashable:
        frame = frames_of(member.reading)[self._key]
        if frame.kind is Difference.NEGATION and frame.clause and not frame.clause.is_yes_or_no:
            return frame.clause.force.denied, frame.clause.force.modality
        return value_key(frame.quantity) if frame.quantity else member.reading.text[slice(*frame.slot)].lower()

    def _alternatives(self, members: Sequence[Member]) -> set[int]:
        """The statements that one section gives side by side, as a list of sizes or the rows of a table.

        Whole sentences that name their subject stay in, and can contradict those of other sections.
        """
        sections: dict[tuple[int, object], list[Member]] = defaultdict(list)
        for member in members:
            frame = frames_of(member.reading)[self._key]
            if frame.is_copy or frame.kind is Difference.NAME or not stands_alone(member.reading):
                for source in member.sources:
                    sections[source, member.reading.scope[:2]].append(member)
        lists = (own for own in sections.values() if len({self._values[member.statement] for member in own}) > 1)
        return {member.statement for own in lists for member in own}

    def _hubs(self) -> list[Member]:
        """As many different values as there are, then a second statement of each, and so on.

        The least and the greatest of each kind of quantity are among them. What agrees with both agrees with the rest.
        """
        seen: dict[Hashable, int] = defaultdict(int)
        turns = {}
        for member in self._members:
            turns[member.statement] = seen[self._values[member.statement]]
            seen[self._values[member.statement]] += 1
        varied = sorted(self._members, key=lambda member: (not member.is_stated, turns[member.statement]))[:_HUBS]
        return list({member.statement: member for member in (*varied, *self._extremes())}.values())

    def _extremes(self) -> Iterator[Member]:
        kinds: dict[Hashable, list[tuple[Value, Member]]] = defaultdict(list)
        for member in self._members:
            if member.is_stated and (found := frames_of(member.reading)[self._key].quantity):
                kind = found.dimension, found.unit, found.bound, found.per, found.upper is None, not member.dismissals
                kinds[kind].append((found.value, member))
        return (pick(own, key=lambda each: each[0])[1] for own in kinds.values() for pick in (min, max))

    def _proof(self, member: Member, other: Member) -> tuple[Pair, Rivalry] | None:
        if self._values[member.statement] == self._values[other.statement] or member.dismissals & other.dismissals:
            return None
        left, right = (member, other) if member.statement < other.statement else (other, member)
        pair, rivalry = (left.statement, right.statement), proof(left.reading, right.reading, self._key)
        if not (rivalry and self._holds(pair, rivalry)):
            return None
        # Within one section, each may speak of whatever the sentence before it was about.
        is_beside = left.reading.scope[:2] == right.reading.scope[:2] and not left.sources.isdisjoint(right.sources)
        if is_beside or are_filed_apart(left.reading, right.reading, left.paths, right.paths):
            return pair, rivalry._replace(is_sure=False, score=_IN_DOUBT)
        return pair, rivalry
