"""Detects negation. The only list of negation words is in words/grammar.py."""

import re
from collections.abc import Sequence
from itertools import islice

from riverbank.text.stems import stems
from riverbank.text.tokens import Token, tokenize
from riverbank.text.words.grammar import NEGATIONS

# The search tokenizer splits "don't" into "don" and "t", and leaves "cannot" whole.
AS_SEARCHED = NEGATIONS | {"t", "cannot"}
_AVOIDING, _REACH = ("avoid", "without"), 3


def negates_at(tokens: Sequence[Token], index: int) -> bool:
    """ "Not only", "no doubt" and the "No," of an answer negate nothing."""
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    is_an_answer = not index and tokens[0].word == "no" and (len(tokens) == 1 or following in (",", ".", "!", "—", "-"))
    return tokens[index].word in NEGATIONS and following not in ("only", "just", "doubt") and not is_an_answer


def has_negation(plain: str) -> bool:
    """Whether the text has a negation, including inside quotations and parentheses."""
    tokens = _tokens(plain)
    return any(negates_at(tokens, index) for index in range(len(tokens)))


def negates_otherwise(one: str, other: str) -> bool:
    """Whether either text negates a word that the other has and doesn't negate."""
    (our_words, ours), (their_words, theirs) = _negated(one), _negated(other)
    return any(
        not scope.isdisjoint(said) and all(scope.isdisjoint(own) for own in rival)
        for scopes, said, rival in ((ours, their_words, theirs), (theirs, our_words, ours))
        for scope in scopes
    )


def _negated(text: str) -> tuple[set[str], list[set[str]]]:
    """The text's stems, and for each negation those just after it."""
    tokens = _tokens(text)
    after = (text[token.end :] for at, token in enumerate(tokens) if negates_at(tokens, at) or token.word in _AVOIDING)
    return set(stems(text)), [set(islice(stems(re.split(r"[,;:.]\s", one)[0]), _REACH)) for one in after]


def _tokens(plain: str) -> list[Token]:
    return tokenize(plain.translate(str.maketrans(dict.fromkeys('"“”()[]', " "))))
