"""The methods of KnowledgeBase that give the web app and the wiki their pages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from riverbank.api.open_store import OpenStore
from riverbank.defaults import (
    PathLike,
)
from riverbank.lazy import LazyModule, lazy_modules
from riverbank.results.knowledge import Absence, Conflict, Fact, Statement

if TYPE_CHECKING:
    from riverbank.check.gaps import listing
    from riverbank.read import entities, listings
    from riverbank.read.pages import conflict_lists, entity_pages, paged_lists, source_pages, wiki
    from riverbank.results import pages
    from riverbank.retrieve import search
    from riverbank.review import queue
else:
    pages = LazyModule("riverbank.results.pages")
    listing = LazyModule("riverbank.check.gaps.listing")
    entities, listings = lazy_modules("riverbank.read", "entities", "listings")
    conflict_lists, entity_pages, paged_lists, source_pages, wiki = lazy_modules(
        "riverbank.read.pages", "conflict_lists", "entity_pages", "paged_lists", "source_pages", "wiki"
    )
    search = LazyModule("riverbank.retrieve.search")
    queue = LazyModule("riverbank.review.queue")


class PageMethods(OpenStore):
    def health(self, *, unused: bool = False) -> pages.Health:
        """`unused` is as for `coverage`."""
        counts = self._read(paged_lists.health, self._database.address.shown, unused=unused)
        return listing.with_questions(self._database, counts)

    def search(self, text: str, page: int = 1) -> pages.SearchResults:
        """Entities by the words of their names, and passages. With no words, every entity."""
        return self._read(search.search, text, page)

    def entity_page(self, entity: str) -> pages.EntityPage:
        return self._read(entity_pages.entity_page, entity)

    def source_page(
        self, path: str, page: int = 1, *, at: int | None = None, line: int | None = None
    ) -> pages.SourcePage:
        """One page of a source's stored text, split at quote boundaries. `at` or `line` selects the page."""
        return self._read(source_pages.source_page, path, page, at, line)

    def list_sources(self, page: int = 1) -> pages.Paged[pages.SourceSummary]:
        return self._read(source_pages.sources, page)

    def list_facts(
        self, page: int = 1, *, status: str | Sequence[str] = (), predicate: str | None = None
    ) -> pages.Paged[Fact]:
        return self._read(paged_lists.facts, status, predicate, page)

    def list_absences(self, page: int = 1, *, predicate: str | None = None) -> pages.Paged[Absence]:
        return self._read(paged_lists.absences, predicate, page)

    def list_statements(
        self, page: int = 1, *, path: str | None = None, status: str | Sequence[str] = ()
    ) -> pages.Paged[Statement]:
        """`path` is that of a source or a folder, as the store shows it."""
        return self._read(paged_lists.statements, path, status, page)

    def list_conflicts(
        self,
        page: int = 1,
        *,
        suspected: bool = False,
        collection: str | None = None,
        owner: str | None = None,
        kind: str | None = None,
    ) -> pages.Paged[Conflict]:
        """A conflict is in the collections, and has the owners, of all its sides."""
        wanted = conflict_lists.Filter(collection, owner, kind)
        return self._read(conflict_lists.conflicts, page, wanted, suspected=suspected)

    def conflict_filters(self, *, suspected: bool = False) -> pages.ConflictFilters:
        return self._read(conflict_lists.filters, suspected=suspected)

    def list_compiles(self, page: int = 1) -> pages.Paged[pages.CompileSummary]:
        """The compiles that changed something, the latest first."""
        return self._read(paged_lists.compiles, page)

    def labels(self, iris: Iterable[str]) -> dict[str, pages.Label]:
        """The words for those of the IRIs that are entities, facts or statements."""
        return self._read(entities.labels, iris)

    def predicates(self) -> dict[str, str]:
        """The label of each of the profiles' predicates, by its IRI."""
        return self._read(listings.list_predicates)

    def list_review(self, page: int = 1, *, everything: bool = False) -> pages.Paged[pages.ReviewCard]:
        """The review queue, each fact with its rivals and the words around its quotes."""
        return self._read(queue.review_page, page, everything=everything)

    def render(self, folder: PathLike, *, format: str = "markdown") -> pages.RenderReport:
        """Writes a linked wiki in `markdown` or `html`, a page per entity, and removes its pages that have no facts."""
        return self._read(wiki.render, Path(folder), format)
