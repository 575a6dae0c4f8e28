"""Translates a profile's CONSTRUCT query into rules. Rejects a query that isn't monotone or could invent a term."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

from riverbank.algebra import nodes
from riverbank.algebra.expressions import Evaluator, check_calls
from riverbank.algebra.nodes import Expression, Pattern, Place
from riverbank.algebra.parser import parse_query
from riverbank.errors import QueryError
from riverbank.model.profile.rules import Atom, Condition, Rule
from riverbank.model.terms import PREFIXES, RDFS, Term, is_reserved, shorten

_REFUSED = {
    "LeftJoin": "OPTIONAL",
    "Minus": "negation (MINUS)",
    "NOT EXISTS": "negation (NOT EXISTS)",
    "Exists": "EXISTS; write its pattern beside the others",
    "BOUND": "BOUND",
    "Group": "an aggregate",
    "Slice": "LIMIT or OFFSET",
    "Graph": "GRAPH",
    "Extend": "BIND",
    **{name: f"{name}()" for name in ("NOW", "RAND", "UUID", "STRUUID", "BNODE")},
}
_MOST_ALTERNATIVES, _SECONDS_FOR_A_MATCH = 1000, 10.0
_EVALUATOR = Evaluator(lambda: _SECONDS_FOR_A_MATCH)


class _Body(NamedTuple):
    """One alternative of a rule's pattern. `values` holds the bindings from VALUES."""

    atoms: tuple[Atom, ...] = ()
    filters: tuple[tuple[Expression, frozenset[str]], ...] = ()
    values: tuple[tuple[str, Term], ...] = ()


def rules_of(name: str, sparql: str, prefixes: Mapping[str, str]) -> list[Rule]:
    query = parse_query(sparql, lambda: prefixes)
    if query.form != "CONSTRUCT" or not query.template or query.dataset:
        raise QueryError("A rule is CONSTRUCT { … } WHERE { … }, with no FROM.")
    check_calls(query)
    found = set(map(_construct, nodes.walk(query.pattern)))
    for construct, words in _REFUSED.items():
        if construct in found:
            raise QueryError(f"A rule has to be monotone and invent no terms, so it can't have {words}.")
    if any(isinstance(place, str) and not nodes.is_visible(place) for triple in query.template for place in triple):
        raise QueryError("A rule invents no terms, so it can't have a blank node in its template.")
    assert isinstance(query.pattern, nodes.Project)
    heads = [(subject, verb, value) for subject, verb, value in query.template if isinstance(verb, str | Term)]
    rules = [
        rule for body in _Reader().bodies(query.pattern.inner) for head in heads if (rule := _rule(name, body, head))
    ]
    if not rules:
        raise QueryError("The rule can give nothing: its pattern has to bind every variable of its template.")
    return rules


def _construct(part: object) -> str:
    if not isinstance(part, nodes.Call):
        return type(part).__name__
    return "NOT EXISTS" if part.name == "!" and isinstance(part.arguments[0], nodes.Exists) else part.name


def _variables(atoms: tuple[Atom, ...]) -> frozenset[str]:
    return frozenset(place for atom in atoms for place in atom if isinstance(place, str))


def _rule(name: str, body: _Body, template: Atom) -> Rule | None:
    values = dict(body.values)

    def filled(atom: Atom) -> Atom:
        s, p, o = (values.get(place, place) if isinstance(place, str) else place for place in atom)
        return s, p, o

    atoms, head = tuple(map(filled, body.atoms)), filled(template)
    if not isinstance(head[1], Term) or head[1].lexical == PREFIXES["owl"] + "sameAs":
        raise QueryError("A rule's template has to name its predicate, and can't conclude owl:sameAs.")
    for place in (place for atom in (*atoms, head) for place in atom if isinstance(place, Term)):
        if place.kind == "iri" and (is_reserved(place.lexical) or place.lexical == RDFS + "label"):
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


def _holds(expression: Expression, fixed: Mapping[str, Term], terms: Mapping[str, Term]) -> bool:
    try:
        return bool(_EVALUATOR.holds(expression, {**fixed, **terms}))
    except TimeoutError:
        raise QueryError(f"a regular expression in its FILTER takes over {_SECONDS_FOR_A_MATCH:g} s") from None


class _Reader:
    def __init__(self) -> None:
        self._fresh = (f"#step{number}" for number in count())

    def bodies(self, pattern: Pattern) -> list[_Body]:
        match pattern:
            case nodes.Bgp(triples):
                return _joined([list(self._steps(*triple)) for triple in triples])
            case nodes.Join(parts):
                return _joined(list(map(self.bodies, parts)))
            case nodes.Union(parts):
                return [body for part in parts for body in self.bodies(part)]
            case nodes.Filter(inner, conditions):
                return [_filtered(body, conditions) for body in self.bodies(inner)]
            case nodes.Values(names, rows):
                return [
                    _Body(values=tuple((name, one) for name, one in zip(names, row, strict=True) if one))
                    for row in rows
                ]
        raise QueryError("A rule can have triple patterns, UNION, FILTER and VALUES, and no subquery or ordering.")

    def _steps(self, start: Place, path: str | nodes.Path, end: Place) -> Iterator[_Body]:
        if isinstance(path, str | Term):
            yield _Body(((start, path, end),))
        elif isinstance(path, nodes.Alternative):
            for option in path.options:
                yield from self.bodies(nodes.Bgp(tuple(nodes.as_triples(start, option, end, self._fresh))))
        else:
            raise QueryError("A rule's paths can have /, | and ^. For + or *, write a rule that uses its own result.")


def _filtered(body: _Body, conditions: tuple[Expression, ...]) -> _Body:
    scope = _variables(body.atoms).union(dict(body.values))
    return body._replace(filters=(*body.filters, *((one, scope) for one in conditions)))


def _joined(parts: list[list[_Body]]) -> list[_Body]:
    bodies = [_Body()]
    for part in parts:
        if len(bodies) * len(part) > _MOST_ALTERNATIVES:
            raise QueryError(f"The rule has more than {_MOST_ALTERNATIVES:,} alternatives.")
        bodies = [_Body(a.atoms + b.atoms, a.filters + b.filters, a.values + b.values) for a in bodies for b in part]
    return bodies
