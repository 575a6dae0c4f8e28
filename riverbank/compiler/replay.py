"""Re-runs extraction on the stored text, and compares the results with those that the compile cached."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing
from typing import NamedTuple

from riverbank.compiler.locations import source_id
from riverbank.compiler.placement import parse_stored
from riverbank.compiler.recipes import Recipe
from riverbank.errors import RiverbankError
from riverbank.extract.base import Extractor, FragmentError, FragmentInContext
from riverbank.extract.registry import ENSEMBLE
from riverbank.llm.channel import Channel
from riverbank.llm.errors import RequestError, StoppedError
from riverbank.llm.meter import Meter
from riverbank.model.extraction import Candidate, Extraction, Name
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest
from riverbank.store.database import Database
from riverbank.store.extractions import read_extractions
from riverbank.store.profiles import read_profiles
from riverbank.store.queries.check import FragmentToReplay, SourceToReplay

_CHANGED = "no extraction is saved for the extractor as it now is; compile it again"


class Trace(NamedTuple):
    """The hash covers a fragment's text, the extractor's settings and the candidates that the gate grounds."""

    hash: str
    candidates: dict[str, Candidate]


class Replay(NamedTuple):
    """One extractor's recorded and fresh traces for a fragment. `reason` is set if they can't be compared."""

    path: str
    line: int
    extractor: str
    model: str | None
    recorded: Trace | None = None
    fresh: Trace | None = None
    reason: str | None = None


def replay(
    database: Database, sources: Collection[int], fragments: Collection[int] | None, meter: Meter
) -> Iterator[Replay]:
    """Replays the sources' fragments, or only those in `fragments`. Saves results as each source finishes."""
    recipes: dict[tuple[str, str], list[Recipe] | str] = {}
    with ExitStack() as running:
        for identifier in sources:
            with database.read() as session:
                rows, profiles = session.check.source_to_replay(id=identifier), read_profiles(session)
                stored = session.check.fragments_to_replay(id=identifier)
            for source in rows:
                key = source.profile, source.extractors
                if key not in recipes:
                    recipes[key] = _recipes(profiles[source.profile], source.extractors, meter, running)
                if isinstance(possible := recipes[key], str):
                    yield Replay(source.path, 1, source.extractors, None, reason=possible)
                else:
                    wanted = [row for row in stored if fragments is None or row.id in fragments]
                    yield from _replay_source(database, source, wanted, possible)


def _recipes(profile: Profile, used: str, meter: Meter, running: ExitStack) -> list[Recipe] | str:
    """Returns the recipes that a source may have been compiled with, or the reason why none can be built.

    There can be several, because a source lists an ensemble by its members.
    """
    recipes, reason = [], ""
    for names in [used.split(", "), *[[ENSEMBLE], profile.extractors] * bool(profile.ensemble)]:
        try:
            recipes.append(running.enter_context(closing(Recipe.of(profile, names, Channel(meter)))))
        except RiverbankError as error:
            reason = str(error)
    return recipes or reason


def _replay_source(
    database: Database, source: SourceToReplay, rows: list[FragmentToReplay], recipes: list[Recipe]
) -> list[Replay]:
    with database.read() as session:
        document = parse_stored(session, source_id(source.path))
    passages = {one.span.start: FragmentInContext.of(document, one) for one in document.fragments}
    saved = read_extractions(database, {key for row in rows for key in row.extractions})
    first = [passages[row.char_start] for row in rows[:1] if row.char_start in passages]
    recipe = max(recipes, key=lambda one: sum(key in saved for part in first for key in one.keys(part).values()))
    if any(row.char_start not in passages for row in rows):
        return [Replay(source.path, 1, source.extractors, None, reason=_CHANGED)]
    replays, results = [], {}
    for row, extractor in ((row, one) for row in rows for one in recipe.extractors):
        passage, place = passages[row.char_start], Replay(source.path, row.line, extractor.name, extractor.model)
        key = recipe.keys(passage)[extractor]
        if key not in saved:
            replays.append(place._replace(reason=_CHANGED))
            continue
        recorded = _trace(extractor, passage, recipe.gate.check(saved[key], passage))
        try:
            fresh = _trace(extractor, passage, recipe.gate.check(extractor.extract(passage), passage))
        except (FragmentError, RequestError, StoppedError) as error:
            replays.append(place._replace(recorded=recorded, reason=str(error)))
            continue
        replays.append(place._replace(recorded=recorded, fresh=fresh))
        results[key] = key, extractor.name, extractor.model or "", recorded.hash, fresh.hash == recorded.hash
    with database.save() as session:
        session.check.save_replays(sorted(results.values()))
    return replays


def _trace(extractor: Extractor, passage: FragmentInContext, extraction: Extraction) -> Trace:
    """Hashes an extraction, ignoring the model's reasoning and a score's last digits, which vary by machine."""
    candidates = {}
    for one in extraction.candidates:
        ends = [(end.text, end.scope, end.key) if isinstance(end, Name) else end for end in (one.subject, one.object)]
        stance = one.denied, one.modality, one.hedged, one.attribution, one.valid_from, one.valid_until
        candidates[digest(ends, one.predicate, one.span, stance, round(one.score, 2))] = one
    return Trace(digest(passage.fragment.text, extractor.name, extractor.settings, sorted(candidates)), candidates)
