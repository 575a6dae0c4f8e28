"""Translates a pattern to one SQL statement. Raises UnsupportedError if that would change SPARQL's semantics."""

from collections.abc import Iterator
from dataclasses import replace

from riverbank.algebra import nodes
from riverbank.algebra.nodes import Bgp, Call, Expression, Pattern, variables_in
from riverbank.model.terms import STRING, Term
from riverbank.sparql.to_sql import relations
from riverbank.sparql.to_sql.aggregates import grouped
from riverbank.sparql.to_sql.dataset import Dataset, GraphScope
from riverbank.sparql.to_sql.expressions import Dates, Expressions
from riverbank.sparql.to_sql.paths import Paths, has_paths
from riverbank.sparql.to_sql.relations import EMPTY, Relation, agreement, compatible, from_select, join, merged, nested
from riverbank.sparql.to_sql.sql_values import Stored, UnsupportedError, Value, id_of
from riverbank.store.term_ids import term_id

_LONGEST_REPEATED, _MOST_COLUMNS = 2000, 1500


class Translator:
    def __init__(self, dataset: Dataset, dates: Dates) -> None:
        self._dates = dates
        self._dataset, self._alias, self._paths = dataset, dataset.alias, Paths(dataset)

    def relation(self, pattern: Pattern, scope: GraphScope) -> Relation:
        match pattern:
            case Bgp(triples):
                return self._paths.match(triples, scope)
            case nodes.Values():
                return self._values(pattern, scope)
            case nodes.Join(parts):
                return self._join(parts, scope)
            case nodes.Union(parts):
                return relations.union([self.relation(one, scope) for one in parts], self._alias("either"))
            case nodes.LeftJoin():
                return self._left_join(pattern, scope)
            case nodes.Minus():
                return self._minus(pattern, scope)
            case nodes.Filter():
                return self._filter(pattern, scope)
            case nodes.Extend():
                return self._extend(pattern, scope)
            case nodes.Graph():
                return self._graph(pattern, scope)
            case nodes.Group(inner):
                rows = self.relation(inner, scope)
                return grouped(pattern, rows, self.expressions(rows, scope), self._dataset)
            case nodes.Order(inner, keys):
                return self._ordered(self.relation(inner, scope), keys, scope)
            case nodes.Project(inner, variables):
                return self.relation(inner, scope.within(variables)).keeping(variables)
            case nodes.Distinct(inner):
                return self._distinct(inner, scope)
            case nodes.Slice(inner, offset, limit):
                ending = f"LIMIT {'ALL' if limit is None else limit} OFFSET {offset}"
                return self.relation(inner, scope).sealed(self._alias("page"), ending=ending)

    def expressions(self, rows: Relation, scope: GraphScope) -> Expressions:
        def variable(name: str) -> Value:
            own, given = rows.columns.get(name), scope.given.get(name)
            return merged(own, given) if own and given else own or given or Stored.of(None)

        def exists(pattern: Pattern) -> str:
            used = variables_in(nodes.Exists(pattern)) & rows.columns.keys()
            inner = self.relation(pattern, scope.told({name: variable(name) for name in used}))
            return f"EXISTS {nested(replace(inner, order=()).select([]))}"

        return Expressions(variable, exists, self._dates)

    def _values(self, values: nodes.Values, scope: GraphScope) -> Relation:
        if not values.rows:
            return EMPTY
        if len(values.variables) > _MOST_COLUMNS:
            raise UnsupportedError
        lists = list(zip(*values.rows, strict=True))
        columns = {
            name: Stored.one_of("", filter(None, terms), certain=all(terms))
            for name, terms in zip(values.variables, lists, strict=True)
        }
        arrays = [f"'{{{','.join(str(id_of(one)) if one else 'NULL' for one in terms)}}}'::bigint[]" for terms in lists]
        names = ", ".join(f"c{at}" for at in range(len(arrays)))
        rows = f"unnest({', '.join(arrays)}) given ({names})" if arrays else f"generate_series(1, {len(values.rows)})"
        return scope.narrow(from_select(f"SELECT * FROM {rows}", self._alias("listed"), columns))

    def _join(self, parts: tuple[Pattern, ...], scope: GraphScope) -> Relation:
        relation = Relation()
        # A path comes last, so that it can start from what the rest has found.
        for part in sorted(parts, key=lambda part: isinstance(part, Bgp) and has_paths(part.triples)):
            relation = join(relation, self._beside(part, relation, scope))
        return relation

    def _beside(self, pattern: Pattern, other: Relation, scope: GraphScope) -> Relation:
        if isinstance(pattern, Bgp):
            return self._paths.match(pattern.triples, scope, hints=other.columns)
        return self.relation(pattern, scope)

    def _left_join(self, pattern: nodes.LeftJoin, scope: GraphScope) -> Relation:
        left = self.relation(pattern.left, scope)
        right = replace(self._beside(pattern.right, left, scope), order=())
        is_lateral = isinstance(pattern.right, Bgp) and has_paths(pattern.right.triples)
        sealed = right.sealed(self._alias("optional"), lateral=is_lateral)
        expressions = self.expressions(join(left, sealed), scope)
        conditions = [expressions.condition(one, only_if_true=True) for one in pattern.conditions]
        return relations.left_join(left, sealed, conditions, self._alias("start"))

    def _minus(self, pattern: nodes.Minus, scope: GraphScope) -> Relation:
        left, right = self.relation(pattern.left, scope), replace(self.relation(pattern.right, scope), order=())
        shared = [(value, right.columns[name]) for name, value in left.columns.items() if name in right.columns]
        if not shared:
            return left
        tests = agreement(left, right)
        if not any(one.certain and other.certain for one, other in shared):
            tests.append(f"({' OR '.join(f'{one.parts[0]} = {other.parts[0]}' for one, other in shared)})")
        return left.where(f"NOT EXISTS {nested(right.where(*tests).select([]))}")

    def _filter(self, pattern: nodes.Filter, scope: GraphScope) -> Relation:
        if isinstance(pattern.inner, Bgp):
            rows = self._paths.match(pattern.inner.triples, scope, dict(_pinned(pattern.conditions)))
        else:
            rows = self.relation(pattern.inner, scope)
        expressions = self.expressions(rows, scope)
        return rows.where(*(expressions.condition(one, only_if_true=True) for one in pattern.conditions))

    def _extend(self, pattern: nodes.Extend, scope: GraphScope) -> Relation:
        rows = self.relation(pattern.inner, scope)
        value = self.expressions(rows, scope).value(pattern.expression)
        if pattern.variable in scope.given:
            rows = rows.where(compatible(value, scope.given[pattern.variable]))
        rows = rows.having({pattern.variable: value})
        # Put a long expression in a subquery, or its SQL would be copied wherever the variable is used.
        return rows.sealed(self._alias("bound"), ending="OFFSET 0") if len(value.parts[0]) > _LONGEST_REPEATED else rows

    def _graph(self, pattern: nodes.Graph, scope: GraphScope) -> Relation:
        inner, name, hidden = pattern.inner, pattern.name, self._alias("#graph")
        is_plain = isinstance(inner, Bgp) and bool(inner.triples) and not has_paths(inner.triples)
        if isinstance(name, Term):
            if not term_id(name) or (self._dataset.named is not None and term_id(name) not in self._dataset.named):
                return EMPTY
            rows = self.relation(inner, replace(scope, graph=(term_id(name),)))
            if is_plain:
                return rows
            names = self._dataset.graph_names(hidden)
            return rows.where(
                f"EXISTS {nested(names.where(compatible(names.columns[hidden], Stored.of(name))).select([]))}"
            )
        if is_plain:
            rows = self.relation(inner, replace(scope, graph=hidden))
        else:
            names = self._dataset.graph_names(hidden)
            each = replace(self.relation(inner, replace(scope.told(names.columns), graph=hidden)), order=())
            rows = join(names, each.sealed(self._alias("each"), lateral=True))
        if hidden not in rows.columns:
            return EMPTY
        named = scope.narrow(Relation(columns={name: rows.columns[hidden]}))
        return join(rows.keeping(one for one in rows.columns if one != hidden), named)

    def _ordered(self, rows: Relation, keys: tuple[tuple[Expression, bool], ...], scope: GraphScope) -> Relation:
        expressions = self.expressions(rows, scope)
        found = [(expressions.value(key).get("key"), descends) for key, descends in keys]
        return replace(
            rows, order=tuple(f"{key} {'DESC NULLS LAST' if down else 'NULLS FIRST'}" for key, down in found if key)
        )

    def _distinct(self, inner: Pattern, scope: GraphScope) -> Relation:
        if isinstance(inner, nodes.Project) and isinstance(order := inner.inner, nodes.Order):
            used = {name for key, _ in order.keys for name in variables_in(key)}
            if used.issubset(inner.variables):
                return self._ordered(self._distinct(replace(inner, inner=order.inner), scope), order.keys, scope)
        rows = self.relation(inner, scope)
        if not rows.order or not rows.columns:
            return replace(rows, order=()).sealed(self._alias("unique"), distinct=True)
        place = Stored(f"row_number() OVER (ORDER BY {', '.join(rows.order)})")
        ranked = replace(rows.having({"#place": place}), order=()).sealed(self._alias("ranked"))
        kept = ranked.keeping(rows.columns)
        ending = f"GROUP BY {', '.join(kept.parts)} ORDER BY min({ranked.columns['#place'].parts[0]})"
        return kept.sealed(self._alias("unique"), ending=ending)


def _pinned(conditions: tuple[Expression, ...]) -> Iterator[tuple[str, Term]]:
    """Yields each variable that a filter pins to one term. `=` pins IRIs and strings, which equal only themselves."""
    for one in conditions:
        if isinstance(one, Call) and one.name in ("=", "SAMETERM"):
            for variable, value in (one.arguments, one.arguments[::-1]):
                is_unique = isinstance(value, Term) and (one.name != "=" or value.datatype in ("", STRING))
                if isinstance(variable, str) and isinstance(value, Term) and is_unique:
                    yield variable, value
