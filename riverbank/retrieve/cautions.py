"""Finds the conflicts, rejections and stale sources that affect the facts and fragments a context might show."""

from collections import defaultdict
from collections.abc import Collection

from riverbank.model.status import Status
from riverbank.read.conflicts import open_conflicts
from riverbank.read.reader import Reader, fact_id, fragment_id
from riverbank.results.knowledge import Conflict, Evidence, Fact
from riverbank.store.queries.search import TroubledWords

REJECTED, DISPUTED = "states something that a reviewer rejected", "states something that is disputed"


class Cautions:
    def __init__(self, reader: Reader, facts: Collection[Fact], fragments: Collection[int]) -> None:
        self._reader = reader
        self._support: dict[str, list[Evidence]] = {}
        self._troubled: dict[int, list[TroubledWords]] = defaultdict(list)
        self._read({*fragments, *(fragment_id(piece) for fact in facts for piece in self.support(fact)[:6])})
        contested = [fact_id(fact) for fact in facts if fact.status in (Status.DISPUTED, Status.VERIFIED)]
        contested = reader.session.search.in_conflict(ids=contested) if contested else []
        contested += [row.fact for rows in self._troubled.values() for row in rows if row.status != Status.DEPRECATED]
        self.conflicts = open_conflicts(reader, contested) if contested else []
        self._conflicts: dict[int, list[Conflict]] = defaultdict(list)
        for conflict in self.conflicts:
            for claim in (*conflict.claims, *conflict.disputed_facts):
                self._conflicts[fact_id(claim)].append(conflict)

    def _read(self, fragments: set[int]) -> None:
        for row in self._reader.session.search.troubled_words(ids=fragments) if fragments else ():
            self._troubled[row.fragment].append(row)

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
        return self._conflicts.get(fact_id(fact), [])

    def about(self, fragment: int, start: int = 0, end: int = 2**31) -> tuple[str | None, list[Conflict]]:
        """Returns the caution for a span of a fragment's source, and the conflicts that the span is involved in."""
        rows = [row for row in self._troubled.get(fragment, ()) if row.char_start < end and start < row.char_end]
        conflicts = list({id(one): one for row in rows for one in self._conflicts.get(row.fact, ())}.values())
        if any(row.status == Status.DEPRECATED for row in rows):
            return REJECTED, conflicts
        return DISPUTED if conflicts else None, conflicts
