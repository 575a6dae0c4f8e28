"""Measures how much of one statement's clause another statement covers."""

from collections.abc import Iterable
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause, NameMention
from riverbank.judge.words.differences import Contrast
from riverbank.judge.words.scopes import are_contrasted
from riverbank.judge.words.terms import PLAIN, WEAK, Terms, terms_of_label
from riverbank.model.statements import Form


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
            self.lacks(name.terms) for name in self.clause.names if not _may_name_the_author(self.reading, name)
        )

    @property
    def subjects(self) -> set[frozenset[str]]:
        return {name.terms for name in self.clause.names if name.slot == "subject"}


def _may_name_the_author(reading: Analysis, name: NameMention) -> bool:
    return (
        len(name.terms) == 1
        and name.slot in ("subject", "by", "at", "owner")
        and reading.text[name.span.start].isupper()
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
            term for name in clause.names if _may_name_the_author(reading, name) for term in name.terms & lacking.keys()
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
