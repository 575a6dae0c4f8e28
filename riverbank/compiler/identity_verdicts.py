"""A reviewer's verdicts on names: that they stand for one thing, or for two."""

from collections.abc import Collection, Iterable

from riverbank.compiler.change import Change
from riverbank.compiler.settle import settle
from riverbank.compiler.settle_names import read_naming, settle_names
from riverbank.compiler.verdicts import Reviewer
from riverbank.errors import TransitionError
from riverbank.model.names import Key
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session


def rule_on_names(session: Session, name: Key, others: Collection[Key], reviewer: Reviewer, *, same: bool) -> None:
    given = {"action": session.column("next_action")[0], "same": same, "reviewer": reviewer.name, "note": reviewer.note}
    for other in set(others) - {name}:
        first, second = sorted((name, other))
        session.rows("add_identity_verdict", **given, keys=[*first, *second])
    _resettle(session, (key.stem for key in (name, *others)), reviewer)


def undo_on_name(session: Session, stems: Collection[str], reviewer: Reviewer) -> None:
    """Undoes the latest merge or split that has one of the stems."""
    undone = session.rows("undo_identity_verdicts", stems=stems, reviewer=reviewer.name)
    if not undone:
        raise TransitionError("There is no merge or split of that name to undo.")
    _resettle(session, (stem for pair in undone for stem in pair), reviewer)


def _resettle(session: Session, stems: Iterable[str], reviewer: Reviewer) -> None:
    change = Change(actor=reviewer.name)
    settle_names(session, change, {}, stems, read_naming(session, read_pool(session)))
    settle(session, change)
