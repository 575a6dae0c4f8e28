"""Finds the assumptions that each source relies on, and keeps the assumption records up to date."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from riverbank.model.assumptions import BY_THE_COMPILER
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import DeclaredAssumption, Profile, in_scope
from riverbank.model.terms import node
from riverbank.settle.change import Change
from riverbank.store.rows import (
    AssumptionRow,
)
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id


def covers(scope: str | None, path: str, relative: str) -> bool:
    return scope is None or in_scope(relative, scope) or in_scope(path, scope)


def source_reliances(session: Session, sources: Iterable[Any], profiles: Mapping[str, Profile]) -> dict[int, set[int]]:
    """Maps each source to the assumptions whose scope covers it. `profiles` is keyed by digest."""
    added = session.verdicts.added_assumptions()
    by_source: dict[int, set[int]] = {}
    for source in sources:
        if source.profile is None:  # a correction rests on its reviewer alone
            by_source[source.id] = set()
            continue
        scopes = [(one.id, one.scope) for one in profiles[source.profile].assumptions]
        scopes += [(one.key, one.scope) for one in added]
        by_source[source.id] = {
            assumption_id(key) for key, scope in scopes if covers(scope, source.path, source.relative)
        }
    return by_source


def settle_assumptions(session: Session, change: Change, pool: Pool) -> None:
    terms = change.terms
    invalidated = {row.assumption for row in session.verdicts.invalidated_assumptions()}
    wanted = {}
    for one, origin in _in_play(session, pool):
        identifier = terms.add(node("assumption", one.id))
        impact = terms.text(one.impact) if one.impact else None
        status = "invalidated" if identifier in invalidated else "active"
        texts = terms.text(one.id), terms.text(one.text), impact, terms.text(one.scope or "*"), terms.text(origin)
        wanted[identifier] = AssumptionRow(identifier, *texts, status)
    session.replace("assumption", set(wanted.values()), set(session.verdicts.assumptions()))


def _in_play(session: Session, pool: Pool) -> Iterator[tuple[DeclaredAssumption, str]]:
    """Yields each assumption in use, with its origin. If two share an id, the later one is shown."""
    relied_on = session.verdicts.relied_on(ids=[assumption_id(one.id) for one in BY_THE_COMPILER])
    yield from ((one, "compiler") for one in BY_THE_COMPILER if assumption_id(one.id) in relied_on)
    for row in session.verdicts.added_assumptions():
        yield DeclaredAssumption(id=row.key, text=row.text, impact=row.impact, scope=row.scope), row.author
    yield from ((one, f"profile {profile.name}") for profile in pool.profiles for one in profile.assumptions)


def assumption_id(key: str) -> int:
    return term_id(node("assumption", key))
