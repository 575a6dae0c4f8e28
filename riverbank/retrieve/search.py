"""Searches entities by name, and passages, for the web app."""

from collections import defaultdict

from riverbank.model.statements import Form
from riverbank.read.entities import entities
from riverbank.read.pages.paging import rows_before
from riverbank.read.pages.runbooks import step_predicates
from riverbank.read.reader import Reader
from riverbank.results.contexts import Passage
from riverbank.results.pages import PAGE_SIZE, Paged, SearchResults
from riverbank.retrieve.cautions import Cautions
from riverbank.retrieve.excerpts import cut, excerpt
from riverbank.retrieve.question import read_question
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.ranking import rank, relevance
from riverbank.text.stems import plain_words

_PIECES, _PASSAGE_LENGTH = 2, 600


def search(reader: Reader, text: str, page: int) -> SearchResults:
    """Finds entities with all the words in a name. Page 1 also has passages, those in force first."""
    parts = plain_words(text)[:20]
    rows = reader.session.pages.search_entities(
        parts=parts or [""],
        whole="".join(parts),
        steps=step_predicates(reader),
        most=PAGE_SIZE,
        skipped=rows_before(page),
    )
    found = entities(reader, [row.entity for row in rows])
    passages = []
    if parts and page == 1:
        reader, text = reader.focused_on(text, None)
        question = read_question(reader, text)
        rankings = [rank(own, question) for own in (reader, reader.on_the_rest()) if own]
        cautions = Cautions(reader, question, [hit.row.id for ranking in rankings for hit in ranking.hits])
        by_fragment: dict[int, list[Piece]] = defaultdict(list)
        for piece in (piece for ranking in rankings for piece in ranking.pieces if piece.form is not Form.FIELD):
            by_fragment[piece.hit.row.id].append(piece)
        for pieces in by_fragment.values():
            row, best = pieces[0].hit.row, pieces[:_PIECES]
            caution = next(
                filter(None, (cautions.about(row.id, one.start, one.end)[0] for one in best)), best[0].reservation
            )
            shown = cut(excerpt(best), _PASSAGE_LENGTH)
            passages.append(Passage(row.path, best[0].line, row.title, shown, caution, relevance(best[0])))
    documents: dict[str, list[str]] = defaultdict(list)
    for entity, path in reader.session.pages.documents_of(ids=found):
        documents[found[entity].iri].append(path)
    return SearchResults(Paged.of(list(found.values()), page, rows[0].total if rows else 0), passages, dict(documents))
