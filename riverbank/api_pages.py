"""The part of the facade that gives pages: those of the web app, and the wiki."""

from collections.abc import Sequence
from pathlib import Path

from riverbank.answer.lookup import find_things
from riverbank.answer.pages import listings, source_pages, wiki
from riverbank.answer.pages.entity_pages import entity_pages
from riverbank.answer.pages.values import (
    EntityPage,
    Health,
    Paged,
    RenderReport,
    ReviewCard,
    SearchResults,
    SourcePage,
    SourceSummary,
)
from riverbank.answer.reader import Reader
from riverbank.answer.review_queue import DOUBTFUL, UNREVIEWED, review_queue
from riverbank.answer.values import Absence, Conflict, Fact, Statement
from riverbank.api_graph import Querying, statuses_named
from riverbank.defaults import PathLike
from riverbank.errors import NotFoundError, UsageError
from riverbank.model.status import Status

_LAST_PAGE = 10**9


class Browsing(Querying):
    """`page` counts from 1."""

    def health(self) -> Health:
        with self._reading() as reader:
            return listings.health(reader, self._database.address.shown)

    def search(self, text: str, page: int = 1) -> SearchResults:
        """Entities by the words of their names, and passages. With no words, every entity."""
        with self._reading() as reader:
            return listings.search(reader, text, _checked(page))

    def entity_page(self, entity: str) -> EntityPage:
        with self._reading() as reader:
            found = find_things(reader, entity).entities
            if len(found) != 1:
                raise NotFoundError(f'"{entity}" is not one entity. Search for it, or give its IRI.')
            return next(entity_pages(reader, found))

    def source_page(self, path: str, page: int = 1, *, at: int | None = None) -> SourcePage:
        """A part of a source's stored text, cut where quotes start and end. `at` asks for the part with an offset."""
        with self._reading() as reader:
            return source_pages.source_page(reader, path, _checked(page), at)

    def list_sources(self, page: int = 1) -> Paged[SourceSummary]:
        with self._reading() as reader:
            return source_pages.sources(reader, _checked(page))

    def list_facts(
        self, page: int = 1, *, status: str | Sequence[str] = (), predicate: str | None = None
    ) -> Paged[Fact]:
        statuses = statuses_named(status) or set(Status) - {Status.DEPRECATED}
        with self._reading() as reader:
            return listings.facts(reader, statuses, _predicates(reader, predicate), _checked(page))

    def list_absences(self, page: int = 1, *, predicate: str | None = None) -> Paged[Absence]:
        with self._reading() as reader:
            return listings.absences(reader, _predicates(reader, predicate), _checked(page))

    def list_statements(
        self, page: int = 1, *, path: str | None = None, status: str | Sequence[str] = ()
    ) -> Paged[Statement]:
        """`path` is that of a source or a folder, as the store shows it."""
        statuses = statuses_named(status) or set(Status) - {Status.DEPRECATED}
        with self._reading() as reader:
            return listings.statements(reader, path, statuses, _checked(page))

    def list_conflicts(self, page: int = 1, *, suspected: bool = False) -> Paged[Conflict]:
        with self._reading() as reader:
            return (listings.suspected if suspected else listings.conflicts)(reader, _checked(page))

    def list_review(self, page: int = 1, *, everything: bool = False) -> Paged[ReviewCard]:
        """The review queue, each fact with its rivals and the words around its quotes."""
        size = listings.CARDS_A_PAGE
        with self._reading() as reader:
            items, total = review_queue(
                reader, UNREVIEWED if everything else DOUBTFUL, size, (_checked(page) - 1) * size
            )
            return Paged.of(listings.review_cards(reader, items), page, total, size)

    def render(self, folder: PathLike, *, format: str = "markdown") -> RenderReport:
        """Writes a linked wiki in `markdown` or `html`, a page an entity, and removes its pages that have no facts."""
        with self._reading() as reader:
            return wiki.render(reader, Path(folder), format)


def _checked(page: int) -> int:
    if not 1 <= page <= _LAST_PAGE:
        raise UsageError("Pages count from 1.")
    return page


def _predicates(reader: Reader, predicate: str | None) -> tuple[int, ...]:
    found = find_things(reader, predicate or None).predicates
    if predicate and not found:
        raise NotFoundError(f'"{predicate}" is not a predicate.')
    return found
