"""Declares the typed methods and row types for sql/queries/settle.sql."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.rows import AbsenceRow, CoverageRow, FactRow


class StoredName(NamedTuple):
    id: int
    written: str
    stem: str
    qualifier: str
    rank: int
    namespace: str
    short: str
    lookup: str
    handle: str
    entity: int
    live: bool


class EntityLabel(NamedTuple):
    id: int
    label: int


class ClaimWithNames(NamedTuple):
    is_verdict: bool
    id: int
    fact: int
    subject: int
    predicate: int
    object: int
    denied: bool
    modality: str


class KeyedFact(NamedTuple):
    id: int
    subject: int
    predicate: int
    object: int
    denied: bool
    modality: str


class FactSupport(NamedTuple):
    fact: int
    id: int
    source: int
    grade: str
    score: float
    valid_from: int | None
    valid_until: int | None
    paragraph: int
    undermined: bool
    standing: str


class Place(NamedTuple):
    id: int
    standing: str
    edition: str | None
    is_latest: bool
    translation: str | None
    as_of: str | None
    dated: str | None


class FactWitness(NamedTuple):
    fact: int
    id: int
    source: int
    grade: str
    score: float
    paragraph: int
    quote: int
    authority: float
    date: int | None


class EntityInSource(NamedTuple):
    entity: int
    profile: str
    complete: bool
    unsearched: list[str]
    is_topic: bool
    fragment: int


class StoredGap(NamedTuple):
    entity: int
    predicate: int
    kind: str
    fragment: int


class SettleQueries(Queries):
    @query
    def stems_of_names(self, *, ids: Ids) -> list[tuple[str, str]]: ...

    @query
    def names_by_stem(self, *, stems: Collection[str]) -> list[StoredName]: ...

    @query
    def drop_names(self, *, ids: Ids) -> list[int]: ...

    @query
    def move_names(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def entity_labels(self, *, ids: Ids) -> list[EntityLabel]: ...

    @query
    def relabel_entities(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def claims_with_names(self, *, ids: Ids) -> list[ClaimWithNames]: ...

    @query
    def move_evidence(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def move_verdicts(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def facts_with_predicates(self, *, ids: Ids, everything: bool) -> list[int]: ...

    @query
    def facts_with_objects(self, *, ids: Ids) -> list[int]: ...

    @query
    def keys_by_id(self, *, ids: Ids) -> list[KeyedFact]: ...

    @query
    def facts_by_id(self, *, ids: Ids) -> list[FactRow]: ...

    @query
    def possible_rivals(self, rows: Sequence[tuple[int, int, bool]], /) -> list[KeyedFact]: ...

    @query
    def support(self, *, ids: Ids, most: int | None) -> list[FactSupport]: ...

    @query
    def places_of(self, *, ids: Ids, claims: Ids, sources: Ids) -> list[Place]: ...

    @query
    def witnesses(self, *, ids: Ids, claims: Ids, sources: Ids) -> list[FactWitness]: ...

    @query
    def update_facts(self, rows: Sequence[tuple[int, bool, float]], /) -> None: ...

    @query
    def clear_conflicts(self, *, ids: Ids) -> list[int]: ...

    @query
    def coverage(self) -> list[CoverageRow]: ...

    @query
    def coverage_levels(self, *, ids: Ids) -> list[tuple[int, Literal["covered", "partial", "uncovered"]]]: ...

    @query
    def absence_subjects(self, *, ids: Ids, type: int, classes: Ids, topics: bool) -> list[int]: ...

    @query
    def readings(self, *, ids: Ids) -> list[EntityInSource]: ...

    @query
    def believed_classes(self, *, ids: Ids, type: int, believed: Collection[str]) -> list[tuple[int, int, int]]: ...

    @query
    def spoken_of(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def gaps(self, *, ids: Ids) -> list[StoredGap]: ...

    @query
    def fragment_extractors(self, *, ids: Ids) -> list[tuple[int, int, int]]: ...

    @query
    def absences_by_subject(self, *, ids: Ids) -> list[AbsenceRow]: ...

    @query
    def mark_entities(self, *, ids: Ids) -> None: ...
