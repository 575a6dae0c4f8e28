"""A reviewer's verdicts: recorded with the names as they were written, then settled like any other change."""

from typing import NamedTuple

from riverbank.compiler.change import Change
from riverbank.compiler.settle import settle
from riverbank.compiler.settle_facts import Facts
from riverbank.errors import TransitionError
from riverbank.model.conflicts import clash
from riverbank.model.status import Status, status
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session


class Reviewer(NamedTuple):
    name: str
    note: str | None


def accept(session: Session, fact: int, reviewer: Reviewer) -> list[int]:
    """Verifies the fact and rejects its present rivals. Each of these functions returns the facts it ruled on."""
    facts = Facts(session, read_pool(session), [fact], {})
    _refuse_deprecated(facts, fact, "accepted")
    rivals = _rivals(facts, fact)
    if facts.standings[fact].accepted and not rivals:
        raise TransitionError("The fact is already verified. It can be rejected, or the verdict undone.")
    return _record(session, reviewer, [(fact, "accept"), *((rival, "reject") for rival in rivals)])


def reject(session: Session, fact: int, reviewer: Reviewer) -> list[int]:
    _refuse_deprecated(Facts(session, read_pool(session), [fact], {}), fact, "rejected")
    return _record(session, reviewer, [(fact, "reject")])


def undo(session: Session, fact: int, reviewer: Reviewer) -> list[int]:
    """Undoes the latest verdict on the fact, and the verdicts that were given with it."""
    undone = session.column("undo_verdicts", fact=fact, reviewer=reviewer.name, note=reviewer.note)
    if not undone:
        raise TransitionError("The fact has no verdict to undo.")
    settle(session, Change(actor=reviewer.name, facts=set(undone), undone=set(undone)))
    return list(dict.fromkeys((fact, *undone)))


def _refuse_deprecated(facts: Facts, fact: int, verb: str) -> None:
    standing = facts.standings[fact]
    if standing.rejected:
        raise TransitionError(f"The fact is deprecated by a verdict, so it can't be {verb}. Use `review undo` first.")
    if status(standing) is Status.DEPRECATED:
        raise TransitionError(f"The fact is deprecated, so it can't be {verb}: no source states it any more.")


def _rivals(facts: Facts, fact: int) -> list[int]:
    """A hedged fact has no rivals until it is accepted, so they are found afresh."""
    statement = facts.statements[fact]
    firm = (Status.EXTRACTED, Status.NORMATIVE, Status.VERIFIED)
    others = [other for other, standing in facts.standings.items() if other != fact and status(standing) in firm]
    contenders = facts.contenders([fact, *others])
    return sorted(other for other in others if clash(contenders[fact], contenders[other], facts.predicate(statement)))


def _record(session: Session, reviewer: Reviewer, verdicts: list[tuple[int, str]]) -> list[int]:
    action = session.column("next_action")[0]
    for fact, kind in verdicts:
        session.rows("add_verdict", action=action, kind=kind, fact=fact, reviewer=reviewer.name, note=reviewer.note)
    ruled_on = [fact for fact, _ in verdicts]
    settle(session, Change(actor=reviewer.name, facts=set(ruled_on)))
    return ruled_on
