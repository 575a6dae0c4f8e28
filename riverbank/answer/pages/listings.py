"""The store's health, its search, and its lists a page at a time."""

from collections.abc import Collection

from riverbank.answer.conflicts import open_conflicts
from riverbank.answer.coverage import concepts
from riverbank.answer.entities import entities
from riverbank.answer.pages.source_pages import settings_of
from riverbank.answer.pages.values import PAGE_SIZE, Health, Paged, ReviewCard, SearchResults
from riverbank.answer.rag.cautions import Cautions, fact_id
from riverbank.answer.rag.excerpts import Excerpts
from riverbank.answer.rag.passages import find_passages
from riverbank.answer.rag.question import read_question
from riverbank.answer.reader import Reader
from riverbank.answer.records import ReviewItem
from riverbank.answer.reports import store_status
from riverbank.answer.statement_conflicts import explain_suspected
from riverbank.answer.statements import statement_ids
from riverbank.answer.values import Absence, Conflict, Fact, Passage, Statement
from riverbank.model.status import Attribution, Status
from riverbank.text.stems import plain_words

CARDS_A_PAGE = 20
_PASSAGE_LENGTH, _MOST_SETTINGS = 320, 3


def _window(page: int, size: int = PAGE_SIZE) -> dict[str, int]:
    return {"most": size, "skipped": (page - 1) * size}


def health(reader: Reader, store: str) -> Health:
    rows = reader.session.rows
    absences: dict[str, int] = {}
    for predicate, number in rows("absences_by_predicate"):
        absences[reader.pool.title(predicate)] = absences.get(reader.pool.title(predicate), 0) + number
    return Health(
        status=store_status(reader, store),
        attribution=dict.fromkeys(map(str, Attribution), 0) | dict(rows("evidence_by_attribution")),
        conflicts=dict(rows("conflicts_by_kind")),
        absences=absences,
        concepts=concepts(reader),
    )


def search(reader: Reader, text: str, page: int) -> SearchResults:
    """Entities with all of the words in a name, and on the first page the passages that a context would have."""
    parts = plain_words(text)[:20]
    rows = reader.session.rows("search_entities", parts=parts or [""], whole="".join(parts), **_window(page))
    found = entities(reader, [row.entity for row in rows])
    passages = []
    if parts and page == 1:
        question = read_question(reader, text)
        hits = find_passages(reader.session, question, [])
        cautions = Cautions(reader, [], [hit.row.id for hit in hits])
        for row in (hit.row for hit in hits):
            if excerpt := Excerpts(row.text, question.weights, ()).within(_PASSAGE_LENGTH):
                passages.append(Passage(row.path, row.line, row.title, excerpt, cautions.about(row.id)[0]))
    return SearchResults(Paged.of(list(found.values()), page, rows[0].total if rows else 0), passages)


def facts(reader: Reader, statuses: Collection[Status], predicates: Collection[int], page: int) -> Paged[Fact]:
    rows = reader.session.rows("page_of_facts", statuses=list(statuses), predicates=predicates, **_window(page))
    return Paged.of(list(reader.facts([row.id for row in rows]).values()), page, rows[0].total if rows else 0)


def absences(reader: Reader, predicates: Collection[int], page: int) -> Paged[Absence]:
    rows = reader.session.rows("page_of_absences", predicates=predicates, **_window(page))
    return Paged.of(reader.absences([row.id for row in rows]), page, rows[0].total if rows else 0)


def conflicts(reader: Reader, page: int) -> Paged[Conflict]:
    rows = reader.session.rows("page_of_conflicts", **_window(page, CARDS_A_PAGE))
    wanted = {(row.kind, frozenset(row.facts)) for row in rows}
    found = open_conflicts(reader, [fact for row in rows for fact in row.facts])
    shown = [one for one in found if (one.kind, frozenset(map(fact_id, one.claims))) in wanted]
    return Paged.of(shown, page, rows[0].total if rows else 0, CARDS_A_PAGE)


def suspected(reader: Reader, page: int) -> Paged[Conflict]:
    rows = reader.session.rows("suspected_pairs")
    shown = explain_suspected(reader, rows[(page - 1) * CARDS_A_PAGE :][:CARDS_A_PAGE])
    return Paged.of(shown, page, len(rows), CARDS_A_PAGE)


def statements(reader: Reader, path: str | None, statuses: Collection[Status], page: int) -> Paged[Statement]:
    ids = statement_ids(reader, path, statuses)
    return Paged.of(list(reader.statements(ids[(page - 1) * PAGE_SIZE :][:PAGE_SIZE]).values()), page, len(ids))


def review_cards(reader: Reader, items: list[ReviewItem]) -> list[ReviewCard]:
    contested = open_conflicts(reader, list(map(fact_id, items)))
    support = {item.iri: reader.support(item)[:_MOST_SETTINGS] for item in items}
    settings = settings_of(reader, (piece for pieces in support.values() for piece in pieces))
    by_fact: dict[str, list[Conflict]] = {}
    for conflict in contested:
        for claim in conflict.claims:
            by_fact.setdefault(claim.iri, []).append(conflict)
    cards = []
    for item in items:
        own = by_fact.get(item.iri, [])
        rivals = {claim.iri: claim for one in own for claim in one.claims if claim.iri != item.iri}
        raised = (one for conflict in own for one in conflict.arguments if one.by and one.claim == item.id)
        objections = list(dict.fromkeys(f"{one.by}: {one.objection}" for one in raised if one.rebuttal is None))
        cards.append(
            ReviewCard(item, [settings[piece] for piece in support[item.iri]], list(rivals.values()), objections)
        )
    return cards
