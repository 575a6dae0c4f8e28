"""Declares the typed methods and row types for sql/queries/inference.sql."""

from typing import NamedTuple

from riverbank.store.queries.binding import Ids, Queries, query
from riverbank.store.rows import ProofRow


class DerivedConfidence(NamedTuple):
    fact: int
    stratum: int
    confidence: float
    audience: int | None


class ProofStep(NamedTuple):
    fact: int
    rule: str
    premises: list[int]


class InferenceQueries(Queries):
    @query
    def theory(self) -> list[str]: ...

    @query
    def theory_digest(self) -> list[str]: ...

    @query
    def clear_theory(self) -> None: ...

    @query
    def add_theory(self, *, digest: str, body: str) -> None: ...

    @query
    def clear_proofs(self) -> list[tuple[int, int]]: ...

    @query
    def any_proof(self, *, stratum: int) -> list[bool]: ...

    @query
    def proofs_of_subjects(self, *, s: Ids, p: Ids, o: Ids, stratum: int) -> list[ProofRow]: ...

    @query
    def proofs_of_values(self, *, p: Ids, o: Ids, stratum: int) -> list[ProofRow]: ...

    @query
    def proofs_by_scan(self, *, p: Ids, o: Ids, stratum: int) -> list[ProofRow]: ...

    @query
    def proofs_resting_on(self, *, ids: Ids, stratum: int) -> list[ProofRow]: ...

    @query
    def delete_proofs(self, *, ids: Ids, stratum: int) -> None: ...

    @query
    def derived_confidence(self, *, ids: Ids) -> list[DerivedConfidence]: ...

    @query
    def proof_trees(self, *, ids: Ids) -> list[ProofStep]: ...

    @query
    def count_consequences(self, *, ids: Ids) -> list[tuple[int, int]]: ...

    @query
    def needs_translating(self) -> bool: ...

    @query
    def mark_translated(self) -> None: ...
