"""Declares the typed methods and row types for sql/queries/recency.sql."""

from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class PageDates(NamedTuple):
    fragment: int
    stated: str | None
    committed: str | None
    files: int


class Arrival(NamedTuple):
    statement: int
    source: int
    quote: int
    words: str
    since: datetime
    run: int | None
    is_an_edit: bool


class RecencyQueries(Queries):
    @query
    def page_dates(self, *, ids: Ids) -> list[PageDates]: ...

    @query
    def arrivals(self, *, ids: Ids) -> list[Arrival]: ...

    @query
    def forerunners(self, *, sources: Ids, quotes: Ids, times: list[datetime]) -> list[tuple[int, int, str]]: ...
