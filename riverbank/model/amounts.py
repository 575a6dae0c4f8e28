"""Parses and formats numbers, money and durations."""

import re
from collections.abc import Iterable
from decimal import Decimal

from riverbank.model.dates import UnreadableValueError
from riverbank.model.numerals import Notation, match_numeral, refuse_three_decimals
from riverbank.model.words import quantities as words
from riverbank.model.words.foreign_scales import FOREIGN_SCALES, UNSPACED_SCALES


def one_of(options: Iterable[str]) -> str:
    """A regular expression that matches any of the options, longest first."""
    ordered = sorted(options, key=lambda option: (-len(option), option))
    # Unicode's rules would take "MİNUTES" for "minutes", though its lower case is in no list.
    return f"(?{'a' if all(map(str.isascii, ordered)) else ''}:{_as_a_trie(ordered)})"


def _as_a_trie(options: list[str]) -> str:
    """`re` tries every alternative in turn, so those with the same first character are grouped behind it."""
    groups: dict[str, list[str]] = {}
    for option in options:
        groups.setdefault(option[:1].casefold(), []).append(option)
    branches: list[str] = []
    for group in groups.values():
        first = group[0][:1]
        if len(group) > 1 and first.strip() and all(option[0] == first for option in group):
            branches.append(f"{re.escape(first)}(?:{_as_a_trie([option[1:] for option in group])})")
        else:
            branches += [re.escape(option).replace(r"\ ", r"(?u:\s+)") for option in group]
    return "|".join(branches)


_NUMBER_WORD = one_of([*words.NUMBERS, *words.SCALES])
_SPELLED = re.compile(
    rf"(?:{one_of(words.NUMBERS)}|a(?=\s+{one_of(words.SCALES)}))\b(?:(?:\s+and\s+|[\s-]+){_NUMBER_WORD}\b)*"
    r"(?:\s*\(\d+\))?",
    re.IGNORECASE,
)
_SCALE = re.compile(rf"\s*({one_of(words.SCALES)})\b", re.IGNORECASE)
_MONEY_SCALE = re.compile(rf"\s?({one_of(words.MONEY_SCALES)})\b", re.IGNORECASE)
FOREIGN_SCALE = re.compile(rf"\s?(?:(?i:{one_of(FOREIGN_SCALES)})(?![\w-])|[{UNSPACED_SCALES}])")
_CURRENCIES = {**words.CURRENCY_SIGNS, **{code: code for code in words.CURRENCY_CODES}}
_CURRENCY_BEFORE = re.compile(rf"({one_of(_CURRENCIES)})\s*")
# A dash may stand for no cents, as in "1.500,- €".
_CURRENCY_AFTER = re.compile(
    rf"(?:[.,][-–—]{{1,2}})?\s*({one_of(_CURRENCIES)}|(?i:{one_of(words.CURRENCY_WORDS)}))(?!\w)"
)
_TIME_UNIT = re.compile(
    rf"[\s-]*(?:(business|working)\s+|calendar\s+)?({one_of(words.TIME_UNITS)})(?![^\W\d])", re.IGNORECASE
)
_ONE = re.compile(r"(?:(?:an?|every|each|once\s+(?:a|per|every))\s+)?(?=[a-z]{3})", re.IGNORECASE)
_EVERY = re.compile(r"(?:once\s+)?every\s+", re.IGNORECASE)
_JOINT = re.compile(r"(?:,?\s+and\s+|,?\s*)(?=\d)")
_FREQUENCY = re.compile(rf"{one_of(words.FREQUENCIES)}\b", re.IGNORECASE)
_AMOUNT = r"(\d+(?:\.\d+)?)"
_ISO_DURATION = re.compile(
    rf"P(?=T?\d)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:{_AMOUNT}S)?)?\b"
)
_SMALLER_UNIT = {"Y": ("M", 12), "D": ("h", 24), "h": ("m", 60), "m": ("s", 60)}


def plain(number: Decimal) -> str:
    """Formats a number with no exponent and no trailing zeros after the point."""
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def match_number(text: str, at: int, notation: Notation = Notation.POINT) -> tuple[Decimal, int] | None:
    found = _match_number(text, at, notation)
    if found:
        _refuse_foreign_scale(text, at, found[1])
    return found


