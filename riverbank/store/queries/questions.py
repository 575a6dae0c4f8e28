"""Declares the typed methods and row types for sql/queries/questions.sql."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class StoredLevel(NamedTuple):
    question: str
    level: Literal["covered", "partial", "uncovered"]
    judge: str
    path: str | None
    line: int | None
    owner: str | None
    is_from_today: bool


class QuestionsQueries(Queries):
    @query
    def may_store(self) -> bool: ...

    @query
    def askings(self) -> list[tuple[str, int]]: ...

    @query
    def not_yet_counted(self, rows: Sequence[tuple[str, str, int]], /) -> list[tuple[str, int]]: ...

    @query
    def add_askings(self, rows: Sequence[tuple[str, str, int]], /) -> None: ...

    @query
    def drop_askings(self, *, wordings: list[str]) -> None: ...

    @query
    def counts(self) -> list[tuple[str, int]]: ...

    @query
    def levels(self) -> list[StoredLevel]: ...

    @query
    def keep_only(self, *, ids: Ids) -> None: ...

    @query
    def set_times(self, rows: Sequence[tuple[int, int, int]], /) -> None: ...

    @query
    def set_levels(self, rows: Sequence[tuple[int, str, str, int | None, int | None, str | None]], /) -> None: ...

    @query
    def revision(self) -> int: ...

    @query
    def outdate(self) -> None: ...

    @query
    def hide(self) -> None: ...
