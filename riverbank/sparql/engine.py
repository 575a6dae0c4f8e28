"""Answers the queries of one knowledge base."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from weakref import WeakValueDictionary

from rdflib.query import Result
from rdflib.term import Identifier

from riverbank.algebra.nodes import Query, in_scope
from riverbank.errors import QueryError
from riverbank.sources.nodes import to_node
from riverbank.sparql.bounded_cache import BoundedCache
from riverbank.sparql.evaluate.fetcher import Memory, Surveys
from riverbank.sparql.evaluate.run import QueryRun, QuerySettings, terms_as_they_are
from riverbank.sparql.evaluate.translations import Translations
from riverbank.sparql.query_shapes import QueryShapes
from riverbank.sparql.rdflib_result import Batches, Rows, boolean_result, excusing, graph_result
from riverbank.store.database import Database
from riverbank.store.profiles import read_pool


class QueryEngine:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._terms = terms_as_they_are()
        self._nodes: Memory[Identifier] = Memory(to_node)
        self._surveys: Surveys = BoundedCache()
        self._shapes, self._translations = QueryShapes(), Translations()
        self._prefixes: tuple[str | None, Mapping[str, str]] = None, {}
        self._results: WeakValueDictionary[int, Rows] = WeakValueDictionary()

    def prefixes(self) -> Mapping[str, str]:
        snapshot, (last, prefixes) = self._database.snapshot(), self._prefixes
        if snapshot is None or snapshot != last:
            with self._database.read() as session:
                prefixes = read_pool(session).prefixes
            self._prefixes = snapshot, prefixes
        return prefixes

    def parse(self, text: str, prefixes: Mapping[str, str] = {}) -> Query:
        return self._shapes.parse(text, lambda: {**self.prefixes(), **prefixes})

    def answer(self, query: Query, settings: QuerySettings) -> Result:
        if query.form == "SELECT":
            result = Rows(in_scope(query.pattern), lambda: self._batches(query, settings))
            self._results[id(result)] = result
            return result
        if query.form == "ASK":
            return boolean_result(any(list(self._batches(query, settings))))
        prefixes = self.prefixes()
        with self.running(query, settings) as run:
            return graph_result(query.form, run.triples(), prefixes)

    def explain(self, query: Query, settings: QuerySettings) -> str:
        with self.running(query, settings) as run:
            return run.explain()

    def release(self) -> None:
        """Closes the results that are still streaming, and clears the caches."""
        for result in list(self._results.values()):
            result.close()
        self._terms.clear()
        self._nodes.clear()
        self._shapes, self._translations = QueryShapes(), Translations()

    @contextmanager
    def running(self, query: Query, settings: QuerySettings, *, for_rows: bool = False) -> Iterator[QueryRun]:
        is_quick = for_rows and settings.as_of is None
        surveys = self._surveys if is_quick else None
        with self._database.read_later() if is_quick else self._database.read(settings.as_of) as session:
            try:
                run = QueryRun(session, query, settings, self._terms, surveys, self._translations)
                yield run
            except TimeoutError:  # raised by a regular expression
                raise run.clock.error from None
            except RecursionError:
                raise QueryError("The query is too deeply nested.") from None

    def _batches(self, query: Query, settings: QuerySettings) -> Batches:
        with self.running(query, settings, for_rows=True) as run:
            yield from excusing(run.rows(self._nodes), run.clock.excuse)
