"""Types for a parsed claim: a subject, a predicate and a value, linked to the store's entities and terms."""

from dataclasses import dataclass, field
from typing import NamedTuple

from riverbank.model.conflicts import Period
from riverbank.model.status import Modality
from riverbank.model.terms import Term
from riverbank.read.reader import Reader, in_period
from riverbank.results.grades import ClaimState


class PropositionEnd(NamedTuple):
    """A subject or a value: a name with its candidate entities, or a literal with its possible readings."""

    written: str
    entities: tuple[int, ...] = ()
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Proposition:
    subject: PropositionEnd
    predicate: str
    value: PropositionEnd
    denied: bool = False
    modality: Modality = Modality.IS
    period: Period = (None, None)
    is_of_the_past: bool = False

    def in_words(self, reader: Reader) -> str:
        said = reader.in_words(self.subject.written, self.predicate, self.value.written, self.denied, self.modality)
        return said + (f" ({in_period(self.period)})" if any(self.period) else "")


@dataclass(frozen=True)
class Unread:
    """Why a claim could not be parsed. `about` has its subject and its predicates, if those were found."""

    state: ClaimState
    detail: str
    about: tuple[PropositionEnd, tuple[str, ...]] | None = None


@dataclass(frozen=True)
class ParsedPropositions:
    """`left_over` has the words no proposition accounts for, and `narrowing` those more specific than the predicate."""

    propositions: list[Proposition]
    left_over: list[str] = field(default_factory=list)
    narrowing: list[str] = field(default_factory=list)
