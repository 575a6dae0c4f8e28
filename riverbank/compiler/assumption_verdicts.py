"""A person adds an assumption, invalidates one, or takes that back."""

from riverbank.compiler.assumptions import covers
from riverbank.compiler.change import Change
from riverbank.compiler.recording import assumption_id
from riverbank.compiler.settle import settle
from riverbank.compiler.verdicts import Reviewer
from riverbank.errors import TransitionError, UsageError
from riverbank.model.assumptions import BY_THE_COMPILER
from riverbank.model.profile import Assumption
from riverbank.store.session import Session


def add_assumption(session: Session, assumption: Assumption, author: str) -> int:
    identifier = assumption_id(assumption.id)
    taken = {*session.column("assumptions"), *(assumption_id(one.id) for one in BY_THE_COMPILER)}
    if identifier in taken:
        raise UsageError(f"There is already an assumption `{assumption.id}`. Choose another --id.")
    session.rows("add_assumption", **assumption.model_dump(), author=author)
    sources = [row.id for row in session.rows("all_sources") if covers(assumption.scope, row.path, row.relative)]
    session.rows("add_reliances", assumption=identifier, ids=sources)
    session.rows("add_source_reliances", assumption=identifier, ids=sources)
    _resettle(session, identifier, author, [])
    return identifier


def set_validity(session: Session, assumption: int, reviewer: Reviewer, *, valid: bool) -> list[int]:
    """Returns every fact that depends on the assumption, through inference too."""
    if (assumption not in session.column("invalidated_assumptions")) == valid:
        raise TransitionError(f"The assumption is already {'active' if valid else 'invalidated'}.")
    before = session.column("facts_depending_on", assumption=assumption)
    query = "undo_invalidation" if valid else "add_invalidation"
    session.rows(query, assumption=assumption, reviewer=reviewer.name, note=reviewer.note)
    _resettle(session, assumption, reviewer.name, session.column("statements_depending_on", assumption=assumption))
    return sorted({*before, *session.column("facts_depending_on", assumption=assumption)})


def _resettle(session: Session, assumption: int, actor: str, statements: list[int]) -> None:
    facts = session.column("mark_undermined", assumption=assumption)
    settle(session, Change(actor=actor, facts=set(facts), statements=set(statements)))
