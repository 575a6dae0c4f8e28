"""Loads the proofs of inferred facts, down to the facts that sources state."""

import re
from collections.abc import Collection, Iterable, Iterator

from riverbank.model.terms import shorten
from riverbank.read.reader import Reader, short_id
from riverbank.results.knowledge import Fact, Step


class ProofTrees:
    def __init__(self, reader: Reader, facts: Collection[int]) -> None:
        self._prefixes = reader.pool.prefixes
        self._proofs = {row.fact: row for row in reader.session.inference.proof_trees(ids=facts)}
        used = {fact for row in self._proofs.values() for fact in (row.fact, *row.premises)}
        self._facts = reader.facts(used) if used else {}

    def steps(self, roots: Iterable[int]) -> list[Step]:
        """Returns one step for each derived fact, before the steps of its premises."""
        return [
            Step(short_id(fact), self._name(proof.rule), [self._facts[premise] for premise in proof.premises])
            for fact in self.walk(roots)
            if (proof := self._proofs.get(fact))
        ]

    def leaves(self, root: int) -> list[Fact]:
        """Returns the stated facts that a derived fact is inferred from."""
        return [self._facts[fact] for fact in self.walk([root]) if fact not in self._proofs and fact != root]

    def walk(self, roots: Iterable[int]) -> Iterator[int]:
        seen, due = set(), list(roots)[::-1]
        while due:
            if (fact := due.pop()) not in seen:
                seen.add(fact)
                yield fact
                due += reversed(self._proofs[fact].premises) if fact in self._proofs else ()

    def _name(self, rule: str) -> str:
        return re.sub(r"<([^<> ]+)>", lambda found: shorten(found[1], self._prefixes), rule)
