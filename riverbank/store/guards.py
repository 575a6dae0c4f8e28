"""Finds the sources that the store's `source` boundaries cover."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import in_scope
from riverbank.store.profiles import read_pool
from riverbank.store.queries.guards import Guard, NamedSource
from riverbank.store.session import Session


def read_patterns(session: Session, pool: Pool) -> dict[str, set[str]]:
    """Each boundary's patterns by its id: its own, and those of the renamed folders that it has followed."""
    patterns: dict[str, set[str]] = {}
    for boundary, _ in pool.boundaries:
        if boundary.source:
            patterns.setdefault(boundary.id, set()).add(boundary.source)
    for name, pattern in session.guards.followed_folders() if patterns else ():
        patterns.get(name, set()).add(pattern)
    return patterns


def matches(patterns: Collection[str], *paths: str) -> bool:
    """Case is ignored, as it is by some file systems, so that a slip in it leaves nothing open."""
    return any(in_scope(path.casefold(), pattern.casefold()) for path in paths for pattern in patterns)


def _matching(patterns: Mapping[str, set[str]], sources: Iterable[NamedSource]) -> Iterator[Guard]:
    for source in sources:
        yield from (
            Guard(source.id, name, source.text_digest) for name, own in patterns.items() if matches(own, *source.paths)
        )


def guarded_among(session: Session, pool: Pool, ids: Collection[int]) -> dict[str, set[int]]:
    """Which of the sources each boundary covers, by a pattern or because it has followed them."""
    found: dict[str, set[int]] = defaultdict(set)
    if ids:
        matched = _matching(read_patterns(session, pool), session.guards.named_sources(everything=False, ids=ids))
        for source, boundary in (*(guard[:2] for guard in matched), *session.guards.guards_of(ids=ids)):
            found[boundary].add(source)
    return found


def unrecorded_guards(session: Session) -> list[Guard]:
    """The rows that are missing, or whose sources have another text by now."""
    if not (patterns := read_patterns(session, read_pool(session))):
        return []
    sources, stored = session.guards.named_sources(everything=True, ids=[]), session.guards.guards()
    digests = {source.id: source.text_digest for source in sources}
    wanted = {guard._replace(text_digest=digests.get(guard.source, guard.text_digest)) for guard in stored}
    return sorted(wanted.union(_matching(patterns, sources)).difference(stored))
