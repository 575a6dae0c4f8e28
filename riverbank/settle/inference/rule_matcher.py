"""Finds the rule instances that have given triples as a premise or conclusion, by joining outward from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import itemgetter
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

    @property
    def doubtful(self) -> str | None:
        """The head's subject, if it has to be checked: it is the subject of no premise, and so may be a literal."""
        subject = self.head[0]
        return subject if isinstance(subject, str) and all(atom[0] != subject for atom in self.body) else None


def _pattern(atom: _Atom, bindings: _Bindings) -> Pattern:
    return tuple([bindings.get(place) if isinstance(place, str) else place for place in atom])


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
        free = [place for place in atom if isinstance(place, str) and place not in bound]
        is_last = len(matched) + 1 == len(rule.body) and len(free) == len(set(free))
        if is_last and not (rule.rule.conditions or rule.doubtful):
            yield from self._best_instances(rule, at, partials)
            return
        for start in range(0, len(partials), _MOST_AT_ONCE):
            some = partials[start : start + _MOST_AT_ONCE]
            patterns = [_pattern(atom, bindings) for bindings, _ in some]
            self._proofs.fetch(patterns)
            longer = [
                (more, {**premises, at: proof})
                for (bindings, premises), pattern in zip(some, patterns, strict=True)
                for proof in self._proofs.usable(pattern)
                if (more := _unify(atom, proof.triple, bindings)) is not None
            ]
            yield from self._complete(rule, longer)

    def _best_instances(self, rule: _Numbered, at: int, partials: list[_Partial]) -> Iterator[Instance]:
        """Matches the last atom, and gives each head only its best instance, by `Proof.rank`.

        A transitive chain has a cubic number of instances, so this loop makes as little as it can for each.
        """
        atom, bound = rule.body[at], partials[0][0]
        patterns = [_pattern(atom, bindings) for bindings, _ in partials]
        self._proofs.fetch(patterns)
        matching = {
            one: [(p.triple, p.depth, -p.confidence, p.fact, p) for p in self._proofs.usable(one)]
            for one in set(patterns)
        }
        # Picks the head from the matched triple, followed by what is known of the head.
        head_of = itemgetter(
            *(
                atom.index(place) if isinstance(place, str) and place not in bound else 3 + index
                for index, place in enumerate(rule.head)
            )
        )
        best: dict[Triple, tuple[int, float, tuple[int, ...], int, tuple[int, ...], dict[int, Proof], Proof]] = {}
        for (bindings, premises), pattern in zip(partials, patterns, strict=True):
            known, own = _pattern(rule.head, bindings), [premises[index] for index in sorted(premises)]
            depth, doubt = (
                max(one.depth for one in own) if own else 0,
                max((-one.confidence for one in own), default=-1.0),
            )
            before, after = tuple(one.fact for one in own[:at]), tuple(one.fact for one in own[at:])
            for triple, its_depth, its_doubt, fact, proof in matching[pattern]:
                head = head_of(triple + known)
                rank = (
                    its_depth if its_depth > depth else depth,
                    its_doubt if its_doubt > doubt else doubt,
                    before,
                    fact,
                    after,
                )
                if (rival := best.get(head)) is None or rank < rival:
                    best[head] = (*rank, premises, proof)
        for head, (*_, premises, proof) in best.items():
            every = {**premises, at: proof}
            yield Instance(rule.rule.name, head, tuple(every[index] for index in range(len(every))))

    def _instances(self, numbered: _Numbered, complete: list[_Partial]) -> Iterator[Instance]:
        (rule, body, head), doubtful = numbered, numbered.doubtful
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
