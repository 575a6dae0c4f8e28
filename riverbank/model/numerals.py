"""Reads a number that is written in digits, whichever marks it has for thousands and decimals."""

import re
from decimal import Decimal
from enum import StrEnum

from riverbank.model.dates import UnreadableValueError
from riverbank.model.words import locales
from riverbank.model.words.quantities import SCALES


class Notation(StrEnum):
    """How a text writes numbers, which decides what "1.200" and "1,200" are. Other forms say it themselves."""

    POINT = "point"  # 1.2 and 1200, as in English
    COMMA = "comma"  # 1200 and 1.2
    MIXED = "mixed"  # the signs disagree, so neither can be read
    UNKNOWN = "unknown"  # there are no signs: "1,200" is 1200, and "1.200" can't be read


_SPACES = " \u00a0\u2009\u202f'’"
_SPACED = rf"[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}})+(?!\d)"
NUMERAL = re.compile(rf"[-−]?(?:{_SPACED}|\d+)(?:[.,]\d+)*")
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# The second way to group with commas is the Indian one, as in 12,34,567.
_WITH_A_POINT = re.compile(rf"(?:[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|{_SPACED}|\d+)(?:\.\d+)?")
_WITH_A_COMMA = re.compile(rf"(?:[1-9]\d{{0,2}}(?:\.\d{{3}})+|{_SPACED}|\d+)(?:,\d+)?")
_IP_ADDRESS = re.compile(r"(?:(?:[01]?\d?\d|2[0-4]\d|25[0-5])\.){3}(?:[01]?\d?\d|2[0-4]\d|25[0-5])")
# "2.125%" and "1.125 million" are far likelier to have decimals than thousands.
_AFTER_DECIMALS = re.compile(rf"\s?(?:%|per ?cent|(?:{'|'.join(SCALES)})\b)")
# With no decimal comma in the number after it, "6,8" is the start of a list, as in "6,8 or 12". So is "2019,2020".
_LIST = re.compile(r"\d+,(?!\d{3}\b)\d+(?:,|,? and|,? or) \d+(?!,?\d)|\d{4},\d{4}")


def notation_of(language: str | None) -> Notation | None:
    """The notation of a BCP 47 tag, or None if it doesn't settle one."""
    name, *subtags = re.split(r"[-_]", (language or "").strip().lower())
    if not locales.UNDECIDED_REGIONS.get(name, frozenset()).isdisjoint(subtags):
        return None
    if name in locales.DECIMAL_POINT or not locales.POINT_REGIONS.get(name, frozenset()).isdisjoint(subtags):
        return Notation.POINT
    return Notation.COMMA if name in locales.DECIMAL_COMMA else None


def notations_fitting(digits: str) -> list[Notation]:
    """Those of POINT and COMMA in which the digits, with no sign, are a well-formed number."""
    patterns = {Notation.POINT: _WITH_A_POINT, Notation.COMMA: _WITH_A_COMMA}
    return [name for name, form in patterns.items() if form.fullmatch(digits) and not _IP_ADDRESS.fullmatch(digits)]


def match_numeral(text: str, at: int, notation: Notation) -> tuple[Decimal, int] | None:
    """The number that starts at `at`, and where it ends. Raises UnreadableValueError if it has no one value."""
    if not (found := NUMERAL.match(text, at)):
        return None
    digits = found[0].lstrip("-−")
    if digits.isdecimal():
        return Decimal(found[0].replace("−", "-")), found.end()
    fitting = notations_fitting(digits)
    if not fitting or _LIST.match(text, at):
        raise UnreadableValueError(f"{found[0]} is ambiguous: write decimals with a point, as in 1,234.5", mend=True)
    notation = _decided(digits, notation, text, found.end()) if EITHER_WAY.fullmatch(digits) else fitting[0]
    whole, _, decimals = digits.partition("." if notation is Notation.POINT else ",")
    sign = "" if digits == found[0] else "-"
    return Decimal(f"{sign}{''.join(filter(str.isdecimal, whole))}.{decimals}"), found.end()


def _decided(digits: str, notation: Notation, text: str, end: int) -> Notation:
    """The notation in which to read digits that fit both."""
    looks_decimal = "." in digits and _AFTER_DECIMALS.match(text, end)
    if notation is Notation.POINT or (notation is Notation.UNKNOWN and ("," in digits or looks_decimal)):
        return Notation.POINT
    if notation is Notation.COMMA and not looks_decimal:
        return Notation.COMMA
    raise _either_way(digits)


def differs_from_english(text: str, notation: Notation) -> bool:
    """Whether the text has a number that is read otherwise in this notation."""

    def value(at: int, notation: Notation) -> tuple[Decimal, int] | None:
        try:
            return match_numeral(text, at, notation)
        except UnreadableValueError:
            return None

    if notation is Notation.POINT or not EITHER_WAY.search(text):
        return False
    starts = (found.start() for found in NUMERAL.finditer(text) if not found[0].isdecimal())
    return any(value(at, notation) != value(at, Notation.POINT) for at in starts)


def refuse_three_decimals(written: str, notation: Notation) -> None:
    """Nobody writes a price or a count to three decimal places, so "50.000" may be fifty thousand even in English."""
    if EITHER_WAY.fullmatch(written.lstrip("-−")) and ("," if notation is Notation.COMMA else ".") in written:
        raise _either_way(written)


def _either_way(written: str) -> UnreadableValueError:
    advice = "write it with no mark for thousands, or with fewer or more than three decimals"
    return UnreadableValueError(f"{written} is ambiguous: {advice}", mend=True)
