"""Decides when a value is known to be absent, and writes the reason."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from riverbank.model.extraction import AbsenceKind
from riverbank.model.profile.schema import Predicate, Profile, Role

_WHY = {
    AbsenceKind.STATED_NONE: "The text says there is none.",
    AbsenceKind.PLACEHOLDER: "Only a placeholder stands in its place.",
    AbsenceKind.EMPTY: "Its place is empty.",
}
_WHY_OF_SECTION = {
    AbsenceKind.PLACEHOLDER: "The section is only a placeholder.",
    AbsenceKind.EMPTY: "The section is empty.",
    AbsenceKind.NO_SECTION: "There is no such section.",
}


class SourceSearched(NamedTuple):
    """One source that mentions the subject, and the first fragment that does."""

    profile: Profile
    complete: bool
    unsearched: Collection[str]
    is_topic: bool
    fragment: int

    def looked_for(self, predicate: str) -> bool:
        return predicate in self.profile.by_iri and predicate not in self.unsearched


class SeenGap(NamedTuple):
    predicate: str
    kind: AbsenceKind
    fragment: int


@dataclass(frozen=True, slots=True)
class Search:
    """Everything found about one subject, ordered by source path.

    `spoken_of` holds each predicate that had a candidate, whether or not it became a fact.
    """

    readings: Sequence[SourceSearched]
    classes: Collection[str]
    spoken_of: Collection[str]
    gaps: Sequence[SeenGap]


class Absent(NamedTuple):
    """The value was expected because of the fragment `expected_in`, and of the subject's being a `subject_class`."""

    predicate: str
    kind: AbsenceKind
    reason: str
    fragment: int
    expected_in: int
    subject_class: str | None


def find_absences(search: Search) -> list[Absent]:
    if not search.readings or not all(reading.complete for reading in search.readings):
        return []
    expected: dict[str, tuple[str | None, int, str | None]] = {}
    for reading in sorted(search.readings, key=lambda reading: not reading.is_topic):
        for rule in reading.profile.absence_rules:
            subject_class = rule.subject_class or reading.profile.by_iri[rule.predicate].domain
            if subject_class in search.classes if subject_class else reading.is_topic:
                expected.setdefault(rule.predicate, (rule.summary, reading.fragment, subject_class))
    for gap in search.gaps:
        if gap.kind is AbsenceKind.STATED_NONE:
            expected.setdefault(gap.predicate, (None, gap.fragment, None))

    absences = []
    for iri, (summary, expected_in, subject_class) in expected.items():
        if iri in search.spoken_of or not all(reading.looked_for(iri) for reading in search.readings):
            continue
        predicate = search.readings[0].profile.by_iri[iri]
        fragment = expected_in
        kind = AbsenceKind.NO_SECTION if predicate.role is Role.SECTION else AbsenceKind.NOT_STATED
        if gaps := [gap for gap in search.gaps if gap.predicate == iri]:
            _, kind, fragment = min(gaps, key=lambda gap: list(AbsenceKind).index(gap.kind))
        absences.append(Absent(iri, kind, _reason(summary, predicate, kind), fragment, expected_in, subject_class))
    return absences


def _reason(summary: str | None, predicate: Predicate, kind: AbsenceKind) -> str:
    why = {**_WHY, **_WHY_OF_SECTION} if predicate.role is Role.SECTION else _WHY
    return f"{summary or f'No {predicate.title} is given.'} {why.get(kind, '')}".strip()
