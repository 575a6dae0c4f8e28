"""Defines the status state machine, which is also loaded into the database, and finds a fact's route through it."""

from enum import StrEnum
from typing import NamedTuple

from riverbank.model.status import Status, StatusInputs, status

# The actor of a transition that inference causes.
REASONER = "inference"


class Cause(StrEnum):
    STATED = "stated in a source"
    STATED_BY_A_REVIEWER = "stated by a reviewer"
    EXTRACTION = "extraction with evidence"
    EVIDENCE_CHANGED = "evidence changed"
    CONTRADICTION = "contradiction detected"
    OBJECTED = "a reviewer objects"
    UNDERMINED = "an assumption was invalidated"
    DISPUTE_ENDED = "dispute ended"
    ACCEPTED = "a reviewer accepts"
    CONFLICT_RESOLVED = "conflict resolved"
    REJECTED = "a reviewer rejects"
    UNDONE = "verdict undone"
    SOURCE_UPDATED = "source updated"
    SOURCE_RETRACTED = "source retracted"
    SOURCE_ARCHIVED = "only an archive states it"
    SOURCE_RESTORED = "source restored"
    PROFILE_CHANGED = "profile changed"
    RENAMED = "names resolve differently"
    STILL_DERIVED = "the text is gone but the reasoner still derives it"
    DERIVED = "derived from believed facts"
    DERIVATION_LOST = "its last derivation fell"


class Edge(NamedTuple):
    """`origin` is None for the first entry in a fact's history."""

    origin: Status | None
    target: Status
    cause: Cause


_FIRM = (Status.EXTRACTED, Status.NORMATIVE)
_WEAK = (Status.PREDICTED, Status.SPECULATIVE)
_GRADED = (*_FIRM, *_WEAK)
_NOT_GRADED = (Status.OBSERVED, Status.DISPUTED, Status.VERIFIED)
_UNDISPUTED = (*_GRADED, Status.INFERRED)

_USUAL = frozenset(
    [
        Edge(None, Status.OBSERVED, Cause.STATED),
        *(Edge(Status.OBSERVED, to, Cause.EXTRACTION) for to in _GRADED),
        # A fact's modality is part of its identity, so it never moves between extracted and normative.
        *(Edge(a, b, Cause.EVIDENCE_CHANGED) for a in _GRADED for b in _GRADED if a != b and {a, b} != set(_FIRM)),
        *(Edge(at, Status.DISPUTED, Cause.CONTRADICTION) for at in _UNDISPUTED),
        *(Edge(Status.DISPUTED, to, Cause.DISPUTE_ENDED) for to in _UNDISPUTED),
        *(Edge(at, Status.VERIFIED, Cause.ACCEPTED) for at in _UNDISPUTED),
        Edge(Status.DISPUTED, Status.VERIFIED, Cause.CONFLICT_RESOLVED),
        *(Edge(Status.VERIFIED, to, Cause.UNDONE) for to in (*_UNDISPUTED, Status.DISPUTED)),
        *(Edge(at, Status.DEPRECATED, Cause.SOURCE_UPDATED) for at in (*_GRADED, Status.DISPUTED)),
        Edge(Status.VERIFIED, Status.DEPRECATED, Cause.SOURCE_RETRACTED),
        *(Edge(at, Status.DEPRECATED, Cause.REJECTED) for at in (*_UNDISPUTED, Status.DISPUTED, Status.VERIFIED)),
        *(
            Edge(at, Status.DEPRECATED, why)
            for at in (*_GRADED, Status.DISPUTED, Status.VERIFIED)
            for why in (Cause.RENAMED, Cause.PROFILE_CHANGED)
        ),
        *(
            Edge(Status.DEPRECATED, Status.OBSERVED, why)
            for why in (Cause.SOURCE_RESTORED, Cause.UNDONE, Cause.RENAMED, Cause.PROFILE_CHANGED)
        ),
        *(Edge(at, Status.INFERRED, Cause.DERIVED) for at in (None, Status.DEPRECATED, *_WEAK)),
        *(Edge(Status.INFERRED, to, Cause.DERIVATION_LOST) for to in (Status.DEPRECATED, *_WEAK)),
        Edge(Status.EXTRACTED, Status.INFERRED, Cause.STILL_DERIVED),
        Edge(Status.INFERRED, Status.EXTRACTED, Cause.EXTRACTION),
    ]
)
# `route` always names the cause of an edge into deprecated or observed.
_CAUSE = {(edge.origin, edge.target): edge.cause for edge in _USUAL}
EDGES = _USUAL.union(
    (Edge(at, Status.DISPUTED, why) for at in _UNDISPUTED for why in (Cause.OBJECTED, Cause.UNDONE)),
    (Edge(at, Status.DISPUTED, Cause.UNDERMINED) for at in _GRADED),
    (Edge(at, Status.DEPRECATED, Cause.DERIVATION_LOST) for at in (Status.DISPUTED, Status.VERIFIED)),
    [Edge(Status.VERIFIED, Status.DEPRECATED, Cause.UNDONE)],
    (Edge(at, Status.DEPRECATED, Cause.SOURCE_ARCHIVED) for at in (*_GRADED, *_NOT_GRADED)),
    (Edge(at, Status.OBSERVED, Cause.STATED_BY_A_REVIEWER) for at in (None, Status.DEPRECATED)),
    (Edge(Status.OBSERVED, to, Cause.STATED_BY_A_REVIEWER) for to in _FIRM),
)


