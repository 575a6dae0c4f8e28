"""Declares the typed methods and row types for sql/queries/readers.sql."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class Entered(NamedTuple):
    is_restricted: bool
    has_views: bool
    version: int
    admitted: str
    path: str | None


class GivenCorrection(NamedTuple):
    action: int
    wrong: int | None
    entities: list[int]


class ReadersQueries(Queries):
    @query
    def has_restrictions(self) -> bool: ...

    @query
    def enter(self, *, groups: str, path: str, stamp: str, version: int, known: str) -> Entered: ...

    @query
    def set_search_path(self, *, path: str) -> None: ...

    @query
    def lacks_views(self, *, schema: str, stamp: str) -> bool: ...

    @query
    def views_in(self, *, schema: str) -> list[list[str]]: ...

    @query
    def audiences_of(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def passes_of(self, *, ids: Ids) -> list[tuple[int, str]]: ...

    @query
    def add_audiences(self, rows: Sequence[tuple[int, str]], /) -> list[tuple[int, int]]: ...

    @query
    def restrict(self, rows: Sequence[tuple[int, int]], /, *, is_source: bool) -> None: ...

    @query
    def release(self, *, ids: Ids) -> None: ...

    @query
    def release_all(self) -> None: ...

    @query
    def count_restricted_words(self, *, ids: Ids, sign: int) -> list[tuple[int, int]]: ...

    @query
    def drop_restricted_words(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def audiences_of_mentions(self, *, ids: Ids) -> list[tuple[int, int | None]]: ...

    @query
    def sources_stating(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def sources_naming(self, *, ids: Ids) -> list[tuple[int, int, bool]]: ...

    @query
    def claims_of_sources(self, *, ids: Ids) -> list[int]: ...

    @query
    def argued_without_basis(self) -> list[int]: ...

    @query
    def left_behind(self, *, ids: Ids) -> list[int]: ...

    @query
    def corrections(self) -> list[GivenCorrection]: ...

    @query
    def in_view_of(self, *, ids: Ids) -> list[int]: ...

    @query
    def note_basis(self, *, action: int, ids: Ids) -> None: ...

    @query
    def basis_of_objections(self, *, ids: Ids) -> list[tuple[int, str, int]]: ...

    @query
    def ruled_by(self, *, action: int) -> list[int]: ...

    @query
    def is_opposed(self, *, id: int) -> bool: ...
