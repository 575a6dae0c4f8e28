"""Declares the typed methods and row types for sql/queries/store.sql."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Json, Queries, query


class ServerState(NamedTuple):
    version: int
    encoding: str
    has_schema: bool
    has_store: bool


class StoredTerm(NamedTuple):
    id: int
    kind: str
    lexical: str
    datatype: str
    language: str
    exact: bytes | None


class StoredProfile(NamedTuple):
    digest: str
    body: Json


class StoreQueries(Queries):
    @query
    def server_state(self) -> ServerState: ...

    @query
    def backend_pid(self) -> int: ...

    @query
    def store_owner(self) -> list[str]: ...

    @query
    def create_schema(self) -> None: ...

    @query
    def create_migration_table(self) -> None: ...

    @query
    def stored_format(self) -> int: ...

    @query
    def record_migration(self, *, number: int) -> None: ...

    @query
    def grants_to_extend(self, *, tables: Collection[str]) -> list[str]: ...

    @query
    def clear_legal_transitions(self) -> None: ...

    @query
    def analyze(self) -> None: ...

    @query
    def estimated_fragments(self) -> int: ...

    @query
    def terms(self, *, ids: Ids) -> list[StoredTerm]: ...

    @query
    def profile_digests(self) -> list[tuple[str, bool, list[str]]]: ...

    @query
    def profiles(self, *, digests: Collection[str]) -> list[StoredProfile]: ...

    @query
    def add_profile(self, *, digest: str, name: int, body: str) -> None: ...

    @query
    def drop_replaced_profiles(self, *, name: int, digest: str) -> None: ...

    @query
    def extractions(self, *, keys: Collection[str]) -> list[tuple[str, str]]: ...

    @query
    def saved_keys(self, *, keys: Collection[str]) -> list[str]: ...

    @query
    def save_extractions(self, rows: Sequence[tuple[str, str]], /) -> None: ...

    @query
    def objects_to_drop(self, *, prefix: str) -> list[str]: ...

    @query
    def tables(self) -> list[str]: ...

    @query
    def holds_anything(self) -> bool: ...

    @query
    def set_sequence(self, *, name: str, value: int, called: bool) -> list[int]: ...

    @query
    def time_limits(self) -> list[tuple[str, str]]: ...

    @query
    def configure(self, rows: Sequence[tuple[str, str]], /) -> None: ...
