"""Declares the typed methods and row types for sql/queries/source_readers.sql."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class LoggedChange(NamedTuple):
    at: datetime
    path: str | None
    before: str
    after: str
    actor: str
    is_lifted: bool


class SourceReadersQueries(Queries):
    @query
    def restricted_sources(self) -> list[tuple[int, int]]: ...

    @query
    def count_restricted(self, *, ids: Ids) -> int: ...

    @query
    def withheld_sources(self) -> list[tuple[int, int | None]]: ...

    @query
    def withhold(self, rows: Sequence[tuple[int, int | None]], /) -> None: ...

    @query
    def stop_withholding(self, *, ids: Ids) -> None: ...

    @query
    def restricted_folders(self) -> list[tuple[str, int]]: ...

    @query
    def restrict_folders(self, rows: Sequence[tuple[str, int | None]], /) -> None: ...

    @query
    def release_folders(self, *, patterns: Collection[str]) -> None: ...

    @query
    def renames(self) -> list[tuple[int, int]]: ...

    @query
    def note_renames(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def log_changes(self, rows: Sequence[tuple[int, str, str, str]], /, *, actor: str, is_lifted: bool) -> None: ...

    @query
    def logged_changes(self, *, most: int | None) -> list[LoggedChange]: ...

    @query
    def erase_logged_paths(self, *, ids: Ids) -> None: ...
