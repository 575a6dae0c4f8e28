"""Declares the typed methods and row types for sql/queries/semantic.sql."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class SemanticState(NamedTuple):
    is_due: bool
    fingerprint: int | None


class StoredPoint(NamedTuple):
    id: int
    vector: bytes
    traits: int
    place: int
    is_restricted: bool
    others: list[int] | None
    farthest: int | None


class SemanticQueries(Queries):
    @query
    def is_semantic(self) -> bool: ...

    @query
    def set_semantic(self, *, is_on: bool) -> None: ...

    @query
    def clear_neighbourhoods(self) -> None: ...

    @query
    def meaning_state(self, *, settings: str) -> SemanticState: ...

    @query
    def unembedded(self, *, settings: str) -> list[int]: ...

    @query
    def add_embeddings(self, rows: Sequence[tuple[int, str, int]], /, *, settings: str) -> None: ...

    @query
    def points(self, *, embedding: str, settings: str) -> list[StoredPoint]: ...

    @query
    def vectors_fingerprint(self, *, settings: str) -> int: ...

    @query
    def vectors(self, *, settings: str) -> list[tuple[int, bytes]]: ...

    @query
    def first_seen(self, *, ids: Ids, most: int) -> list[int]: ...

    @query
    def unjudged(self, *, ones: Ids, others: Ids, settings: str) -> list[tuple[int, int]]: ...

    @query
    def add_judgements(self, rows: Sequence[tuple[int, int, str]], /, *, settings: str) -> None: ...

    @query
    def drop_neighbourhoods(self, *, ids: Ids) -> None: ...

    @query
    def judged_rivalries(self, *, settings: str) -> list[tuple[int, int, str]]: ...
