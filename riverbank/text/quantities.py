"""Finds the quantities in a text, with their dimensions, units and bounds."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from riverbank.model.amounts import FOREIGN_SCALE, match_money, match_number, one_of
from riverbank.model.dates import DATE_PATTERN, Date, UnreadableValueError, match_date
from riverbank.model.numerals import EITHER_WAY, NUMERAL, Notation, notations_fitting, refuse_three_decimals
from riverbank.model.words import quantities as numerals
from riverbank.text.lemmas import ends_in_s, is_past
from riverbank.text.quantity import Dimension, Quantity, Value
from riverbank.text.quantity_bounds import AFTER, LONG_TIME, PER, WORD, with_bound, with_rates
from riverbank.text.words import units
from riverbank.text.words.grammar import FUNCTION_WORDS


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_CURRENCY = one_of((*numerals.CURRENCY_SIGNS, *numerals.CURRENCY_CODES))
_MONTH = one_of(name.capitalize() for name in numerals.MONTHS)
_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_WEEKDAY = one_of(units.WEEKDAYS)
_SPELLED = one_of((*numerals.NUMBERS, *units.HOW_OFTEN, *units.TIMES, "every", "each", "half", "a", "an", *_HOURS))
_START = re.compile(
    rf"(?<![\w./#:@=])(?<![^\W\d]-)(?:v?\d|{_CURRENCY} ?\d|{_MONTH}\b|{_WEEKDAY}s?\b|(?i:{_SPELLED})\b)"
)
_DATE = re.compile(DATE_PATTERN)
_DAY_OF_YEAR = re.compile(rf"(?:({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?|(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH}))\b")
_DAY_OF_MONTH = re.compile(r"(?<=on the )(\d\d?)(?:st|nd|rd|th)\b(?! (?!(?:day )?of\b)\w)")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?![\w%]|[.,]\d)")
_ADDRESS = re.compile(r"(?:\b\d{1,3}(?:\.\d{1,3}){3}|\blocalhost|\[::1?\]):(\d{2,5})\b")
_CLOCK = _pattern(r"(\d\d?)(?::(\d\d))?(?![\d:]) ?([ap])\.?m\b|(\d\d?):(\d\d)(?![\d:])")
_NAMED_HOUR = _pattern(rf"({one_of(_HOURS)})\b|(\d\d?) o['’]clock\b")
_WEEKDAYS = re.compile(rf"({_WEEKDAY})s?\b(?:(?: ?[-–—] ?| to | through )({_WEEKDAY})s?\b)?")
_VERSION = re.compile(r"v?(\d+(?:\.\d+){0,2})(?:\.x)?(?![\w%]|[.,]\d)")
_RANGE = _pattern(r"\s?[-–—]\s?| to | or | and ")
_TIME_UNIT = _pattern(
    rf"(?:[ -](?:(?:full|consecutive|contiguous|calendar|straight|whole|more|additional|paid|(business|work(?:ing)?))"
    rf"[ -])*({LONG_TIME}|ms)|[ -]?({LONG_TIME})|(ms|(?-i:[smhd])))\b(?!-old| old)"
)
_OTHER_UNIT = re.compile(rf"[ -]?({one_of((*units.SIZES, *units.MEASURES))}|%|percent|per cent)(?!\w)")
_EVERY = _pattern(r"(?:every|each) (other )?")
_FRACTION = _pattern(r"(?:an? |one )?((?a:half|quarter|third))(?: of an?\b| an?\b|( of)\b)")
_AND_A_HALF = _pattern(r" and a half\b")
_ARTICLE = _pattern(r"an?\b(?! hundred| thousand| million)")
_TIMES = _pattern(r" times\b| ?x\b")
_HOW_OFTEN = _pattern(rf"{one_of((*units.HOW_OFTEN, *units.TIMES))}\b")
# The leading ".*" makes the search go backwards from the end.
_LAST_WORD = re.compile(r".*(?<![\w#])([\w#]++)[`:]* ?(?:[<>=≥≤]+ ?)?`?$", re.DOTALL)
_AMOUNT = (
    rf"{NUMERAL.pattern}(?:{FOREIGN_SCALE.pattern}| ?(?i:{one_of((*numerals.SCALES, *numerals.MONEY_SCALES))})\b)?"
)
# A number with its scale, and with the other end of its range.
_FIGURES = re.compile(rf"{_AMOUNT}(?:(?: ?{_CURRENCY})?(?:{_RANGE.pattern})(?:{_CURRENCY} ?)?{_AMOUNT})?")
_SCALE = _pattern(rf" ?{one_of(numerals.SCALES)}\b")
_MARKED_NUMBER = re.compile(r"\d[.,]\d")
_PAIR = re.compile(r"\d+,(?!\d{3}$)\d+")
_CURRENCY_NEXT = re.compile(rf" ?{_CURRENCY}(?!\w)")
_YEAR_WORDS = frozenset("in since until from before after by during of year founded established".split())
_LONGEST_PHRASE, _MOST_DIGITS = 3, 24


def find_quantities(text: str, notation: Notation = Notation.POINT) -> list[Quantity]:
    """Returns the quantities in text order, omitting ambiguous ones such as 03/04/2020."""
    return [quantity for quantity in with_untyped(text, notation) if quantity.dimension is not Dimension.UNTYPED]


def with_untyped(text: str, notation: Notation) -> list[Quantity]:
    """The quantities, and the ambiguous numbers too, which would otherwise be compared as if they were words."""
    return list(_quantities(text, notation))


def depends_on(text: str, notation: Notation) -> bool:
    """Whether the text has other quantities in this notation than in English."""
    sign = EITHER_WAY if notation is Notation.UNKNOWN else _MARKED_NUMBER
    if notation is Notation.POINT or not sign.search(text):
        return False
    return _quantities(text, notation) != _quantities(text, Notation.POINT)


@lru_cache(maxsize=256)
def _quantities(text: str, notation: Notation) -> list[Quantity]:
    addresses = _ADDRESS.finditer(text) if ":" in text else ()
    found = [Quantity(*one.span(1), Dimension.PORT, (Decimal(one[1]),)) for one in addresses]
    cursor = 0
    for start in _START.finditer(text):
        if start.start() < cursor:
            continue
        try:
            quantity = _read(text, start.start(), notation)
        except UnreadableValueError:
            figures = _FIGURES.search(text, start.start())
            if not (figures and _is_ambiguous(text, figures)):
                cursor = text.find(" ", start.end()) % (len(text) + 1)
                continue
            quantity = Quantity(*figures.span(), Dimension.UNTYPED, (), spelling=figures[0])
        if quantity and all(len(part.as_tuple().digits) <= _MOST_DIGITS for part in quantity.value):
            if (figures := _FIGURES.search(text, quantity.start, quantity.end)) and EITHER_WAY.search(figures[0]):
                quantity = replace(quantity, spelling=figures[0])
            quantity = with_bound(text, quantity, cursor)
            found.append(quantity)
            cursor = quantity.end
    return sorted(with_rates(text, found), key=lambda one: one.start)


def _is_ambiguous(text: str, figures: re.Match[str]) -> bool:
    """Whether the figures have a reading as one number, which an address, a date or a long list has not."""
    if FOREIGN_SCALE.search(figures[0]):
        return True
    written = (numeral.lstrip("-−") for numeral in NUMERAL.findall(figures[0]))
    return not _DATE.match(text, figures.start()) and any(
        not digits.isdecimal() and notations_fitting(digits) for digits in written
    )


def _read(text: str, at: int, notation: Notation) -> Quantity | None:
    if _ARTICLE.match(text, at) and not (_TIME_UNIT.match(text, text.find(" ", at)) or _FRACTION.match(text, at)):
        return None  # fast path: most matches are only articles
    before = word[1] if (word := _LAST_WORD.match(text[max(at - 40, 0) : at])) else ""
    return (
        _date(text, at, before)
        or _weekday(text, at)
        or _clock(text, at)
        or _frequency(text, at, notation)
        or _amount(text, at, before, notation)
    )


def _weekday(text: str, at: int) -> Quantity | None:
    if not (found := _WEEKDAYS.match(text, at)):
        return None
    first, last = ((Decimal(units.WEEKDAYS.index(day)),) if day else None for day in found.groups())
    return Quantity(at, found.end(), Dimension.WEEKDAY, first or (), upper=last)


def _date(text: str, at: int, before: str) -> Quantity | None:
    is_a_year = _YEAR.match(text, at) and (before.lower() in _YEAR_WORDS or text[:at].endswith("(") or len(text) == 4)
    if (_DATE.match(text, at) or (is_a_year and not _has_a_unit(text, at + 4))) and (day := match_date(text, at, None)):
        return Quantity(at, day[1], Dimension.DATE, _parts(day[0]))
    if found := _DAY_OF_YEAR.match(text, at):
        month, number = numerals.MONTHS[(found[1] or found[4]).lower()], int(found[2] or found[3])
        return Quantity(at, found.end(), Dimension.DATE, (Decimal(0), Decimal(month), Decimal(number)))
    if found := _DAY_OF_MONTH.match(text, at):
        return Quantity(at, found.end(), Dimension.DAY_OF_MONTH, (Decimal(found[1]),))
    return None


def _has_a_unit(text: str, at: int) -> bool:
    return bool(_TIME_UNIT.match(text, at) or _OTHER_UNIT.match(text, at))


def _parts(day: Date) -> Value:
    return tuple(Decimal(part) for part in day if part is not None)


def _clock(text: str, at: int) -> Quantity | None:
    if named := _NAMED_HOUR.match(text, at):
        hour, unit = (_HOURS[named[1].lower()], "") if named[1] else (int(named[2]), "either")
        return Quantity(at, named.end(), Dimension.TIME_OF_DAY, (Decimal(hour), Decimal(0)), unit)
    if not (found := _CLOCK.match(text, at)):
        return None
    hour, minute = int(found[1] or found[4]), int(found[2] or found[5] or 0)
    hour = hour % 12 + 12 * (found[3].lower() == "p") if found[3] else hour
    # With no "am" or "pm", 3:00 may be either.
    unit = "" if found[3] or not found[4] or hour > 12 else "either"
    return Quantity(at, found.end(), Dimension.TIME_OF_DAY, (Decimal(hour), Decimal(minute)), unit)


def _frequency(text: str, at: int, notation: Notation) -> Quantity | None:
    if found := _HOW_OFTEN.match(text, at):
        word = found[0].lower()
        if word in units.HOW_OFTEN:
            least, most, unit = units.HOW_OFTEN[word]
            upper = (Decimal(most),) if most > least else None
            return Quantity(at, found.end(), Dimension.FREQUENCY, (Decimal(least),), unit, upper)
        return _times(text, at, found.end(), Decimal(units.TIMES[word]), notation)
    if not (every := _EVERY.match(text, at)):
        return None
    if (unit_ := _TIME_UNIT.match(text, every.end() - 1)) and not text[unit_.end() :].startswith(("'", "’")):
        return Quantity(at, unit_.end(), Dimension.FREQUENCY, (Decimal(2 if every[1] else 1),), _time_unit(unit_))
    between = _amount(text, every.end(), "", notation)
    is_time = between is not None and between.dimension is Dimension.DURATION
    return replace(between, start=at, dimension=Dimension.FREQUENCY) if between and is_time else None


def _times(text: str, start: int, end: int, times: Decimal, notation: Notation) -> Quantity | None:
    """ "Twice a year" is every six months."""
    period = _frequency(text, end + 1, notation) if text[end : end + 1] == " " else None
    if per := PER.match(text, end):
        period = Quantity(start, per.end(), Dimension.FREQUENCY, (Decimal(1),), units.TIME[per[1].lower()])
    if not (period and times):
        return None
    size, unit = period.value[0], period.unit
    if times > 1 and unit in units.MONTHS_IN:
        size, unit = size * units.MONTHS_IN[unit], "month"
    return replace(period, start=start, value=(round(size / times, 4),), unit=unit)


def _time_unit(found: re.Match[str]) -> str:
    unit = units.TIME[(found[2] or found[3] or found[4]).lower()]
    return units.BUSINESS_DAY if found[1] and unit == "day" else unit


def _amount(text: str, at: int, before: str, notation: Notation) -> Quantity | None:
    if fraction := _FRACTION.match(text, at):
        share = round(Decimal(1) / units.PARTS[fraction[1].lower()], 4)
        if fraction[2]:  # "a quarter of our users", but not "the first quarter of the year"
            is_a_share = fraction.start(1) > at or before.lower() not in ("first", "second", "last", "other", "each")
            return Quantity(at, fraction.end(1), Dimension.PERCENT, (100 * share,), "percent") if is_a_share else None
        return _measured(text, at, fraction.end(), share, only_time=True)
    if article := _ARTICLE.match(text, at):
        is_a_length = before.lower() in units.BEFORE_A_LENGTH
        return _measured(text, at, article.end(), Decimal(1), only_time=True) if is_a_length else None
    if version := _version(text, at, before, notation):
        return version
    if not (first := _one_amount(text, at, notation)):
        return None
    joint = _RANGE.match(text, first.end if first.dimension is Dimension.MONEY else _number_end(text, at, notation))
    if (
        joint
        and joint[0] == " to "
        and before.lower() == "from"
        and re.search(r"(?:ed|rose|fell|grew) (?:\w+ ){0,4}from $", text[:at])
    ):
        joint = None  # "raised from 5 to 10" is no range
    is_a_range = joint and (joint[0] != " and " or before.lower() == "between")
    if joint and is_a_range and (second := _other_end(text, joint.end(), notation)) and second.value > first.value:
        kind = first if first.dimension is Dimension.MONEY else second
        if kind.dimension in (Dimension.COUNT, Dimension.MONEY):
            refuse_three_decimals(text[at : joint.start()], notation)
        first = replace(kind, start=at, end=second.end, value=first.value, upper=second.value)
    _refuse_if_unclear(text, first, before, notation)
    if first.dimension in (Dimension.NUMBER, Dimension.COUNT) and not first.upper:
        return _counted(text, first, before)
    return first


def _refuse_if_unclear(text: str, quantity: Quantity, before: str, notation: Notation) -> None:
    """Each of "pages 2 300", "ports 80,443" and, with no unit, "3,4" may be two numbers."""
    if not (found := NUMERAL.match(text, quantity.start)) or found[0].isdecimal():
        return
    label = before.lower() if text[max(quantity.start - 2, 0) : quantity.start].strip().isalpha() else ""
    is_numbered = label.removesuffix("s") in units.NUMBERED
    has_no_unit = quantity.dimension in (Dimension.NUMBER, Dimension.COUNT)
    if has_no_unit and _PAIR.fullmatch(found[0]) and not _SCALE.match(text, found.end()):
        is_a_list = notation is not Notation.COMMA or is_numbered or _is_a_plural(label)
    else:
        is_a_list = is_numbered if " " in found[0] else label in ("port", "ports")
    if is_a_list:
        raise UnreadableValueError(f"{found[0]} may be two numbers")
    if has_no_unit and found[0].endswith("0"):  # a round count is likelier than a measurement with a spare 0
        refuse_three_decimals(text[quantity.start : quantity.end], notation)


def _is_a_plural(word: str) -> bool:
    return ends_in_s(word) and word not in FUNCTION_WORDS


def _other_end(text: str, at: int, notation: Notation) -> Quantity | None:
    """Raises UnreadableValueError if it is ambiguous, since one end of a range is not the value."""
    try:
        return _one_amount(text, at, notation)
    except UnreadableValueError:
        if (figures := _FIGURES.search(text, at)) and _is_ambiguous(text, figures):
            raise
        return None


def _number_end(text: str, at: int, notation: Notation) -> int:
    return found[1] if (found := match_number(text, at, notation)) else at


def _version(text: str, at: int, before: str, notation: Notation) -> Quantity | None:
    found = _VERSION.match(text, at)
    if (
        not found
        or _has_a_unit(text, found.end())
        or _CURRENCY_NEXT.match(text, found.end())
        or FOREIGN_SCALE.match(text, found.end())
        or before.lower() in units.NUMBERED
    ):
        return None
    dots, follows_a_name = found[1].count("."), before.isalpha() and before.lower() not in FUNCTION_WORDS
    is_marked = found[0] != found[1] or before.lower() in units.VERSIONED
    is_marked |= bool(dots) and "version" in text[max(at - 20, 0) : at].lower()
    is_bounded = bool(AFTER.match(text, found.end())) or "=" in text[max(at - 3, 0) : at]
    is_of_a_product = follows_a_name and not before.islower()
    if not (is_marked or dots == 2 or (dots and (is_bounded or is_of_a_product))):
        return None
    could_be_thousands = not is_marked and Notation.COMMA in notations_fitting(found[1])
    if could_be_thousands and not _is_still_a_version(text, found, notation, is_of_a_product=is_of_a_product):
        return None
    product = before.lower() if follows_a_name and before.lower() not in units.VERSIONED else ""
    return Quantity(at, found.end(), Dimension.VERSION, tuple(map(Decimal, found[1].split("."))), product)


def _is_still_a_version(text: str, found: re.Match[str], notation: Notation, *, is_of_a_product: bool) -> bool:
    """Tells "Jenkins 2.401" from "1.200 or more users". Raises UnreadableValueError where it can't."""
    bound = AFTER.match(text, found.end())
    noun = WORD.match(text, (bound or found).end())
    is_english, is_labelled = notation in (Notation.POINT, Notation.UNKNOWN), text.endswith(": ", 0, found.start())
    if noun and _is_a_plural(noun[1].lower()):
        return False
    if is_labelled and not (is_english and EITHER_WAY.fullmatch(found[1])):
        return False
    if is_labelled or (is_of_a_product and not is_english):
        raise UnreadableValueError(f"{found[1]} may be a version")
    return is_english and (is_of_a_product or bool(bound))


