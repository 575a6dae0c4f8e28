"""Declares the typed methods and row types for sql/queries/check.sql."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class FragmentDetails(NamedTuple):
    id: int
    path: str
    title: str
    char_start: int
    text: str
    complete: bool
    unsearched: list[str]


class SourceToReplay(NamedTuple):
    path: str
    text: str
    profile: str
    extractors: str


class FragmentToReplay(NamedTuple):
    id: int
    char_start: int
    line: int
    extractions: list[str]


class OutcomeCount(NamedTuple):
    kind: str
    state: str
    clearance: str
    times: int


class StoredBreach(NamedTuple):
    id: int
    at: datetime
    operation: str
    boundary: str
    refused: bool
    facts: list[int]
    fragments: list[int]
    actor: str
    passages: list[str]


class CheckQueries(Queries):
    @query
    def facts_on(self, *, subject: int, predicates: Ids) -> list[int]: ...

    @query
    def rejected(self, *, ids: Ids) -> list[int]: ...

    @query
    def reproduced_traces(self, *, fact: int) -> list[str]: ...

    @query
    def fragments_by_id(self, *, ids: Ids) -> list[FragmentDetails]: ...

    @query
    def source_to_replay(self, *, id: int) -> list[SourceToReplay]: ...

    @query
    def fragments_to_replay(self, *, id: int) -> list[FragmentToReplay]: ...

    @query
    def save_replays(self, rows: Sequence[tuple[str, str, str, str, bool]], /) -> None: ...

    @query
    def may_count(self) -> bool: ...

    @query
    def count_outcome(self, *, kind: str, state: str, clearance: str) -> None: ...

    @query
    def outcomes(self) -> list[OutcomeCount]: ...

    @query
    def add_breach(
        self, *, operation: str, boundary: str, refused: bool, facts: Ids, fragments: Ids, actor: str
    ) -> None: ...

    @query
    def breaches(self, *, most: int | None) -> list[StoredBreach]: ...
