"""Settles facts: finds their conflicts, infers, and writes their statuses."""

from riverbank.model.profile.pool import Pool
from riverbank.model.status import status
from riverbank.settle.arguments import settle_arguments
from riverbank.settle.change import Change
from riverbank.settle.conflict_rows import conflict_rows
from riverbank.settle.conflicts import FactConflicts
from riverbank.settle.fact_ledger import FactLedger
from riverbank.settle.inference.strata import settle_inference
from riverbank.settle.inference.theory import Theory
from riverbank.store.rows import DepartureRow, FactRow, TransitionRow
from riverbank.store.session import Session


def settle_facts(session: Session, change: Change, pool: Pool, theory: Theory) -> set[int]:
    """Returns the facts that are or were in conflict or rejected, which may affect the statements that gave them."""
    ledger = FactLedger(session, pool, theory)
    ledger.load(change.facts, change.stated)
    contests = FactConflicts(ledger)
    if theory.rules:
        settle_inference(contests, change, theory)
    contests.prepare(ledger.keys)
    _write_statuses(session, change, contests)

    conflicts = [conflict for group in ledger.groups for conflict in contests.open_conflicts(group)]
    members = {row for kind, facts in conflicts for row in conflict_rows(kind, facts, ledger.audience, contests.rivals)}
    earlier = session.settle.clear_conflicts(ids=ledger.stored)
    session.insert("conflict", list(members))
    session.insert("departure", [DepartureRow(*pair) for group in ledger.groups for pair in contests.departures(group)])
    settle_arguments(contests, conflicts, change.terms)
    return {*earlier, *(row.fact for row in members), *(one for one, own in ledger.standings.items() if own.rejected)}


def _write_statuses(session: Session, change: Change, contests: FactConflicts) -> None:
    ledger, terms = contests.ledger, change.terms
    transitions: list[TransitionRow] = []
    new: list[FactRow] = []
    changed: list[tuple[int, bool, float]] = []
    for fact, key in ledger.keys.items():
        standing, stored = contests.standing(fact), ledger.stored.get(fact)
        if not (stored or standing.is_supported or standing.is_archived):
            continue  # a verdict or a withdrawn conclusion can be about something that was never a fact
        dispute = ledger.rulings.cause_of_dispute(fact, ledger.undermined)
        edges = change.transitions(fact, stored and stored.status, standing, ledger.best_evidence.get(fact), dispute)
        transitions += edges
        plain, confidence = contests.is_plain(fact), standing.confidence
        if stored is None:
            terms.add(key.node)
            new.append(FactRow(fact, *key, plain, status(standing), confidence))
        elif edges or (stored.plain, stored.confidence) != (plain, confidence):
            changed.append((fact, plain, confidence))
        if edges:
            change.entities.add(key.subject)
    session.insert("transition", transitions)
    session.insert("fact", new)
    session.settle.update_facts(changed)
    if ledger.audiences.are_restricted:
        written = (*ledger.stored, *(row.id for row in new))
        ledger.audiences.stored.write({fact: ledger.audience(fact) for fact in written})
