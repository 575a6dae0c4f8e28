"""Defines an extractor's output for one fragment. Spans are relative to the fragment, so they survive earlier edits."""

from dataclasses import dataclass
from enum import StrEnum

from riverbank.model.document import Span
from riverbank.model.status import Attribution, Grade, Level, Modality, grade
from riverbank.model.terms import Term


class NameScope(StrEnum):
    """The scope within which a name always refers to the same entity."""

    GLOBAL = "global"
    LOCAL = "local"
    DOCUMENT = "document"
    LINK = "link"
    TITLE = "title"
    IRI = "iri"


@dataclass(frozen=True, slots=True)
class Name:
    """A name as it was written.

    GLOBAL and TITLE names apply across sources. A LOCAL name ("the server", a step) applies only in its own source,
    where `key`, if given, identifies it. DOCUMENT is the source itself, and LINK is the target of the relative link in
    `key`. An IRI name is the label of the IRI in `key`.
    """

    text: str
    scope: NameScope = NameScope.GLOBAL
    key: str = ""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A proposed claim with a quote. The gate locates the quote, then makes the claim a candidate or a rejection.

    `predicate` is an IRI, a prefixed name or a label. If `denied` or `modality` is None, the wording decides it. The
    search for the quote starts at `near`, an offset in the fragment, and then at the fragment's start. With a
    score under `needs`, the claim is not believed, whatever the profile's threshold.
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
    needs: float = 0.0


@dataclass(frozen=True, slots=True)
class Candidate:
    """`outvoted` is set if too few members of an ensemble agree on it, and `unconfirmed` if its judge doesn't."""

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
    needs: float = 0.0
    unconfirmed: bool = False

    def grade(self, threshold: float) -> Grade:
        return grade(
            hedged=self.hedged,
            attribution=self.attribution,
            level=self.level,
            score=self.score,
            threshold=max(threshold, self.needs),
            basis=self.basis,
            is_doubted=self.outvoted or self.unconfirmed,
        )


@dataclass(frozen=True, slots=True)
class Rejection:
    """Text that mentions a predicate but produced no fact. `warn` is set if the author can and should fix it.

    `claim` is the proposed claim in words, if there was one.
    """

    subject: Name | None
    predicate: str | None
    span: Span
    reason: str
    warn: bool = False
    claim: str = ""


class AbsenceKind(StrEnum):
    """Why a value is absent, most informative reason first."""

    STATED_NONE = "stated_none"
    PLACEHOLDER = "placeholder"
    EMPTY = "empty"
    NO_SECTION = "no_section"
    NOT_STATED = "not_stated"


@dataclass(frozen=True, slots=True)
class Gap:
    """A place in the document that is meant for a value but has none."""

    subject: Name
    predicate: str
    span: Span
    kind: AbsenceKind


@dataclass(frozen=True, slots=True)
class Extraction:
    """An extractor's result. If `proposals` is not None, even if it is empty, the gate fills in the other fields.

    `acronyms` pairs each short name that the text defines with its full name. `unsearched` holds the predicates that
    the extractor could not search the whole fragment for. `model` is the one that replied, if the extractor names
    another or none.
    """

    candidates: tuple[Candidate, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    gaps: tuple[Gap, ...] = ()
    mentions: tuple[Name, ...] = ()
    acronyms: tuple[tuple[str, str], ...] = ()
    proposals: tuple[Proposal, ...] | None = None
    unsearched: tuple[str, ...] = ()
    model: str | None = None
