"""Explains open conflicts: the claims, the reason, the arguments, the text to correct and the command to resolve it."""

import textwrap
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import chain

from riverbank.model.conflicts import ConflictKind
from riverbank.model.metadata import Standing
from riverbank.model.names import name_key
from riverbank.model.status import Status
from riverbank.model.strength import DEFAULT_AUTHORITY
from riverbank.read.newer.weighing import with_newer
from riverbank.read.proof_trees import ProofTrees
from riverbank.read.reader import Lexicals, Reader, fact_id, fragment_id, short_id
from riverbank.read.statement_conflicts import StatementConflicts, statements_to_correct
from riverbank.results.knowledge import Argument, Conflict, Departure, Evidence, Fact, Position
from riverbank.settle.conflicts import FactConflicts, conflicts_among
from riverbank.store.terms import read_terms

# Only the sides with the most evidence are tried, since only one of those can be the cheapest to keep.
_MOST_CANDIDATES = 10


def open_conflicts(reader: Reader, facts: Collection[int] | None) -> list[Conflict]:
    """Returns the open conflicts that include or dispute any of the facts or statements, or all of them for None."""
    return _conflicts(reader, facts, is_dated=True)


def undated_conflicts(reader: Reader, facts: Collection[int] | None) -> list[Conflict]:
    """As `open_conflicts`, without saying which side looks newer."""
    return _conflicts(reader, facts, is_dated=False)


def _conflicts(reader: Reader, facts: Collection[int] | None, *, is_dated: bool) -> list[Conflict]:
    through = [one for _, one in reader.session.read.in_conflict_through(ids=facts)] if facts else []
    rows = reader.session.read.conflict_members(everything=facts is None, ids=[*(facts or ()), *through])
    if not rows:
        return []
    explainer = _Explainer(reader, [fact for row in rows for fact in row.facts])
    conflicts = [explainer.conflict(ConflictKind(row.kind), row.facts) for row in rows]
    if is_dated:
        conflicts = with_newer(reader.session, conflicts)
    conflicts = [replace(conflict, to_correct=explainer.to_correct(conflict)) for conflict in conflicts]
    return sorted(conflicts, key=lambda one: ([(claim.text, claim.id) for claim in one.claims], one.kind))


def departures(reader: Reader, facts: Collection[int] | None) -> list[Departure]:
    pairs = reader.session.read.departures(everything=facts is None, ids=facts or [])
    known = reader.facts({fact for pair in pairs for fact in pair})
    return sorted(
        (Departure(known[fact], known[norm]) for fact, norm in pairs), key=lambda one: (one.fact.text, one.norm.text)
    )


def arguments_for(reader: Reader, facts: dict[int, Fact]) -> dict[int, list[Argument]]:
    rows = reader.session.read.arguments(ids=facts)
    said_of = {row.id: (row.question, row.position, row.rebuttal_fails, row.edit, row.model) for row in rows}
    parts = ((row.id, row.objection, row.rebuttal, row.actor, row.rebutter, *said_of[row.id]) for row in rows)
    terms = read_terms(reader.session, chain(*parts))
    text: Lexicals = {identifier: term.lexical for identifier, term in terms.items()}
    found: dict[int, list[Argument]] = defaultdict(list)
    for row in rows:
        said = text[row.objection], text.get(row.rebuttal), row.strength, text.get(row.actor), text.get(row.rebutter)
        judged = map(text.get, said_of[row.id])
        found[row.fact].append(
            Argument(text[row.id], row.kind, short_id(row.fact), facts[row.fact].evidence, *said, *judged)
        )
    return found


