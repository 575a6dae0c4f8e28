"""Checks that a text has the kind of thing that a question asks for: a length of time, a count, a person or a name."""

import re
from functools import lru_cache

from riverbank.judge.interface import Query
from riverbank.judge.words.clause_parts import blanked
from riverbank.model.amounts import one_of
from riverbank.model.words.quantities import NUMBERS
from riverbank.text.lemmas import ends_in_s, is_past, is_verb
from riverbank.text.quantities import find_quantities
from riverbank.text.quantity import Dimension
from riverbank.text.stems import STOP_WORDS, plain_words, stems
from riverbank.text.words import nouns, units
from riverbank.text.words.questions import OFFSETS, AnswerType

_FIGURE = rf"\d|\b{one_of(NUMBERS)}\b"
_TIME = rf"\b{one_of(one for one in (*units.TIME, *units.HOW_OFTEN) if len(one) > 2)}\b"
_AGENTS = (nouns.AGENTS | nouns.OCCUPATIONS | nouns.OFFICES) - {"you", "we"}
_PLACING = r"\b(?:in|at|on|to|under|from|near)"
_NAME = r"(?<=[\w,:|] )(?-i:[A-Z])\w*|\w+(?-i:[A-Z])\w*|`[^`]+`|\w+[-_/.]\w[-\w/.]*|[\"“][^\"”]+|#\w+"
_SIGNS = {
    wanted: re.compile(pattern, re.IGNORECASE)
    for wanted, pattern in {
        AnswerType.NUMBER: _FIGURE,
        AnswerType.AMOUNT: f"{_FIGURE}|{_TIME}",
        AnswerType.TIME: rf"\d+|{_TIME}|\b(?:when|whenever|if|before|after|within|every|until|once|during|upon)\b",
        AnswerType.AGENT: rf"{_NAME}|^(?-i:[A-Z]\w+ [A-Z])\w+|\b{one_of(_AGENTS)}s?\b|\b\w{{3,}}(?:er|or|ee|one)s?\b",
        AnswerType.PLACE: rf"{_PLACING}\b",
        AnswerType.REASON: r"\b(?:because|since|so|due|reasons?|to|as|would|means|cause[sd]?)\b",
    }.items()
}
_NAMES = re.compile(rf"{_NAME}|^(?-i:[A-Z]\w+(?= (?:[A-Z]|is |are )))|\w*\d\w*")
_GIVES_A_REASON = re.compile(
    r"\b(?:because|since|so that|due to|in order to|reasons?|cause[sd])\b|, (?:so|as)\b"
    r"|\bto (?:avoid|prevent|ensure|keep|protect|reduce)\b",
    re.IGNORECASE,
)
_PLACE = re.compile(rf"{_PLACING} +(?:(?:the|an?|our|your|their) )?\W*(\w+)", re.IGNORECASE)
_OF_DURATION = re.compile(r"\bhow (?:long|often|frequently|soon|quickly|early|late|far (?:ahead|in advance))\b")
_TIMED = (Dimension.DURATION, Dimension.FREQUENCY, Dimension.DATE)
# "How long must a password be?"
_LENGTHS = (Dimension.COUNT, Dimension.LENGTH, Dimension.SIZE)
_POINTS_IN_TIME = (Dimension.DATE, Dimension.TIME_OF_DAY, Dimension.WEEKDAY, Dimension.DAY_OF_MONTH)
_ASIDE = re.compile(r"\([^()]*\)")
_OFFSET = re.compile(rf"['’s]* (?:in )?{one_of(OFFSETS)}\b")
_AMOUNT_OF = re.compile(rf"\bhow (?:much|many) (?!{one_of(STOP_WORDS)}\b)")
_OF_A_PRICE = frozenset("cost costs price charge charged fee fees".split())
_PRICES = (Dimension.MONEY, Dimension.PERCENT, Dimension.COUNT, Dimension.NUMBER)
_SHORT = 12
_NUMBERED = frozenset("version port year date number size percentage limit release code".split())


@lru_cache(maxsize=20_000)
def has_a_sign(wanted: AnswerType, text: str) -> bool:
    """A quick test, for ranking."""
    return wanted in _SIGNS and bool(_SIGNS[wanted].search(text))


