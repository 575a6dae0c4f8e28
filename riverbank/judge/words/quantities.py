"""Checks whether two quantities are compatible, and converts a quantity to RDF terms."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from decimal import Decimal

from riverbank.judge.words.terms import term_of
from riverbank.model.amounts import plain
from riverbank.model.terms import XSD, Term, literal
from riverbank.text.quantity import Bound, Dimension, Quantity, Value
from riverbank.text.words import units

_PLAIN = (Dimension.NUMBER, Dimension.COUNT, Dimension.PORT)
# A bare number, such as a setting's default, may be in any of these.
_IMPLIED_UNITS = {
    Dimension.DURATION: ("millisecond", "second", "minute", "hour", "day"),
    Dimension.SIZE: ("byte", "KB", "MB", "GB"),
}
_WITH_A_UNIT = frozenset(Dimension) - {
    Dimension.NUMBER,
    Dimension.PORT,
    Dimension.DATE,
    Dimension.TIME_OF_DAY,
    Dimension.VERSION,
    Dimension.WEEKDAY,
    Dimension.DAY_OF_MONTH,
}
_ROUGHLY = Decimal("0.15")
_Interval = tuple[Decimal, Decimal]


def are_comparable(one: Quantity, other: Quantity) -> bool:
    if Dimension.UNTYPED in (one.dimension, other.dimension):
        return False
    if one.spelling and one.spelling == other.spelling and one.value != other.value:
        return False  # as when a translation has kept the original's figures
    if Dimension.NUMBER in (one.dimension, other.dimension):
        typed = other if one.dimension is Dimension.NUMBER else one
        return typed.dimension in (*_PLAIN, *_IMPLIED_UNITS) and not typed.per
    # A rate's period is often left out, as in "15 days of leave". Other denominators seldom are.
    is_implied = not (one.per and other.per) and (
        one.per + other.per in units.SECONDS or one.dimension is Dimension.MONEY
    )
    if one.dimension is not other.dimension or not (one.per == other.per or is_implied):
        return False
    if one.dimension is Dimension.VERSION:
        return one.unit == other.unit or not (one.unit and other.unit)
    return one.unit == other.unit or one.dimension is not Dimension.MONEY


def agree(one: Quantity, other: Quantity) -> bool:
    return are_comparable(one, other) and can_both_hold(one, other)


def gives(stated: Quantity, claimed: Quantity) -> bool:
    """Whether the stated value makes the claimed one true. "2 to 4 hours" only agrees with "3 hours"."""
    if claimed.dimension is Dimension.UNTYPED:
        is_alike = stated.spelling == claimed.spelling
    elif claimed.dimension is Dimension.NUMBER or (
        stated.dimension is Dimension.NUMBER and claimed.dimension in _PLAIN
    ):
        is_alike = stated.value == claimed.value and stated.upper == claimed.upper
    else:
        is_alike = (
            stated.dimension is claimed.dimension
            and bool(stated.upper) == bool(claimed.upper)
            and len(claimed.value) <= len(stated.value)
            and claimed.per in ("", stated.per)
            and (stated.unit == units.BUSINESS_DAY) == (claimed.unit == units.BUSINESS_DAY)
            and (stated.dimension is not Dimension.COUNT or term_of(stated.unit) == term_of(claimed.unit))
            and all(map(agree, _ends(stated), _ends(claimed)))
        )
    return is_alike and (stated.bound, stated.is_strict) == (claimed.bound, claimed.is_strict)


def _ends(quantity: Quantity) -> list[Quantity]:
    values = filter(None, (quantity.value, quantity.upper))
    return [replace(quantity, value=value, upper=None, bound="exact", is_rough=False) for value in values]


def can_both_hold(one: Quantity, other: Quantity) -> bool:
    """Whether two comparable quantities can both be true. Two lower bounds, or two upper, conflict unless equal."""
    if one.dimension is Dimension.NUMBER and other.dimension in _IMPLIED_UNITS:
        return any(
            can_both_hold(replace(one, dimension=other.dimension, unit=unit), other)
            for unit in {*_IMPLIED_UNITS[other.dimension], other.unit}
        )
    if other.dimension is Dimension.NUMBER and one.dimension in _IMPLIED_UNITS:
        return can_both_hold(other, one)
    if one.dimension is Dimension.WEEKDAY:
        mine, yours = _days(one), _days(other)
        return mine == yours if one.upper and other.upper else not mine.isdisjoint(yours)
    if one.dimension in (Dimension.DATE, Dimension.VERSION, Dimension.TIME_OF_DAY):
        order = _order_of_parts(one, other)
        if one.upper and other.upper and not order:
            return one.upper == other.upper
    else:
        ours, theirs = _interval(one, other), _interval(other, one)
        if one.upper and other.upper:
            return all(abs(a - b) <= max(a, b) / 10 for a, b in zip(ours, theirs, strict=True))
        order = -1 if ours[1] < theirs[0] else int(ours[0] > theirs[1])
    if one.bound == other.bound or not order:
        return not order
    return (one.bound == "min" or other.bound == "max") == (order < 0)


def _days(quantity: Quantity) -> set[int]:
    first, last = int(quantity.value[0]), int((quantity.upper or quantity.value)[0])
    return {(first + day) % 7 for day in range((last - first) % 7 + 1)}


def _interval(quantity: Quantity, beside: Quantity) -> _Interval:
    """The quantity's possible range in its dimension's base unit, since "a month" and "about 20" are inexact."""
    least, most = quantity.value[0], (quantity.upper or quantity.value)[0]
    if quantity.is_rough:
        least, most = least * (1 - _ROUGHLY), most * (1 + _ROUGHLY)
    unit = quantity.unit
    if unit == beside.unit or quantity.dimension in (*_PLAIN, Dimension.MONEY, Dimension.PERCENT):
        return least, most
    if unit in units.MONTHS_IN and beside.unit in units.MONTHS_IN:
        return least * units.MONTHS_IN[unit], most * units.MONTHS_IN[unit]
    if unit == units.BUSINESS_DAY:  # weekends may fall between
        return least * units.SECONDS["day"][0], (most + 2 * ((most + 4) // 5)) * units.SECONDS["day"][0]
    if unit in units.METRIC:
        return least * units.METRIC[unit][1] * Decimal("0.95"), most * units.METRIC[unit][1] * Decimal("1.05")
    smallest, largest = (units.BYTES if quantity.dimension is Dimension.SIZE else units.SECONDS)[unit]
    # Three weeks of leave are fifteen days.
    is_a_working_week = unit == "week" and beside.unit == "day" and beside.value[0] == 5 * quantity.value[0]
    return least * smallest * 5 / 7 if is_a_working_week else least * smallest, most * largest


def _order_of_parts(one: Quantity, other: Quantity) -> int:
    """Compares part by part, giving -1, 0 or 1. A year equals any day in it, and version 3 equals 3.12."""
    ours, theirs = one.value, other.value
    if one.dimension is Dimension.DATE and not (ours[0] and theirs[0]):
        ours, theirs = ours[1:], theirs[1:]
    if one.dimension is Dimension.TIME_OF_DAY and "either" in (one.unit, other.unit):
        ours, theirs = (ours[0] % 12, ours[1]), (theirs[0] % 12, theirs[1])
    return next((1 if a > b else -1 for a, b in zip(ours, theirs, strict=False) if a != b), 0)


def value_key(quantity: Quantity) -> Hashable:
    """Equal for two ways to write one value, such as "2 weeks" and "14 days"."""
    unit, size = quantity.unit, Decimal(1)
    if unit in units.MONTHS_IN:
        unit, size = "month", Decimal(units.MONTHS_IN[unit])
    elif unit in units.SECONDS and unit != units.BUSINESS_DAY:
        unit, size = "second", Decimal(units.SECONDS[unit][0])
    ends = (tuple(part * size for part in end) for end in (quantity.value, quantity.upper or ()))
    return (
        quantity.dimension,
        unit,
        quantity.bound,
        quantity.per,
        *ends,
        quantity.spelling if quantity.dimension is Dimension.UNTYPED else "",
    )


def as_terms(quantity: Quantity) -> Iterator[tuple[Term, str, Bound]]:
    """Its value, its unit as written and its bound. A range gives its two ends, and an untyped number nothing."""
    if quantity.dimension is Dimension.UNTYPED:
        return
    unit = quantity.unit if quantity.dimension in _WITH_A_UNIT else str(quantity.dimension)
    unit += " between" * (quantity.dimension is Dimension.FREQUENCY) + f" per {quantity.per}" * bool(quantity.per)
    if quantity.upper:
        yield _as_term(quantity.dimension, quantity.value), unit, "min"
        yield _as_term(quantity.dimension, quantity.upper), unit, "max"
    else:
        yield _as_term(quantity.dimension, quantity.value), unit, quantity.bound


def _as_term(dimension: Dimension, value: Value) -> Term:
    parts = [f"{int(part):02}" for part in value]
    if dimension is Dimension.WEEKDAY:
        return literal(units.WEEKDAYS[int(value[0])])
    if dimension is Dimension.VERSION:
        return literal(".".join(map(plain, value)))
    if dimension is Dimension.TIME_OF_DAY:
        return literal(":".join((*parts, "00")), XSD + "time")
    if dimension is Dimension.DATE and not value[0]:
        return literal("-".join(("-", *parts[1:])), XSD + "gMonthDay")
    if dimension is Dimension.DATE:
        return literal("-".join((parts[0].zfill(4), *parts[1:])), XSD + ("gYear", "gYearMonth", "date")[len(parts) - 1])
    return literal(number := plain(value[0]), XSD + ("decimal" if "." in number else "integer"))
