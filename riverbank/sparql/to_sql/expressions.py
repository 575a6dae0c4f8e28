"""Translates expressions to SQL, wherever SQL can express them exactly."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from riverbank.algebra.expressions import Evaluator
from riverbank.algebra.functions import TEMPORAL_FUNCTIONS
from riverbank.algebra.nodes import Call, Exists, Expression, Pattern
from riverbank.algebra.operators import FALSE, TRUE
from riverbank.model.terms import STRING, Term, literal
from riverbank.model.xsd import LITERALS, NUMBERS, TEXTS, Category
from riverbank.sparql.to_sql import conditions
from riverbank.sparql.to_sql.conditions import NO_TRUTH
from riverbank.sparql.to_sql.sql_values import (
    Aspect,
    Computed,
    Stored,
    UnsupportedError,
    Value,
    cases,
    first_of,
    stored,
)
from riverbank.sparql.to_sql.temporal import TEMPORAL, guarded

_TESTS = {"ISIRI": {Category.IRI}, "ISBLANK": {Category.BLANK}, "ISLITERAL": LITERALS, "ISNUMERIC": NUMBERS}
_ON_TEXTS = ("CONTAINS", "STRSTARTS", "STRENDS")
_CONDITIONS = {"&&", "||", "!", "=", "<", "<=", "BOUND", "SAMETERM", "LANGMATCHES", "REGEX", *_TESTS, *_ON_TEXTS}
_ASPECTS: dict[str, tuple[Aspect, frozenset[Category], Category]] = {
    "STR": ("text", LITERALS | {Category.IRI}, Category.STRING),
    "LANG": ("language", LITERALS, Category.STRING),
    "DATATYPE": ("datatype", LITERALS, Category.IRI),
}
_PLAIN_PATTERN = re.compile(r"(\^?)([\w /:,@=-]*)(\$?)")
# An operand's SQL is repeated for each of its aspects, so a deep expression grows fast.
_LONGEST = 200_000


def _bounded(sql: str) -> str:
    if len(sql) > _LONGEST:
        raise UnsupportedError
    return sql


def _plain(expression: Expression) -> str:
    if not isinstance(expression, Term) or expression.datatype != STRING:
        raise UnsupportedError
    return expression.lexical


def number_of(value: Value) -> Computed | None:
    number, kinds = value.get("number", NUMBERS), value.categories & NUMBERS
    if number is None:
        return None
    if isinstance(value, Computed):
        return value
    return Computed((len(kinds) > 1 and value.get("category")) or str(min(kinds).value), number, kinds)


def calculated(sign: str, left: Computed, right: Computed) -> Computed:
    least = Category.DECIMAL if sign == "/" else Category.INTEGER
    kinds = {max(one, other, least) for one in left.categories for other in right.categories}
    category = (
        f"greatest({left.category}, {right.category}, {least.value})" if len(kinds) > 1 else str(min(kinds).value)
    )
    if max(kinds) < Category.FLOAT and sign != "/":
        return Computed(category, f"({left.payload} {sign} {right.payload})", kinds)
    is_floating = f"{category} >= {Category.FLOAT.value}"
    return Computed(category, _bounded(f"calculate('{sign}', {is_floating}, {left.payload}, {right.payload})"), kinds)


def _numeric(name: str, operands: Sequence[Value]) -> Computed | None:
    numbers = [number for number in map(number_of, operands) if number]
    if len(numbers) < len(operands):
        return None
    if len(numbers) == 2:
        return calculated(name, *numbers)
    function = "abs" if name == "ABS" else "-"
    return Computed(numbers[0].category, f"({function}({numbers[0].payload}))", numbers[0].categories)


def _may_be_temporal(value: Value) -> bool:
    return value.is_guarded if isinstance(value, Computed) else bool(value.categories & TEMPORAL)


@dataclass
class Dates:
    """What one run of a query knows of dates: its NOW(), and whether SQL has met them where it expected numbers."""

    now: Term
    were_met: bool = False


class Expressions:
    """Raises UnsupportedError for what only Python can evaluate."""

    def __init__(self, variable: Callable[[str], Value], exists: Callable[[Pattern], str], dates: Dates) -> None:
        self._variable, self._exists, self._dates = variable, exists, dates

    def condition(self, expression: Expression, *, only_if_true: bool = False) -> str:
        """With `only_if_true`, false and a type error need not be told apart."""
        if isinstance(expression, Exists):
            return self._exists(expression.pattern)
        if not isinstance(expression, Call) or expression.name not in _CONDITIONS:
            return _bounded(conditions.truth(self.value(expression)))
        name, arguments = expression.name, expression.arguments
        if name in ("&&", "||"):
            operands = [self.condition(one, only_if_true=only_if_true) for one in arguments] or ["false"]
            return _bounded(f"({(' AND ' if name == '&&' else ' OR ').join(operands)})")
        if name == "!":
            return f"(NOT {self.condition(arguments[0])})"
        if name == "LANGMATCHES":
            return self._language(*arguments)
        if name == "REGEX":
            return self._regex(*arguments)
        return _bounded(self._test(name, list(map(self.value, arguments)), only_if_true))

    def value(self, expression: Expression) -> Value:
        if isinstance(expression, str):
            return self._variable(expression)
        if isinstance(expression, Term):
            return Stored.of(expression)
        if isinstance(expression, Exists) or expression.name in _CONDITIONS:
            return self._chosen(expression, Stored.of(TRUE), Stored.of(FALSE))
        name, values = expression.name, map(self.value, expression.arguments)
        if name == "IF":
            return self._chosen(expression.arguments[0], *map(stored, map(self.value, expression.arguments[1:])))
        if name == "COALESCE":
            options = [*map(stored, values)] or [Stored.of(None)]
            identifier = _bounded(first_of(one.id for one in options) or "")
            return Stored.any_of(identifier, options, certain=any(one.certain for one in options))
        if name in _ASPECTS:
            aspect, categories, result = _ASPECTS[name]
            text = next(values).get(aspect, categories)
            return Computed.text(_bounded(text), result) if text else Stored.of(None)
        if name in ("+", "-", "*", "/", "ABS", "NEGATE"):
            operands = list(values)
            if name in ("+", "-", "NEGATE") and all(map(_may_be_temporal, operands)):
                return self._maybe_temporal(name, operands)
            return _numeric(name, operands) or Stored.of(None)
        if name == "NOW" or name in TEMPORAL_FUNCTIONS:
            return self._folded(name, list(values))
        raise UnsupportedError

    def _folded(self, name: str, operands: Sequence[Value]) -> Stored:
        """Python calculates a constant, such as a date two years ago, so that SQL can compare with it."""
        constants = tuple(value.constant for value in operands if isinstance(value, Stored) and value.constant)
        if len(constants) < len(operands):
            raise UnsupportedError
        return Stored.of(Evaluator(now=self._dates.now).value(Call(name, constants), {}))

    def _maybe_temporal(self, name: str, operands: Sequence[Value]) -> Value:
        """Only the rows show whether `?a - ?b` is about numbers. SQL takes it to be, and stops at the first dates."""
        number = _numeric(name, operands)
        if number is None or self._dates.were_met:
            return self._folded(name, operands)
        # A computed operand has its own guard.
        if all(isinstance(value, Stored) for value in operands):
            test = " AND ".join(str(value.get("is_temporal", TEMPORAL)) for value in operands)
            number = replace(number, payload=_bounded(guarded(number.payload, test)))
        return replace(number, is_guarded=True)

    def _chosen(self, test: Expression, *options: Stored) -> Stored:
        identifier = cases(self.condition(test), zip(("true", "false"), (one.id for one in options), strict=True))
        return Stored.any_of(_bounded(identifier or ""), options, certain=False)

    def _test(self, name: str, values: list[Value], only_if_true: bool) -> str:
        if name == "BOUND":
            return f"({values[0].parts[0]} IS NOT NULL)"
        if name in _TESTS:
            return conditions.is_in(values[0], _TESTS[name])
        if name in _ON_TEXTS:
            return conditions.holds_text(name, *values)
        is_guarded = any(isinstance(value, Computed) and value.is_guarded for value in values)
        if is_guarded and not all(value.categories & NUMBERS for value in values):
            raise UnsupportedError  # with no numbers to compare, SQL would never reach the guard
        if name == "=":
            return conditions.equal(*values, only_if_true=only_if_true)
        return conditions.same_term(*values) if name == "SAMETERM" else conditions.less(*values, or_equal=name == "<=")

    def _language(self, tag: Expression, wanted: Expression) -> str:
        if not isinstance(tag, Call) or tag.name != "LANG":
            raise UnsupportedError
        text = self.value(tag).get("text")
        return conditions.matches_language(text, _plain(wanted)) if text else NO_TRUTH

    def _regex(self, whole: Expression, pattern: Expression, flags: Expression | None = None) -> str:
        """Translates only literal patterns, because PostgreSQL's regexes and case folding differ from XPath's."""
        found = _PLAIN_PATTERN.fullmatch(_plain(pattern))
        if not found or (flags and _plain(flags)):
            raise UnsupportedError
        value, words = self.value(whole), Stored.of(literal(found[2]))
        if found[1] and found[3]:
            text = value.get("text", TEXTS)
            return f"({text} = {words.get('text')})" if text else NO_TRUTH
        return conditions.holds_text("STRSTARTS" if found[1] else "STRENDS" if found[3] else "CONTAINS", value, words)
