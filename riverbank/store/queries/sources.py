"""Declares the typed methods and row types for sql/queries/sources.sql."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.rows import SurroundingsRow


class KnownSource(NamedTuple):
    id: int
    path: str
    location: str
    relative: str
    text_digest: str
    profile: str
    settings: str
    fragments: int
    complete: bool
    extractors: str
    collection: int | None
    member: str | None
    commit: str | None
    overrides_file: bool
    encoding: str | None
    code_owners: str | None


class ListedSource(NamedTuple):
    id: int
    path: str
    location: str
    relative: str
    text_digest: str
    collection: int | None
    member: str | None


class SourceToParse(NamedTuple):
    path: str
    relative: str
    text: str
    profile: str | None


class KindOfPages(NamedTuple):
    kind: str
    name: str
    sources: int
    example: str


class SourceText(NamedTuple):
    text: str
    text_digest: str


class SourcesQueries(Queries):
    @query
    def known_sources(self, *, prefix: str, collections: Ids, members: list[str]) -> list[KnownSource]: ...

    @query
    def all_sources(self) -> list[ListedSource]: ...

    @query
    def start_run(self) -> int: ...

    @query
    def continue_run(self, *, id: int) -> None: ...

    @query
    def set_profile_origin(self, *, origin: str, digest: str) -> None: ...

    @query
    def home(self) -> list[str]: ...

    @query
    def set_home(self, *, home: str) -> None: ...

    @query
    def draft_sources(self) -> list[int]: ...

    @query
    def source_text(self, *, id: int) -> list[SourceText]: ...

    @query
    def source_to_parse(self, *, id: int) -> list[SourceToParse]: ...

    @query
    def surroundings_of(self, *, ids: Ids) -> list[SurroundingsRow]: ...

    @query
    def kinds_of_pages(self, *, ids: Ids) -> list[KindOfPages]: ...

    @query
    def profiles_outside(self, *, ids: Ids) -> list[tuple[str, str]]: ...

    @query
    def relocate_sources(self, rows: Sequence[tuple[int, str]], /) -> None: ...

    @query
    def names_in_sources(self, *, ids: Ids) -> list[int]: ...

    @query
    def retract_testimony(self, *, ids: Ids) -> list[int]: ...

    @query
    def reprofiled_sources(self, rows: Sequence[tuple[int, int, str, str, int]], /) -> list[int]: ...

    @query
    def note_former_sources(self, *, ids: Ids) -> None: ...

    @query
    def note_rehearsed_sources(self, rows: Sequence[tuple[int, str, str, str, int | None, str | None]], /) -> None: ...

    @query
    def delete_sources(self, *, ids: Ids) -> None: ...

    @query
    def warnings_in_sources(self, *, ids: Ids) -> list[tuple[str, int, str]]: ...

    @query
    def claims_rejected_in_sources(self, *, ids: Ids) -> int: ...
