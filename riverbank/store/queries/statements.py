"""Declares the typed methods and row types for sql/queries/statements.sql."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, IntArray, Queries, query
from riverbank.store.statements import DisputeRow, QuantityRow, RivalryRow, StatementRow


class SourceToUpgrade(NamedTuple):
    id: int
    path: str
    relative: str
    text: str
    profile: str


class StatementWords(NamedTuple):
    id: int
    text: int
    scope_parts: int
    form: str


class IndexState(NamedTuple):
    id: int
    keys: list[int] | None


class PairVerdict(NamedTuple):
    one: int
    other: int
    confirms: bool
    action: int


class StoredStatement(NamedTuple):
    id: int
    modality: str
    status: str
    confidence: float


class StatementSupport(NamedTuple):
    statement: int
    id: int
    source: int
    grade: str
    paragraph: int
    quote: int
    standing: str
    path: str
    relative: str
    authority: float
    date: int | None
    undermined: bool


class FactOfStatement(NamedTuple):
    statement: int
    evidence: int
    source: int
    fact: int
    predicate: int
    object_term: int | None
    subject: int
    subject_name: str
    object_name: str | None
    is_rejected: bool
    has_lost: bool


class StatementOfFact(NamedTuple):
    fact: int
    statement: int


class FactInConflict(NamedTuple):
    fact: int
    id: int
    is_disputed: bool


class FactStatus(NamedTuple):
    id: int
    status: str


class StatementsQueries(Queries):
    @query
    def retract_statements(self, *, ids: Ids) -> list[int]: ...

    @query
    def sources_without_statements(self, *, most: int) -> list[SourceToUpgrade]: ...

    @query
    def lacks_statements(self) -> bool: ...

    @query
    def fragment_places(self, *, ids: Ids) -> list[tuple[int, int, int]]: ...

    @query
    def mark_statements_read(self, *, ids: Ids) -> None: ...

    @query
    def statement_words(self, *, ids: Ids) -> list[StatementWords]: ...

    @query
    def index_states(self, *, ids: Ids, reread: Ids) -> list[IndexState]: ...

    @query
    def postings(self, *, keys: Ids, most: int) -> list[tuple[int, list[int], list[int]]]: ...

    @query
    def add_postings(self, *, keys: IntArray, ids: IntArray, needs: IntArray) -> None: ...

    @query
    def unindex_statements(self, *, ids: Ids, staying: Ids) -> list[int]: ...

    @query
    def mark_crowded(self, *, ids: Ids, crowded: Ids) -> None: ...

    @query
    def needs_reindexing(self) -> bool: ...

    @query
    def clear_index(self) -> list[int]: ...

    @query
    def all_quantities(self) -> list[QuantityRow]: ...

    @query
    def all_statements(self) -> list[StatementRow]: ...

    @query
    def frames_of(self, *, ids: Ids) -> list[tuple[int, list[int]]]: ...

    @query
    def acronyms(self, *, within: Ids | None, without: Ids) -> list[tuple[str, str]]: ...

    @query
    def open_acronyms(self) -> list[tuple[str, str]]: ...

    @query
    def indexed_with_words(self, *, groups: Collection[str]) -> list[int]: ...

    @query
    def drop_word_rivalries(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def rivalries_of(self, *, ids: Ids) -> list[RivalryRow]: ...

    @query
    def pair_verdicts_of(self, *, ids: Ids) -> list[PairVerdict]: ...

    @query
    def disputes_of(self, *, ids: Ids) -> list[DisputeRow]: ...

    @query
    def statements_by_id(self, *, ids: Ids) -> list[StoredStatement]: ...

    @query
    def statement_support(self, *, ids: Ids, most: int | None) -> list[StatementSupport]: ...

    @query
    def facts_read_from(self, *, ids: Ids) -> list[FactOfStatement]: ...

    @query
    def statements_giving(self, *, ids: Ids) -> list[StatementOfFact]: ...

    @query
    def rival_facts(self, *, ids: Ids) -> list[FactInConflict]: ...

    @query
    def troubled_facts_in(self, *, ids: Ids) -> list[int]: ...

    @query
    def drop_contested(self, *, ids: Ids) -> list[tuple[int, int, int]]: ...

    @query
    def contested_facts(self, *, ids: Ids, claims: Ids, sources: Ids) -> list[int]: ...

    @query
    def clear_disputes(self, *, ids: Ids) -> None: ...

    @query
    def update_statements(self, rows: Sequence[tuple[int, float]], /) -> None: ...

    @query
    def add_source_reliances(self, *, ids: Ids, assumption: int) -> None: ...

    @query
    def statements_in_disputes(self) -> list[int]: ...

    @query
    def statements_depending_on(self, *, assumption: int) -> list[int]: ...

    @query
    def add_statement_verdict(
        self,
        *,
        action: int,
        kind: str,
        reviewer: str,
        note: str | None,
        objection: str | None,
        rebuttal: str | None,
        strength: float | None,
        fact: int,
    ) -> None: ...

    @query
    def add_pair_verdict(
        self, *, action: int, one: int, other: int, confirms: bool, reviewer: str, note: str | None
    ) -> None: ...

    @query
    def facts_resting_on(self, *, ids: Ids, facts: Ids) -> list[FactStatus]: ...
