"""Records what was looked for and not found, for the entities that a change affects."""

from collections import defaultdict
from collections.abc import Mapping

from riverbank.model.absences import Search, SeenGap, SourceSearched, find_absences
from riverbank.model.extraction import AbsenceKind
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Profile
from riverbank.model.status import BELIEVED
from riverbank.model.terms import RDF_TYPE, iri, node
from riverbank.settle.change import Change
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
    found = [
        (subject, absent)
        for subject, search in _searches(session, subjects, profiles).items()
        for absent in find_absences(search)
    ]
    extractors = dict(session.settle.fragment_extractors(ids={absent.fragment for _, absent in found}))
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


def _searches(session: Session, subjects: list[int], profiles: Mapping[str, Profile]) -> dict[int, Search]:
    if not subjects:
        return {}
    types = session.settle.believed_classes(ids=subjects, type=_TYPE, believed=BELIEVED)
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
