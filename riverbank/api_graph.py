"""The part of the facade that reads and writes RDF. rdflib and SQLAlchemy are slow to import, so they come late."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from riverbank.answer.reader import Reader
from riverbank.answer.records import LoadReport
from riverbank.defaults import QUERY_TIMEOUT, SERVED_ROWS, PathLike
from riverbank.errors import UsageError, nearest
from riverbank.model.status import BELIEVED, Status
from riverbank.store.database import Database
from riverbank.store.profiles import read_pool

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.query import Result

    from riverbank.sparql.engine import Engine
    from riverbank.sparql.evaluation import Settings
    from riverbank.sparql.serving import Serialized

Statuses = str | Sequence[str]


def statuses_named(given: Statuses) -> list[Status]:
    names = [given] if isinstance(given, str) else list(given)
    for unknown in set(names).difference(Status):
        raise UsageError(f"There is no status `{unknown}`. {nearest(unknown, Status)}")
    return list(map(Status, names))


def _settings(status: Statuses, timeout: float | None) -> "Settings":
    from riverbank.sparql.evaluation import Settings

    if timeout is not None and not 0 <= timeout < 1e9:
        raise UsageError("A time limit is a number of seconds under a billion, or 0 for none.")
    names = [part.strip() for one in ([status] if isinstance(status, str) else status) for part in one.split(",")]
    listed = [one for name in names for one in (BELIEVED if name == "believed" else statuses_named(name))]
    return Settings(tuple(listed) or BELIEVED, timeout)


class Querying:
    _database: Database

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        with self._database.read() as session:
            yield Reader(session)

    @cached_property
    def _engine(self) -> "Engine":
        from riverbank.sparql.engine import Engine

        return Engine(self._database)

    def _release_queries(self) -> None:
        if "_engine" in vars(self):
            self._engine.release()

    def query(self, sparql: str, *, status: Statuses = (), timeout: float | None = QUERY_TIMEOUT) -> "Result":
        """Runs a SPARQL 1.1 query. A plain triple pattern sees only what is believed, or the statuses in `status`.

        An answer of more than 10,000 rows streams as it is read. `timeout` is in seconds, and 0 or None is no limit.
        """
        return self._engine.answer(self._engine.parse(sparql), _settings(status, timeout))

    def query_text(
        self,
        sparql: str,
        *,
        table_format: str | None = "json",
        graph_format: str | None = "turtle",
        status: Statuses = (),
        timeout: float | None = QUERY_TIMEOUT,
        max_rows: int = SERVED_ROWS,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> "Serialized | None":
        """A query's whole answer, with its format. None, and nothing is run, if the format for its kind is None.

        An answer of more than `max_rows` is refused. The graphs take the place of FROM and FROM NAMED.
        """
        from riverbank.sparql.serving import answer_within

        formats, dataset = {False: table_format, True: graph_format}, (default_graphs, named_graphs)
        return answer_within(self._engine, sparql, formats, _settings(status, timeout), max_rows, dataset)

    def explain_query(self, sparql: str, *, status: Statuses = ()) -> str:
        """The SQL that a query would run, and what Python would evaluate above it."""
        return self._engine.explain(self._engine.parse(sparql), _settings(status, QUERY_TIMEOUT))

    def prefixes(self) -> dict[str, str]:
        """The prefixes that a query can use without a PREFIX line."""
        with self._database.read() as session:
            return dict(read_pool(session).prefixes)

    @property
    def graph(self) -> "Graph":
        """The default graph, read-only. It always shows the store as it is now."""
        from riverbank.sparql.view import as_read_only_graph

        return as_read_only_graph(self._engine)

    def load(
        self,
        file: PathLike,
        graph: str | None = None,
        *,
        format: str | None = None,
        base: str | None = None,
        replace: bool = False,
    ) -> LoadReport:
        """Adds an RDF file as reference data, which has no status and no evidence.

        `graph` names where the triples of the file's default graph go. `replace` first empties each graph it writes to.
        """
        from riverbank.compiler.loading import load
        from riverbank.sources.rdf_files import format_named, format_of, full_iri

        path, target = Path(file), None if graph is None else full_iri(graph)
        form = format_named(format) if format else format_of(path)
        found = load(self._database, path, form, target, base and full_iri(base).lexical, replace=replace)
        return LoadReport(os.fspath(file), found.read, found.added, found.removed, found.left_out, found.graphs)

    def export(
        self, file: PathLike | IO[bytes], graph: str | None = None, *, format: str | None = None, status: Statuses = ()
    ) -> None:
        """Writes the default graph, or the one that is named. N-Quads, TriG and JSON-LD get every named graph too.

        The format is that of the file's name, and for a stream N-Quads. A file is replaced only once it is whole.
        """
        from riverbank.sources import rdf_files
        from riverbank.sources.rdf_writing import write_quads
        from riverbank.sources.writing import writing
        from riverbank.sparql.exporting import quads

        path = Path(file) if isinstance(file, str | os.PathLike) else None
        form = rdf_files.format_named(format) if format else rdf_files.format_of(path) if path else "nquads"
        name = None if graph is None else rdf_files.full_iri(graph)
        with_named = name is None and rdf_files.FORMATS[form].supports_datasets
        with self._database.read() as session, writing(file) as output:
            found = quads(session, name, _settings(status, None), with_named=with_named)
            write_quads(found, output, form, read_pool(session).prefixes)
