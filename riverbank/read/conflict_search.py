"""Finds the conflicts about an id, an entity, a predicate, a file, a folder or a topic."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from riverbank.errors import NotFoundError
from riverbank.model.status import Status
from riverbank.read.conflicts import open_conflicts
from riverbank.read.history import refuse_gap
from riverbank.read.lookup import Things, facts_about, find_things, sources_at
from riverbank.read.reader import Reader
from riverbank.read.statement_conflicts import suspected_conflicts
from riverbank.results.knowledge import Conflict, Evidence
from riverbank.text.stems import stems, word_id


def conflicts_about(reader: Reader, thing: str | None, *, suspected: bool) -> list[Conflict]:
    def all_among(ids: Collection[int] | None) -> list[Conflict]:
        return suspected_conflicts(reader, ids) if suspected else open_conflicts(reader, ids)

    if reader.session.as_of:
        refuse_gap(reader.session, reader.session.as_of)
    if thing is None:
        return all_among(None)
    things = Things()
    with suppress(NotFoundError):
        things = find_things(reader, thing)
    if things.facts:
        return all_among(things.facts)
    paths, topic = set(sources_at(reader, thing).values()), set(stems(thing))
    named = all_among(facts_about(reader, things, set(Status) - {Status.DEPRECATED})) if any(things) else []
    found = [
        one
        for one in all_among(None)
        if one in named
        or any(piece.path in paths for piece in _evidence(one))
        or (not (any(things) and not one.differs) and _is_on(one, topic))
    ]
    if not (found or any(things) or paths or _is_spoken_of(reader, topic)):
        raise NotFoundError(f'Nothing in the store is called "{thing}", and no source has that path or those words.')
    return found


def _is_spoken_of(reader: Reader, topic: set[str]) -> bool:
    return bool(topic) and len(reader.session.search.word_counts(ids=list(map(word_id, topic)))) == len(topic)


def _evidence(conflict: Conflict) -> Iterator[Evidence]:
    premises = (premise for step in conflict.proof for premise in step.premises)
    return (piece for claim in (*conflict.claims, *premises) for piece in claim.evidence)


def _is_on(conflict: Conflict, topic: set[str]) -> bool:
    texts = (f"{claim.scope} {claim.text}" for claim in conflict.claims)
    return bool(topic) and any(topic.issubset(stems(text)) for text in texts)
