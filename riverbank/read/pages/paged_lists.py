"""Builds the store's health summary and its paginated lists."""

from riverbank.errors import NotFoundError
from riverbank.model.status import DOUBTFUL, Attribution, Status
from riverbank.read.coverage import concepts
from riverbank.read.listings import statement_ids
from riverbank.read.lookup import Statuses, find_things, statuses_to_list
from riverbank.read.pages.paging import CARDS_A_PAGE, rows_before
from riverbank.read.reader import Reader, instant
from riverbank.read.reports import store_status
from riverbank.results.knowledge import Absence, Fact, Statement
from riverbank.results.pages import (
    PAGE_SIZE,
    CompileSummary,
    Health,
    Paged,
)


def health(reader: Reader, store: str, *, unused: bool) -> Health:
    absences: dict[str, int] = {}
    for predicate, number in reader.session.pages.absences_by_predicate():
        absences[reader.pool.title(predicate)] = absences.get(reader.pool.title(predicate), 0) + number
    status = store_status(reader, store)
    deprecated = status.facts[Status.DEPRECATED] - reader.session.pages.count_former_denials()
    return Health(
        status=status,
        facts=status.facts | {Status.DEPRECATED.value: deprecated},
        attribution=dict.fromkeys(map(str, Attribution), 0) | dict(reader.session.pages.evidence_by_attribution()),
        conflicts=dict(reader.session.pages.conflicts_by_kind()),
        absences=absences,
        concepts=concepts(reader, unused=unused),
        to_review=len(reader.session.upkeep.awaiting_review(statuses=DOUBTFUL)),
    )


def facts(reader: Reader, status: Statuses, predicate: str | None, page: int) -> Paged[Fact]:
    statuses, predicates = statuses_to_list(status), _predicates(reader, predicate)
    rows = reader.session.pages.page_of_facts(
        statuses=list(statuses), predicates=predicates, most=PAGE_SIZE, skipped=rows_before(page)
    )
    return Paged.of(list(reader.facts([row.id for row in rows]).values()), page, rows[0].total if rows else 0)


def absences(reader: Reader, predicate: str | None, page: int) -> Paged[Absence]:
    predicates = _predicates(reader, predicate)
    rows = reader.session.pages.page_of_absences(predicates=predicates, most=PAGE_SIZE, skipped=rows_before(page))
    return Paged.of(reader.absences([row.id for row in rows]), page, rows[0].total if rows else 0)


def compiles(reader: Reader, page: int) -> Paged[CompileSummary]:
    rows = reader.session.pages.page_of_compiles(most=CARDS_A_PAGE, skipped=rows_before(page, CARDS_A_PAGE))
    items = [
        CompileSummary(row.id, instant(row.at), row.added, row.changed, row.removed, row.moved, row.mended)
        for row in rows
    ]
    return Paged.of(items, page, rows[0].total if rows else 0, CARDS_A_PAGE)


def statements(reader: Reader, path: str | None, status: Statuses, page: int) -> Paged[Statement]:
    ids = statement_ids(reader, path, status)
    return Paged.of(list(reader.statements(ids[rows_before(page) :][:PAGE_SIZE]).values()), page, len(ids))


def _predicates(reader: Reader, predicate: str | None) -> tuple[int, ...]:
    found = find_things(reader, predicate or None).predicates
    if predicate and not found:
        raise NotFoundError(f'"{predicate}" is not a predicate.')
    return found
