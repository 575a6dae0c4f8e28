"""Runs one ASK query for many facts at once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from riverbank.algebra import nodes
from riverbank.algebra.parser import parse_query
from riverbank.errors import QueryError
from riverbank.model.terms import Term
from riverbank.sparql.evaluate.run import QueryRun, QuerySettings
from riverbank.store.session import Session

VARIABLES = ("fact", "subject", "predicate", "object")


def rows_that_hold(
    session: Session, sparql: str, prefixes: Mapping[str, str], rows: Sequence[tuple[Term, ...]], timeout: float
) -> set[Term]:
    """Binds each row to VARIABLES, and returns the first term of each row for which the query is true."""
    query = parse_query(sparql, lambda: prefixes)
    pattern = nodes.Distinct(nodes.Project(_given(query.pattern, nodes.Values(VARIABLES, tuple(rows))), VARIABLES[:1]))
    # A query that fails or runs out of time must leave the snapshot, and its settings, as they were.
    with session.connection.transaction(force_rollback=True):
        session.connection.execute("SET LOCAL enable_seqscan = on")
        try:
            run = QueryRun(session, replace(query, form="SELECT", pattern=pattern), QuerySettings(timeout=timeout))
            return {solution[VARIABLES[0]] for solution in run.solutions()}
        except (TimeoutError, RecursionError) as error:
            raise QueryError("The query could not be finished.") from error


def _given(pattern: nodes.Pattern, values: nodes.Values) -> nodes.Pattern:
    """Joins the values into every group, as if they were substituted for their variables.

    This is safe because a profile's query has no aggregate or limit, which would apply across the rows.
    """
    match pattern:
        case nodes.Bgp() | nodes.Values():
            return nodes.joined(values, pattern)
        case nodes.Join(parts) | nodes.Union(parts):
            return replace(pattern, parts=tuple(_given(part, values) for part in parts))
        case nodes.LeftJoin(left, right) | nodes.Minus(left, right):
            return replace(pattern, left=_given(left, values), right=_given(right, values))
        case nodes.Project(inner, variables):
            return nodes.Project(_given(inner, values), tuple(dict.fromkeys((*variables, *VARIABLES))))
    return replace(pattern, inner=_given(pattern.inner, values))
