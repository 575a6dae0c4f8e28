"""Asks the judge which of the ranked pieces answer a question, and completes those for quoting."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from riverbank.judge.interface import MOST_ITEMS, Fit, Judge
from riverbank.model.statements import Form
from riverbank.model.status import Status
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.premises import as_query, select
from riverbank.retrieve.statements.ranking import Ranking
from riverbank.text.words.questions import LISTING

_MOST_SENTENCES = 3


@dataclass(frozen=True)
class StatementAnswer:
    """`pieces` are what an answer quotes, in order. An LLM's `sentences` each have the pieces that they rest on."""

    fit: Fit = Fit.NONE
    pieces: list[Piece] = field(default_factory=list)
    sentences: Sequence[tuple[str, list[Piece]]] = ()
    search: str = ""


def find_answer(judge: Judge, question: Question, ranking: Ranking, limit: Callable[[Piece], Fit]) -> StatementAnswer:
    """`limit` gives the most that a piece can be."""
    pieces, premises = select(
        ranking.pieces, judge.reach, lambda piece: piece.status is not Status.DEPRECATED and bool(limit(piece))
    )
    found = judge.answer(as_query(question), premises)
    chosen = [pieces[at] for at in found.premises]
    if not chosen:
        return StatementAnswer(search=found.search)
    fit, sentences = min(found.fit, limit(chosen[0])), found.sentences
    if not sentences:
        chosen = [piece for piece in chosen if limit(piece) >= fit]
        completed = (part for piece in chosen for part in _with_its_context(piece, question, ranking))
        chosen = list(dict.fromkeys(completed))
    if not any(piece.statement for piece in chosen):
        fit = min(fit, Fit.POSSIBLE)  # only a statement has a status
    return StatementAnswer(fit, chosen, [(text, [pieces[at] for at in own]) for text, own in sentences], found.search)


def _with_its_context(piece: Piece, question: Question, ranking: Ranking) -> Iterator[Piece]:
    """The piece with its antecedent and what it introduces. One that matches only by its scope brings its siblings."""
    overlap, most = ranking.overlap, {Form.ITEM: MOST_ITEMS, Form.SENTENCE: _MOST_SENTENCES}
    if piece.form in most and not overlap.match(piece.text).loose & overlap.strong:
        own = (other for other in ranking.pieces if other.hit is piece.hit and other.scope == piece.scope)
        siblings = sorted((other for other in own if other.form is piece.form), key=lambda other: other.place)
        yield from siblings[: most[piece.form]]
    yield from filter(None, (piece.antecedent, piece))
    yield from islice(piece.introduced(), MOST_ITEMS)
    if re.search(LISTING, question.text.lower()):
        yield from _subsections(piece, ranking)


def _subsections(piece: Piece, ranking: Ranking) -> list[Piece]:
    """The first piece under each heading just below its own."""
    row = piece.hit.row
    firsts = (other for other in ranking.pieces if not other.place and other.hit.row.source == row.source)
    below = (other for other in firsts if other.hit.row.title.rpartition(" > ")[0] == row.title)
    return sorted(below, key=lambda other: other.start)
