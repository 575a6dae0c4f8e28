"""Declares the typed methods and row types for sql/queries/read.sql."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.rows import ArgumentRow, DepartureRow
from riverbank.store.statements import DisputeRow


class FactWithEvidence(NamedTuple):
    id: int
    subject: int
    predicate: int
    object: int
    subject_label: int
    object_label: int
    quote: int | None
    extractor: int | None
    model: int | None
    basis: int | None
    reasoning: int | None
    valid_from: int | None
    valid_until: int | None
    fragment: int | None
    url: int | None
    owner: int | None
    date: int | None
    denied: bool
    modality: str
    status: str
    confidence: float
    path: str | None
    line: int | None
    page: int | None
    char_start: int | None
    char_end: int | None
    grade: str | None
    attribution: str | None
    score: float | None
    level: str | None
    stale_days: int | None
    commit: str | None
    scope: str | None
    standing: str | None
    as_of: str | None
    edition: str | None
    is_latest: bool | None


class StatementWithEvidence(NamedTuple):
    id: int
    text: int
    scope: int
    quote: int | None
    fragment: int | None
    url: int | None
    owner: int | None
    date: int | None
    modality: str
    status: str
    confidence: float
    path: str | None
    line: int | None
    page: int | None
    char_start: int | None
    char_end: int | None
    grade: str | None
    attribution: str | None
    stale_days: int | None
    model: None
    level: None
    basis: None
    reasoning: None
    valid_from: None
    valid_until: None
    commit: str | None
    standing: str | None
    as_of: str | None
    edition: str | None
    is_latest: bool | None


class StoredQuantity(NamedTuple):
    statement: int
    value: int
    unit: int
    bound: Literal["exact", "min", "max"]


class ComparisonCounts(NamedTuple):
    live: int
    suspected: int
    overruled: int
    crowded: int


class AbsenceDetails(NamedTuple):
    id: int
    subject: int
    predicate: int
    reason: int
    kind: str
    path: str
    line: int


class ConflictMembers(NamedTuple):
    kind: str
    facts: list[int]


class HistoryEntry(NamedTuple):
    origin: str | None
    target: str
    cause: str
    actor: int
    at: datetime


class GivenVerdict(NamedTuple):
    kind: str
    reviewer: str
    given_at: datetime
    note: str | None
    undone_by: str | None
    undone_at: datetime | None
    undone_note: str | None
    action: int
    others: list[int]


class FoundName(NamedTuple):
    lookup: str
    qualifier: str
    entity: int


class StatusCount(NamedTuple):
    status: str
    facts: int
    statements: int


class Totals(NamedTuple):
    sources: int
    fragments: int
    last_compiled: datetime | None
    incomplete: list[str]
    entities: int
    absences: int


class AssumptionDetails(NamedTuple):
    id: int
    key: int
    text: int
    impact: int | None
    scope: int
    origin: int
    status: str
    reviewer: str | None
    note: str | None
    given_at: datetime | None
    facts: int


class TermUse(NamedTuple):
    as_predicate: bool
    as_end: bool


class ReadQueries(Queries):
    @query
    def facts_with_evidence(self, *, ids: Ids) -> list[FactWithEvidence]: ...

    @query
    def statements_with_evidence(self, *, ids: Ids) -> list[StatementWithEvidence]: ...

    @query
    def quantities_of(self, *, ids: Ids) -> list[StoredQuantity]: ...

    @query
    def statements_in(self, *, everything: bool, ids: Ids, statuses: Collection[str]) -> list[int]: ...

    @query
    def in_conflict_through(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def facts_contested_by(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def suspected_pairs(self, *, most: int) -> list[DisputeRow]: ...

    @query
    def comparison(self) -> ComparisonCounts: ...

    @query
    def absence_details(self, *, ids: Ids) -> list[AbsenceDetails]: ...

    @query
    def absences_about(self, *, everything: bool, entities: Ids, predicates: Ids) -> list[int]: ...

    @query
    def absences_in_sources(self, *, ids: Ids) -> list[int]: ...

    @query
    def conflict_members(self, *, everything: bool, ids: Ids) -> list[ConflictMembers]: ...

    @query
    def subject_names(self, *, ids: Ids) -> list[tuple[int, str]]: ...

    @query
    def history(self, *, fact: int) -> list[HistoryEntry]: ...

    @query
    def verdicts(self, *, fact: int) -> list[GivenVerdict]: ...

    @query
    def facts_between(self, *, low: int, high: int) -> list[int]: ...

    @query
    def facts_about(
        self, *, statuses: Collection[str], everything: bool, facts: Ids, predicates: Ids, entities: Ids
    ) -> list[int]: ...

    @query
    def names_by_lookup(self, *, stems: Collection[str]) -> list[FoundName]: ...

    @query
    def facts_by_status(self) -> list[StatusCount]: ...

    @query
    def sources_by_profile(self) -> list[tuple[str, int]]: ...

    @query
    def open_conflicts(self) -> int: ...

    @query
    def authorities(self, *, ids: Ids) -> list[tuple[int, float]]: ...

    @query
    def totals(self) -> Totals: ...

    @query
    def departures(self, *, everything: bool, ids: Ids) -> list[DepartureRow]: ...

    @query
    def arguments(self, *, ids: Ids) -> list[ArgumentRow]: ...

    @query
    def assumption_details(self, *, everything: bool, ids: Ids) -> list[AssumptionDetails]: ...

    @query
    def is_in_a_fact(self, *, id: int) -> TermUse: ...
