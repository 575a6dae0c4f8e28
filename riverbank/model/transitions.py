"""The state machine, defined here once and loaded into the database, and the route a fact takes through it."""

from enum import StrEnum
from typing import NamedTuple

from riverbank.model.status import Standing, Status, status


class Cause(StrEnum):
    STATED = "stated in a source"
    EXTRACTION = "extraction with evidence"
    EVIDENCE_CHANGED = "evidence changed"
    CONTRADICTION = "contradiction detected"
    DISPUTE_ENDED = "dispute ended"
    ACCEPTED = "a reviewer accepts"
    CONFLICT_RESOLVED = "conflict resolved"
    REJECTED = "a reviewer rejects"
    UNDONE = "verdict undone"
    SOURCE_UPDATED = "source updated"
    SOURCE_RETRACTED = "source retracted"
    SOURCE_RESTORED = "source restored"
    RENAMED = "names resolve differently"
    STILL_DERIVED = "the text is gone but the reasoner still derives it"


class Edge(NamedTuple):
    """`origin` is None for the first entry in a fact's history."""

    origin: Status | None
    target: Status
    cause: Cause


_FIRM = (Status.EXTRACTED, Status.NORMATIVE)
_GRADED = (*_FIRM, Status.PREDICTED, Status.SPECULATIVE)
_UNREVIEWED = (*_GRADED, Status.DISPUTED)

EDGES = frozenset(
    [
        Edge(None, Status.OBSERVED, Cause.STATED),
        *(Edge(Status.OBSERVED, to, Cause.EXTRACTION) for to in _GRADED),
        # A fact's modality is part of its identity, so it never moves between extracted and normative.
        *(Edge(a, b, Cause.EVIDENCE_CHANGED) for a in _GRADED for b in _GRADED if a != b and {a, b} != set(_FIRM)),
        *(Edge(at, Status.DISPUTED, Cause.CONTRADICTION) for at in _FIRM),
        *(Edge(Status.DISPUTED, to, Cause.DISPUTE_ENDED) for to in _GRADED),
        *(Edge(at, Status.VERIFIED, Cause.ACCEPTED) for at in (*_GRADED, Status.INFERRED)),
        Edge(Status.DISPUTED, Status.VERIFIED, Cause.CONFLICT_RESOLVED),
        *(Edge(Status.VERIFIED, to, Cause.UNDONE) for to in _UNREVIEWED),
        *(Edge(at, Status.DEPRECATED, Cause.SOURCE_UPDATED) for at in _UNREVIEWED),
        Edge(Status.VERIFIED, Status.DEPRECATED, Cause.SOURCE_RETRACTED),
        *(
            Edge(at, Status.DEPRECATED, cause)
            for at in (*_UNREVIEWED, Status.VERIFIED)
            for cause in (Cause.REJECTED, Cause.RENAMED)
        ),
        *(
            Edge(Status.DEPRECATED, Status.OBSERVED, cause)
            for cause in (Cause.SOURCE_RESTORED, Cause.UNDONE, Cause.RENAMED)
        ),
        Edge(Status.EXTRACTED, Status.INFERRED, Cause.STILL_DERIVED),
    ]
)


def route(current: Status | None, standing: Standing, *, undoing: bool = False, renamed: bool = False) -> list[Edge]:
    """The edges from a fact's stored status to the one that its standing gives it.

    `undoing` says that a verdict was just undone, and `renamed` that the fact's names changed entity.
    """
    target = status(standing)
    if current is target:
        return []
    if not standing.evidence:
        gone = Cause.SOURCE_RETRACTED if current is Status.VERIFIED else Cause.SOURCE_UPDATED
        return [Edge(current, target, Cause.RENAMED if renamed else gone)]

    edges: list[Edge] = []

    def move(to: Status, cause: Cause) -> Status:
        edges.append(Edge(edges[-1].target if edges else current, to, cause))
        return to

    graded = status(Standing(standing.evidence, standing.modality))
    at = current
    if at is Status.VERIFIED and not standing.rejected:
        # Without an undo, the verdict has followed its names to another fact, and this one starts afresh.
        at = move(target, Cause.UNDONE) if undoing else move(Status.DEPRECATED, Cause.RENAMED)
    if at is None:
        at = move(Status.OBSERVED, Cause.STATED)
    elif at is Status.DEPRECATED:
        back = Cause.UNDONE if undoing else Cause.RENAMED if renamed or edges else Cause.SOURCE_RESTORED
        at = move(Status.OBSERVED, back)
    if at is Status.OBSERVED:
        at = move(graded, Cause.EXTRACTION)
    if at is target:
        return edges

    if target is Status.DEPRECATED:
        move(target, Cause.REJECTED)
    elif target is Status.VERIFIED:
        move(target, Cause.CONFLICT_RESOLVED if at is Status.DISPUTED else Cause.ACCEPTED)
    elif target is Status.DISPUTED:
        if at is not graded:
            move(graded, Cause.EVIDENCE_CHANGED)
        move(target, Cause.CONTRADICTION)
    else:
        move(target, Cause.DISPUTE_ENDED if at is Status.DISPUTED else Cause.EVIDENCE_CHANGED)
    return edges
