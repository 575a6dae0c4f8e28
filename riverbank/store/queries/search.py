"""Declares the typed methods and row types for sql/queries/search.sql."""

from collections.abc import Collection
from typing import NamedTuple, TypedDict

from riverbank.store.queries.binding import Ids, Queries, query


class HandleMatch(NamedTuple):
    handle: str
    entity: int | None
    written: str
    qualifier: str
    fragment: int | None
    source: int | None
    strength: float


class RankedFragment(NamedTuple):
    id: int
    score: float
    source: int
    path: str
    line: int
    char_start: int
    title: str
    text: str
    complete: bool
    unsearched: list[str]
    stale_days: int | None
    date: str | None
    iri: str
    standing: str
    edition: str | None
    is_latest: bool
    translation: str | None
    as_of: str | None
    date_is_stated: bool
    owner: str | None
    url: str | None
    committer: str | None
    commit_url: str | None
    has_code_owner: bool
    # All that its source has before it, if that is short. It shows whether the fragment starts in front matter.
    preamble: str


class Edition(NamedTuple):
    name: str
    is_latest: bool


class InFocus(TypedDict):
    """The arguments of the SQL function `is_in_focus`, and whether the fragments that it refuses are wanted."""

    editions: list[str]
    is_present: bool
    since: str
    years: list[str]
    on_the_rest: bool


class StatementInFragment(NamedTuple):
    fragment: int
    id: int
    char_start: int
    char_end: int
    status: str
    form: str
    text: int
    scope: int
    standing: str
    as_of: str | None
    is_rejected: bool


class MentionInFragment(NamedTuple):
    fragment: int
    written: str
    entity: int
    source: int | None


class TroubledWords(NamedTuple):
    fragment: int
    fact: int
    char_start: int
    char_end: int
    status: str


class AssumptionOfFact(NamedTuple):
    fact: int
    status: str
    key: str
    text: str
    impact: str | None


class SaidInFragment(NamedTuple):
    fragment: int
    fact: int | None
    subject: int | None
    predicate: int
    object: int | None
    char_start: int
    char_end: int


class Traits(NamedTuple):
    is_semantic: bool
    has_pages_aside: bool


class SearchQueries(Queries):
    @query
    def count_words(self, *, sign: int, ids: Ids) -> list[int]: ...

    @query
    def drop_words(self, *, ids: Ids) -> None: ...

    @query
    def merge_new_words(self) -> list[int]: ...

    @query
    def word_counts(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def named_by(self, *, handles: Collection[str], with_names: bool) -> list[HandleMatch]: ...

    @query
    def rank_fragments(
        self,
        *,
        rare: Ids,
        groups: Collection[str],
        most: int,
        sources: Ids,
        entities: Ids,
        ids: Ids,
        words: Ids,
        weights: Collection[float],
        meanings: Ids,
        best: int,
        within: Ids | None,
        editions: Collection[str],
        is_present: bool,
        since: str,
        years: Collection[str],
        on_the_rest: bool,
    ) -> list[RankedFragment]: ...

    @query
    def sections_of(self, *, ids: Ids) -> list[tuple[int, int, str]]: ...

    @query
    def link_address(self, *, definition: str, source: int) -> list[str | None]: ...

    @query
    def traits(self) -> Traits: ...

    @query
    def editions(self, *, within: Ids | None) -> list[Edition]: ...

    @query
    def statements_in_fragments(self, *, ids: Ids) -> list[StatementInFragment]: ...

    @query
    def lexicals(self, *, ids: Ids) -> list[tuple[int, str]]: ...

    @query
    def fragments_of_statements(
        self,
        *,
        ids: Ids,
        within: Ids | None,
        editions: Collection[str],
        is_present: bool,
        since: str,
        years: Collection[str],
        on_the_rest: bool,
    ) -> list[int]: ...

    @query
    def statements_of_sources(self, *, ids: Ids) -> list[int]: ...

    @query
    def mentions_in(self, *, ids: Ids) -> list[MentionInFragment]: ...

    @query
    def facts_along(
        self, *, subjects: Ids, forward: Ids, most: int, backward: Ids, within: Ids | None
    ) -> list[int]: ...

    @query
    def steps_under(self, *, holder: int, nesting: Ids, predicate: int, most: int) -> list[int]: ...

    @query
    def facts_around(self, *, entities: Ids, most: int, fragments: Ids, predicates: Ids) -> list[int]: ...

    @query
    def absences_of(self, *, entities: Ids) -> list[int]: ...

    @query
    def absences_with(self, *, predicates: Ids) -> list[int]: ...

    @query
    def overruled(self, *, ids: Ids, predicates: Ids) -> list[tuple[int, int, int, int, int | None]]: ...

    @query
    def troubled_words(self, *, ids: Ids) -> list[TroubledWords]: ...

    @query
    def in_conflict(self, *, ids: Ids) -> list[int]: ...

    @query
    def assumptions_under(self, *, ids: Ids) -> list[AssumptionOfFact]: ...

    @query
    def said_in(self, *, ids: Ids) -> list[SaidInFragment]: ...
