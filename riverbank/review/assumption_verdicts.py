"""Adds, invalidates and restores assumptions, and settles the facts that depend on them."""

import re

from pydantic import ValidationError

from riverbank.errors import TransitionError, UsageError
from riverbank.model.assumptions import BY_THE_COMPILER
from riverbank.model.profile.schema import DeclaredAssumption
from riverbank.read.lookup import find_assumption
from riverbank.read.reader import Reader
from riverbank.results import knowledge
from riverbank.results.reports import Invalidation
from riverbank.review.verdicts import Reviewer, typed_words
from riverbank.settle.assumptions import assumption_id, covers
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.store.session import Session
from riverbank.store.term_ids import storable


def add_assumption(
    reader: Reader, text: str, key: str | None, scope: str | None, impact: str | None, author: str
) -> knowledge.Assumption:
    key, session = key or "-".join(re.findall(r"[^\W_]+", text.lower())[:5]), reader.session
    try:
        assumption = DeclaredAssumption(
            id=storable(key)[:200], text=storable(text), scope=typed_words(scope), impact=typed_words(impact)
        )
    except ValidationError:
        raise UsageError("An assumption needs a text with words in it.") from None
    identifier = assumption_id(assumption.id)
    taken = {*(row.id for row in session.verdicts.assumptions()), *(assumption_id(one.id) for one in BY_THE_COMPILER)}
    if identifier in taken:
        raise UsageError(f"There is already an assumption `{assumption.id}`.", hint="Choose another --id.")
    session.verdicts.add_assumption(
        id=assumption.id, text=assumption.text, impact=assumption.impact, scope=assumption.scope, author=author
    )
    sources = [row.id for row in session.sources.all_sources() if covers(assumption.scope, row.path, row.relative)]
    session.verdicts.add_reliances(assumption=identifier, ids=sources)
    session.statements.add_source_reliances(assumption=identifier, ids=sources)
    _resettle(session, identifier, author, [])
    return find_assumption(reader, assumption.id)[1]


def set_validity(reader: Reader, argument: str, reviewer: Reviewer, *, valid: bool) -> Invalidation:
    """Invalidates or restores an assumption, and lists every fact that depends on it, even through inference."""
    session, assumption = reader.session, find_assumption(reader, argument)[0]
    if (assumption not in [row.assumption for row in session.verdicts.invalidated_assumptions()]) == valid:
        raise TransitionError(f"The assumption is already {'active' if valid else 'invalidated'}.")
    before = session.verdicts.facts_depending_on(assumption=assumption)
    if valid:
        session.verdicts.undo_invalidation(assumption=assumption, reviewer=reviewer.name)
    else:
        session.verdicts.add_invalidation(assumption=assumption, reviewer=reviewer.name, note=reviewer.note)
    statements = session.statements.statements_depending_on(assumption=assumption)
    _resettle(session, assumption, reviewer.name, statements)
    affected = reader.facts(sorted({*before, *session.verdicts.facts_depending_on(assumption=assumption)}))
    return Invalidation(
        find_assumption(reader, argument)[1], sorted(affected.values(), key=lambda fact: fact.text), len(statements)
    )


def _resettle(session: Session, assumption: int, actor: str, statements: list[int]) -> None:
    facts = session.verdicts.mark_undermined(assumption=assumption)
    settle(session, Change(actor=actor, facts=set(facts), statements=set(statements)))
