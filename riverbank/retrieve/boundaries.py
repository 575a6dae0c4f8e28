"""Checks facts and fragments against the profiles' boundaries, and decides their normative clearance."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from riverbank.model.terms import PREFIXES, iri
from riverbank.read.reader import Reader
from riverbank.results.base import Clearance
from riverbank.results.contexts import Refusal
from riverbank.results.knowledge import Absence, Fact
from riverbank.retrieve.boundary_survey import Breach, Passage, Row, Survey
from riverbank.retrieve.token_budget import quoted
from riverbank.store.term_ids import term_id


class Ruling(NamedTuple):
    clearance: Clearance
    detail: str
    refusals: list[Refusal]


def rule(breaches: Iterable[Breach]) -> Ruling:
    """Decides the clearance. A refusing boundary that can't be evaluated also refuses, as a leak can't be undone."""
    real, doubted = [], []
    for breach in breaches:
        real += [breach.boundary] * breach.is_real
        doubted += [breach.boundary] * (not breach.is_real and breach.doubted != set())
    refusals = [Refusal(one.id, "breached", one.message) for one in real if one.refuse]
    clearance: Clearance = (
        "SUPPRESSED" if refusals else "VIOLATED" if real else "UNASSESSABLE" if doubted else "CLEARED"
    )
    refusals += [Refusal(one.id, "unassessable", one.message) for one in doubted if one.refuse]
    return Ruling(clearance, ",".join(sorted({one.id for one in real})), sorted(set(refusals), key=str))


def refusal_in_words(refusal: Refusal) -> str:
    cause = "" if refusal.kind == "breached" else ", which could not be evaluated"
    message = f" {quoted(refusal.message)}" if refusal.message else ""
    return f"Refused by the boundary {refusal.boundary}{cause}.{message}"


class Screen:
    def __init__(self, breaches: Iterable[Breach] = ()) -> None:
        self._refusing = [one for one in breaches if one.boundary.refuse]
        self.withholds_any = any(one.is_real or one.doubted != set() for one in self._refusing)

    def withholds(self, fact: Fact) -> bool:
        return any(one.doubted is None or term_id(iri(fact.iri)) in one.facts for one in self._refusing)

    def withholds_fragment(self, fragment: int) -> bool:
        return any(one.doubted is None or fragment in one.fragments | one.doubted for one in self._refusing)

    def withholds_absence(self, absence: Absence) -> bool:
        return any(
            one.doubted is None or one.boundary.predicate == absence.predicate or absence.path in one.paths
            for one in self._refusing
        )


def find_breaches(
    reader: Reader,
    facts: Collection[Fact],
    passages: Collection[Passage] = (),
    claimed: Collection[Row] = (),
    paths: Collection[str] = (),
) -> list[Breach]:
    """`claimed` adds triples to check, which need not be stored facts, and `paths` adds sources."""
    if not reader.pool.boundaries or not (facts or passages or claimed or paths):
        return []
    survey = Survey(reader, facts, passages, claimed, paths)
    unique = {boundary: {**PREFIXES, **profile.prefixes} for boundary, profile in reader.pool.boundaries}
    return [survey.breach(boundary, prefixes) for boundary, prefixes in unique.items()]
