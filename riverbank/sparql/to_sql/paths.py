"""Translates basic graph patterns with property paths. A repeated path becomes a recursive query from a bound end."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from riverbank.algebra.nodes import Alternative, AnyBut, Inverse, Path, Place, Repeat, Triple, as_triples
from riverbank.model.terms import Term
from riverbank.sparql.to_sql.dataset import Dataset, GraphScope
from riverbank.sparql.to_sql.relations import EMPTY, Relation, compatible, from_select, join, nested, union
from riverbank.sparql.to_sql.sql_values import Stored, Value
from riverbank.sparql.to_sql.triple_patterns import match_triples
from riverbank.store.term_ids import term_id


def has_paths(triples: tuple[Triple, ...]) -> bool:
    return not all(isinstance(verb, str | Term) for _, verb, _ in triples)


class Paths:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._fresh: Iterator[str] = iter(lambda: dataset.alias("#step"), "")

    def match(
        self,
        triples: tuple[Triple, ...],
        scope: GraphScope,
        pinned: Mapping[str, Term] = {},
        hints: Mapping[str, Value] = {},
    ) -> Relation:
        """`hints` has the values that the pattern will be joined to. Unlike `scope.given`, they may be in no graph."""
        plain = [(subject, verb, value) for subject, verb, value in triples if isinstance(verb, str | Term)]
        relation = match_triples(plain, scope, self._dataset, pinned) if plain else Relation()
        if relation is EMPTY:
            return EMPTY
        nodes = {end for subject, _, value in plain for end in (subject, value)}
        waiting = [(subject, verb, value) for subject, verb, value in triples if not isinstance(verb, str | Term)]
        while waiting:
            known = {name: one for name, one in {**hints, **scope.given, **relation.columns}.items() if _is_known(one)}
            best = max(waiting, key=lambda triple: sum(end in known or isinstance(end, Term) for end in triple[::2]))
            waiting.remove(best)
            found = self._path(
                *best, scope, known, nodes | {name for name in scope.given if _is_known(scope.given[name])}
            )
            relation = join(relation, scope.narrow(found))
            if not any(isinstance(end, Term) for end in best[::2]):
                nodes.update(best[::2])
        return relation

    def _path(
        self, subject: Place, path: Path, value: Place, scope: GraphScope, known: dict[str, Value], sure: set[Place]
    ) -> Relation:
        """Translates one path. An end in `sure` matches itself by a zero-length path, without a graph lookup."""
        ends = [end for end in dict.fromkeys((subject, value)) if isinstance(end, str)]
        alias = self._dataset.alias("path")
        if isinstance(path, Alternative):
            inner = scope.told({end: known[end] for end in ends if end in known and end in sure})
            hints = {end: known[end] for end in ends if end in known}
            options = (tuple(as_triples(subject, one, value, self._fresh)) for one in path.options)
            branches = [self.match(one, inner, hints=hints).keeping(ends) for one in options]
            return union(
                [one for one in branches if one.conditions != EMPTY.conditions] or [EMPTY],
                self._dataset.alias("either"),
            ).sealed(alias, lateral=True)
        if isinstance(path, AnyBut):
            predicate = next(self._fresh)
            found = self.match(
                ((subject, predicate, value),), scope.told({end: known[end] for end in ends if end in known})
            )
            tests = [
                f"{found.columns[predicate].parts[0]} <> {term_id(one)}" for one in path.predicates if found.columns
            ]
            return found.where(*tests).keeping(ends).sealed(alias, distinct=True, lateral=True)
        assert isinstance(path, Repeat)
        ranks = [(isinstance(end, Term), end in known) for end in (subject, value)]
        if ranks[1] > ranks[0]:
            subject, path, value = value, replace(path, path=Inverse(path.path)), subject
        start = Stored.of(subject) if isinstance(subject, Term) else known.get(subject)
        walk = self._walk(start, path, scope, is_sure=isinstance(subject, Term) or subject in sure)
        relation = replace(walk, columns={})
        for end, reached in zip((subject, value), walk.columns.values(), strict=True):
            if isinstance(end, Term):
                relation = relation.where(compatible(Stored.of(end), reached))
            else:
                relation = join(relation, Relation(columns={end: reached}))
        return relation

    def _walk(self, start: Value | None, path: Repeat, scope: GraphScope, *, is_sure: bool) -> Relation:
        """Translates a repeated path to a relation with two columns, "from" and "to"."""
        name = self._dataset.alias("walk")
        seeds = [self._step(start, path.path, scope)]
        if path.zero:
            nodes = Relation(columns={"from": start}) if start and is_sure else self._nodes(start, scope)
            seeds.append(nodes.having({"to": nodes.columns.get("from", Stored.of(None))}))
        seeds = [one for one in seeds if len(one.columns) == 2]
        if not seeds:
            return EMPTY.having({"from": Stored.of(None), "to": Stored.of(None)})
        first = union(seeds, self._dataset.alias("seeds"))
        onward = self._step(Stored(f"{name}.c1"), path.path, scope) if path.many else EMPTY
        if "to" not in onward.columns:
            return first.sealed(name, distinct=True, lateral=True)
        ends = [one for one in (first.columns["to"], onward.columns["to"]) if isinstance(one, Stored)]
        step = onward.sealed(self._dataset.alias("next"), lateral=True)
        further = join(Relation((f"CROSS JOIN {name}",)), step).select([f"{name}.c0", step.columns["to"].parts[0]])
        whole = f"WITH RECURSIVE {name} AS {nested(f'{first.select()}{chr(10)}UNION{chr(10)}{further}')}\nTABLE {name}"
        return from_select(whole, name, {**first.columns, "to": Stored.any_of("", ends, certain=True)}, lateral=True)

    def _step(self, start: Value | None, path: Path, scope: GraphScope) -> Relation:
        one, other = next(self._fresh), next(self._fresh)
        found = self.match(tuple(as_triples(one, path, other, self._fresh)), scope.told({one: start} if start else {}))
        if not {one, other} <= found.columns.keys():
            return EMPTY
        return replace(found, columns={"from": found.columns[one], "to": found.columns[other]})

    def _nodes(self, wanted: Value | None, scope: GraphScope) -> Relation:
        """Selects the graph's subjects and objects, or only `wanted` if it is among them."""
        node, predicate, other = (next(self._fresh) for _ in range(3))
        told = scope.told({node: wanted} if wanted else {})
        sides = [
            self.match((one,), told).keeping([node]) for one in ((node, predicate, other), (other, predicate, node))
        ]
        if not sides[0].columns:
            return EMPTY
        if wanted:
            return Relation(columns={"from": wanted}).where(
                f"({' OR '.join(f'EXISTS {nested(one.select())}' for one in sides)})"
            )
        found = union(sides, self._dataset.alias("nodes"), distinct=True)
        return replace(found, columns={"from": found.columns[node]})


def _is_known(value: Value) -> bool:
    return isinstance(value, Stored) and value.certain
