"""Changes who may read some sources, and marks all that they give or gave to be settled again."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from riverbank.model.audience import Audience, readers_of_all, readers_of_any
from riverbank.settle.change import Change
from riverbank.store.audiences import Audiences
from riverbank.store.queries.readers import GivenCorrection
from riverbank.store.reader_views import renew_lasting_views
from riverbank.store.session import Session


def changed_readers(session: Session, wanted: Mapping[int, Audience]) -> dict[int, Audience]:
    stored = Audiences(session)
    stored.load(wanted)
    return {source: audience for source, audience in wanted.items() if audience != stored.of(source)}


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


def readers_of_correction(session: Session, correction: GivenCorrection) -> Audience | None:
    """Those of the claim that it corrects, or of the things that an added fact names. None if no file names them."""
    stored = Audiences(session)
    if correction.wrong is not None:
        return stored.of(correction.wrong)
    naming: dict[int, list[int]] = defaultdict(list)
    for entity, source in session.readers.files_naming(ids=correction.entities):
        naming[entity].append(source)
    stored.load(source for own in naming.values() for source in own)
    return readers_of_all(readers_of_any(map(stored.of, own)) for own in naming.values()) if naming else None
