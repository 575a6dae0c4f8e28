"""Records a reviewer's verdict that two statements conflict, or that several all hold. Each returns their ids."""

from collections.abc import Sequence

from riverbank.errors import TransitionError, UsageError
from riverbank.model.conflicts import ConflictKind
from riverbank.model.status import Status
from riverbank.review.verdicts import Reviewer, ruling
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.store.session import Session

_WHERE_IDS_ARE = "`riverbank explain-conflict` shows their ids."


def confirm(session: Session, pair: Sequence[int], reviewer: Reviewer) -> list[int]:
    _require_live(session, pair)
    if any(row.is_sure and {row.one, row.other} == {*pair} for row in session.statements.disputes_of(ids=pair[:1])):
        raise TransitionError("The two are in conflict already.")
    return _record(session, pair, reviewer, confirms=True)


def dismiss(session: Session, statements: Sequence[int], reviewer: Reviewer) -> list[int]:
    """One statement stands for the open conflict that it is in."""
    rows = session.read.conflict_members(everything=False, ids=statements[:1])
    conflicts = [row.facts for row in rows if row.kind == ConflictKind.STATEMENT]
    if len(statements) == 1:
        if len(conflicts) != 1:
            raise UsageError(
                f"It is in {len(conflicts) or 'no'} open conflicts between statements. Name those that all hold.",
                hint=_WHERE_IDS_ARE,
            )
        statements = [*statements, *sorted({*conflicts[0]} - {*statements})]
    _require_live(session, statements)
    rivals = (row for row in session.statements.disputes_of(ids=statements[:1]) if row.is_reported)
    groups = (*conflicts, *((row.one, row.other) for row in rivals))
    if not any({*statements} <= {*group} for group in groups):
        raise TransitionError("They are not rivals, or their conflict is one of facts: accept or reject one of those.")
    return _record(session, statements, reviewer, confirms=False)


def _require_live(session: Session, statements: Sequence[int]) -> None:
    stored = session.statements.statements_by_id(ids=statements)
    if len(stored) != len(statements):
        raise UsageError("Give the ids of different statements.", hint=_WHERE_IDS_ARE)
    if any(row.status == Status.DEPRECATED for row in stored):
        raise TransitionError("One of them is deprecated.")


def _record(session: Session, statements: Sequence[int], reviewer: Reviewer, *, confirms: bool) -> list[int]:
    action = session.verdicts.next_action()
    with ruling(session, action, statements):
        for one, other in (sorted((statements[0], other)) for other in statements[1:]):
            session.statements.add_pair_verdict(
                action=action, one=one, other=other, confirms=confirms, reviewer=reviewer.name, note=reviewer.note
            )
        settle(session, Change.by_verdict(reviewer.name, statements))
    return list(statements)
