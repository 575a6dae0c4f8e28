"""Declares the typed methods and row types for sql/queries/verdicts.sql."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.rows import AssumptionRow


class StandingVerdict(NamedTuple):
    id: int
    fact: int
    kind: str
    reviewer: str
    objection: str | None
    rebuttal: str | None
    strength: float | None
    rebutter: str | None


class SourceSplit(NamedTuple):
    action: int
    stems: list[str]
    pattern: str


class NameInSource(NamedTuple):
    name: int
    source: int
    path: str
    relative: str
    is_a_correction: bool


class StandingReviewer(NamedTuple):
    fact: int
    kind: str
    reviewer: str


class IdentityVerdict(NamedTuple):
    one_stem: str
    one_qualifier: str
    other_stem: str
    other_qualifier: str
    same: bool


class AddedAssumption(NamedTuple):
    key: str
    text: str
    impact: str | None
    scope: str | None
    author: str


class InvalidatedAssumption(NamedTuple):
    assumption: int
    reviewer: str
    note: str | None
    given_at: datetime


class VerdictsQueries(Queries):
    @query
    def next_action(self) -> int: ...

    @query
    def latest_action(self) -> int: ...

    @query
    def add_verdict(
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
    def undo_verdicts(self, *, action: int, reviewer: str, note: str | None) -> list[int]: ...

    @query
    def fact_of(self, *, id: int) -> int: ...

    @query
    def mark_stated(self, *, action: int, stated_as: str) -> None: ...

    @query
    def standing_verdicts(self, *, ids: Ids) -> list[StandingVerdict]: ...

    @query
    def standing_reviewers(self, *, ids: Ids) -> list[StandingReviewer]: ...

    @query
    def imported_verdicts(self, *, keys: Collection[str]) -> list[str]: ...

    @query
    def add_identity_verdict(
        self, *, action: int, same: bool, reviewer: str, note: str | None, keys: Collection[str]
    ) -> None: ...

    @query
    def identity_verdicts(self) -> list[IdentityVerdict]: ...

    @query
    def undo_identity_verdicts(self, *, reviewer: str, stems: Collection[str]) -> list[tuple[str, str]]: ...

    @query
    def source_splits(self) -> list[SourceSplit]: ...

    @query
    def add_source_split(
        self, *, action: int, stems: Collection[str], pattern: str, reviewer: str, note: str | None
    ) -> None: ...

    @query
    def undo_source_split(self, *, reviewer: str, stems: Collection[str]) -> list[SourceSplit]: ...

    @query
    def sources_of_names(self, *, names: Ids, ids: Ids, everywhere: bool) -> list[NameInSource]: ...

    @query
    def rename_in_verdicts(self, *, old: int, new: int, ids: Ids, everywhere: bool) -> None: ...

    @query
    def rename_in_sources(self, *, old: int, new: int, ids: Ids) -> None: ...

    @query
    def assumptions(self) -> list[AssumptionRow]: ...

    @query
    def added_assumptions(self) -> list[AddedAssumption]: ...

    @query
    def add_assumption(self, *, id: str, text: str, impact: str | None, scope: str | None, author: str) -> None: ...

    @query
    def add_reliances(self, *, assumption: int, ids: Ids) -> None: ...

    @query
    def relied_on(self, *, ids: Ids) -> list[int]: ...

    @query
    def invalidated_assumptions(self) -> list[InvalidatedAssumption]: ...

    @query
    def add_invalidation(self, *, assumption: int, reviewer: str, note: str | None) -> None: ...

    @query
    def undo_invalidation(self, *, reviewer: str, assumption: int) -> None: ...

    @query
    def mark_undermined(self, *, assumption: int) -> list[int]: ...

    @query
    def facts_depending_on(self, *, assumption: int) -> list[int]: ...
