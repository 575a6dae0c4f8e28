"""Settles statements in two steps, one before the facts are settled and one after.

The first finds conflicts between statements, and disputes the facts extracted from the words that differ. The second
also disputes a statement if a fact that it gave is in conflict with another.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from riverbank.model.conflicts import ConflictKind
from riverbank.model.profile.pool import Pool
from riverbank.model.status import Status, status
from riverbank.model.strength import strength
from riverbank.model.terms import node
from riverbank.settle.arguments import objections
from riverbank.settle.change import Change
from riverbank.settle.statement_ledger import Pair, StatementLedger
from riverbank.store.rows import ArgumentRow, ConflictRow, TransitionRow
from riverbank.store.session import Session
from riverbank.store.statements import DisputeRow, QuantityRow, StatementRow
from riverbank.store.term_ids import hash_id


def contest_facts(session: Session, change: Change, pool: Pool) -> StatementLedger:
    ledger = StatementLedger(session, pool, change)
    reached = _giving(session, change.reinterpreted)
    found = ledger.load(change.statements | reached, reached)
    wanted = {
        (row.fact, row.evidence, statement)
        for pair, rivalry in ledger.standing_disputes().items()
        for statement, words in zip(pair, (rivalry.one, rivalry.other), strict=True)
        for row in ledger.read_from(statement, words, rivalry.kind)
        if rivalry.is_sure and not ledger.standing(statement).accepted
    }
    wanted.update(
        (row.fact, row.evidence, statement)
        for statement in found & ledger.rulings.objected_to
        for row in ledger.gave[statement]
        if ledger.is_stated(statement) and not ledger.standing(statement).accepted
    )
    earlier = set(map(tuple, session.statements.drop_contested(ids=found))) if found else set()
    session.copy("contested_evidence", ("evidence", "statement"), [row[1:] for row in wanted])
    change.facts.update(row[0] for row in wanted ^ earlier)
    return ledger


def _giving(session: Session, facts: Collection[int]) -> set[int]:
    return {row.statement for row in session.statements.statements_giving(ids=facts)} if facts else set()


def settle_statements(ledger: StatementLedger, change: Change, troubled: set[int]) -> None:
    """Runs the second step. `troubled` has the settled facts that are or were in conflict, or are rejected."""
    session = ledger.session
    reached = _giving(session, troubled)
    ledger.load(reached, reached)
    conflicts_of: dict[int, set[int]] = defaultdict(set)
    rows = (
        session.statements.rival_facts(ids={row.fact for own in ledger.gave.values() for row in own})
        if ledger.gave
        else []
    )
    for row in rows:
        conflicts_of[row.fact].add(row.id)
    disputed_facts = {row.fact for row in rows if row.is_disputed}
    in_conflicts = {one: set[int]().union(*(conflicts_of[row.fact] for row in own)) for one, own in ledger.gave.items()}

    disputes = [
        DisputeRow(
            *pair,
            one.kind,
            *one.one,
            *one.other,
            one.is_sure,
            one.score,
            in_conflicts[pair[0]].isdisjoint(in_conflicts[pair[1]]),
        )
        for pair, one in ledger.standing_disputes().items()
    ]
    disputed = (
        {one for row in disputes if row.is_sure for one in row[:2]} | ledger.rulings.objected_to | ledger.undermined
    )
    disputed.update(
        one
        for one, own in ledger.gave.items()
        if ledger.is_stated(one) and any(row.fact in disputed_facts for row in own)
    )
    live = _write_statuses(ledger, change, disputed)
    if ledger.stored:
        session.settle.clear_conflicts(ids=ledger.stored)
        session.statements.clear_disputes(ids=ledger.stored)
    session.insert("dispute", disputes)
    _write_conflicts(
        ledger, change, [(row.one, row.other) for row in disputes if row.is_sure and row.is_reported], live
    )


def _write_statuses(ledger: StatementLedger, change: Change, disputed: set[int]) -> set[int]:
    """Returns the statements that are not deprecated."""
    transitions: list[TransitionRow] = []
    new: list[StatementRow] = []
    quantities: list[QuantityRow] = []
    changed: list[tuple[int, float]] = []
    live = set()
    for one in ledger.standings:
        standing, stored = ledger.standing(one), ledger.stored.get(one)
        if not (stored or standing.evidence):
            continue
        standing = replace(standing, in_conflict=True) if one in disputed else standing
        if change.undone and stored and stored.status == Status.DEPRECATED:
            change.undone.add(one)  # it had lost through the verdict on a fact
        best = ledger.support[one][0].id if standing.evidence else None
        dispute = ledger.rulings.cause_of_dispute(one, ledger.undermined)
        edges = change.transitions(one, stored and stored.status, standing, best, dispute, is_statement=True)
        transitions += edges
        now, confidence = status(standing), standing.confidence
        live.update([one] * (now is not Status.DEPRECATED))
        if stored is None:
            new.append(change.recorded[one].row._replace(status=now, confidence=confidence))
            quantities += change.recorded[one].quantities
        elif edges or stored.confidence != confidence:
            changed.append((one, confidence))
    ledger.session.insert("transition", transitions)
    ledger.session.insert("statement", new)
    ledger.session.insert("quantity", quantities)
    ledger.session.statements.update_statements(changed)
    return live


def _write_conflicts(ledger: StatementLedger, change: Change, pairs: list[Pair], live: set[int]) -> None:
    rivals: dict[int, set[int]] = defaultdict(set)
    for one, other in pairs:
        rivals[one].add(other)
        rivals[other].add(one)
    conflicts = [(ConflictKind.STATEMENT, group) for group in _groups(rivals)]
    arguments = []
    for _, group in conflicts:
        strengths = _strengths(ledger, group)
        for one in group:
            strongest = min(rivals[one], key=lambda other: (-strengths[other], other))
            identifier = change.terms.add(node("argument", one, ConflictKind.STATEMENT))
            objection = ledger.support[strongest][0].quote
            arguments.append(
                ArgumentRow(identifier, one, ConflictKind.STATEMENT, objection, None, strengths[one], None)
            )
    for one in live.intersection(ledger.rulings.objections):
        arguments += objections(change.terms, ledger.rulings.objections[one], _strengths(ledger, [one])[one])
    conflicts += [(ConflictKind.OBJECTION, [one]) for one in live & ledger.rulings.objected_to]
    members = [
        ConflictRow(hash_id(kind, *map(str, sorted(group))), kind, one) for kind, group in conflicts for one in group
    ]
    ledger.session.insert("conflict", members)
    ledger.session.insert("argument", [row._replace(is_statement=True) for row in arguments])


def _groups(rivals: dict[int, set[int]]) -> Iterator[list[int]]:
    """Yields the connected components of the rivalry graph. Each is one conflict."""
    left = set(rivals)
    while left:
        group = [left.pop()]
        for one in group:
            group += rivals[one] & left
            left -= rivals[one]
        yield group


def _strengths(ledger: StatementLedger, group: Iterable[int]) -> dict[int, float]:
    witnesses = {one: ledger.witnesses(one) for one in group}
    newest = max((each.dated for own in witnesses.values() for each in own if each.dated), default=None)
    return {one: 1.0 if ledger.standing(one).accepted else strength(own, newest) for one, own in witnesses.items()}
