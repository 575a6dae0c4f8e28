"""Replaces stored sources with their newly recorded rows, and settles the change."""

from collections.abc import Collection, Mapping

from riverbank.compiler.locations import correction_path, source_id
from riverbank.compiler.record import Records
from riverbank.compiler.record_statements import StatementRecords
from riverbank.model.names import name_key
from riverbank.model.profile.pool import Pool
from riverbank.model.terms import RDF_TYPE, iri
from riverbank.settle.acronyms import read_differently
from riverbank.settle.assumptions import source_reliances
from riverbank.settle.change import Change
from riverbank.settle.inference.theory import read_theory, renew_theory
from riverbank.settle.names import read_naming, settle_names
from riverbank.settle.passes import settle
from riverbank.settle.restrictions import (
    count_restricted_words,
    readers_of_corrections,
    restrict,
    restrict_history,
)
from riverbank.settle.source_splits import split_names
from riverbank.settle.statement_pairs import settle_pairs
from riverbank.store.acronyms import read_open_glossary
from riverbank.store.audiences import Audiences
from riverbank.store.profiles import read_pool, write_profile
from riverbank.store.rows import FactKey
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id
from riverbank.text.acronyms import Glossary


def replace_sources(session: Session, records: Records, gone: Collection[int], change: Change) -> None:
    """Replaces the earlier versions of the recorded sources, and removes the sources in `gone`."""
    before, glossary = read_pool(session), read_open_glossary(session)
    session.sources.note_former_sources(ids=gone)
    reprofiled = _reprofiled(session, records)
    change.reprofiled.update(session.sources.retract_testimony(ids=reprofiled) if reprofiled else ())
    stems = _retract(session, change, [*gone, *(source.id for source in records.sources)])
    audiences = Audiences(session)
    readers = audiences.changed(records.readers)
    widened = {source for source, audience in readers.items() if not audiences.of(source).includes(audience)}
    stems |= restrict(session, change, readers)
    _store_readings(session, records)
    after = read_pool(session)
    if [one.digest for one in before.profiles] != [one.digest for one in after.profiles]:
        stems |= reached_by_profiles(session, change, before, after)
    entity_of = settle_names(session, change, records.names, stems, read_naming(session, after))
    _store_evidence(session, records, entity_of, reprofiled, change)
    split_names(session, change, after, [source.id for source in records.sources])
    store_statements(
        session, records.statements, source_reliances(session, records.sources, records.profiles), change, glossary
    )
    settle(session, change)
    if readers:
        restrict_history(session, readers)
        _restrict_corrections(session, change, widened)


def _restrict_corrections(session: Session, cause: Change, widened: Collection[int]) -> None:
    """A correction follows what it corrects, which may itself be a correction."""
    corrections = {source_id(correction_path(given.action)): given for given in session.readers.corrections()}
    if readers := Audiences(session).changed(readers_of_corrections(session, corrections, widened)):
        change = Change(actor=cause.actor, run=cause.run)
        replace_sources(session, Records(change.terms, readers=readers), [], change)


def store_statements(
    session: Session, records: StatementRecords, relied_on: Mapping[int, set[int]], change: Change, glossary: Glossary
) -> None:
    """Writes statement evidence and compares the new statements. `relied_on` has each source's assumptions.

    `glossary` is the one that the indexed statements were read with.
    """
    session.insert("statement_evidence", records.evidence)
    session.copy("acronym", ("source", "short", "long"), sorted(records.acronyms))
    pairs = [(source, one) for source, assumptions in relied_on.items() for one in assumptions]
    session.copy("source_reliance", ("source", "assumption"), pairs)
    change.recorded |= records.recorded
    change.statements.update(records.recorded)
    settle_pairs(session, change, read_differently(session, glossary))


def _reprofiled(session: Session, records: Records) -> set[int]:
    names = {digest: records.terms.text(profile.name) for digest, profile in records.profiles.items()}
    now = [
        (one.id, names[one.profile], one.profile, one.text_digest, one.extractors)
        for one in records.sources
        if one.profile
    ]
    return set(session.sources.reprofiled_sources(now))


