"""Declares the typed methods and row types for sql/queries/collections.sql."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Queries, query


class CollectionRow(NamedTuple):
    id: int
    name: str
    is_named: bool
    root: str
    marks: list[str]
    head: str | None
    head_at: datetime | None


class CollectionsQueries(Queries):
    @query
    def collections(self) -> list[CollectionRow]: ...

    @query
    def add_collection(self, *, name: str, is_named: bool, root: str, marks: list[str]) -> int: ...

    @query
    def set_collection(
        self,
        *,
        id: int,
        name: str,
        is_named: bool,
        root: str,
        marks: list[str],
        head: str | None,
        head_at: datetime | None,
    ) -> None: ...

    @query
    def drop_empty_collections(self) -> None: ...

    @query
    def members_of(self, *, id: int) -> list[str]: ...

    @query
    def loose_sources(self) -> list[tuple[str, str]]: ...

    @query
    def enrol(self, rows: Sequence[tuple[int, int | None, str | None]], /) -> None: ...
