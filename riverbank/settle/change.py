"""Tracks what a transaction has touched, so that settling knows what to recompute."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from riverbank.judge.words.keys import Facet
from riverbank.model.statements import ScopedText
from riverbank.model.status import Status, StatusInputs
from riverbank.model.transitions import REASONER, Cause, Reasons, route
from riverbank.store.rows import FactKey, TransitionRow
from riverbank.store.statements import QuantityRow, StatementRow
from riverbank.store.term_ids import term_id
from riverbank.store.terms import TermWriter

_BY_THE_REASONER = (Cause.DERIVED, Cause.STILL_DERIVED, Cause.DERIVATION_LOST)


class Recorded(NamedTuple):
    """Everything needed to store a new statement. Its row's status is a placeholder until settling."""

    words: ScopedText
    row: StatementRow
    quantities: list[QuantityRow]
    facets: list[Facet]
    frames: list[int]


@dataclass
class Change:
    terms: TermWriter = field(default_factory=TermWriter)
    actor: str = "compile"
    run: int | None = None
    facts: set[int] = field(default_factory=set)
    entities: set[int] = field(default_factory=set)
    # The key of each fact passed to `identify`, since the fact may not be stored yet.
    stated: dict[int, FactKey] = field(default_factory=dict)
    # Facts that gained or lost evidence because a name now stands for another entity.
    renamed: set[int] = field(default_factory=set)
    # Facts that gained or lost evidence because a source is read with another profile, or other extractors.
    reprofiled: set[int] = field(default_factory=set)
    # Facts that lost evidence because a source was changed or removed.
    retracted: set[int] = field(default_factory=set)
    is_a_correction: bool = False
    undone: set[int] = field(default_factory=set)
    statements: set[int] = field(default_factory=set)
    # The statements of new text, which may not be stored yet.
    recorded: dict[int, Recorded] = field(default_factory=dict)
    # Facts whose verdicts or meaning changed, but not their evidence. This also affects the statements that gave them.
    reinterpreted: set[int] = field(default_factory=set)
    _ids: dict[FactKey, int] = field(default_factory=dict)

    @classmethod
    def by_verdict(cls, actor: str, ruled_on: Iterable[int], *, undoing: bool = False) -> "Change":
        """Builds the change for a verdict. Each id goes in as both fact and statement; settling skips the wrong one."""
        ids = set(ruled_on)
        return cls(
            actor=actor, facts=set(ids), statements=set(ids), reinterpreted=set(ids), undone=ids if undoing else set()
        )

    def transitions(
        self,
        one: int,
        stored: str | None,
        standing: StatusInputs,
        evidence: int | None,
        dispute: Cause | None,
        *,
        is_statement: bool = False,
    ) -> list[TransitionRow]:
        """Returns the log rows from the stored status to the new one. Every status change goes through here."""
        reasons = Reasons(one in self.undone, self._evidence_cause(one, standing, is_statement), dispute)
        edges = route(Status(stored) if stored else None, standing, reasons)
        actors = (self.terms.text(REASONER if edge.cause in _BY_THE_REASONER else self.actor) for edge in edges)
        return [
            TransitionRow(one, *edge, actor, evidence, self.run, is_statement)
            for edge, actor in zip(edges, actors, strict=True)
        ]

    def _evidence_cause(self, one: int, standing: StatusInputs, is_statement: bool) -> Cause | None:
        if one in self.reprofiled:
            return Cause.PROFILE_CHANGED
        if one in self.renamed:
            return Cause.RENAMED
        if standing.is_supported:
            return Cause.STATED_BY_A_REVIEWER if self.is_a_correction and standing.is_firm else None
        if not (is_statement or one in self.retracted):
            return Cause.DERIVATION_LOST
        return Cause.UNDONE if one in self.undone else None

    def identify(self, key: FactKey) -> int:
        """The id that a fact with this key has, or would have."""
        if key not in self._ids:
            fact = self._ids[key] = term_id(key.node)
            self.stated[fact] = key
        return self._ids[key]

    def state(self, key: FactKey) -> int:
        """Marks the fact for settling, and returns its id."""
        self.facts.add(fact := self.identify(key))
        return fact
