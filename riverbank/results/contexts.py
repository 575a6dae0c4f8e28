"""Result types for a retrieved context and its parts: passages, citations, assumptions, refusals and procedures."""

from dataclasses import dataclass, field
from typing import Literal

from riverbank.model.metadata import Standing
from riverbank.model.statements import JudgeName
from riverbank.results.base import Clearance, EpistemicState, Value
from riverbank.results.knowledge import Absence, Conflict, Fact


@dataclass(frozen=True)
class Passage(Value):
    """`text` is the excerpt of a fragment that is shown. `caution` warns that it is in doubt or not in force.

    `line` is that of its best sentence. `score` is from 0 to 1, and higher for a better match. It is no probability.
    """

    path: str
    line: int
    title: str
    text: str
    caution: str | None
    score: float = 0.0


@dataclass(frozen=True)
class Citation(Value):
    """A numbered citation in a context. `text` is the quote, the passage or the absence, as it is shown.

    `reservation` says why the text can't settle the question, as "is archived" does, and is None if it can.
    `links` are the addresses that a passage's answer points to.
    """

    number: int
    kind: Literal["fact", "passage", "absence"]
    path: str
    line: int
    text: str
    facts: list[str]
    caution: str | None
    stale: bool
    fragment: str | None = None
    standing: Standing = Standing.CURRENT
    edition: str | None = None
    date: str | None = None
    owner: str | None = None
    url: str | None = None
    reservation: str | None = None
    links: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Assumed(Value):
    """An assumption, with the ids of the facts in a context that rest on it."""

    id: str
    text: str
    impact: str | None
    status: str
    facts: list[str]


@dataclass(frozen=True)
class Refusal(Value):
    """A notice that replaces the content that a boundary withholds."""

    boundary: str
    kind: Literal["breached", "unassessable"]
    message: str | None


@dataclass(frozen=True)
class Procedure(Value):
    """The ids of the steps or commands under one heading, in source order. `left_out` counts those cut from the end."""

    heading: str
    steps: list[str]
    left_out: int


@dataclass(frozen=True)
class QuestionPart(Value):
    """One of the things that a question asks, with the numbers of the citations that answer it or may."""

    question: str
    epistemic_state: EpistemicState
    citations: list[int]


@dataclass(frozen=True)
class Context(Value):
    """The context retrieved for a question. `str()` returns `text`, which is ready to go into a prompt.

    `answers` has the ids of the facts or statements that answer the question. If there are none, `may_answer` has the
    citation numbers of the absences or passages that might, and `possible_answers` the ids of the statements in those.
    `parts` is empty unless the question asks several things. With `needs_more_tokens`, the budget has cut the answer.
    """

    text: str
    epistemic_state: EpistemicState
    facts: list[Fact]
    conflicts: list[Conflict]
    absences: list[Absence]
    passages: list[Passage]
    assumptions: list[Assumed] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    may_answer: list[int] = field(default_factory=list)
    normative_clearance: Clearance = "CLEARED"
    normative_detail: str = ""
    refusals: list[Refusal] = field(default_factory=list)
    procedures: list[Procedure] = field(default_factory=list)
    statements: list[Fact] = field(default_factory=list)
    possible_answers: list[str] = field(default_factory=list)
    judge: JudgeName = JudgeName.WORDS
    parts: list[QuestionPart] = field(default_factory=list)
    needs_more_tokens: bool = False

    def __str__(self) -> str:
        return self.text
