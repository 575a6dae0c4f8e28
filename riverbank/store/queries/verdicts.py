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
    def undo_verdicts(self, *, fact: int, reviewer: str, note: str | None) -> list[int]: ...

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
