"""Runs inference in two strata: derives from believed facts, then withdraws what follows from disputed conclusions."""

from collections.abc import Collection
from functools import partial

from riverbank.model.audience import Audience
from riverbank.model.status import Modality
from riverbank.settle.change import Change
from riverbank.settle.conflicts import STATED, FactConflicts
from riverbank.settle.fact_ledger import Derivation
from riverbank.settle.inference.proofs import Proof, Triple
from riverbank.settle.inference.reasoner import Reasoner, Stance
from riverbank.settle.inference.theory import Theory
from riverbank.store.rows import FactKey


def settle_inference(contests: FactConflicts, change: Change, theory: Theory) -> None:
    ledger = contests.ledger
    for stratum, disputed_in in ((1, STATED), (2, 1)):
        stances = _Stances(contests, change, disputed_in)
        reached = {one[:3] for one in ledger.keys.values() if not one.denied and theory.concerns(*one[1:3])}
        changed = Reasoner(ledger.session, stratum, theory.rules, stances).update(reached)
        facts = stances.load(changed)
        for triple, proof in changed.items():
            derivation = Derivation(proof.confidence, proof.audience) if proof and proof.depth else None
            ledger.derive(facts[triple][0], stratum, derivation)
            change.entities.add(triple[0])


class _Stances:
    def __init__(self, contests: FactConflicts, change: Change, disputed_in: int) -> None:
        self._contests, self._change, self._disputed_in = contests, change, disputed_in

    def load(self, triples: Collection[Triple]) -> dict[Triple, list[int]]:
        """Loads the facts for each triple: first the one that a rule can conclude, then any duties."""
        ledger = self._contests.ledger
        facts = {}
        for triple in triples:
            predicate = ledger.constraint(triple[1]).predicate
            modalities = Modality if predicate and predicate.deontic else [Modality.IS]
            facts[triple] = [self._change.identify(FactKey(*triple, False, modality)) for modality in modalities]
        ledger.load((fact for own in facts.values() for fact in own), self._change.stated)
        return facts

    def __call__(self, triples: Collection[Triple]) -> dict[Triple, Stance]:
        facts = self.load(triples)
        self._contests.prepare(own[0] for own in facts.values())
        return {triple: self._stance(triple, own) for triple, own in facts.items()}

    def _stance(self, triple: Triple, facts: list[int]) -> Stance:
        ledger, given = self._contests.ledger, []
        for fact in facts:
            standing, readers = ledger.standings[fact], ledger.audiences.of(fact)
            # A conclusion has no validity period, so a fact with an end date can't be a premise.
            if self._contests.is_stated(fact) and not self._is_barred(fact, readers) and standing.is_open_ended:
                confidence = 1.0 if standing.accepted else standing.confidence
                given.append(Proof(fact, triple, 0, confidence, True, audience=readers))
        best = min(given, key=lambda proof: proof.level, default=None)
        return Stance(facts[0], best, partial(self._is_barred, facts[0]))

    def _is_barred(self, fact: int, readers: Audience) -> bool:
        standing = self._contests.ledger.standings[fact]
        is_disputed = not standing.accepted and self._contests.is_disputed(fact, self._disputed_in, readers)
        return standing.rejected or is_disputed
