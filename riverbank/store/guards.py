"""Finds the sources that the patterns of the store's boundaries cover."""

from collections.abc import Iterable, Iterator

from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import in_scope
from riverbank.store.profiles import read_pool
from riverbank.store.queries.guards import Guard, NamedSource
from riverbank.store.session import Session


def source_boundaries(pool: Pool) -> list[Boundary]:
    return list({boundary: None for boundary, _ in pool.boundaries if boundary.source})


def matching(boundaries: Iterable[Boundary], sources: Iterable[NamedSource]) -> Iterator[Guard]:
    patterns = [(boundary.id, boundary.source) for boundary in boundaries if boundary.source]
    for source in sources:
        for name, pattern in patterns:
            if path := next((path for path in source.paths if in_scope(path, pattern)), None):
                yield Guard(source.id, name, path, source.text_digest)


def unrecorded_guards(session: Session) -> list[Guard]:
    """The rows that are missing, or whose sources have another text by now."""
    if not (boundaries := source_boundaries(read_pool(session))):
        return []
    sources, stored = session.guards.named_sources(everything=True, ids=[]), session.guards.guards()
    digests = {source.id: source.text_digest for source in sources}
    wanted = {guard[:2]: guard._replace(text_digest=digests.get(guard.source, guard.text_digest)) for guard in stored}
    wanted |= {guard[:2]: guard for guard in matching(boundaries, sources)}
    return sorted(set(wanted.values()).difference(stored))