def _one_amount(text: str, at: int, notation: Notation) -> Quantity | None:
    if money := match_money(text, at, notation):
        return Quantity(at, money[2], Dimension.MONEY, (money[0],), money[1])
    if not (number := match_number(text, at, notation)):
        return None
    value, end = number
    if " and " in text[at:end] and value < 100:  # "one and two" are two numbers
        value, end = match_number(text[: text.index(" and ", at)], at) or number
    if (times := _TIMES.match(text, end)) and (frequency := _times(text, at, times.end(), value, notation)):
        return frequency
    if measured := _measured(text, at, end, value):
        return measured
    if re.match(r"\w|[./:_]\w|-\d+-", text[end : end + 8]):
        return None  # the start of an identifier, a fraction or an address
    if noun := _noun_after(text, end):
        refuse_three_decimals(text[at:end], notation)
    return Quantity(at, end, Dimension.COUNT if noun else Dimension.NUMBER, (value,), noun)


def _measured(text: str, start: int, end: int, value: Decimal, *, only_time: bool = False) -> Quantity | None:
    if time := _TIME_UNIT.match(text, end):
        half = _AND_A_HALF.match(text, time.end())
        value += Decimal("0.5") if half else 0
        return Quantity(start, (half or time).end(), Dimension.DURATION, (value,), _time_unit(time))
    if only_time or not (other := _OTHER_UNIT.match(text, end)):
        return None
    if other[1] in units.SIZES:
        return Quantity(start, other.end(), Dimension.SIZE, (value,), units.SIZES[other[1]])
    if other[1] in units.MEASURES:
        unit = units.MEASURES[other[1]]
        return Quantity(start, other.end(), Dimension(units.METRIC[unit][0]), (value,), unit)
    return Quantity(start, other.end(), Dimension.PERCENT, (value,), "percent")


