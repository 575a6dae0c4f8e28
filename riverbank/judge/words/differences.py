"""Finds where two statements differ. A judge then decides whether they are about the same thing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause, NameMention
from riverbank.judge.words.quantities import agree, are_comparable
from riverbank.judge.words.terms import term_of, terms_of_label, terms_of_words
from riverbank.model.document import Span
from riverbank.model.statements import Difference, Scope
from riverbank.model.status import Modality
from riverbank.text.modality import Force
from riverbank.text.quantities import find_quantities
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.words import comparison, grammar

# A clause with more quantities of one dimension than this is a list or a calculation.
_MOST_OF_A_KIND = 2
_AHEAD = re.compile(r"(?:['’]s?)? (?:before|ahead|prior|in advance|notice)\b")
_A_PERIOD = re.compile(r"\b(?:the|your|their|its|our|these|every) (?:first|last|next|past|final|previous|other) $")
_SET_ONCE = terms_of_words(("default", "introduced", "latest", "added"))
_HELD = terms_of_words(comparison.HELD_BY_ONE)


class Contrast(NamedTuple):
    """A difference between two clauses. `spans` marks the differing words of each, and `apart` holds their terms."""

    kind: Difference
    one: Clause
    other: Clause
    spans: tuple[Span, Span]
    apart: frozenset[str] = frozenset()


def contrasts(one: Analysis, other: Analysis, shared: int = 0) -> Iterator[Contrast]:
    """Yields the differences between clauses that each have at least `shared` terms the other statement may match."""
    for ours, theirs in product(_worth_it(one, other, shared), _worth_it(other, one, shared)):
        yield from clause_contrasts(one, other, ours, theirs, by_cell=False)


def clause_contrasts(
    left: Analysis, right: Analysis, ours: Clause, theirs: Clause, *, by_cell: bool = True
) -> Iterator[Contrast]:
    """With `by_cell`, a value doesn't count as given because another cell of the row has it."""
    if ours.quantities and theirs.quantities:
        rivals = [theirs] if by_cell and theirs.is_labelled else right.clauses
        yield from _quantities(left, right, ours, theirs, rivals)
    if left.points_on or right.points_on:
        return
    if (kind := opposition(ours.force, theirs.force)) and _denies_the_same(ours, theirs):
        yield Contrast(kind, ours, theirs, (cue_of(ours), cue_of(theirs)))
    if ours.names and theirs.names and not (ours.force.denied or theirs.force.denied):
        yield from _names(left, right, ours, theirs)


def _worth_it(reading: Analysis, rival: Analysis, shared: int) -> list[Clause]:
    return [
        clause
        for clause in reading.clauses
        if sum(term in rival.all_terms or "_" in term for term in reading.about(clause)) >= shared
    ]


def opposition(one: Force, other: Force) -> Difference | None:
    if one.denied == other.denied:
        return None
    stated, denial = (other, one) if one.denied else (one, other)
    if denial.modality is Modality.MAY:  # "need not" excludes only a duty
        return Difference.PERMISSION if stated.modality is Modality.MUST else None
    if denial.modality is Modality.SHOULD and any(cue.word == "may" for cue in stated.cues):
        return None  # what is advised against may still be allowed
    return Difference.NEGATION if denial.modality is Modality.IS else Difference.PERMISSION


def _denies_the_same(one: Clause, other: Clause) -> bool:
    """Whether the denial covers the assertion. "Not for version 5" allows version 6, and "not all" allows some."""
    denial, stated = (one, other) if one.force.denied else (other, one)
    negations = [cue.start for cue in denial.force.cues if cue.word in grammar.NEGATIONS]
    after = {token.word for token in denial.tokens if negations and token.start > negations[-1]}
    return after.isdisjoint(("all", "every", "always", "necessarily")) and all(
        any(ours.bound == theirs.bound == "exact" and agree(ours, theirs) for theirs in stated.quantities)
        for ours in denial.quantities
    )


def cue_of(clause: Clause) -> Span:
    """The span of the clause's verb with its modality and negation cues."""
    said = [*clause.force.cues, *clause.verbs]
    return Span(min(one.start for one in said), max(one.end for one in said)) if said else clause.span


def _quantities(
    one: Analysis, other: Analysis, ours: Clause, theirs: Clause, rivals: list[Clause]
) -> Iterator[Contrast]:
    for mine, yours in product(_unmatched(one, ours, rivals), _unmatched(other, theirs, one.clauses)):
        is_one_role = bool(_AHEAD.match(one.text, mine.end)) == bool(_AHEAD.match(other.text, yours.end))
        if is_one_role and are_comparable(mine, yours) and measure_alike(ours, mine, theirs, yours):
            yield Contrast(
                Difference.QUANTITY, ours, theirs, (Span(mine.start, mine.end), Span(yours.start, yours.end))
            )


