"""Finds the rule instances that have given triples as a premise or conclusion, by joining outward from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from riverbank.errors import ProfileError, QueryError
from riverbank.model.profile.rules import Atom, Rule
from riverbank.model.terms import Term
from riverbank.settle.inference.proofs import Pattern, Proof, Proofs, Triple
from riverbank.store.term_ids import term_id

# A string is a variable, and an int the id of a term.
_Atom = tuple[str | int, ...]
_Bindings = dict[str, int]
_Partial = tuple[_Bindings, dict[int, Proof]]
_MOST_AT_ONCE = 2000


class Instance(NamedTuple):
    rule: str
    head: Triple
    premises: tuple[Proof, ...]


class _Numbered(NamedTuple):
    rule: Rule
    body: tuple[_Atom, ...]
    head: _Atom


def _numbered(atom: Atom) -> _Atom:
    return tuple(term_id(place) if isinstance(place, Term) else place for place in atom)


def _unify(atom: _Atom, triple: Triple, bindings: _Bindings) -> _Bindings | None:
    bindings = dict(bindings)
    for place, term in zip(atom, triple, strict=True):
        if (bindings.setdefault(place, term) if isinstance(place, str) else place) != term:
            return None
    return bindings


class Matcher:
    """Matches rules against a stratum's proofs. `terms` looks up terms by id."""

    def __init__(
        self, rules: Iterable[Rule], proofs: Proofs, terms: Callable[[Collection[int]], dict[int, Term]]
    ) -> None:
        self._proofs, self._terms = proofs, terms
        self._rules = [_Numbered(rule, tuple(map(_numbered, rule.body)), _numbered(rule.head)) for rule in rules]

    def using(self, proofs: Sequence[Proof]) -> Iterator[Instance]:
        by_shape = _by_shape(proof.triple for proof in proofs)
        by_triple = {proof.triple: proof for proof in proofs}
        for rule in self._rules:
            for at, atom in enumerate(rule.body):
                fitting = ((_unify(atom, triple, {}), triple) for triple in by_shape.get(_shape(atom), ()))
                starts = [(bindings, {at: by_triple[triple]}) for bindings, triple in fitting if bindings is not None]
                yield from self._complete(rule, starts)

    def giving(self, triples: Collection[Triple]) -> Iterator[Instance]:
        by_shape = _by_shape(triples)
        for rule in self._rules:
            fitting = (_unify(rule.head, triple, {}) for triple in by_shape.get(_shape(rule.head), ()))
            yield from self._complete(rule, [(bindings, {}) for bindings in fitting if bindings is not None])

    def _complete(self, rule: _Numbered, partials: list[_Partial]) -> Iterator[Instance]:
        if not partials:
            return
        bound, matched = partials[0]
        if len(matched) == len(rule.body):
            yield from self._instances(rule, partials)
            return

        def narrowness(at: int) -> tuple[int, int]:
            """Scores an atom's selectivity. A bound variable beats a constant, because a class has many members."""
            atom = rule.body[at]
            return sum(place in bound for place in atom), sum(
                place in bound or isinstance(place, int) for place in atom
            )

        at = max((at for at in range(len(rule.body)) if at not in matched), key=narrowness)
        atom = rule.body[at]
        for start in range(0, len(partials), _MOST_AT_ONCE):
            some = partials[start : start + _MOST_AT_ONCE]
            patterns: list[Pattern] = [
                tuple(bindings.get(place) if isinstance(place, str) else place for place in atom)
                for bindings, _ in some
            ]
            self._proofs.fetch(patterns)
            longer = [
                (more, {**premises, at: proof})
                for (bindings, premises), pattern in zip(some, patterns, strict=True)
                for proof in self._proofs.usable(pattern)
                if (more := _unify(atom, proof.triple, bindings)) is not None
            ]
            yield from self._complete(rule, longer)

    def _instances(self, numbered: _Numbered, complete: list[_Partial]) -> Iterator[Instance]:
        rule, body, head = numbered
        # A literal can't be a subject. The head's subject needs checking only if it is not the subject of a premise.
        doubtful = head[0] if isinstance(head[0], str) and all(atom[0] != head[0] for atom in body) else None
        needed = {name for condition in rule.conditions for name in condition.variables} | {doubtful}
        terms = self._terms({bindings[name] for bindings, _ in complete for name in needed if name})
        for bindings, premises in complete:
            if doubtful and terms[bindings[doubtful]].kind == "literal":
                continue
            try:
                holds = all(
                    one.holds({name: terms[bindings[name]] for name in one.variables}) for one in rule.conditions
                )
            except QueryError as error:
                raise ProfileError(f"In the rule `{rule.name}`, {error}.") from error
            if holds:
                s, p, o = (bindings[place] if isinstance(place, str) else place for place in head)
                yield Instance(rule.name, (s, p, o), tuple(premises[at] for at in range(len(body))))


def _shape(atom: _Atom) -> Pattern:
    return tuple(None if isinstance(place, str) else place for place in atom[1:])


def _by_shape(triples: Iterable[Triple]) -> dict[Pattern, list[Triple]]:
    by_shape: dict[Pattern, list[Triple]] = defaultdict(list)
    for triple in triples:
        for shape in ((triple[1], triple[2]), (triple[1], None), (None, triple[2]), (None, None)):
            by_shape[shape].append(triple)
    return by_shape
