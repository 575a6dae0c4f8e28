"""Adds the searches that a question's own words don't make: for each side of a comparison, and in its conversation."""

from itertools import pairwise
from typing import NamedTuple

from riverbank.judge.interface import Fit, Judge
from riverbank.read.reader import Reader
from riverbank.retrieve.follow_ups import earlier_questions, in_conversation, leaves_out_its_subject, telling_words
from riverbank.retrieve.parts import sides_of
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.answers import StatementAnswer, find_answer
from riverbank.retrieve.statements.outlines import with_outlines
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.premises import as_premise
from riverbank.retrieve.statements.ranking import Ranking, rank
from riverbank.text.lemmas import is_verb
from riverbank.text.stems import terms_of_text, words

# The conversation may be about one of its first few pieces, if that has nearly as much of the question as the best.
_LOOKED_AT, _NEARLY = 5, 0.6


class Search(NamedTuple):
    question: Question
    ranking: Ranking


def search_sides(reader: Reader, question: Question) -> list[Search]:
    sides = [] if question.asked else sides_of(reader, question)
    return [Search(side, rank(reader, side)) for side in sides]


def of_both_sides(judge: Judge, whole: StatementAnswer, sides: list[Search]) -> StatementAnswer:
    """Without an LLM, a comparison is settled only by statements that have all the words for both things."""
    if not sides or (whole.fit is Fit.SURE and all(_is_named_in(whole.pieces, side) for side in sides)):
        return whole
    return possibly_in(judge, whole, sides)


def possibly_in(judge: Judge, whole: StatementAnswer, searches: list[Search]) -> StatementAnswer:
    """The best answer of each search, and then that to the whole question. None of them is sure."""
    answers = [find_answer(judge, *own, lambda piece: Fit.NONE if piece.reservation else Fit.SURE) for own in searches]
    pieces = {piece.key: piece for answer in (*answers, whole) for piece in answer.pieces[:1]}
    return StatementAnswer(Fit.POSSIBLE if pieces else Fit.NONE, list(pieces.values()))


def _is_named_in(pieces: list[Piece], side: Search) -> bool:
    overlap = side.ranking.overlap
    thing = overlap.mask_of(side.question.weights.keys() - side.question.background)
    return any(not thing & ~overlap.in_place(piece).exact for piece in pieces)


def search_conversation(reader: Reader, question: Question, alone: Ranking) -> list[Search]:
    """For a question that seems to stand alone, the search with the earlier turns, if it may be about their subject."""
    if not (question.history and alone.pieces) or question.asked:
        return []
    joined = in_conversation(reader, question)
    ranking = with_outlines(reader, joined, rank(reader, joined))

    def share(piece: Piece) -> float:
        return alone.overlap.share(alone.overlap.in_place(piece).loose)

    best = alone.pieces[0]
    rivals = (piece for piece in ranking.pieces[:_LOOKED_AT] if share(piece) > _NEARLY * share(best))
    return [] if next(rivals, best).key == best.key else [Search(joined, ranking)]


def is_a_guess(question: Question, found: StatementAnswer) -> bool:
    """Whether the answer may be about another thing than the conversation is, as the Basic plan is beside the Pro."""
    if not (question.history and found.pieces):
        return False
    asked, piece = set(question.weights), found.pieces[0]
    earlier = {stem for text in earlier_questions(question.history) for stem in _topic(text)} - asked
    said = terms_of_text(as_premise(piece).in_place)
    if earlier <= said:
        return False
    is_qualified = any(
        word.stem in asked
        and _topic(before.text) - asked
        and not before.plain[0].isdigit()
        and not is_verb(before.plain)
        for before, word in pairwise(words(piece.text))
    )
    return is_qualified or not earlier.isdisjoint(said) or leaves_out_its_subject(question.text)


def _topic(text: str) -> set[str]:
    return {word.stem for word in telling_words(text)}
