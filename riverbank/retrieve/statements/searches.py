"""What an LLM may be shown of a search, and the second search that it can ask for."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from riverbank.judge.interface import Judge
from riverbank.model.statements import JudgeName
from riverbank.read.reader import Reader
from riverbank.retrieve.boundaries import Screen, find_breaches
from riverbank.retrieve.question import Question, read_question
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.ranking import Ranking, rank

_LONGEST_SEARCH = 200
# So many of the first search's pieces are shown again, since they may hold a part of the answer.
_KEPT = 5


def fit_for(judge: Judge, reader: Reader, ranking: Ranking) -> Callable[[Piece], bool]:
    """An LLM's words reach the user, so it reads nothing that a boundary refuses."""
    if judge.name is not JudgeName.LLM or not reader.pool.boundaries:
        return lambda _: True
    statements = reader.statements({piece.statement for piece in ranking.pieces if piece.statement})
    screen = Screen(find_breaches(reader, statements.values(), [hit.row for hit in ranking.hits]))
    return lambda piece: (
        not (
            screen.withholds_fragment(piece.hit.row.id)
            or (piece.statement and screen.withholds(statements[piece.statement]))
        )
    )


def searched_again(reader: Reader, question: Question, first: Ranking, words: str) -> Ranking:
    """Searches for the judge's words, alone and with the question. What the first search lacked comes early."""
    texts = words[:_LONGEST_SEARCH], f"{question.text} {words[:_LONGEST_SEARCH]}"
    return interleaved(first, [rank(reader, read_question(reader, text)) for text in texts], _KEPT)


def interleaved(first: Ranking, others: Sequence[Ranking], kept: int = 0) -> Ranking:
    """So many of the first's pieces are `kept` at the top. Then the others take turns, and the rest follow."""
    hits = {hit.row.id: hit for hit in first.hits}
    pieces = {piece.key: piece for piece in first.pieces}
    orders = []
    for ranking in others:
        for piece in ranking.pieces:
            hits.setdefault(piece.hit.row.id, piece.hit)
        orders.append([pieces.setdefault(piece.key, piece) for piece in ranking.pieces])
    merged = dict.fromkeys(filter(None, chain(first.pieces[:kept], *zip_longest(*orders), first.pieces)))
    return first._replace(hits=list(hits.values()), pieces=list(merged))
