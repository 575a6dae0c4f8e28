"""Result types for reports on the whole store: assumptions, entities, coverage, findings and changes."""

from dataclasses import dataclass, field
from typing import Literal

from riverbank.model.statements import JudgeName
from riverbank.model.status import Status
from riverbank.results.base import Value
from riverbank.results.knowledge import Assumption, Fact

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class EarlierVerdict(Value):
    """A verdict that was given on `text`, before an edit that may have changed its meaning."""

    kind: str
    by: str
    at: str
    note: str | None
    text: str


@dataclass(frozen=True)
class ReviewItem(Fact):
    """`settles` counts the facts whose status a verdict on this one would decide."""

    settles: int
    why: str
    earlier_verdicts: list[EarlierVerdict] = field(default_factory=list, kw_only=True)


@dataclass(frozen=True)
class Invalidation(Value):
    assumption: Assumption
    affected: list[Fact]
    statements_affected: int = 0


@dataclass(frozen=True)
class Entity(Value):
    iri: str
    label: str
    names: list[str]


@dataclass(frozen=True)
class Duplicate(Value):
    """Two entities that may be duplicates. `shared` counts the values that both have for the same predicate."""

    one: Entity
    other: Entity
    reason: str
    shared: int


CoverageLevel = Literal["covered", "partial", "uncovered"]


@dataclass(frozen=True)
class ConceptCoverage(Value):
    concept: str
    label: str
    kind: Literal["class", "predicate", "other"]
    level: CoverageLevel


@dataclass(frozen=True)
class QuestionCoverage(Value):
    """A competency question. One in plain words has a `level`, and is `answered` unless that is uncovered."""

    id: str
    description: str | None
    answered: bool
    path: str
    line: int
    level: CoverageLevel | None = None


@dataclass(frozen=True)
class AskedQuestion(Value):
    """The `wordings` that ask the same. `question` is the one that was judged, and `times` counts them all.

    "partial" means that the judge is not sure: the documents may answer it in full, in part or not at all. `path`,
    `line` and `owner` are the nearest page's, if there is one. `in_profile` marks a competency question.
    """

    question: str
    wordings: list[str]
    times: int
    level: CoverageLevel
    judge: JudgeName
    path: str | None
    line: int | None
    owner: str | None
    in_profile: bool = False


@dataclass(frozen=True)
class Coverage(Value):
    """`asked` has the uncovered questions first, then the partial ones, each by how often they were asked."""

    concepts: list[ConceptCoverage]
    questions: list[QuestionCoverage]
    asked: list[AskedQuestion] = field(default_factory=list)


@dataclass(frozen=True)
class MissedSentence(Value):
    path: str
    line: int
    text: str


@dataclass(frozen=True)
class MissedWording(Value):
    """Sentences that produced no fact and share a phrase. `suggested_range` is set if the phrase is worth adding."""

    phrase: str
    in_profile: bool
    suggested_range: str | None
    sentences: list[MissedSentence]


@dataclass(frozen=True)
class Finding(Value):
    rule: str
    severity: Severity
    message: str
    path: str
    line: int


@dataclass(frozen=True)
class FactChange(Value):
    """`before` is None for a fact that is new to the store. `path` and `line` say where it stood at the time."""

    fact: Fact
    before: Status | None
    after: Status
    cause: str
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class AbsenceChange(Value):
    subject: str
    predicate: str
    subject_label: str
    predicate_label: str


@dataclass(frozen=True)
class StatementEdit(Value):
    """`change` says in a few words what was edited, as in "12 → 6 characters".

    With `closes_fix`, the words before were rejected. `path` and `line` say where the new words stood at the time.
    """

    before: Fact
    after: Fact
    change: str
    closes_fix: bool = False
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Move(Value):
    """The two paths of a file that was renamed or moved."""

    before: str
    after: str


@dataclass(frozen=True)
class Diff(Value):
    """The changes made by the compiles after number `since`, up to number `compile`."""

    since: int
    compile: int
    at: str | None
    added: list[FactChange]
    removed: list[FactChange]
    changed: list[FactChange]
    absences_opened: list[AbsenceChange]
    absences_closed: list[AbsenceChange]
    statements_added: list[FactChange] = field(default_factory=list)
    statements_removed: list[FactChange] = field(default_factory=list)
    statements_changed: list[FactChange] = field(default_factory=list)
    statements_edited: list[StatementEdit] = field(default_factory=list)
    moved: list[Move] = field(default_factory=list)


@dataclass(frozen=True)
class Collection(Value):
    """`folder` is where it was last compiled from. One of the kind `folder` is known only by that place.

    One of the kind `documents` was given to `compile_documents`, and has no folder.

    `readers` says who may read each of its restricted sources, by path. It is empty for anyone but the owner.
    """

    name: str
    kind: Literal["git", "named", "folder", "documents"]
    sources: int
    folder: str
    commit: str | None
    readers: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class ReadersChange(Value):
    """A change of who may read a source. `path` is None if it has been forgotten, and `actor` is the OS user."""

    at: str
    path: str | None
    before: str
    after: str
    actor: str
    lifted: bool


@dataclass(frozen=True)
class Forgotten(Value):
    """`copies` are the other sources that still have the same text."""

    paths: list[str]
    facts_erased: int
    verdicts_erased: int
    statements_erased: int = 0
    copies: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rejection(Value):
    """Text that produced no fact. `claim` describes what the extractor proposed, as far as that is known."""

    path: str
    line: int
    quote: str
    extractor: str
    model: str | None
    subject: str | None
    predicate: str | None
    claim: str
    reason: str


@dataclass(frozen=True)
class ModelCheck(Value):
    extractor: str
    model: str | None
    ok: bool
    detail: str


@dataclass(frozen=True)
class LoadReport(Value):
    """`triples` counts the file's triples, `removed` those deleted first, and `added` those that were then new.

    `left_out` counts what JSON-LD drops for a bad IRI or an unmapped key. In `graphs`, None is the default graph.
    """

    path: str
    triples: int
    added: int
    removed: int
    left_out: int
    graphs: list[str | None]


@dataclass(frozen=True)
class ExportReport(Value):
    tasks: int
    tasks_file: str
    configuration_file: str


@dataclass(frozen=True)
class Disagreement(Value):
    """A fact that reviewers disagree on. `against` lists those who rejected it or accepted a rival."""

    fact: Fact
    accepted_by: list[str]
    against: list[str]


@dataclass(frozen=True)
class Outdated(Value):
    """A fact that has changed since its reviewers saw it."""

    iri: str
    text: str
    reason: str
    reviewers: list[str]


@dataclass(frozen=True)
class ImportReport(Value):
    """`undecided` counts the annotations that were skipped or unsure."""

    applied: int
    already_applied: int
    undecided: int
    disagreements: list[Disagreement]
    changed: list[Outdated]
