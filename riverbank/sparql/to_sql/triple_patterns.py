"""Translates triple patterns to one join over the tables behind the RDF view."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from riverbank.algebra.nodes import Place
from riverbank.model.terms import Term
from riverbank.sparql.to_sql.dataset import Dataset, GraphScope, Option, sorts_of
from riverbank.sparql.to_sql.relations import EMPTY, Relation, compatible, from_select, join
from riverbank.sparql.to_sql.sql_values import Stored, Value, id_of, stored
from riverbank.store import rdf_mapping
from riverbank.store.rdf_mapping_rules import Slot, Sort
from riverbank.store.term_ids import term_id

Places = tuple[Place, ...]


def match_triples(
    triples: Sequence[Places], scope: GraphScope, dataset: Dataset, pinned: Mapping[str, Term]
) -> Relation:
    """Joins the triple patterns. `pinned` holds the variables that a filter restricts to one term."""
    graph = [scope.graph] if isinstance(scope.graph, str) else []
    patterns = [
        (*(pinned.get(one, one) if isinstance(one, str) else one for one in triple), *graph) for triple in triples
    ]
    fitting = [[one for one in dataset.options(places[1], scope.graph) if _fits(one, places)] for places in patterns]
    options = _pruned(patterns, fitting)
    if not all(options):
        return EMPTY
    matcher, relation = _Matcher(scope, dataset), Relation()
    for at in _in_order(patterns, scope):
        relation = join(relation, matcher.match(patterns[at], options[at]))
    used = {place for triple in triples for place in triple}
    relation = relation.having({name: Stored.of(term) for name, term in pinned.items() if name in used})
    hidden = scope.graph if scope.graph in scope.given else None
    return scope.narrow(relation).keeping(name for name in relation.columns if name != hidden)


def _fits(option: Option, places: Places) -> bool:
    return all(
        isinstance(place, str) or (sorts & sorts_of(place) and (slot.choices is None or id_of(place) in slot.choices))
        for slot, sorts, place in zip(option.rule.slots, option.sorts, places, strict=False)
    )


def _pruned(patterns: Sequence[Places], options: list[list[Option]]) -> list[list[Option]]:
    """Drops each rule that would bind a variable to a sort that another pattern can't produce."""
    variables = [[(at, place) for at, place in enumerate(one[:3]) if isinstance(place, str)] for one in patterns]
    while any(len(own) > 1 for own in options):
        sorts: dict[str, set[Sort]] = defaultdict(lambda: set(Sort))
        for named, own in zip(variables, options, strict=True):
            for at, name in named:
                sorts[name] &= {sort for option in own for sort in option.sorts[at]}
        kept = [
            [option for option in own if all(option.sorts[at] & sorts[name] for at, name in named)]
            for named, own in zip(variables, options, strict=True)
        ]
        if kept == options:
            break
        options = kept
    return options


def _in_order(patterns: Sequence[Places], scope: GraphScope) -> list[int]:
    """Orders the patterns so that the most bound comes next, as PostgreSQL reorders only a few tables at a time."""
    known, waiting, order = set(scope.given), list(range(len(patterns))), []

    def promise(at: int) -> tuple[bool, int]:
        places = patterns[at]
        weights = (
            weight
            for place, weight in zip(places, (4, 1, 2), strict=False)
            if place in known or isinstance(place, Term)
        )
        return not known.isdisjoint(places[:3]), sum(weights)

    while waiting:
        order.append(best := max(waiting, key=promise))
        waiting.remove(best)
        known.update(place for place in patterns[best] if isinstance(place, str))
    return order


class _Aliases(dict[str, str]):
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    def __missing__(self, name: str) -> str:
        self[name] = self._dataset.alias(name)
        return self[name]


def _value(slot: Slot, aliases: _Aliases) -> Stored:
    text = f"({slot.text.format_map(aliases)})" if " " in slot.text else slot.text.format_map(aliases)
    if slot.choices is None:
        return Stored.inline(text, slot.inline) if slot.inline else Stored(text)
    return Stored.one_of(text, map(rdf_mapping.VOCABULARY.__getitem__, slot.choices), certain=True)


class _Matcher:
    def __init__(self, scope: GraphScope, dataset: Dataset) -> None:
        self._dataset, self._scope = dataset, scope
        self._rows: dict[tuple[str, Place], str] = {}

    def match(self, places: Places, options: list[Option]) -> Relation:
        graph = self._scope.graph
        rules = [one.rule for one in options]
        has_records = any(one.rule.slots[0].sort is not Sort.DATA for one in options)
        if (isinstance(graph, tuple) and len(graph) > 1) or (
            has_records and self._dataset.names_records and rdf_mapping.LOADED in rules
        ):
            return self._union([self._branch(places, one, {}) for one in options], distinct=True)
        if len(options) == 1:
            return self._branch(places, options[0], self._rows)
        branches = []
        for at, option in enumerate(options):
            earlier = options[:at] if graph is None and self._dataset.may_repeat(option.rule) else []
            branches.append(self._branch(places, option, {}, earlier))
        return self._union(branches, distinct=False)

    def _branch(
        self, places: Places, option: Option, rows: dict[tuple[str, Place], str], unless: Sequence[Option] = ()
    ) -> Relation:
        """Translates one rule. `rows` has the aliases of the rows already joined, so that patterns can share them."""
        rule, aliases, sources = option.rule, _Aliases(self._dataset), []
        for source in rule.tables:
            keys = [
                (source.alias, place) for slot, place in zip(rule.slots, places, strict=False) if slot.row_of is source
            ]
            if keys and keys[0] in rows:
                aliases[source.alias] = rows[keys[0]]
            else:
                sources.append(f"CROSS JOIN {source.text.format_map(aliases)}")
                rows.update(dict.fromkeys(keys, aliases[source.alias]))
        tests = [one.format_map(aliases) for one in (*rule.tests, option.graphs) if one]
        columns: dict[str, Value] = {}
        for slot, place in zip(rule.slots, places, strict=False):
            if isinstance(place, Term):
                test = slot.tests[term_id(place)] if slot.choices else f"{slot.text} = {id_of(place)}"
                tests.append(test.format_map(aliases))
            elif columns.setdefault(place, value := _value(slot, aliases)) is not value:
                tests.append(compatible(columns[place], value))
        for other in unless:
            theirs = _Aliases(self._dataset)
            same = zip(other.rule.slots[:3], rule.slots, strict=False)
            equal = [f"{one.text.format_map(theirs)} = {own.text.format_map(aliases)}" for one, own in same]
            found = " AND ".join([*equal, *(one.format_map(theirs) for one in other.rule.tests)])
            tests.append(f"NOT EXISTS (SELECT FROM {other.rule.tables[0].text.format_map(theirs)} WHERE {found})")
        return Relation(tuple(sources), tuple(tests), columns)

    def _union(self, branches: list[Relation], *, distinct: bool) -> Relation:
        """Unions the branches. Conditions go outside, so that PostgreSQL can use each branch's indexes in a join."""
        alias = self._dataset.alias("triple")
        columns = {
            name: Stored.any_of("", [stored(one.columns[name]) for one in branches], certain=True)
            for name in branches[0].columns
        }
        if distinct:
            return from_select("\nUNION\n".join(one.select(distinct=True) for one in branches), alias, columns)
        selects = [
            replace(one, conditions=()).select([*one.parts, " AND ".join(one.conditions) or "true"]) for one in branches
        ]
        return from_select("\nUNION ALL\n".join(selects), alias, columns).where(f"{alias}.c{len(columns)}")
