"""Finds the period in which a claim holds, and detects wording that says it has ended."""

from collections.abc import Sequence
from contextlib import suppress

from riverbank.model.dates import UnreadableValueError, match_date
from riverbank.model.literals import DATES, INTEGERS
from riverbank.model.profile.schema import Predicate
from riverbank.text.lemmas import is_participle, lemma, lemmas
from riverbank.text.tokens import Kind, Token, phrase_at
from riverbank.text.words import grammar, stance
from riverbank.text.words.verbs import AUTHORING, CREATING

_LASTING = lemmas(CREATING | AUTHORING)


def period(tokens: Sequence[Token], indexes: Sequence[int]) -> tuple[str | None, str | None]:
    found: dict[str, str] = {}
    for index in indexes:
        word = tokens[index].word
        opens = word in ("since", "from", "between")
        closes = word in ("until", "till", "through") or (word in ("to", "and", "-", "–") and "from" in found)
        if (opens or closes) and (date := date_at(tokens, index + 1)):
            found.setdefault("from" if opens else "until", date)
    return found.get("from"), found.get("until")


def moment(tokens: Sequence[Token], indexes: Sequence[int], is_amount: bool) -> str | None:
    """The date at which a claim holds. "As of 2020" dates any claim.

    "In 2020" dates only an amount: for something like a marriage, it gives the start.
    """
    for index in indexes:
        word, previous = tokens[index].word, tokens[index - 1].word if index else ""
        dates = (previous, word) == ("as", "of") or (is_amount and word in ("in", "for"))
        if dates and (date := date_at(tokens, index + 1)):
            return date
    return None


def date_at(tokens: Sequence[Token], index: int) -> str | None:
    if index < len(tokens) and tokens[index].kind in (Kind.DATE, Kind.NUMBER):
        with suppress(UnreadableValueError):  # an end that can't be read is left open
            date = match_date(tokens[index].text, 0, None)
            if date and date[0].year >= 1000:
                return str(date[0])
    return None


def has_ended(
    tokens: Sequence[Token], anchor: int, leading: set[str], clause: list[int], predicate: Predicate | None
) -> bool:
    """`leading` holds the words before the value, and `clause` the indexes of the tokens relevant to the claim."""
    return bool(
        leading & grammar.FORMERLY
        or any(phrase_at(tokens, index, stance.ENDED) for index in clause)
        or (leading & stance.ORIGINALLY and not _is_lasting(tokens[anchor].word, predicate))
        or _has_changed(tokens, clause, leading, predicate)
    )


def _is_lasting(anchor: str, predicate: Predicate | None) -> bool:
    """Whether the fact stays true despite "originally", as "originally released in 1995" does."""
    return predicate is None or predicate.datatype in DATES or lemma(anchor) in _LASTING


def _has_changed(tokens: Sequence[Token], clause: list[int], leading: set[str], predicate: Predicate | None) -> bool:
    """Whether a changeable value is stated in the past tense. Someone who "was the CEO" no longer is."""
    if predicate and "had" in leading and predicate.datatype in INTEGERS:
        return True  # a count
    if predicate is None or not predicate.functional or predicate.datatype in DATES:
        return False
    if leading & stance.AT_FIRST:
        return True
    is_superseded = predicate.range_kind == "person" or any(phrase_at(tokens, at, stance.BACK_THEN) for at in clause)
    is_noun = not any(is_participle(word) for word in leading) or predicate.range_kind != "person"
    return is_superseded and is_noun and bool(leading & grammar.PAST_AUXILIARIES)
