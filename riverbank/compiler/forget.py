"""Erases sources' text everywhere in the store, and keeps their files out of later compiles."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.locations import as_text, is_under
from riverbank.compiler.record import Records, source_id
from riverbank.compiler.store_sources import replace_sources
from riverbank.errors import NotFoundError
from riverbank.model.terms import node
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.store.session import Session
from riverbank.store.term_ids import storable


class Erased(NamedTuple):
    paths: list[str]
    facts: int
    verdicts: int
    statements: int


def forget(session: Session, argument: str, actor: str) -> Erased:
    """`argument` is a file, a folder, or a source's path or IRI. The source may already have been removed."""
    named = sources_named(argument, [*session.sources.all_sources(), *session.forget.former_sources()])
    if not named:
        raise NotFoundError(f"No source in the store is {argument}, or is in that folder.")
    ids = [source_id(path) for path, _, _ in named]
    session.forget.add_forgotten(named)
    names = session.sources.names_in_sources(ids=ids)
    entities = session.forget.entities_of_names(ids=names)
    change = Change(actor=actor)
    replace_sources(session, Records(change.terms), ids, change)
    facts = session.forget.facts_to_erase(ids=ids, entities=entities)
    statements = session.forget.statements_to_erase(ids=ids)
    verdicts = session.forget.erase_verdicts(ids=facts + statements, names=names)
    pair_verdicts = session.forget.erase_pair_verdicts(ids=statements)
    if freed := set(verdicts).difference(facts, statements):
        settle(session, Change.by_verdict(actor, freed, undoing=True))
    session.forget.erase_facts(ids=facts)
    session.forget.erase_statements(ids=statements)
    session.forget.erase_former_sources(ids=ids)
    if session.queue.queue_state().is_made:
        session.queue.empty_queue()
    session.forget.erase_unused_names()
    session.forget.erase_unused_entities()
    session.forget.erase_unused_extractions()
    session.forget.erase_unused_terms()
    return Erased(
        sorted({path for path, _, _ in named}), len(facts), len(verdicts) + len(pair_verdicts), len(statements)
    )


def allow_again(session: Session, argument: str) -> Erased:
    named = sources_named(argument, session.forget.forgotten())
    if not named:
        raise NotFoundError(f"{argument} has not been forgotten.")
    session.forget.delete_forgotten(locations=[location for _, location, _ in named])
    return Erased(sorted({path for path, _, _ in named}), 0, 0, 0)


def sources_named(argument: str, sources: Sequence[NamedTuple]) -> list[tuple[str, str, str]]:
    rows = {(row["path"], row["location"], row["text_digest"]) for row in (source._asdict() for source in sources)}
    given = Path(storable(argument) if "\0" in argument else argument)
    place = as_text(given.resolve() if given.is_dir() else given.parent.resolve() / given.name)
    here = [row for row in rows if is_under(row[1], place)]
    return here or [row for row in rows if argument in (row[0], node("source", row[0]).lexical)]
