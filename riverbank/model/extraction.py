"""What an extractor returns for one fragment. Spans count from the fragment's start, so they outlive edits above it."""

from dataclasses import dataclass
from enum import StrEnum

from riverbank.model.document import Span
from riverbank.model.status import Attribution, Level, Modality
from riverbank.model.terms import Term


class Scope(StrEnum):
    """Where a name means the same thing."""

    GLOBAL = "global"
    LOCAL = "local"
    DOCUMENT = "document"
    LINK = "link"
    TITLE = "title"


@dataclass(frozen=True, slots=True)
class Name:
    """A name as it was written.

    GLOBAL and TITLE names hold across sources. A LOCAL one ("the server", a step) holds in its own, where `key`, if
    given, identifies it. DOCUMENT is the source itself, and LINK the source that the relative link in `key` leads to.
    """

    text: str
    scope: Scope = Scope.GLOBAL
    key: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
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
    valid_from: str | None = None
    valid_until: str | None = None
    assumptions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rejection:
    """Words that speak of a predicate and gave no fact. `warn` marks those that the author can and should mend."""

    subject: Name | None
    predicate: str
    span: Span
    reason: str
    warn: bool = False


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
    """`acronyms` pairs each short name that the text defines with its full name."""

    candidates: tuple[Candidate, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    gaps: tuple[Gap, ...] = ()
    mentions: tuple[Name, ...] = ()
    acronyms: tuple[tuple[str, str], ...] = ()
