"""Declares the typed methods and row types for sql/queries/forget.sql."""

from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class SourceFile(NamedTuple):
    path: str
    location: str
    text_digest: str
    collection: int | None
    member: str | None


class ForgetQueries(Queries):
    @query
    def forgotten(self) -> list[SourceFile]: ...

    @query
    def clear_forgotten(self) -> None: ...

    @query
    def earlier_names(self, *, ids: Ids, empty: str) -> list[SourceFile]: ...

    @query
    def corrections_to_erase(self, *, ids: Ids, entities: Ids) -> list[int]: ...

    @query
    def erase_actions(self, *, ids: Ids) -> list[int]: ...

    @query
    def former_sources(self) -> list[SourceFile]: ...

    @query
    def entities_of_names(self, *, ids: Ids) -> list[int]: ...

    @query
    def facts_to_erase(self, *, ids: Ids, entities: Ids) -> list[int]: ...

    @query
    def erase_verdicts(self, *, ids: Ids, names: Ids) -> list[int]: ...

    @query
    def erase_facts(self, *, ids: Ids) -> None: ...

    @query
    def statements_to_erase(self, *, ids: Ids) -> list[int]: ...

    @query
    def erase_pair_verdicts(self, *, ids: Ids) -> list[tuple[int, int, int]]: ...

    @query
    def erase_statements(self, *, ids: Ids) -> None: ...

    @query
    def erase_challenges(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def erase_past_opinions(self, *, ids: Ids) -> None: ...

    @query
    def erase_unused_requests(self) -> None: ...

    @query
    def erase_former_sources(self, *, ids: Ids) -> None: ...

    @query
    def erase_unused_names(self, *, mark: str) -> None: ...

    @query
    def erase_unused_entities(self) -> None: ...

    @query
    def erase_unused_extractions(self) -> None: ...

    @query
    def erase_unused_terms(self) -> None: ...
