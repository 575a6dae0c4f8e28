"""Finds the conflicts, rejections and stale sources that affect the facts and fragments a context might show."""

from collections import defaultdict
from collections.abc import Collection

from riverbank.model.status import Status
from riverbank.read.conflicts import undated_conflicts
from riverbank.read.reader import Reader, fact_id, fragment_id
from riverbank.results.knowledge import Conflict, Evidence, Fact
from riverbank.retrieve.question import Question
from riverbank.retrieve.rejections import discredits
from riverbank.store.queries.search import TroubledWords

REJECTED, DISPUTED = "states something that a reviewer rejected", "states something that is disputed"


class Cautions:
    """Conflicts are explained only when they are asked for, as most of the fragments are never shown."""

    def __init__(self, reader: Reader, question: Question | None, fragments: Collection[int]) -> None:
        self._reader, self._question = reader, question
        self.status_in_view = reader.status_in_view
        self._support: dict[str, list[Evidence]] = {}
        self._troubled: dict[int, list[TroubledWords]] = {}
        self._conflicts: dict[int, list[Conflict]] = defaultdict(list)
        self._explained: set[int] = set()
        self._members: set[tuple[str, ...]] = set()
        self.conflicts: list[Conflict] = []
        self._read(fragments)

    def _read(self, fragments: Collection[int]) -> None:
        self._troubled |= {one: [] for one in fragments}
        rows = self._reader.session.search.troubled_words(ids=fragments) if fragments else []
        rejected = self._reader.facts({row.fact for row in rows if row.status == Status.DEPRECATED})
        for row in rows:
            if row.fact not in rejected or discredits(self._reader, rejected[row.fact], self._question):
                self._troubled[row.fragment].append(row)

    def _explain(self, ids: Collection[int]) -> list[Conflict]:
        if new := [one for one in ids if one not in self._explained]:
            for conflict in undated_conflicts(self._reader, new):
                key = (conflict.kind, *(claim.iri for claim in conflict.claims))
                if key not in self._members:
                    self._members.add(key)
                    self.conflicts.append(conflict)
                    for claim in (*conflict.claims, *conflict.disputed_facts):
                        self._conflicts[fact_id(claim)].append(conflict)
                        self._explained.add(fact_id(claim))
            self._explained.update(new)
        return list({id(one): one for key in ids for one in self._conflicts.get(key, ())}.values())

    def explain_all(self, facts: Collection[Fact]) -> None:
        """Adds to `conflicts` those of the facts and the fragments, and in turn those of their sides' quotes."""
        for fact in facts:
            self.conflicts_of(fact)
        for piece in (piece for fact in facts for piece in self.support(fact)):
            self.of_evidence(piece)
        self._explain([row.fact for rows in self._troubled.values() for row in rows if row.status != Status.DEPRECATED])
        for conflict in self.conflicts:  # the list grows meanwhile
            for piece in (piece for claim in conflict.claims for piece in self.support(claim)):
                self.of_evidence(piece)

    def support(self, fact: Fact) -> list[Evidence]:
        if fact.iri not in self._support:
            self._support[fact.iri] = self._reader.support(fact)
        return self._support[fact.iri]

    def is_stated(self, fact: Fact) -> bool:
        return self.support(fact)[:1] == fact.evidence[:1]

    def is_stale(self, fact: Fact) -> bool:
        """A stated fact is stale if all its sources are. An inferred fact is stale if any premise is."""
        support = self.support(fact)
        return bool(support) and (all if self.is_stated(fact) else any)(piece.stale for piece in support)

    def conflicts_of(self, fact: Fact) -> list[Conflict]:
        is_in_conflict = self.status_in_view(fact_id(fact), fact.status) in (Status.DISPUTED, Status.VERIFIED)
        return self._explain([fact_id(fact)]) if is_in_conflict else []

    def of_evidence(self, piece: Evidence) -> tuple[str | None, list[Conflict]]:
        return self.about(fragment_id(piece), piece.start, piece.end)

    def about(self, fragment: int, start: int, end: int) -> tuple[str | None, list[Conflict]]:
        """Returns the caution for a span of a fragment's source, and the conflicts that the span is involved in."""
        if fragment not in self._troubled:
            self._read([fragment])
        rows = [row for row in self._troubled[fragment] if row.char_start < end and start < row.char_end]
        conflicts = self._explain([row.fact for row in rows if row.status != Status.DEPRECATED]) if rows else []
        if any(row.status == Status.DEPRECATED for row in rows):
            return REJECTED, conflicts
        return DISPUTED if conflicts else None, conflicts
