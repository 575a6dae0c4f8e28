"""Declares the typed methods and row types for sql/queries/upkeep.sql."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Json, Queries, query
from riverbank.store.rows import NameRow


class AwaitingReview(NamedTuple):
    id: int
    status: str
    rivals: int
    strength: float


class SourceWithEvidence(NamedTuple):
    text: str
    profile: str
    starts: list[int]
    ends: list[int]


class SourceToLint(NamedTuple):
    path: str
    complete: bool
    date: int
    stale_days: int


class FilePlace(NamedTuple):
    path: str
    line: int


class LastRun(NamedTuple):
    id: int
    at: datetime


class NetTransition(NamedTuple):
    fact: int
    origin: str | None
    target: str
    cause: str


class RejectionDetails(NamedTuple):
    path: str
    line: int
    predicate: int | None
    extractor: int
    model: int | None
    claim: str
    reason: str
    written: str | None
    quote: str


class UpkeepQueries(Queries):
    @query
    def awaiting_review(self, *, statuses: Collection[str]) -> list[AwaitingReview]: ...

    @query
    def names_of_entities(self, *, ids: Ids) -> list[NameRow]: ...

    @query
    def public_names(self) -> list[tuple[str, int]]: ...

    @query
    def shared_values(self, rows: Sequence[tuple[int, int]], /) -> list[tuple[int, int, int]]: ...

    @query
    def profile_origins(self) -> list[tuple[str, Json]]: ...

    @query
    def source_with_evidence(self, *, type: int, id: int) -> SourceWithEvidence: ...

    @query
    def texts_of(self, *, ids: Ids) -> list[tuple[str, str]]: ...

    @query
    def rejected_and_stated(self) -> list[int]: ...

    @query
    def sources_to_lint(self) -> list[SourceToLint]: ...

    @query
    def place_of(self, *, object: int | None, subject: int | None, predicate: int | None) -> list[FilePlace]: ...

    @query
    def last_run(self) -> list[LastRun]: ...

    @query
    def time_of_run(self, *, id: int) -> list[datetime]: ...

    @query
    def net_transitions(self, *, since: int, until: int) -> list[NetTransition]: ...

    @query
    def sources_of_statements(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def net_absence_changes(self, *, since: int, until: int) -> list[tuple[int, int, bool]]: ...

    @query
    def rejection_details(
        self, *, longest: int, everything: bool, entities: Ids, predicates: Ids
    ) -> list[RejectionDetails]: ...