def _noun_after(text: str, at: int) -> str:
    """The head of the phrase after a number, in the singular: its first plural, or else its first word."""
    phrase: list[str] = []
    while len(phrase) < _LONGEST_PHRASE and (word := WORD.match(text, at)) and word[1].lower() not in FUNCTION_WORDS:
        phrase.append(word[1].lower())
        at = word.end()
    plural = next((word for word in phrase if ends_in_s(word) or word in ("people", "children", "staff")), None)
    if plural:
        return re.sub(r"(?<=ss)es$|(?<=[sc]h)es$|(?<=x)es$|s$", "", re.sub(r"ies$", "y", plural))
    return next((word for word in phrase if not is_past(word)), "")


def _counted(text: str, number: Quantity, before: str) -> Quantity | None:
    """None for a number that is a label, a pronoun or a part of a name."""
    written = text[number.start : number.end].lower()
    if (
        "port" in text[max(number.start - 20, 0) : number.start].lower().split()[-3:]
        and number.dimension is Dimension.NUMBER
    ) or before.lower() in ("port", "ports"):
        return replace(number, dimension=Dimension.PORT, unit="")
    is_spelled = not written[0].isdigit()
    is_a_pronoun = written == "one" and before.lower() not in units.BEFORE_A_COUNT
    is_in_a_name = (
        before[:1].isupper() and not is_spelled and text[number.start - 2].isalpha() and text.find(before) > 0
    )
    if before.lower() in units.NUMBERED and text[number.start - 2].isalpha():
        return None
    return None if is_a_pronoun or is_in_a_name or (is_spelled and not number.unit and len(text) > 40) else number
