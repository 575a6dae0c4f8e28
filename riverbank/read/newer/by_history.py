"""The sign of recency in the store's history: an edit gave one side its value, when the others already stood."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import NamedTuple

from riverbank.read.newer.sides import Claim, Side, against_the_rest
from riverbank.read.reader import fact_id
from riverbank.results.knowledge import Newer
from riverbank.store.queries.recency import Arrival
from riverbank.store.session import Session


class _Edit(NamedTuple):
    """The first place at which a side was written, and the claims against it."""

    claim: Claim
    arrival: Arrival
    rivals: list[Claim]


class History:
    """A page that is new to the store is no sign, as it may be old and only now compiled."""

    def __init__(self, session: Session, conflicts: Sequence[list[Side]]) -> None:
        ids = {fact_id(claim.fact) for sides in conflicts for side in sides for claim in side}
        stated_by = [*session.statements.statements_giving(ids=ids), *((key, key) for key in ids)]
        of_statement: dict[int, list[Arrival]] = defaultdict(list)
        for row in session.recency.arrivals(ids={statement for _, statement in stated_by}):
            of_statement[row.statement].append(row)
        self._arrivals: dict[int, list[Arrival]] = defaultdict(list)
        for claim, statement in stated_by:
            self._arrivals[claim] += of_statement[statement]
        self._forerunners: dict[tuple[int, int], list[str]] = defaultdict(list)
        if edits := [edit.arrival for edit in map(self._latest_edit, conflicts) if edit]:
            sources, quotes = [own.source for own in edits], [own.quote for own in edits]
            rows = session.recency.forerunners(sources=sources, quotes=quotes, times=[own.since for own in edits])
            for source, quote, words in rows:
                self._forerunners[source, quote].append(words)

    def signs(self, sides: list[Side]) -> Iterator[Newer]:
        if (edit := self._latest_edit(sides)) and self._brought_the_value(edit):
            day = edit.arrival.since.astimezone(UTC).date()
            reason = f"An edit to its page, compiled on {day}, made it say this. What disagrees was already there."
            yield Newer(edit.claim.fact.id, reason, "history")

    def _latest_edit(self, sides: list[Side]) -> _Edit | None:
        if not all(self._arrivals[fact_id(claim.fact)] for side in sides for claim in side):
            return None
        places = [[(claim, row) for claim in side for row in self._arrivals[fact_id(claim.fact)]] for side in sides]
        firsts = [min(side, key=lambda place: (place[1].since, place[1].source)) for side in places]
        at = max(range(len(sides)), key=lambda side: firsts[side][1].since)
        (claim, first), theirs = firsts[at], against_the_rest(places, at)[1]
        # Compiles are compared and not times, as a large one writes its sources in several batches.
        is_later = all(first.run and row.run and row.run < first.run for _, row in theirs)
        return _Edit(claim, first, against_the_rest(sides, at)[1]) if is_later and first.is_an_edit else None

    def _brought_the_value(self, edit: _Edit) -> bool:
        """A sentence that was only moved or reworded had the words at issue before, and has lost none of a rival's."""
        value, sentence = _words(edit.claim.words_at_issue), _words(edit.arrival.words)
        lost = {word for rival in edit.rivals for word in _words(rival.words_at_issue)} - sentence
        earlier = map(_words, self._forerunners[edit.arrival.source, edit.arrival.quote])
        return bool(value) and value <= sentence and not any(value <= old and lost.isdisjoint(old) for old in earlier)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
