"""Changes who may read some sources, and marks all that they give or gave to be settled again."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from riverbank.model.audience import Audience, readers_of_all, readers_of_any
from riverbank.settle.change import Change
from riverbank.store.audiences import Audiences
from riverbank.store.queries.readers import GivenCorrection
from riverbank.store.reader_views import renew_lasting_views
from riverbank.store.session import Session


def restrict(session: Session, change: Change, readers: Mapping[int, Audience]) -> set[str]:
    """`readers` has the new audiences of stored, former or future sources. Returns the stems of their names."""
    if not readers:
        return set()
    count_restricted_words(session, readers, -1)
    Audiences(session).write(readers, is_source=True)
    count_restricted_words(session, readers, 1)
    if not session.readers.has_restrictions():
        session.readers.release_all()
    renew_lasting_views(session)
    claims = {*session.readers.claims_of_sources(ids=readers), *session.readers.argued_without_basis()}
    for touched in (change.facts, change.statements, change.reinterpreted):
        touched.update(claims)
    names = session.settle.stems_of_names(ids=session.sources.names_in_sources(ids=readers))
    return {stem for name in names for stem in name if stem}


def count_restricted_words(session: Session, sources: Collection[int], sign: int) -> None:
    session.readers.drop_restricted_words(session.readers.count_restricted_words(ids=sources, sign=sign))


def restrict_history(session: Session, readers: Mapping[int, Audience]) -> None:
    """Narrows what the sources gave once and settling no longer reaches. Call it after settling."""
    sources: dict[Audience, list[int]] = defaultdict(list)
    for source, audience in readers.items():
        if audience.is_restricted:
            sources[audience].append(source)
    stored = Audiences(session)
    for audience, own in sources.items():
        stored.load(left := session.readers.left_behind(ids=own))
        stored.write({key: stored.of(key) & audience for key in left})


def readers_of_corrections(
    session: Session, corrections: Mapping[int, GivenCorrection], widened: Collection[int]
) -> dict[int, Audience]:
    """Each has the readers of the claim that it corrects, or of the things that an added fact names.

    `corrections` are by their sources' ids. One gains readers only if a source that it rests on is among the `widened`:
    its words were written for those who could read them then, whatever an open page has come to say since.
    """
    stored, wanted = Audiences(session), {}
    wrong = {correction.wrong for correction in corrections.values() if correction.wrong is not None}
    stating: dict[int, set[int]] = defaultdict(set)
    for claim, source in session.readers.sources_stating(ids=wrong):
        stating[claim].add(source)
    naming = _sources_naming(session, corrections)
    stored.load((*corrections, *wrong, *(source for ends in naming.values() for own in ends for source in own)))
    for source, correction in corrections.items():
        if correction.wrong is not None:
            # No source states a conclusion, so any may be among its premises.
            audience, basis = stored.of(correction.wrong), stating[correction.wrong] or set(widened)
        else:
            audience = readers_of_all(readers_of_any(map(stored.of, own)) for own in naming[source])
            basis = set[int]().union(*naming[source])
        wanted[source] = stored.of(source) & audience if basis.isdisjoint(widened) else audience
    return wanted


def _sources_naming(session: Session, corrections: Mapping[int, GivenCorrection]) -> dict[int, list[set[int]]]:
    """For each thing that an added fact took from elsewhere, the files and the earlier corrections that name it.

    If none does any more, it has those that did.
    """
    added = {source: correction for source, correction in corrections.items() if correction.wrong is None}
    entities = {entity for correction in added.values() for entity in correction.entities}
    now: dict[int, set[int]] = defaultdict(set)
    once: dict[int, set[int]] = defaultdict(set)
    for entity, source, is_current in session.readers.sources_naming(ids=entities) if entities else ():
        (now if is_current else once)[entity].add(source)
    naming = {}
    for source, correction in added.items():
        not_earlier = {other for other, given in corrections.items() if given.action >= correction.action}
        ends = (now[entity] - not_earlier or once[entity] - not_earlier for entity in correction.entities)
        naming[source] = [own for own in ends if own]
    return naming
