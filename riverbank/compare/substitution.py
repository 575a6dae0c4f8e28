"""Rewrites each of two statements with the other's value.

If the other then entails it, the two speak of the same thing, and so their different values are a conflict.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from riverbank.compare.clause import Clause
from riverbank.compare.differences import is_a_value, measure_alike
from riverbank.compare.reading import Reading
from riverbank.compare.scopes import is_only_a_genre
from riverbank.compare.values import agree, are_comparable
from riverbank.model.document import Span
from riverbank.model.statements import CELL_BREAK, Difference, Form
from riverbank.text.quantities import Dimension
from riverbank.text.words import comparing


class Mismatch(NamedTuple):
    """`spans` are the words that differ, and `fit` is that of their clauses."""

    kind: Difference
    spans: tuple[Span, Span]
    fit: float


def in_words(reading: Reading, text: str | None = None) -> str:
    """The statement, or a rewriting of it, as a sentence that a model can read alone."""
    text, scope = (reading.text if text is None else text).replace("`", ""), reading.scope
    if reading.words.form is Form.ROW:
        headers = dict(enumerate(scope.columns.split(CELL_BREAK)))
        cells = ((headers.get(at), cell) for at, cell in enumerate(text.split(CELL_BREAK)))
        text = "; ".join(f"{header}: {cell}" if header else cell for header, cell in cells if cell)
    if any(clause.leans or clause.is_vague for clause in reading.clauses[:1]):
        labels = [one for one in (scope.title, *scope.headings, *scope.lead_ins) if not is_only_a_genre(one)]
        text = f"{labels[-1].replace('`', '').rstrip(':. ')}: {text}" if labels else text
    return text


def substituted(one: Reading, other: Reading, mismatch: Mismatch) -> list[tuple[str, str]]:
    """Premises, each with the other statement as it would be with the premise's value. The longer premise is first."""
    sides = list(zip((one, other), mismatch.spans, strict=True))
    pairs = [
        (in_words(kept), in_words(changed, changed.text[:start] + kept.text[slice(*value)] + changed.text[end:]))
        for (kept, value), (changed, (start, end)) in (sides, sides[::-1])
    ]
    return sorted(pairs, key=lambda pair: (-len(pair[0]), pair))


def fit(one: Reading, ours: Clause, other: Reading, theirs: Clause) -> float:
    """The larger share of one clause's terms that the other statement has."""

    def share(reading: Reading, clause: Clause, rival: Reading) -> float:
        terms = reading.about(clause)
        return sum(weight for term, weight in terms.items() if term in rival.all_terms) / (sum(terms.values()) + 0.5)

    return max(share(one, ours, other), share(other, theirs, one))


def differing_values(one: Reading, other: Reading) -> Iterator[Mismatch]:
    """More than the word judge would take for rivals, as a model will tell whether they have one role."""
    for ours, theirs in product(one.clauses, other.clauses):
        if ours.is_past != theirs.is_past:
            continue
        for mine, yours in product(ours.quantities, theirs.quantities):
            if (
                are_comparable(mine, yours)
                and {mine.dimension, yours.dimension} != {Dimension.NUMBER}
                and (mine.dimension is not Dimension.VERSION or measure_alike(ours, mine, theirs, yours))
                and not any(agree(mine, each) for each in theirs.quantities)
                and not any(agree(yours, each) for each in ours.quantities)
                and is_a_value(one, ours, mine)
                and is_a_value(other, theirs, yours)
            ):
                spans = Span(mine.start, mine.end), Span(yours.start, yours.end)
                yield Mismatch(Difference.QUANTITY, spans, fit(one, ours, other, theirs))
        if ours.force.denied or theirs.force.denied or bool(ours.conditions) != bool(theirs.conditions):
            continue
        # A name in a scope is what a page is about, and no value.
        if not comparing.INCLUSIVE.isdisjoint(ours.words | theirs.words):
            continue
        known = one.scope_terms | other.scope_terms
        names = (
            [name for name in clause.names if not (name.is_listed or name.terms <= rival.own_terms | known)]
            for clause, rival in ((ours, other), (theirs, one))
        )
        for first, second in product(*names):
            yield Mismatch(Difference.NAME, (first.span, second.span), fit(one, ours, other, theirs))
