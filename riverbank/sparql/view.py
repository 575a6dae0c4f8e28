"""The tables as a read-only rdflib store, for the length of one transaction."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any

from rdflib import BNode, Graph, URIRef, Variable
from rdflib.store import Store
from rdflib.term import Identifier, Node

from riverbank.model.status import Status
from riverbank.model.terms import STATUS_GRAPH
from riverbank.sources.nodes import to_node, to_term
from riverbank.sparql.patterns import Given, GraphChoice, Pattern, Place, Unknown, to_sql
from riverbank.store.mapping import VOCABULARY
from riverbank.store.session import Session
from riverbank.store.terms import read_terms, term_id

DEFAULT = BNode()  # so that no query can name it
STATUS_GRAPHS: dict[Node, Status] = {URIRef(STATUS_GRAPH + status): status for status in Status}


class View(Store):
    """`default` and `named` are the query's dataset."""

    context_aware = True
    graph_aware = True

    def __init__(self, session: Session, default: GraphChoice, named: Sequence[Status]) -> None:
        super().__init__()
        self._session = session
        self._graphs: dict[Node, GraphChoice] = {URIRef(STATUS_GRAPH + status): (status,) for status in named}
        self._graphs[DEFAULT] = default
        self._nodes = {identifier: to_node(term) for identifier, term in VOCABULARY.items()}

    def match(self, triples: Sequence[Sequence[Node]], graph: Node) -> list[dict[Variable, Identifier]]:
        """The solutions of a basic graph pattern."""
        variables: dict[Variable, int] = {}
        given: dict[int, int] = {}

        def place(node: Node) -> Place:
            if isinstance(node, Variable):
                return Unknown(variables.setdefault(node, len(variables)))
            identifier = term_id(to_term(node))
            return identifier if identifier in VOCABULARY else Given(given.setdefault(identifier, len(given)))

        patterns: list[Pattern] = [(place(s), place(p), place(o)) for s, p, o in triples]
        if self._graphs.get(graph, ()) == () or not (statement := to_sql(patterns, self._graphs[graph])):
            return []
        parameters = {f"p{number}": identifier for identifier, number in given.items()}
        rows = self._session.connection.execute(statement, parameters).fetchall()
        if not variables:
            return [{} for _ in rows]
        unread = {identifier for row in rows for identifier in row} - self._nodes.keys()
        self._nodes.update({one: to_node(term) for one, term in read_terms(self._session, unread).items()})
        return [dict(zip(variables, map(self._nodes.__getitem__, row), strict=True)) for row in rows]

    def triples(self, triple_pattern: Any, context: Graph | None = None) -> Iterator[Any]:
        pattern = [Variable(name) if node is None else node for name, node in zip("spo", triple_pattern, strict=True)]
        for solution in self.match([pattern], DEFAULT if context is None else context.identifier):
            yield tuple(solution.get(node, node) for node in pattern), iter((context,))

    def contexts(self, triple: Any = None) -> Generator[Graph, None, None]:
        for name in self._graphs:
            if isinstance(name, URIRef):
                yield Graph(self, name)

    def add_graph(self, graph: Graph) -> None:
        """rdflib calls this to name a graph that it only reads."""
