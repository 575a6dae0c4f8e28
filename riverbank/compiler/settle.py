"""Settling: from changed sources or verdicts to statuses, conflicts and absences, inside one transaction."""

from collections.abc import Collection

from riverbank.compiler.change import Change
from riverbank.compiler.recording import Records
from riverbank.compiler.settle_absences import settle_absences
from riverbank.compiler.settle_facts import settle_facts
from riverbank.compiler.settle_names import settle_names
from riverbank.model.names import name_key
from riverbank.model.pool import Pool
from riverbank.model.terms import iri
from riverbank.store.profiles import read_pool, read_profiles, write_profile
from riverbank.store.rows import EvidenceRow, Statement
from riverbank.store.session import Session
from riverbank.store.terms import term_id


def replace_sources(session: Session, records: Records, gone: Collection[int]) -> None:
    """Puts the recorded sources in place of their earlier texts, and removes those that are gone."""
    change = Change(records.terms)
    before = read_pool(session)
    stems = _retract(session, change, [*gone, *(source.id for source in records.sources)])
    _store_readings(session, records)
    after = read_pool(session)
    stems |= _reached_by_profiles(session, change, before, after)
    entity_of = settle_names(session, change, records.names, stems, after.aliases)
    session.insert("evidence", [_with_fact(row, entity_of, change) for row in records.evidence.values()])
    settle(session, change)


def settle(session: Session, change: Change) -> None:
    profiles = read_profiles(session)
    change.terms.flush(session)
    settle_facts(session, change, Pool(profiles.values()))
    settle_absences(session, change, profiles)
    session.rows("mark_entities", ids=change.entities)
    change.terms.flush(session)


def _retract(session: Session, change: Change, sources: list[int]) -> set[str]:
    """Returns the stems of the names that the sources mentioned."""
    change.facts.update(session.column("facts_in_sources", ids=sources))
    names = session.rows("stems_of_names", ids=session.column("names_in_sources", ids=sources))
    session.rows("delete_sources", ids=sources)
    return {stem for name in names for stem in name if stem}


def _store_readings(session: Session, records: Records) -> None:
    for profile in records.profiles.values():
        write_profile(session, profile, records.terms)
    session.insert("source", records.sources)
    session.insert("fragment", records.fragments)
    session.insert("mention", records.mentions)
    session.insert("rejection", records.rejections)
    session.insert("gap", records.gaps)
    for profile in records.profiles.values():
        session.rows("drop_replaced_profiles", name=records.terms.text(profile.name), digest=profile.digest)


def _reached_by_profiles(session: Session, change: Change, before: Pool, after: Pool) -> set[str]:
    """Predicates and aliases are pooled, so a profile reaches other profiles' facts. Returns the stems reached."""
    redefined = before.predicates.keys() | after.predicates.keys()
    predicates = [term_id(iri(name)) for name in redefined if before.predicates.get(name) != after.predicates.get(name)]
    if predicates:
        change.facts.update(session.column("facts_with_predicates_or_objects", predicates=predicates, objects=[]))
    aliases = before.aliases.items() ^ after.aliases.items()
    return {stem for alias, canonical in aliases for stem in (alias.stem, name_key(canonical).stem)}


def _with_fact(row: EvidenceRow, entity_of: dict[int, int], change: Change) -> EvidenceRow:
    value = entity_of[row.object_name] if row.object_name is not None else row.object_term
    assert value is not None
    statement = Statement(entity_of[row.subject_name], row.predicate, value, row.denied, row.modality)
    return row._replace(fact=change.state(statement))
