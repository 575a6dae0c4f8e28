"""Where rdflib's evaluator departs from SPARQL, or can't compare the years and dates that one predicate holds."""

import re
from datetime import date
from types import MethodType
from typing import Any

from rdflib import Literal, Variable
from rdflib.plugins.sparql import operators
from rdflib.plugins.sparql.parserutils import CompValue, Expr
from rdflib.plugins.sparql.sparql import SPARQLError

from riverbank.model.dates import first_and_last_day
from riverbank.model.literals import DATES
from riverbank.model.terms import XSD

_DATE = re.compile(r"(?!0000)\d{4}(?:-\d\d){0,2}(?:T.*)?")


def days_of(node: Any) -> tuple[date, date] | None:
    if isinstance(node, Literal) and str(node.datatype) in DATES and _DATE.fullmatch(node):
        try:
            return first_and_last_day(node)
        except ValueError:
            return None
    return None


class DateLiteral(Literal):
    """Sorts by time among dates of any precision. rdflib would sort by datatype first."""

    __slots__ = ()

    def __gt__(self, other: Any) -> bool:
        ours, theirs = days_of(self), days_of(other)
        return ours > theirs if ours and theirs and ours != theirs else super().__gt__(other)

    def __lt__(self, other: Any) -> bool:
        ours, theirs = days_of(self), days_of(other)
        return ours < theirs if ours and theirs and ours != theirs else super().__lt__(other)


def repair(node: CompValue) -> None:
    """Takes each node of a parse tree."""
    if isinstance(node, Expr) and (function := _FUNCTIONS.get(node.name)):
        node._evalfn = MethodType(function, node)
    elif node.name == "Filter" and isinstance(constant := operators.simplify(node["expr"]), Literal):
        # rdflib takes FILTER(false) for no filter at all.
        node["expr"] = Expr("Builtin_COALESCE", operators.Builtin_COALESCE, arg=[constant, constant])


def order_columns(algebra: CompValue, text: str) -> None:
    """The columns of SELECT * come in the order in which the query first names them."""
    places = {found[1]: found.start() for found in reversed(list(re.finditer(r"[?$](\w+)", text)))}
    variables: list[Variable] = algebra["PV"]
    variables.sort(key=lambda variable: places.get(str(variable), 0))


def _compare(expression: Any, context: Any) -> Literal:
    """A year is before a date if all of it is, and not after it if any of it is. A number beside a date is a year."""
    if expression.op not in ("<", ">", "<=", ">="):
        return operators.RelationalExpression(expression, context)
    sides = expression.expr, expression.other
    if not any(map(days_of, sides)) or all(str(getattr(side, "datatype", "")) == XSD + "dateTime" for side in sides):
        return operators.RelationalExpression(expression, context)
    left, right = (days_of(side) or _year(side) for side in (sides if "<" in expression.op else sides[::-1]))
    return Literal(left[1] < right[0] if "=" not in expression.op else left[0] <= right[1])


def _year(node: Any) -> tuple[date, date]:
    if isinstance(node, Literal) and type(node.value) is int and 0 < node.value <= date.max.year:
        return first_and_last_day(str(node.value))
    raise SPARQLError("a date is compared with something else")


def _year_of(expression: Any, context: Any) -> Literal:
    days = days_of(expression.arg)
    return Literal(days[0].year) if days else operators.Builtin_YEAR(expression, context)


_FUNCTIONS = {"RelationalExpression": _compare, "Builtin_YEAR": _year_of}
