"""Finds the assumptions that the facts in a context rest on."""

from collections.abc import Collection

from riverbank.read.reader import Reader, fact_id
from riverbank.results.contexts import Assumed
from riverbank.results.knowledge import Fact


class Assumptions:
    """Those of `facts` are read at once, and those of any other fact when it is asked about."""

    def __init__(self, reader: Reader, facts: Collection[Fact]) -> None:
        self._reader = reader
        self._under: dict[str, list[Assumed]] = {}
        self._read(facts)

    def under(self, fact: Fact) -> list[Assumed]:
        if fact.id not in self._under:
            self._read([fact])
        return self._under[fact.id]

    def _read(self, facts: Collection[Fact]) -> None:
        resting = {fact.id: self._resting_on(fact) for fact in facts}
        ids = {one for own in resting.values() for one in own}
        rows = sorted(self._reader.session.search.assumptions_under(ids=ids), key=lambda row: row.key) if ids else []
        for key, own in resting.items():
            found = {row.key: Assumed(row.key, row.text, row.impact, row.status, []) for row in rows if row.fact in own}
            self._under[key] = list(found.values())

    def _resting_on(self, fact: Fact) -> list[int]:
        """A statement is a quote, and assumes nothing."""
        return [] if fact.kind == "statement" else self._reader.premises(fact) or [fact_id(fact)]
