"""What the API returns. Each attribute is a key of the same name in the commands' JSON."""

from dataclasses import KW_ONLY, asdict, dataclass, field
from typing import Any, Literal

from riverbank.model.status import Modality, Status
from riverbank.model.usage import Usage

EpistemicState = Literal["KNOWN", "UNCERTAIN", "UNKNOWN"]
Clearance = Literal["CLEARED", "VIOLATED", "UNASSESSABLE", "SUPPRESSED"]


@dataclass(frozen=True)
class Value:
    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Evidence(Value):
    """`start` and `end` count code points in the source's stored text, and the text between them is `quote`."""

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


@dataclass(frozen=True)
class Quantity(Value):
    """`value` is a lexical form. A range is two quantities, one for each end."""

    value: str
    unit: str
    bound: Literal["exact", "min", "max"]


@dataclass(frozen=True)
class Fact(Value):
    """`subject`, `predicate` and `object` are IRIs or lexical forms. `text` says it all in words.

    `kind`, `scope` and `quantities` are here so that whatever extends a fact, or holds one, can be of a statement.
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
    """`facts` counts those whose evidence rests on it."""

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
    """`claim` is a fact's id, and `by` is set where a person made the objection."""

    iri: str
    kind: str
    claim: str
    evidence: list[Evidence]
    objection: str
    rebuttal: str | None
    strength: float
    by: str | None


@dataclass(frozen=True)
class Departure(Value):
    fact: Fact
    norm: Fact


@dataclass(frozen=True)
class Conflict(Value):
    """The strongest claim is first. `to_correct` has a piece of evidence for each fragment of the smallest set.

    Between statements, `differs` has the words that differ in each claim, and `spans` where they are in its text.
    `disputed_facts` were read from those words alone. `score` ranks the conflicts that are only suspected.
    """

    kind: str
    subject: str
    predicate: str
    reason: str
    claims: list[Fact]
    proof: list[Step]
    arguments: list[Argument]
    to_correct: list[Evidence]
    resolution: str
    differs: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    disputed_facts: list[Fact] = field(default_factory=list)
    score: float | None = None


@dataclass(frozen=True)
class Transition(Value):
    from_status: Status | None
    to_status: Status
    cause: str
    actor: str
    at: str


@dataclass(frozen=True)
class Verdict(Value):
    kind: str
    by: str
    at: str
    note: str | None
    undone_by: str | None
    undone_at: str | None
    undone_note: str | None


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


@dataclass(frozen=True)
class Passage(Value):
    """`text` is the part of a fragment that is shown. `caution` says that it states something rejected or disputed."""

    path: str
    line: int
    title: str
    text: str
    caution: str | None


@dataclass(frozen=True)
class Citation(Value):
    """What a number in a context stands for. `text` is the quote, the passage or the absence, as it is shown."""

    number: int
    kind: Literal["fact", "passage", "absence"]
    path: str
    line: int
    text: str
    facts: list[str]
    caution: str | None
    stale: bool
    fragment: str | None = None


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
    """It stands in place of what a boundary holds back."""

    boundary: str
    kind: Literal["breached", "unassessable"]
    message: str | None


@dataclass(frozen=True)
class Procedure(Value):
    """The ids of the steps or commands under one heading, in the source's order. `left_out` counts those after them."""

    heading: str
    steps: list[str]
    left_out: int


@dataclass(frozen=True)
class Context(Value):
    """As a string it is `text`, which is made to go into a prompt.

    `answers` has the ids of the facts that answer the question. Failing those, `may_answer` has the numbers of the
    absences or the passages that speak to it.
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

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Failure(Value):
    path: str
    reason: str


@dataclass(frozen=True)
class Comparison(Value):
    """How many of the store's statements have been compared with the others, and by what.

    `judge` is None unless the store is semantic. Then `by_meaning` falls short of `by_words` until a compile has ended.
    """

    by_words: int = 0
    by_meaning: int = 0
    judge: str | None = None
    suspected: int = 0


@dataclass(frozen=True)
class CompileReport(Value):
    """`facts`, `statements`, `compared` and `conflicts` count the whole store. The rest is of the paths compiled."""

    profiles: list[str]
    sources: int
    sources_changed: int
    sources_removed: int
    fragments_extracted: int
    fragments_cached: int
    facts: dict[str, int]
    conflicts: int
    absences: list[Absence]
    failures: list[Failure]
    skipped: list[str]
    forgotten: list[str]
    warnings: list[str]
    rejected: int
    usage: Usage
    statements: dict[str, int] = field(default_factory=dict)
    compared: Comparison = Comparison()
    statements_embedded: int = 0
    pairs_judged: int = 0


@dataclass(frozen=True)
class Estimate(Value):
    """What a compile would do. `usage` is a rough guess, and leaves out a model's thinking."""

    sources: int
    sources_changed: int
    fragments_to_extract: int
    fragments_cached: int
    usage: Usage
    failures: list[Failure]


@dataclass(frozen=True)
class Progress(Value):
    """`total` counts the work of a stage that is known so far to be needed, and grows as more sources are read."""

    done: int
    total: int
    usage: Usage
    stage: Literal["extracting", "embedding", "judging"] = "extracting"


@dataclass(frozen=True)
class StoreStatus(Value):
    """`profiles` counts the sources of each profile, and `incomplete` lists those not read to the end."""

    store: str
    profiles: dict[str, int]
    sources: int
    incomplete: list[str]
    fragments: int
    entities: int
    facts: dict[str, int]
    conflicts: int
    absences: int
    last_compiled: str | None
    answer_states: dict[str, int]
    claim_states: dict[str, int]
    clearances: dict[str, int]
    statements: dict[str, int] = field(default_factory=dict)
    semantic: bool = False
    compared: Comparison = Comparison()
