"""Finds words beside a value that are no part of its quantity, yet would make another value wrong in its place."""

import re

from riverbank.judge.words.fitting import Phrase
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.words import grammar, units

_ZONE = re.compile(r" \(?([A-Z]{1,4}T|UTC(?:[-+−][\d:]+)?|(?:[A-Z]\w+ )+[Tt]ime|local time)\b")
_MINUS = re.compile(r"(?:(?<![\w%])[-−]|\bminus )$")
_WEEKDAY = rf"(?:{'|'.join(day[:3] for day in units.WEEKDAYS)})(?:[a-z]*day|s|rs?)?\b"
_ENDS_IN_A_WEEKDAY = re.compile(rf"\b{_WEEKDAY}\.?,? (?:the )?\(?$")
_WEEKDAY_IN_BRACKETS = re.compile(rf" \((?:a )?{_WEEKDAY}")
_OPENS_A_BRACKET = re.compile(r" \((?:\S+ ){0,2}[~≈]?")
_NEXT_WORDS = re.compile(r"(?: [^\W\d]+(?:[-+−][\d:]+)?){0,2}")


def are_qualified_alike(old: Phrase, new: Phrase) -> bool:
    """Compares their signs, time zones and periods, words such as "before" and "after", and their nouns' number."""
    if bool(_MINUS.search(old.before)) != bool(_MINUS.search(new.before)):
        return False
    if old.quantity.dimension is Dimension.TIME_OF_DAY and _zone(new) not in (None, _zone(old)):
        return False
    if _period(old) and _period(new) and _period(old) != _period(new):
        return False
    if any(
        {old.next_word, new.next_word} & one and {old.next_word, new.next_word} & other for one, other in units.OPPOSED
    ):
        return False
    is_a_count = old.quantity.dimension in (Dimension.NUMBER, Dimension.COUNT) and " " not in old.words
    has_a_noun = bool(old.next_word) and old.next_word not in grammar.FUNCTION_WORDS
    return not (is_a_count and has_a_noun and old.is_singular != new.is_singular)


def is_restated(old: Phrase, quantities: list[Quantity]) -> bool:
    """As in "30 days (one month)" and "Monday, 3 May", where the other words would keep the old value."""
    if old.quantity.dimension is Dimension.DATE:
        return bool(_ENDS_IN_A_WEEKDAY.search(old.before) or _WEEKDAY_IN_BRACKETS.match(old.after))
    alike = (own for own in quantities if own.dimension is old.quantity.dimension)
    neighbours = (sorted((own, old.quantity), key=lambda quantity: quantity.start) for own in alike)
    return any(_OPENS_A_BRACKET.fullmatch(old.text[left.end : right.start]) for left, right in neighbours)


def differ_only_there(old: Phrase, new: Phrase) -> bool:
    """Whether the texts are the same but for the values and a word or two after each."""
    return old.before == new.before and _NEXT_WORDS.sub("", old.after, count=1) == _NEXT_WORDS.sub(
        "", new.after, count=1
    )


def _zone(phrase: Phrase) -> str | None:
    found = _ZONE.match(phrase.after)
    return found[1].lower() if found else None


def _period(phrase: Phrase) -> object:
    return (1, 1, phrase.quantity.per) if phrase.quantity.per else units.HOW_OFTEN.get(phrase.next_word)
