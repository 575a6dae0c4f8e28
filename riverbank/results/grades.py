"""Result types for checked claims, graded answers, replays and boundary breaches."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from typing_extensions import TypedDict

from riverbank.model.statements import JudgeName
from riverbank.results.base import Clearance, EpistemicState, Value
from riverbank.results.contexts import Context, Refusal
from riverbank.results.knowledge import Evidence, Fact, Transition


class ClaimState(StrEnum):
    """The outcome of checking a claim. The first state that applies is used."""

    COMPUTATIONALLY_BOUNDED = "COMPUTATIONALLY_BOUNDED"
    UNDETERMINED = "UNDETERMINED"
    PERCEIVED = "PERCEIVED"
    EVIDENCED_INCOMPLETE = "EVIDENCED_INCOMPLETE"
    SCOPE_BOUNDARY = "SCOPE_BOUNDARY"
    DECODED_UNARTICULATED = "DECODED_UNARTICULATED"
    DECODED = "DECODED"
    VERIFIED = "VERIFIED"
    CONTRADICTED = "CONTRADICTED"
    AMBIGUOUS = "AMBIGUOUS"
    EVIDENCED = "EVIDENCED"
    INFERRED = "INFERRED"
    UNVERIFIED_NOVEL = "UNVERIFIED_NOVEL"
    UNVERIFIED_POSSIBLE = "UNVERIFIED_POSSIBLE"
    EPISTEMIC_STATE_NEEDED = "EPISTEMIC_STATE_NEEDED"


@dataclass(frozen=True)
class Check(Value):
    """`read_as` is the parsed claim. `evidence`, `history`, `sentence` and `trace` describe the first of `facts`.

    If that is a statement, `differs` has the words that differ, the claim's and then its own, or is empty.
    """

    claim: str
    epistemic_state: ClaimState
    stage: str
    detail: str
    read_as: list[str]
    facts: list[Fact]
    evidence: list[Evidence]
    history: list[Transition]
    sentence: str | None
    trace: str | None
    normative_clearance: Clearance
    normative_detail: str
    refusals: list[Refusal]
    differs: list[str] = field(default_factory=list)
    judge: JudgeName = JudgeName.WORDS


class Problem(TypedDict):
    """`sentence` counts from 0, and is None for the answer as a whole."""

    kind: str
    sentence: int | None
    detail: str


class GradedSentence(TypedDict):
    text: str
    citations: list[int]
    facts: list[str]
    confidence: float


class ValidationInfo(TypedDict):
    """An answer with any `failures` is UNKNOWN."""

    passed: bool
    is_fallback: bool
    has_context: bool
    failures: list[Problem]
    warnings: list[Problem]
    sentences: list[GradedSentence]


@dataclass(frozen=True)
class UnsupportedSpan(Value):
    """Words of an answer that its context doesn't support. `text` is the answer from `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Assessment(Value):
    """A graded answer. `str()` returns `answer`, which holds the refusal instead if a boundary refused it."""

    answer: str
    epistemic_state: EpistemicState
    confidence_score: float
    validation_info: ValidationInfo
    normative_clearance: Clearance
    normative_detail: str
    refusals: list[Refusal]
    unsupported: list[UnsupportedSpan] = field(default_factory=list, kw_only=True)
    judge: JudgeName = field(default=JudgeName.WORDS, kw_only=True)

    def __str__(self) -> str:
        return self.answer


@dataclass(frozen=True)
class Answer(Assessment):
    """`model` is None for an answer made from the facts alone."""

    question: str
    model: str | None
    context: Context


@dataclass(frozen=True)
class Replayed(Value):
    """One extractor rerun on one fragment. Only the compile found the `lost` claims, and only the replay `gained`."""

    path: str
    line: int
    extractor: str
    model: str | None
    outcome: Literal["reproduced", "differs", "failed"]
    trace: str | None
    replayed_trace: str | None
    lost: list[str]
    gained: list[str]
    reason: str | None


@dataclass(frozen=True)
class AuditRecord(Value):
    """A boundary breach. It records fact ids and passage locations, never their text."""

    at: str
    operation: str
    boundary: str
    normative_clearance: Clearance
    facts: list[str]
    passages: list[str]
    actor: str
