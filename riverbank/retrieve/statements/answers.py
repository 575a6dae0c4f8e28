"""Picks the statements that answer a question, and says how sure that is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import islice, product
from math import exp, log

from riverbank.judge.words.departures import has_a_qualifier
from riverbank.judge.words.quantities import agree, are_comparable
from riverbank.judge.words.roles import is_reversed
from riverbank.judge.words.scopes import are_contrasted
from riverbank.judge.words.terms import terms_of_label
from riverbank.model.statements import Form
from riverbank.model.status import Status
from riverbank.retrieve.question import Question
from riverbank.retrieve.question_words import AnswerType
from riverbank.retrieve.statements.answer_types import has_the_type
from riverbank.retrieve.statements.names import Names
from riverbank.retrieve.statements.overlap import Features, scope_text
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.ranking import Ranking, in_place, read_with
from riverbank.retrieve.statements.weights import fitted
from riverbank.semantic.models import ANSWERING_MODEL
from riverbank.text.quantities import find_quantities
from riverbank.text.stems import stems
from riverbank.text.words import units

_LOOKED_AT, _READ, _MOST_ITEMS, _MOST_SENTENCES = 8, 2, 20, 3
# A piece that scores within this of the best is as good an answer.
_CLOSE = 1.0
# A piece is about something else if the names that it lacks have this share of the question's weight.
_ELSEWHERE = 0.3
# A main word has this share of it.
_MAIN = 0.27
_OF_THE_ANSWERING_MODEL = 0.5
_BOUNDS = {"min": units.LOWER_LIMITS, "max": units.UPPER_LIMITS}
# In words: a question that can't match by chance, a sentence's opening, and a short sentence.
_TELLING, _OPENING, _SHORT = 3, 8, 8
# A sentence with more than this many words for each of the question's is mostly about something else.
_DILUTED = 5


class Fit(IntEnum):
    NONE = 0
    POSSIBLE = 1
    SURE = 2


@dataclass(frozen=True)
class StatementAnswer:
    """`pieces` are what an answer quotes, in order. `features` and `fit` describe the best of them."""

    fit: Fit = Fit.NONE
    pieces: list[Piece] = field(default_factory=list)
    features: Features = field(default_factory=dict)


def find_answer(
    question: Question, ranking: Ranking, limit: Callable[[Piece], Fit], *, is_semantic: bool
) -> StatementAnswer:
    """`limit` gives the most that a piece can be, by what the graph says of it."""
    overlap, tier = ranking.overlap, fitted(is_semantic=is_semantic)
    names = Names(question, overlap)
    eligible = (
        piece
        for piece in ranking.pieces[:_LOOKED_AT]
        if piece.status is not Status.DEPRECATED
        and overlap.share(names.missing_from(piece)) < _ELSEWHERE
        and (is_semantic or overlap.in_place(piece).loose)
        and limit(piece)
        and not (question.wanted is AnswerType.AGENT and is_reversed(question.text, piece.reading))
    )
    pieces = list(islice(eligible, _READ))
    if not pieces:
        return StatementAnswer()
    scores = {piece: piece.score for piece in pieces}
    read = dict(zip(pieces, read_with(ANSWERING_MODEL, question.text, pieces), strict=True)) if is_semantic else {}
    scores |= {piece: piece.score + _OF_THE_ANSWERING_MODEL * score for piece, score in read.items()}
    best, *others = sorted(pieces, key=lambda piece: -scores[piece])
    features = _features(question, ranking, best, read.get(best))
    score, is_complete = tier.answer.score(features), overlap.has_every_word(best)
    is_sure = (
        score >= tier.known and read[best] > 0
        if tier.known is not None
        else is_complete and _is_about_it(question, ranking, best)
    )
    fit = Fit.SURE if is_sure else Fit.POSSIBLE if score >= tier.possible or is_complete else Fit.NONE
    close = [best, *(one for one in others if scores[one] > scores[best] - _CLOSE and one.text != best.text)]
    if read.get(best, -1) < 0 and names.are_all_that_match(best):
        fit = Fit.NONE
    fit = min(fit, limit(best))
    if fit is Fit.SURE and (
        names.missing_from(best)
        or features["lacks the type"]
        or not any(one.statement for one in _with_its_context(best, ranking))
        or _is_of_something_else(question, best)
        or _lacks_a_telling_word(question, ranking, best)
        or len(list(best.introduced())) > _MOST_ITEMS
    ):
        fit = Fit.POSSIBLE
    if fit and (rival := next((one for one in _rivals(question, ranking, best) if not names.missing_from(one)), None)):
        fit, close = Fit.POSSIBLE, [best, rival]
    if fit is Fit.SURE:  # a second statement is part of a sure answer only if it is as good on every count
        close = [one for one in close if one is best or _is_as_good(question, ranking, one, read.get(one))]
        close = [one for one in close if limit(one) is Fit.SURE and not names.missing_from(one)]
    quoted = list(dict.fromkeys(part for one in close for part in _with_its_context(one, ranking)))
    return StatementAnswer(fit, quoted if fit else [], features)


def _features(question: Question, ranking: Ranking, best: Piece, answers: float | None) -> Features:
    """`answers` is the answering model's score, in a semantic store."""
    overlap, own = ranking.overlap, best.features
    unknown = (one for one in overlap.stems if not question.counts[one] and one not in question.synonyms)
    found = {
        "fragment": own["fragment"],
        "stands out": -log(sum(exp(min(one.score - best.score, 20)) for one in ranking.pieces)),
        "lacks the type": _has_the_type(question, best) is False,
        "unknown words": overlap.share(overlap.mask_of(unknown) & ~overlap.in_place(best).loose),
    }
    if answers is None:
        return found | {
            "own": own["own"],
            "matched": min((overlap.strong & overlap.in_place(best).loose).bit_count(), 5),
        }
    return found | {"cosine": own["cosine"], "answers": answers, "answers plainly": max(0, answers - 4)}


