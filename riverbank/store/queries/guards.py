"""Declares the typed methods and row types for sql/queries/guards.sql."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class Guard(NamedTuple):
    source: int
    boundary: str
    matched: str
    text_digest: str


class NamedSource(NamedTuple):
    id: int
    paths: list[str]
    text_digest: str


class GuardsQueries(Queries):
    @query
    def guards(self) -> list[Guard]: ...

    @query
    def set_guards(self, rows: Sequence[tuple[int, str, str, str]], /) -> None: ...

    @query
    def lift(self, *, boundary: str) -> None: ...

    @query
    def named_sources(self, *, everything: bool, ids: Ids) -> list[NamedSource]: ...

    @query
    def guards_of(self, *, ids: Ids) -> list[tuple[int, str]]: ...

    @query
    def corrected_claims(self, *, actions: Ids) -> list[tuple[int, int]]: ...

    @query
    def former_witnesses(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def sources_naming(self, *, entities: Ids) -> list[tuple[int, int]]: ...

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
