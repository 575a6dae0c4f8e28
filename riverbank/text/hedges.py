"""Detects hedges: words that mark a claim as uncertain."""

from collections.abc import Sequence
from functools import lru_cache

from riverbank.text.lemmas import lemma, lemmas
from riverbank.text.tokens import Kind, Token, phrase_at
from riverbank.text.words import stance
from riverbank.text.words.grammar import ARTICLES, FUNCTION_WORDS, NEGATIONS, PLAIN_ADVERBS, PREPOSITIONS

_VERBS = lemmas(stance.HEDGE_VERBS)
_PHRASES = stance.HEDGE_PHRASES + stance.EXPECTATIONS
_CUES = stance.HEDGE_ADVERBS | stance.HEDGE_WORDS | stance.WEAK_MODALS | {phrase[0] for phrase in _PHRASES}
_OBSERVING = lemmas(stance.OBSERVING)
_BEFORE_CLAUSE = lemmas(stance.HEDGE_BEFORE_CLAUSE)


@lru_cache(maxsize=65536)
def _may_hedge(word: str) -> bool:
    """A quick test, which most words fail."""
    return word in _CUES or lemma(word) in _VERBS or lemma(word) in _BEFORE_CLAUSE


def hedges_at(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    word = token.word
    if not _may_hedge(word) or token.kind is not Kind.WORD:
        return False
    before = tokens[index - 1].word if index else ""
    after = [one.word for one in tokens[index + 1 : index + 5] if one.word not in PLAIN_ADVERBS] + [""] * 2
    if word == "may":
        # In capitals it is a permission; with one capital, a month or a name.
        return token.text == "may"
    if word == "possible":
        return before not in ("as", "if", "where", "when", "made", "makes") and after[0] != "to"
    if word in stance.WEAK_MODALS:
        was_observed = after[0] == "be" and lemma(after[1]) in _OBSERVING
        tells_of_the_past = was_observed or any(one.word in ("was", "were") for one in tokens)
        return not (tells_of_the_past or after[0] == "not" or any(one.word in NEGATIONS for one in tokens[:index]))
    if lemma(word) == "appear" and (after[0] == "not" or (after[0].isalpha() and after[0] not in FUNCTION_WORDS)):
        return (
            not after[0].endswith("ly") or after[1] not in PREPOSITIONS
        )  # "appears healthy", not "appeared briefly in"
    if word in stance.HEDGE_ADVERBS or word in stance.HEDGE_WORDS:
        return True
    if word == "implied":  # in "no licence is granted or implied", it is a term of law
        return after[0] == "that"
    if lemma(word) in _VERBS:
        return not (word == "doubt" and before in ("no", "without", *ARTICLES))
    if lemma(word) in _BEFORE_CLAUSE and after[0] in ("to", "that"):
        return True
    return phrase_at(tokens, index, _PHRASES) > 0


def has_hedge(tokens: Sequence[Token]) -> bool:
    return any(
        has_hedge(token.inner) if token.inner else hedges_at(tokens, index) for index, token in enumerate(tokens)
    )
