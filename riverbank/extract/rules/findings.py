"""Collects what the rules find in one fragment into an Extraction."""

from riverbank.extract.rules.phrases import Sense
from riverbank.model.document import Span
from riverbank.model.extraction import AbsenceKind, Candidate, Extraction, Gap, Name, NameScope, Rejection
from riverbank.model.profile.schema import Predicate
from riverbank.model.status import Attribution
from riverbank.model.terms import STRING, Term, literal
from riverbank.text.factuality import Factuality

# The scores rank the extraction methods by how often they are wrong. They are not probabilities.
STRUCTURE, SENTENCE, PRONOUN, HEDGED = 0.95, 0.9, 0.8, 0.4

PLAIN = Factuality()


class Findings:
    """Collects findings in order, without duplicates. Converts source spans to offsets within the fragment."""

    def __init__(self, origin: int) -> None:
        self._origin = origin
        self._candidates: dict[Candidate, None] = {}
        self._rejections: dict[Rejection, None] = {}
        self._gaps: dict[Gap, None] = {}
        self._mentions: dict[Name, None] = {}
        self._acronyms: dict[tuple[str, str], None] = {}

    def state(
        self,
        subject: Name,
        predicate: str,
        value: Name | Term,
        span: Span,
        score: float = STRUCTURE,
        wording: Factuality = PLAIN,
    ) -> None:
        if wording.void:
            self._rejections[Rejection(subject, predicate, self._relative(span), wording.void)] = None
            return
        candidate = Candidate(
            subject,
            predicate,
            value,
            self._relative(span),
            HEDGED if wording.hedged else score,
            denied=wording.denied,
            modality=wording.modality,
            hedged=wording.hedged,
            attribution=Attribution.OPINION if wording.opinion else Attribution.SOURCED,
            valid_from=wording.valid_from,
            valid_until=wording.valid_until,
        )
        self._candidates[candidate] = None

    def relate(
        self, holder: Name, sense: Sense, value: Name | Term, span: Span, score: float, wording: Factuality
    ) -> None:
        """Records a claim about the grammatical subject, swapping subject and value if the sense is inverse."""
        if sense.inverse and isinstance(value, Name):
            holder, value = value, holder
        if isinstance(value, Name) and sense.predicate.datatype == STRING:
            value = literal(value.text)
        self.state(holder, sense.predicate.iri, value, span, score, wording)

    def reject(
        self, subject: Name | None, predicate: Predicate, span: Span, reason: str, *, warn: bool = False
    ) -> None:
        self._rejections[Rejection(subject, predicate.iri, self._relative(span), reason, warn)] = None

    def gap(self, subject: Name, predicate: Predicate, span: Span, kind: AbsenceKind) -> None:
        self._gaps[Gap(subject, predicate.iri, self._relative(span), kind)] = None

    def mention(self, name: Name) -> None:
        if name.scope is not NameScope.LOCAL:
            self._mentions[name] = None

    def define(self, short: str, full: str) -> None:
        self._acronyms[short, full] = None

    def extraction(self) -> Extraction:
        return Extraction(
            tuple(self._candidates),
            tuple(self._rejections),
            tuple(self._gaps),
            tuple(self._mentions),
            tuple(self._acronyms),
        )

    def _relative(self, span: Span) -> Span:
        return Span(span.start - self._origin, span.end - self._origin)
