"""Declares the typed methods and row types for sql/queries/load.sql."""

from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query


class Collision(NamedTuple):
    one: str
    other: str


class LoadQueries(Queries):
    @query
    def stage_load(self) -> None: ...

    @query
    def prepare_load(self) -> None: ...

    @query
    def colliding_terms(self) -> list[Collision]: ...

    @query
    def add_new_terms(self) -> None: ...

    @query
    def empty_graphs(self, *, ids: Ids) -> int: ...

    @query
    def add_graphs(self, *, ids: Ids, names_records: bool, replace: bool) -> None: ...

    @query
    def estimated_quads(self) -> int: ...

    @query
    def drop_quad_indexes(self) -> None: ...

    @query
    def add_new_quads(self) -> int: ...

    @query
    def index_quads(self) -> None: ...

    @query
    def stored_graphs(self, *, ids: Ids) -> list[int]: ...
