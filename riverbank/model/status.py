"""Computes a fact's status and confidence from its evidence, conflicts and verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import prod
from typing import NamedTuple

from riverbank.model.bases import WEAK_BASES


class Status(StrEnum):
    OBSERVED = "observed"
    EXTRACTED = "extracted"
    NORMATIVE = "normative"
    INFERRED = "inferred"
    VERIFIED = "verified"
    DISPUTED = "disputed"
    PREDICTED = "predicted"
    SPECULATIVE = "speculative"
    DEPRECATED = "deprecated"


BELIEVED = (Status.VERIFIED, Status.NORMATIVE, Status.EXTRACTED, Status.INFERRED)
DOUBTFUL = (Status.DISPUTED, Status.PREDICTED, Status.SPECULATIVE)


class Modality(StrEnum):
    IS = "is"
    MUST = "must"
    SHOULD = "should"
    MAY = "may"


def modal_verb(modality: Modality, *, denied: bool) -> str:
    if not denied:
        return modality
    return "need not" if modality is Modality.MAY else f"{modality} not"


class Grade(StrEnum):
    """The strength of one piece of evidence, strongest first."""

    FIRM = "firm"
    PREDICTED = "predicted"
    SPECULATIVE = "speculative"


class Attribution(StrEnum):
    SOURCED = "sourced"
    MIXED = "mixed"
    INFERRED = "inferred"
    OPINION = "opinion"


class Level(StrEnum):
    """The confidence that a model states for a claim."""

    HIGH = "HIGH"
    MEDIUM = "MEDIUM"
    LOW = "LOW"
    SPECULATIVE = "SPECULATIVE"


_SCORES = {Level.HIGH: 0.9, Level.MEDIUM: 0.7, Level.LOW: 0.4, Level.SPECULATIVE: 0.4}


def stated_score(level: Level, attribution: Attribution) -> float:
    return round(_SCORES[level] - 0.1 * (attribution is Attribution.MIXED), 1)


def grade(
    *,
    hedged: bool,
    attribution: Attribution,
    level: Level | None,
    score: float,
    threshold: float,
    basis: str | None = None,
    is_doubted: bool = False,
) -> Grade:
    if hedged or attribution is Attribution.OPINION or level is Level.SPECULATIVE:
        return Grade.SPECULATIVE
    if score < threshold or attribution is Attribution.INFERRED or basis in WEAK_BASES or is_doubted:
        return Grade.PREDICTED
    return Grade.FIRM


class Support(NamedTuple):
    """What the status function needs of one piece of evidence."""

    source: int
    grade: Grade
    score: float
    valid_from: str | None = None
    valid_until: str | None = None
    paragraph: int | None = None


def best_support(evidence: Iterable[Support]) -> list[Support]:
    """The evidence that has the best grade present."""
    pieces = list(evidence)
    for wanted in Grade:
        if best := [piece for piece in pieces if piece.grade is wanted]:
            return best
    return []


def independent_scores(evidence: Iterable[Support]) -> list[float]:
    """The best score of each independent source. Sources that share the same paragraph count as one."""
    voices: list[tuple[set[tuple[str, int]], float]] = []
    for piece in evidence:
        marks = {("source", piece.source), *([] if piece.paragraph is None else [("paragraph", piece.paragraph)])}
        same = [voice for voice in voices if voice[0] & marks]
        voices = [voice for voice in voices if not voice[0] & marks]
        voices.append((marks.union(*(known for known, _ in same)), max([piece.score, *(score for _, score in same)])))
    return sorted(score for _, score in voices)


def confidence(evidence: Iterable[Support]) -> float:
    """The noisy-OR, over independent sources, of each one's best score within the best grade."""
    return round(1.0 - prod(1.0 - score for score in independent_scores(best_support(evidence))), 4)


@dataclass(frozen=True, slots=True)
class StatusInputs:
    """Everything that decides a fact's status. `derived` is the confidence of its live derivation, if it has one.

    What an archive states is no `evidence`, and only sets `is_archived`.
    """

    evidence: Sequence[Support] = ()
    modality: Modality = Modality.IS
    accepted: bool = False
    rejected: bool = False
    in_conflict: bool = False
    derived: float | None = None
    is_archived: bool = False

    @property
    def is_supported(self) -> bool:
        return bool(self.evidence) or self.derived is not None

    @property
    def is_firm(self) -> bool:
        return any(piece.grade is Grade.FIRM for piece in self.evidence)

    @property
    def is_open_ended(self) -> bool:
        return any(piece.valid_until is None for piece in best_support(self.evidence))

    @property
    def confidence(self) -> float:
        return confidence(self.evidence) if self.derived is None or self.is_firm else self.derived


def status(standing: StatusInputs) -> Status:
    if standing.rejected or not standing.is_supported:
        return Status.DEPRECATED
    if standing.accepted:
        return Status.VERIFIED
    if standing.in_conflict:
        return Status.DISPUTED
    if standing.is_firm:
        return Status.EXTRACTED if standing.modality is Modality.IS else Status.NORMATIVE
    if standing.derived is not None:
        return Status.INFERRED
    best = best_support(standing.evidence)[0].grade
    return Status.PREDICTED if best is Grade.PREDICTED else Status.SPECULATIVE
