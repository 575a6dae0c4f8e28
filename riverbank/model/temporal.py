"""Calculates with dates, times and durations, as SPARQL's extension SEP-0002 defines. None is a type error.

A date, month or year stands for its first instant, and a value with no time zone is in UTC.
"""

import re
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.terms import XSD, Term, literal
from riverbank.model.xsd import DURATION, TIME, TIMES, Category, first_day, value_of, zone_seconds

# The fields that each type has.
_DATE, _CLOCK = ("year", "month", "day"), ("hours", "minutes", "seconds")
_FIELDS = {"gYear": _DATE[:1], "gYearMonth": _DATE[:2], "date": _DATE, "dateTime": _DATE + _CLOCK, "time": _CLOCK}
TYPES = (*_FIELDS, "duration", "yearMonthDuration", "dayTimeDuration")
# PostgreSQL reads this pattern too.
TIME_OF_DAY = re.compile(
    r"(([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,12})?|24:00:00([.]0{1,12})?)"
    r"(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])?"
)
# XML Schema orders durations by adding them to the first days of these months, whose successors differ most in length.
REFERENCE_MONTHS = ((1696, 9), (1697, 2), (1903, 3), (1903, 7))
# The calendar repeats after 400 years.
CYCLE_YEARS, CYCLE_DAYS = 400, 146097
DAY = 86400
_EPOCH = date(1970, 1, 1).toordinal()
_FARTHEST_ZONE = 14 * 3600


class Moment(NamedTuple):
    """`local` counts the seconds on its zone's clock since 1970, or since midnight for a time. `zone` is as written."""

    type: str
    local: Fraction
    zone: str

    @property
    def instant(self) -> Fraction:
        return self.local - zone_seconds(self.zone)


class Duration(NamedTuple):
    type: str
    months: int
    seconds: Fraction


@lru_cache(maxsize=16384)
def parsed(term: Term) -> Moment | Duration | None:
    category, name = value_of(term).category, term.datatype.removeprefix(XSD)
    if category is Category.DURATION and (found := DURATION.fullmatch(term.lexical)):
        years, months, days, hours, minutes = (int(part or 0) for part in found.groups()[1:6])
        sign, seconds = -1 if found[1] else 1, days * DAY + hours * 3600 + minutes * 60 + Fraction(found[7] or 0)
        duration = Duration(name, sign * (12 * years + months), sign * seconds)
        return duration if _fits_its_type(duration) else duration._replace(type="duration")
    if category in TIMES and (found := TIME.fullmatch(term.lexical)):
        year, month, day = (int(found[field] or 1) for field in _DATE)
        local = (first_day(year, month) + day - 1) * DAY + _since_midnight(found)
        return Moment(name.removesuffix("Stamp"), local, found["zone"] or "")
    is_a_time = term.datatype == XSD + "time" and TIME_OF_DAY.fullmatch(term.lexical)
    if is_a_time and (found := TIME.fullmatch(f"1970-01-01T{term.lexical}")):
        return Moment("time", _since_midnight(found) % DAY, found["zone"] or "")
    return None


def _since_midnight(found: re.Match[str]) -> Fraction:
    return int(found["hours"] or 0) * 3600 + int(found["minutes"] or 0) * 60 + Fraction(found["seconds"] or 0)


def _fits_its_type(duration: Duration) -> bool:
    excluded = {"yearMonthDuration": duration.seconds, "dayTimeDuration": duration.months}
    return not excluded.get(duration.type) and duration.months * duration.seconds >= 0


def _calendar_day(days: int) -> tuple[int, int, int]:
    """The year, month and day, also outside the years that `date` can hold."""
    cycles, rest = divmod(days, CYCLE_DAYS)
    day = date.fromordinal(_EPOCH + rest)
    return day.year + CYCLE_YEARS * cycles, day.month, day.day


def _months_later(days: int, months: int) -> int:
    """A day that the new month lacks becomes its last day."""
    year, month, day = _calendar_day(days)
    year, month = divmod(12 * year + month - 1 + months, 12)
    return min(first_day(year, month + 1) + day, first_day(year, month + 2)) - 1


def as_decimal(seconds: Fraction) -> Decimal:
    return Decimal(seconds.numerator) / seconds.denominator


