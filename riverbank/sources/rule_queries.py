"""A profile's CONSTRUCT query as rules. One that isn't monotone, or could invent a term, is refused."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from rdflib import RDFS, BNode, Variable
from rdflib.paths import AlternativePath, InvPath, Path, SequencePath
from rdflib.plugins.sparql.algebra import traverse
from rdflib.plugins.sparql.evalutils import _ebv
from rdflib.plugins.sparql.sparql import FrozenBindings, QueryContext

from riverbank.errors import QueryError
from riverbank.model.rules import Atom, Condition, Rule
from riverbank.model.terms import PREFIXES, Term, is_reserved, shorten
from riverbank.sources.nodes import to_node, to_term
from riverbank.sources.queries import parse_query

_REFUSED = {
    "LeftJoin": "OPTIONAL",
    "Minus": "negation (MINUS)",
    "Builtin_NOTEXISTS": "negation (NOT EXISTS)",
    "Builtin_EXISTS": "EXISTS; write its pattern beside the others",
    "Builtin_BOUND": "BOUND",
    "AggregateJoin": "an aggregate",
    "Slice": "LIMIT or OFFSET",
    "Graph": "GRAPH",
    "Extend": "BIND",
    **{f"Builtin_{name}": f"{name}()" for name in ("NOW", "RAND", "UUID", "STRUUID", "BNODE")},
}
_MOST_ALTERNATIVES = 1000


class _Body(NamedTuple):
    """One way for a pattern to match. `values` holds what VALUES gives."""

    atoms: tuple[Atom, ...] = ()
    filters: tuple[tuple[Any, frozenset[str]], ...] = ()
    values: tuple[tuple[str, Term], ...] = ()


def rules_of(name: str, sparql: str, prefixes: Mapping[str, str]) -> list[Rule]:
    algebra = parse_query(sparql, prefixes).algebra
    if algebra.name != "ConstructQuery" or not algebra.template or algebra.datasetClause:
        raise QueryError("A rule is CONSTRUCT { … } WHERE { … }, with no FROM.")
    found: set[str] = set()
    traverse(algebra, visitPre=lambda node: found.add(getattr(node, "name", "")))
    for construct, words in _REFUSED.items():
        if construct in found:
            raise QueryError(f"A rule has to be monotone and invent no terms, so it can't have {words}.")
    if any(isinstance(node, BNode) for triple in algebra.template for node in triple):
        raise QueryError("A rule invents no terms, so it can't have a blank node in its template.")
    bodies = _Reader().bodies(algebra.p.p if algebra.p.name == "Project" else algebra.p)
    rules = [rule for body in bodies for head in algebra.template if (rule := _rule(name, body, head))]
    if not rules:
        raise QueryError("The rule can give nothing: its pattern has to bind every variable of its template.")
    return rules


def _place(node: Any) -> str | Term:
    return f"_:{node}" if isinstance(node, BNode) else str(node) if isinstance(node, Variable) else to_term(node)


def _variables(atoms: tuple[Atom, ...]) -> frozenset[str]:
    return frozenset(place for atom in atoms for place in atom if isinstance(place, str))


def _rule(name: str, body: _Body, template: tuple[Any, Any, Any]) -> Rule | None:
    values = dict(body.values)

    def filled(atom: Atom) -> Atom:
        s, p, o = (values.get(place, place) if isinstance(place, str) else place for place in atom)
        return s, p, o

    atoms, head = (
        tuple(map(filled, body.atoms)),
        filled((_place(template[0]), _place(template[1]), _place(template[2]))),
    )
    if not isinstance(head[1], Term) or head[1].lexical == PREFIXES["owl"] + "sameAs":
        raise QueryError("A rule's template has to name its predicate, and can't conclude owl:sameAs.")
    for place in (place for atom in (*atoms, head) for place in atom if isinstance(place, Term)):
        if place.kind == "iri" and (is_reserved(place.lexical) or place.lexical == str(RDFS.label)):
            raise QueryError(f"A rule sees believed facts only, so it can't use {shorten(place.lexical, PREFIXES)}.")
    if not atoms or len(values) < len(set(body.values)) or not _variables((head,)) <= _variables(atoms):
        return None
    conditions = tuple(
        Condition(
            scope - values.keys(), partial(_holds, expression, {one: values[one] for one in scope & values.keys()})
        )
        for expression, scope in body.filters
    )
    return Rule(name, atoms, head, conditions)


def _holds(expression: Any, fixed: Mapping[str, Term], terms: Mapping[str, Term]) -> bool:
    bindings = {Variable(name): to_node(term) for name, term in {**fixed, **terms}.items()}
    try:
        return _ebv(expression, FrozenBindings(QueryContext(), bindings))
    except Exception as error:  # such as a bad regular expression
        raise QueryError(f"its FILTER can't be evaluated: {error}") from error


class _Reader:
    def __init__(self) -> None:
        self._fresh = count()

    def bodies(self, part: Any) -> list[_Body]:
        if part.name == "BGP":
            bodies = [_Body()]
            for subject, predicate, value in part.triples:
                bodies = _joined(bodies, list(self._steps(_place(subject), predicate, _place(value))))
            return bodies
        if part.name == "Join":
            return _joined(self.bodies(part.p1), self.bodies(part.p2))
        if part.name == "Union":
            return self.bodies(part.p1) + self.bodies(part.p2)
        if part.name == "Filter":
            return [
                one._replace(filters=(*one.filters, (part.expr, _variables(one.atoms).union(dict(one.values)))))
                for one in self.bodies(part.p)
            ]
        if part.name == "ToMultiSet" and getattr(part.p, "name", "") == "values":
            rows = ({str(name): value for name, value in row.items() if type(value) is not str} for row in part.p.res)
            return [_Body(values=tuple((name, to_term(value)) for name, value in row.items())) for row in rows]
        raise QueryError("A rule can have triple patterns, UNION, FILTER and VALUES, and no subquery or ordering.")

    def _steps(self, start: str | Term, path: Any, end: str | Term) -> Iterator[_Body]:
        if not isinstance(path, Path):
            yield _Body(((start, _place(path), end),))
        elif isinstance(path, InvPath):
            yield from self._steps(end, path.arg, start)
        elif isinstance(path, AlternativePath):
            for option in path.args:
                yield from self._steps(start, option, end)
        elif isinstance(path, SequencePath):
            stops = [start, *(f"_:step{next(self._fresh)}" for _ in path.args[1:]), end]
            bodies = [_Body()]
            for index, step in enumerate(path.args):
                bodies = _joined(bodies, list(self._steps(stops[index], step, stops[index + 1])))
            yield from bodies
        else:
            raise QueryError("A rule's paths can have /, | and ^. For + or *, write a rule that uses its own result.")


def _joined(left: list[_Body], right: list[_Body]) -> list[_Body]:
    if len(left) * len(right) > _MOST_ALTERNATIVES:
        raise QueryError(f"The rule has more than {_MOST_ALTERNATIVES:,} alternatives.")
    return [_Body(a.atoms + b.atoms, a.filters + b.filters, a.values + b.values) for a in left for b in right]
