"""Compares one proposition with the facts in the graph, and decides its state."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import product

from riverbank.check.fact_sentences import in_a_sentence
from riverbank.check.propositions import Proposition
from riverbank.model import literals
from riverbank.model.conflicts import Constraint, Contender, Period, clash
from riverbank.model.dates import first_and_last_day
from riverbank.model.names import fold
from riverbank.model.profile.schema import Role
from riverbank.model.status import BELIEVED, Grade, Modality, Status
from riverbank.model.terms import RDF_TYPE, STRING, Term, iri, literal
from riverbank.read.reader import Reader, fact_id
from riverbank.results.grades import ClaimState
from riverbank.results.knowledge import Fact
from riverbank.retrieve.retrieval import is_over
from riverbank.settle.inference.theory import read_theory
from riverbank.store.term_ids import term_id
from riverbank.text.stems import plain_words
from riverbank.text.words.nouns import PRIVATIVE

_MOST_READINGS = 16
_UNKNOWN_THING = iri("urn:riverbank:claim:value")
_UNDATED: Period = (None, None)


@dataclass(frozen=True)
class ClaimOutcome:
    """`stage` names the step of the check that assigned the state."""

    state: ClaimState
    stage: str
    detail: str
    facts: list[Fact] = field(default_factory=list)
    trace: str | None = None
    differs: list[str] = field(default_factory=list)


def outcome_of(reader: Reader, claim: Proposition) -> ClaimOutcome:
    """Checks each reading of the claim. If they get different states, the claim is ambiguous."""
    values = claim.value.terms if claim.predicate != RDF_TYPE else ()
    readings = list(product(claim.subject.entities or [None], values or [None]))[:_MOST_READINGS]
    found = [_Comparison(reader, claim, subject, value).standing() for subject, value in readings]
    if claim.subject.written[:1].islower() or len(claim.subject.entities) > 1:
        # A common noun such as "passwords" is a separate entity in each source. Skip those with no relevant facts.
        labels = reader.labelled(claim.subject.entities)[1]
        is_silent = [
            not one.facts and labels.get(subject or 0, "")[:1].islower()
            for one, (subject, _) in zip(found, readings, strict=True)
        ]
        found = [one for one, silent in zip(found, is_silent, strict=True) if not silent] or found
    if len({one.state for one in found}) == 1 and (len(values) < 2 or found[0].state is ClaimState.CONTRADICTED):
        return found[0]
    if len(values) > 1:
        detail = f"Its value may be {claim.value.written}."
    else:
        names = sorted(reader.labelled(claim.subject.entities)[1].values())
        detail = f"“{claim.subject.written}” may be {' or '.join(names)}, which come out differently."
    facts = {fact.iri: fact for one in found for fact in one.facts}
    return ClaimOutcome(ClaimState.AMBIGUOUS, "readings", detail, list(facts.values()))


def _value_of(fact: Fact) -> Term:
    return literal(fact.object, fact.datatype) if fact.datatype else iri(fact.object)


def _periods(fact: Fact) -> frozenset[Period]:
    firm = [piece for piece in fact.evidence if piece.grade == Grade.FIRM] or fact.evidence
    return frozenset([(piece.valid_from, piece.valid_until) for piece in firm] or [_UNDATED])


def _days(period: Period) -> tuple[date, date]:
    start, end = period
    return first_and_last_day(start)[0] if start else date.min, first_and_last_day(end)[1] if end else date.max


def _is_within(inner: Period, outer: Period) -> bool:
    """Whether `outer` contains `inner`. "Until 2020" has no known start, so it is not taken to cover earlier dates."""
    (start, end), (first, last) = _days(inner), _days(outer)
    if inner == outer or outer == _UNDATED:
        return inner == outer
    return first <= start and end <= last and (outer[0] is not None or inner[0] is None or end == last)


class _Comparison:
    def __init__(self, reader: Reader, claim: Proposition, subject: int | None, value: Term | None) -> None:
        self._reader, self._claim, self._subject, self._value = reader, claim, subject, value
        self._predicate = reader.pool.predicates.get(claim.predicate)
        family = reader.pool.families.get(claim.predicate, (claim.predicate,))
        ids = reader.session.check.facts_on(subject=subject or 0, predicates=[term_id(iri(one)) for one in family])
        self._rejected = set(reader.session.check.rejected(ids=ids))
        every = sorted(reader.facts_within(ids), key=lambda fact: (-fact.confidence, fact.text))
        self._facts = [
            fact for fact in every if fact.status is not Status.DEPRECATED or fact_id(fact) in self._rejected
        ]

    def standing(self) -> ClaimOutcome:
        alike = [fact for fact in self._facts if self._says_the_same(fact)]
        matches = [fact for fact in alike if self._holds_then(fact)]

        def having(*statuses: Status, among: list[Fact] = matches) -> list[Fact]:
            return [fact for fact in among if self._reader.status_in_view(fact_id(fact), fact.status) in statuses]

        if verified := having(Status.VERIFIED):
            return self._decoded(verified) or ClaimOutcome(
                ClaimState.VERIFIED, "verdicts", "A reviewer accepted it.", verified
            )
        # Rejecting "3 March 1995" does not reject "1995".
        if rejected := [fact for fact in self._facts if fact.status is Status.DEPRECATED and self._includes(fact)]:
            return ClaimOutcome(ClaimState.CONTRADICTED, "verdicts", "A reviewer rejected it.", rejected)
        rivals = list(self._rivals(matches))
        if believed := having(*BELIEVED, among=rivals):
            return ClaimOutcome(ClaimState.CONTRADICTED, "conflicts", "It conflicts with what is believed.", believed)
        disputed = having(Status.DISPUTED, among=rivals)
        if having(Status.DISPUTED) or (disputed and not having(*BELIEVED)):
            detail = (
                "It is in dispute." if having(Status.DISPUTED) else "No source says so, and the matter is in dispute."
            )
            return ClaimOutcome(ClaimState.AMBIGUOUS, "conflicts", detail, having(Status.DISPUTED) + disputed)
        if stated := having(Status.EXTRACTED, Status.NORMATIVE):
            return ClaimOutcome(ClaimState.EVIDENCED, "evidence", "A source states it.", stated)
        if inferred := having(Status.INFERRED):
            return ClaimOutcome(ClaimState.INFERRED, "inference", "It follows from believed facts.", inferred)
        return self._unsupported(alike, having(Status.PREDICTED, Status.SPECULATIVE))

    def _unsupported(self, alike: list[Fact], weak: list[Fact]) -> ClaimOutcome:
        claim = self._claim
        believed = [fact for fact in self._facts if fact.status in BELIEVED]
        is_exclusive = bool(self._predicate and self._predicate.functional and any(claim.period))
        undated = [fact for fact in believed if is_exclusive and _UNDATED in _periods(fact)]
        if unplaced := [fact for fact in alike if fact.status in BELIEVED] or undated:
            detail = "Its period and the fact's can't be compared, or the fact covers only part of it."
            return ClaimOutcome(ClaimState.EPISTEMIC_STATE_NEEDED, "periods", detail, unplaced)
        if believed and self._predicate and self._predicate.role in (Role.SECTION, Role.PRECONDITION):
            detail = "The fact is a section of prose, which is compared only word for word."
            return ClaimOutcome(ClaimState.EPISTEMIC_STATE_NEEDED, "values", detail, believed)
        unknown = [claim.subject.written] * (self._subject is None)
        unknown += [claim.value.written] * (not claim.value.entities and not claim.value.terms)
        if unknown:
            return ClaimOutcome(
                ClaimState.UNVERIFIED_NOVEL, "entities", f"The store doesn't know {' or '.join(unknown)}."
            )
        detail = "A source suggests it, and that is not believed." if weak else "Nothing supports it or contradicts it."
        return ClaimOutcome(ClaimState.UNVERIFIED_POSSIBLE, "entities", detail, weak or believed)

    def _decoded(self, verified: list[Fact]) -> ClaimOutcome | None:
        for fact in verified:
            for trace in self._reader.session.check.reproduced_traces(fact=fact_id(fact)):
                facts = [fact, *(one for one in verified if one is not fact)]
                detail = "A reviewer accepted it, and a replay reproduced its extraction."
                if problem := in_a_sentence(self._reader.pool, fact).problem:
                    return ClaimOutcome(
                        ClaimState.DECODED_UNARTICULATED, "wording", f"{detail} {problem}", facts, trace
                    )
                return ClaimOutcome(ClaimState.DECODED, "replay", detail, facts, trace)
        return None

    def _is_of_the_kind(self, fact: Fact) -> bool:
        claim = self._claim
        if fact.modality is not claim.modality and claim.modality is Modality.IS:
            # A normative source may state a norm without a modal verb, and a claim may repeat that wording.
            said = set(plain_words(" ".join(piece.quote for piece in fact.evidence[:1])))
            is_flat = fact.status is not Status.DEPRECATED and said.isdisjoint(
                ("must", "shall", "should", "may", "required", "to")
            )
            return is_flat and fact.denied == claim.denied and fact.predicate == claim.predicate
        return (fact.predicate, fact.denied, fact.modality) == (claim.predicate, claim.denied, claim.modality)

    def _says_the_same(self, fact: Fact) -> bool:
        """Whether the fact entails the claim: "3 March 1995" entails "1995", but not the other way round."""
        return self._is_of_the_kind(fact) and self._entails(fact, by_the_fact=not fact.denied)

    def _includes(self, fact: Fact) -> bool:
        return self._is_of_the_kind(fact) and self._entails(fact, by_the_fact=fact.denied) and self._holds_then(fact)

    def _entails(self, fact: Fact, *, by_the_fact: bool) -> bool:
        role = self._predicate.role if self._predicate else None
        if self._value is None:
            if term_id(_value_of(fact)) in self._claim.value.entities:
                return True
            ours, theirs = (
                {part.strip() for part in fold(one).split(",")}
                for one in (self._claim.value.written, fact.object_label)
            )
            is_place = self._predicate is not None and self._predicate.range_kind == "place"
            return is_place and (ours <= theirs if by_the_fact else theirs <= ours)
        wide, narrow = (self._value, _value_of(fact)) if by_the_fact else (_value_of(fact), self._value)
        if wide.datatype != STRING:
            return literals.entails(narrow, wide)
        few, many = plain_words(wide.lexical), plain_words(narrow.lexical)
        if role is Role.DESCRIPTION:  # a 1987 comedy film is a film
            return few[-1:] == many[-1:] and set(few) <= set(many) and PRIVATIVE.isdisjoint(set(many) - set(few))
        sentences = narrow.lexical.replace("\n", ". ").split(". ") if role is Role.SECTION else []
        return few in (many, *map(plain_words, sentences))

    def _holds_then(self, fact: Fact) -> bool:
        if any(self._claim.period):
            return any(_is_within(self._claim.period, period) for period in _periods(fact))
        return self._claim.is_of_the_past or not is_over(fact)

    def _rivals(self, matches: list[Fact]) -> Iterator[Fact]:
        claim = self._claim
        same = next((fact for fact in self._facts if term_id(_value_of(fact)) in claim.value.entities), None)
        value = self._value or (_value_of(same) if same else next(iter(claim.value.terms), _UNKNOWN_THING))
        ours = Contender(0, value, claim.value.written, claim.denied, claim.modality, frozenset([claim.period]))
        if matches and not any(claim.period):
            ours = replace(ours, periods=_periods(matches[0]))  # "Jo was the CEO" refers to Jo's own period
        disjoint = read_theory(self._reader.session).disjoint if claim.predicate == RDF_TYPE else frozenset()
        for fact in (one for one in self._facts if one not in matches):
            theirs = Contender(1, _value_of(fact), fact.object_label, fact.denied, fact.modality, _periods(fact))
            mine = replace(ours, modality=fact.modality) if self._is_of_the_kind(fact) else ours
            if clash(mine, theirs, Constraint(self._predicate, disjoint)):
                yield fact
