"""Implements SPARQL truth values, comparison, ordering and arithmetic.

riverbank/sparql/to_sql/conditions.py implements the same rules in SQL.
"""

import math
import operator
from decimal import Context, Decimal

from riverbank.model.temporal import measures
from riverbank.model.terms import XSD, Term, literal
from riverbank.model.xsd import LITERALS, NUMBERS, RANKS, TEXTS, TIMES, Category, XsdValue, as_year, value_of

TRUE, FALSE = literal("true", XSD + "boolean"), literal("false", XSD + "boolean")
# Wide enough to be exact for any numbers that a literal may hold.
EXACT = Context(prec=10_000, traps=[])
QUOTIENT_PLACES = 18
_ZERO = Decimal(0)
_MEASURED = (Category.DURATION, Category.OTHER)
_ON_FLOATS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ON_DECIMALS = {"+": EXACT.add, "-": EXACT.subtract, "*": EXACT.multiply, "/": EXACT.divide}
SortKey = tuple[int, bool, Decimal, Decimal, str]


class NoValueError(Exception):
    """SPARQL's type error: the expression has no value for this solution."""


def boolean(truth: bool) -> Term:
    return TRUE if truth else FALSE


def is_true(term: Term) -> bool:
    category, number, _ = value_of(term)
    if category in TEXTS:
        return bool(term.lexical)
    if number is None or not (category in NUMBERS or category is Category.BOOLEAN):
        raise NoValueError
    return not (number.is_nan() or number.is_zero())


def equal(left: Term, right: Term) -> bool:
    one, other = value_of(left), value_of(right)
    if one.category in _MEASURED and measures(left) and measures(right):
        return measures(left) == measures(right)
    if one.number is not None and other.number is not None:
        is_alike = RANKS[one.category] == RANKS[other.category]
        return is_alike and one.number == other.number and one.upper == other.upper
    categories = {one.category, other.category}
    if left == right or Category.OTHER not in categories:
        return left == right
    # Two literals that we can't parse may be different spellings of one value.
    is_unread = any(value_of(term).category is Category.OTHER and not measures(term) for term in (left, right))
    if is_unread and categories <= LITERALS - {Category.TAGGED}:
        raise NoValueError
    return False


def less(left: Term, right: Term, *, or_equal: bool) -> bool:
    """A year is `<` a date if all of it is earlier, and `<=` the date if any of it is no later.

    In the same way, a duration is `<` another if it is shorter whichever month both start in.
    """
    one, other = value_of(left), value_of(right)
    if one.category is other.category is Category.STRING:
        return left.lexical <= right.lexical if or_equal else left.lexical < right.lexical
    if one.category in _MEASURED and len(measures(left)) == len(measures(right)) > 0:
        pairs = measures(left), measures(right)
        return any(map(operator.le, *pairs)) if or_equal else all(map(operator.lt, *pairs))
    if one.category in TIMES or other.category in TIMES:
        one, other = as_year(one) or one, as_year(other) or other
    if one.number is None or other.number is None or RANKS[one.category] != RANKS[other.category]:
        raise NoValueError
    if one.number.is_nan() or other.number.is_nan():
        return False
    if or_equal:
        return one.number <= (other.number if other.upper is None else other.upper)
    return (one.number if one.upper is None else one.upper) < other.number


def sort_key(term: Term | None) -> SortKey:
    if term is None:
        return 0, False, _ZERO, _ZERO, ""
    category, number, upper = value_of(term)
    if category in _MEASURED and measures(term):
        return RANKS[category], False, measures(term)[0], upper or _ZERO, term.lexical if number is None else ""
    if number is None:
        return RANKS[category], True, _ZERO, _ZERO, term.lexical
    return RANKS[category], number.is_nan(), _ZERO if number.is_nan() else number, upper or _ZERO, ""


def numeric(term: Term) -> tuple[Category, Decimal]:
    value: XsdValue = value_of(term)
    if value.category not in NUMBERS or value.number is None:
        raise NoValueError
    return value.category, value.number


def number_term(category: Category, number: Decimal) -> Term:
    """The number as a literal in its canonical lexical form."""
    if category >= Category.FLOAT:
        return literal(_scientific(float(number)), XSD + category.name.lower())
    if not number.is_finite():
        raise NoValueError
    whole, _, fraction = f"{EXACT.plus(number):f}".partition(".")
    if category is Category.INTEGER:
        return literal("0" if whole == "-0" else whole, XSD + "integer")
    return literal(f"{whole}.{fraction.rstrip('0') or 0}", XSD + "decimal")


def _scientific(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "INF" if number > 0 else "-INF"
    digits, _, exponent = f"{Decimal(repr(number + 0.0)).normalize():E}".partition("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent)}"


def calculate(sign: str, category: Category, one: Decimal, other: Decimal) -> Term:
    if category >= Category.FLOAT and (other or sign != "/"):
        return number_term(category, Decimal(repr(_ON_FLOATS[sign](float(one), float(other)))))
    if sign != "/" or category >= Category.FLOAT:
        return number_term(category, _ON_DECIMALS[sign](one, other))
    quotient = EXACT.divide_int(EXACT.scaleb(one, QUOTIENT_PLACES), other)
    return number_term(Category.DECIMAL, EXACT.scaleb(quotient, -QUOTIENT_PLACES))


def arithmetic(sign: str, left: Term, right: Term) -> Term:
    (category, one), (other_category, other) = numeric(left), numeric(right)
    return calculate(sign, max(category, other_category), one, other)
