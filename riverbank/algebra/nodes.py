"""Defines the nodes of the SPARQL algebra.

A variable is represented by its name. Names that start with `_:` are blank nodes, and the parser generates those that
start with `#`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from riverbank.model.terms import Term

Place = str | Term


@dataclass(frozen=True, slots=True)
class Inverse:
    path: "Path"


@dataclass(frozen=True, slots=True)
class Chain:
    steps: tuple["Path", ...]


@dataclass(frozen=True, slots=True)
class Alternative:
    options: tuple["Path", ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    """`?` has `zero`, `+` has `many`, and `*` has both."""

    path: "Path"
    zero: bool
    many: bool


@dataclass(frozen=True, slots=True)
class AnyBut:
    predicates: tuple[Term, ...]


Path = Term | Inverse | Chain | Alternative | Repeat | AnyBut
Triple = tuple[Place, str | Path, Place]


@dataclass(frozen=True, slots=True)
class Call:
    """`name` is an operator, a built-in's name in capitals, or a function's IRI."""

    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Exists:
    pattern: "Pattern"


Expression = str | Term | Call | Exists


@dataclass(frozen=True, slots=True)
class Aggregate:
    """COUNT(*) has no argument."""

    variable: str
    name: str
    argument: Expression | None
    distinct: bool
    separator: str


@dataclass(frozen=True, slots=True)
class Bgp:
    triples: tuple[Triple, ...] = ()


@dataclass(frozen=True, slots=True)
class Values:
    variables: tuple[str, ...]
    rows: tuple[tuple[Term | None, ...], ...]


@dataclass(frozen=True, slots=True)
class Join:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True, slots=True)
class Union:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True, slots=True)
class LeftJoin:
    left: "Pattern"
    right: "Pattern"
    conditions: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Minus:
    left: "Pattern"
    right: "Pattern"


@dataclass(frozen=True, slots=True)
class Filter:
    inner: "Pattern"
    conditions: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Extend:
    inner: "Pattern"
    variable: str
    expression: Expression


@dataclass(frozen=True, slots=True)
class Graph:
    inner: "Pattern"
    name: Place


@dataclass(frozen=True, slots=True)
class Group:
    inner: "Pattern"
    keys: tuple[str, ...]
    aggregates: tuple[Aggregate, ...]


@dataclass(frozen=True, slots=True)
class Order:
    """Each key is paired with True if it sorts in descending order."""

    inner: "Pattern"
    keys: tuple[tuple[Expression, bool], ...]


@dataclass(frozen=True, slots=True)
class Project:
    inner: "Pattern"
    variables: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Distinct:
    inner: "Pattern"


@dataclass(frozen=True, slots=True)
class Slice:
    inner: "Pattern"
    offset: int
    limit: int | None


Unary = Filter | Extend | Graph | Group | Order | Project | Distinct | Slice
Pattern = Bgp | Values | Join | Union | LeftJoin | Minus | Unary


@dataclass(frozen=True, slots=True)
class Query:
    """`dataset` holds the graphs of FROM and of FROM NAMED. `described` is what DESCRIBE names.

    `arguments` are the values of its parameters. They are None in a query whose translation is not worth keeping.
    """

    form: Literal["SELECT", "ASK", "CONSTRUCT", "DESCRIBE"]
    pattern: Pattern
    dataset: tuple[tuple[Term, ...], tuple[Term, ...]] | None = None
    template: tuple[Triple, ...] = ()
    described: tuple[Place, ...] = ()
    arguments: tuple[Term, ...] | None = None


def walk(top: object) -> Iterator[object]:
    """Every node and term in a part of a query, in no order."""
    waiting = [top]
    while waiting:
        part = waiting.pop()
        if type(part) is tuple:
            waiting += part
        elif isinstance(part, Term):
            yield part
        elif fields := getattr(part, "__match_args__", None):
            yield part
            waiting += [getattr(part, name) for name in fields]


def is_visible(variable: str) -> bool:
    return not variable.startswith(("_:", "#"))


def in_scope(pattern: Pattern) -> list[str]:
    """The variables that a pattern may bind, in the order in which it first names them."""
    match pattern:
        case Bgp(triples):
            found = [place for triple in triples for place in triple if isinstance(place, str)]
        case Values(variables) | Project(_, variables):
            found = list(variables)
        case Join(parts) | Union(parts):
            found = [variable for part in parts for variable in in_scope(part)]
        case LeftJoin(left, right):
            found = in_scope(left) + in_scope(right)
        case Minus(left):
            found = in_scope(left)
        case Extend(inner, variable):
            found = [*in_scope(inner), variable]
        case Graph(inner, str(variable)):
            found = [variable, *in_scope(inner)]
        case Group(_, keys, aggregates):
            found = [*keys, *(one.variable for one in aggregates)]
        case _:
            found = in_scope(pattern.inner)
    return list(dict.fromkeys(found))


def variables_in(expression: Expression, *, within_exists: bool = True) -> set[str]:
    if isinstance(expression, Call):
        return set().union(*(variables_in(one, within_exists=within_exists) for one in expression.arguments))
    if isinstance(expression, Exists) and within_exists:
        parts = list(walk(expression.pattern))
        named = {name for part in parts if isinstance(part, Bgp | Values | Graph | Extend) for name in in_scope(part)}
        used = [one for part in parts if isinstance(part, Filter | LeftJoin) for one in part.conditions]
        return named.union(*map(variables_in, (*used, *(one.expression for one in parts if isinstance(one, Extend)))))
    return {expression} if isinstance(expression, str) else set()


def joined(*parts: Pattern) -> Pattern:
    """Joins the patterns, merging all basic graph patterns into one at the position of the first."""
    flat = [one for part in parts for one in (part.parts if isinstance(part, Join) else (part,)) if one != Bgp()]
    whole = Bgp(tuple(triple for one in flat if isinstance(one, Bgp) for triple in one.triples))
    first = next((one for one in flat if isinstance(one, Bgp)), None)
    kept = [whole if one is first else one for one in flat if one is first or not isinstance(one, Bgp)]
    return Join(tuple(kept)) if len(kept) > 1 else kept[0] if kept else whole


def as_triples(subject: Place, path: str | Path, value: Place, fresh: Iterator[str]) -> Iterator[Triple]:
    """Expands a path into triples, so that no inverse or chain remains at the top level."""
    if isinstance(path, Inverse):
        yield from as_triples(value, path.path, subject, fresh)
    elif isinstance(path, Chain):
        stops = [subject, *(next(fresh) for _ in path.steps[1:]), value]
        for start, step, end in zip(stops, path.steps, stops[1:], strict=False):
            yield from as_triples(start, step, end, fresh)
    else:
        yield subject, path, value
