"""Declares the typed methods and row types for sql/queries/requests.sql."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.queries.sources import KnownSource

Purpose = Literal["extract", "read", "challenge"]


class StoredRequest(NamedTuple):
    id: str
    asked_at: datetime
    purpose: Purpose
    plan: str
    own: list[int]
    shown: list[int]
    batch: str | None
    failure: str | None


class RequestCount(NamedTuple):
    purpose: Purpose
    waiting: int
    in_batches: int
    failed: int


class StoredBatch(NamedTuple):
    id: str
    receipt: str
    requests: list[str]


class RequestsQueries(Queries):
    @query
    def add_request(self, *, id: str, purpose: Purpose, plan: str, own: Ids, shown: Ids) -> None: ...

    @query
    def add_extraction_requests(self, rows: Sequence[tuple[int, str, str]], /) -> None: ...

    @query
    def stop_waiting(self, *, sources: Ids) -> None: ...

    @query
    def narrow_request(self, *, id: str, plan: str, own: Ids) -> None: ...

    @query
    def drop_requests(self, *, ids: Collection[str]) -> None: ...

    @query
    def drop_unwanted_requests(self) -> None: ...

    @query
    def has_unwanted_requests(self) -> bool: ...

    @query
    def waiting(self, *, purposes: Collection[Purpose]) -> list[StoredRequest]: ...

    @query
    def unanswered(self, *, ids: Collection[str]) -> list[StoredRequest]: ...

    @query
    def request_counts(self) -> list[RequestCount]: ...

    @query
    def paths_of_request(self, *, id: str, own: Ids) -> list[str]: ...

    @query
    def note_failure(self, *, id: str, failure: str) -> None: ...

    @query
    def save_reply(self, *, id: str, reply: str) -> None: ...

    @query
    def saved_reply(self, *, id: str) -> list[str]: ...

    @query
    def answered_sources(self) -> list[KnownSource]: ...

    @query
    def a_plan_of(self, *, source: int) -> str: ...

    @query
    def waiting_sources(self) -> list[str]: ...

    @query
    def add_batch(self, *, id: str, receipt: str, requests: Collection[str]) -> None: ...

    @query
    def batches(self) -> list[StoredBatch]: ...

    @query
    def is_held(self, *, id: str, only_in_a_batch: bool) -> bool: ...

    @query
    def drop_batch(self, *, id: str) -> None: ...

    @query
    def drop_batches(self) -> list[str]: ...

    @query
    def has_used(self, *, model: str) -> bool: ...

    @query
    def note_use(self, *, model: str) -> None: ...
