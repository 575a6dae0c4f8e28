"""Evaluates in Python the operators that SQL can't, on top of the SQL results. Streams solutions where possible."""

import heapq
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial, total_ordering
from itertools import chain, islice

from riverbank.algebra import nodes
from riverbank.algebra.aggregates import Accumulator
from riverbank.algebra.expressions import SOLUTION, Evaluator, Solution
from riverbank.algebra.nodes import Expression, Pattern
from riverbank.algebra.operators import SortKey, sort_key
from riverbank.errors import QueryError
from riverbank.model.terms import Term
from riverbank.sparql.evaluate.fetcher import Clock, DatesMetError, Fetcher, Memory
from riverbank.sparql.evaluate.planner import Plan, PythonOperator, QueryPlanner, SqlQuery
from riverbank.sparql.to_sql.dataset import GraphScope
from riverbank.sparql.to_sql.sql_values import Stored
from riverbank.store.term_ids import term_id

Solutions = Iterator[Solution]
_JOINED_AT_ONCE, _MOST_ANSWERS_KEPT = 2000, 10_000


@total_ordering
class _Descending:
    def __init__(self, key: SortKey) -> None:
        self.key = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Descending) and self.key == other.key

    def __lt__(self, other: "_Descending") -> bool:
        return other.key < self.key


def _agree(one: Solution, other: Solution) -> bool:
    return all(one.get(name, term) == term for name, term in other.items() if name != SOLUTION)