def _unmatched(reading: Analysis, clause: Clause, rivals: list[Clause]) -> Iterator[Quantity]:
    """The clause's values that no quantity in the other statement agrees with."""
    said = [quantity for part in rivals for quantity in part.quantities]
    for quantity in clause.quantities:
        kin = [one for one in clause.quantities if one.dimension is quantity.dimension]
        # "3 weeks (15 days)" is one value, and either form of it may be the one that agrees.
        forms = [one for one in kin if one is quantity or agree(one, quantity)]
        others = [one for one in said if one.dimension is quantity.dimension or len(said) == 1]
        is_met = any(agree(form, other) for form in forms for other in others)
        if len(kin) - len(forms) < _MOST_OF_A_KIND and not is_met and is_a_value(reading, clause, quantity):
            yield quantity


def is_a_value(reading: Analysis, clause: Clause, quantity: Quantity) -> bool:
    """Whether the quantity is asserted. It isn't in "not 5" or "the first two hours", or as its section's version."""
    is_a_label = quantity.dimension in (Dimension.VERSION, Dimension.DATE)
    return not (
        (clause.force.denied and quantity.bound == "exact")
        or _A_PERIOD.search(reading.text, 0, quantity.start)
        or (is_a_label and quantity.dimension in _dimensions_in(reading.scope))
        or _picks_out(clause, quantity)
    )


def _picks_out(clause: Clause, quantity: Quantity) -> bool:
    """In "Volumes under 1 TB can burst", the size says which volumes are meant."""
    is_in_subject = bool(clause.verbs) and clause.span.start < quantity.start < clause.verbs[0].start
    return is_in_subject and quantity.is_strict


@lru_cache(maxsize=4096)
def _dimensions_in(scope: Scope) -> set[Dimension]:
    return {one.dimension for label in (scope.title, *scope.headings) for one in find_quantities(label)}


def measure_alike(ours: Clause, mine: Quantity, theirs: Clause, yours: Quantity) -> bool:
    if mine.dimension is Dimension.WEEKDAY and Modality.MAY in (ours.force.modality, theirs.force.modality):
        return False  # what may be done on Mondays may be done on Fridays too
    if any(
        one.dimension is Dimension.NUMBER and not clause.is_a_bare_value
        for clause, one in ((ours, mine), (theirs, yours))
    ):
        return False
    if mine.dimension is yours.dimension is Dimension.VERSION and mine.bound == yours.bound == "exact":
        return not _SET_ONCE.isdisjoint(ours.terms.keys() & theirs.terms.keys())  # else both may be supported
    for bare, counted, clause in ((mine, yours, ours), (yours, mine, theirs)):
        if bare.dimension is Dimension.NUMBER and counted.dimension is Dimension.COUNT:
            return (
                any(term_of(counted.unit) in term.split("_") for term in clause.terms if "per" not in clause.words)
                or clause.leans
            )
    return not (mine.dimension is yours.dimension is Dimension.COUNT) or term_of(mine.unit) == term_of(yours.unit)


def _names(one: Analysis, other: Analysis, ours: Clause, theirs: Clause) -> Iterator[Contrast]:
    def unmatched(reading: Analysis, clause: Clause, rival: Analysis) -> list[NameMention]:
        """Skips a name in the page's title, or a subject in its headings: that is the topic, not a value."""
        title = terms_of_label(reading.scope.title).keys()
        return [
            name
            for name in clause.names
            if not (name.terms <= rival.all_terms or name.is_listed)
            and not name.terms <= (reading.scope_terms if name.slot == "subject" else title)
        ]

    for first, second in product(unmatched(one, ours, other), unmatched(other, theirs, one)):
        slots = {first.slot, second.slot}
        is_one_role = len(slots) == 1 or "value" in slots or slots <= {"by", "subject"} or slots <= {"in", "on", "at"}
        if slots == {"subject"}:  # two things can be hosted in one place, but two people don't lead one team
            is_one_role = all(not clause.is_passive and not _HELD.isdisjoint(clause.terms) for clause in (ours, theirs))
        if is_one_role and not (first.terms <= second.terms or second.terms <= first.terms):
            yield Contrast(Difference.NAME, ours, theirs, (first.span, second.span), first.terms | second.terms)


def is_read_from(value: str, reading: Analysis, words: Span, kind: Difference) -> bool:
    """Whether a fact's value comes from `words`, the part of a statement that differs from a conflicting one."""
    if kind is Difference.QUANTITY:
        differing = [one for one in reading.quantities if words.start <= one.start < words.end]
        written = reading.text[words.start : words.end]
        return written in value or any(
            agree(replace(one, bound="exact"), replace(other, bound="exact"))
            for one in differing
            for other in find_quantities(value)
        )
    if kind in (Difference.NEGATION, Difference.PERMISSION):
        words = next((one.span for one in reading.clauses if one.span.start <= words.start < one.span.end), words)
    own, said = terms_of_label(value).keys(), terms_of_label(reading.text[words.start : words.end]).keys()
    return bool(own and said) and (own <= said or said <= own or 2 * len(own & said) > len(own))
