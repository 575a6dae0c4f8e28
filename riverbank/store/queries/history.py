"""Declares the typed methods and row types for sql/queries/history.sql."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class LostQuote(NamedTuple):
    path: str
    line: int
    page: int | None
    quote: str
    commit: str | None
    url: str | None
    since: datetime
    until: datetime


class SourceEver(NamedTuple):
    id: int
    path: str
    owner: str | None
    born: datetime


class ConflictPeriod(NamedTuple):
    conflict: int
    claim: int
    born: datetime
    died: datetime | None
    sources: list[int]


class OverruledPeriod(NamedTuple):
    claim: int
    source: int
    char_start: int
    born: datetime
    died: datetime | None


class HistoryQueries(Queries):
    @query
    def history_from(self) -> list[datetime]: ...

    @query
    def look_back(self, *, at: datetime) -> None: ...

    @query
    def run_at(self, *, at: datetime) -> int: ...

    @query
    def former_evidence(self, *, fact: int, at: datetime | None) -> list[LostQuote]: ...

    @query
    def note_moves(self, rows: Sequence[tuple[int, int]], /, *, run: int) -> None: ...

    @query
    def moves_between(self, *, since: int, until: int) -> list[tuple[int, str, str]]: ...

    @query
    def places_between(self, *, ids: Ids, since: int, until: int) -> list[tuple[int, str, int]]: ...

    @query
    def now(self) -> datetime: ...

    @query
    def sources_ever(self) -> list[SourceEver]: ...

    @query
    def conflict_periods(self) -> list[ConflictPeriod]: ...

    @query
    def overruled_periods(self) -> list[OverruledPeriod]: ...

    @query
    def entities_once_in(self, *, ids: Ids) -> list[int]: ...

    @query
    def erase_past_of_sources(self, *, ids: Ids) -> None: ...

    @query
    def erase_past_of_claims(self, *, ids: Ids) -> None: ...

    @query
    def erase_past_of_names(self) -> None: ...
