"""Finds each statement's exact nearest neighbours, and recomputes only those that a change can affect."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from riverbank.errors import needs_extra
from riverbank.semantic.index import Index, highest
from riverbank.semantic.vectors import LENGTH

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np

NEIGHBOURS = 4
_ONE = LENGTH**2
_LEAST = int(0.38 * _ONE)
# Score bonuses: a conflict is likelier with a quantity of the same dimension, or with the opposite polarity.
_FOR_A_DIMENSION, _FOR_A_DENIAL = int(0.15 * _ONE), int(0.05 * _ONE)


class Place(NamedTuple):
    """Statements with the same `key` are never neighbours. A restricted one is a neighbour only of restricted ones."""

    key: int
    is_restricted: bool = False


class Neighbourhood(NamedTuple):
    """A statement's neighbours. Another statement must score at least `farthest` to join `others`."""

    place: Place
    others: list[int]
    farthest: int


class Space:
    """Searches an index exhaustively. Ties go to the lower id."""

    def __init__(self, index: Index, moved: Mapping[int, Place]) -> None:
        """`moved` has the place of each statement that is new, or is no longer where the index says."""
        self._index, self._moved = index, list(index.rows(moved).values())
        self._traits, self._farthest = (index.points[name].astype(np.int32) for name in ("traits", "farthest"))
        self._places, self._is_restricted = index.points["place"].astype(np.int64), index.points["is_restricted"].copy()
        for row, place in zip(self._moved, moved.values(), strict=True):
            self._places[row], self._is_restricted[row] = place

    def nearness(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """The cosine of each pair."""
        rows = self._index.rows(statement for pair in pairs for statement in pair)
        vectors = dict(zip(rows, self._index.vectors(list(rows.values())), strict=True))
        return [float(vectors[left] @ vectors[right]) / _ONE for left, right in pairs]

    def renew(self, bereft: Iterable[int] = ()) -> dict[int, Neighbourhood]:
        """Finds the neighbourhoods of the moved statements, and of those that they join.

        `bereft` are the statements with a neighbour that has moved or gone, whose neighbourhoods are found again too.
        """
        is_reached = np.zeros(len(self._index), dtype=bool)
        is_reached[list(self._index.rows(bereft).values())] = True
        found = {}
        for row, scores in self._scores(self._moved):
            found[row] = self._nearest(row, scores)
            if len(self._moved) < len(self._index):
                is_reached |= (scores >= self._farthest) & (self._is_restricted >= self._is_restricted[row])
        is_reached[self._moved] = False
        found |= {row: self._nearest(row, scores) for row, scores in self._scores(np.flatnonzero(is_reached).tolist())}
        return {int(self._index.ids[row]): neighbourhood for row, neighbourhood in found.items()}

    def _scores(self, rows: list[int]) -> Iterator[tuple[int, Any]]:
        for row, products in zip(rows, self._index.products_of_rows(rows), strict=True):
            near = np.flatnonzero(products >= _LEAST)
            near = near[self._places[near] != self._places[row]]
            ours, theirs = self._traits[row], self._traits[near]
            scores = np.zeros(len(products), dtype=np.int32)
            scores[near] = (
                products[near] + _FOR_A_DIMENSION * (ours & theirs > 1) + _FOR_A_DENIAL * ((ours ^ theirs) & 1)
            )
            yield row, scores

    def _nearest(self, row: int, scores: Any) -> Neighbourhood:
        near = np.flatnonzero(scores)
        if not self._is_restricted[row]:
            near = near[~self._is_restricted[near]]
        best = near[highest(scores[near], NEIGHBOURS)]
        farthest = int(scores[best[-1]]) if len(best) == NEIGHBOURS else _LEAST
        place = Place(int(self._places[row]), bool(self._is_restricted[row]))
        return Neighbourhood(place, self._index.ids[best].tolist(), farthest)
