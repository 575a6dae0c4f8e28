"""Keeps boundaries in force: they follow their sources, and a compile drops one only when it is told to by name."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import is_under, source_id
from riverbank.compiler.moves import folder_move
from riverbank.compiler.plan import Job, Plan
from riverbank.errors import NotFoundError, ProfileError, nearest
from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.schema import Profile, in_scope
from riverbank.sources.fingerprints import fingerprint
from riverbank.store.database import Database
from riverbank.store.guards import source_boundaries, unrecorded_guards
from riverbank.store.profiles import read_pool
from riverbank.store.queries.guards import Guard
from riverbank.store.session import Session

# A text is a guarded one's copy, or its part, if they share more than this of the sentences of either.
_MOSTLY = 0.5


def refuse_to_drop(session: Session, plan: Plan, lifted: Collection[str]) -> None:
    """Raises if the plan would end or weaken a boundary that is not among those `lifted`."""
    pool = read_pool(session)
    known = {boundary.id for boundary, _ in pool.boundaries}
    for name in sorted(set(lifted) - known):
        raise NotFoundError(f"The store has no boundary `{name}` to lift. {nearest(name, known)}")
    if not known:
        return
    changes = {(source.profile, now.digest): now for source, now in plan.scope.items() if now}
    for job in (job for job in plan.jobs if job.location in plan.origins):
        changes[plan.origins[job.location].profile, job.recipe.profile.digest] = job.recipe.profile
    written = {job.recipe.profile.digest: job.recipe.profile for job in plan.jobs}
    outside = dict(session.sources.profiles_outside(ids=plan.replaced))
    staying = [*written.values(), *changes.values(), *(own for own in pool.profiles if own.digest in outside)]
    for boundary, profile in ((own, profile) for own, profile in pool.boundaries if own.id not in lifted):
        # Any other kind is evaluated on what the source's own profile finds.
        heirs = [] if boundary.source else [now for (old, _), now in changes.items() if old == profile.digest]
        if not any(_upholds(other, boundary) for other in staying):
            heirs += [now for now in written.values() if now.name == profile.name]
        for heir in (heir for heir in heirs if not _upholds(heir, boundary)):
            raise ProfileError(
                f"The profile `{heir.name}` lacks or weakens the boundary `{boundary.id}`, which the store has from "
                f"`{profile.name}`. Nothing was compiled. Put it back, or compile once with --lift {boundary.id}."
            )


def _upholds(profile: Profile, boundary: Boundary) -> bool:
    """A pattern may change, as the sources that it has covered stay covered."""
    return any(
        (own.id, own.predicate, own.sparql) == (boundary.id, boundary.predicate, boundary.sparql)
        and own.refuse >= boundary.refuse
        for own in profile.boundaries
    )


def record_guards(database: Database, lifted: Collection[str] = ()) -> None:
    """Notes which sources the patterns cover now, after releasing all that the `lifted` boundaries had."""
    with database.read() as session:
        is_due = bool(lifted or unrecorded_guards(session))
    if is_due:
        with database.write() as session:
            for boundary in lifted:
                session.guards.lift(boundary=boundary)
            session.guards.set_guards(unrecorded_guards(session))


def hand_on_guards(database: Database, plan: Plan, stored: StoredSources) -> dict[str, list[str]]:
    """Guards the new texts that come from guarded ones, before they are written. Returns their paths by boundary."""
    record_guards(database)
    with database.read() as session:
        boundaries, guards = source_boundaries(read_pool(session)), session.guards.guards()
    heirs: dict[str, dict[Job, str]] = {}
    for name in sorted({boundary.id for boundary in boundaries}):
        patterns = [boundary.source for boundary in boundaries if boundary.id == name and boundary.source]
        heirs[name] = _heirs(
            plan, stored, patterns, {guard.source: guard for guard in guards if guard.boundary == name}
        )
    rows = [
        Guard(source_id(job.path), name, matched, plan.new_texts.get(job.location, ""))
        for name, own in heirs.items()
        for job, matched in own.items()
    ]
    if rows:
        with database.write() as session:
            session.guards.set_guards(rows)
    return {name: sorted(job.path for job in own) for name, own in heirs.items() if own}


def _heirs(plan: Plan, stored: StoredSources, patterns: Sequence[str], guards: dict[int, Guard]) -> dict[Job, str]:
    """The jobs that one boundary has to follow to, each with the path at which its text matched the pattern."""

    def is_covered(*paths: str) -> bool:
        return any(in_scope(path, pattern) for path in paths for pattern in patterns)

    open_jobs = [
        job
        for job in plan.jobs
        if job.location in plan.new_texts
        and source_id(job.path) not in guards
        and not is_covered(job.path, job.relative)
    ]
    if not (open_jobs and guards):
        return {}
    by_digest = {guard.text_digest: guard for guard in guards.values()}
    originals, heirs = stored.originals(by_digest, apart_from=guards), {}
    for job in open_jobs:
        if (origin := plan.origins.get(job.location)) and origin.id in guards:
            heirs[job] = guards[origin.id].matched
            continue
        for likeness in originals.like(fingerprint(job.text)):
            if max(likeness.of_original, likeness.of_text) > _MOSTLY:
                heirs[job] = by_digest[likeness.original].matched
    known, gone = {source.path for source in plan.scope}, {source.id for source in plan.gone}
    if new := [job for job in open_jobs if job not in heirs and job.path not in known]:
        matched = {own.location: guards.get(own.id) for own in stored.under("") if own.id not in gone}
        settled = {location: guard and guard.matched for location, guard in matched.items()}
        settled |= {job.location: None for job in new if job.location in plan.origins}
        moves = list(_renamed_folders(settled | {job.location: path for job, path in heirs.items()}))
        for job in new:
            for old, folder in (move for move in moves if is_under(job.location, move[1])):
                if is_covered(path := posixpath.join(old, posixpath.relpath(job.location, folder))):
                    heirs[job] = path
    return heirs


def _renamed_folders(matched: dict[str, str | None]) -> Iterator[tuple[str, str]]:
    """The folders that hold only guarded sources from one other folder. `matched` is None for an unguarded source."""
    origins: dict[str, set[str]] = defaultdict(set)
    for location, path in matched.items():
        if path and not location.endswith(f"/{path}"):
            old, new = folder_move(path, location)
            origins[new].add(old)
    for new, olds in origins.items():
        if all(path for location, path in matched.items() if is_under(location, new)):
            yield from ((old, new) for old in sorted(olds))
