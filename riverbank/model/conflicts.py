"""Finds conflicts among the facts that share a subject and a predicate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from riverbank.model import literals
from riverbank.model.applicability import IN_FORCE, Applicability, Contest, contest
from riverbank.model.dates import first_and_last_day
from riverbank.model.names import fold
from riverbank.model.profile.schema import Predicate
from riverbank.model.status import Modality
from riverbank.model.terms import Term
from riverbank.model.words.names import COUNTRIES

Period = tuple[str | None, str | None]


class ConflictKind(StrEnum):
    FUNCTIONAL = "functional"
    DENIAL = "denial"
    DISJOINT = "disjoint"
    OBJECTION = "objection"
    ASSUMPTION = "assumption"
    STATEMENT = "statement"
    SUSPECTED = "suspected"


@dataclass(frozen=True, slots=True)
class Contender:
    """A firm, accepted or derived fact. `periods` holds its evidence's validity periods; None is an open end."""

    fact: int
    value: Term
    label: str
    denied: bool
    modality: Modality
    periods: frozenset[Period]
    places: frozenset[Applicability] = IN_FORCE


class Constraint(NamedTuple):
    """The constraints on one subject's values for a predicate. `disjoint` holds pairs of disjoint classes."""

    predicate: Predicate | None = None
    disjoint: frozenset[frozenset[str]] = frozenset()

    @property
    def is_exclusive(self) -> bool:
        return bool(self.disjoint or (self.predicate and self.predicate.functional))


def clash(one: Contender, other: Contender, constraint: Constraint) -> ConflictKind | None:
    modalities = {one.modality, other.modality}
    if (one.denied and other.denied) or not any(_overlap(a, b) for a in one.periods for b in other.periods):
        return None
    if not one.places == other.places == IN_FORCE and contest(one.places, other.places) is not Contest.CONFLICT:
        return None
    # Two permissions never exclude each other, nor do "may" and "need not".
    is_alike = len(modalities) == 1 and Modality.MAY not in modalities
    if one.denied or other.denied:
        stated, denial = (other, one) if one.denied else (one, other)
        same = stated.value == denial.value or (
            stated.value.kind == denial.value.kind == "literal" and literals.entails(stated.value, denial.value)
        )
        # "Must not" also excludes "should" and "may", and "must" excludes "need not".
        binds = Modality.MUST in modalities and Modality.IS not in modalities
        return ConflictKind.DENIAL if same and (is_alike or binds) else None
    if is_alike and frozenset((one.value.lexical, other.value.lexical)) in constraint.disjoint:
        return ConflictKind.DISJOINT
    predicate = constraint.predicate
    if is_alike and predicate and predicate.functional and not _agree(one, other, predicate):
        return ConflictKind.FUNCTIONAL
    return None


def find_conflicts(contenders: Sequence[Contender], constraint: Constraint) -> list[tuple[ConflictKind, list[int]]]:
    """Returns each conflict with its facts: one for each modality's conflicting values, and one for each denial."""
    stated = [contender for contender in contenders if not contender.denied]
    rivals: dict[tuple[ConflictKind, Modality], list[int]] = defaultdict(list)
    for one in stated if constraint.is_exclusive else ():
        if kind := next(filter(None, (clash(one, other, constraint) for other in stated if other is not one)), None):
            rivals[kind, one.modality].append(one.fact)
    conflicts = [(kind, facts) for (kind, _), facts in rivals.items()]
    for denial in contenders:
        if denial.denied and (against := [one.fact for one in stated if clash(one, denial, constraint)]):
            conflicts.append((ConflictKind.DENIAL, [denial.fact, *against]))
    return conflicts


def find_departures(contenders: Sequence[Contender], constraint: Constraint) -> list[tuple[int, int]]:
    """Returns a (fact, norm) pair for each fact that violates a "must" or "should" norm."""
    norms = [
        replace(one, modality=Modality.IS) for one in contenders if one.modality in (Modality.MUST, Modality.SHOULD)
    ]
    facts = [one for one in contenders if one.modality is Modality.IS]
    return [(fact.fact, norm.fact) for norm in norms for fact in facts if clash(fact, norm, constraint)]


def _agree(one: Contender, other: Contender, predicate: Predicate) -> bool:
    if one.value.kind == other.value.kind == "literal":
        return literals.agree(one.value, other.value)
    if predicate.range_kind != "place":
        return one.value == other.value
    # "Oslo" agrees with "Oslo, Norway". The text doesn't say which country a town is in, so any country agrees.
    first, second = ({part.strip() for part in fold(side.label).split(",")} for side in (one, other))
    first, second = ({part.removesuffix(" city") for part in parts} for parts in (first, second))
    if first <= second or second <= first:
        return True
    both_name_a_country = first & COUNTRIES and second & COUNTRIES
    return (first <= COUNTRIES or second <= COUNTRIES) and not both_name_a_country


def _overlap(one: Period, other: Period) -> bool:
    """Periods that only touch ("until 2019", "since 2019") don't overlap. An undated claim is about the present."""
    if one == other:
        return True
    if (None, None) in (one, other):
        return one[1] is None and other[1] is None

    def ends_before(first: Period, second: Period) -> bool:
        end = first_and_last_day(first[1])[0] if first[1] else date.max
        start = first_and_last_day(second[0])[1] if second[0] else date.min
        return end <= start

    return not ends_before(one, other) and not ends_before(other, one)
