"""Selects the fragments to replay, and compares each replay with the recorded extraction."""

from riverbank.compiler.locations import source_id
from riverbank.compiler.named_sources import sources_named
from riverbank.compiler.replay import Replay, Trace
from riverbank.model.extraction import Name
from riverbank.model.literals import spell
from riverbank.model.status import Status
from riverbank.read.lookup import facts_about, find_things
from riverbank.read.reader import Reader, fragment_id
from riverbank.results.grades import Replayed


def to_replay(reader: Reader, thing: str | None, *, only_verified: bool) -> tuple[list[int], set[int] | None]:
    """Returns source ids, and the fragment ids in them or None for all. `thing` may also be a file or a folder."""
    sources = reader.session.sources.all_sources()
    paths = {row.path for row in (sources if thing is None else sources_named(thing, sources))}
    if (paths or thing is None) and not only_verified:
        return [source_id(path) for path in sorted(paths)], None
    statuses = [Status.VERIFIED] if only_verified else list(Status)
    facts = reader.facts(facts_about(reader, find_things(reader, None if paths else thing), statuses)).values()
    pieces = [piece for fact in facts for piece in reader.support(fact) if piece.path in paths or not paths]
    return [source_id(path) for path in sorted({piece.path for piece in pieces})], set(map(fragment_id, pieces))


def replayed(reader: Reader, replay: Replay) -> Replayed:
    recorded, fresh = replay.recorded, replay.fresh

    def only_in(one: Trace | None, other: Trace | None) -> list[str]:
        extra = [found for key, found in one.candidates.items() if key not in other.candidates] if one and other else []
        return [
            reader.in_words(
                found.subject.text,
                found.predicate,
                found.object.text if isinstance(found.object, Name) else spell(found.object),
                found.denied,
                found.modality,
            )
            for found in extra
        ]

    return Replayed(
        path=replay.path,
        line=replay.line,
        extractor=replay.extractor,
        model=replay.model,
        outcome="failed" if not (recorded and fresh) else "reproduced" if recorded.hash == fresh.hash else "differs",
        trace=recorded.hash if recorded else None,
        replayed_trace=fresh.hash if fresh else None,
        lost=only_in(recorded, fresh),
        gained=only_in(fresh, recorded),
        reason=replay.reason,
    )
