"""Computes features from the words of two statements, for the logistic regression that scores conflicts."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause, NameMention
from riverbank.judge.words.copies import differing_words
from riverbank.judge.words.differences import Contrast, contrasts, cue_of, is_a_value, measure_alike, opposition
from riverbank.judge.words.quantities import agree, are_comparable
from riverbank.judge.words.scopes import Overlap, are_contrasted, overlap
from riverbank.judge.words.sides import Side, are_about_others, sides
from riverbank.judge.words.terms import EXCLUSIVE, PLAIN, term_of, terms_in
from riverbank.model.document import Span
from riverbank.model.statements import Difference, Form
from riverbank.model.status import Modality
from riverbank.text.quantity import Dimension, Quantity
from riverbank.text.words import comparison

Features = dict[str, float]


def possible_contrasts(one: Analysis, other: Analysis) -> Iterator[Contrast]:
    """Yields every difference that might be a conflict, including ones that the word judge would reject."""
    if not (one.clauses and other.clauses):
        return
    differing = differing_words(one.text, other.text)
    for ours, theirs in product(one.clauses, other.clauses):
        for mine, yours in product(_values(one, ours), _values(other, theirs)):
            if are_comparable(mine, yours) and not agree(mine, yours):
                spans = Span(mine.start, mine.end), Span(yours.start, yours.end)
                yield Contrast(Difference.QUANTITY, ours, theirs, spans)
        if kind := opposition(ours.force, theirs.force):
            yield Contrast(kind, ours, theirs, (cue_of(ours), cue_of(theirs)))
            continue
        for first, second in product(_own_names(ours, other), _own_names(theirs, one)):
            yield Contrast(Difference.NAME, ours, theirs, (first.span, second.span), first.terms | second.terms)
        yield Contrast(Difference.WORDING, ours, theirs, differing)


def _values(reading: Analysis, clause: Clause) -> list[Quantity]:
    """The clause's quantities, plus those in subordinate clauses and remarks that are closest to this clause."""

    def distance(rival: Clause, quantity: Quantity) -> int:
        return max(rival.span.start - quantity.end, quantity.start - rival.span.end)

    taken = {one.start for each in reading.clauses for one in each.quantities}
    loose = (one for one in reading.quantities if one.start not in taken)
    return [
        *clause.quantities,
        *(one for one in loose if min(reading.clauses, key=lambda each: distance(each, one)) is clause),
    ]


def _own_names(clause: Clause, rival: Analysis) -> list[NameMention]:
    return [name for name in clause.names if not name.terms <= rival.own_terms]


def features_of(one: Analysis, other: Analysis, contrast: Contrast) -> Features | None:
    """Returns None if the statements' scopes show that they are about different things."""
    both = mine, yours = sides(one, other, contrast)
    clauses = mine.clause, yours.clause
    least, most = sorted((mine.share, yours.share))
    lean = all(each.leans for each in clauses)
    scope = overlap(one, other, are_alike=least > 0.8, lean=lean)
    if scope is Overlap.APART:
        return None
    found: Features = {
        str(contrast.kind): 1,
        "least share": least,
        "most share": most,
        "shared": min(mine.shared, yours.shared, 6) / 3,
        "own words shared": min(sum(w for t, w in mine.clause.terms.items() if t in yours.clause.terms), 6) / 3,
        "least lacking": min(min(sum(side.lacking.values()) for side in both), 6) / 3,
        "most lacking": min(max(sum(side.lacking.values()) for side in both), 12) / 6,
        "subjects lacking": sum(side.lacks(side.clause.subject) for side in both),
        "verbs lacking": sum(side.lacks(terms_in(side.clause.verbs)) for side in both),
        "verbless": sum(not (each.verbs or each.is_labelled) for each in clauses),
        "own names": sum(side.has_own_name for side in both),
        "both own names": all(side.has_own_name for side in both),
        "own identifiers": bool(one.identifiers - other.all_terms and other.identifiers - one.all_terms),
        "shared identifier": any("_" in term for term in one.about(mine.clause).keys() & other.about(yours.clause)),
        "about others": are_about_others(mine, yours),
        "contrasted": are_contrasted(one.near(mine.clause), other.near(yours.clause), one.all_terms, other.all_terms),
        "conditions unmet": sum(1 - side.conditions_met for side in both),
        "if unmet": sum(side.clause.opens_with_if and side.conditions_met < 0.5 for side in both),
        "unless": mine.clause.unless != yours.clause.unless,
        "leaning": sum(each.leans for each in clauses),
        "both leaning": lean,
        "vague": sum(each.is_vague for each in clauses),
        "past": sum(each.is_past for each in clauses),
        "instructions": sum(each.is_instruction for each in clauses),
        "both instructions": all(each.is_instruction for each in clauses),
        "both labelled": all(each.is_labelled for each in clauses),
        "both rows": one.words.form is other.words.form is Form.ROW,
        "items": sum(side.reading.words.form is Form.ITEM for side in both),
        "inclusive": sum(not comparison.INCLUSIVE.isdisjoint(each.words) for each in clauses),
        "points on": one.points_on or other.points_on,
        "scopes unclear": scope is Overlap.UNCLEAR,
        "default": sum(term_of("default") in each.terms for each in clauses),
        "values agree": any(agree(*pair) for pair in product(one.quantities, other.quantities)),
        "strict": (contrast.kind, contrast.spans) in _strict_contrasts(one, other),
    }
    group, describe = _BY_KIND[contrast.kind]
    own = describe(mine, yours, contrast) | {"least share": least, "most share": most}
    return found | {f"{group}: {name}": value for name, value in own.items()}


