"""Fits one sentence's words for a quantity into the grammar of another, or finds that they don't fit."""

import re
from typing import NamedTuple

from riverbank.model.document import Span
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.words import grammar

_NUMBER_AND_UNIT = re.compile(r"(\w+)([ -])([a-z]+?)(s?)")
_VOWEL_SOUND = re.compile(r"8|(?:11|18)(?:,\d{3})*(?!,?\d)|hour|(?!on[ec])[aeio]", re.IGNORECASE)
_ARTICLE = re.compile(r"\b(an?) $", re.IGNORECASE)
_STARTS_A_RANGE = re.compile(r"\d ?(?:to|or|[-–]) ?$|\bbetween $", re.IGNORECASE)
_INFLECTED_FOR_NUMBER = grammar.BE | grammar.HAVE | grammar.DO
_PROPER = (Dimension.DATE, Dimension.WEEKDAY, Dimension.VERSION, Dimension.MONEY)


class Phrase(NamedTuple):
    """The words of a `text` that give a quantity's value."""

    text: str
    span: Span
    quantity: Quantity

    @property
    def words(self) -> str:
        return self.text[slice(*self.span)]

    @property
    def before(self) -> str:
        return self.text[: self.span.start]

    @property
    def after(self) -> str:
        return self.text[self.span.end :]

    @property
    def next_word(self) -> str:
        return "".join(re.findall(r"^ ([^\W\d]+)", self.after)).lower()

    @property
    def is_singular(self) -> bool:
        return self.quantity.value[0] == 1 and not self.quantity.upper

    @property
    def is_attributive(self) -> bool:
        """Whether it stands before its noun, as in "a 14-day limit", "a 14 day limit" and "the weekly call"."""
        if self.quantity.dimension is Dimension.FREQUENCY:
            return self.words.isalpha() and bool(self.next_word) and self.next_word not in grammar.FUNCTION_WORDS
        found = _NUMBER_AND_UNIT.fullmatch(self.words)
        is_uninflected = self.quantity.dimension is Dimension.DURATION and not self.is_singular
        return found is not None and (found[2] == "-" or (is_uninflected and not found[4] and bool(self.next_word)))


def fitted(old: Phrase, new: Phrase) -> tuple[str, Span] | None:
    """The old text with the new value, and where that is in it."""
    words = _inflected(old, new)
    if words is None or _clashes(old, new, words):
        return None
    if not old.before or old.before.endswith("| "):
        words = words if old.words[0].islower() else words[0].upper() + words[1:]
    elif old.words[0].islower() or old.words[0].isdigit():
        is_common = new.quantity.dimension not in _PROPER and words[1:2].islower()
        words = words[0].lower() + words[1:] if is_common else words
    before = _ARTICLE.sub(lambda found: f"{found[1][0]}{'n' if _VOWEL_SOUND.match(words) else ''} ", old.before)
    return before + words + old.after, Span(len(before), len(before) + len(words))


def _inflected(old: Phrase, new: Phrase) -> str | None:
    found = _NUMBER_AND_UNIT.fullmatch(new.words)
    if old.quantity.dimension is Dimension.FREQUENCY:
        return None if old.is_attributive and not new.words.isalpha() else new.words
    if old.is_attributive:
        return f"{found[1]}{'-' if '-' in old.words else ' '}{found[3]}" if found else None
    if new.is_attributive and found:
        return f"{found[1]} {found[3]}{'' if new.is_singular else 's'}"
    return new.words


def _clashes(old: Phrase, new: Phrase, words: str) -> bool:
    """Whether the words around the old value would have to change with it."""
    previous = "".join(re.findall(r"(\w+) $", old.before)).lower()
    ours, theirs = old.quantity, new.quantity
    is_a_subject = old.next_word in _INFLECTED_FOR_NUMBER or bool(re.search(r"(?i)^$|\bthere \w+ $", old.before))
    if is_a_subject and ours.dimension in (Dimension.COUNT, Dimension.DURATION) and old.is_singular != new.is_singular:
        return True
    if previous in grammar.DETERMINERS and re.match(r"(?i)an?\b", words):
        return True
    if _STARTS_A_RANGE.search(old.before) or _STARTS_A_RANGE.search(new.before):
        return not (ours.upper and theirs.upper and old.before.endswith("between ") and " and " in words)
    if ours.dimension is Dimension.DATE:  # "on" a day, but "in" a month
        return previous in grammar.DATE_PREPOSITIONS and len(ours.value) != len(theirs.value)
    is_inflected = ours.dimension is Dimension.WEEKDAY or old.after.startswith(("'", "’"))
    return is_inflected and old.words.endswith("s") != words.endswith("s")
