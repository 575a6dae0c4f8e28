"""Gives an older store what its migrations can't compute in SQL, from its stored text. Calls no model."""

from collections import defaultdict

from riverbank.compiler.places import Places
from riverbank.compiler.record_statements import StatementRecords
from riverbank.compiler.store_sources import reached_by_profiles, store_statements
from riverbank.judge.words.analysis import Analysis
from riverbank.model.status import Modality
from riverbank.settle.assumptions import source_reliances
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.settle.statement_pairs import settle_pairs
from riverbank.sources.fingerprints import fingerprint
from riverbank.sources.parse import parse
from riverbank.store.acronyms import read_open_glossary
from riverbank.store.backlog import read_backlog
from riverbank.store.database import Database
from riverbank.store.profiles import read_pool, read_profiles
from riverbank.store.reader_views import renew_lasting_views
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words

_BATCH_SOURCES = 500


def upgrade(database: Database) -> None:
    """Commits a batch at a time, so that an interrupted upgrade resumes when the store is next opened."""
    lacks_views, lacks_fingerprints, is_outdated, is_due, needs_translating = read_backlog(database)
    if lacks_views:
        with database.upgrading() as session:
            renew_lasting_views(session)
    while lacks_fingerprints:
        with database.upgrading() as session:
            lacks_fingerprints = _add_fingerprints(session)
    if is_outdated:
        with database.upgrading() as session:
            _reindex(session)
    while is_due:
        with database.upgrading() as session:
            is_due = _add_statements(session)
    if needs_translating:
        with database.upgrading() as session:
            _translate_axioms(session)


def _translate_axioms(session: Session) -> None:
    change, pool = Change(actor="upgrade"), read_pool(session)
    reached_by_profiles(session, change, pool, pool)
    settle(session, change)
    session.inference.mark_translated()


def _add_fingerprints(session: Session) -> bool:
    texts = session.guards.texts_without_fingerprints(most=_BATCH_SOURCES)
    session.guards.add_fingerprints([(text_digest, fingerprint(text)) for text_digest, text in texts])
    if not texts:
        session.guards.mark_fingerprinted()
    return bool(texts)


def _reindex(session: Session) -> None:
    """Reads every statement's values again, and has the words judge compare them all."""
    if not session.statements.needs_reindexing():
        return  # another process was quicker
    change, records = Change(actor="upgrade"), StatementRecords()
    rows = session.statements.all_statements()
    words = read_words(session, [row.id for row in rows])
    for row in rows:
        records.record(change.terms, Analysis(words[row.id]), Modality(row.modality))
    change.terms.flush(session)
    wanted = {quantity for recorded in records.recorded.values() for quantity in recorded.quantities}
    session.replace("quantity", wanted, set(session.statements.all_quantities()))
    change.statements.update(session.statements.clear_index())
    change.recorded |= records.recorded
    change.reinterpreted.update(
        session.statements.troubled_facts_in(ids=[own.id for own in session.sources.all_sources()])
    )
    settle_pairs(session, change)
    settle(session, change)
    session.store.analyze()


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
    store_statements(
        session, records, source_reliances(session, sources, profiles), change, read_open_glossary(session)
    )
    change.reinterpreted.update(session.statements.troubled_facts_in(ids=ids))
    settle(session, change)
    session.statements.mark_statements_read(ids=ids)
    if len(sources) < _BATCH_SOURCES:
        session.store.analyze()
    return len(sources) == _BATCH_SOURCES
