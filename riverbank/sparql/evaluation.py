"""Runs a query with rdflib's evaluator, which hands each basic graph pattern to PostgreSQL."""

from collections.abc import Iterator, Mapping
from typing import Any

import psycopg
from rdflib import BNode, Dataset, Graph, Literal, URIRef, Variable
from rdflib.paths import Path
from rdflib.plugins.sparql import CUSTOM_EVALS
from rdflib.plugins.sparql.evaluate import evalAggregateJoin, evalBGP, evalFilter, evalPart
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.processor import SPARQLResult
from rdflib.plugins.sparql.sparql import FrozenBindings, QueryContext
from rdflib.query import Result

from riverbank.errors import QueryError
from riverbank.model.status import Status
from riverbank.model.terms import STATUS_GRAPH
from riverbank.sources.queries import parse_query
from riverbank.sparql.view import DEFAULT, STATUS_GRAPHS, View
from riverbank.store.session import Session


def run_query(session: Session, text: str, prefixes: Mapping[str, str]) -> Result:
    """The result is whole, so it outlives the transaction."""
    query = parse_query(text, prefixes)
    view = _view(session, query.algebra.datasetClause or [])
    # rdflib is not told of FROM, since it would fetch any graph that it finds empty.
    context = QueryContext(Dataset(view), initBindings={})
    context.graph, context.prologue = Graph(view, DEFAULT), query.prologue
    try:
        answer = evalPart(context, query.algebra)
        if "bindings" in answer:
            answer["bindings"] = [dict(solution) for solution in answer["bindings"]]
    except psycopg.Error:
        raise
    except Exception as error:  # such as a bad regular expression, or the sum of two names
        raise QueryError(f"The query can't be evaluated: {error or type(error).__name__}.") from error
    result = SPARQLResult(answer)
    if result.graph is not None:
        for triple in [one for one in result.graph if isinstance(one[0], Literal) or not isinstance(one[1], URIRef)]:
            result.graph.remove(triple)
        for prefix, namespace in prefixes.items():
            result.graph.bind(prefix, namespace, replace=True)
    return result


def _view(session: Session, clauses: list[CompValue]) -> View:
    for clause in clauses:
        if (name := clause.default or clause.named) not in STATUS_GRAPHS:
            raise QueryError(f"FROM names stored graphs only, such as <{STATUS_GRAPH}disputed>, and not <{name}>.")
    if not clauses:
        return View(session, None, list(Status))
    default = tuple(STATUS_GRAPHS[clause.default] for clause in clauses if clause.default)
    return View(session, default, [STATUS_GRAPHS[clause.named] for clause in clauses if clause.named])


def _evaluate(context: QueryContext, part: CompValue) -> Iterator[FrozenBindings]:
    """rdflib offers every part of every query in the process. NotImplementedError hands a part back."""
    if context.graph is not None and isinstance(view := context.graph.store, View):
        if part.name == "BGP":
            return _join(view, context, part.triples, {})
        if part.name == "Filter" and part.p.name == "BGP" and (pinned := dict(_equalities(part.expr))):
            narrowed = CompValue("PinnedBGP", triples=part.p.triples, pinned=pinned)
            return evalFilter(context, CompValue("Filter", **{**part, "p": narrowed}))
        if part.name == "AggregateJoin" and part.p.expr:
            return (group for group in evalAggregateJoin(context, part) if group)  # no rows make no groups
        if part.name == "PinnedBGP":
            return _join(view, context, part.triples, part.pinned)
    raise NotImplementedError


def _equalities(expression: Any) -> Iterator[tuple[Variable, URIRef | Literal]]:
    """The variables that a filter allows one term: an IRI or a plain string equals nothing but itself."""
    name = getattr(expression, "name", None)
    if name == "ConditionalAndExpression":
        for conjunct in (expression["expr"], *expression["other"]):
            yield from _equalities(conjunct)
    elif name == "RelationalExpression" and expression["op"] == "=":
        sides = expression["expr"], expression["other"]
        for variable, value in (sides, sides[::-1]):
            is_string = isinstance(value, Literal) and not value.datatype and not value.language
            if isinstance(variable, Variable) and (is_string or isinstance(value, URIRef)):
                yield variable, value


def _join(view: View, context: QueryContext, triples: list[Any], pinned: dict[Any, Any]) -> Iterator[FrozenBindings]:
    paths = [triple for triple in triples if isinstance(triple[1], Path)]
    plain = [triple for triple in triples if not isinstance(triple[1], Path)]
    unbound = {
        node for triple in plain for node in triple if isinstance(node, Variable | BNode) and context[node] is None
    }
    known = dict(context.bindings.items()) | {node: pinned[node] for node in unbound if node in pinned}
    variables = {node: Variable(f"v{number}") for number, node in enumerate(sorted(unbound - known.keys()))}
    patterns = [
        [variables[node] if node in variables else known.get(node, node) for node in triple] for triple in plain
    ]
    assert context.graph is not None
    for solution in view.match(patterns, context.graph.identifier) if plain else [{}]:
        bindings = known | {node: solution[variable] for node, variable in variables.items()}
        if paths:
            yield from evalBGP(context.clone(bindings), paths)  # type: ignore[arg-type]
        else:
            yield FrozenBindings(context, bindings)


CUSTOM_EVALS["riverbank"] = _evaluate
