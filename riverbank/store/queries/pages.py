"""Declares the typed methods and row types for sql/queries/pages.sql."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class SourceOverview(NamedTuple):
    path: str
    complete: bool
    stale_days: int | None
    profile: str
    url: str | None
    owner: str | None
    date: str | None
    facts: int
    standing: str
    edition: str | None
    language: str | None


class DatedSource(NamedTuple):
    id: int
    path: str
    complete: bool
    standing: str
    stale_days: int | None
    url: str | None
    owner: str | None
    date: str | None


class QuotePlace(NamedTuple):
    fact: int
    char_start: int
    char_end: int


class FragmentText(NamedTuple):
    id: int
    char_start: int
    title: str
    text: str


class EntityOnPage(NamedTuple):
    entity: int
    total: int


class IdOnPage(NamedTuple):
    id: int
    total: int


class CompileOnPage(NamedTuple):
    id: int
    at: datetime
    added: int
    changed: int
    removed: int
    moved: int
    mended: int
    total: int


class PagesQueries(Queries):
    @query
    def live_facts_of(self, *, ids: Ids) -> list[int]: ...

    @query
    def entities_with_pages(self, *, type: int, everything: bool, ids: Ids) -> list[int]: ...

    @query
    def partly_unsourced(self) -> list[int]: ...

    @query
    def count_sources(self) -> int: ...

    @query
    def source_summaries(self, *, type: int, id: int | None, most: int, skipped: int) -> list[SourceOverview]: ...

    @query
    def dated_sources(self) -> list[DatedSource]: ...

    @query
    def quotes_between(self, *, source: int, first: int, last: int, type: int) -> list[QuotePlace]: ...

    @query
    def facts_in_source(self, *, source: int, predicates: Ids) -> list[int]: ...

    @query
    def fragment_texts(self, *, ids: Ids) -> list[FragmentText]: ...

    @query
    def evidence_by_attribution(self) -> list[tuple[str, int]]: ...

    @query
    def count_former_denials(self) -> int: ...

    @query
    def conflicts_by_kind(self) -> list[tuple[str, int]]: ...

    @query
    def absences_by_predicate(self) -> list[tuple[str, int]]: ...

    @query
    def search_entities(
        self, *, parts: Collection[str], whole: str, steps: Ids, most: int, skipped: int
    ) -> list[EntityOnPage]: ...

    @query
    def page_of_facts(
        self, *, statuses: Collection[str], predicates: Ids, most: int, skipped: int
    ) -> list[IdOnPage]: ...

    @query
    def page_of_absences(self, *, predicates: Ids, most: int, skipped: int) -> list[IdOnPage]: ...

    @query
    def all_conflicts(self) -> list[tuple[str, list[int]]]: ...

    @query
    def sources_of_claims(self, *, ids: Ids) -> list[tuple[int, int, str | None]]: ...

    @query
    def statements_between(self, *, source: int, first: int, last: int) -> list[QuotePlace]: ...

    @query
    def doubted_quotes(self, *, source: int, believed: Collection[str]) -> list[tuple[int, int, str, str | None]]: ...

    @query
    def documents_of(self, *, ids: Ids) -> list[tuple[int, str]]: ...

    @query
    def page_of_compiles(self, *, most: int, skipped: int) -> list[CompileOnPage]: ...
