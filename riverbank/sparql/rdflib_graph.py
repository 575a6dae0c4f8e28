"""Exposes the default graph as a read-only rdflib Graph."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NoReturn

from rdflib import Graph, URIRef
from rdflib.plugins.stores.memory import SimpleMemory
from rdflib.query import Result
from rdflib.term import Identifier

from riverbank.algebra import nodes
from riverbank.algebra.parameters import Parameter
from riverbank.errors import UsageError
from riverbank.sources.nodes import to_term
from riverbank.sparql.engine import QueryEngine
from riverbank.sparql.evaluate.run import QuerySettings
from riverbank.sparql.rdflib_result import Rows


def as_read_only_graph(engine: QueryEngine) -> Graph:
    graph = Graph(_View(engine), URIRef("urn:riverbank:graph"), bind_namespaces="core")
    for prefix, namespace in engine.prefixes().items():
        graph.bind(prefix, namespace, replace=True)
    return graph


def _starting_from(values: nodes.Values, pattern: nodes.Pattern) -> nodes.Pattern:
    """Puts VALUES first in each group, so that every filter sees its variables too."""
    if isinstance(pattern, nodes.LeftJoin | nodes.Minus):
        return replace(pattern, left=_starting_from(values, pattern.left))
    if isinstance(pattern, nodes.Join | nodes.Union):
        return replace(pattern, parts=tuple(_starting_from(values, part) for part in pattern.parts))
    if isinstance(pattern, nodes.Unary):
        return replace(pattern, inner=_starting_from(values, pattern.inner))
    return nodes.joined(values, pattern)


def _parameters(names: Iterable[str], first: int = 0) -> dict[str, Parameter]:
    return {name: Parameter.numbered(number) for number, name in enumerate(names, first)}


class _View(SimpleMemory):
    """An rdflib store that keeps only prefixes in memory. Each call reads the database's current state."""

    def __init__(self, engine: QueryEngine) -> None:
        super().__init__()
        self._engine = engine

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        given = {name: to_term(one) for name, one in zip("spo", triple_pattern, strict=True) if one is not None}
        places = _parameters(given)
        triple = places.get("s", "s"), places.get("p", "p"), places.get("o", "o")
        pattern = nodes.Project(nodes.Bgp((triple,)), ("s", "p", "o"))
        query = nodes.Query("SELECT", pattern, arguments=tuple(given.values()))
        rows = self._engine.answer(query, QuerySettings(timeout=None))
        assert isinstance(rows, Rows)
        for row in rows.tuples():
            yield tuple(asked if one is None else one for one, asked in zip(row, triple_pattern, strict=True)), iter(())

    def __len__(self, context: Any = None) -> int:
        counted = self._engine.answer(
            self._engine.parse("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"), QuerySettings(timeout=None)
        )
        return int(next(iter(counted.bindings[0].values())))

    def query(
        self, query: Any, initNs: Mapping[str, Any], initBindings: Mapping[str, Identifier], queryGraph: str, **_: Any
    ) -> Result:
        """Runs the query on our engine, never on rdflib's evaluator, which fetches URLs."""
        text = query if isinstance(query, str) else query._original_args[0]
        prefixes = {**initNs, **({} if isinstance(query, str) else query._original_args[1] or {})}
        given = {str(name): to_term(one) for name, one in initBindings.items()}
        parsed = self._engine.parse(text, {prefix: str(namespace) for prefix, namespace in prefixes.items()})
        terms = tuple(given.values())
        if (own := parsed.arguments) is not None:
            parsed, terms = replace(parsed, arguments=own + terms), tuple(_parameters(given, len(own)).values())
        if given:
            parsed = replace(parsed, pattern=_starting_from(nodes.Values(tuple(given), (terms,)), parsed.pattern))
        return self._engine.answer(parsed, QuerySettings())

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise UsageError("kb.graph is read-only. Use kb.load() to add RDF, and kb.reject() to overrule a fact.")

    add = addN = remove = update = _refuse
