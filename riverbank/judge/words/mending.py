"""Rewords a rejected statement so that it agrees with the one that won, where the words show how."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.judge.words.fitting import Phrase, fitted
from riverbank.judge.words.frames import frames_of, proof
from riverbank.judge.words.qualifiers import are_qualified_alike, differ_only_there, is_restated
from riverbank.judge.words.quantities import are_comparable, can_both_hold, value_key
from riverbank.model.document import Span
from riverbank.model.statements import Difference, Form, ScopedText
from riverbank.text.quantity import Dimension, Quantity

_NUMERAL = re.compile(r"\d++(?:[.,]\d++)*+(?!\w)")
_ALTERNATIVE = re.compile(r",? (?:or|to) ")
_THE = re.compile(r"\b[Tt]he $")
_UNITLESS = (Dimension.NUMBER, Dimension.COUNT, Dimension.PORT)


class Side(NamedTuple):
    """A statement, and the words of it that are at issue, if those are known."""

    words: ScopedText
    span: Span | None = None

    def quantities(self) -> list[Quantity]:
        found = analyse(self.words).quantities
        return [own for own in found if self.span is None or self.span.overlaps(Span(own.start, own.end))]

    def is_only(self, quantity: Quantity) -> bool:
        return self.span is not None and quantity.start <= self.span.start and self.span.end <= quantity.end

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
    if kind is Difference.NAME:
        return _with_the_right_name(wrong, span, right.words.text, right_span)
    if wrong.words.form is Form.ROW:
        return wrong.with_words(span, right.words.text[slice(*right_span)])
    # The two have the same words but for a negation, which may change the verb too.
    return right.words.text if right.words.form is not Form.ROW else None


def with_a_value(wrong: Side, span: Span, value: str) -> str | None:
    """The text with a fact's value at `span`, or None if the words around it would have to change too."""
    right = wrong.words._replace(text=wrong.with_words(span, value))
    right_span = Span(span.start, span.start + len(value))
    for ours, theirs in product(Side(wrong.words, span).quantities(), Side(right, right_span).quantities()):
        old, new = Phrase(wrong.words.text, span, ours), Phrase(right.text, right_span, theirs)
        is_as_precise = len(ours.value) == len(theirs.value) or theirs.dimension is not Dimension.DATE
        if not (is_as_precise and are_qualified_alike(old, new)) or is_restated(old, analyse(wrong.words).quantities):
            return None
    return right.text


def _with_the_right_name(wrong: Side, span: Span, right: str, right_span: Span) -> str:
    """A name takes its article along: "in France" becomes "in the Netherlands"."""
    name = right[slice(*right_span)]
    ours, theirs = _THE.search(wrong.words.text, 0, span.start), _THE.search(right, 0, right_span.start)
    if bool(ours) == bool(theirs):
        return wrong.with_words(span, name)
    if ours:
        return wrong.with_words(Span(ours.start(), span.end), name)
    return wrong.with_words(span, f"{'the' if span.start else 'The'} {name}")


def differ_in_a_quantity(wrong: Side, right: Side) -> bool:
    pair = _differing_quantities(wrong, right)
    return pair is not None and not can_both_hold(*pair)


def _differing_quantities(wrong: Side, right: Side) -> tuple[Quantity, Quantity] | None:
    """The one pair that can be compared, leaving out the values that the two share."""
    ours, theirs = wrong.quantities(), right.quantities()
    shared = set(map(value_key, ours)) & set(map(value_key, theirs))
    own, other = ([quantity for quantity in side if value_key(quantity) not in shared] for side in (ours, theirs))
    pairs = [pair for pair in product(own, other) if are_comparable(*pair)]
    return pairs[0] if len(pairs) == 1 else None


def _with_the_right_quantity(wrong: Side, right: Side) -> str | None:
    """The page keeps its own words for a bound, so the right value must do under that bound."""
    if not (pair := _differing_quantities(wrong, right)):
        return None
    ours, theirs = pair
    # "14 days" is "within 30 days", but a verdict on just those words says that they disagree.
    if can_both_hold(ours, theirs) and not (wrong.is_only(ours) and right.is_only(theirs)):
        return None
    whole = wrong.with_words(Span(ours.start, ours.end), right.words.text[theirs.start : theirs.end])
    if whole == right.words.text and theirs.bound != "exact":
        return whole
    is_bound_alike = (ours.bound, ours.is_strict) == (theirs.bound, theirs.is_strict)
    has_no_bound = "exact" in (ours.bound, theirs.bound) and not (ours.is_strict or theirs.is_strict)
    if not (is_bound_alike or has_no_bound) or _is_an_alternative(wrong, ours) or _is_an_alternative(right, theirs):
        return None
    if ours.dimension is not theirs.dimension and not {ours.dimension, theirs.dimension} <= set(_UNITLESS):
        return None  # a bare number may be in any unit
    old = Phrase(wrong.words.text, _figure(wrong.words, ours), ours)
    new = Phrase(right.words.text, _figure(right.words, theirs), theirs)
    if is_restated(old, analyse(wrong.words).quantities):
        return None
    if not are_qualified_alike(old, new):
        return new.text if differ_only_there(old, new) else None
    wanted = replace(theirs, per=theirs.per or ours.per)
    if ours.dimension is not theirs.dimension:
        wanted = replace(ours, value=theirs.value, upper=theirs.upper)
    for span, right_span in _swaps(wrong.words, ours, right.words, theirs):
        if found := fitted(Phrase(wrong.words.text, span, ours), Phrase(right.words.text, right_span, theirs)):
            # Read as this page reads numbers, the new words must give the right value.
            read = Side(wrong.words._replace(text=found[0]), found[1]).quantities()
            if [(_bare(own), own.bound) for own in read] == [(_bare(wanted), ours.bound)] and found[
                0
            ] != wrong.words.text:
                return found[0]
    return None


def _is_an_alternative(side: Side, quantity: Quantity) -> bool:
    """As in "weekly or monthly", where neither value is the statement's."""
    text, others = side.words.text, analyse(side.words).quantities
    between = (text[min(quantity.end, own.end) : max(quantity.start, own.start)] for own in others)
    return any(map(_ALTERNATIVE.fullmatch, between))


def _swaps(wrong: ScopedText, ours: Quantity, right: ScopedText, theirs: Quantity) -> Iterator[tuple[Span, Span]]:
    """The words to replace and those to put there: the numeral alone if its unit can stay, or else the whole figure."""
    old, new = (
        list(_NUMERAL.finditer(side.text, own.start, own.end)) for side, own in ((wrong, ours), (right, theirs))
    )
    if len(old) == len(new) == 1 and (old[0][0] == "1") == (new[0][0] == "1"):
        yield Span(*old[0].span()), Span(*new[0].span())
    yield _figure(wrong, ours), _figure(right, theirs)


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
