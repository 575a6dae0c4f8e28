"""Searches entities by name, and passages, for the web app."""

from riverbank.read.entities import entities
from riverbank.read.pages.paging import rows_before
from riverbank.read.reader import Reader
from riverbank.results.contexts import Passage
from riverbank.results.pages import PAGE_SIZE, Paged, SearchResults
from riverbank.retrieve.cautions import Cautions
from riverbank.retrieve.excerpts import Excerpts
from riverbank.retrieve.question import read_question
from riverbank.retrieve.rank_passages import find_passages
from riverbank.text.stems import plain_words

_PASSAGE_LENGTH = 320


def search(reader: Reader, text: str, page: int) -> SearchResults:
    """Finds entities with all the words in a name. Page 1 also has the passages that a context would have."""
    parts = plain_words(text)[:20]
    rows = reader.session.pages.search_entities(
        parts=parts or [""], whole="".join(parts), most=PAGE_SIZE, skipped=rows_before(page)
    )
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
