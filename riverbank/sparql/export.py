"""Streams the store's triples from one snapshot."""

from collections.abc import Iterator
from dataclasses import replace

from riverbank.algebra import nodes
from riverbank.errors import NotFoundError
from riverbank.model.terms import Term
from riverbank.sources.rdf_output import Quad
from riverbank.sparql.evaluate.run import QueryRun, QuerySettings, terms_as_they_are
from riverbank.store.rdf_mapping import STATUS_GRAPHS
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id

_EVERYTHING = nodes.Bgp((("s", "p", "o"),))


def quads(session: Session, graph: Term | None, settings: QuerySettings, *, with_named: bool) -> Iterator[Quad]:
    """Yields the quads of `graph` (the default graph if None), then those of every named graph if `with_named`."""
    if graph and term_id(graph) not in (*STATUS_GRAPHS, *session.load.stored_graphs(ids=[term_id(graph)])):
        raise NotFoundError(f"There is no graph <{graph.lexical}>.")
    memory, settings = terms_as_they_are(), replace(settings, timeout=None)
    for pattern in (_EVERYTHING, nodes.Graph(_EVERYTHING, "g"))[: 1 + with_named]:
        query = nodes.Query("SELECT", nodes.Project(pattern, ("s", "p", "o", "g")), ((graph,), ()) if graph else None)
        for batch in QueryRun(session, query, settings).rows(memory):
            yield from batch
