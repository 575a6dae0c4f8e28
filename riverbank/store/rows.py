"""Defines the rows that are written with COPY. Each field is a column, and an int is the id of a term or a name."""

from typing import Literal, NamedTuple

from riverbank.model.entity_resolution import Rank, Spelling
from riverbank.model.extraction import AbsenceKind
from riverbank.model.metadata import Standing
from riverbank.model.names import Key, name_key
from riverbank.model.status import Attribution, Grade, Level, Modality, Status
from riverbank.model.terms import Term, node
from riverbank.store.queries.binding import IntArray, int_array
from riverbank.store.term_ids import hash_id
from riverbank.text.handles import handle


class SourceRow(NamedTuple):
    id: int
    path: str
    path_term: int
    location: str
    relative: str
    text: str
    text_digest: str
    profile: str | None
    extractors: int
    settings: str
    fragments: int
    complete: bool
    unsearched: list[str]
    url: int | None
    owner: int | None
    date: int | None
    date_is_stated: bool
    authority: float
    stale_days: int | None
    has_statements: bool = True
    last_commit: list[str | None] | None = None
    overrides_file: bool = False
    encoding: str | None = None
    standing: Standing = Standing.CURRENT
    edition: int | None = None
    language: int | None = None
    code_owners: str | None = None
    has_code_owner: bool = False


class SurroundingsRow(NamedTuple):
    source: int
    refers_to: str
    given: str


class FragmentRow(NamedTuple):
    id: int
    source: int
    char_start: int
    char_end: int
    line: int
    heading: int | None
    title: str
    text: str
    extractions: list[str]
    words: str
    repeats: str
    standing: Standing = Standing.CURRENT
    reason: str | None = None
    edition: str | None = None
    is_latest: bool = True
    translation: str | None = None
    as_of: str | None = None
    url: int | None = None
    owner: int | None = None
    date: int | None = None


class HandleRow(NamedTuple):
    handle: str
    fragment: int
    source: int
    strength: float
    name: int | None


class NameRow(NamedTuple):
    id: int
    written: str
    stem: str
    qualifier: str
    rank: int
    namespace: str
    short: str
    lookup: str
    handle: str
    entity: int

    @classmethod
    def of(cls, name: Spelling) -> "NameRow":
        written, (stem, qualifier), rank, namespace, short = name
        lookup = name_key(written).stem
        return cls(name_id(name), written, stem, qualifier, int(rank), namespace, short, lookup, handle(lookup), 0)

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.written, Key(self.stem, self.qualifier), Rank(self.rank), self.namespace, self.short)


def name_id(name: Spelling) -> int:
    return hash_id(*name.key, str(int(name.rank)), name.namespace, name.short, name.written)


class MentionRow(NamedTuple):
    name: int
    fragment: int
    is_topic: bool


class FactKey(NamedTuple):
    """What evidence or a verdict says once its names are resolved: the identity of a fact."""

    subject: int
    predicate: int
    object: int
    denied: bool
    modality: Modality

    @property
    def node(self) -> Term:
        return node("fact", *self)


class EvidenceRow(NamedTuple):
    id: int
    fact: int
    fragment: int
    source: int
    subject_name: int
    predicate: int
    object_name: int | None
    object_term: int | None
    denied: bool
    modality: Modality
    char_start: int
    char_end: int
    line: int
    page: int | None
    quote: int
    extractor: int
    model: int | None
    score: float
    grade: Grade
    attribution: Attribution
    level: Level | None
    basis: int | None
    reasoning: int | None
    valid_from: int | None
    valid_until: int | None
    paragraph: int
    undermined: bool
    standing: Standing = Standing.CURRENT
    as_of: str | None = None


class RejectionRow(NamedTuple):
    fragment: int
    subject_name: int | None
    predicate: int | None
    char_start: int
    char_end: int
    line: int
    extractor: int
    model: int | None
    claim: str
    reason: str
    warn: bool


class GapRow(NamedTuple):
    fragment: int
    subject_name: int
    predicate: int
    kind: AbsenceKind


class FactRow(NamedTuple):
    id: int
    subject: int
    predicate: int
    object: int
    denied: bool
    modality: Modality
    plain: bool
    status: Status
    confidence: float


class TransitionRow(NamedTuple):
    fact: int
    origin: Status | None
    target: Status
    cause: str
    actor: int
    evidence: int | None
    run: int | None
    is_statement: bool


class ConflictRow(NamedTuple):
    id: int
    kind: str
    fact: int
    rivals: IntArray | None = None


class ProofRow(NamedTuple):
    stratum: int
    fact: int
    subject: int
    predicate: int
    object: int
    depth: int
    confidence: float
    usable: bool
    rule: str
    premises: list[int]
    audience: int | None


class DepartureRow(NamedTuple):
    fact: int
    norm: int


class ArgumentRow(NamedTuple):
    id: int
    fact: int
    kind: str
    objection: int
    rebuttal: int | None
    strength: float
    actor: int | None
    is_statement: bool = False
    rebutter: int | None = None
    question: int | None = None
    position: int | None = None
    rebuttal_fails: int | None = None
    edit: int | None = None
    model: int | None = None
    about: IntArray = int_array(())


class AssumptionRow(NamedTuple):
    id: int
    key: int
    text: int
    impact: int | None
    scope: int
    origin: int
    status: str


class AskedQuestionRow(NamedTuple):
    id: int
    question: int
    times: int


class CoverageRow(NamedTuple):
    id: int
    concept: int
    level: Literal["covered", "partial", "uncovered"]


class AbsenceRow(NamedTuple):
    id: int
    subject: int
    predicate: int
    kind: AbsenceKind
    reason: int
    fragment: int
    extractor: int
