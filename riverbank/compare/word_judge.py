"""Finds conflicts between two statements from their words and typed quantities, without a model.

It reads only the two statements, so a pair's outcome never depends on what else is in the store.
"""

from collections.abc import Iterable
from typing import NamedTuple

from riverbank.compare.analysis import Analysis
from riverbank.compare.changes import change_between
from riverbank.compare.clause import Clause, NameMention
from riverbank.compare.copies import changed_copy
from riverbank.compare.differences import Contrast, contrasts
from riverbank.compare.scopes import Overlap, are_contrasted, overlap
from riverbank.compare.terms import EXCLUSIVE, PLAIN, WEAK, Terms, term_of, terms_in, terms_of_label
from riverbank.compare.twins import twin_rivalry
from riverbank.model.statements import Difference, Form, Rivalry
from riverbank.model.status import Modality
from riverbank.text.words import comparison

# The minimum weight of the terms that two clauses share, then two thresholds for the fraction that is shared.
_SHARED, _MOST, _NEARLY_ALL = 1.9, 0.65, 0.8
# A pair that misses a threshold by no more than this is reported as suspected.
_NEAR = 0.15


class Side(NamedTuple):
    """How well the other statement covers one clause's terms. `lacking` holds the terms that it doesn't have."""

    reading: Analysis
    clause: Clause
    shared: float
    share: float
    lacking: Terms
    conditions_met: float

    def lacks(self, terms: Iterable[str]) -> bool:
        return any(self.lacking.get(term, 0) >= PLAIN for term in terms)

    @property
    def has_own_name(self) -> bool:
        """Whether the clause has a name or an identifier that the other statement lacks.

        A name as the subject doesn't count, since a handbook may name its company, say "we", or omit it.
        """
        is_code = any(weight > PLAIN for weight in self.lacking.values())
        return is_code or any(
            self.lacks(name.terms) for name in self.clause.names if not _may_be_us(self.reading, name)
        )

    @property
    def subjects(self) -> set[frozenset[str]]:
        return {name.terms for name in self.clause.names if name.slot == "subject"}


def _may_be_us(reading: Analysis, name: NameMention) -> bool:
    return (
        len(name.terms) == 1
        and name.slot in ("subject", "by", "at", "owner")
        and reading.text[name.span.start].isupper()
    )


def judge(one: Analysis, other: Analysis) -> Rivalry | None:
    if Form.FIELD in (one.words.form, other.words.form) or one.text == other.text:
        return None
    if overlap(one, other) is Overlap.APART:
        return None
    if found := changed_copy(one, other) or change_between(one, other):
        return found
    if not may_be_rivals(one, other):
        return None
    rivalries = [_weigh(one, other, contrast) for contrast in contrasts(one, other, shared=2)]
    return max(
        filter(None, (*rivalries, twin_rivalry(one, other))),
        key=lambda found: (found.is_sure, found.score),
        default=None,
    )


def may_be_rivals(one: Analysis, other: Analysis) -> bool:
    """False if one is about another time, or is a table row about something that the other doesn't mention."""
    is_one_table = one.words.form is other.words.form is Form.ROW and one.scope == other.scope
    return not (one.is_elsewhen or other.is_elsewhen or is_one_table) and all(
        2 * len(row.row_key & rival.all_terms) >= len(row.row_key) or any("_" in term for term in row.row_key)
        for row, rival in ((one, other), (other, one))
    )


def sides(one: Analysis, other: Analysis, contrast: Contrast) -> tuple[Side, Side]:
    return (
        _side(one, contrast.one, other, contrast.other, contrast.apart),
        _side(other, contrast.other, one, contrast.one, contrast.apart),
    )


def _side(reading: Analysis, clause: Clause, rival: Analysis, against: Clause, apart: frozenset[str]) -> Side:
    terms = {term: weight for term, weight in reading.about(clause).items() if term not in apart}
    near = rival.near(against)
    lacking = {term: weight for term, weight in terms.items() if term not in near and not _is_spelt_out(term, rival)}
    if against.is_personal or against.is_passive:  # a handbook calls its company by name, or "we", or leaves it out
        for term in (
            term for name in clause.names if _may_be_us(reading, name) for term in name.terms & lacking.keys()
        ):
            terms[term] = lacking[term] = WEAK
    whole, asked = sum(terms.values()), sum(clause.conditions.values())
    shared = whole - sum(lacking.values())
    met = sum(weight for term, weight in clause.conditions.items() if term in rival.all_terms)
    return Side(reading, clause, shared, shared / whole if whole else 0.0, lacking, met / asked if asked else 1.0)


