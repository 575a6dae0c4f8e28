"""Declares the typed methods and row types for sql/queries/guards.sql."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class Guard(NamedTuple):
    source: int
    boundary: str
    text_digest: str


class NamedSource(NamedTuple):
    id: int
    paths: list[str]
    text_digest: str


class NameInFile(NamedTuple):
    entity: int
    written: str
    source: int


class GuardsQueries(Queries):
    @query
    def guards(self) -> list[Guard]: ...

    @query
    def set_guards(self, rows: Sequence[tuple[int, str, str]], /) -> None: ...

    @query
    def followed_folders(self) -> list[tuple[str, str]]: ...

    @query
    def follow_folders(self, *, boundary: str, patterns: Collection[str]) -> None: ...

    @query
    def lift(self, *, boundary: str, ids: Ids, patterns: Collection[str]) -> None: ...

    @query
    def named_sources(self, *, everything: bool, ids: Ids) -> list[NamedSource]: ...

    @query
    def guards_of(self, *, ids: Ids) -> list[tuple[int, str]]: ...

    @query
    def corrected_claims(self, *, actions: Ids) -> list[tuple[int, int]]: ...

    @query
    def former_witnesses(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def names_in_files(self, *, within: Ids | None, entities: Ids) -> list[NameInFile]: ...

    @query
    def corrections_with_witnesses(self) -> list[tuple[int, str, list[int]]]: ...

    @query
    def fingerprints(self, *, digests: Collection[str]) -> list[tuple[str, bytes]]: ...

    @query
    def add_fingerprints(self, rows: Sequence[tuple[str, bytes]], /) -> None: ...

    @query
    def lacks_fingerprints(self) -> bool: ...

    @query
    def texts_without_fingerprints(self, *, most: int) -> list[tuple[str, str]]: ...

    @query
    def mark_fingerprinted(self) -> None: ...

    @query
    def erase_unused_fingerprints(self) -> None: ...