def legal_from(origin: Status) -> str:
    """Lists the legal transitions from `origin`, for use in an error message."""
    return ", ".join(sorted(f"{edge.target} ({edge.cause})" for edge in EDGES if edge.origin is origin))


class Reasons(NamedTuple):
    """What happened to a fact, where its statuses before and after don't tell.

    `undoing` means that a verdict on it was just undone. `evidence` says why its evidence came or went, if not through
    an edit, and `dispute` why it is disputed, if not for a contradiction.
    """

    undoing: bool = False
    evidence: Cause | None = None
    dispute: Cause | None = None


def route(current: Status | None, standing: StatusInputs, reasons: Reasons) -> list[Edge]:
    """The edges from a fact's stored status to the status computed from `standing`."""
    target, (undoing, because, _) = status(standing), reasons
    if current is target:
        return []
    if standing.is_archived and not standing.is_supported and current is not Status.INFERRED:
        first = [] if current else [Edge(None, Status.OBSERVED, Cause.STATED)]
        return [*first, Edge(current or Status.OBSERVED, target, Cause.SOURCE_ARCHIVED)]
    if not standing.is_supported:
        gone = Cause.SOURCE_RETRACTED if current is Status.VERIFIED else Cause.SOURCE_UPDATED
        told = Cause.DERIVATION_LOST if current is Status.INFERRED else because
        return [Edge(current, target, told if told and Edge(current, target, told) in EDGES else gone)]

    edges: list[Edge] = []

    def move(to: Status, cause: Cause | None = None) -> Status:
        origin = edges[-1].target if edges else current
        edges.append(Edge(origin, to, cause or _CAUSE[origin, to]))
        return to

    unreviewed = status(StatusInputs(standing.evidence, standing.modality, derived=standing.derived))
    at, by_a_reviewer = current, because if because is Cause.STATED_BY_A_REVIEWER else None
    if at is Status.VERIFIED and not standing.rejected:
        # Without an undo, entity resolution moved the verdict to another fact, so this one starts afresh.
        at = move(target) if undoing else move(Status.DEPRECATED, Cause.RENAMED)
    if at in (None, Status.DEPRECATED):
        if unreviewed is not Status.INFERRED:
            back = Cause.UNDONE if undoing else Cause.RENAMED if edges else because or Cause.SOURCE_RESTORED
            move(Status.OBSERVED, by_a_reviewer or (back if at else Cause.STATED))
        at = move(unreviewed, by_a_reviewer if unreviewed in _FIRM else None)
    if at is not target:
        why = Cause.REJECTED if target is Status.DEPRECATED else reasons.dispute
        if undoing and why is Cause.OBJECTED:
            why = Cause.UNDONE  # An earlier objection stands again, and whoever undid its answer did not make it.
        move(target, why if (at, target, why) in EDGES else None)
    return edges