def _is_spelt_out(term: str, reading: Analysis) -> bool:
    """Whether prose spells out an identifier such as `max_requests`. Another identifier's parts don't count."""
    parts = term.split("_")
    if len(parts) == 1 or any("_" in one for one in reading.own_terms | reading.scope_terms):
        return False
    return 4 * sum(part not in reading.all_terms and bool(terms_of_label(part)) for part in parts) <= len(parts)


def are_about_others(mine: Side, yours: Side) -> bool:
    """Whether the clauses are about different things, judging by their tense, subjects, names and modifiers."""
    one, other = mine.reading, yours.reading
    ours, theirs = mine.clause.modifiers, yours.clause.modifiers
    subjects = [side.subjects for side in (mine, yours)]
    return (
        mine.clause.is_past != yours.clause.is_past
        or (
            all(subjects)
            and subjects[0].isdisjoint(subjects[1])
            and any(side.lacks(one) for side in (mine, yours) for one in side.subjects)
        )
        or all(side.has_own_name or any(side.lacks(name.terms) for name in side.clause.names) for side in (mine, yours))
        or any(mine.lacks(ours[head]) and yours.lacks(theirs[head]) for head in ours.keys() & theirs.keys())
        or are_contrasted(one.near(mine.clause), other.near(yours.clause), one.all_terms, other.all_terms)
    )


def _weigh(one: Analysis, other: Analysis, contrast: Contrast) -> Rivalry | None:
    mine, yours = sides(one, other, contrast)
    least, most = sorted((mine.share, yours.share))
    if min(mine.shared, yours.shared) < _SHARED or most < _MOST - _NEAR or are_about_others(mine, yours):
        return None
    if mine.lacks(mine.clause.subject) and yours.lacks(yours.clause.subject):
        return None
    rows = [side for side in (mine, yours) if side.reading.words.form is Form.ROW]
    lean = all(side.clause.leans or side in rows for side in (mine, yours))
    if any(side.share < _MOST or side.has_own_name for side in rows) or (
        lean and all(side.lacks(side.lacking) for side in (mine, yours))
    ):
        return None
    scope = overlap(one, other, are_alike=least > _NEARLY_ALL, lean=lean)
    weigh = {Difference.QUANTITY: _of_quantities, Difference.NAME: _of_names}.get(contrast.kind, _of_opposites)
    margin = weigh(mine, yours)
    if scope is Overlap.APART or margin < -_NEAR:
        return None
    # The subject of "The default is 60" is in the sentence before it, which a judge doesn't see.
    are_cut_off = all(side.clause.leans and side.clause.verbs and len(side.clause.terms) < 2 for side in (mine, yours))
    is_sure = margin >= 0 and scope is Overlap.SHARED and not are_cut_off
    if not is_sure and any(side.clause.is_vague and side.reading.words.form is Form.SENTENCE for side in (mine, yours)):
        return None
    # Two sentences that differ in nothing else contradict each other even side by side.
    is_flat = (
        least == 1 and contrast.kind is not Difference.NAME and one.words.form is other.words.form is Form.SENTENCE
    )
    is_flat &= all(
        not (side.clause.leans or side.clause.conditions or side.clause.remarks)
        and max(len(side.reading.clauses), len(side.reading.quantities)) == 1
        for side in (mine, yours)
    )
    return Rivalry(
        contrast.kind, *contrast.spans, is_sure, round(0.25 * (least + most) + 0.4 * is_sure, 2), not is_flat
    )


def _of_quantities(mine: Side, yours: Side) -> float:
    """The margin by which the match passes its thresholds. `_of_names` and `_of_opposites` return the same measure."""
    wider, narrower = sorted((mine, yours), key=lambda side: (side.share, side.clause.leans))
    if (
        narrower.clause.leans
    ):  # the clause is so short that all of it must match, and the other must not be about something else
        is_elsewhere = (
            wider.lacks(term for name in wider.clause.names for term in name.terms if name.slot == "subject")
            and wider.share < _MOST
        )
        is_elsewhere |= wider.has_own_name or wider.lacks(wider.clause.subject)
        margin = (
            -1
            if is_elsewhere
            else min(narrower.share - (0.99 if narrower.shared < 3 else _NEARLY_ALL), wider.share - 0.3)
        )
    elif wider.clause.leans:
        margin = min(narrower.share - _NEARLY_ALL, wider.share - _MOST)
    else:
        margin = min(narrower.share - (_NEARLY_ALL if narrower.shared < 2.3 else _MOST), wider.share - 0.25)
    if narrower.share == 1 and narrower.shared >= 3 and not narrower.clause.leans:
        margin = max(margin, 0)  # the other contains all of it, so the other's length doesn't matter
    if _are_of_one_setting(mine, yours):
        margin = max(margin, 0)
    # What holds under a condition may be an exception, unless the other says much the same in other words.
    is_restated = (
        narrower.share >= _NEARLY_ALL
        and narrower.shared >= 3
        and not (mine.clause.conditions and yours.clause.conditions)
    )
    is_an_exception = any(
        side.conditions_met < 0.5 and (not is_restated or side.clause.opens_with_if) for side in (mine, yours)
    )
    return min(margin, -0.01) if is_an_exception else margin


