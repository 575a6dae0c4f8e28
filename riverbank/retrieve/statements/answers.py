"""Asks the judge which of the ranked pieces answer a question, and completes those for quoting."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

from riverbank.judge.interface import MOST_ITEMS, Fit, Judge
from riverbank.judge.words.answers import MEASURED
from riverbank.judge.words.clause_parts import as_sentence
from riverbank.model.amounts import one_of
from riverbank.model.applicability import Contest, contest, gives_way
from riverbank.model.statements import Form, JudgeName
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.overlap import Overlap, scope_text
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.premises import as_query, select
from riverbank.retrieve.statements.ranking import Ranking
from riverbank.text.relative_time import has_relative_time
from riverbank.text.words import units
from riverbank.text.words.questions import LISTING, AnswerType

_MOST_SENTENCES = 3
_VARIABLE = re.compile(r"`\{\{[^`]*\}\}`")
_AS_A_FIGURE = re.compile(rf"\}}\}}` ?(?:%|{one_of(units.TIME)}\b)")


@dataclass(frozen=True)
class StatementAnswer:
    """`pieces` are what an answer quotes, in order. An LLM's `sentences` each have the pieces that they rest on."""

    fit: Fit = Fit.NONE
    pieces: list[Piece] = field(default_factory=list)
    sentences: Sequence[tuple[str, list[Piece]]] = ()
    search: str = ""

    def share_of(self, overlap: Overlap) -> float:
        """How much of the question's wording its closest piece has."""
        return max((overlap.share(overlap.in_place(piece).loose) for piece in self.pieces), default=0)


def find_answer(judge: Judge, question: Question, ranking: Ranking, limit: Callable[[Piece], Fit]) -> StatementAnswer:
    """`limit` gives the most that a piece can be."""
    pieces, premises = select(ranking.pieces, judge.reach, lambda piece: not piece.is_rejected and bool(limit(piece)))
    found = judge.answer(as_query(question), premises)
    chosen = [pieces[at] for at in found.premises]
    if not chosen:
        return StatementAnswer(search=found.search)
    if not (sentences := found.sentences):
        chosen = _preferred(chosen, question, limit) if found.fit is Fit.SURE else chosen
    fit = min(found.fit, limit(chosen[0]))
    if not _can_settle(chosen[0], question) or (not sentences and _are_uncompared(chosen)):
        fit = min(fit, Fit.POSSIBLE)
    if question.language and judge.name is not JudgeName.LLM:
        fit = min(fit, Fit.POSSIBLE)  # the other judges read only English
    if not sentences:
        chosen = [piece for piece in chosen if limit(piece) >= fit]
        completed = (part for piece in chosen for part in _with_its_context(piece, question, ranking))
        chosen = [part for part in dict.fromkeys(completed) if chosen[0].reservation or not part.reservation]
        if rest := _other_members(chosen, ranking):
            fit, chosen = min(fit, Fit.POSSIBLE), [*chosen, *rest]
        if all(piece.is_a_member and piece.hit is chosen[0].hit for piece in chosen):  # they may be steps
            chosen.sort(key=lambda piece: piece.place)
    if not any(piece.statement for piece in chosen) or any(own.is_a_member and not own.statement for own in chosen):
        fit = min(fit, Fit.POSSIBLE)  # only a statement has a status
    return StatementAnswer(fit, chosen, [(text, [pieces[at] for at in own]) for text, own in sentences], found.search)


def _other_members(chosen: list[Piece], ranking: Ranking) -> list[Piece]:
    """If a list is asked for, the section's other items and rows may belong to it."""
    listed = {piece.hit.row.id for piece in chosen if piece.is_a_member}
    if not (listed and ranking.asks_for_a_list):
        return []
    rest = (own for own in ranking.pieces if own.hit.row.id in listed and own.is_a_member and own not in chosen)
    return sorted((piece for piece in rest if not piece.reservation), key=lambda piece: piece.key)


def _preferred(chosen: list[Piece], question: Question, limit: Callable[[Piece], Fit]) -> list[Piece]:
    """A question in another language may well be meant for a translation."""
    better = [] if question.language else [piece.applicability for piece in chosen if limit(piece) is Fit.SURE]
    return [piece for piece in chosen if not any(gives_way(piece.applicability, other) for other in better)] or chosen


def _are_uncompared(chosen: list[Piece]) -> bool:
    """Two answers of different editions or times can disagree, and neither be disputed."""
    return any(
        left.text != right.text and contest([left.applicability], [right.applicability]) is not Contest.CONFLICT
        for left, right in combinations(chosen, 2)
    )


def _can_settle(piece: Piece, question: Question) -> bool:
    """Neither "last year", "{{ days }} days" nor a figure in an example's code says when or how much."""
    is_measured = question.wanted in MEASURED
    if (question.wanted is AnswerType.TIME and has_relative_time(piece.text)) or (is_measured and piece.is_code):
        return False
    known, variables = _VARIABLE.subn("", piece.text)
    return not variables or (
        is_measured and bool(as_sentence(known).quantities) and not _AS_A_FIGURE.search(piece.text)
    )


def _with_its_context(piece: Piece, question: Question, ranking: Ranking) -> Iterator[Piece]:
    """The piece with its antecedent and what it introduces. One that matches only by its scope brings its siblings."""
    overlap, most = ranking.overlap, {Form.ITEM: MOST_ITEMS, Form.SENTENCE: _MOST_SENTENCES}
    own_words = overlap.match(piece.text).exact & overlap.strong
    if piece.form is Form.ITEM and question.wanted not in MEASURED:  # an item may repeat its heading's words
        own_words &= ~overlap.match(scope_text(piece)).exact
    if piece.form in most and not own_words:
        own = (other for other in ranking.pieces if other.hit is piece.hit and other.scope == piece.scope)
        siblings = sorted((other for other in own if other.form is piece.form), key=lambda other: other.place)
        yield from siblings[: most[piece.form]]
    yield from filter(None, (piece.antecedent, piece))
    yield from islice(piece.introduced(), MOST_ITEMS)
    if re.search(LISTING, question.text.lower()):
        yield from _members_with(piece, ranking)


def _members_with(piece: Piece, ranking: Ranking) -> list[Piece]:
    """The best list that has the piece as a member, or that is in or just below its section."""
    row = piece.hit.row
    for members in ranking.outlines:
        first = members[0].hit.row
        if piece in members or (first.source == row.source and f"{first.title} > ".startswith(f"{row.title} > ")):
            return members
    return []
