"""Declares the typed methods and row types for sql/queries/queue.sql."""

from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class QueueState(NamedTuple):
    is_made: bool
    version: str | None


class EndedJob(NamedTuple):
    id: int
    report: str | None


class QueueQueries(Queries):
    @query
    def queue_state(self) -> QueueState: ...

    @query
    def set_queue_version(self, *, version: str) -> None: ...

    @query
    def live_workers(self, *, seconds: float) -> int: ...

    @query
    def note_compile(self, *, id: str) -> None: ...

    @query
    def compile_is_running(self, *, id: str, seconds: float) -> bool: ...

    @query
    def lock_spending(self, *, id: str, seconds: float) -> list[tuple[int, float, bool]]: ...

    @query
    def begin_request(self, *, id: str, tokens: int, cost: float) -> datetime: ...

    @query
    def spend(self, *, id: str, tokens: int, cost: float, ended: datetime | None) -> None: ...

    @query
    def queue_profile(self, *, digest: str, body: str) -> None: ...

    @query
    def queued_profile(self, *, digest: str) -> str: ...

    @query
    def report_job(self, *, job: int, report: str) -> None: ...

    @query
    def ended_jobs(self, *, ids: Ids) -> list[EndedJob]: ...

    @query
    def cancel_jobs(self, *, ids: Ids) -> None: ...

    @query
    def empty_queue(self) -> None: ...
