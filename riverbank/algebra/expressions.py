"""Evaluates SPARQL expressions against solutions in Python."""

import uuid
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from riverbank.algebra import strings
from riverbank.algebra.functions import FUNCTIONS
from riverbank.algebra.nodes import Call, Exists, Expression, Pattern, Query, walk
from riverbank.algebra.operators import NoValueError, boolean, is_true
from riverbank.errors import QueryError
from riverbank.model import temporal
from riverbank.model.terms import PREFIXES, STRING, XSD, Term, digest, literal, shorten

Solution = Mapping[str, Term]


def check_calls(query: Query) -> None:
    """Rejects invalid function calls, which in standard SPARQL would only give an unexplained empty result."""
    for call in (one for one in walk(query.pattern) if isinstance(one, Call)):
        if call.name.startswith("<") and call.name.endswith(">"):
            name = shorten(call.name[1:-1], PREFIXES)
            if call.name not in FUNCTIONS:
                raise QueryError(f"The query can't be evaluated: there is no function {name}.")
            if len(call.arguments) != 1:
                raise QueryError(f"The query can't be evaluated: {name} takes one argument.")
        if call.name in ("+", "-"):
            _check_date_operands(call)
        if call.name in ("REGEX", "REPLACE"):
            given = [call.arguments[1], *call.arguments[2 + (call.name == "REPLACE") :], literal("")][:2]
            texts = [one.lexical for one in given if isinstance(one, Term) and one.datatype == STRING]
            try:
                if len(texts) == 2:
                    strings.compiled(*texts)
            except ValueError as error:
                raise QueryError(
                    f"The query can't be evaluated: {texts[0]!r} is no regular expression: {error}."
                ) from None


def _check_date_operands(call: Call) -> None:
    has_now = any(isinstance(operand, Call) and operand.name == "NOW" for operand in call.arguments)
    for term in (operand for operand in call.arguments if isinstance(operand, Term)):
        if (has_now or term.datatype.removeprefix(XSD) in temporal.TYPES) and not temporal.parsed(term):
            raise QueryError(
                f"The query can't be evaluated: {term.lexical!r} is not a valid date or duration. "
                'Write one as "2025-03-04"^^xsd:date, "P2Y"^^xsd:duration or "PT12H"^^xsd:duration.'
            )


def current_time() -> Term:
    return literal(datetime.now(UTC).isoformat().replace("+00:00", "Z"), XSD + "dateTime")


class Evaluator:
    """Evaluates expressions for one run of a query. `seconds_left` raises once the time is up."""

    def __init__(self, seconds_left: Callable[[], float | None] = lambda: None, now: Term | None = None) -> None:
        self._seconds_left, self._now = seconds_left, now or current_time()

    def value(
        self, expression: Expression, solution: Solution, exists: Callable[[Pattern, Solution], bool] | None = None
    ) -> Term | None:
        try:
            return self._value(expression, solution, exists)
        except NoValueError:
            return None

    def holds(
        self, expression: Expression, solution: Solution, exists: Callable[[Pattern, Solution], bool] | None = None
    ) -> bool | None:
        try:
            return is_true(self._value(expression, solution, exists))
        except NoValueError:
            return None

    def _value(
        self, expression: Expression, solution: Solution, exists: Callable[[Pattern, Solution], bool] | None
    ) -> Term:
        if isinstance(expression, str):
            if expression not in solution:
                raise NoValueError
            return solution[expression]
        if isinstance(expression, Term):
            return expression
        if isinstance(expression, Exists):
            assert exists is not None
            return boolean(exists(expression.pattern, solution))
        name, arguments = expression.name, expression.arguments
        if function := FUNCTIONS.get(name):
            return function(*[self._value(one, solution, exists) for one in arguments])
        if name in ("&&", "||"):
            deciding, is_in_doubt = name == "||", False
            for one in arguments:
                if (truth := self.holds(one, solution, exists)) is deciding:
                    return boolean(deciding)
                is_in_doubt |= truth is None
            if is_in_doubt:
                raise NoValueError
            return boolean(not deciding)
        if name == "BOUND":
            return boolean(arguments[0] in solution)
        if name == "IF":
            chosen = arguments[1 if is_true(self._value(arguments[0], solution, exists)) else 2]
            return self._value(chosen, solution, exists)
        if name == "COALESCE":
            for value in filter(None, (self.value(one, solution, exists) for one in arguments)):
                return value
            raise NoValueError
        values = [self._value(one, solution, exists) for one in arguments]
        if name == "BNODE":
            return self._blank(solution, *values)
        if name == "NOW":
            return self._now
        return (strings.matches if name == "REGEX" else strings.replace)(self._seconds_left(), *values)

    def _blank(self, solution: Solution, label: Term | None = None) -> Term:
        """One label gives one blank node within a solution. The `SOLUTION` binding distinguishes equal solutions."""
        if label is None or SOLUTION not in solution:
            return Term("blank", uuid.uuid4().hex)
        return Term("blank", digest(solution[SOLUTION], strings.simple(label)))


SOLUTION = "#solution"