def _refuse_foreign_scale(text: str, start: int, end: int) -> None:
    if (scale := FOREIGN_SCALE.match(text, end)) and text[end - 1].isdecimal():
        raise UnreadableValueError(
            f"{text[start : scale.end()]} has a scale that is not read: write it in digits", mend=True
        )


def _match_number(text: str, at: int, notation: Notation) -> tuple[Decimal, int] | None:
    if numeral := match_numeral(text, at, notation):
        scale = _SCALE.match(text, numeral[1])
        return (numeral[0] * words.SCALES[scale[1].casefold()], scale.end()) if scale else numeral
    if found := _SPELLED.match(text, at):
        total = current = 0
        for word in re.findall(r"[^\W\d]+", found[0].casefold()):
            if word == "hundred":
                current = (current or 1) * 100
            elif word in words.SCALES:
                total, current = total + (current or 1) * words.SCALES[word], 0
            else:
                current += words.NUMBERS.get(word, 0)
        return Decimal(total + current), found.end()
    return None


def match_money(text: str, at: int, notation: Notation = Notation.POINT) -> tuple[Decimal, str, int] | None:
    """An amount, its ISO currency code, and where it ends."""
    before = _CURRENCY_BEFORE.match(text, at)
    found = _match_number(text, before.end() if before else at, notation)
    if not found:
        return None
    amount, end = found
    scale = _MONEY_SCALE.match(text, end)
    if scale and scale[1].casefold() != "mil":  # it is a thousand in Spanish and Portuguese
        amount, end = amount * words.MONEY_SCALES[scale[1].casefold()], scale.end()
    elif before:
        _refuse_foreign_scale(text, at, end)
    after = _CURRENCY_AFTER.match(text, end)
    if before or after:
        refuse_three_decimals(text[before.end() if before else at : end], notation)
    if after:
        written = " ".join(after[1].split())
        return amount, _CURRENCIES.get(written) or words.CURRENCY_WORDS[written.casefold()], after.end()
    return (amount, _CURRENCIES[before[1]], end) if before else None


def match_duration(text: str, at: int, notation: Notation = Notation.POINT) -> tuple[str, int] | None:
    """A duration in ISO 8601, and where it ends. A frequency gives its interval."""
    if found := _ISO_DURATION.match(text, at):
        return found[0], found.end()
    if found := _FREQUENCY.match(text, at):
        return words.FREQUENCIES[found[0].casefold()], found.end()
    parts: dict[str, Decimal] = {}
    end = position = every.end() if (every := _EVERY.match(text, at)) else at
    while True:
        number = match_number(text, position, notation)
        if not number and not parts and (one := _ONE.match(text, position)):
            number = Decimal(1), one.end()
        unit = _TIME_UNIT.match(text, number[1]) if number else None
        if not number or not unit or number[0] < 0:
            break
        if unit[1]:
            raise UnreadableValueError(f"{text[at : unit.end()]} is not a fixed length of time", mend=True)
        designator, size = words.TIME_UNITS[unit[2].casefold()]
        amount = number[0] * Decimal(size)
        while amount % 1 and designator in _SMALLER_UNIT:
            designator, factor = _SMALLER_UNIT[designator]
            amount *= factor
        if amount % 1 and designator != "s":
            raise UnreadableValueError(f"{text[at : unit.end()]} is not a fixed length of time")
        parts[designator] = parts.get(designator, Decimal(0)) + amount
        end = unit.end()
        if not (joint := _JOINT.match(text, end)):
            break
        position = joint.end()
    if not parts:
        return None
    days, time = ("".join(plain(parts[d]) + d.upper() for d in group if d in parts) for group in ("YMD", "hms"))
    return f"P{days}{'T' if time else ''}{time}", end


def months_and_seconds(duration: str) -> tuple[int, Decimal]:
    found = _ISO_DURATION.fullmatch(duration)
    if not found:
        raise UnreadableValueError(f"{duration} is not a duration")
    years, months, days, hours, minutes, seconds = (Decimal(part or 0) for part in found.groups())
    return int(years * 12 + months), ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def spell_duration(duration: str) -> str:
    """Spells out a duration: "P90D" becomes "90 days"."""
    found = _ISO_DURATION.fullmatch(duration)
    if not found:
        return duration
    units = zip(found.groups(), ("year", "month", "day", "hour", "minute", "second"), strict=True)
    return " ".join(f"{amount} {unit}{'' if amount == '1' else 's'}" for amount, unit in units if amount)
