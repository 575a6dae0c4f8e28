"""Runs a compile: plans the work for the given paths, extracts, writes and settles."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.estimate import Forecast, forecast
from riverbank.compiler.extract import Elsewhere
from riverbank.compiler.forget import write_forgotten
from riverbank.compiler.locations import as_text, moved_with_home, source_id
from riverbank.compiler.plan import FileFailure, Plan, Planner
from riverbank.compiler.prepare import prepare, prepare_on_cores, read_batches
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.record import Records
from riverbank.compiler.semantic_pass import SemanticPass, end_semantics, is_asked_for, is_semantic, judge_for
from riverbank.compiler.store_sources import replace_sources
from riverbank.compiler.tasks import Advance
from riverbank.defaults import PathLike
from riverbank.errors import ProfileError, SourceError
from riverbank.model.profile.pool import clashes
from riverbank.model.profile.schema import Profile
from riverbank.settle.change import Change
from riverbank.settle.source_splits import idle_splits
from riverbank.sources.formats import suffixes
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles
from riverbank.store.session import Session


class Selection(NamedTuple):
    """The paths to compile. `exclude` holds .gitignore-style patterns, and `name` names their collection.

    `warn` is told, before anything is written, if the compile would take the store back to older files, or add copies.
    """

    paths: Sequence[PathLike]
    exclude: Sequence[str]
    encoding: str | None = None
    name: str | None = None
    warn: Callable[[str], None] | None = None


class Execution(NamedTuple):
    """Where extraction runs, and the callback that reports its progress."""

    advance: Advance
    cores: int
    elsewhere: Elsewhere | None


@dataclass
class Outcome:
    """The result of a compile. `sources` holds the id of every source now stored for the paths."""

    profiles: list[str] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    changed: int = 0
    removed: int = 0
    fragments_extracted: int = 0
    fragments_cached: int = 0
    embedded: int = 0
    judged: int = 0
    failures: list[FileFailure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The path in the working tree of each source of the compiled collections, where that is not its stored one.
    local_paths: Callable[[Session], dict[str, str]] = lambda _: {}


def _plan(database: Database, selection: Selection, recipes: Recipes) -> tuple[Plan, StoredSources]:
    follow_project(database)
    stored = StoredSources(database, selection.paths, selection.name)
    planner = Planner(stored, stored.forgotten, recipes, selection.exclude, selection.encoding)
    for root in stored.roots:
        planner.add(root)
    plan = planner.plan
    if not (plan.jobs or plan.scope or plan.failures or plan.forgotten):
        where = ", ".join(map(str, selection.paths))
        raise SourceError(f"{where}: nothing to compile. riverbank reads files that end in {', '.join(suffixes())}.")
    plan.warnings += stored.warnings
    for caution in (*stored.lags(plan), *plan.cautions):
        selection.warn(caution) if selection.warn else plan.warnings.insert(0, caution)
    return plan, stored


def estimate_paths(database: Database, selection: Selection, recipes: Recipes) -> Forecast:
    plan, _ = _plan(database, selection, recipes)
    return forecast(database, plan, read_batches(database, plan.jobs, plan.failures))


def compile_paths(
    database: Database,
    selection: Selection,
    recipes: Recipes,
    spread: Execution,
    meaning: SemanticPass,
    *,
    semantic: bool | None = None,
) -> Outcome:
    (plan, sources), profiles = _plan(database, selection, recipes), recipes.profiles
    if semantic is None and not recipes.keeps_earlier:
        semantic = is_asked_for(profiles)
    if semantic is not None and semantic != is_semantic(database):
        meaning.begin(judge_for(profiles, recipes.meter)) if semantic else end_semantics(database)
    with database.read() as session:
        stored = read_profiles(session)
    outcome = Outcome(
        profiles=sorted({one.name for one in profiles}),
        sources=[source.id for source in plan.unchanged],
        removed=len(plan.gone),
        fragments_cached=sum(source.fragments for source in plan.unchanged),
        failures=plan.failures,
        skipped=plan.skipped,
        forgotten=plan.forgotten,
        warnings=[*_profile_switches(plan, stored), *plan.warnings],
        local_paths=sources.local_paths,
    )
    _carry_out(database, plan, sources, profiles, outcome, spread)
    with database.save() if database.is_lasting else database.write() as session:
        for one in profiles:
            session.sources.set_profile_origin(digest=one.digest, origin=one.origin.model_dump_json())
        unread = session.sources.warnings_in_sources(ids=outcome.sources)
        in_use, orphaned = read_profiles(session), session.statements.orphaned_verdicts(ids=outcome.sources)
        idle = idle_splits(session) if outcome.changed or outcome.removed else []
    outcome.warnings += [
        f'The split of "{split.stems[0]}" no longer parts anything: no source that matches {split.pattern} has the '
        "name. If its files were renamed, run `entities split --source` again."
        for split in idle
    ]
    outcome.warnings += [
        f"{path}:{line}: these words had a verdict under another title or heading. Give it again if it still holds."
        for path, line in orphaned
    ]
    if is_semantic(database):
        with closing(judge_for([*profiles, *in_use.values()], recipes.meter)) as judge:
            meaning.compare(judge)
        outcome.embedded, outcome.judged = meaning.embedded, meaning.judged
    outcome.warnings += [f"{path}:{line}: {reason}" for path, line, reason in unread]
    outcome.warnings += [*sorted(recipes.meter.notes), *(line for one in profiles for line in one.origin.warnings)]
    outcome.failures.sort()
    return outcome


def follow_project(database: Database) -> None:
    """Updates source locations if the folder that holds the store has been moved or copied."""
    if not database.address.cluster:
        return
    home = as_text(database.address.cluster.folder.resolve().parent)
    with database.read() as session:
        if session.sources.home() == [home]:
            return
    with database.write() as session:
        for old in session.sources.home():
            ids = {row.location: row.id for row in session.sources.all_sources()}
            session.sources.relocate_sources([(ids[one], new) for one, new in moved_with_home(ids, old, home).items()])
            forgotten = session.forget.forgotten()
            moved = moved_with_home((row.location for row in forgotten), old, home)
            write_forgotten(
                session, [row._replace(location=moved.get(row.location, row.location)) for row in forgotten]
            )
            for row in session.collections.collections():
                root = home if row.root == old else moved_with_home([row.root], old, home).get(row.root, row.root)
                session.collections.set_collection(**row._replace(root=root)._asdict())
        session.sources.set_home(home=home)


def _carry_out(
    database: Database, plan: Plan, sources: StoredSources, profiles: list[Profile], outcome: Outcome, spread: Execution
) -> None:
    answered_for = [*(source.id for source in plan.scope), *(source_id(job.path) for job in plan.jobs)]
    with database.save() as session:
        _refuse_clashes(session, profiles, answered_for)
        run = session.sources.start_run() if database.is_lasting else None
    if not (plan.jobs or plan.gone or plan.relocated):
        if not sources.is_saved(plan):
            with database.write() as session:
                sources.save(session, plan, [], is_last=True)
        return
    known = {source.path: source for source in plan.scope}
    if spread.elsewhere:
        batches = prepare(database, plan.jobs, known, spread.advance, spread.elsewhere)
    else:
        batches = prepare_on_cores(database, plan.jobs, known, spread.advance, spread.cores)

    def write(records: Records, *, is_last: bool) -> None:
        with database.write() as session:
            _refuse_clashes(session, profiles, answered_for)  # another compile may have ended meanwhile
            session.sources.relocate_sources(plan.relocated if is_last else [])
            gone = [source.id for source in plan.gone] if is_last else []
            replace_sources(session, records, gone, Change(records.terms, run=run))
            sources.save(session, plan, [source.id for source in records.sources], is_last=is_last)
            if run is not None:
                session.sources.continue_run(id=run)
            if len(records.fragments) > max(50, session.store.estimated_fragments() // 2):
                session.store.analyze()

    # Removals are written with the last batch, so that a renamed file's facts are never without evidence.
    left = len(plan.jobs)
    with closing(batches):
        for batch in batches:
            left -= batch.jobs
            if batch.jobs or not plan.jobs:
                write(batch.records, is_last=not left)
            outcome.sources += [*batch.kept, *(source.id for source in batch.records.sources)]
            outcome.changed += len(batch.records.sources)
            outcome.failures += batch.failures
            outcome.fragments_extracted += batch.fresh
            outcome.fragments_cached += batch.cached


def _refuse_clashes(session: Session, profiles: list[Profile], answered_for: list[int]) -> None:
    for one, other in combinations(profiles, 2):
        for reason in clashes(one, other):
            raise ProfileError(f"The profiles `{one.name}` and `{other.name}` can't share a store: {reason}.")
    stored = read_profiles(session)
    if not any(reason for one in profiles for other in stored.values() for reason in clashes(one, other)):
        return
    for digest, path in session.sources.profiles_outside(ids=answered_for):
        for profile in profiles:
            for reason in clashes(profile, stored[digest]):
                raise ProfileError(
                    f"The profile `{profile.name}` clashes with `{stored[digest].name}` as {path} was compiled with "
                    f"it: {reason}. Make them agree, name both folders in one compile, or use another --db."
                )


def _profile_switches(plan: Plan, stored: dict[str, Profile]) -> list[str]:
    """Warns of changed profiles: --profile is easy to forget, and that retracts what the first profile found."""
    switches = Counter((stored[source.profile].name, now.name) for source, now in plan.scope.items() if now)
    return [
        f"The profile of {sources} source(s) changed from `{old}` to `{new}`. To go back, compile with --profile."
        for (old, new), sources in switches.items()
        if old != new
    ]
