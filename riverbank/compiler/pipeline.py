"""Runs a compile: plans the work for the given paths, extracts, writes and settles."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.document_planner import DocumentPlanner, Listing, follow_changed_profiles
from riverbank.compiler.estimate import Forecast, forecast
from riverbank.compiler.extract import Elsewhere
from riverbank.compiler.follow_project import follow_project
from riverbank.compiler.garbage import collection_paused
from riverbank.compiler.guards import hand_on_guards, settle_boundaries
from riverbank.compiler.judging.choice import Tiers, Wish, judges_model, stored_tiers
from riverbank.compiler.judging.judging import Judging
from riverbank.compiler.lapses import check_boundaries
from riverbank.compiler.locations import source_id
from riverbank.compiler.placing import place_sources
from riverbank.compiler.plan import FileFailure, Notice, Plan
from riverbank.compiler.planner import Planner
from riverbank.compiler.prepare import prepare, prepare_on_cores
from riverbank.compiler.readers.access import Access
from riverbank.compiler.readers.changes import narrow, widen
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.record import Records
from riverbank.compiler.requests.batches import collect_batches, submit_batches, unsent_paths
from riverbank.compiler.requests.extractions import record_answered
from riverbank.compiler.requests.first_use import is_first_use, note_use, paid_models
from riverbank.compiler.store_sources import replace_sources
from riverbank.compiler.tasks import Advance
from riverbank.compiler.warnings import by_kind, once_each
from riverbank.defaults import PathLike
from riverbank.errors import ProfileError, SourceError, UsageError
from riverbank.llm.channel import Way
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.meter import CapError
from riverbank.model.profile.pool import clashes
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import JudgeName
from riverbank.settle.carried_verdicts import VerdictCarrier
from riverbank.settle.change import Change
from riverbank.settle.closed_fixes import FixCloser
from riverbank.settle.source_splits import idle_splits
from riverbank.sources.formats import suffixes
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles
from riverbank.store.session import Session
from riverbank.text.counts import counted


class Selection(NamedTuple):
    """The paths to compile. `exclude` holds .gitignore-style patterns, and `name` names their collection.

    `warn` is told, before anything is written, if the compile would take the store back to older files, or add copies.
    A `listing` of documents that are not files takes the place of the paths.
    """

    paths: Sequence[PathLike]
    exclude: Sequence[str]
    encoding: str | None = None
    name: str | None = None
    warn: Callable[[str], None] | None = None
    listing: Listing | None = None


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
    fixes_closed: int = 0
    failures: list[FileFailure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # The path in the working tree of each source of the compiled collections, where that is not its stored one.
    local_paths: Callable[[Session], dict[str, str]] = lambda _: {}


def _plan_files(selection: Selection, stored: StoredSources, recipes: Recipes) -> Plan:
    planner = Planner(stored, stored.kept_out, recipes, selection.exclude, selection.encoding)
    for root in stored.roots:
        planner.add(root)
    plan = planner.plan
    plan.warnings += once_each(planner.warnings)
    if paths := set(plan.not_checked_out):
        cause = "as it is sparse or a submodule is not initialised. What it lacks stays as it was."
        plan.notices.append(
            Notice("unread", min(paths), f"The checkout lacks {counted(len(paths), 'source')}, {cause}")
        )
    if not (plan.jobs or plan.scope or plan.failures or plan.forgotten):
        where = ", ".join(map(str, selection.paths))
        why = [f"{notice.path}: {notice.message}" for notice in plan.notices] or [
            f"riverbank reads files that end in {', '.join(suffixes())}."
        ]
        raise SourceError(f"{where}: nothing to compile. {why[0]}")
    return plan


def _plan(
    database: Database, selection: Selection, recipes: Recipes, lift_readers: Sequence[str] = ()
) -> tuple[Plan, StoredSources, Access]:
    follow_project(database)
    stored = StoredSources(database, selection.paths, selection.name)
    if selection.listing:
        plan = DocumentPlanner(database, selection.listing, stored, recipes, selection.encoding).plan()
    else:
        plan = _plan_files(selection, stored, recipes)
    access = Access(database, plan, stored, recipes, lift_readers)
    if not selection.listing:  # a document is in no site, and includes nothing
        place_sources(database, plan, stored, recipes, selection.exclude, access)
    follow_changed_profiles(database, plan, stored, recipes)
    plan.notices += access.notices()
    plan.warnings += stored.warnings
    for caution in (*stored.cautions(plan), *plan.cautions):
        selection.warn(caution) if selection.warn else plan.warnings.insert(0, caution)
    return plan, stored, access


class Orders(NamedTuple):
    """What a compile is told of its judge. With `afresh`, the llm judge compares everything again.

    `confirm` is shown the estimate before the first requests to a model or with a prompt, and can raise to stop.
    With `only_changes`, the llm judge is asked about the changed sources alone, and no profile changes the judge of a
    store that has sources. `lift` has the ids of the boundaries to lift, and `lift_readers` the patterns of the sources
    that are to have just the readers that are declared.
    """

    wish: Wish = Wish()
    afresh: bool = False
    confirm: Callable[[Forecast], None] | None = None
    only_changes: bool = False
    lift: Sequence[str] = ()
    lift_readers: Sequence[str] = ()


def estimate_paths(database: Database, selection: Selection, recipes: Recipes, orders: Orders) -> Forecast:
    plan, *_ = _plan(database, selection, recipes)
    return forecast(database, plan, recipes, _judge_in_use(database, recipes, orders)[1], afresh=orders.afresh)


def _judge_in_use(database: Database, recipes: Recipes, orders: Orders) -> tuple[Tiers, ModelChoice | None]:
    """The tiers that the store is to have, and the model of its judge if that is an LLM."""
    with database.read() as session:
        tiers, stored = stored_tiers(session), read_profiles(session)
    if not (orders.only_changes and stored):
        tiers = Wish.of_profiles(recipes.profiles).applied_to(tiers)
    tiers = orders.wish.applied_to(tiers)
    if orders.afresh and tiers.judge is not JudgeName.LLM:
        raise UsageError("--rejudge is for the llm judge. Give --judge llm with it.")
    return tiers, judges_model([*recipes.profiles, *stored.values()]) if tiers.judge is JudgeName.LLM else None


def _require_the_model(database: Database, judge: ModelChoice, orders: Orders) -> None:
    """Fails before the store changes its judge, or discards what that has said."""
    with database.read() as session:
        is_a_switch = orders.wish.judge and stored_tiers(session).judge is not JudgeName.LLM
    if orders.afresh or (is_a_switch and not judge.is_named):
        judge.endpoint.require_settings()


def compile_paths(
    database: Database, selection: Selection, recipes: Recipes, spread: Execution, judging: Judging, orders: Orders
) -> Outcome:
    channel = recipes.channel
    (plan, sources, access), profiles = _plan(database, selection, recipes, orders.lift_readers), recipes.profiles
    notices = check_boundaries(database, plan, orders.lift)
    if not database.is_lasting:
        sources.note_rehearsal(plan)
    narrowed = narrow(database, access)
    tiers, judge = _judge_in_use(database, recipes, orders)
    paid = paid_models(plan, judge, channel)
    if orders.confirm and paid and (orders.afresh or is_first_use(database, paid)):
        orders.confirm(forecast(database, plan, recipes, judge, afresh=orders.afresh))
    if judge and channel.way is not Way.DEFERRED:
        _require_the_model(database, judge, orders)
    judging.choose(tiers, afresh=orders.afresh)
    if database.is_lasting:
        collect_batches(database, channel.meter, judging.intake)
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
        notices=[*plan.notices, *notices],
        warnings=[*_profile_switches(plan, stored), *plan.warnings],
        local_paths=sources.local_paths,
    )
    followed = hand_on_guards(database, plan, sources)
    _carry_out(database, plan, sources, profiles, outcome, spread)
    widen(database, access, narrowed, {failure.path for failure in outcome.failures})
    outcome.notices += settle_boundaries(database, plan, profiles, followed, orders.lift)
    with database.save() if database.is_lasting else database.write() as session:
        for one in profiles:
            session.sources.set_profile_origin(digest=one.digest, origin=one.origin.model_dump_json())
        unread = session.sources.warnings_in_sources(ids=outcome.sources)
        lapsed = session.rewordings.lapsed_verdicts() if outcome.changed else []
        idle = idle_splits(session) if outcome.changed or outcome.removed else []
    outcome.warnings += [
        f'The split of "{split.stems[0]}" no longer parts anything: no source that matches {split.pattern} has the '
        "name. If its files were renamed, run `entities split --source` again."
        for split in idle
    ]
    if edited := {row.statement for row in lapsed}:
        statements = counted(len(edited), "statement")
        outcome.warnings.append(f"Edits have left {statements} in need of a new verdict: see `riverbank review list`.")
    _get_replies(database, plan, recipes, judging, outcome, only_changes=orders.only_changes)
    if paid and not orders.only_changes and (channel.meter.usage.requests or channel.for_batch):
        note_use(database, paid)
    outcome.warnings += by_kind(unread)
    outcome.warnings += [*sorted(channel.meter.notes), *(line for one in profiles for line in one.origin.warnings)]
    outcome.warnings[:0] = once_each(outcome.notices)
    outcome.failures.sort()
    return outcome


def _get_replies(
    database: Database, plan: Plan, recipes: Recipes, judging: Judging, outcome: Outcome, *, only_changes: bool
) -> None:
    """Takes up the replies that other sources have had, has the judge compare, and sends any batch."""
    only = None
    if only_changes:
        with database.read() as session:
            only = set(session.judging.statements_of_sources(ids=[source_id(job.path) for job in plan.jobs]))
    if database.is_lasting:
        outcome.failures += record_answered(database)
        with database.read() as session:
            # A source that waited for another model's replies may be back with the model that it has.
            reverted = set(session.requests.waiting_sources()).intersection(own.path for own in plan.unchanged)
            has_requests = reverted or session.requests.has_unwanted_requests()
        if has_requests:
            with database.write() as session:
                session.requests.stop_waiting(sources=list(map(source_id, reverted)))
                session.requests.drop_unwanted_requests()
    judging.compare(recipes.profiles, only)
    outcome.embedded, outcome.judged = judging.embeddings.made, judging.judged + judging.intake.challenged
    problems = ((path, problem.reason) for problem in judging.intake.problems for path in problem.paths)
    outcome.failures += [FileFailure(path, f"a request about it failed: {why}") for path, why in set(problems)]
    try:
        submit_batches(database, recipes.channel)
    except CapError as error:
        unsent = unsent_paths(database, recipes.channel)
        outcome.failures += [FileFailure(path, f"a request about it was not sent: {error}") for path in unsent]


def _carry_out(
    database: Database, plan: Plan, sources: StoredSources, profiles: list[Profile], outcome: Outcome, spread: Execution
) -> None:
    answered_for = plan.replaced
    with database.save() as session:
        _refuse_clashes(session, profiles, answered_for)
        run = session.sources.start_run() if database.is_lasting else None
    if not (plan.jobs or plan.gone or plan.relocated):
        if not sources.is_saved(plan):
            with database.write() as session:
                sources.save(session, plan, [], is_last=True)
        return
    known = {source.path: source for source in plan.scope}
    renamed = {plan.origins[job.location].id: source_id(job.path) for job in plan.jobs if job.location in plan.origins}
    jobs = sorted(plan.jobs, key=lambda job: job.location in plan.written_last)
    if spread.elsewhere:
        batches = prepare(database, jobs, known, spread.advance, spread.elsewhere)
    else:
        batches = prepare_on_cores(database, jobs, known, spread.advance, spread.cores)

    @collection_paused()
    def write(records: Records, *, is_last: bool) -> None:
        with database.write() as session:
            _refuse_clashes(session, profiles, answered_for)  # another compile may have ended meanwhile
            session.sources.relocate_sources(plan.relocated if is_last else [])
            gone = [source.id for source in plan.gone] if is_last else []
            change = Change(records.terms, run=run)
            written = {source.id for source in records.sources}
            arrived = {old: new for old, new in renamed.items() if new in written}
            carrier = VerdictCarrier(session, written, renamed)
            closer = FixCloser(session, [*written, *arrived, *(old for old in gone if old not in renamed)], renamed)
            replace_sources(session, records, gone, change)
            session.judging.follow_renames(list(renamed.items()))
            carrier.carry([(row.source, row.statement) for row in records.statements.evidence], change)
            outcome.fixes_closed += closer.close(change)
            sources.save(session, plan, [source.id for source in records.sources], is_last=is_last)
            if run is not None:
                session.sources.continue_run(id=run)
                session.history.note_moves([(old, new) for old, new in arrived.items() if new != old], run=run)
            if len(records.fragments) > max(50, session.store.estimated_fragments() // 2):
                session.store.analyze()

    # Removals are written with the last batch, so that a renamed file's facts are never without evidence.
    left, held = len(plan.jobs), Records()
    with closing(batches):
        for batch in batches:
            left -= batch.jobs
            if left and any(source.location in plan.written_last for source in batch.records.sources):
                held.extend(batch.records)
            elif held.sources and batch.jobs and not left:
                held.extend(batch.records)
                write(held, is_last=True)
            elif batch.jobs or not plan.jobs:
                write(batch.records, is_last=not left)
            outcome.sources += [*batch.records.kept, *(source.id for source in batch.records.sources)]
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
    """Warns of changed profiles, as that retracts what the first one found, and of profiles' files that go unused."""
    # Another compile may have replaced a profile since the plan was made.
    changes = ((stored.get(source.profile), now) for source, now in plan.scope.items())
    switches = Counter((before.name, now.name) for before, now in changes if before and now)
    return [
        f"The profile of {sources} source(s) changed from `{old}` to `{new}`. To go back, compile with --profile."
        for (old, new), sources in switches.items()
        if old != new
    ] + [
        f"{sources} source(s) keep the profile `{name}`, which was given in place of {file}. To use that, compile with "
        "--profile."
        for (name, file), sources in plan.passed_over.items()
    ]