@lru_cache(maxsize=1)
def _strict_contrasts(one: Analysis, other: Analysis) -> set[tuple[Difference, tuple[Span, Span]]]:
    return {(each.kind, each.spans) for each in contrasts(one, other)}


def _of_quantities(mine: Side, yours: Side, contrast: Contrast) -> Features:
    def at(side: Side, span: Span) -> Quantity:
        return next(one for one in _values(side.reading, side.clause) if one.start == span.start)

    ours, theirs = at(mine, contrast.spans[0]), at(yours, contrast.spans[1])
    pairs = (mine, ours, yours), (yours, theirs, mine)
    return {
        "subordinate": sum(own not in side.clause.quantities for side, own, _ in pairs),
        "alike": measure_alike(mine.clause, ours, yours.clause, theirs),
        "no value": sum(not is_a_value(side.reading, side.clause, own) for side, own, _ in pairs),
        "met": sum(any(agree(own, each) for each in rival.reading.quantities) for _, own, rival in pairs),
        "bare": sum(own.dimension is Dimension.NUMBER for own in (ours, theirs)),
        "label": ours.dimension in (Dimension.VERSION, Dimension.DATE),
        "same unit": ours.unit == theirs.unit != "",
        "same bound": ours.bound == theirs.bound,
        "same divisor": ours.per == theirs.per,
        "others": min(len(mine.clause.quantities) + len(yours.clause.quantities) - 2, 4) / 2,
    }


def _of_names(mine: Side, yours: Side, contrast: Contrast) -> Features:
    ours, theirs = (
        next(name for name in side.clause.names if name.span == span)
        for side, span in zip((mine, yours), contrast.spans, strict=True)
    )
    scopes = mine.reading.scope_terms | yours.reading.scope_terms
    return {
        "same slot": ours.slot == theirs.slot,
        "subjects": (ours.slot == "subject") + (theirs.slot == "subject"),
        "listed": ours.is_listed + theirs.is_listed,
        "in a scope": (ours.terms <= scopes) + (theirs.terms <= scopes),
        "overlapping": not ours.terms.isdisjoint(theirs.terms),
        "exclusive": sum(not EXCLUSIVE.isdisjoint(side.clause.terms) for side in (mine, yours)),
    }


def _of_opposites(mine: Side, yours: Side, _: Contrast) -> Features:
    denial, stated = (mine, yours) if mine.clause.force.denied else (yours, mine)
    return {
        "denial's share": denial.share,
        "denial's conditions unmet": 1 - denial.conditions_met,
        "denial's verb lacking": denial.lacks(terms_in(denial.clause.verbs)),
        "denial is short": sum(denial.clause.terms.values()) < 2 * PLAIN,
        "instruction against a fact": stated.clause.is_instruction and not denial.clause.is_instruction,
        "both rules": Modality.IS not in (denial.clause.force.modality, stated.clause.force.modality),
        "other denial": any(each.force.denied for each in stated.reading.clauses),
        "only": "only" in mine.clause.words | yours.clause.words,
    }


def _of_wording(mine: Side, yours: Side, _: Contrast) -> Features:
    clauses = mine.clause, yours.clause
    return {
        "both denied": all(each.force.denied for each in clauses),
        "quantities": sum(bool(each.quantities) for each in clauses),
        "names": sum(bool(each.names) for each in clauses),
        "other modality": mine.clause.force.modality != yours.clause.force.modality,
        "only": "only" in mine.clause.words | yours.clause.words,
        "exclusive": sum(not EXCLUSIVE.isdisjoint(each.terms) for each in clauses),
    }


_BY_KIND = {
    Difference.QUANTITY: ("quantity", _of_quantities),
    Difference.NAME: ("name", _of_names),
    Difference.NEGATION: ("denial", _of_opposites),
    Difference.PERMISSION: ("denial", _of_opposites),
    Difference.WORDING: ("wording", _of_wording),
}
