"""Maps an RDF term to its value in a query: a category, and a number to compare by.

The term dictionary stores the same values, so SQL and Python agree.
"""

import re
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.terms import STRING, XSD, Term


class Category(IntEnum):
    """These numbers are stored, so never change them. Arithmetic on two numeric categories gives the higher one."""

    BLANK = 1
    IRI = 2
    INTEGER = 3
    DECIMAL = 4
    FLOAT = 5
    DOUBLE = 6
    DATE = 7
    DATE_TIME = 8
    DURATION = 9
    BOOLEAN = 10
    STRING = 11
    TAGGED = 12
    OTHER = 13


NUMBERS = frozenset((Category.INTEGER, Category.DECIMAL, Category.FLOAT, Category.DOUBLE))
TIMES = frozenset((Category.DATE, Category.DATE_TIME))
TEXTS = frozenset((Category.STRING, Category.TAGGED))
LITERALS = frozenset(Category) - {Category.BLANK, Category.IRI}
# ORDER BY sorts by rank first, then by value within a rank.
RANKS = {one: next((min(kin) for kin in (NUMBERS, TIMES, TEXTS) if one in kin), one) for one in Category}


class XsdValue(NamedTuple):
    """A year, month or day spans `number` to `upper`, in seconds since 1970. A duration may also be such a range."""

    category: Category
    number: Decimal | None = None
    upper: Decimal | None = None


LONGEST_NUMBER = 1000
_INFINITY = float("inf")
_INTEGERS = {
    "integer": (-_INFINITY, _INFINITY),
    "nonNegativeInteger": (0, _INFINITY),
    "positiveInteger": (1, _INFINITY),
    "nonPositiveInteger": (-_INFINITY, 0),
    "negativeInteger": (-_INFINITY, -1),
    **{name: (-(2**bits), 2**bits - 1) for name, bits in (("long", 63), ("int", 31), ("short", 15), ("byte", 7))},
    **{f"unsigned{name}": (0, 2**bits - 1) for name, bits in (("Long", 64), ("Int", 32), ("Short", 16), ("Byte", 8))},
}
_INTEGER = re.compile(r"[+-]?[0-9]+")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)")
_DOUBLE = re.compile(rf"{_DECIMAL.pattern}(?:[eE][+-]?[0-9]+)?|[+-]?INF|NaN")
TIME = re.compile(
    r"(?P<year>-?[0-9]{4,9})(?:-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>[0-3][0-9])"
    r"(?:T(?P<hours>[01][0-9]|2[0-4]):(?P<minutes>[0-5][0-9]):(?P<seconds>[0-5][0-9](?:\.[0-9]{1,12})?))?)?)?"
    r"(?P<zone>Z|[+-](?:0[0-9]|1[0-4]):[0-5][0-9])?"
)
_LAST_FIELDS = {"gYear": "year", "gYearMonth": "month", "date": "day", "dateTime": "hours", "dateTimeStamp": "hours"}
DURATION = re.compile(
    r"(-?)P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?", re.ASCII
)
_BOOLEANS = {"true": 1, "1": 1, "false": 0, "0": 0}
_DAY, _TICK = 86400, Decimal("0.000001")
_PLAIN = {category: XsdValue(category) for category in Category}


def value_of(term: Term) -> XsdValue:
    if term.kind != "literal":
        return _PLAIN[Category.IRI if term.kind == "iri" else Category.BLANK]
    if term.language or term.datatype == STRING:
        return _PLAIN[Category.TAGGED if term.language else Category.STRING]
    is_readable = term.datatype.startswith(XSD) and len(term.lexical) <= LONGEST_NUMBER
    return (is_readable and _typed(term.lexical, term.datatype.removeprefix(XSD))) or _PLAIN[Category.OTHER]


@lru_cache(maxsize=16384)
def _typed(text: str, datatype: str) -> XsdValue | None:
    if datatype in _INTEGERS and _INTEGER.fullmatch(text):
        least, most = _INTEGERS[datatype]
        return XsdValue(Category.INTEGER, Decimal(text)) if least <= int(text) <= most else None
    if datatype == "decimal" and _DECIMAL.fullmatch(text):
        return XsdValue(Category.DECIMAL, Decimal(text))
    if datatype in ("float", "double") and _DOUBLE.fullmatch(text):
        return XsdValue(Category[datatype.upper()], Decimal(repr(float(text))))
    if datatype == "boolean" and text in _BOOLEANS:
        return XsdValue(Category.BOOLEAN, Decimal(_BOOLEANS[text]))
    if datatype in _LAST_FIELDS and (found := TIME.fullmatch(text)):
        last = next(name for name in ("hours", "day", "month", "year") if found[name])
        return _time(found) if last == _LAST_FIELDS[datatype] else None
    if datatype in ("duration", "dayTimeDuration", "yearMonthDuration") and (found := DURATION.fullmatch(text)):
        return _duration(found)
    return None


def first_day(year: int, month: int) -> int:
    """Days from 1970 to the first of the month. Month 13 is January of the next year."""
    year, month = (year - 1, month + 9) if month < 3 else (year, month - 3)
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719468


def zone_seconds(zone: str | None) -> int:
    """A time with no zone is in UTC."""
    return int(zone[:3]) * 3600 + int(zone[0] + zone[4:]) * 60 if zone and zone != "Z" else 0


def _time(found: re.Match[str]) -> XsdValue | None:
    year, month, day = (int(found[name] or 1) for name in ("year", "month", "day"))
    first = first_day(year, month) + day - 1
    if not first_day(year, month) <= first < first_day(year, month + 1):
        return None
    start = Decimal(first * _DAY - zone_seconds(found["zone"]))
    if found["hours"]:
        since = int(found["hours"]) * 3600 + int(found["minutes"]) * 60 + Decimal(found["seconds"])
        return XsdValue(Category.DATE_TIME, start + since, start + since) if since <= _DAY else None
    end = first + 1 if found["day"] else first_day(year, month + 1 if found["month"] else 13)
    return XsdValue(Category.DATE, start, start + (end - first) * _DAY - _TICK)


def _duration(found: re.Match[str]) -> XsdValue:
    years, months, days, hours, minutes = (int(part or 0) for part in found.groups()[1:6])
    years, months = divmod(12 * years + months, 12)
    seconds = days * _DAY + hours * 3600 + minutes * 60 + Decimal(found[7] or 0)
    ends = [seconds + (years * year + months * month) * _DAY for year, month in ((365, 28), (366, 31))]
    return XsdValue(Category.DURATION, *sorted(-end if found[1] else end for end in ends))


def as_year(value: XsdValue) -> XsdValue | None:
    """Converts an integer to a year, for comparison with a date."""
    if value.category is not Category.INTEGER or not 0 < (value.number or 0) < 10000:
        return None
    return _typed(f"{int(value.number or 0):04}", "gYear")
