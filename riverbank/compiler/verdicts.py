"""A reviewer's verdicts on facts: recorded with the names as they were written, then settled like any other change.

Each function returns the facts that it ruled on.
"""

from typing import NamedTuple

from riverbank.compiler.change import Change
from riverbank.compiler.contests import Contests
from riverbank.compiler.ledger import Ledger
from riverbank.compiler.settle import settle
from riverbank.compiler.theory import read_theory
from riverbank.errors import TransitionError
from riverbank.model.status import Status
from riverbank.model.transitions import legal_from
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session


class Reviewer(NamedTuple):
    name: str
    note: str | None = None


class Objection(NamedTuple):
    objection: str | None = None
    rebuttal: str | None = None
    strength: float | None = None


def contests_of(session: Session, facts: list[int]) -> Contests:
    ledger = Ledger(session, read_pool(session), read_theory(session))
    ledger.load(facts, {})
    return Contests(ledger)


def accept(session: Session, fact: int, reviewer: Reviewer) -> list[int]:
    """Verifies the fact, rejects its present rivals, and answers the objections to it."""
    contests = _of_live_fact(session, fact, Status.VERIFIED)
    rivals = sorted(contests.rivals(fact))
    if contests.ledger.standings[fact].accepted and not rivals and fact not in contests.ledger.objected_to:
        raise TransitionError(f"The fact is already verified. From there it can become: {legal_from(Status.VERIFIED)}.")
    return _record(session, reviewer, [(fact, "accept"), *((rival, "reject") for rival in rivals)])


def reject(session: Session, fact: int, reviewer: Reviewer) -> list[int]:
    _of_live_fact(session, fact, Status.DEPRECATED)
    return _record(session, reviewer, [(fact, "reject")])


def add(session: Session, fact: int, reviewer: Reviewer, *, accepted: bool) -> list[int]:
    """Accepts or rejects, though another reviewer may have done the same."""
    rivals = sorted(contests_of(session, [fact]).rivals(fact)) if accepted else []
    return _record(
        session, reviewer, [(fact, "accept" if accepted else "reject"), *((one, "reject") for one in rivals)]
    )


def argue(session: Session, fact: int, reviewer: Reviewer, said: Objection) -> list[int]:
    """An objection that is made again takes the place of the first. A rebuttal alone answers the latest open one."""
    earlier = _of_live_fact(session, fact, Status.DISPUTED).ledger.objections[fact]
    if said.objection is None:
        unanswered = [one.objection for one in earlier if one.rebuttal is None]
        if not unanswered:
            raise TransitionError("The fact has no open objection to rebut. Give one with --objection.")
        said = said._replace(objection=unanswered[-1])
    return _record(session, reviewer, [(fact, "object")], said)


def undo(session: Session, fact: int, reviewer: Reviewer) -> list[int]:
    """Undoes the latest verdict on the fact, and the verdicts that were given with it."""
    undone = session.column("undo_verdicts", fact=fact, reviewer=reviewer.name, note=reviewer.note)
    if not undone:
        raise TransitionError("The fact has no verdict to undo.")
    settle(session, Change(actor=reviewer.name, facts=set(undone), undone=set(undone)))
    return [fact, *_stored(session, set(undone) - {fact})]


def _stored(session: Session, facts: set[int]) -> list[int]:
    """A verdict can have followed its names to something that no source states."""
    return sorted(session.column("facts_by_id", ids=facts))


def _of_live_fact(session: Session, fact: int, target: Status) -> Contests:
    contests = contests_of(session, [fact])
    if contests.ledger.stored[fact].status == Status.DEPRECATED:
        rejected = contests.ledger.standings[fact].rejected
        why = "A reviewer rejected it: use `review undo` first." if rejected else "Nothing supports it any more."
        raise TransitionError(f"A deprecated fact can't become {target}, only {legal_from(Status.DEPRECATED)}. {why}")
    return contests


def _record(
    session: Session, reviewer: Reviewer, verdicts: list[tuple[int, str]], said: Objection | None = None
) -> list[int]:
    given = {"action": session.column("next_action")[0], "reviewer": reviewer.name, "note": reviewer.note}
    for fact, kind in verdicts:
        session.rows("add_verdict", kind=kind, fact=fact, **given, **(said or Objection())._asdict())
    ruled_on = [fact for fact, _ in verdicts]
    settle(session, Change(actor=reviewer.name, facts=set(ruled_on)))
    return ruled_on
