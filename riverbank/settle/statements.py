"""Settles statements in two steps, one before the facts are settled and one after.

The first finds conflicts between statements, and disputes the facts extracted from the words that differ. The second
also disputes a statement if a fact that it gave is in conflict with another.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import permutations

from riverbank.judge.disagreements import disagreements
from riverbank.model.profile.pool import Pool
from riverbank.model.status import Status, status
from riverbank.settle.change import Change
from riverbank.settle.statement_conflicts import write_conflicts
from riverbank.settle.statement_ledger import StatementLedger
from riverbank.store.queries.binding import int_array
from riverbank.store.rows import TransitionRow
from riverbank.store.session import Session
from riverbank.store.statements import DisputeRow, QuantityRow, StatementRow


def contest_facts(session: Session, change: Change, pool: Pool) -> StatementLedger:
    ledger = StatementLedger(session, pool, change)
    reached = _giving(session, change.reinterpreted)
    found = ledger.load(change.statements | reached, reached)
    against: dict[tuple[int, int, int], set[int]] = defaultdict(set)
    for pair, (rivalry, *_) in ledger.standing_disputes().items():
        for statement, rival, words in zip(pair, reversed(pair), (rivalry.one, rivalry.other), strict=True):
            if rivalry.is_sure and not ledger.standing(statement).accepted:
                for row in ledger.read_from(statement, words, rivalry.kind):
                    against[row.fact, row.evidence, statement].add(rival)
    is_known = ledger.audiences.is_known_to_all
    wanted = {row for row, rivals in against.items() if any(is_known(rival, row[2]) for rival in rivals)}
    wanted.update(
        (row.fact, row.evidence, statement)
        for statement in found & ledger.rulings.objected_to
        for row in ledger.gave[statement]
        if ledger.is_stated(statement) and not ledger.standing(statement).accepted
    )
    earlier = set(map(tuple, session.statements.drop_contested(ids=found))) if found else set()
    rows = [(*row[1:], None if row in wanted else int_array(sorted(against[row]))) for row in wanted.union(against)]
    session.copy("contested_evidence", ("evidence", "statement", "rivals"), rows)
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

    standing = ledger.standing_disputes()
    reported = {pair for pair in standing if in_conflicts[pair[0]].isdisjoint(in_conflicts[pair[1]])}
    sure = {pair: found.rivalry for pair, found in standing.items() if found.rivalry.is_sure and pair in reported}
    conflicts = disagreements(sure, ledger.words)
    open_in: dict[int, set[int]] = defaultdict(set)
    for number, conflict in enumerate(conflicts):
        for member in conflict.spans:
            open_in[member].add(number)
    disputes = [
        DisputeRow.of(pair, rivalry, judge, is_reported=pair in reported, overrules=overrules)
        for pair, (rivalry, judge, overrules) in standing.items()
        if rivalry.is_sure or overrules or open_in[pair[0]].isdisjoint(open_in[pair[1]])
    ]
    sides = (side for row in disputes if row.is_sure for side in permutations(row[:2]))
    disputed = {statement for statement, rival in sides if ledger.audiences.is_known_to_all(rival, statement)}
    disputed |= ledger.rulings.objected_to | ledger.undermined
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
    write_conflicts(ledger, change, conflicts, live)


def _write_statuses(ledger: StatementLedger, change: Change, disputed: set[int]) -> set[int]:
    """Returns the statements that are not deprecated."""
    transitions: list[TransitionRow] = []
    new: list[StatementRow] = []
    quantities: list[QuantityRow] = []
    changed: list[tuple[int, float]] = []
    live = set()
    for one in ledger.standings:
        standing, stored = ledger.standing(one), ledger.stored.get(one)
        if not (stored or standing.evidence or standing.is_archived):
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
    if ledger.audiences.are_restricted:
        written = (*ledger.stored, *(row.id for row in new))
        ledger.audiences.stored.write({statement: ledger.audiences.of(statement) for statement in written})
    return live
