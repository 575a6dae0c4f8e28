"""Finds the boundaries that a compile would end or weaken."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from riverbank.compiler.plan import Notice, Plan
from riverbank.errors import NotFoundError, ProfileError, nearest
from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.model.terms import local_name
from riverbank.store.database import Database
from riverbank.store.profiles import read_pool
from riverbank.store.session import Session


class Lapse(NamedTuple):
    """The profile `heir` would take the place of `profile`, and not uphold its boundary."""

    boundary: str
    profile: Profile
    heir: Profile

    def __str__(self) -> str:
        return (
            f"The profile `{self.heir.name}` lacks or weakens the boundary `{self.boundary}`, which the store has from "
            f"`{self.profile.name}`. Put it back, or compile once with --lift {self.boundary}."
        )


def check_boundaries(database: Database, plan: Plan, lifted: Sequence[str]) -> list[Notice]:
    """Refuses to end or weaken a boundary that is not `lifted`. A dry run ends none, so it only reports that."""
    with database.read() as session:
        known = {boundary.id for boundary, _ in read_pool(session).boundaries}
        found = [lapse for lapse in _lapses(session, plan) if lapse.boundary not in lifted]
    for name in sorted(set(lifted) - known):
        raise NotFoundError(f"The store has no boundary `{name}` to lift. {nearest(name, known)}")
    if found and database.is_lasting:
        raise ProfileError(f"Nothing was compiled. {found[0]}")
    return [Notice("boundary", lapse.heir.origin.path, str(lapse)) for lapse in found]


def _lapses(session: Session, plan: Plan) -> Iterator[Lapse]:
    pool = read_pool(session)
    if not pool.boundaries:
        return
    changes = {(source.profile, now.digest): now for source, now in plan.scope.items() if now}
    for job in (job for job in plan.jobs if job.location in plan.origins):
        changes[plan.origins[job.location].profile, job.recipe.profile.digest] = job.recipe.profile
    written = {job.recipe.profile.digest: job.recipe.profile for job in plan.jobs}
    outside = dict(session.sources.profiles_outside(ids=plan.replaced))
    staying = [*written.values(), *changes.values(), *(own for own in pool.profiles if own.digest in outside)]
    for boundary, profile in pool.boundaries:
        # Any other kind is evaluated on what the source's own profile finds.
        heirs = [] if boundary.source else [now for (old, _), now in changes.items() if old == profile.digest]
        if not any(_upholds(other, boundary, profile) for other in staying):
            heirs += [now for now in written.values() if now.name == profile.name]
        yield from (Lapse(boundary.id, profile, heir) for heir in heirs if not _upholds(heir, boundary, profile))


def _upholds(heir: Profile, boundary: Boundary, profile: Profile) -> bool:
    """A pattern may change, as the sources that it has covered stay covered."""
    same = (own for own in heir.boundaries if _condition(own) == _condition(boundary))
    if not any(own.refuse >= boundary.refuse for own in same):
        return False
    return all(_finds_as_much(heir.by_iri.get(predicate.iri), predicate) for predicate in _relied_on(boundary, profile))


def _condition(boundary: Boundary) -> tuple[str, str | None, list[str]]:
    return boundary.id, boundary.predicate, (boundary.sparql or "").split()


def _relied_on(boundary: Boundary, profile: Profile) -> Iterator[Predicate]:
    """The predicate that it guards, or those that its query names or that give the classes that it names."""
    for predicate in profile.predicates:
        names = (local_name(name) for name in (predicate.iri, predicate.domain, predicate.range) if name)
        if predicate.iri == boundary.predicate or any(name in (boundary.sparql or "") for name in names):
            yield predicate


def _finds_as_much(new: Predicate | None, old: Predicate) -> bool:
    if new is None or (new.domain, new.range) != (old.domain, old.range):
        return False
    return {old.title, *old.phrases, *old.inverse_phrases} <= {new.title, *new.phrases, *new.inverse_phrases}
