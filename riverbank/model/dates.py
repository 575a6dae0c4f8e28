"""Parses dates in common formats, and keeps the precision that they were written with."""

import calendar
import re
from datetime import date
from typing import Literal, NamedTuple

from riverbank.model.words.quantities import MONTHS, WEEKDAYS

DateOrder = Literal["dmy", "mdy"]

_MONTH = rf"(?a:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_TIME = r"(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?"
# Matches text that is a date in any context, which excludes a bare year.
DATE_PATTERN = (
    rf"(?i:(?:(?:{'|'.join(WEEKDAYS)}),?\s+)?"
    rf"(?:(?:the\s+)?{_DAY}\.?[\s-]+(?:of\s+)?{_MONTH},?[\s-]+\d{{3,4}}"
    rf"|{_MONTH}\s+(?:the\s+)?{_DAY}(?:\s*,\s*|\s+)\d{{3,4}}"
    rf"|{_MONTH},?\s+(?:of\s+)?\d{{4}}"
    rf"|\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?/\d\d?/\d\d"
    r"|\d{4}年(?:\d\d?月(?:\d\d?日)?)?))(?!\d|[.,]\d)"
)
_DATE = re.compile(rf"{DATE_PATTERN}|\d{{4}}-(?:0[1-9]|1[0-2])(?![\d-])|\d{{3,4}}(?![\w%]|[.,]\d)")
_ERA = re.compile(r"\s*(?:B\.?C|A\.?H|B\.?P)")


class UnreadableValueError(ValueError):
    """The text looks like a value but is ambiguous or invalid. The message says why."""

    def __init__(self, reason: str, *, mend: bool = False) -> None:
        """Set `mend` if the author meant a value and could fix the problem by rewriting it."""
        super().__init__(reason)
        self.can_be_mended = mend


class Date(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self[1:] if part)])


def match_date(text: str, at: int, order: DateOrder | None, *, year_only: bool = False) -> tuple[Date, int] | None:
    """The date that starts at `at`, and where it ends."""
    found = _DATE.match(text, at)
    if not found:
        return None
    written = found[0]
    if _ERA.match(text, found.end()):
        raise UnreadableValueError(f"{written} is not a year of the common era")
    numbers = re.findall(r"\d+", written)
    month = next((MONTHS[word] for word in re.findall(r"[a-z]+", written.lower()) if word in MONTHS), None)
    if month:
        value = Date(int(numbers[-1]), month, int(numbers[0]) if len(numbers) > 1 else None)
    elif len(numbers[0]) > 2:
        value = Date(*map(int, numbers[:3]))
    elif len(numbers[2]) == 2:
        raise UnreadableValueError(f"{written} has a two-digit year: write the year in full", mend=True)
    elif year_only:
        value = Date(int(numbers[2]))
    else:
        value = _day_and_month(written, int(numbers[0]), int(numbers[1]), int(numbers[2]), order)
    try:
        date(*(1 if part is None else part for part in value))
    except ValueError:
        raise UnreadableValueError(f"{written} is not a date in the calendar", mend=True) from None
    return Date(value.year) if year_only else value, found.end()


def _day_and_month(written: str, first: int, second: int, year: int, order: DateOrder | None) -> Date:
    if first > 12 or first == second:
        return Date(year, second, first)
    if second > 12:
        return Date(year, first, second)
    if order is None:
        raise UnreadableValueError(
            f"{written} is ambiguous: write the month's name, or set `date_order` to dmy or mdy in the profile",
            mend=True,
        )
    return Date(year, second, first) if order == "dmy" else Date(year, first, second)


def first_and_last_day(lexical: str) -> tuple[date, date]:
    """The days that a year, a month or a date covers."""
    year, *rest = map(int, lexical[:10].split("-"))
    if len(rest) == 2:
        return date(year, *rest), date(year, *rest)
    last_month = rest[0] if rest else 12
    return date(year, rest[0] if rest else 1, 1), date(year, last_month, calendar.monthrange(year, last_month)[1])
