"""Rewords a rejected statement so that it agrees with the one that won, where the words show how."""

import re
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.judge.words.frames import frames_of, proof
from riverbank.judge.words.quantities import are_comparable, can_both_hold, value_key
from riverbank.model.document import Span
from riverbank.model.statements import Difference, Form, ScopedText
from riverbank.text.quantity import Quantity

# A quantity that stands before its noun, as in "a 14-day limit".
_AS_AN_ADJECTIVE = re.compile(r"\w+-[a-z]+")
_WITH_A_UNIT = re.compile(r"(\w+) ([a-z]+?)s?")


class Side(NamedTuple):
    """A statement, and the words of it that are at issue, if those are known."""

    words: ScopedText
    span: Span | None = None

    def quantities(self) -> list[Quantity]:
        found = analyse(self.words).quantities
        return [own for own in found if self.span is None or self.span.overlaps(Span(own.start, own.end))]

    def with_words(self, span: Span, words: str) -> str:
        return self.words.text[: span.start] + words + self.words.text[span.end :]


def mended(wrong: Side, right: Side) -> str | None:
    """The wrong statement's text with the right one's value, or None if that is not certain."""
    ours, theirs = analyse(wrong.words), analyse(right.words)
    proofs = (proof(ours, theirs, key) for key in sorted(frames_of(ours).keys() & frames_of(theirs).keys()))
    proved = [found for found in proofs if found and (wrong.span is None or wrong.span.overlaps(found.one))]
    if len({found.one for found in proved}) != 1:
        return _with_the_right_quantity(wrong, right)
    kind, span, right_span = proved[0][:3]
    if kind is Difference.QUANTITY:
        return _with_the_right_quantity(wrong._replace(span=span), right._replace(span=right_span))
    if kind is Difference.NAME or wrong.words.form is Form.ROW:
        return wrong.with_words(span, right.words.text[slice(*right_span)])
    # The two have the same words but for a negation, which may change the verb too.
    return right.words.text if right.words.form is not Form.ROW else None


def differ_in_a_quantity(wrong: Side, right: Side) -> bool:
    return _rival_quantities(wrong, right) is not None


def _rival_quantities(wrong: Side, right: Side) -> tuple[Quantity, Quantity] | None:
    """The one pair that can't both hold, leaving out the values that the two share."""
    ours, theirs = wrong.quantities(), right.quantities()
    shared = set(map(value_key, ours)) & set(map(value_key, theirs))
    own, other = ([quantity for quantity in side if value_key(quantity) not in shared] for side in (ours, theirs))
    pairs = [pair for pair in product(own, other) if are_comparable(*pair)]
    return pairs[0] if len(pairs) == 1 and not can_both_hold(*pairs[0]) else None


def _with_the_right_quantity(wrong: Side, right: Side) -> str | None:
    if not (pair := _rival_quantities(wrong, right)):
        return None
    ours, theirs = pair
    span, right_span = Span(ours.start, ours.end), Span(theirs.start, theirs.end)
    # The page keeps its own words for a bound, and its own bound if the right value has none.
    if theirs.bound == "exact" or (ours.bound, ours.is_strict) == (theirs.bound, theirs.is_strict):
        span, right_span = _figure(wrong.words, ours), _figure(right.words, theirs)
    words, was = right.words.text[slice(*right_span)], wrong.words.text[slice(*span)]
    if _AS_AN_ADJECTIVE.fullmatch(was) and (found := _WITH_A_UNIT.fullmatch(words)):
        words = f"{found[1]}-{found[2]}"
    elif _AS_AN_ADJECTIVE.fullmatch(words) and _WITH_A_UNIT.fullmatch(was):
        words = words.replace("-", " ") + ("" if theirs.value[0] == 1 else "s")
    text = wrong.with_words(span, words)
    # Read as this page reads numbers, the new words must give the right value.
    mended_side = Side(wrong.words._replace(text=text), Span(span.start, span.start + len(words)))
    return text if list(map(_bare, mended_side.quantities())) == [_bare(theirs)] else None


def _figure(words: ScopedText, quantity: Quantity) -> Span:
    """The fewest of its words that give its value, which leaves out those of a bound."""
    tokens = [found.span() for found in re.finditer(r"\S+", words.text[: quantity.end]) if found.end() > quantity.start]
    edges = combinations(range(len(tokens) + 1), 2)
    spans = (Span(max(tokens[first][0], quantity.start), tokens[last - 1][1]) for first, last in edges)
    for span in sorted(spans, key=lambda own: own.end - own.start):
        alone = Analysis(words._replace(text=words.text[slice(*span)], form=Form.SENTENCE))
        if list(map(_bare, alone.quantities)) == [_bare(quantity)]:
            return span
    return Span(quantity.start, quantity.end)


def _bare(quantity: Quantity) -> object:
    return value_key(replace(quantity, bound="exact", is_strict=False))
