"""Has the `source` boundaries follow their sources through a compile, and releases those that are lifted."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.guarded_folders import renamed_folder_patterns
from riverbank.compiler.heirs import forebears
from riverbank.compiler.locations import source_id
from riverbank.compiler.plan import Notice, Plan
from riverbank.model.profile.schema import Profile
from riverbank.store.database import Database
from riverbank.store.guards import matches, read_patterns, unrecorded_guards
from riverbank.store.profiles import read_pool
from riverbank.store.queries.guards import Guard
from riverbank.store.session import Session


def _record_guards(database: Database) -> None:
    """Notes which sources the patterns cover now."""
    with database.read() as session:
        is_due = bool(unrecorded_guards(session))
    if is_due:
        with database.write() as session:
            session.guards.set_guards(unrecorded_guards(session))


def _lift(session: Session, boundary: str, ids: Collection[int]) -> None:
    """Releases these sources from it, and each followed folder that has no others. Its own pattern still holds."""
    compiled = {*ids}
    live = {source.id for source in session.sources.all_sources()}
    sources = [source for source in session.guards.named_sources(everything=True, ids=[]) if source.id in live]
    folders = [
        pattern
        for name, pattern in session.guards.followed_folders()
        if name == boundary and all(source.id in compiled for source in sources if matches([pattern], *source.paths))
    ]
    session.guards.lift(boundary=boundary, ids=ids, patterns=folders)
    session.questions.outdate()


def hand_on_guards(database: Database, plan: Plan, stored: StoredSources) -> dict[str, list[str]]:
    """Guards the new texts that come from guarded ones, before they are written. Returns their paths by boundary."""
    _record_guards(database)
    with database.read() as session:
        boundaries, guards = read_patterns(session, read_pool(session)), session.guards.guards()
    followed, known = {}, {source.path for source in plan.scope}
    for name, patterns in sorted(boundaries.items()):
        texts = {guard.source: guard.text_digest for guard in guards if guard.boundary == name}
        changed = (job for job in plan.jobs if job.location in plan.new_texts and source_id(job.path) not in texts)
        if not (texts and (jobs := [job for job in changed if not matches(patterns, job.path, job.relative)])):
            continue
        new = [job for job in jobs if job.path not in known]
        folders = renamed_folder_patterns(plan, stored, new, partial(matches, patterns)) if new else set()
        heirs = {
            *forebears(plan, stored, jobs, texts),
            *(job for job in jobs if matches(folders, job.path, job.relative)),
        }
        if heirs:
            followed[name] = sorted(job.path for job in heirs)
            with database.write() as session:
                session.guards.follow_folders(boundary=name, patterns=folders)
                session.guards.set_guards(
                    [Guard(source_id(job.path), name, plan.new_texts[job.location]) for job in heirs]
                )
    return followed


def settle_boundaries(
    database: Database, plan: Plan, profiles: list[Profile], followed: dict[str, list[str]], lifted: Sequence[str]
) -> Iterator[Notice]:
    """Ends a compile: lifts what it was told to, and says where boundaries have followed and which are idle."""
    for boundary in lifted:
        with database.write() as session:
            _lift(session, boundary, plan.replaced)
    _record_guards(database)
    for boundary, paths in followed.items():
        if boundary not in lifted:
            others = f" and {len(paths) - 1:,} more" if paths[1:] else ""
            remedy = f"To release a file or a folder, compile it with --lift {boundary}."
            yield Notice(
                "boundary",
                paths[0],
                f"The boundary `{boundary}` has followed guarded text to this file{others}. {remedy}",
            )
    with database.read() as session:
        yield from _idle_boundaries(session, profiles)


def _idle_boundaries(session: Session, profiles: list[Profile]) -> list[Notice]:
    """The refusing boundaries whose patterns have never matched a source."""
    refusing = [(own, profile) for profile in profiles for own in profile.boundaries if own.source and own.refuse]
    used = {guard.boundary for guard in session.guards.guards()} if refusing else set()
    return [
        Notice(
            "boundary", profile.origin.path, f"The boundary `{own.id}` guards nothing: no source matches {own.source}."
        )
        for own, profile in refusing
        if own.id not in used
    ]
