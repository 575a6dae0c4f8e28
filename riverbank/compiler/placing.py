"""Tells each source of a plan where it stands in its site, and adds the stored sources for which that has changed.

A page's edition depends on the folders beside it, and a partial's scope on the pages that include it. So the survey
covers all that the store will have of those folders, whichever files the compile was given.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import has_vanished, source_id, top_folder
from riverbank.compiler.placement import Placement, read_placements
from riverbank.compiler.plan import Job, Plan
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.site_files import SiteFiles
from riverbank.errors import SourceError
from riverbank.model.metadata import Standing
from riverbank.model.profile.schema import Profile
from riverbank.model.surroundings import Surroundings
from riverbank.sources.details import with_profile
from riverbank.sources.parse import read_page
from riverbank.sources.partials import PageReferences, Placed, place_partials
from riverbank.sources.references import References, is_text_with_references, references
from riverbank.sources.sites.survey import Convention, survey
from riverbank.store.database import Database
from riverbank.store.guards import matches, read_patterns
from riverbank.store.profiles import read_pool
from riverbank.store.queries.sources import KnownSource


class _Page(NamedTuple):
    """`source` is its job if it is compiled anyway, and otherwise what is stored."""

    id: int
    location: str
    source: Job | KnownSource

    @property
    def top(self) -> str:
        return top_folder(self.location, self.source.relative)


def place_sources(
    database: Database, plan: Plan, stored: StoredSources, recipes: Recipes, exclude: Sequence[str]
) -> None:
    planned = [_Page(source_id(job.path), job.location, job) for job in plan.jobs]
    planned += [_Page(source.id, plan.places.get(source.id, source.location), source) for source in plan.unchanged]
    pages = {Path(page.location): page for page in (*_beside(database, planned, plan, stored), *planned)}
    with database.read() as session:
        before = defaultdict(Placement, read_placements(session, [page.id for page in pages.values()]))
    patterns = _guarded_patterns(database, recipes)
    may_read = SiteFiles(stored, exclude, patterns).may_read
    conventions = survey(_outermost_tops(pages), may_read, _draft_test(database, pages, recipes))
    plan.warnings += sorted({convention.problem for convention in conventions.values() if convention.problem})
    refer_to = {
        path: _references(page, before[page.id], conventions[path], database, recipes) for path, page in pages.items()
    }
    includes = {path: PageReferences(own.includes, conventions[path].roots) for path, own in refer_to.items()}
    placed = (
        _place(includes, _guarded(database, patterns, pages)) if any(own.includes for own in includes.values()) else {}
    )

    plan.jobs = []
    for path, page in pages.items():
        convention, (hosts, included) = conventions[path], placed.get(path, Placed())
        used = tuple(
            (name, convention.variables[name]) for name in refer_to[path].variables if name in convention.variables
        )
        given = Surroundings(
            conventional=convention.metadata,
            variables=used,
            included=included,
            is_partial=convention.is_partial,
            hosts=hosts,
        )
        placement = Placement(refer_to[path], given)
        if isinstance(page.source, Job):
            plan.jobs.append(page.source._replace(placement=placement))
        elif placement != before[page.id]:
            job = Job.of_stored(page.source, recipes, placement)._replace(location=page.location)
            plan.jobs.append(job)
            plan.scope[page.source], plan.places[page.id] = job.recipe.profile, page.location
    redone = {job.path for job in plan.jobs}
    plan.unchanged = [source for source in plan.unchanged if source.path not in redone]


def _beside(database: Database, planned: list[_Page], plan: Plan, stored: StoredSources) -> Iterator[_Page]:
    """The other stored sources in the compiled folders, in those around them, and in their siblings."""
    with database.read() as session:
        if session.pages.count_sources() <= len(plan.scope):
            return
    covered = [*planned, *(_Page(source.id, source.location, source) for source in plan.gone)]
    ids, tops = {page.id for page in covered}, set(map(Path, {page.top for page in covered}))

    @cache
    def is_near(folder: str) -> bool:
        other = Path(folder)
        is_related = any(other.parent.is_relative_to(top.parent) or top.is_relative_to(other) for top in tops)
        return is_related and not has_vanished(folder)

    others = (_Page(source.id, source.location, source) for source in stored.under("") if not stored.is_foreign(source))
    yield from (page for page in others if page.id not in ids and is_near(page.top))


def _outermost_tops(pages: Mapping[Path, _Page]) -> dict[Path, Path]:
    known = set(map(Path, {page.top for page in pages.values()}))

    @cache
    def outermost(top: str) -> Path:
        return next((above for above in reversed(Path(top).parents) if above in known), Path(top))

    return {path: outermost(page.top) for path, page in pages.items()}


def _references(
    page: _Page, before: Placement, convention: Convention, database: Database, recipes: Recipes
) -> References:
    """A stored page is read again only if it has partials, and what it passes on to them may have changed."""
    source = page.source
    if not is_text_with_references(source.path):
        return References()
    may_differ = before.given.conventional != convention.metadata or before.refers_to.variables
    if not (isinstance(source, Job) or (before.refers_to.includes and may_differ)):
        return before.refers_to
    text, profile = _text_and_profile(page, database, recipes)
    variables = tuple(convention.variables.items())
    given = Surroundings(conventional=convention.metadata, variables=variables, is_partial=convention.is_partial)
    return references(source.path, text, with_profile(given, source.relative, profile))


def _draft_test(database: Database, pages: Mapping[Path, _Page], recipes: Recipes) -> Callable[[Path], bool]:
    """Tells whether a page's own text or its profile makes it a draft."""

    @cache
    def stored_drafts() -> set[int]:
        with database.read() as session:
            return set(session.sources.draft_sources())

    def is_draft(path: Path) -> bool:
        source = pages[path].source
        if not (isinstance(source, Job) or source.id in stored_drafts()):
            return False
        text, profile = _text_and_profile(pages[path], database, recipes)
        around = with_profile(Surroundings(), source.relative, profile)
        try:
            return around.ruled.over(read_page(source.path, text, around).metadata).standing is Standing.DRAFT
        except SourceError:  # compiling the page reports it
            return False

    return is_draft


def _text_and_profile(page: _Page, database: Database, recipes: Recipes) -> tuple[str, Profile]:
    source = page.source
    profile = source.recipe.profile if isinstance(source, Job) else recipes.profile(source.profile)
    if isinstance(source, Job) and source.file:
        return source.text, profile
    with database.read() as session:
        return "".join(row.text for row in session.sources.source_text(id=page.id)), profile


def _guarded_patterns(database: Database, recipes: Recipes) -> set[str]:
    with database.read() as session:
        stored = read_patterns(session, read_pool(session)).values()
    return {own.source for profile in recipes.profiles for own in profile.boundaries if own.source}.union(*stored)


def _guarded(database: Database, patterns: set[str], pages: Mapping[Path, _Page]) -> set[Path]:
    with database.read() as session:
        followed = {guard.source for guard in session.guards.guards()}
    return {
        path
        for path, page in pages.items()
        if page.id in followed or matches(patterns, page.source.path, page.source.relative)
    }


def _place(pages: Mapping[Path, PageReferences], guarded: set[Path]) -> dict[Path, Placed]:
    """A partial that is open to all must not take the title of a page that a boundary guards."""
    placed = place_partials(pages)
    if not guarded:
        return placed
    in_the_open = place_partials({path: PageReferences() if path in guarded else own for path, own in pages.items()})
    return {
        path: own if path in guarded else own._replace(hosts=in_the_open[path].hosts) for path, own in placed.items()
    }
