"""Records the assumptions (currency, time zone, date order) behind a candidate's value, for any extractor."""

import re
from dataclasses import replace

from riverbank.model.assumptions import DAY_FIRST, MONTH_FIRST, US_DOLLARS, UTC_TIMES
from riverbank.model.document import Fragment, Table
from riverbank.model.extraction import Candidate
from riverbank.model.literals import DATES
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import MONEY, XSD, Term
from riverbank.sources.date_columns import in_iso_dates

_DIGITS = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_BARE_DOLLARS = re.compile(r"(?<![A-Z])\$|(?<!US )\b[Dd]ollars?\b")
# The highest score for a value that has two equally likely readings.
_TOSS_UP = 0.5


def with_assumptions(candidate: Candidate, fragment: Fragment, profile: Profile) -> tuple[Candidate, str]:
    """Returns the candidate with its assumptions, and a warning for the author if the value is a guess."""
    value, quote = candidate.object, fragment.text[slice(*candidate.span)]
    if not isinstance(value, Term):
        return candidate, ""
    if value.datatype == MONEY and value.lexical.endswith("USD") and "USD" not in quote and _BARE_DOLLARS.search(quote):
        return replace(candidate, assumptions=(US_DOLLARS.id,)), ""
    if value.datatype == XSD + "dateTime" and not re.search(r"T.*[Z+-]", value.lexical):
        return replace(candidate, assumptions=(UTC_TIMES.id,)), ""
    for found in _DIGITS.finditer(quote) if value.datatype in DATES and len(value.lexical) > 4 else ():
        first, second, year = map(int, found.groups())
        readings = {DAY_FIRST.id: f"{year}-{second:02}-{first:02}", MONTH_FIRST.id: f"{year}-{first:02}-{second:02}"}
        taken = tuple(key for key, reading in readings.items() if reading.startswith(value.lexical[:10]))
        if (
            len(taken) == 1
            and max(first, second) <= 12
            and not _shown_by_its_column(value.lexical[:10], candidate, fragment)
        ):
            if profile.date_order:
                return replace(candidate, assumptions=taken), ""
            warning = (
                f"{found[0]} is ambiguous, so {value.lexical} is only a guess: write the month's name, "
                "or set `date_order` to dmy or mdy in the profile"
            )
            return replace(candidate, assumptions=taken, score=min(candidate.score, _TOSS_UP)), warning
    return candidate, ""


def _shown_by_its_column(date: str, candidate: Candidate, fragment: Fragment) -> bool:
    tables = (one for one in fragment.blocks if isinstance(one, Table) and one.date_orders)
    rows = ((one, row) for one in tables for row in one.rows if fragment.clip(row.span).overlaps(candidate.span))
    cells = (pair for table, row in rows for pair in zip(row.cells, table.date_orders, strict=False))
    return any(date in in_iso_dates(cell.plain, order) for cell, order in cells if order)
