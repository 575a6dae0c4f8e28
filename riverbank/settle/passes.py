"""Runs the settling passes, which update statuses and records after sources or verdicts change, in one transaction."""

from riverbank.settle.absences import settle_absences
from riverbank.settle.assumptions import settle_assumptions
from riverbank.settle.change import Change
from riverbank.settle.coverage import settle_coverage
from riverbank.settle.facts import settle_facts
from riverbank.settle.inference.theory import read_theory
from riverbank.settle.statements import contest_facts, settle_statements
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session


def settle(session: Session, change: Change) -> None:
    pool, theory = read_pool(session), read_theory(session)
    for constant in theory.constants:
        change.terms.add(constant)
    change.terms.flush(session)
    statements = contest_facts(session, change, pool)
    settle_statements(statements, change, settle_facts(session, change, pool, theory))
    settle_absences(session, change, pool)
    settle_assumptions(session, change, pool)
    settle_coverage(session, change, pool)
    session.questions.outdate()
    session.settle.mark_entities(ids=change.entities)
    change.terms.flush(session)
