"""Builds and stores the theory: the rules and disjoint classes of all the profiles in a store."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from riverbank.model.profile.pool import Pool
from riverbank.model.profile.rules import Atom, Rule
from riverbank.model.terms import PREFIXES, RDF_TYPE, THING, Term, digest, iri
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id


@dataclass(frozen=True)
class Theory:
    """The compiled rules. `body` is JSON that the store keeps, so later commands needn't reason over the ontology."""

    body: str = "{}"

    @cached_property
    def disjoint(self) -> frozenset[frozenset[str]]:
        return frozenset(map(frozenset, json.loads(self.body).get("disjoint", ())))

    @cached_property
    def rules(self) -> list[Rule]:
        stored = json.loads(self.body)
        rules = [Rule(name, tuple(map(_atom, body)), _atom(head)) for name, body, head, _ in stored.get("axioms", ())]
        for name, sparql, prefixes in stored.get("queries", ()):
            from riverbank.profiles.rule_queries import rules_of

            rules += rules_of(name, sparql, prefixes)
        # A predicate's domain and range apply whether a text stated the triple or a rule derived it.
        concluded = {rule.head[1] for rule in rules}
        for name, place, kind in stored.get("types", ()):
            if iri(name) in concluded:
                says = f"<{name}> <{PREFIXES['rdfs']}{'domain' if place == 'x' else 'range'}> <{kind}>"
                rules.append(Rule(says, (("x", iri(name), "y"),), (place, iri(RDF_TYPE), iri(kind))))
        return rules

    @cached_property
    def constants(self) -> set[Term]:
        return {place for rule in self.rules for place in rule.head if isinstance(place, Term)}

    @cached_property
    def _shapes(self) -> set[tuple[int | None, ...]]:
        atoms = (atom for rule in self.rules for atom in (*rule.body, rule.head))
        return {tuple(term_id(place) if isinstance(place, Term) else None for place in atom[1:]) for atom in atoms}

    @cached_property
    def predicates(self) -> set[int | None]:
        """The predicates in any rule's body or head. None stands for a variable predicate."""
        return {shape[0] for shape in self._shapes}

    def concerns(self, predicate: int, value: int) -> bool:
        return not self._shapes.isdisjoint(((predicate, value), (predicate, None), (None, value), (None, None)))


def _atom(places: list[Any]) -> Atom:
    s, p, o = (place if isinstance(place, str) else Term(*place) for place in places)
    return s, p, o


@lru_cache(maxsize=8)
def _theory(body: str) -> Theory:
    return Theory(body)


def read_theory(session: Session) -> Theory:
    return _theory(next(iter(session.inference.theory()), "{}"))


def renew_theory(session: Session, pool: Pool) -> bool:
    """Stores the pool's theory if it is not the stored one, and returns whether it did."""
    axioms = sorted({axiom for profile in pool.profiles for axiom in profile.loaded.axioms})
    queries = [
        (rule.id, rule.sparql, {**PREFIXES, **one.prefixes}) for one in pool.profiles for rule in one.construct_rules
    ]
    types = sorted(
        (name, place, kind)
        for name, predicate in pool.predicates.items()
        for place, kind in (("x", predicate.domain), ("y", None if predicate.datatype else predicate.range))
        if kind and kind != THING and (axioms or queries)
    )
    identity = digest(axioms, queries, types)
    if session.inference.theory_digest() == ([identity] if axioms or queries else []):
        return False
    session.inference.clear_theory()
    if axioms or queries:
        from riverbank.profiles.axioms import compile_axioms

        rules, disjoint = compile_axioms(axioms)
        body = json.dumps({"axioms": rules, "disjoint": disjoint, "queries": queries, "types": types})
        session.inference.add_theory(digest=identity, body=body)
    return True
