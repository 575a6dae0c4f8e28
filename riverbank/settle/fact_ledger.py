"""Loads facts and all their possible rivals, with the stored data that determines their statuses."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from riverbank.model.audience import Audience
from riverbank.model.conflicts import Constraint, Contender
from riverbank.model.metadata import Standing
from riverbank.model.profile.pool import Pool
from riverbank.model.status import Grade, Modality, StatusInputs, Support, best_support
from riverbank.model.terms import RDF_TYPE, iri
from riverbank.model.transitions import Cause
from riverbank.settle.audiences import ClaimAudiences
from riverbank.settle.inference.theory import Theory
from riverbank.store.audiences import read_audiences
from riverbank.store.places import in_columns, read_places
from riverbank.store.queries.settle import KeyedFact
from riverbank.store.queries.verdicts import StandingVerdict
from riverbank.store.rows import FactKey, FactRow
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id
from riverbank.store.terms import read_terms

# A subject, and the predicate that represents its family. Only facts in the same group can clash.
Group = tuple[int, int]
_TYPE = term_id(iri(RDF_TYPE))


class Derivation(NamedTuple):
    confidence: float
    audience: Audience


class Rulings:
    """The verdicts in force on some facts or statements. `objected_to` has those with an unanswered objection."""

    def __init__(self) -> None:
        self.objections: dict[int, list[StandingVerdict]] = defaultdict(list)
        self.objected_to: set[int] = set()
        self._given: set[tuple[int, str]] = set()

    def read(self, session: Session, ids: Collection[int]) -> None:
        for verdict in session.verdicts.standing_verdicts(ids=ids):  # in the order they were given
            self._given.add((verdict.fact, verdict.kind))
            if verdict.kind == "accept":
                self.objected_to.discard(verdict.fact)  # it answers the objections before it
            elif verdict.kind == "object":
                self.objections[verdict.fact].append(verdict)
                if verdict.rebuttal is None:
                    self.objected_to.add(verdict.fact)

    def cause_of_dispute(self, one: int, undermined: Collection[int]) -> Cause | None:
        """None stands for a contradiction."""
        return Cause.OBJECTED if one in self.objected_to else Cause.UNDERMINED if one in undermined else None

    def accepts(self, claim: int) -> bool:
        return (claim, "accept") in self._given

    def standing(self, one: int, evidence: Sequence[Support], modality: Modality, *, is_archived: bool) -> StatusInputs:
        return StatusInputs(
            evidence, modality, self.accepts(one), (one, "reject") in self._given, is_archived=is_archived
        )


class FactLedger:
    """The facts being settled. `standings` holds their status inputs, without conflicts and derivations.

    `derived` holds each derived fact's derivation, by stratum. A fact in `undermined` has only evidence that
    relies on an invalidated assumption; other facts' standings omit such evidence. A fact in `contested` was extracted
    only from words on which statements conflict.
    """

    def __init__(self, session: Session, pool: Pool, theory: Theory) -> None:
        self.session = session
        self._constraints = {term_id(iri(name)): Constraint(one) for name, one in pool.predicates.items()}
        self._constraints[_TYPE] = Constraint(None, theory.disjoint)
        self._families = {
            term_id(iri(name)): [term_id(iri(one)) for one in family] for name, family in pool.families.items()
        }
        self.keys: dict[int, FactKey] = {}
        self.stored: dict[int, FactRow] = {}
        self.standings: dict[int, StatusInputs] = {}
        self.groups: dict[Group, list[int]] = defaultdict(list)
        self.derived: dict[int, dict[int, Derivation]] = {1: {}, 2: {}}
        self.undermined: set[int] = set()
        self.best_evidence: dict[int, int] = {}
        self.rulings = Rulings()
        self.audiences = ClaimAudiences(session)
        self.contested: set[int] = set()
        self._contenders: dict[int, Contender] = {}

    def group(self, fact: int) -> Group:
        subject, predicate, *_ = self.keys[fact]
        return subject, self._families.get(predicate, [predicate])[0]

    def constraint(self, predicate: int) -> Constraint:
        return self._constraints.get(predicate, Constraint())

    def can_clash(self, group: Group) -> bool:
        facts = self.groups[group]
        exclusive = self.constraint(group[1]).is_exclusive
        return len(facts) > 1 and (exclusive or any(self.keys[fact].denied for fact in facts))

    def load(self, ids: Iterable[int], stated: Mapping[int, FactKey]) -> None:
        """Loads the facts and their rivals. A fact that is not stored yet is skipped unless `stated` has its key."""
        wanted = set(ids) - self.keys.keys()
        if not wanted:
            return
        found = {fact: stated[fact] for fact in wanted if fact in stated}
        found |= self._keys(self.session.settle.keys_by_id(ids=wanted - found.keys()))
        flagged: dict[tuple[int, int], bool] = defaultdict(bool)
        for subject, predicate, _, denied, _ in found.values():
            for relative in self._families.get(predicate, [predicate]):
                flagged[subject, relative] |= (
                    denied or self.constraint(predicate).is_exclusive or predicate in self._families
                )
        rivals = self.session.settle.possible_rivals([(*pair, flag) for pair, flag in flagged.items()])
        found |= {fact: one for fact, one in self._keys(rivals).items() if fact not in self.keys}

        self.keys |= found
        for fact in found:
            self.groups[self.group(fact)].append(fact)
        self.stored |= {row.id: row for row in self.session.settle.facts_by_id(ids=found)}
        self._read_standings(found)
        proofs = self.session.inference.derived_confidence(ids=found)
        audiences = read_audiences(self.session, {proof.audience for proof in proofs})
        for fact, stratum, confidence, audience in proofs:
            self.derive(fact, stratum, Derivation(confidence, audiences[audience]))

    def derive(self, fact: int, stratum: int, derivation: Derivation | None) -> None:
        """A derivation counts only if all who may read the fact's evidence may read its premises."""
        self.derived[stratum].pop(fact, None)
        if derivation and (not self.standings[fact].evidence or derivation.audience.includes(self.audiences.of(fact))):
            self.derived[stratum][fact] = derivation

    def audience(self, fact: int, stratum: int = 2) -> Audience:
        derivation = self.derived[stratum].get(fact)
        return derivation.audience if derivation else self.audiences.of(fact)

    def contenders(self, facts: Collection[int]) -> list[Contender]:
        """Returns a Contender for each fact. Pass many at once: each call with a new fact queries the database."""
        if new := [fact for fact in facts if fact not in self._contenders]:
            values = {self.keys[fact].object for fact in new}
            labels = dict(self.session.settle.entity_labels(ids=values))
            terms = read_terms(self.session, (*values, *labels.values()))
            places = read_places(self.session, new, self.rulings.accepts, self.audiences.left_out)
            for fact in new:
                _, _, value, denied, modality = self.keys[fact]
                periods = {(one.valid_from, one.valid_until) for one in best_support(self.standings[fact].evidence)}
                label = terms[labels.get(value, value)].lexical
                self._contenders[fact] = Contender(
                    fact, terms[value], label, denied, modality, frozenset(periods or [(None, None)]), places[fact]
                )
        return [self._contenders[fact] for fact in facts]

    @staticmethod
    def _keys(rows: Iterable[KeyedFact]) -> dict[int, FactKey]:
        return {fact: FactKey(s, p, o, denied, Modality(modality)) for fact, s, p, o, denied, modality in rows}

    def _read_standings(self, facts: Mapping[int, FactKey]) -> None:
        rows = self.session.settle.support(ids=facts, most=self.audiences.most_evidence)
        rows = self.audiences.counted(facts, ((row.fact, row) for row in rows))
        archived = {row.fact for row in rows if row.standing == Standing.ARCHIVED}
        rows = [row for row in rows if row.standing != Standing.ARCHIVED]
        terms = read_terms(self.session, (date for row in rows for date in (row.valid_from, row.valid_until)))
        dates = {identifier: term.lexical for identifier, term in terms.items()}
        evidence: dict[int, list[Support]] = defaultdict(list)
        for row in rows:  # the best of each fact comes first
            if self.best_evidence.setdefault(row.fact, row.id) == row.id and row.undermined:
                self.undermined.add(row.fact)
            if row.undermined == (row.fact in self.undermined):
                start, end = (dates[one] if one else None for one in (row.valid_from, row.valid_until))
                evidence[row.fact].append(Support(row.source, Grade(row.grade), row.score, start, end, row.paragraph))

        self.rulings.read(self.session, facts)
        for fact, key in facts.items():
            self.standings[fact] = self.rulings.standing(
                fact, evidence.get(fact, ()), key.modality, is_archived=fact in archived
            )
        self.contested.update(self.session.statements.contested_facts(ids=facts, **in_columns(self.audiences.left_out)))
