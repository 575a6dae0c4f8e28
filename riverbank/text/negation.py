"""Detects negation. The only list of negation words is in words/grammar.py."""

from collections.abc import Sequence

from riverbank.text.tokens import Token, tokenize
from riverbank.text.words.grammar import NEGATIONS

# The search tokenizer splits "don't" into "don" and "t", and leaves "cannot" whole.
AS_SEARCHED = NEGATIONS | {"t", "cannot"}


def negates_at(tokens: Sequence[Token], index: int) -> bool:
    """ "Not only", "no doubt", "no matter" and the "No," of an answer negate nothing."""
    if tokens[index].word not in NEGATIONS:
        return False
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    is_an_answer = not index and tokens[0].word == "no" and (len(tokens) == 1 or following in (",", ".", "!", "—", "-"))
    return following not in ("only", "just", "doubt", "matter") and not is_an_answer


def has_negation(plain: str) -> bool:
    """Whether the text has a negation, including inside quotations and parentheses."""
    tokens = _tokens(plain)
    return any(negates_at(tokens, index) for index in range(len(tokens)))


def _tokens(plain: str) -> list[Token]:
    return tokenize(plain.translate(str.maketrans(dict.fromkeys('"“”()[]', " "))))
