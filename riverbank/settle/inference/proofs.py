"""Caches one stratum's proofs: reads them on demand, and writes the changed ones back at the end."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import product
from typing import NamedTuple

from riverbank.model.audience import EVERYONE, Audience
from riverbank.store.audiences import read_audiences, save_audiences
from riverbank.store.rows import ProofRow
from riverbank.store.session import Session

Triple = tuple[int, int, int]
# None matches any term.
Pattern = tuple[int | None, ...]


class Proof(NamedTuple):
    """A stated triple has depth 0 and no premises. One that is not `usable` is derived, but not believed."""

    fact: int
    triple: Triple
    depth: int
    confidence: float
    usable: bool
    rule: str = ""
    premises: tuple[int, ...] = ()
    audience: Audience = EVERYONE

    @property
    def level(self) -> tuple[bool, int]:
        """Higher than that of any premise. A proof that everyone may read beats any other, however deep it is."""
        return self.audience.is_restricted, self.depth

    @property
    def rank(self) -> tuple[object, ...]:
        """The sort key: the lowest proof wins. It doesn't depend on the order in which proofs were found."""
        return self.level, -self.confidence, self.rule, self.premises


class Proofs:
    def __init__(self, session: Session, stratum: int) -> None:
        self._session, self._stratum = session, stratum
        self._is_new = not session.inference.any_proof(stratum=stratum)
        self._stored: dict[Triple, Proof | None] = {}
        self._current: dict[Triple, Proof | None] = {}
        self._fetched: set[Pattern] = set()
        self._matches: dict[Pattern, set[Triple]] = defaultdict(set)
        self._children: dict[int, set[Triple]] = defaultdict(set)

    def get(self, triple: Triple) -> Proof | None:
        return self._current.get(triple)

    def put(self, triple: Triple, proof: Proof | None) -> None:
        if triple not in self._current:
            for pattern in product(*((place, None) for place in triple)):
                self._matches[pattern].add(triple)
        self._current[triple] = proof
        for premise in proof.premises if proof else ():
            self._children[premise].add(triple)

    def fetch(self, patterns: Iterable[Pattern]) -> None:
        """Reads the stored proofs that match the patterns. A triple is also a valid pattern."""
        by_shape: dict[tuple[bool, ...], list[Pattern]] = defaultdict(list)
        for pattern in () if self._is_new else set(patterns) - self._fetched:
            self._fetched.add(pattern)
            by_shape[tuple(place is not None for place in pattern)].append(pattern)
        for shape, wanted in by_shape.items():
            s, p, o = ([place or 0 for place in column] for column in zip(*wanted, strict=True))
            if shape[0]:
                self._take(self._session.inference.proofs_of_subjects(s=s, p=p, o=o, stratum=self._stratum))
            elif all(shape[1:]):
                self._take(self._session.inference.proofs_of_values(p=p, o=o, stratum=self._stratum))
            else:
                self._take(self._session.inference.proofs_by_scan(p=p, o=o, stratum=self._stratum))

    def usable(self, pattern: Pattern) -> list[Proof]:
        """Returns the usable proofs that match the pattern. Call `fetch` first."""
        return [proof for triple in self._matches.get(pattern, ()) if (proof := self._current[triple]) and proof.usable]

    def resting_on(self, facts: Collection[int]) -> list[Proof]:
        if facts and not self._is_new:
            self._take(self._session.inference.proofs_resting_on(ids=facts, stratum=self._stratum))
        proofs = (self._current[triple] for triple in {one for fact in facts for one in self._children.get(fact, ())})
        return [proof for proof in proofs if proof and any(premise in facts for premise in proof.premises)]

    def save(self) -> dict[Triple, Proof | None]:
        """Writes the changed proofs, and returns them."""
        changed = {triple: proof for triple, proof in self._current.items() if proof != self._stored.get(triple)}
        gone = [old.fact for triple in changed if (old := self._stored.get(triple))]
        self._session.inference.delete_proofs(ids=gone, stratum=self._stratum)
        proofs = list(filter(None, changed.values()))
        audiences = save_audiences(self._session, (proof.audience for proof in proofs))
        rows = [
            ProofRow(self._stratum, fact, *triple, depth, confidence, usable, rule, [*premises], audiences[audience])
            for fact, triple, depth, confidence, usable, rule, premises, audience in proofs
        ]
        self._session.insert("proof", rows)
        return changed

    def _take(self, rows: Collection[ProofRow]) -> None:
        audiences = read_audiences(self._session, {row.audience for row in rows})
        for row in rows:
            triple = row.subject, row.predicate, row.object
            if triple not in self._stored:
                premises, audience = tuple(row.premises), audiences[row.audience]
                proof = Proof(row.fact, triple, row.depth, row.confidence, row.usable, row.rule, premises, audience)
                self._stored[triple] = proof
                if triple not in self._current:
                    self.put(triple, proof)
