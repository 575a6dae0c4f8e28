"""Parses literals from text according to a predicate's range, and compares them by value."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from riverbank.model import amounts
from riverbank.model.dates import DateOrder, UnreadableValueError, first_and_last_day, match_date
from riverbank.model.names import fold
from riverbank.model.numerals import Notation, refuse_three_decimals
from riverbank.model.terms import MONEY, STRING, XSD, Term, literal
from riverbank.model.words.quantities import APPROXIMATELY, BOUNDS, MEASURES

DATES = {XSD + name for name in ("date", "dateTime", "gYear", "gYearMonth")}
_LEAST = {XSD + "nonNegativeInteger": 0, XSD + "positiveInteger": 1}
INTEGERS = {XSD + "integer", XSD + "int", XSD + "long", *_LEAST}
NUMBERS = INTEGERS | {XSD + "decimal", XSD + "double", XSD + "float"}
DURATION, BOOLEAN, URI = XSD + "duration", XSD + "boolean", XSD + "anyURI"
DATATYPES = DATES | NUMBERS | {STRING, MONEY, DURATION, BOOLEAN, URI}

_APPROXIMATELY = re.compile(rf"{amounts.one_of(APPROXIMATELY)}(?![^\W\d])\s*", re.IGNORECASE)
_BOUND = re.compile(rf"{amounts.one_of(BOUNDS)}(?![^\W\d])\s*", re.IGNORECASE)
_SPREAD = re.compile(r"\s*(?:[-–—/]|to\b|or\b)\s*[$€£]?\d|\+|\s+or\s+(?:more|less|fewer|later|earlier|so)\b")
_DIFFERENCE = re.compile(r"\s+(?:\w+\s+){0,2}?(?:more|less|\w+er)\s+than\b(?<!rather than)(?<!other than)")
_UNIT = re.compile(r"\s*(%|[^\W\d]+)")
_URI = re.compile(r"(?:[a-z][a-z0-9+.-]*://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)]", re.IGNORECASE)
_BOOLEAN = re.compile(r"(?:(yes|true)|no|false)\b(?!\s+\w)", re.IGNORECASE)
_CLOCK = re.compile(r"[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?$")
_DAY = 86400


class MatchedLiteral(NamedTuple):
    term: Term
    end: int
    approximate: bool = False


def match_value(
    text: str,
    at: int,
    datatype: str,
    order: DateOrder | None = None,
    unit: str = "",
    notation: Notation = Notation.POINT,
) -> MatchedLiteral | None:
    """The value of a datatype other than xsd:string that starts at `at`.

    Raises UnreadableValueError for a bound ("over 200"), a spread ("200 to 300"), an ambiguous spelling, or a
    number whose unit isn't `unit`.
    """
    qualifier = _APPROXIMATELY.match(text, at) or _BOUND.match(text, at)
    found = _match_exact(text, qualifier.end() if qualifier else at, datatype, order, unit, notation)
    if not found:
        return None
    term, end = found
    if qualifier and qualifier.re is _BOUND:
        raise UnreadableValueError(f'"{text[at:end]}" is a bound, not a value')
    if datatype != URI and _SPREAD.match(text, end):
        raise UnreadableValueError(f'"{text[at:end]}" is one end of a range or one of several, not a value')
    if datatype not in (URI, *DATES) and _DIFFERENCE.match(text, end):
        raise UnreadableValueError(f'"{text[at:end]}" is a difference, not a value')
    return MatchedLiteral(term, end, approximate=qualifier is not None)


def _match_exact(
    text: str, at: int, datatype: str, order: DateOrder | None, unit: str, notation: Notation
) -> tuple[Term, int] | None:
    if datatype in DATES:
        return _match_date(text, at, datatype, order)
    if datatype in NUMBERS:
        return _match_number(text, at, datatype, unit, notation)
    if datatype == MONEY and (money := amounts.match_money(text, at, notation)):
        return literal(f"{amounts.plain(money[0])} {money[1]}", MONEY), money[2]
    if datatype == DURATION and (duration := amounts.match_duration(text, at, notation)):
        return literal(duration[0], DURATION), duration[1]
    if datatype == BOOLEAN and (found := _BOOLEAN.match(text, at)):
        return literal("true" if found[1] else "false", BOOLEAN), found.end()
    if datatype == URI and (found := _URI.match(text, at)):
        return literal(found[0], URI), found.end()
    return None


def _match_date(text: str, at: int, datatype: str, order: DateOrder | None) -> tuple[Term, int] | None:
    found = match_date(text, at, order, year_only=datatype == XSD + "gYear")
    if not found:
        return None
    date, end = found
    if datatype == XSD + "dateTime" and (clock := _CLOCK.search(text[at:end])):
        return literal(f"{date}T{clock[1]}{clock[2] or ':00'}{clock[3] or ''}", datatype), end
    if datatype == XSD + "gYearMonth":
        date = date._replace(day=None)
    # A bare year stays a year even if the range is a date: never invent a day.
    return literal(str(date), XSD + ("date" if date.day else "gYearMonth" if date.month else "gYear")), end


def _match_number(text: str, at: int, datatype: str, unit: str, notation: Notation) -> tuple[Term, int] | None:
    money = amounts.match_money(text, at, notation)
    found = (money[0], money[2]) if money else amounts.match_number(text, at, notation)
    if not found:
        return None
    number, end = found
    if datatype in INTEGERS:
        refuse_three_decimals(text[at:end], notation)
    written = _UNIT.match(text, end)
    measure = MEASURES.get(written[1].lower()) if written else None
    if written and measure:
        end = written.end()
        if (unit and measure != unit) or (measure == "percent" != unit and datatype in INTEGERS):
            raise UnreadableValueError(f'"{text[at:end]}" is not a count of {unit or "things"}')
    elif text[end : end + 1].isascii() and text[end : end + 1].isalpha():
        return None
    if datatype in INTEGERS and (number != number.to_integral_value() or number < _LEAST.get(datatype, number)):
        raise UnreadableValueError(f"{text[at:end]} is not a whole number in the predicate's range")
    # The zero in "610.0" says how exactly it was measured.
    has_its_digits = re.sub(r"\D", "", f"{number:f}") == re.sub(r"\D", "", text[at:end])
    is_as_written = datatype not in INTEGERS and not money and has_its_digits
    return literal(f"{number:f}" if is_as_written else amounts.plain(number), datatype), end


def agree(one: Term, other: Term) -> bool:
    """Whether both literals can be true of one functional property. Amounts in different currencies always can."""
    if one.datatype in DATES and other.datatype in DATES:
        if one.datatype == other.datatype == XSD + "dateTime":
            return _instant(one.lexical) == _instant(other.lexical)
        (start, end), (other_start, other_end) = first_and_last_day(one.lexical), first_and_last_day(other.lexical)
        return start <= other_end and other_start <= end
    if one.datatype in NUMBERS and other.datatype in NUMBERS:
        return Decimal(one.lexical) == Decimal(other.lexical)
    if one.datatype == other.datatype == MONEY:
        return one.lexical == other.lexical or one.lexical[-3:] != other.lexical[-3:]
    if one.datatype == other.datatype == DURATION:
        return _durations_agree(one.lexical, other.lexical)
    return fold(one.lexical).rstrip("./") == fold(other.lexical).rstrip("./")


def _instant(lexical: str) -> datetime | str:
    """A time with no zone is taken to be in UTC, and its evidence records that assumption."""
    try:
        time = datetime.fromisoformat(lexical)
    except ValueError:
        return lexical
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def entails(one: Term, other: Term) -> bool:
    """Whether a fact with the first value makes the fact with the second true: 3 March 1995 is in 1995."""
    if one.datatype in DATES and other.datatype in DATES:
        return one.lexical.startswith(other.lexical)
    return one == other if one.datatype == MONEY else agree(one, other)


def _durations_agree(one: str, other: str) -> bool:
    (months, seconds), (more_months, fewer_seconds) = sorted(map(amounts.months_and_seconds, (one, other)))
    years, rest = divmod(more_months - months, 12)
    # A month is 28 to 31 days and a year 365 or 366, so "3 months" can be "90 days".
    return (years * 365 + rest * 28) * _DAY <= seconds - fewer_seconds <= (years * 366 + rest * 31) * _DAY


def spell(term: Term) -> str:
    """A literal as a person would read it."""
    return amounts.spell_duration(term.lexical) if term.datatype == DURATION else term.lexical
