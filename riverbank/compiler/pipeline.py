"""A compile, from paths to a settled store."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from pathlib import Path

from riverbank.compiler.change import Change
from riverbank.compiler.estimating import Forecast, forecast
from riverbank.compiler.extracting import Extracted, extract
from riverbank.compiler.locations import as_text, locate, moved_with_home
from riverbank.compiler.plan import Failure, Job, Known, Plan, Planner
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.recording import Records, source_id
from riverbank.compiler.settle import replace_sources
from riverbank.compiler.tasks import Advance
from riverbank.errors import ProfileError, SourceError
from riverbank.model.pool import clashes
from riverbank.model.profile import Profile
from riverbank.sources.converters import Content, read_content, suffixes
from riverbank.sources.parse import parse
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles
from riverbank.store.session import Session

# Memory holds one batch, and readers see each batch whole.
_BATCH_SOURCES, _BATCH_CHARACTERS = 2000, 8_000_000

Paths = Sequence[str | os.PathLike[str]]


@dataclass
class Outcome:
    """`sources` holds the id of every source that is now stored for the paths."""

    profiles: list[str] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    changed: int = 0
    removed: int = 0
    fragments_extracted: int = 0
    fragments_cached: int = 0
    failures: list[Failure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _plan(database: Database, paths: Paths, recipes: Recipes) -> Plan:
    roots = sorted({locate(path) for path in paths}, key=lambda root: (-len(root.parts), root))
    follow_project(database)
    with database.read() as session:
        forgotten = {row.location: row.text_digest for row in session.rows("forgotten")}
    planner = Planner(partial(_known_sources, database), forgotten, recipes)
    for root in roots:
        planner.add(root)
    plan = planner.plan
    if not (plan.jobs or plan.scope or plan.failures or plan.forgotten):
        where = ", ".join(map(str, paths))
        raise SourceError(f"{where}: nothing to compile. riverbank reads files that end in {', '.join(suffixes())}.")
    return plan


def estimate_paths(database: Database, paths: Paths, recipes: Recipes) -> Forecast:
    plan = _plan(database, paths, recipes)
    return forecast(database, plan, (batch for batch, _ in _batches(database, plan.jobs, plan.failures)))


def compile_paths(database: Database, paths: Paths, recipes: Recipes, advance: Advance) -> Outcome:
    plan, profiles = _plan(database, paths, recipes), recipes.profiles
    with database.read() as session:
        stored = read_profiles(session)
    of_profiles = {Path(name).name for one in profiles for name in (*one.ontology, *one.shapes)}
    outcome = Outcome(
        profiles=sorted({one.name for one in profiles}),
        sources=[source.id for source in plan.unchanged],
        removed=len(plan.gone),
        fragments_cached=sum(source.fragments for source in plan.unchanged),
        failures=plan.failures,
        skipped=[path for path in plan.skipped if Path(path).name not in of_profiles],
        forgotten=plan.forgotten,
        warnings=_profile_switches(plan, stored),
    )
    _carry_out(database, plan, profiles, outcome, advance)
    with database.save() as session:
        for one in profiles:
            session.rows("set_profile_origin", digest=one.digest, origin=one.origin.model_dump_json())
        unread = session.rows("warnings_in_sources", ids=outcome.sources)
    outcome.warnings += [f"{path}:{line}: {reason}" for path, line, reason in unread]
    outcome.failures.sort()
    return outcome


def _known_sources(database: Database, prefix: str) -> list[Known]:
    with database.read() as session:
        return [Known(*row) for row in session.rows("known_sources", prefix=prefix)]


def follow_project(database: Database) -> None:
    """A store in a folder knows when that folder has been moved or copied, and its sources with it."""
    if not database.address.cluster:
        return
    home = as_text(database.address.cluster.folder.resolve().parent)
    with database.read() as session:
        if session.column("home") == [home]:
            return
    with database.write() as session:
        for old in session.column("home"):
            ids = {row.location: row.id for row in session.rows("all_sources")}
            session.update(
                "relocate_sources", [(ids[one], new) for one, new in moved_with_home(ids, old, home).items()]
            )
            forgotten = moved_with_home((row.location for row in session.rows("forgotten")), old, home)
            session.update("relocate_forgotten", list(forgotten.items()))
        session.rows("set_home", home=home)


def _carry_out(database: Database, plan: Plan, profiles: list[Profile], outcome: Outcome, advance: Advance) -> None:
    answered_for = [*(source.id for source in plan.scope), *(source_id(job.path) for job in plan.jobs)]
    with database.save() as session:
        _refuse_clashes(session, profiles, answered_for)
        run = session.column("start_run")[0]
        session.update("relocate_forgotten", list(plan.forgotten_moves.items()))
    if not (plan.jobs or plan.gone or plan.relocated):
        return
    known = {source.path: source for source in plan.scope}
    for batch, is_last in _batches(database, plan.jobs, outcome.failures):
        extract(database, batch, advance)
        records = Records()
        for source in batch:
            if (stored := known.get(source.job.path)) and _would_only_lose(source, stored):
                outcome.sources.append(stored.id)
            else:
                records.add(source)
            outcome.failures += source.failures
            outcome.fragments_extracted += source.fresh
            outcome.fragments_cached += source.cached
        with database.write() as session:
            _refuse_clashes(session, profiles, answered_for)  # another compile may have ended meanwhile
            # Removals come last, so that a renamed file's facts are never without evidence.
            session.update("relocate_sources", plan.relocated if is_last else [])
            gone = [source.id for source in plan.gone] if is_last else []
            replace_sources(session, records, gone, Change(records.terms, run=run))
            if len(batch) > max(50, session.column("estimated_sources")[0] // 10):
                session.rows("analyze")
        outcome.sources += [source.id for source in records.sources]
        outcome.changed += len(records.sources)


def _would_only_lose(source: Extracted, stored: Known) -> bool:
    """An unchanged text keeps what one model found until another has read all of it."""
    is_same_text = (source.text_digest, source.job.location) == (stored.text_digest, stored.location)
    return bool(source.failures) and is_same_text and source.job.settings != stored.settings


def _batches(database: Database, jobs: list[Job], failures: list[Failure]) -> Iterator[tuple[list[Extracted], bool]]:
    """Parsed sources, each batch with whether it is the last. There is always a last."""
    batch: list[Extracted] = []
    size = 0
    for job in jobs:
        if len(batch) >= _BATCH_SOURCES or size >= _BATCH_CHARACTERS:
            yield batch, False
            batch, size = [], 0
        try:
            text, text_digest = read_content(job.file) if job.file else _stored_content(database, job)
            batch.append(Extracted(job, parse(job.path, text), text_digest))
            size += len(text)
        except SourceError as error:
            failures.append(Failure(job.path, str(error)))
    yield batch, True


def _stored_content(database: Database, job: Job) -> Content:
    with database.read() as session:
        texts = session.rows("source_text", id=source_id(job.path))
    if not texts:
        raise SourceError("another compile has removed it")
    return Content(*texts[0])


def _refuse_clashes(session: Session, profiles: list[Profile], answered_for: list[int]) -> None:
    for one, other in combinations(profiles, 2):
        for reason in clashes(one, other):
            raise ProfileError(f"The profiles `{one.name}` and `{other.name}` can't share a store: {reason}.")
    stored = read_profiles(session)
    if not any(reason for one in profiles for other in stored.values() for reason in clashes(one, other)):
        return
    for digest, path in session.rows("profiles_outside", ids=answered_for):
        for profile in profiles:
            for reason in clashes(profile, stored[digest]):
                raise ProfileError(
                    f"The profile `{profile.name}` clashes with `{stored[digest].name}` as {path} was compiled with "
                    f"it: {reason}. Make them agree, name both folders in one compile, or use another --db."
                )


def _profile_switches(plan: Plan, stored: dict[str, Profile]) -> list[str]:
    """Leaving out --profile on a later compile is an easy slip, and retracts what the first profile found."""
    switches = Counter((stored[source.profile].name, now.name) for source, now in plan.scope.items() if now)
    return [
        f"The profile of {sources} source(s) changed from `{old}` to `{new}`. To go back, compile with --profile."
        for (old, new), sources in switches.items()
        if old != new
    ]