def has_the_type(question: Query, text: str) -> bool | None:
    """None if anything may answer. What the question itself says doesn't count."""
    plain = plain_words(question.text)
    asked = set(stems(question.text))

    def is_new(pattern: re.Pattern[str]) -> bool:
        return any(not (own := set(stems(one))) or own - asked for one in pattern.findall(text))

    if question.wanted in (AnswerType.AMOUNT, AnswerType.NUMBER):
        found = [one for one in find_quantities(text[:2000]) if not set(stems(text[one.start : one.end])) <= asked]
        # A limit in brackets says what a word means, as in "long trips (more than 3 days)".
        asides = [aside.span() for aside in _ASIDE.finditer(text)]
        found = [one for one in found if not (one.is_strict and any(start < one.start < end for start, end in asides))]
        # A bare number is an amount only as a setting's value.
        is_a_value = len(text.split()) <= _SHORT or "default" in text.lower()
        found = [one for one in found if one.dimension is not Dimension.NUMBER or is_a_value]
        if _OF_DURATION.search(" ".join(plain)):
            kinds = [Dimension.DURATION, Dimension.NUMBER, *(_LENGTHS if "be" in plain[-2:] else ())]
            return any(one.dimension in kinds or ("long" not in plain and one.dimension in _TIMED) for one in found)
        if "much" in plain and not _OF_A_PRICE.isdisjoint(plain) and not _AMOUNT_OF.search(" ".join(plain)):
            found = [one for one in found if one.dimension in _PRICES]
        # "Once a year" doesn't say how much.
        no_amounts = (*_POINTS_IN_TIME, Dimension.FREQUENCY) if "much" in plain else _POINTS_IN_TIME
        found = [one for one in found if one.dimension not in no_amounts]
        found = [one for one in found if not _measures_another_thing(question, text[one.end :])]
        counted = set(stems(" ".join(_phrase_after(plain, ("many",)))))
        is_in_time = bool(re.search(_TIME, " ".join(counted)))
        return any(
            not counted
            or one.dimension is Dimension.NUMBER
            or (is_in_time and one.dimension in _TIMED)
            or not counted.isdisjoint(stems(text[one.start : one.end + 40]))
            for one in found
        )
    kind = _phrase_after(plain, ("which", "what"))
    if _NUMBERED.intersection(kind):
        return is_new(re.compile(r"\d[\d.]*"))
    if question.wanted in (AnswerType.TIME, AnswerType.PLACE):
        # "At least 90 days" is no place, and "$50 a day" no time.
        is_a_time = question.wanted is AnswerType.TIME
        for value in find_quantities(text[:2000]):
            if not (is_a_time and value.dimension in (*_TIMED, *_POINTS_IN_TIME, Dimension.NUMBER)):
                text = blanked(text, value.start, value.end)
    if question.wanted is AnswerType.PLACE:
        return any(set(stems(found)) - asked for found in _PLACE.findall(text))
    if question.wanted is AnswerType.REASON:
        return bool(_GIVES_A_REASON.search(text))
    if question.wanted in _SIGNS:
        return is_new(_SIGNS[question.wanted])
    return is_new(_NAMES) if asks_for_a_name(question) else None


def _measures_another_thing(question: Query, after: str) -> bool:
    """Neither "5 days of sick leave" nor "a week in advance" is how much vacation. `after` follows the amount."""
    plain = plain_words(question.text)
    if _OFFSET.match(after):
        is_counted_in_time = bool(re.search(_TIME, " ".join(_phrase_after(plain, ("many",)))))
        return not (is_counted_in_time or not OFFSETS.isdisjoint(plain) or "time" in plain)
    thing = set(stems(" ".join(_phrase_after(plain_words(after)[:4], ("of",))))) if after.startswith(" of ") else set()
    asked = set(question.shares).union(*question.synonyms.values(), *question.spellings.values())
    return bool(thing) and bool(_AMOUNT_OF.search(" ".join(plain))) and thing.isdisjoint(asked)


def asks_for_a_name(question: Query) -> bool:
    """As "which password manager" does, and "which port" or "what happens" doesn't."""
    kind = _phrase_after(plain_words(question.text), ("which", "what"))
    is_a_verb = bool(kind) and is_verb(kind[0]) and (ends_in_s(kind[0]) or is_past(kind[0]))
    is_a_noun = bool(kind) and (not is_a_verb or "which" in plain_words(question.text)[:1])
    return is_a_noun and question.wanted is AnswerType.ANYTHING and _NUMBERED.isdisjoint(kind)


def _phrase_after(plain: list[str], openers: tuple[str, ...]) -> list[str]:
    """The words from the last opener to the next stop word, as "password manager" in "which password manager do…"."""
    start = next((at + 1 for at in reversed(range(len(plain))) if plain[at] in openers), len(plain))
    end = next((at for at in range(start, len(plain)) if plain[at] in STOP_WORDS), len(plain))
    return plain[start:end][:3]
