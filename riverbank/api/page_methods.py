"""The methods of KnowledgeBase that give the web app and the wiki their pages."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from riverbank.api.open_store import OpenStore
from riverbank.check.gaps.listing import with_questions
from riverbank.defaults import (
    PathLike,
)
from riverbank.read import listings
from riverbank.read.entities import labels
from riverbank.read.pages import conflict_lists, paged_lists, source_pages, wiki
from riverbank.read.pages.entity_pages import entity_page
from riverbank.results.knowledge import Absence, Conflict, Fact, Statement
from riverbank.results.pages import (
    CompileSummary,
    ConflictFilters,
    EntityPage,
    Health,
    Label,
    Paged,
    RenderReport,
    ReviewCard,
    SearchResults,
    SourcePage,
    SourceSummary,
)
from riverbank.retrieve.search import search
from riverbank.review import queue


class PageMethods(OpenStore):
    def health(self, *, unused: bool = False) -> Health:
        """`unused` is as for `coverage`."""
        counts = self._read(paged_lists.health, self._database.address.shown, unused=unused)
        return with_questions(self._database, counts)

    def search(self, text: str, page: int = 1) -> SearchResults:
        """Entities by the words of their names, and passages. With no words, every entity."""
        return self._read(search, text, page)

    def entity_page(self, entity: str) -> EntityPage:
        return self._read(entity_page, entity)

    def source_page(self, path: str, page: int = 1, *, at: int | None = None, line: int | None = None) -> SourcePage:
        """One page of a source's stored text, split at quote boundaries. `at` or `line` selects the page."""
        return self._read(source_pages.source_page, path, page, at, line)

    def list_sources(self, page: int = 1) -> Paged[SourceSummary]:
        return self._read(source_pages.sources, page)

    def list_facts(
        self, page: int = 1, *, status: str | Sequence[str] = (), predicate: str | None = None
    ) -> Paged[Fact]:
        return self._read(paged_lists.facts, status, predicate, page)

    def list_absences(self, page: int = 1, *, predicate: str | None = None) -> Paged[Absence]:
        return self._read(paged_lists.absences, predicate, page)

    def list_statements(
        self, page: int = 1, *, path: str | None = None, status: str | Sequence[str] = ()
    ) -> Paged[Statement]:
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
    ) -> Paged[Conflict]:
        """A conflict is in the collections, and has the owners, of all its sides."""
        wanted = conflict_lists.Filter(collection, owner, kind)
        return self._read(conflict_lists.conflicts, page, wanted, suspected=suspected)

    def conflict_filters(self, *, suspected: bool = False) -> ConflictFilters:
        return self._read(conflict_lists.filters, suspected=suspected)

    def list_compiles(self, page: int = 1) -> Paged[CompileSummary]:
        """The compiles that changed something, the latest first."""
        return self._read(paged_lists.compiles, page)

    def labels(self, iris: Iterable[str]) -> dict[str, Label]:
        """The words for those of the IRIs that are entities, facts or statements."""
        return self._read(labels, iris)

    def predicates(self) -> dict[str, str]:
        """The label of each of the profiles' predicates, by its IRI."""
        return self._read(listings.list_predicates)

    def list_review(self, page: int = 1, *, everything: bool = False) -> Paged[ReviewCard]:
        """The review queue, each fact with its rivals and the words around its quotes."""
        return self._read(queue.review_page, page, everything=everything)

    def render(self, folder: PathLike, *, format: str = "markdown") -> RenderReport:
        """Writes a linked wiki in `markdown` or `html`, a page per entity, and removes its pages that have no facts."""
        return self._read(wiki.render, Path(folder), format)
