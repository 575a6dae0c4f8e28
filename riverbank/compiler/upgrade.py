"""Adds statements to the sources of an older store, from their stored text. Calls no extractor or model."""

from collections import defaultdict

from riverbank.compiler.places import Places
from riverbank.compiler.record_statements import StatementRecords
from riverbank.compiler.store_sources import store_statements
from riverbank.settle.assumptions import source_reliances
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.sources.parse import parse
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles
from riverbank.store.session import Session

_BATCH_SOURCES = 500


def upgrade(database: Database) -> None:
    """Commits a batch at a time, so that an interrupted upgrade resumes when the store is next opened."""
    with database.read() as session:
        is_due = session.statements.lacks_statements()
    while is_due:
        with database.upgrading() as session:
            is_due = _add_statements(session)


def _add_statements(session: Session) -> bool:
    sources, profiles = session.statements.sources_without_statements(most=_BATCH_SOURCES), read_profiles(session)
    ids = [source.id for source in sources]
    fragments: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for source, fragment, start in session.statements.fragment_places(ids=ids):
        fragments[source].append((start, fragment))
    change, records = Change(actor="upgrade"), StatementRecords()
    for one in sources:
        document, places = parse(one.path, one.text), Places(one.path, one.text)
        is_norm = profiles[one.profile].is_normative(one.relative)
        records.add(change.terms, one.id, document, places, fragments[one.id], is_norm=is_norm)
    store_statements(session, records, source_reliances(session, sources, profiles), change)
    change.reinterpreted.update(session.statements.troubled_facts_in(ids=ids))
    settle(session, change)
    session.statements.mark_statements_read(ids=ids)
    if len(sources) < _BATCH_SOURCES:
        session.store.analyze()
    return len(sources) == _BATCH_SOURCES