class OperatorEvaluator:
    def __init__(self, planner: QueryPlanner, fetcher: Fetcher, memory: Memory[Term], clock: Clock) -> None:
        self._planner, self._fetcher, self._memory, self._clock = planner, fetcher, memory, clock
        self._evaluator = Evaluator(clock.seconds_left, planner.dates.now)
        self._answers: dict[object, bool] = {}

    def solutions(self, plan: Plan, most: int | None = None) -> Solutions:
        """Yields the plan's solutions. `most` is how many the caller will read, if known."""
        for solution in self._fetched(plan) if isinstance(plan, SqlQuery) else self._step(plan, most):
            self._clock.seconds_left()
            yield solution

    def of(self, pattern: Pattern, scope: GraphScope) -> Solutions:
        return self.solutions(self._planner.plan(pattern, scope))

    def _fetched(self, statement: SqlQuery) -> Solutions:
        names = list(statement.rows.columns)
        try:
            for columns in self._fetcher.batches(statement, self._memory):
                for row in zip(*columns, strict=True):
                    yield {name: term for name, term in zip(names, row, strict=False) if term is not None}
        except DatesMetError:
            yield from self.solutions(self._planner.plan_for_dates(statement))

    def _step(self, step: PythonOperator, most: int | None) -> Solutions:
        pattern, scope, inputs = step.pattern, step.scope, step.inputs
        match pattern:
            case nodes.Filter(_, conditions):
                return filter(partial(self._passes, conditions, scope), self.solutions(inputs[0]))
            case nodes.Extend():
                return self._extended(pattern, self.solutions(inputs[0], most), scope)
            case nodes.Project(_, variables):
                return (
                    {name: one[name] for name in variables if name in one} for one in self.solutions(inputs[0], most)
                )
            case nodes.Distinct():
                return _distinct(self.solutions(inputs[0]))
            case nodes.Slice(_, offset, limit):
                end = None if limit is None else min(offset + limit, 2**62)
                return islice(self.solutions(inputs[0], end), offset, end)
            case nodes.Order(_, keys):
                key, unsorted = partial(self._sort_key, keys, scope), self.solutions(inputs[0])
                return iter(sorted(unsorted, key=key) if most is None else heapq.nsmallest(most, unsorted, key))
            case nodes.Group():
                return self._grouped(pattern, self.solutions(inputs[0]), scope)
            case nodes.Union():
                return chain.from_iterable(map(self.solutions, inputs))
            case nodes.Graph():
                return self._in_graphs(pattern, scope)
            case nodes.Join():
                first, *rest = sorted(inputs, key=_is_searchable)
                found = self.solutions(first)
                for other in rest:
                    found = (
                        {**one, **match} for one, matches in self._paired(found, other, scope) for match in matches
                    )
                return found
            case nodes.LeftJoin(_, _, conditions):
                return self._optional(self._paired(self.solutions(inputs[0]), inputs[1], scope), conditions, scope)
            case nodes.Minus():
                pairs = self._paired(self.solutions(inputs[0]), inputs[1], scope)
                return (
                    one
                    for one, matches in pairs
                    if not any(one.keys() & other.keys() - {SOLUTION} for other in matches)
                )
        raise QueryError("The query is too large to be evaluated.")

    def _known(self, solution: Solution, scope: GraphScope) -> Solution:
        given = {name: one.constant for name, one in scope.given.items() if isinstance(one, Stored) and one.constant}
        return {**given, **solution} if given else solution

    def _value(self, expression: Expression, scope: GraphScope, solution: Solution) -> Term | None:
        return self._evaluator.value(expression, self._known(solution, scope), partial(self._exists, scope))

    def _passes(self, conditions: tuple[Expression, ...], scope: GraphScope, solution: Solution) -> bool:
        known, exists = self._known(solution, scope), partial(self._exists, scope)
        return all(self._evaluator.holds(one, known, exists) for one in conditions)

    def _exists(self, scope: GraphScope, pattern: Pattern, solution: Solution) -> bool:
        used = {name: solution[name] for name in sorted(nodes.variables_in(nodes.Exists(pattern))) if name in solution}
        key = pattern, scope.graph, *used.items()
        if (answer := self._answers.get(key)) is None:
            told = GraphScope(scope.graph, {name: Stored.of(term) for name, term in used.items()})
            answer = next(self.of(nodes.Slice(pattern, 0, 1), told), None) is not None
            self._answers = self._answers if len(self._answers) < _MOST_ANSWERS_KEPT else {}
            self._answers[key] = answer
        return answer

    def _extended(self, pattern: nodes.Extend, solutions: Solutions, scope: GraphScope) -> Solutions:
        makes_blanks = any(
            isinstance(one, nodes.Call) and one.name == "BNODE" for one in nodes.walk(pattern.expression)
        )
        given = self._known({}, scope).get(pattern.variable)
        for solution in solutions:
            if makes_blanks and SOLUTION not in solution:
                solution = {**solution, SOLUTION: Term("blank", uuid.uuid4().hex)}
            value = self._value(pattern.expression, scope, solution)
            if value is None or given in (None, value):
                yield {**solution, pattern.variable: value} if value else solution

    def _sort_key(
        self, keys: tuple[tuple[Expression, bool], ...], scope: GraphScope, solution: Solution
    ) -> list[object]:
        found = ((sort_key(self._value(expression, scope, solution)), descends) for expression, descends in keys)
        return [_Descending(key) if descends else key for key, descends in found]

    def _grouped(self, group: nodes.Group, solutions: Solutions, scope: GraphScope) -> Solutions:
        groups: dict[tuple[Term | None, ...], list[Accumulator]] = defaultdict(
            lambda: list(map(Accumulator, group.aggregates))
        )
        if not group.keys:
            groups[()] += []
        for solution in solutions:
            for aggregate, accumulator in zip(
                group.aggregates, groups[tuple(map(solution.get, group.keys))], strict=True
            ):
                if aggregate.argument is None:
                    accumulator.add(frozenset(one for one in solution.items() if nodes.is_visible(one[0])))
                else:
                    accumulator.add(self._value(aggregate.argument, scope, solution))
        for key, accumulators in groups.items():
            terms = (*key, *(one.result() for one in accumulators))
            yield {name: term for name, term in zip(nodes.in_scope(group), terms, strict=True) if term}

    def _in_graphs(self, pattern: nodes.Graph, scope: GraphScope) -> Solutions:
        name = pattern.name
        for named in list(self.of(nodes.Graph(nodes.Bgp(), name), scope)):
            graph = named[name] if isinstance(name, str) else name
            found = self.of(pattern.inner, replace(scope, graph=(term_id(graph),)))
            yield from ({**one, **named} for one in found if _agree(one, named))

    def _optional(
        self,
        pairs: Iterator[tuple[Solution, Iterable[Solution]]],
        conditions: tuple[Expression, ...],
        scope: GraphScope,
    ) -> Solutions:
        for one, matches in pairs:
            both: Solutions = ({**one, **match} for match in matches)
            yield from list(filter(partial(self._passes, conditions, scope), both)) or [one]

    def _paired(self, left: Solutions, right: Plan, scope: GraphScope) -> Iterator[tuple[Solution, Iterable[Solution]]]:
        """Pairs each left solution with the compatible solutions on the right."""
        whole = None
        while some := list(islice(left, _JOINED_AT_ONCE)):
            if narrowed := self._narrowed(right, some, scope):
                matches = _index(self.solutions(narrowed), self._clock)
            else:
                matches = whole = whole or _index(self.solutions(right), self._clock)
            yield from ((one, matches(one)) for one in some)

    def _narrowed(self, plan: Plan, solutions: list[Solution], scope: GraphScope) -> SqlQuery | None:
        """Restricts the plan to the rows that can join with these solutions. None unless indexes can find them."""
        if not isinstance(plan, SqlQuery) or not _is_searchable(plan):
            return None
        keys = tuple(name for name in plan.rows.columns if all(name in one for one in solutions))
        listed = nodes.Values(keys, tuple({tuple(one[name] for name in keys): None for one in solutions}))
        return self._planner.statement(nodes.Join((listed, plan.pattern)), scope) if keys else None


def _is_searchable(plan: Plan) -> bool:
    pattern = plan.pattern
    while isinstance(pattern, nodes.Filter | nodes.Graph):
        pattern = pattern.inner
    return isinstance(plan, SqlQuery) and isinstance(pattern, nodes.Bgp)


def _index(solutions: Solutions, clock: Clock) -> Callable[[Solution], Iterable[Solution]]:
    held = list(solutions)
    certain = set(held[0]).intersection(*held) - {SOLUTION} if held else set()
    indexes: dict[tuple[str, ...], dict[tuple[Term, ...], list[Solution]]] = {}

    def matches(solution: Solution) -> Iterable[Solution]:
        clock.seconds_left()
        keys = tuple(name for name in certain if name in solution)
        if keys not in indexes:
            indexes[keys] = defaultdict(list)
            for one in held:
                indexes[keys][tuple(one[name] for name in keys)].append(one)
        return (one for one in indexes[keys].get(tuple(solution[name] for name in keys), ()) if _agree(solution, one))

    return matches


def _distinct(solutions: Solutions) -> Solutions:
    seen = set()
    for solution in solutions:
        if (key := frozenset(solution.items())) not in seen:
            seen.add(key)
            yield solution
