"""Result types for facts, evidence and conflicts. Each attribute is a key of the same name in the commands' JSON."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from riverbank.model.metadata import Standing
from riverbank.model.status import Modality, Status
from riverbank.results.base import Value


@dataclass(frozen=True)
class Evidence(Value):
    """`start` and `end` count code points in the source's stored text, and the text between them is `quote`.

    `is_latest` is false in any edition but the one that a question gets by default. `as_of` is the time that the text
    speaks of, if that is not the present.
    """

    path: str
    line: int
    start: int
    end: int
    quote: str
    extractor: str
    model: str | None
    score: float
    grade: str
    attribution: str
    level: str | None
    basis: str | None
    reasoning: str | None
    valid_from: str | None
    valid_until: str | None
    fragment: str
    url: str | None
    owner: str | None
    date: str | None
    stale: bool
    page: int | None = None
    commit: str | None = None
    standing: Standing = Standing.CURRENT
    edition: str | None = None
    is_latest: bool = True
    as_of: str | None = None


@dataclass(frozen=True)
class FormerEvidence(Value):
    """A quote that was evidence from `since` until `until`, at the place and the commit where it last stood."""

    path: str
    line: int
    page: int | None
    quote: str
    commit: str | None
    url: str | None
    since: str
    until: str


@dataclass(frozen=True)
class Quantity(Value):
    """`value` is a lexical form. A range is two quantities, one for each end."""

    value: str
    unit: str
    bound: Literal["exact", "min", "max"]


@dataclass(frozen=True)
class Fact(Value):
    """`subject`, `predicate` and `object` are IRIs or lexical forms. `text` is the whole fact in readable form.

    `kind` and `quantities` are here so that any type that extends or holds a fact also works for a statement. A fact
    has a `scope`, its title and headings, if it is a norm for someone whom only its page identifies, such as "you".
    """

    id: str
    iri: str
    text: str
    subject: str
    predicate: str
    object: str
    datatype: str | None
    subject_label: str
    predicate_label: str
    object_label: str
    denied: bool
    modality: Modality
    status: Status
    confidence: float
    evidence: list[Evidence]
    _: KW_ONLY
    kind: Literal["fact", "statement"] = "fact"
    scope: str = ""
    quantities: list[Quantity] = field(default_factory=list)


@dataclass(frozen=True)
class Statement(Fact):
    """A sentence, an item, a row or a labelled value. As a triple, it is the subject of its own pgc:text."""


@dataclass(frozen=True)
class Absence(Value):
    iri: str
    subject: str
    predicate: str
    subject_label: str
    predicate_label: str
    kind: str
    reason: str
    path: str
    line: int


@dataclass(frozen=True)
class Assumption(Value):
    """`facts` counts the facts whose evidence depends on this assumption."""

    id: str
    iri: str
    text: str
    impact: str | None
    scope: str
    origin: str
    status: str
    facts: int
    invalidated_by: str | None
    invalidated_at: str | None
    note: str | None


@dataclass(frozen=True)
class Step(Value):
    """One step of a proof. `fact` is the id of its conclusion."""

    fact: str
    rule: str
    premises: list[Fact]


@dataclass(frozen=True)
class Argument(Value):
    """`claim` is a fact's id, and `by` and `rebutted_by` name the people who objected and rebutted.

    From the llm judge, `objection` is its reason and `rebuttal` the best reconciliation that it found.
    """

    iri: str
    kind: str
    claim: str
    evidence: list[Evidence]
    objection: str
    rebuttal: str | None
    strength: float
    by: str | None
    rebutted_by: str | None = None
    question: str | None = None
    position: str | None = None
    rebuttal_fails_because: str | None = None
    suggested_edit: str | None = None
    model: str | None = None


@dataclass(frozen=True)
class Position(Value):
    """One answer to a conflict's question, with every claim that gives it."""

    value: str
    claims: list[Fact]


@dataclass(frozen=True)
class Edit(Value):
    """New words for the statement with the id `claim`, as a model suggests them."""

    claim: str
    path: str
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Newer(Value):
    """The side of a conflict that looks newer: the id of its `claim`, and a sentence that says why. It decides nothing.

    `basis` is the strongest sign: the store's `history` of the sentences, `wording` that tells of a change, the pages'
    `stated_date`, the files' last `commit`, or the view of the llm judge's `model`.
    """

    claim: str
    reason: str
    basis: Literal["wording", "history", "stated_date", "commit", "model"]


@dataclass(frozen=True)
class Departure(Value):
    fact: Fact
    norm: Fact


@dataclass(frozen=True)
class Conflict(Value):
    """`claims` has the strongest first. `to_correct` cites each fragment to correct if one side is kept: the one
    that is verified, else has more authority, else looks newer, else leaves the fewest.

    Between statements, `differs` has the words that differ in each claim, and `spans` where they are in its text.
    `disputed_facts` were extracted from those words alone. `score` ranks the conflicts that are only suspected.
    `pairs` has the indexes of the statements that can be dismissed as a pair. `aliases` has the subject's different
    names, if the conflict rests on taking them for one thing.

    `judge` is "words", "local", "llm" or "reviewer". Only the llm judge words a `question`, tries a `reconciliation`
    and suggests an `edit`. Those and its `reason` are the words of `model`.

    `newer` and `to_correct` may depend on the store's history, so two conflicts can be equal though they differ there.
    """

    kind: str
    subject: str
    predicate: str
    reason: str
    claims: list[Fact]
    proof: list[Step]
    arguments: list[Argument]
    to_correct: list[Evidence] = field(compare=False)
    resolution: str
    differs: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    disputed_facts: list[Fact] = field(default_factory=list)
    score: float | None = None
    pairs: list[tuple[int, int]] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    judge: str = "words"
    question: str | None = None
    positions: list[Position] = field(default_factory=list)
    reconciliation: str | None = None
    why_it_fails: str | None = None
    edit: Edit | None = None
    model: str | None = None
    newer: Newer | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Transition(Value):
    from_status: Status | None
    to_status: Status
    cause: str
    actor: str
    at: str


@dataclass(frozen=True)
class Verdict(Value):
    """The verdicts that were given together, such as an acceptance and its rivals' rejections, have one `id`.

    `others` has the statements that it was confirmed to conflict with, or that were said to hold beside it.
    """

    kind: str
    by: str
    at: str
    note: str | None
    undone_by: str | None
    undone_at: str | None
    undone_note: str | None
    id: int = 0
    others: list[Fact] = field(default_factory=list)


@dataclass(frozen=True)
class Explanation(Fact):
    history: list[Transition]
    verdicts: list[Verdict]
    premises: list[Fact]
    proof: list[Step]
    assumptions: list[Assumption]
    arguments: list[Argument]
    conflicts: list[Conflict]
    departures: list[Departure]
    former_evidence: list[FormerEvidence] = field(default_factory=list)
