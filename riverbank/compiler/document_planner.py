"""Plans a compile of documents that are not files, by comparing a listing with the stored sources of its collection."""

import shlex
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.earlier_recipes import EarlierRecipes
from riverbank.compiler.locations import document_location, document_path, is_a_document, source_id
from riverbank.compiler.moves import is_edit, renamed_files
from riverbank.compiler.placement import Placement, read_placements
from riverbank.compiler.plan import FileFailure, Job, Notice, Plan
from riverbank.compiler.recipes import Recipes
from riverbank.compiler.warnings import once_each
from riverbank.errors import SourceError
from riverbank.model.audience import readers_of_all
from riverbank.model.surroundings import Surroundings
from riverbank.sources import decode
from riverbank.sources.content import open_data
from riverbank.sources.documents import one_line
from riverbank.sources.listing import Listed
from riverbank.sources.page_readers import UnclearReadersError, audience_of, readers_in, readers_of_file
from riverbank.store.database import Database
from riverbank.text.counts import counted


class Listing(NamedTuple):
    """The documents of the collection `name`. If it `is_complete`, the stored ones that it lacks are gone."""

    name: str
    documents: Sequence[Listed]
    is_complete: bool


class DocumentPlanner:
    def __init__(
        self, database: Database, listing: Listing, stored: StoredSources, recipes: Recipes, encoding: str | None
    ) -> None:
        self._listing, self._stored, self._recipes, self._encoding = listing, stored, recipes, encoding
        self._root = stored.open_documents(listing.name)
        everything = stored.under("")
        self._known = {source.location: source for source in everything if stored.is_own(source)}
        self._taken = {file.path: file.location for file in stored.former()}
        self._taken |= {source.path: source.location for source in everything}
        self._usual = Counter(sorted(map(EarlierRecipes.of, self._known.values()))).most_common(1)
        with database.read() as session:
            self._placements = read_placements(session, [source.id for source in self._known.values()])
        self._choose = cache(recipes.choose_for_document)
        self._warnings: list[Notice] = []
        self._plan = Plan()

    def plan(self) -> Plan:
        plan, listing = self._plan, self._listing
        if listing.is_complete and not listing.documents:
            remedy = f" If they are gone for good, run: riverbank sources remove {shlex.quote(listing.name)}"
            raise SourceError(
                f"There are no documents to compile as `{listing.name}`, and the store has {len(self._known):,}. "
                f"Nothing was changed.{remedy if self._known else ''}"
            )
        listed = {document_location(self._root, own.document.id): own for own in listing.documents}
        faults: dict[str, str] = {}
        jobs = {location: self._opened(self._job(location, own), own, faults) for location, own in listed.items()}
        new = {location: job.opened and job.opened.digest for location, job in jobs.items()}
        new = {location: text for location, text in new.items() if location not in self._known}
        for location in self._stored.kept_out.among(new, lambda location: jobs[location].text, list(jobs)):
            plan.forgotten.append(jobs.pop(location).path)
        if listing.is_complete:
            plan.gone = [source for location, source in sorted(self._known.items()) if location not in listed]
            plan.scope |= dict.fromkeys(plan.gone)
            self._find_renames({location: text for location, text in new.items() if text and location in jobs}, jobs)
        for location, job in sorted(jobs.items()):
            source = self._known.get(location)
            is_placed_anew = source is not None and self._placements.get(source.id) != job.placement
            plan.add(job, source, job.opened.digest if job.opened else None, is_due=is_placed_anew)
            if location in faults:
                plan.failures.append(FileFailure(job.path, faults[location]))
        plan.warnings += once_each(self._warnings)
        return plan

    def _job(self, location: str, listed: Listed) -> Job:
        """A new one gets the recipe of most others. If a file has had its usual path, it uses its location."""
        document, source = listed.document, self._known.get(location)
        relative = document_path(location)
        path = source.path if source else relative if self._taken.get(relative, location) == location else location
        earlier = EarlierRecipes.of(source) if source else self._usual[0][0] if self._usual else None
        given = Surroundings(suffix=document.suffix, title=one_line(document.title), stated=document.metadata)
        if document.url and not given.stated.url:
            self._warnings.append(Notice("url", path, "its `url` is left out, as it is not an http or https address."))
        recipe = self._recipes.load(self._choose(earlier))
        encoding = self._encoding or (earlier and earlier.encoding) or None
        return Job(path, location, relative, None, recipe, None, encoding, placement=Placement(given=given))

    def _opened(self, job: Job, listed: Listed, faults: dict[str, str]) -> Job:
        """One that can't be read keeps the text that it had, but is restricted as the listing says."""
        document, plan, name = listed.document, self._plan, Path(job.form)
        data = document.data if document.text is None else document.text
        assert data is not None
        try:
            plan.given_readers[job.location] = readers = readers_of_all(map(audience_of, listed.readers))
            opened = open_data(name, data, job.encoding)
            in_parts = (readers_in(job.form, decode.stored(part)).audience for part in listed.parts[1:])
            plan.readers[job.location] = readers_of_all([readers, readers_of_file(name, opened).audience, *in_parts])
        except SourceError as error:
            faults[job.location] = str(error)
            if isinstance(error, UnclearReadersError):
                plan.unclear_readers.add(job.location)
            source = self._known.get(job.location)
            return job._replace(placement=self._placements[source.id]).for_its_form() if source else job
        if opened.warning:
            self._warnings.append(Notice("encoding", job.path, opened.warning))
        return job._replace(opened=opened).for_its_form()

    def _find_renames(self, new: dict[str, str], jobs: dict[str, Job]) -> None:
        """A text that comes back under another id keeps its readers and its verdicts, as a renamed file does."""

        @cache
        def words_at(location: str) -> Counter[str]:
            return Counter(
                (jobs[location].text if location in new else self._stored.text(self._known[location])).split()
            )

        missing = {source.location: source.text_digest for source in self._plan.gone}
        moves = renamed_files(missing, new, lambda old, location: is_edit(words_at(old), words_at(location)))
        self._plan.origins |= {location: self._known[old] for old, location in moves.items()}


def follow_changed_profiles(database: Database, plan: Plan, stored: StoredSources, recipes: Recipes) -> None:
    """Reads stored documents again with the new version of their profile, if the store can't hold both versions.

    Folders that share a profile are named in one compile for that, which documents can't be.
    """
    outdated = recipes.outdated
    others = (source for source in stored.under("") if source not in plan.scope) if outdated else ()
    if not (sources := [own for own in others if own.profile in outdated and is_a_document(own.location)]):
        return
    with database.read() as session:
        placements = read_placements(session, [source.id for source in sources])
    for source in sources:
        job = Job.of_stored(source, recipes, placements[source.id], renews=True)
        plan.jobs.append(job)
        plan.scope[source], plan.places[source_id(job.path)] = job.recipe.profile, source.location
    plan.warnings.append(
        f"The changed profile was also applied to the stored text of {counted(len(sources), 'document')}, such as "
        f"{sources[0].path}, as its two versions can't share a store."
    )
