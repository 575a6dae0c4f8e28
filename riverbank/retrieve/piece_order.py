"""Chooses the order in which ranked pieces are added to a context."""

from collections.abc import Iterator
from itertools import chain, islice

from riverbank.judge.interface import Fit
from riverbank.model.statements import Form
from riverbank.retrieve.boundaries import Screen
from riverbank.retrieve.retrieval import Retrieved
from riverbank.retrieve.statements.pieces import Piece
from riverbank.retrieve.statements.ranking import Ranking

# A piece that scores this far below the best opens no passage, and only fills out one that is already open.
_FAR_BELOW, _FAR_BELOW_AN_ANSWER = 9.0, 6.0
_ON_THE_WAY, _INTRODUCED, _BEFORE_LISTS, _BETWEEN_LISTS = 5, 3, 8, 3


def in_order_of_need(found: Retrieved, search: Ranking, screen: Screen) -> Iterator[list[Piece]]:
    """Yields groups of one search's pieces, each of which must be shown together or not at all.

    Where something is withheld, the choice doesn't depend on how well that answers, which would confirm a guess.
    """
    # Front matter is shown only where it is what the question is about.
    ranked = [one for one in search.pieces if one.form is not Form.FIELD or one in found.by_statements.pieces]
    is_answered = bool(found.answering.parts) or found.by_statements.fit is Fit.SURE
    on_the_way = _on_the_way(found, ranked)
    if screen.withholds_any:
        ranked = [one for one in ranked if not screen.withholds_fragment(one.hit.row.id)]
        is_answered, on_the_way = False, iter(())
    near = [
        one for one in ranked if one.score > ranked[0].score - (_FAR_BELOW_AN_ANSWER if is_answered else _FAR_BELOW)
    ]
    opened = {one.hit.row.id for one in near}
    rest = (one for one in ranked[len(near) :] if one.hit.row.id in opened or found.is_narrowed)
    members = chain(near[:_BEFORE_LISTS], *search.outlines)
    if search.asks_for_a_list:
        members = chain(*search.outlines[:1], near[:_BETWEEN_LISTS], *search.outlines[1:])
    answer = found.by_statements.pieces
    first = answer[:1] if search.asks_for_a_list and search.outlines and not is_answered else answer
    for piece in chain(first, on_the_way, members, answer, near, rest):
        is_a_label = piece.statement is None and piece.text.endswith(":") and not piece.is_code
        if not is_a_label or piece.after:
            introduced = list(islice(piece.introduced(), _INTRODUCED))
            group = [*filter(None, [piece.antecedent]), piece, *introduced[:1]]
            yield from (group, *([one] for one in introduced[1:]), *([[piece]] * (len(group) > 1 and not is_a_label)))


def _on_the_way(found: Retrieved, ranked: list[Piece]) -> Iterator[Piece]:
    """For a question that follows relations from a name, the pieces that lead from one fragment to the next."""
    if found.follows_relations:
        for hit in found.on_the_way[:_ON_THE_WAY]:
            own = [one for one in ranked if one.hit is hit]
            yield from [one for one in own if any(name in one.text for name in hit.bridges)][:1] or own[:1]
