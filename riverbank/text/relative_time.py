"""Finds words such as "last year" that count from the day of writing, and the period that they then mean."""

import re

from riverbank.model.amounts import one_of
from riverbank.text.words.time import BEFORE_ANY_TIME, OFFSETS, SHORT_PERIODS

_RELATIVE = re.compile(
    rf"\b(?:(?P<offset>{one_of(OFFSETS)})(?: (?:fiscal|financial))? (?P<unit>year|month|{one_of(SHORT_PERIODS)})"
    r"|yesterday|tomorrow|(?:day|week|month|year)s? ago)\b"
)
_WORD_BEFORE = re.compile(r"([\w']+) $")


def _find(text: str) -> re.Match[str] | None:
    lower = text.lower()
    for found in _RELATIVE.finditer(lower):
        before = _WORD_BEFORE.search(lower, max(found.start() - 20, 0), found.start())
        if not (found["offset"] and before and before[1] in BEFORE_ANY_TIME):
            return found
    return None


def has_relative_time(text: str) -> bool:
    return _find(text) is not None


def period_meant(text: str, written: str) -> str | None:
    """The year or the month that the text speaks of, or else the date when it was `written`. None if it is timeless."""
    if not (found := _find(text)):
        return None
    year, offset = int(written[:4]), OFFSETS.get(found["offset"], 0)
    if not 1 < year < 9999:
        return written
    if found["unit"] == "year":
        return f"{year + offset:04}"
    if found["unit"] == "month" and len(written) > 4:
        year, month = divmod(12 * year + int(written[5:7]) - 1 + offset, 12)
        return f"{year:04}-{month + 1:02}"
    return written
