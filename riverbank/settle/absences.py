"""Records what was looked for and not found, for the entities that a change affects."""

from collections import defaultdict
from collections.abc import Mapping

from riverbank.model.absences import Absent, Search, SeenGap, SourceSearched, find_absences
from riverbank.model.audience import readers_of_all
from riverbank.model.extraction import AbsenceKind
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Profile
from riverbank.model.status import BELIEVED
from riverbank.model.terms import RDF_TYPE, iri, node
from riverbank.settle.change import Change
from riverbank.store.audiences import Audiences
from riverbank.store.rows import AbsenceRow
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id
from riverbank.store.terms import read_terms

_TYPE = term_id(iri(RDF_TYPE))


def settle_absences(session: Session, change: Change, pool: Pool) -> None:
    profiles = {profile.digest: profile for profile in pool.profiles}
    classes = {
        rule.subject_class or profile.by_iri[rule.predicate].domain
        for profile in profiles.values()
        for rule in profile.absence_rules
    }
    class_ids = [term_id(iri(name)) for name in classes if name]
    subjects = session.settle.absence_subjects(
        ids=change.entities, type=_TYPE, classes=class_ids, topics=None in classes
    )
    types = session.settle.believed_classes(ids=subjects, type=_TYPE, believed=BELIEVED) if subjects else []
    found = [
        (subject, absent)
        for subject, search in _searches(session, subjects, [row[:2] for row in types], profiles).items()
        for absent in find_absences(search)
    ]
    places = {fragment for _, absent in found for fragment in (absent.fragment, absent.expected_in)}
    fragments = session.settle.fragment_extractors(ids=places)
    extractors = {fragment: extractor for fragment, extractor, _ in fragments}
    if found:
        _restrict(session, found, {fragment: source for fragment, _, source in fragments}, types)
    terms = change.terms
    wanted = {
        AbsenceRow(
            id=terms.add(node("absence", subject, absent.predicate)),
            subject=subject,
            predicate=terms.add(iri(absent.predicate)),
            kind=absent.kind,
            reason=terms.text(absent.reason),
            fragment=absent.fragment,
            extractor=extractors[absent.fragment],
        )
        for subject, absent in found
    }
    stored = set(session.settle.absences_by_subject(ids=change.entities))
    session.replace("absence", wanted, stored)
    before, after = ({(row.subject, row.predicate) for row in rows} for rows in (stored, wanted))
    if change.run is not None:
        changes = [(change.run, *pair, pair in after) for pair in before ^ after]
        session.copy("absence_change", ("run", "subject", "predicate", "opened"), changes)


def _restrict(
    session: Session, found: list[tuple[int, Absent]], sources: Mapping[int, int], types: list[tuple[int, int, int]]
) -> None:
    """An absence holds for all sources, and so for any reader's. Its readers are those of why it was sought."""
    audiences = Audiences(session)
    if not audiences.are_restricted:
        return
    typing = {(subject, kind): fact for subject, kind, fact in types}
    audiences.load((*sources.values(), *typing.values()))
    wanted = {}
    for subject, absent in found:
        grounds = [sources[absent.fragment], sources[absent.expected_in]]
        if absent.subject_class:
            grounds.append(typing[subject, term_id(iri(absent.subject_class))])
        wanted[term_id(node("absence", subject, absent.predicate))] = readers_of_all(map(audiences.of, grounds))
    audiences.write(wanted)


def _searches(
    session: Session, subjects: list[int], types: list[tuple[int, int]], profiles: Mapping[str, Profile]
) -> dict[int, Search]:
    if not subjects:
        return {}
    candidates = session.settle.spoken_of(ids=subjects)
    gaps = session.settle.gaps(ids=subjects)
    terms = read_terms(session, [*(term for _, term in (*types, *candidates)), *(row.predicate for row in gaps)])

    readings: dict[int, list[SourceSearched]] = defaultdict(list)
    for row in session.settle.readings(ids=subjects):
        readings[row.entity].append(SourceSearched(profiles[row.profile], *row[2:]))
    classes: dict[int, set[str]] = defaultdict(set)
    spoken_of: dict[int, set[str]] = defaultdict(set)
    for rows, into in ((types, classes), (candidates, spoken_of)):
        for subject, name in rows:
            into[subject].add(terms[name].lexical)
    seen: dict[int, list[SeenGap]] = defaultdict(list)
    for subject, predicate, kind, fragment in gaps:
        seen[subject].append(SeenGap(terms[predicate].lexical, AbsenceKind(kind), fragment))
    return {one: Search(readings[one], classes[one], spoken_of[one], seen[one]) for one in subjects}
