"""Declares the typed methods and row types for sql/queries/judging.sql."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.statements import RivalryRow


class StoredOccurrence(NamedTuple):
    statement: int
    source: int
    fragment: int
    relative: str
    date: int | None
    standing: str
    edition: str | None
    is_latest: bool
    translation: str | None
    as_of: str | None


class StoredSection(NamedTuple):
    id: int
    digest: int
    title: str
    text: str
    relative: str
    date: int | None
    standing: str
    as_of: str | None
    edition: str | None


class JudgingProgress(NamedTuple):
    unread: int
    unchallenged: int
    models: list[str]


class JudgingQueries(Queries):
    @query
    def judge(self) -> str: ...

    @query
    def set_judge(self, *, name: str) -> None: ...

    @query
    def rivalries_of_models(self, *, everything: bool, ids: Ids) -> list[RivalryRow]: ...

    @query
    def drop_rivalries_of_models(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def unread(self) -> list[tuple[int, int]]: ...

    @query
    def drop_read_from_pending(self) -> None: ...

    @query
    def returned(self) -> list[int]: ...

    @query
    def never_met(self, rows: Sequence[tuple[int, int]], /) -> list[int]: ...

    @query
    def drop_readings_of_retired(self) -> None: ...

    @query
    def read_among(self, *, ids: Ids) -> list[int]: ...

    @query
    def live_among(self, *, ids: Ids) -> list[int]: ...

    @query
    def statements_of_sources(self, *, ids: Ids) -> list[int]: ...

    @query
    def statements_beside(self, *, ids: Ids) -> list[int]: ...

    @query
    def restricted_statements(self) -> list[int]: ...

    @query
    def occurrences(self, *, everything: bool, ids: Ids) -> list[StoredOccurrence]: ...

    @query
    def sections(self, *, ids: Ids) -> list[StoredSection]: ...

    @query
    def sources_of_sections(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def note_shown_sources(self) -> None: ...

    @query
    def follow_renames(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def note_choices(self) -> None: ...

    @query
    def add_readings(self, *, ids: Ids, asked_at: datetime, model: str) -> None: ...

    @query
    def check_in(self, *, ids: Ids, due: Ids) -> None: ...

    @query
    def add_findings(self, rows: Sequence[tuple[int, int]], /) -> None: ...

    @query
    def unchallenged(self) -> list[tuple[int, int, list[int]]]: ...

    @query
    def add_challenges(
        self, rows: Sequence[tuple[int, int, int, int, str]], /, *, asked_at: datetime, shown: Ids
    ) -> None: ...

    @query
    def verdicts_of_models(self) -> list[tuple[int, int, str | None]]: ...

    @query
    def discard_judgements(self) -> None: ...

    @query
    def progress(self, *, at: datetime | None) -> JudgingProgress:
        """With `at`, only the replies that had come by then count."""

    @query
    def first_uncompared(self) -> list[str]: ...