def _are_of_one_setting(mine: Side, yours: Side) -> bool:
    """Whether both give the default of the same single identifier, named in the clause or its heading."""
    about = [side.reading.about(side.clause).keys() for side in (mine, yours)]
    named = [{term for term in terms if "_" in term} for terms in about]
    return len(named[0]) == 1 and named[0] == named[1] and term_of("default") in about[0] & about[1]


def _of_names(mine: Side, yours: Side) -> float:
    clauses = mine.clause, yours.clause
    is_exclusive = not EXCLUSIVE.isdisjoint(
        mine.reading.about(mine.clause).keys() & yours.reading.about(yours.clause).keys()
    )
    is_open = any(
        not comparison.INCLUSIVE.isdisjoint(clause.words) or clause.force.modality is Modality.MAY for clause in clauses
    )
    if not is_exclusive or is_open or any(clause.is_instruction or clause.conditions for clause in clauses):
        return -1
    if any(side.has_own_name or (side.clause.leans and not side.clause.is_labelled) for side in (mine, yours)):
        return -1
    return min(max(mine.share, yours.share) - 0.99, min(mine.share, yours.share) - _MOST)


def _of_opposites(mine: Side, yours: Side) -> float:
    """A denial conflicts only with a statement that has all its terms: "not on Fridays" says nothing about Mondays."""
    denial, stated = (mine, yours) if mine.clause.force.denied else (yours, mine)
    is_a_plain_rule = stated.clause.force.modality is Modality.MAY and denial.clause.force.modality is Modality.MUST
    is_a_plain_rule &= not any(cue.word == "can" for cue in (*stated.clause.force.cues, *denial.clause.force.cues))
    for side, rival in ((denial, stated), (stated, denial)):
        clause = side.clause
        is_an_item = (
            side.reading.words.form is Form.ITEM and clause.force.modality is not Modality.IS and is_a_plain_rule
        )
        has_own_words = sum(weight for term, weight in clause.terms.items() if term not in side.lacking) >= 1.5
        if (
            clause.is_past
            or (clause.is_vague and not is_an_item and side.share < 1)
            or (clause.is_vague and rival.clause.is_vague)
            or not (clause.verbs or is_an_item or clause.is_yes_or_no)
            or not has_own_words
        ):
            return -1
        is_anyone = side is stated or any(_may_be_us(side.reading, name) for name in clause.names)
        is_of_anyone = rival.clause.is_personal or (rival is denial and rival.clause.is_passive and rival.share == 1)
        if (
            (side.lacks(clause.subject) and not (is_anyone and is_of_anyone))
            or side.has_own_name
            or "only" in clause.words - rival.clause.words
        ):
            return -1
    is_forbidden_outright = denial.clause.force.modality in (Modality.MUST, Modality.SHOULD) and denial.share == 1
    is_a_plain_rule |= is_forbidden_outright and stated.clause.force.modality in (Modality.MUST, Modality.SHOULD)
    if denial.conditions_met < _MOST or (stated.conditions_met < _MOST and not is_a_plain_rule):
        return -1
    if (stated.clause.is_instruction and not denial.clause.is_instruction) or mine.clause.unless != yours.clause.unless:
        return -1
    has_no_verb = not terms_in(denial.clause.verbs) and stated.lacks(stated.lacking) and not is_a_plain_rule
    if (
        has_no_verb
        or denial.lacks(terms_in(denial.clause.verbs))
        or (stated.lacks(terms_in(stated.clause.verbs)) and not is_a_plain_rule)
    ):
        return min(denial.share - 0.99, -0.01)
    return min(
        denial.share - (0.99 if denial.shared < 3 else 0.74), stated.share - (0.25 if is_a_plain_rule else _MOST)
    )
