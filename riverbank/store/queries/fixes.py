"""Declares the typed methods and row types for sql/queries/fixes.sql."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class StandingRejection(NamedTuple):
    claim: int
    words: list[int] | None
    action: int
    reviewer: str
    given_at: datetime
    note: str | None
    winner: int | None
    winning_words: list[int] | None
    is_corrected: bool


class OpenFix(NamedTuple):
    source: int
    statement: int
    opened_at: datetime
    edition: str | None
    starts: list[int]


class ClosedFix(NamedTuple):
    statement: int
    successor: int | None
    path: str | None
    line: int | None


class FixesQueries(Queries):
    @query
    def mark_words(self, rows: Sequence[tuple[int, int, int]], /, *, action: int) -> None: ...

    @query
    def carry_words(self, *, old: int, new: int, start: int, end: int) -> None: ...

    @query
    def rejections(self) -> list[StandingRejection]: ...

    @query
    def open_in(self, *, ids: Ids) -> list[OpenFix]: ...

    @query
    def has_rejections(self) -> bool: ...

    @query
    def rejected_words(self, *, ids: Ids) -> list[tuple[int, list[int]]]: ...

    @query
    def close(self, rows: Sequence[tuple[int, int, int, datetime, str | None]], /, *, run: int) -> None: ...

    @query
    def closed_between(self, *, since: int, until: int) -> list[ClosedFix]: ...

    @query
    def editions_closed(self, *, ids: Ids) -> list[tuple[int, str | None]]: ...
