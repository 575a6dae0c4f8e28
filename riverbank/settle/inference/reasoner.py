"""Keeps one stratum's proofs at the rules' fixed point, using delete and rederive.

Each triple keeps its best proof, whose premises all have a lower level. So derivations can't support each other in a
cycle, and the result doesn't depend on the order of changes.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from riverbank.model.audience import Audience, readers_of_all
from riverbank.model.profile.rules import Rule
from riverbank.model.terms import Term
from riverbank.settle.inference.proofs import Proof, Proofs, Triple
from riverbank.settle.inference.rule_matcher import Instance, Matcher
from riverbank.store.session import Session
from riverbank.store.terms import read_terms


class Stance(NamedTuple):
    """A triple's state before inference.

    `given` is its proof, if it is stated and believed. `is_barred` says whether some readers can't believe it.
    """

    fact: int
    given: Proof | None
    is_barred: Callable[[Audience], bool]


Stances = Callable[[Collection[Triple]], Mapping[Triple, Stance]]


class Reasoner:
    def __init__(self, session: Session, stratum: int, rules: Iterable[Rule], stances: Stances) -> None:
        self._session, self._stances = session, stances
        self._proofs = Proofs(session, stratum)
        self._matcher = Matcher(rules, self._proofs, self._read_terms)
        self._terms: dict[int, Term] = {}
        # For each level, the best instance so far for each head.
        self._offers: dict[tuple[bool, int], dict[Triple, tuple[Proof, Instance]]] = defaultdict(dict)

    def update(self, triples: Collection[Triple]) -> dict[Triple, Proof | None]:
        """Takes the triples whose stances may have changed, and returns the proofs that changed."""
        self._proofs.fetch(triples)
        changed = [triple for triple, stance in self._stances(triples).items() if self._differs(triple, stance)]
        self._restart(self._delete([proof for triple in changed if (proof := self._proofs.get(triple))]), changed)
        while self._offers:
            self._take(self._offers.pop(min(self._offers)))
        return self._proofs.save()

    def _differs(self, triple: Triple, stance: Stance) -> bool:
        proof = self._proofs.get(triple)
        if proof and proof.depth and (stance.given is None or proof.level < stance.given.level):
            return proof.usable == stance.is_barred(proof.audience)
        return proof != stance.given

    def _restart(self, lost: set[Triple], changed: Collection[Triple] = ()) -> None:
        """Proves triples afresh. What only a restricted source states may yet have a proof that is open to all."""
        stances = self._stances(lost.union(changed))
        given = [stance.given for stance in stances.values() if stance.given]
        for proof in given:
            self._proofs.put(proof.triple, proof)
        unbeaten = {proof.triple for proof in given if not proof.audience.is_restricted}
        self._offer(self._matcher.giving(lost - unbeaten))
        self._offer(self._matcher.using(given))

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
            audience = readers_of_all(premise.audience for premise in premises)
            level = audience.is_restricted, depth
            if (current := self._proofs.get(instance.head)) and current.level < level:
                continue
            # A conclusion has the confidence of its weakest premise.
            confidence = min(premise.confidence for premise in premises)
            facts = tuple(premise.fact for premise in premises)
            offer = Proof(0, instance.head, depth, confidence, True, instance.rule, facts, audience)
            best = self._offers[level].get(instance.head)
            if best is None or offer.rank < best[0].rank:
                self._offers[level][instance.head] = offer, instance

    def _take(self, offers: dict[Triple, tuple[Proof, Instance]]) -> None:
        """Applies the candidate proofs of one level. All lower proofs are final by now."""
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
            proof = offer._replace(fact=stance.fact, usable=not stance.is_barred(offer.audience))
            self._proofs.put(proof.triple, proof)
            if old is None or _as_premise(old) != _as_premise(proof):
                news.append((proof, old is not None))
        self._restart(self._delete(self._proofs.resting_on({proof.fact for proof, replaced in news if replaced})))
        self._offer(self._matcher.using([proof for proof, _ in news if proof.usable and self._still_stands(proof)]))

    def _still_stands(self, premise: Proof) -> bool:
        now = self._proofs.get(premise.triple)
        return now is not None and now.usable and _as_premise(now) == _as_premise(premise)

    def _read_terms(self, ids: Collection[int]) -> dict[int, Term]:
        self._terms |= read_terms(self._session, (one for one in ids if one not in self._terms))
        return self._terms


def _as_premise(proof: Proof) -> tuple[object, ...]:
    """All that a conclusion takes from it."""
    return proof.depth, proof.confidence, proof.audience
