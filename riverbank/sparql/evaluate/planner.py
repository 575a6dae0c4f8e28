"""Builds a query plan, pushing down to SQL the largest parts of a pattern that it can express exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from riverbank.algebra import nodes
from riverbank.algebra.nodes import Pattern, variables_in
from riverbank.algebra.parameters import substituted
from riverbank.model.terms import Term
from riverbank.sparql.to_sql.dataset import Dataset, GraphScope
from riverbank.sparql.to_sql.expressions import Dates
from riverbank.sparql.to_sql.relations import Relation
from riverbank.sparql.to_sql.sql_values import Stored, UnsupportedError, filled
from riverbank.sparql.to_sql.translator import Translator

_FEW_ROWS = 10_000


@dataclass(frozen=True)
class SqlQuery:
    """A plan node that runs as SQL. If `is_short`, it is fetched without a cursor, so PostgreSQL can parallelise it."""

    pattern: Pattern
    rows: Relation
    scope: GraphScope

    @cached_property
    def select(self) -> str:
        """The statement, with placeholders for the arguments."""
        return self.rows.select()

    @cached_property
    def constants(self) -> dict[int, Term]:
        """The terms in its rows that the dictionary may lack, apart from the arguments."""
        values = [value for value in self.rows.columns.values() if isinstance(value, Stored)]
        return {key: term for value in values for key, term in value.constants.items() if isinstance(key, int)}

    @cached_property
    def is_short(self) -> bool:
        part = self.pattern
        while isinstance(part, nodes.Unary) and not isinstance(part, nodes.Graph):
            if isinstance(part, nodes.Group) or (
                isinstance(part, nodes.Slice) and (part.limit or _FEW_ROWS + 1) <= _FEW_ROWS
            ):
                return True
            part = part.inner
        return False


@dataclass(frozen=True)
class PythonOperator:
    """A plan node that Python evaluates. `inputs` are the plans of its operands."""

    pattern: Pattern
    inputs: tuple["Plan", ...]
    scope: GraphScope


Plan = SqlQuery | PythonOperator


def with_arguments(plan: Plan, arguments: Sequence[Term]) -> Plan:
    """Puts the arguments into the plan's patterns, which Python evaluates or plans further. The SQL stays as it is."""
    if isinstance(plan, PythonOperator):
        plan = replace(plan, inputs=tuple(with_arguments(operand, arguments) for operand in plan.inputs))
    return replace(plan, pattern=substituted(plan.pattern, arguments))


class QueryPlanner:
    def __init__(self, dataset: Dataset, now: Term) -> None:
        self.dataset, self.dates = dataset, Dates(now)
        self._translator = Translator(dataset, self.dates)

    def plan_for_dates(self, statement: Plan) -> Plan:
        """Plans a statement again after it met dates. From now on, Python does any arithmetic that may be on them."""
        self.dates.were_met = True
        return self.plan(statement.pattern, statement.scope)

    def plan(self, pattern: Pattern, scope: GraphScope) -> Plan:
        if statement := self.statement(pattern, scope):
            return statement
        if (other := self._rearranged(pattern, scope)) is not None:
            return self.plan(other, scope)
        within = scope.within(pattern.variables) if isinstance(pattern, nodes.Project) else scope
        # The pattern inside GRAPH is planned for each graph in turn.
        parts = () if isinstance(pattern, nodes.Graph) else _parts(pattern)
        return PythonOperator(pattern, tuple(self.plan(one, within) for one in parts), scope)

    def statement(self, pattern: Pattern, scope: GraphScope) -> SqlQuery | None:
        try:
            return SqlQuery(pattern, self._translator.relation(pattern, scope), scope)
        except UnsupportedError:
            return None

    def _rearranged(self, pattern: Pattern, scope: GraphScope) -> Pattern | None:
        """Rewrites the pattern to an equivalent one in which the part that needs Python is nearer the root."""
        match pattern:
            case nodes.Filter(inner, conditions) if len(conditions) > 1:
                early = tuple(one for one in conditions if self.statement(nodes.Filter(inner, (one,)), scope))
                late = tuple(one for one in conditions if one not in early)
                return nodes.Filter(nodes.Filter(inner, early), late) if early and late else None
            case nodes.Slice(nodes.Project() as selection):
                below, extensions = _without_late_extensions(selection.inner)
                if extensions and not scope.given:
                    return replace(selection, inner=_extended(replace(pattern, inner=below), extensions))
            case nodes.Order():
                below, extensions = _without_late_extensions(pattern)
                return _extended(below, extensions) if extensions else None
        return None


def _without_late_extensions(pattern: Pattern) -> tuple[Pattern, list[nodes.Extend]]:
    """Splits off the outermost Extend nodes that an ORDER BY above them doesn't use."""
    order = pattern if isinstance(pattern, nodes.Order) else None
    used = {name for key, _ in (order.keys if order else ()) for name in variables_in(key)}
    below, extensions = order.inner if order else pattern, []
    while isinstance(below, nodes.Extend) and below.variable not in used:
        extensions.append(below)
        below = below.inner
    return replace(order, inner=below) if order else below, extensions


def _extended(pattern: Pattern, extensions: list[nodes.Extend]) -> Pattern:
    for one in reversed(extensions):
        pattern = replace(one, inner=pattern)
    return pattern


def _parts(pattern: Pattern) -> tuple[Pattern, ...]:
    match pattern:
        case nodes.Join(parts) | nodes.Union(parts):
            return parts
        case nodes.LeftJoin(left, right) | nodes.Minus(left, right):
            return left, right
        case nodes.Bgp() | nodes.Values():
            return ()
    return (pattern.inner,)


def explain(plan: Plan, planner: QueryPlanner, arguments: Sequence[Term]) -> Iterator[str]:
    if isinstance(plan, SqlQuery):
        yield f"-- {', '.join(f'?{name}' for name in plan.rows.columns) or 'no variables'}"
        yield from (filled(plan.select, arguments) + ";").splitlines()
        return
    pattern, inputs = plan.pattern, plan.inputs
    if isinstance(pattern, nodes.Graph):
        inputs = (planner.plan(pattern.inner, replace(plan.scope, graph="#graph")),)
    yield f"-- In Python: {type(pattern).__name__}, over"
    yield from (f"  {line}" for one in inputs for line in explain(one, planner, arguments))
