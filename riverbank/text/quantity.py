"""Defines a quantity that a text states, with its dimension, unit and bound."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Literal

Bound = Literal["exact", "min", "max"]
# The parts of a version, a date or a time of day, or else one number.
Value = tuple[Decimal, ...]


class Dimension(StrEnum):
    MONEY = "money"
    DURATION = "duration"
    FREQUENCY = "frequency"
    PERCENT = "percent"
    SIZE = "size"
    LENGTH = "length"
    MASS = "mass"
    COUNT = "count"
    NUMBER = "number"
    DATE = "date"
    TIME_OF_DAY = "time of day"
    VERSION = "version"
    PORT = "port"
    WEEKDAY = "weekday"
    DAY_OF_MONTH = "day of month"
    UNTYPED = "untyped"  # a number that can be read in two ways, and so has no value


@dataclass(frozen=True, slots=True)
class Quantity:
    """A quantity in a text. For a range, `value` is the lower end. A frequency is stored as an interval.

    `unit` is a currency code, a unit name, or the noun being counted. `per` is a rate's denominator. `start` and `end`
    include the words of the bound. `is_strict` marks "more than" and "less than". `spelling` has its number as
    written, if another page could mean another number by that.
    """

    start: int
    end: int
    dimension: Dimension
    value: Value
    unit: str = ""
    upper: Value | None = None
    bound: Bound = "exact"
    per: str = ""
    is_rough: bool = False
    is_strict: bool = False
    spelling: str = field(default="", compare=False)
