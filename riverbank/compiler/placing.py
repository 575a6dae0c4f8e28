"""Tells each source of a plan where it stands in its site, and adds the stored sources for which that has changed.

A page's edition depends on the folders beside it, and a partial's scope on the pages that include it. So the survey
covers all that the store will have of those folders, whichever files the compile was given.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import source_id, top_folder
from riverbank.compiler.on_disk import has_vanished
from riverbank.compiler.placement import Placement, read_placements
from riverbank.compiler.plan import Job, Plan
from riverbank.compiler.readers.access import Access
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.site_files import SiteFiles
from riverbank.errors import SourceError
from riverbank.model.audience import NOBODY, Audience, readers_of_any
from riverbank.model.metadata import Standing
from riverbank.model.profile.schema import Profile
from riverbank.model.surroundings import Surroundings
from riverbank.sources.details import with_profile
from riverbank.sources.parse import read_page
from riverbank.sources.partials import PageReferences, Placed, includers, place_partials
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
    database: Database, plan: Plan, stored: StoredSources, recipes: Recipes, exclude: Sequence[str], access: Access
) -> None:
    planned = [_Page(source_id(job.path), job.location, job) for job in plan.jobs]
    planned += [_Page(source.id, plan.places.get(source.id, source.location), source) for source in plan.unchanged]
    pages = {Path(page.location): page for page in (*_beside(database, planned, plan, stored), *planned)}
    patterns = _guarded_patterns(database, recipes)
    placer = _Placer(database, pages, recipes, SiteFiles(stored, exclude, patterns, access), patterns)
    placements = placer.place(pages, NOBODY)
    plan.warnings += sorted({own.problem for own in placer.conventions.values() if own.problem})
    if access.is_in_use:
        placements |= _for_each_audience(placer, pages, placements, access)

    plan.jobs = []
    for path, page in pages.items():
        placement = placements[path]
        if isinstance(page.source, Job):
            plan.jobs.append(page.source._replace(placement=placement))
        elif placement != placer.before[page.id]:
            job = Job.of_stored(page.source, recipes, placement)._replace(location=page.location)
            plan.jobs.append(job)
            plan.scope[page.source], plan.places[page.id] = job.recipe.profile, page.location
    redone = {job.path for job in plan.jobs}
    plan.unchanged = [source for source in plan.unchanged if source.path not in redone]


class _Placer:
    """Places some of the `pages` as if there were no others. `conventions` are the last that it found for each."""

    def __init__(
        self, database: Database, pages: Mapping[Path, _Page], recipes: Recipes, files: SiteFiles, guarding: set[str]
    ) -> None:
        self._database, self._pages, self._recipes, self._files = database, pages, recipes, files
        with database.read() as session:
            self.before = defaultdict(Placement, read_placements(session, [page.id for page in pages.values()]))
        self._is_draft = cache(_draft_test(database, pages, recipes))
        self._guarded = cache(partial(_guarded, database, guarding, pages))
        self._references: dict[Path, References] = {}
        self.conventions: dict[Path, Convention] = {}

    def place(self, pages: Mapping[Path, _Page], audience: Audience) -> dict[Path, Placement]:
        """It uses only those of the sites' files that all the audience may read."""
        conventions = survey(_outermost_tops(pages), partial(self._files.may_read, audience), self._is_draft)
        for path, page in pages.items():
            if conventions[path] != self.conventions.get(path):
                before = self.before[page.id]
                self._references[path] = _references(page, before, conventions[path], self._database, self._recipes)
        self.conventions |= conventions
        includes = self._includes(pages)
        placed = _place(includes, self._guarded()) if any(own.includes for own in includes.values()) else {}
        return {
            path: _placement(self._references[path], conventions[path], placed.get(path, Placed())) for path in pages
        }

    def _includes(self, paths: Iterable[Path]) -> dict[Path, PageReferences]:
        return {path: PageReferences(self._references[path].includes, self.conventions[path].roots) for path in paths}

    def includers(self) -> dict[Path, set[Path]]:
        return includers(self._includes(self._pages))

    def is_a_page_of_its_own(self, path: Path) -> bool:
        if self.conventions[path].is_partial:
            return False
        page = self._pages[path]
        text, _ = _text_and_profile(page, self._database, self._recipes)
        try:
            return bool(read_page(page.source.path, text, Surroundings()).title)
        except SourceError:  # compiling the page reports it
            return False


def _placement(refers_to: References, convention: Convention, placed: Placed) -> Placement:
    given = Surroundings(
        conventional=convention.metadata,
        variables=tuple(
            (name, convention.variables[name]) for name in refers_to.variables if name in convention.variables
        ),
        included=placed.included,
        is_partial=convention.is_partial,
        hosts=placed.hosts,
    )
    return Placement(refers_to, given)


def _for_each_audience(
    placer: _Placer, pages: Mapping[Path, _Page], among_all: Mapping[Path, Placement], access: Access
) -> dict[Path, Placement]:
    """Places each page among those that all its readers may read, so that it takes nothing from any other."""
    _restrict_partials(placer, pages, access)
    by_audience: dict[Audience, list[Path]] = defaultdict(list)
    for path, page in pages.items():
        by_audience[access.of(page.id)].append(path)
    placements: dict[Path, Placement] = {}
    for audience, own in by_audience.items():
        # A survey for each of many audiences is slow, and a page that takes nothing from any other needs none.
        if not audience.is_restricted or any(among_all[path] != Placement() for path in own):
            seen = (path for other, paths in by_audience.items() if other.includes(audience) for path in paths)
            found = placer.place({path: pages[path] for path in seen}, audience)
            placements |= {path: found[path] for path in own}
    return placements


def _restrict_partials(placer: _Placer, pages: Mapping[Path, _Page], access: Access) -> None:
    """A partial is for the readers of the pages that include it. Each round passes that one include further down."""
    hosts_of, is_a_page = placer.includers(), cache(placer.is_a_page_of_its_own)
    is_settled = False
    while not is_settled:
        is_settled = True
        for path, hosts in hosts_of.items():
            source, audience = pages[path].id, readers_of_any(access.lasting(pages[host].id) for host in hosts)
            if audience.is_restricted and not is_a_page(path):
                before = access.of(source)
                access.declare(source, audience)
                is_settled &= access.of(source) == before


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
