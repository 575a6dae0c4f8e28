"""Suspects two statements under one scope that are identical except for a word, or for several quantities."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.quantities import agree
from riverbank.judge.words.terms import term_of
from riverbank.model.document import Span
from riverbank.model.statements import CELL_BREAK, Difference, Form, Rivalry
from riverbank.text.quantity import Quantity
from riverbank.text.tokens import Kind, Token
from riverbank.text.words import grammar

# How the suspicions rank.
_OF_QUANTITIES, _OF_A_WORD = 0.9, 0.7


class Piece(NamedTuple):
    """A word, or a whole quantity or name. `key` is what it is compared by."""

    key: str
    span: Span
    quantity: Quantity | None = None
    is_name: bool = False


@lru_cache(maxsize=256)
def pieces(reading: Analysis) -> list[Piece]:
    text = reading.text
    found = [Piece(text[one.start : one.end].lower(), Span(one.start, one.end), one) for one in reading.quantities]
    for token in _flat(reading.tokens):
        is_inside = reading.quantities and reading.quantity_at(token)
        is_a_word = token.text.isalnum() or any(map(str.isalnum, token.text))
        if is_a_word and not is_inside and token.word not in grammar.ARTICLES:
            is_name = token.kind is not Kind.WORD or text[token.start - 1 : token.start] == "#"
            found.append(Piece(token.text.lower(), Span(token.start, token.end), None, is_name))
        elif is_inside and token.kind is Kind.NAME:  # "Python 3.12"
            found += [
                Piece(word.lower(), Span(token.start, token.end)) for word in re.findall(r"[^\W\d]{2,}", token.text)[:1]
            ]
    return sorted(found, key=attrgetter("span"))


def _flat(tokens: Sequence[Token]) -> list[Token]:
    return [one for token in tokens for one in (_flat(token.inner) if token.inner else (token,))]


def edits(ours: Sequence[Piece], theirs: Sequence[Piece]) -> list[tuple[Sequence[Piece], Sequence[Piece]]]:
    """The runs of pieces in which the two statements differ."""
    matcher = SequenceMatcher(None, [one.key for one in ours], [one.key for one in theirs], autojunk=False)
    return [(ours[a:b], theirs[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def changed_copy(one: Analysis, other: Analysis) -> Rivalry | None:
    """Finds a changed value between near-identical statements with one scope, as in an old and a new copy of a page."""
    if (
        one.scope != other.scope
        or not one.scope.text
        or 2 * len(one.own_terms ^ other.own_terms) > len(one.own_terms) + 10
    ):
        return None
    ours, theirs = pieces(one), pieces(other)
    changed = edits(ours, theirs) if len(ours) == len(theirs) > 1 else []
    pairs = [pair for mine, yours in changed for pair in zip(mine, yours, strict=False) if not _agree(*pair)]
    if not pairs or len(pairs) == len(ours) or any(len(mine) != len(yours) for mine, yours in changed):
        return None
    mine, yours = pairs[0]
    if one.words.form is Form.ROW and (len(pairs) > 1 or mine.span.start < one.text.find(CELL_BREAK)):
        return None  # rows about other things
    if all(a.quantity and b.quantity for a, b in pairs):
        return Rivalry(Difference.QUANTITY, mine.span, yours.span, is_sure=False, score=_OF_QUANTITIES)
    if len(pairs) > 1 or grammar.FUNCTION_WORDS & {mine.key, yours.key} or are_spellings(mine.key, yours.key):
        return None
    # Without a dictionary, a new value ("gthread" for "gevent") looks like a synonym ("quickly" for "promptly").
    kind = Difference.NAME if mine.is_name and yours.is_name else Difference.WORDING
    return Rivalry(kind, mine.span, yours.span, is_sure=False, score=_OF_A_WORD)


def are_spellings(left: str, right: str) -> bool:
    """Whether two words or names may be one thing's."""
    ours, theirs = ("".join(filter(str.isalnum, text.lower())) for text in (left, right))
    return ours in theirs or theirs in ours or term_of(left.lower()) == term_of(right.lower())


def _agree(one: Piece, other: Piece) -> bool:
    return bool(one.quantity and other.quantity and agree(one.quantity, other.quantity))


def differing_words(one: str, other: str) -> tuple[Span, Span]:
    """Each text's span without the words that both start and end with, or the whole text if nothing would remain."""
    words = [list(re.finditer(r"\S+", text)) for text in (one, other)]

    def common(ours: Iterable[re.Match[str]], theirs: Iterable[re.Match[str]]) -> int:
        return len(list(takewhile(lambda pair: pair[0][0] == pair[1][0], zip(ours, theirs, strict=False))))

    first = common(*words)
    last = common(*(reversed(own[first:]) for own in words))
    ours, theirs = (own[first : len(own) - last] or own for own in words)
    return Span(ours[0].start(), ours[-1].end()), Span(theirs[0].start(), theirs[-1].end())