def _has_the_type(question: Question, piece: Piece) -> bool | None:
    return has_the_type(question, " ".join(one.text for one in (piece, *islice(piece.introduced(), _MOST_ITEMS))))


def _is_about_it(question: Question, ranking: Ranking, piece: Piece) -> bool:
    """A sentence can have a few words by chance. Then they must be in its scope or its subject, or much of it."""
    overlap = ranking.overlap
    opening = " ".join(piece.text.split()[:_OPENING])
    late = overlap.strong & ~(overlap.match(opening).loose | overlap.match(scope_text(piece)).loose)
    if overlap.strong.bit_count() < _TELLING and question.wanted is AnswerType.ANYTHING:
        return bool(overlap.strong) and not late
    return bool(overlap.strong) and (not late or _DILUTED * overlap.strong.bit_count() >= len(list(stems(piece.text))))


def _is_of_something_else(question: Question, piece: Piece) -> bool:
    """Whether it is of staging and not production, say, or of a deputy, the past, the other bound or reversed roles."""
    asked, said = (terms_of_label(one).keys() for one in (question.text, in_place(piece)))
    is_of_a_role = question.wanted in (AnswerType.ANYTHING, AnswerType.TRUTH)
    bounds = {bound for bound, cues in _BOUNDS.items() if not cues.isdisjoint(question.plain)}
    given = {one.bound for one in piece.reading.quantities} - {"exact"}
    return (
        are_contrasted(asked, said, asked, said)
        or has_a_qualifier(piece.text, question.text)
        or (piece.reading.is_over and not question.is_of_the_past)
        or bool(bounds and given and bounds.isdisjoint(given))
        or (is_of_a_role and is_reversed(question.text, piece.reading))
    )


def _is_as_good(question: Question, ranking: Ranking, piece: Piece, answers: float | None) -> bool:
    has_it = ranking.overlap.has_every_word(piece) and _has_the_type(question, piece) is not False
    return (has_it if answers is None else answers > 0) and not _is_of_something_else(question, piece)


def _with_its_context(piece: Piece, ranking: Ranking) -> Iterator[Piece]:
    """The piece with its antecedent and what it introduces. One that matches only by its scope brings its siblings."""
    overlap, most = ranking.overlap, {Form.ITEM: _MOST_ITEMS, Form.SENTENCE: _MOST_SENTENCES}
    if piece.form in most and not overlap.match(piece.text).loose & overlap.strong:
        own = (one for one in ranking.pieces if one.hit is piece.hit and one.scope == piece.scope)
        yield from sorted((one for one in own if one.form is piece.form), key=lambda one: one.place)[: most[piece.form]]
    yield from filter(None, (piece.antecedent, piece))
    yield from islice(piece.introduced(), _MOST_ITEMS)


def _lacks_a_telling_word(question: Question, ranking: Ranking, piece: Piece) -> bool:
    """Whether a word that it lacks is more than the asker's way of putting it.

    It is if the documents use that word elsewhere, or if the question has the piece's own words for all the rest. The
    models are left to judge a long sentence, unless the answer is a yes or a no.
    """
    if question.wanted is not AnswerType.TRUTH and len(list(stems(piece.text))) > _SHORT:
        return False
    overlap = ranking.overlap
    exact, loose = (overlap.strong & one for one in overlap.in_place(piece))
    lacking = overlap.strong & ~loose
    known = (overlap.mask_of([one]) for one in overlap.stems if question.counts[one])
    is_a_near_miss = lacking.bit_count() == 1 and exact == loose and exact.bit_count() >= _TELLING
    return is_a_near_miss or any(overlap.share(lacking & one) > _MAIN for one in known)


def _rivals(question: Question, ranking: Ranking, best: Piece) -> Iterator[Piece]:
    """Yields the pieces that have as much of the question and give another amount, as for another country."""
    overlap = ranking.overlap
    placed = overlap.in_place(best)
    if placed.loose and question.wanted in (AnswerType.AMOUNT, AnswerType.NUMBER, AnswerType.TIME):
        ours, own = find_quantities(best.text), overlap.match(best.text).loose
        for piece in (one for one in ranking.pieces[:_LOOKED_AT] if ours and one is not best and one.statement):
            exact, loose = overlap.in_place(piece)
            if not (own & ~overlap.match(piece.text).loose or placed.exact & ~exact or placed.loose & ~loose):
                pairs = [pair for pair in product(ours, find_quantities(piece.text)) if are_comparable(*pair)]
                if pairs and piece.status is not Status.DEPRECATED and not any(agree(*pair) for pair in pairs):
                    yield piece
