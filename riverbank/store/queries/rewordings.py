"""Declares the typed methods and row types for sql/queries/rewordings.sql."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class LapsedVerdict(NamedTuple):
    statement: int
    text: str
    kind: str
    reviewer: str
    given_at: datetime
    note: str | None
    action: int


class RewordingsQueries(Queries):
    @query
    def ruled_statements(self) -> list[tuple[int, bool]]: ...

    @query
    def statements_in(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def other_readings(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def copy_verdicts(self, *, new: int, old: int, only_rejections: bool) -> list[int]: ...

    @query
    def copy_pair_verdicts(self, *, new: int, old: int) -> list[int]: ...

    @query
    def inherit_rewordings(self, *, new: int, old: int) -> None: ...

    @query
    def add_rewordings(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def lapsed_verdicts(self) -> list[LapsedVerdict]: ...
