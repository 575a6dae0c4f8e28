"""Queries, loads and exports RDF. rdflib is slow to import, so it is imported lazily."""

import os
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from riverbank.defaults import QUERY_TIMEOUT, PathLike
from riverbank.errors import UsageError
from riverbank.model.status import BELIEVED
from riverbank.read.lookup import Statuses, statuses_named
from riverbank.store.database import Database
from riverbank.store.profiles import read_pool

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.query import Result

    from riverbank.results.reports import LoadReport
    from riverbank.sparql.bounded_answer import Serialized
    from riverbank.sparql.engine import QueryEngine
    from riverbank.sparql.evaluate.run import QuerySettings


def _settings(status: Statuses, timeout: float | None, as_of: datetime | None = None) -> "QuerySettings":
    from riverbank.sparql.evaluate.run import QuerySettings

    if timeout is not None and not 0 <= timeout < 1e9:
        raise UsageError("A time limit is a number of seconds under a billion, or 0 for none.")
    names = [part.strip() for one in ([status] if isinstance(status, str) else status) for part in one.split(",")]
    listed = [one for name in names for one in (BELIEVED if name == "believed" else statuses_named(name))]
    return QuerySettings(tuple(listed) or BELIEVED, timeout, as_of)


class RdfAccess:
    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def _engine(self) -> "QueryEngine":
        from riverbank.sparql.engine import QueryEngine

        return QueryEngine(self._database)

    def release_queries(self) -> None:
        """Closes the query results that are still streaming."""
        if "_engine" in vars(self):
            self._engine.release()

    def query(self, sparql: str, *, status: Statuses, timeout: float | None, as_of: datetime | None) -> "Result":
        return self._engine.answer(self._engine.parse(sparql), _settings(status, timeout, as_of))

    def query_text(
        self,
        sparql: str,
        *,
        table_format: str | None,
        graph_format: str | None,
        status: Statuses,
        timeout: float | None,
        max_rows: int,
        default_graphs: Sequence[str],
        named_graphs: Sequence[str],
    ) -> "Serialized | None":
        from riverbank.sparql.bounded_answer import answer_within

        formats, dataset = {False: table_format, True: graph_format}, (default_graphs, named_graphs)
        return answer_within(self._engine, sparql, formats, _settings(status, timeout), max_rows, dataset)

    def explain_query(self, sparql: str, *, status: Statuses) -> str:
        return self._engine.explain(self._engine.parse(sparql), _settings(status, QUERY_TIMEOUT))

    def prefixes(self) -> dict[str, str]:
        with self._database.read() as session:
            return dict(read_pool(session).prefixes)

    def graph(self) -> "Graph":
        from riverbank.sparql.rdflib_graph import as_read_only_graph

        return as_read_only_graph(self._engine)

    def load(
        self, file: PathLike, graph: str | None, *, format: str | None, base: str | None, replace: bool
    ) -> "LoadReport":
        from riverbank.compiler.load_rdf import load
        from riverbank.results.reports import LoadReport
        from riverbank.sources.rdf_files import format_named, format_of, full_iri

        self._database.require_owner("load RDF")
        path, target = Path(file), None if graph is None else full_iri(graph)
        form = format_named(format) if format else format_of(path)
        found = load(self._database, path, form, target, base and full_iri(base).lexical, replace=replace)
        return LoadReport(os.fspath(file), found.read, found.added, found.removed, found.left_out, found.graphs)

    def export(self, file: PathLike | IO[bytes], graph: str | None, *, format: str | None, status: Statuses) -> None:
        from riverbank.sources import rdf_files
        from riverbank.sources.atomic_write import writing
        from riverbank.sources.rdf_output import write_quads
        from riverbank.sparql.export import quads

        path = Path(file) if isinstance(file, str | os.PathLike) else None
        form = rdf_files.format_named(format) if format else rdf_files.format_of(path) if path else "nquads"
        name = None if graph is None else rdf_files.full_iri(graph)
        with_named = name is None and rdf_files.FORMATS[form].supports_datasets
        with self._database.read() as session, writing(file) as output:
            found = quads(session, name, _settings(status, None), with_named=with_named)
            write_quads(found, output, form, read_pool(session).prefixes)