class _Explainer:
    def __init__(self, reader: Reader, facts: list[int]) -> None:
        self._reader = reader
        self._facts = reader.facts(set(facts))
        self._arguments = arguments_for(reader, self._facts)
        self._trees = ProofTrees(reader, facts)
        fragments = {fragment_id(piece) for claim in self._facts.values() for piece in claim.evidence}
        self._authorities = dict(reader.session.read.authorities(ids=fragments))
        self._between_statements = StatementConflicts(reader, self._facts, self._arguments)
        facts = [one for one in facts if self._facts[one].kind == "fact"]
        self._subject_names: dict[int, set[str]] = defaultdict(set)
        for fact, written in reader.session.read.subject_names(ids=facts):
            self._subject_names[fact].add(written)
        self._contests: FactConflicts = conflicts_among(reader.session, facts)
        self._contests.prepare(facts)

    def conflict(self, kind: ConflictKind, members: list[int]) -> Conflict:
        def order(fact: int) -> tuple[object, ...]:
            strength = max((one.strength for one in self._arguments[fact] if one.kind == kind), default=0.0)
            return -strength, self._facts[fact].denied, self._facts[fact].object, fact

        members = sorted(members, key=order)
        if kind is ConflictKind.STATEMENT:
            return self._between_statements.open(members)
        claims = [self._facts[fact] for fact in members]
        commands = [f"riverbank review accept {claim.id}" for claim in claims]
        if len(claims) == 1:
            commands.append(f"riverbank review reject {claims[0].id}")
        if kind is ConflictKind.OBJECTION:
            commands.insert(0, f"riverbank argue {claims[0].id} --rebuttal TEXT")
        if kind is ConflictKind.ASSUMPTION:
            commands.append("riverbank assumptions restore ID")
        return Conflict(
            kind=kind.value,
            subject=claims[0].subject,
            predicate=claims[0].predicate,
            reason=self._reason(kind, members[0], claims),
            claims=claims,
            proof=self._trees.steps(members),
            arguments=[one for fact in members for one in self._arguments[fact] if kind == one.kind or one.by],
            to_correct=[],
            resolution=" or ".join(commands),
            aliases=self._aliases(members),
            positions=[
                Position(f"not {claim.object_label}" if claim.denied else claim.object_label, [claim])
                for claim in claims
            ],
        )

    def _aliases(self, members: list[int]) -> list[str]:
        """The sides' names for their subject, if no one name is used by all."""
        names = [self._subject_names[one] for one in members if self._subject_names[one]]
        is_shared = not names or set.intersection(*({name_key(name) for name in own} for own in names))
        return [] if is_shared else sorted({min(own) for own in names})

    def _reason(self, kind: ConflictKind, first: int, claims: list[Fact]) -> str:
        subject, predicate = claims[0].subject_label, claims[0].predicate_label
        claim = f"“{textwrap.shorten(claims[0].text, 200, placeholder='…')}”"
        if kind is ConflictKind.OBJECTION:
            return f"An objection to {claim} has no rebuttal."
        if kind is ConflictKind.ASSUMPTION:
            ids = ", ".join(one.id for one in self._reader.assumptions([first]) if one.status == "invalidated")
            return f"All the evidence for {claim} rests on an invalidated assumption: {ids}."
        if len(claims) == 1:
            return f"{claim} contradicts what would follow from a disputed conclusion."
        if kind is ConflictKind.DENIAL:
            return f"“{next(one.text for one in claims if not one.denied)}” is both stated and denied."
        if kind is ConflictKind.DISJOINT:
            return f"{subject} is in classes that are disjoint: {', '.join(one.object_label for one in claims)}."
        return f"{subject} can have only one {predicate}, and there are {len(claims)}."

    def to_correct(self, conflict: Conflict) -> list[Evidence]:
        favoured = self._favoured(conflict)
        if conflict.kind == ConflictKind.STATEMENT:
            return statements_to_correct(conflict, favoured)
        members = [fact_id(claim) for claim in conflict.claims]
        return self._facts_to_correct(members, [fact_id(position.claims[0]) for position in favoured])

    def _favoured(self, conflict: Conflict) -> list[Position]:
        """The positions that are verified, then those with the most authority, then the one that looks newer."""

        def rank(position: Position) -> tuple[bool, float, bool]:
            places = (piece for claim in position.claims for piece in claim.evidence)
            in_force = (piece for piece in places if piece.standing == Standing.CURRENT)
            return (
                any(claim.status is Status.VERIFIED for claim in position.claims),
                max((self._authorities[fragment_id(piece)] for piece in in_force), default=DEFAULT_AUTHORITY),
                conflict.newer is not None and any(claim.id == conflict.newer.claim for claim in position.claims),
            )

        best = max(map(rank, conflict.positions))
        return [position for position in conflict.positions if rank(position) == best]

    def _facts_to_correct(self, members: list[int], favoured: list[int]) -> list[Evidence]:
        """Returns the evidence against the `favoured` side whose rivals cite the fewest fragments."""
        if len(members) == 1:
            return self._cheapest_cut(members[0])
        supported = sorted(favoured, key=lambda fact: -len(self._facts[fact].evidence))[:_MOST_CANDIDATES]
        options = []
        for kept in sorted(supported, key=members.index):
            removed = dict.fromkeys(self._contests.rivals(kept, members))
            # Two values can each agree with a vaguer one, and still not with each other.
            for other in members:
                if other not in removed and other != kept:
                    removed |= dict.fromkeys(
                        self._contests.rivals(other, [one for one in members if one not in removed])
                    )
            pieces = {piece.fragment: piece for fact in removed for piece in self._cheapest_cut(fact)}
            options.append(sorted(pieces.values(), key=lambda piece: (piece.path, piece.start)))
        return min(options, key=len)

    def _cheapest_cut(self, fact: int) -> list[Evidence]:
        """Returns the least evidence to remove: all of a stated fact's, or that of one premise of an inferred fact."""
        options = [{piece.fragment: piece for piece in leaf.evidence} for leaf in self._trees.leaves(fact)]
        return list(min(options or [{piece.fragment: piece for piece in self._facts[fact].evidence}], key=len).values())
