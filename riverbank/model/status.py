"""The status function: from a fact's evidence, conflicts and verdicts to what we say of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import prod
from typing import NamedTuple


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


class Modality(StrEnum):
    IS = "is"
    MUST = "must"
    SHOULD = "should"
    MAY = "may"


class Grade(StrEnum):
    """How firmly one piece of evidence speaks, best first."""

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


def grade(*, hedged: bool, attribution: Attribution, level: Level | None, score: float, threshold: float) -> Grade:
    if hedged or attribution is Attribution.OPINION or level is Level.SPECULATIVE:
        return Grade.SPECULATIVE
    if score < threshold or attribution is Attribution.INFERRED:
        return Grade.PREDICTED
    return Grade.FIRM


class Support(NamedTuple):
    """What the status function needs of one piece of evidence."""

    source: int
    grade: Grade
    score: float
    valid_from: str | None = None
    valid_until: str | None = None


def best_support(evidence: Iterable[Support]) -> list[Support]:
    """The evidence of the best grade there is."""
    pieces = list(evidence)
    for wanted in Grade:
        if best := [piece for piece in pieces if piece.grade is wanted]:
            return best
    return []


def confidence(evidence: Iterable[Support]) -> float:
    """The noisy-OR, over sources, of each one's best score within the best grade."""
    scores: dict[int, float] = {}
    for piece in best_support(evidence):
        scores[piece.source] = max(piece.score, scores.get(piece.source, 0.0))
    return round(1.0 - prod(1.0 - score for score in sorted(scores.values())), 4)


@dataclass(frozen=True, slots=True)
class Standing:
    """Everything that decides a fact's status."""

    evidence: Sequence[Support] = ()
    modality: Modality = Modality.IS
    accepted: bool = False
    rejected: bool = False
    in_conflict: bool = False


def status(standing: Standing) -> Status:
    if standing.rejected or not standing.evidence:
        return Status.DEPRECATED
    if standing.accepted:
        return Status.VERIFIED
    if standing.in_conflict:
        return Status.DISPUTED
    best = best_support(standing.evidence)[0].grade
    if best is Grade.FIRM:
        return Status.EXTRACTED if standing.modality is Modality.IS else Status.NORMATIVE
    return Status.PREDICTED if best is Grade.PREDICTED else Status.SPECULATIVE