def _retract(session: Session, change: Change, sources: list[int]) -> set[str]:
    """Returns the stems of the names that the sources mentioned."""
    change.retracted.update(session.sources.retract_testimony(ids=sources))
    change.facts |= change.retracted
    change.statements.update(session.statements.retract_statements(ids=sources))
    names = session.settle.stems_of_names(ids=session.sources.names_in_sources(ids=sources))
    session.search.drop_words(ids=session.search.count_words(ids=sources, sign=-1))
    count_restricted_words(session, sources, -1)
    session.sources.delete_sources(ids=sources)
    return {stem for name in names for stem in name if stem}


def _store_readings(session: Session, records: Records) -> None:
    for profile in records.profiles.values():
        write_profile(session, profile, records.terms)
    session.insert("source", records.sources)
    session.insert("surroundings", records.surroundings)
    session.guards.add_fingerprints(list(records.fingerprints.items()))
    if records.kept:
        session.sources.relocate_sources(list(records.kept.items()))
        session.requests.stop_waiting(sources=records.kept)
    session.requests.add_extraction_requests(records.awaited)
    session.insert("fragment", records.fragments)
    session.search.count_words(ids=[source.id for source in records.sources], sign=1)
    count_restricted_words(session, [source.id for source in records.sources], 1)
    session.search.merge_new_words()
    session.insert("handle", records.handles)
    session.insert("mention", records.mentions)
    session.insert("rejection", records.rejections)
    session.insert("gap", records.gaps)
    for profile in records.profiles.values():
        session.store.drop_replaced_profiles(name=records.terms.text(profile.name), digest=profile.digest)


def reached_by_profiles(session: Session, change: Change, before: Pool, after: Pool) -> set[str]:
    """Adds the facts that a profile change affects to `change`, and returns the affected name stems.

    Predicates, axioms and aliases are pooled, so one profile can affect facts compiled with another.
    """
    names = before.predicates.keys() | after.predicates.keys()
    redefined = {name for name in names if before.predicates.get(name) != after.predicates.get(name)}
    predicates: set[int | None] = {term_id(iri(name)) for name in redefined}
    if renew_theory(session, after):
        for fact, subject in session.inference.clear_proofs():
            change.facts.add(fact)
            change.entities.add(subject)
        predicates |= {term_id(iri(RDF_TYPE)), *read_theory(session).predicates}
    facts = session.settle.facts_with_predicates(
        ids=[one for one in predicates if one is not None], everything=None in predicates
    )
    change.facts.update(facts)
    change.reinterpreted.update(facts)
    aliases = before.aliases.items() ^ after.aliases.items()
    return {stem for alias, canonical in aliases for stem in (alias.stem, name_key(canonical).stem)}


def _store_evidence(
    session: Session, records: Records, entity_of: dict[int, int], reprofiled: set[int], change: Change
) -> None:
    assumed, invalidated = (
        reliances(session, records),
        {row.assumption for row in session.verdicts.invalidated_assumptions()},
    )
    rows = []
    for row in records.evidence.values():
        value = entity_of[row.object_name] if row.object_name is not None else row.object_term
        assert value is not None
        fact = change.state(FactKey(entity_of[row.subject_name], row.predicate, value, row.denied, row.modality))
        rows.append(row._replace(fact=fact, undermined=not invalidated.isdisjoint(assumed.get(row.id, ()))))
    change.reprofiled.update(row.fact for row in rows if row.source in reprofiled)
    session.insert("evidence", rows)
    session.copy("reliance", ("evidence", "assumption"), [(one, key) for one, keys in assumed.items() for key in keys])


def reliances(session: Session, records: Records) -> dict[int, set[int]]:
    """The assumptions of each piece of new evidence that has any."""
    by_source = source_reliances(session, records.sources, records.profiles)
    found = {row.id: by_source[row.source] | records.assumed.get(row.id, set()) for row in records.evidence.values()}
    return {evidence: assumptions for evidence, assumptions in found.items() if assumptions}
