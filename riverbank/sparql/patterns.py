"""A basic graph pattern to one SQL join."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import FromClause, Select, and_, create_engine, literal_column, select, true, union_all

from riverbank.model.status import Status
from riverbank.model.terms import RDF_TYPE, iri, is_reserved
from riverbank.store.mapping import DEFAULT_GRAPH, VOCABULARY, Expression, Rule, Slot, Sort, status_graph
from riverbank.store.terms import term_id

# None is the default graph.
GraphChoice = tuple[Status, ...] | None

_DIALECT = create_engine("postgresql+psycopg://").dialect
_RESERVED = {identifier for identifier, term in VOCABULARY.items() if term.kind == "iri" and is_reserved(term.lexical)}
_TYPE = term_id(iri(RDF_TYPE))


class Unknown(NamedTuple):
    """A variable, by the number of its column in the result."""

    number: int


class Given(NamedTuple):
    """A term whose id comes as a parameter, so that one statement serves for every such term."""

    number: int


# A plain int is the id of a term in the view's own vocabulary.
Place = Unknown | Given | int
Pattern = tuple[Place, Place, Place]


def to_sql(patterns: Sequence[Pattern], graph: GraphChoice) -> bytes | None:
    """None where no graph could match. The parameter of Given(0) is named p0."""
    # Unknown(0) and Given(0) are equal as tuples, so the key says which is which.
    return _compile(
        tuple(patterns), tuple(isinstance(place, Given) for pattern in patterns for place in pattern), graph
    )


@lru_cache(maxsize=512)
def _compile(patterns: tuple[Pattern, ...], _kinds: object, graph: GraphChoice) -> bytes | None:
    rules = DEFAULT_GRAPH if graph is None else status_graph(graph)
    options = _prune(patterns, [[rule for rule in rules if _fits(rule, pattern)] for pattern in patterns])
    if not all(options):
        return None
    columns: dict[int, Expression] = {}
    relations: list[FromClause] = []
    conditions: list[Expression] = []
    for pattern, own in zip(patterns, options, strict=True):
        # With the conditions outside, PostgreSQL can reach each branch of the union by index from inside a join.
        branches = [_branch(rule, pattern) for rule in own]
        relation = (union_all(*branches) if len(branches) > 1 else branches[0]).subquery()
        relations.append(relation)
        conditions.append(relation.c.holds)
        for place, column in zip(pattern, relation.c, strict=False):
            if isinstance(place, Unknown) and columns.setdefault(place.number, column) is not column:
                conditions.append(columns[place.number] == column)
    wanted = [columns[number].label(f"v{number}") for number in sorted(columns)] or [true().label("found")]
    # A graph is a set, and several rows can give one triple.
    statement = select(*wanted).select_from(*relations).where(*conditions).distinct()
    return str(statement.compile(dialect=_DIALECT)).replace("%%", "%").encode()


def _slots(rule: Rule) -> tuple[Slot, Slot, Slot]:
    return rule.subject, rule.predicate, rule.object


def _fits(rule: Rule, pattern: Pattern) -> bool:
    _, predicate, value = pattern
    if rule.predicate.constant is None and (predicate in _RESERVED or (predicate == _TYPE and value in _RESERVED)):
        return False
    # A term of the vocabulary is never passed as a parameter.
    return all(
        isinstance(place, Unknown)
        or place == slot.constant
        or (slot.constant is None and not (slot.test and isinstance(place, Given)))
        for slot, place in zip(_slots(rule), pattern, strict=True)
    )


def _prune(patterns: Sequence[Pattern], options: list[list[Rule]]) -> list[list[Rule]]:
    """Drops each rule that would give a variable a sort which another pattern can't."""

    def variables(pattern: Pattern) -> Iterator[tuple[int, int]]:
        return ((index, place.number) for index, place in enumerate(pattern) if isinstance(place, Unknown))

    while True:
        sorts: dict[int, set[Sort]] = {}
        for pattern, rules in zip(patterns, options, strict=True):
            for index, number in variables(pattern):
                sorts.setdefault(number, set(Sort)).intersection_update(_slots(rule)[index].sort for rule in rules)
        kept = [
            [rule for rule in rules if all(_slots(rule)[index].sort in sorts[n] for index, n in variables(pattern))]
            for pattern, rules in zip(patterns, options, strict=True)
        ]
        if sum(map(len, kept)) == sum(map(len, options)):
            return kept
        options = kept


def _branch(rule: Rule, pattern: Pattern) -> Select[*tuple[object, ...]]:
    conditions = list(rule.conditions)
    for slot, place in zip(_slots(rule), pattern, strict=True):
        if isinstance(place, Given):
            conditions.append(slot.id == literal_column(f"%(p{place.number})s::bigint"))
        elif isinstance(place, int) and slot.constant is None:
            conditions.append(slot.test(place) if slot.test else slot.id == literal_column(str(place)))
    columns = (slot.id.label(name) for slot, name in zip(_slots(rule), "spo", strict=True))
    return select(*columns, and_(true(), *conditions).label("holds")).select_from(rule.rows)
