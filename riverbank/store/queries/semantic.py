"""Declares the typed methods and row types for sql/queries/semantic.sql."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class PendingStatement(NamedTuple):
    """One that no source states has no place."""

    id: int
    place: int | None
    is_restricted: bool | None
    has_moved: bool


class StoredBlock(NamedTuple):
    number: int
    version: int
    points: bytes
    vectors: bytes


class SemanticQueries(Queries):
    @query
    def set_semantic(self, *, is_on: bool) -> None: ...

    @query
    def clear_neighbourhoods(self) -> None: ...

    @query
    def has_other_settings(self, *, settings: str) -> bool: ...

    @query
    def pending(self) -> list[PendingStatement]: ...

    @query
    def clear_pending(self) -> None: ...

    @query
    def neighbours_to(self, *, ids: Ids) -> list[int]: ...

    @query
    def unembedded(self, *, settings: str) -> list[int]: ...

    @query
    def add_embeddings(self, rows: Sequence[tuple[int, str, int]], /, *, settings: str) -> None: ...

    @query
    def pack_blocks(self, *, settings: str) -> None: ...

    @query
    def blocks_fingerprint(self) -> int: ...

    @query
    def changed_blocks(self, *, versions: Ids, settings: str) -> list[StoredBlock]: ...

    @query
    def first_seen(self, *, ids: Ids, most: int) -> list[int]: ...

    @query
    def unjudged(self, *, ones: Ids, others: Ids, settings: str) -> list[tuple[int, int]]: ...

    @query
    def add_judgements(self, rows: Sequence[tuple[int, int, str]], /, *, settings: str) -> None: ...

    @query
    def drop_neighbourhoods(self, *, ids: Ids) -> None: ...

    @query
    def judged_rivalries(self, *, settings: str, everything: bool, ids: Ids) -> list[tuple[int, int, str]]: ...

    @query
    def count_unplaced(self, *, looking_back: bool) -> int: ...
