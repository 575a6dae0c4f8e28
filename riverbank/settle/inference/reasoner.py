"""Keeps one stratum's proofs at the rules' fixed point, using delete and rederive.

Each triple keeps its best proof, whose premises all have a smaller depth. So derivations can't support each other in a
cycle, and the result doesn't depend on the order of changes.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from riverbank.model.profile.rules import Rule
from riverbank.model.terms import Term
from riverbank.settle.inference.proofs import Proof, Proofs, Triple
from riverbank.settle.inference.rule_matcher import Instance, Matcher
from riverbank.store.session import Session
from riverbank.store.terms import read_terms


class Stance(NamedTuple):
    """A triple's state before inference. `given` is its confidence if believed; if `barred`, it can't be believed."""

    fact: int
    given: float | None
    barred: bool


Stances = Callable[[Collection[Triple]], Mapping[Triple, Stance]]


class Reasoner:
    def __init__(self, session: Session, stratum: int, rules: Iterable[Rule], stances: Stances) -> None:
        self._session, self._stances = session, stances
        self._proofs = Proofs(session, stratum)
        self._matcher = Matcher(rules, self._proofs, self._read_terms)
        self._terms: dict[int, Term] = {}
        # For each depth, the best instance so far for each head.
        self._offers: dict[int, dict[Triple, tuple[Proof, Instance]]] = defaultdict(dict)

    def update(self, triples: Collection[Triple]) -> dict[Triple, Proof | None]:
        """Takes the triples whose stances may have changed, and returns the proofs that changed."""
        self._proofs.fetch(triples)
        stances = {one: stance for one, stance in self._stances(triples).items() if self._differs(one, stance)}
        lost = self._delete([proof for triple in stances if (proof := self._proofs.get(triple))])
        given = [
            Proof(one.fact, triple, 0, one.given, True) for triple, one in stances.items() if one.given is not None
        ]
        for proof in given:
            self._proofs.put(proof.triple, proof)
        self._offer(self._matcher.giving([triple for triple in lost if not self._proofs.get(triple)]))
        self._offer(self._matcher.using(given))
        while self._offers:
            self._take(self._offers.pop(min(self._offers)))
        return self._proofs.save()

    def _differs(self, triple: Triple, stance: Stance) -> bool:
        proof = self._proofs.get(triple)
        given = proof.confidence if proof and proof.depth == 0 else None
        return given != stance.given or (proof is not None and given is None and proof.usable == stance.barred)

    def _delete(self, proofs: list[Proof]) -> set[Triple]:
        """Deletes these proofs and every proof that depends on them, and returns their triples."""
        deleted: set[Triple] = set()
        while proofs:
            for proof in proofs:
                self._proofs.put(proof.triple, None)
                deleted.add(proof.triple)
            proofs = self._proofs.resting_on({proof.fact for proof in proofs})
        return deleted

    def _offer(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            premises = instance.premises
            depth = 1 + max(premise.depth for premise in premises)
            if (current := self._proofs.get(instance.head)) and current.depth < depth:
                continue
            # A conclusion has the confidence of its weakest premise.
            confidence = min(premise.confidence for premise in premises)
            offer = Proof(0, instance.head, depth, confidence, True, instance.rule, tuple(one.fact for one in premises))
            best = self._offers[depth].get(instance.head)
            if best is None or offer.rank < best[0].rank:
                self._offers[depth][instance.head] = offer, instance

    def _take(self, offers: dict[Triple, tuple[Proof, Instance]]) -> None:
        """Applies the candidate proofs of one depth. All shallower proofs are final by now."""
        self._proofs.fetch(offers)
        stale = {head for head, (_, instance) in offers.items() if not all(map(self._still_stands, instance.premises))}
        self._offer(self._matcher.giving(stale))
        winners = [
            offer
            for head, (offer, _) in offers.items()
            if head not in stale and ((current := self._proofs.get(head)) is None or offer.rank < current.rank)
        ]
        stances = self._stances([offer.triple for offer in winners])
        news = []
        for offer in winners:
            stance, old = stances[offer.triple], self._proofs.get(offer.triple)
            proof = offer._replace(fact=stance.fact, usable=not stance.barred)
            self._proofs.put(proof.triple, proof)
            if old is None or (old.depth, old.confidence) != (proof.depth, proof.confidence):
                news.append((proof, old is not None))
        lost = self._delete(self._proofs.resting_on({proof.fact for proof, replaced in news if replaced}))
        self._offer(self._matcher.giving(lost))
        self._offer(self._matcher.using([proof for proof, _ in news if proof.usable and self._still_stands(proof)]))

    def _still_stands(self, premise: Proof) -> bool:
        now = self._proofs.get(premise.triple)
        return now is not None and (now.depth, now.confidence, now.usable) == (premise.depth, premise.confidence, True)

    def _read_terms(self, ids: Collection[int]) -> dict[int, Term]:
        self._terms |= read_terms(self._session, (one for one in ids if one not in self._terms))
        return self._terms
