"""What an extractor returns for one fragment. Spans count from the fragment's start, so they outlive edits above it."""

from dataclasses import dataclass
from enum import StrEnum

from riverbank.model.document import Span
from riverbank.model.status import Attribution, Grade, Level, Modality, grade
from riverbank.model.terms import Term


class NameScope(StrEnum):
    """Where a name means the same thing."""

    GLOBAL = "global"
    LOCAL = "local"
    DOCUMENT = "document"
    LINK = "link"
    TITLE = "title"
    IRI = "iri"


@dataclass(frozen=True, slots=True)
class Name:
    """A name as it was written.

    GLOBAL and TITLE names hold across sources. A LOCAL one ("the server", a step) holds in its own, where `key`, if
    given, identifies it. DOCUMENT is the source itself, and LINK the source that the relative link in `key` leads to.
    An IRI name is the label of the IRI in `key`.
    """

    text: str
    scope: NameScope = NameScope.GLOBAL
    key: str = ""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A claim in names and a quote. The gate finds the words, and makes it a candidate or a rejection.

    `predicate` is an IRI, a prefixed name or a label. Where `denied` or `modality` is None, the wording decides.
    The quote is looked for from `near`, an offset in the fragment, and then from the fragment's start.
    """

    subject: str
    predicate: str
    value: str
    quote: str
    score: float = 0.9
    denied: bool | None = None
    modality: Modality | None = None
    attribution: Attribution = Attribution.SOURCED
    level: Level | None = None
    basis: str | None = None
    reasoning: str | None = None
    near: int = 0


@dataclass(frozen=True, slots=True)
class Candidate:
    """`outvoted` marks one on which too few of an ensemble agree."""

    subject: Name
    predicate: str
    object: Name | Term
    span: Span
    score: float
    denied: bool = False
    modality: Modality = Modality.IS
    hedged: bool = False
    attribution: Attribution = Attribution.SOURCED
    level: Level | None = None
    basis: str | None = None
    reasoning: str | None = None
    outvoted: bool = False
    valid_from: str | None = None
    valid_until: str | None = None
    assumptions: tuple[str, ...] = ()

    def grade(self, threshold: float) -> Grade:
        return grade(
            hedged=self.hedged,
            attribution=self.attribution,
            level=self.level,
            score=self.score,
            threshold=threshold,
            basis=self.basis,
            outvoted=self.outvoted,
        )


@dataclass(frozen=True, slots=True)
class Rejection:
    """Words that speak of a predicate and gave no fact. `warn` marks those that the author can and should mend.

    `claim` is what was proposed, in words, where something was.
    """

    subject: Name | None
    predicate: str | None
    span: Span
    reason: str
    warn: bool = False
    claim: str = ""


class AbsenceKind(StrEnum):
    """Why a value is absent, the most telling first."""

    STATED_NONE = "stated_none"
    PLACEHOLDER = "placeholder"
    EMPTY = "empty"
    NO_SECTION = "no_section"
    NOT_STATED = "not_stated"


@dataclass(frozen=True, slots=True)
class Gap:
    """A place made for a value, with none in it."""

    subject: Name
    predicate: str
    span: Span
    kind: AbsenceKind


@dataclass(frozen=True, slots=True)
class Extraction:
    """`acronyms` pairs each short name that the text defines with its full name.

    An extractor that gives `proposals`, even none, leaves the other fields to the gate.
    `unsearched` holds the predicates that the extractor could not look for in all of the fragment.
    """

    candidates: tuple[Candidate, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    gaps: tuple[Gap, ...] = ()
    mentions: tuple[Name, ...] = ()
    acronyms: tuple[tuple[str, str], ...] = ()
    proposals: tuple[Proposal, ...] | None = None
    unsearched: tuple[str, ...] = ()
