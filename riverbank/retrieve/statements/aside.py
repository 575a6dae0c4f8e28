"""Looks for an answer in drafts, archives, old editions and old memos, once the pages in force have given none."""

from dataclasses import replace

from riverbank.judge.interface import Fit, Judge
from riverbank.read.reader import Reader
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.answers import StatementAnswer, find_answer
from riverbank.retrieve.statements.ranking import Ranking, rank
from riverbank.retrieve.statements.searches import fit_for


def rank_aside(reader: Reader, question: Question, first: Ranking) -> Ranking:
    """The pieces that have a reservation: those in the fragments of the `first` ranking, and those in the others."""
    pieces = [piece for piece in first.pieces if piece.reservation]
    if rest := reader.on_the_rest():
        pieces = sorted((*pieces, *rank(rest, question).pieces), key=lambda piece: -piece.score)
    return Ranking(list({piece.hit.row.id: piece.hit for piece in pieces}.values()), pieces, first.overlap)


def with_what_is_aside(
    reader: Reader, judge: Judge, question: Question, found: StatementAnswer, ranking: Ranking
) -> tuple[StatementAnswer, Ranking]:
    """Such a text is shown only if it fits better than what was `found`, and it is never a sure answer."""
    if found.fit is Fit.SURE or not (others := rank_aside(reader, question, ranking)).pieces:
        return found, ranking
    may_read = fit_for(judge, reader, others)
    other = find_answer(judge, question, others, lambda piece: Fit.SURE if may_read(piece) else Fit.NONE)
    ours, theirs = found.share_of(ranking.overlap), other.share_of(ranking.overlap)
    if (other.fit, theirs) <= (found.fit, ours):
        return found, ranking
    pieces = [*other.pieces, *found.pieces] if theirs > ours else [*found.pieces, *other.pieces]
    hits = {hit.row.id: hit for hit in (*ranking.hits, *(piece.hit for piece in other.pieces))}
    shown = sorted(dict.fromkeys((*ranking.pieces, *other.pieces)), key=lambda piece: -piece.score)
    return replace(other, fit=Fit.POSSIBLE, pieces=pieces), ranking._replace(hits=list(hits.values()), pieces=shown)