def _all_fields(moment: Moment) -> tuple[int, int, int, int, int, Decimal]:
    minutes, seconds = divmod(moment.local, 60)
    return *_calendar_day(minutes // 1440), minutes // 60 % 24, minutes % 60, as_decimal(seconds)


def _moment_text(moment: Moment) -> str:
    year, month, day, hours, minutes, seconds = _all_fields(moment)
    parts = f"{'-' if year < 0 else ''}{abs(year):04}", f"{month:02}", f"{day:02}"
    clock = f"{hours:02}:{minutes:02}:{'0' if seconds < 10 else ''}{seconds:f}"
    calendar = "-".join(parts[: len(_FIELDS[moment.type])])
    return {"time": clock, "dateTime": f"{calendar}T{clock}"}.get(moment.type, calendar) + moment.zone


def _duration_text(duration: Duration) -> str:
    minutes, seconds = divmod(abs(duration.seconds), 60)
    calendar = zip((*divmod(abs(duration.months), 12), minutes // 1440), "YMD", strict=True)
    clock = zip((minutes // 60 % 24, minutes % 60, f"{as_decimal(seconds):f}" if seconds else 0), "HMS", strict=True)
    days, time = ("".join(f"{count}{unit}" for count, unit in parts if count) for parts in (calendar, clock))
    if not days and not time:
        return "P0M" if duration.type == "yearMonthDuration" else "PT0S"
    return f"{'-' if duration.months + duration.seconds < 0 else ''}P{days}{'T' if time else ''}{time}"


def _written(value: Moment | Duration) -> Term | None:
    """The value in its canonical form, without the fields that its type lacks."""
    if isinstance(value, Duration) and not _fits_its_type(value):
        return None
    term = literal(_moment_text(value) if isinstance(value, Moment) else _duration_text(value), XSD + value.type)
    return term if value.type == "time" or value_of(term).number is not None else None


def _sum(left: Moment | Duration | None, right: Moment | Duration | None) -> Term | None:
    match left, right:
        case Duration() as one, Duration() as other:
            shared = one.type if one.type == other.type else "duration"
            return _written(Duration(shared, one.months + other.months, one.seconds + other.seconds))
        case (Moment() as moment, Duration() as duration) | (Duration() as duration, Moment() as moment):
            days, clock = divmod(moment.local, DAY)
            return _written(
                moment._replace(local=_months_later(days, duration.months) * DAY + clock + duration.seconds)
            )
    return None


def _opposite(duration: Duration) -> Duration:
    return Duration(duration.type, -duration.months, -duration.seconds)


def add(left: Term, right: Term) -> Term | None:
    return _sum(parsed(left), parsed(right))


def subtract(left: Term, right: Term) -> Term | None:
    one, other = parsed(left), parsed(right)
    if isinstance(other, Duration):
        return _sum(one, _opposite(other))
    if isinstance(one, Moment) and other and (one.type == "time") == (other.type == "time"):
        return _written(Duration("dayTimeDuration", 0, one.instant - other.instant))
    return None


def signed(term: Term, *, is_negated: bool) -> Term | None:
    value = parsed(term)
    return _written(_opposite(value) if is_negated else value) if isinstance(value, Duration) else None


@lru_cache(maxsize=16384)
def measures(term: Term) -> tuple[Decimal, ...]:
    """The seconds to compare by: a duration's length from each reference month, or a time's distance from midnight.

    Any other term has none. riverbank/sparql/to_sql/temporal.py computes the same in SQL.
    """
    value = parsed(term)
    if isinstance(value, Duration):
        starts = (first_day(*month) for month in REFERENCE_MONTHS)
        return tuple(as_decimal((_months_later(day, value.months) - day) * DAY + value.seconds) for day in starts)
    return (as_decimal(value.instant),) if value and value.type == "time" else ()


def adjust(term: Term, offset: Term) -> Term | None:
    """Moves the value to a time zone. One that has no zone keeps its clock, and so does a month or a year."""
    moment, duration = parsed(term), parsed(offset)
    if not isinstance(moment, Moment) or not isinstance(duration, Duration):
        return None
    if duration.months or duration.seconds % 60 or abs(duration.seconds) > _FARTHEST_ZONE:
        return None
    hours, minutes = divmod(abs(duration.seconds) // 60, 60)
    zone = f"{'-' if duration.seconds < 0 else '+'}{hours:02}:{minutes:02}" if duration.seconds else "Z"
    is_moved = moment.zone and moment.type not in ("gYear", "gYearMonth")
    return _written(Moment(moment.type, moment.instant + duration.seconds if is_moved else moment.local, zone))


def cast(name: str, term: Term) -> Term | None:
    """A date may lose fields, but gains them only by becoming midnight. A duration may lose nothing."""
    if value_of(term).category is Category.STRING:
        term = literal(term.lexical.strip(" \t\r\n"), XSD + name)
    value = parsed(term)
    if isinstance(value, Moment) and name in _FIELDS:
        is_known = set(_FIELDS[name]) <= set(_FIELDS[value.type]) or (value.type, name) == ("date", "dateTime")
        return _written(value._replace(type=name)) if is_known else None
    return _written(value._replace(type=name)) if isinstance(value, Duration) and name not in _FIELDS else None


def field(name: str, term: Term) -> Decimal | None:
    moment = parsed(term)
    if not isinstance(moment, Moment) or name not in _FIELDS[moment.type]:
        return None
    return Decimal(_all_fields(moment)[_FIELDS["dateTime"].index(name)])


def zone_name(term: Term) -> Term | None:
    moment = parsed(term)
    return literal(moment.zone) if isinstance(moment, Moment) else None


def zone_offset(term: Term) -> Term | None:
    moment = parsed(term)
    if not isinstance(moment, Moment) or not moment.zone:
        return None
    return _written(Duration("dayTimeDuration", 0, Fraction(zone_seconds(moment.zone))))
