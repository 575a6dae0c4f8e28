"""Detects twins: statements that differ only in a quantity or a negation. They can conflict however short they are."""

import re
from collections.abc import Iterator

from riverbank.compare.analysis import Analysis
from riverbank.compare.differences import contrasts, is_a_value, measure_alike
from riverbank.compare.quantities import are_comparable, can_both_hold
from riverbank.compare.scopes import Overlap, overlap
from riverbank.compare.terms import PLAIN, term_of
from riverbank.model.document import Span
from riverbank.model.statements import Difference, Form, Rivalry
from riverbank.text.words.comparison import ANAPHORS

_DAY_OF_THE_MONTH = re.compile(r"(?<=on the )\d\d?(?:st|nd|rd|th)\b(?! (?!of\b)\w)")


def likenesses(reading: Analysis) -> Iterator[str]:
    """Yields the statement's signatures. Twins share at least one."""
    if reading.is_elsewhen or not _stands_alone(reading):
        return
    if frame := _frame(reading):
        yield frame
    if terms := _terms(reading):
        yield terms


def twin_rivalry(one: Analysis, other: Analysis) -> Rivalry | None:
    shared = set(likenesses(one)).intersection(likenesses(other))
    found = _of_values(one, other) if _frame(one) in shared else None
    if not found and _terms(one) in shared:
        opposites = (
            each for each in contrasts(one, other) if each.kind in (Difference.NEGATION, Difference.PERMISSION)
        )
        found = next(((each.kind, *each.spans) for each in opposites), None)
    scope = overlap(one, other, are_alike=True) if found else Overlap.APART
    if not found or scope is Overlap.APART:
        return None
    return Rivalry(*found, scope is Overlap.SHARED, 0.9 if scope is Overlap.SHARED else 0.6)


def _stands_alone(reading: Analysis) -> bool:
    """Whether the statement names its subject. "The default is 60" and "It is free" need a sentence the judge lacks."""
    if reading.words.form is Form.ROW:
        return bool(reading.row_key)
    first = reading.clauses[0] if reading.clauses else None
    if (
        not first
        or reading.tokens[0].word in ANAPHORS
        or first.is_vague
        or first.is_past
        or first.is_instruction
        or not first.verbs
        or reading.points_on
    ):
        return False
    return any(weight >= PLAIN and term != term_of("default") for term, weight in first.terms.items()) and bool(
        first.subject or first.tokens[1:2] != first.verbs[:1]
    )


def _slots(reading: Analysis) -> list[Span]:
    days = (Span(*found.span()) for found in _DAY_OF_THE_MONTH.finditer(reading.text))
    spans = [Span(one.start, one.end) for one in reading.quantities]
    return sorted(spans + [day for day in days if not any(start < day.end and day.start < end for start, end in spans)])


def _frame(reading: Analysis) -> str:
    """The statement's text with its quantities masked, or "" if it has none."""
    text, slots = reading.text, _slots(reading)
    for start, end in reversed(slots):
        text = f"{text[:start]}#{text[end:]}"
    return f"{reading.scope.columns} {text.rstrip('.')}".lower() if slots else ""


def _terms(reading: Analysis) -> str:
    clause = reading.clauses[0] if len(reading.clauses) == 1 else None
    is_plain = clause and clause.subject and not (clause.conditions or clause.remarks or clause.is_labelled)
    return " ".join(sorted({*clause.terms, *clause.words & {"only", "some"}})) if clause and is_plain else ""


def _of_values(one: Analysis, other: Analysis) -> tuple[Difference, Span, Span] | None:
    """Finds the one conflicting value. Gives None if two values differ, because one may explain the other."""
    values = [
        {each.start: (clause, each) for clause in side.clauses for each in clause.quantities} for side in (one, other)
    ]
    differing = []
    for mine, yours in zip(_slots(one), _slots(other), strict=False):
        if one.text[slice(*mine)].lower() == other.text[slice(*yours)].lower():
            continue
        if mine.start in values[0] and yours.start in values[1]:
            (ours, first), (theirs, second) = values[0][mine.start], values[1][yours.start]
            is_a_rival = are_comparable(first, second) and measure_alike(ours, first, theirs, second)
            if is_a_rival and can_both_hold(first, second):
                continue
            is_a_rival &= is_a_value(one, ours, first) and is_a_value(other, theirs, second)
            is_a_rival &= not ours.verbs or mine.start > ours.verbs[0].start
        else:
            is_a_rival = bool(_DAY_OF_THE_MONTH.match(one.text, mine.start))
        differing.append((mine, yours) if is_a_rival else None)
    return (Difference.QUANTITY, *differing[0]) if len(differing) == 1 and differing[0] else None
