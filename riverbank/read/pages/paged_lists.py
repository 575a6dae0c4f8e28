"""Builds the store's health summary and its paginated lists."""

from riverbank.errors import NotFoundError
from riverbank.model.status import Attribution
from riverbank.read.conflicts import open_conflicts
from riverbank.read.coverage import concepts
from riverbank.read.listings import statement_ids
from riverbank.read.lookup import Statuses, find_things, statuses_to_list
from riverbank.read.pages.paging import rows_before
from riverbank.read.reader import Reader, fact_id
from riverbank.read.reports import store_status
from riverbank.read.statement_conflicts import explain_suspected
from riverbank.results.knowledge import Absence, Conflict, Fact, Statement
from riverbank.results.pages import (
    PAGE_SIZE,
    Health,
    Paged,
)

CARDS_A_PAGE = 20


def health(reader: Reader, store: str) -> Health:
    absences: dict[str, int] = {}
    for predicate, number in reader.session.pages.absences_by_predicate():
        absences[reader.pool.title(predicate)] = absences.get(reader.pool.title(predicate), 0) + number
    return Health(
        status=store_status(reader, store),
        attribution=dict.fromkeys(map(str, Attribution), 0) | dict(reader.session.pages.evidence_by_attribution()),
        conflicts=dict(reader.session.pages.conflicts_by_kind()),
        absences=absences,
        concepts=concepts(reader),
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


def conflicts(reader: Reader, page: int) -> Paged[Conflict]:
    rows = reader.session.pages.page_of_conflicts(most=CARDS_A_PAGE, skipped=rows_before(page, CARDS_A_PAGE))
    wanted = {(row.kind, frozenset(row.facts)) for row in rows}
    found = open_conflicts(reader, [fact for row in rows for fact in row.facts])
    shown = [one for one in found if (one.kind, frozenset(map(fact_id, one.claims))) in wanted]
    return Paged.of(shown, page, rows[0].total if rows else 0, CARDS_A_PAGE)


def suspected(reader: Reader, page: int) -> Paged[Conflict]:
    rows = reader.session.read.suspected_pairs()
    shown = explain_suspected(reader, rows[rows_before(page, CARDS_A_PAGE) :][:CARDS_A_PAGE])
    return Paged.of(shown, page, len(rows), CARDS_A_PAGE)


def statements(reader: Reader, path: str | None, status: Statuses, page: int) -> Paged[Statement]:
    ids = statement_ids(reader, path, status)
    return Paged.of(list(reader.statements(ids[rows_before(page) :][:PAGE_SIZE]).values()), page, len(ids))


def _predicates(reader: Reader, predicate: str | None) -> tuple[int, ...]:
    found = find_things(reader, predicate or None).predicates
    if predicate and not found:
        raise NotFoundError(f'"{predicate}" is not a predicate.')
    return found
