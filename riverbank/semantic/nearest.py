"""Finds each statement's exact nearest neighbours, and recomputes only those that a change can affect."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from riverbank.errors import needs_extra
from riverbank.semantic.vectors import LENGTH

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np

NEIGHBOURS = 4
_ONE = LENGTH**2
_LEAST = int(0.38 * _ONE)
# Score bonuses: a conflict is likelier with a quantity of the same dimension, or with the opposite polarity.
_FOR_A_DIMENSION, _FOR_A_DENIAL = int(0.15 * _ONE), int(0.05 * _ONE)
_CELLS_AT_ONCE = 8_000_000


class Point(NamedTuple):
    """A statement's embedding. Points with the same `place` are never neighbours. Bit 0 of `traits` marks a denial.

    A restricted point is a neighbour only of other restricted ones.
    """

    statement: int
    vector: bytes
    traits: int
    place: int
    is_restricted: bool = False


class Neighbourhood(NamedTuple):
    """A statement's neighbours. Another statement must score at least `farthest` to join `others`."""

    others: list[int]
    farthest: int


class Space:
    """An exact nearest-neighbour index. The points must be sorted by id, which breaks ties."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._ids = [one.statement for one in points]
        self._rows = {one: at for at, one in enumerate(self._ids)}
        vectors = np.frombuffer(b"".join(one.vector for one in points), dtype=np.int8)
        self._vectors = vectors.reshape(len(points), -1 if points else 0).astype(np.float32)
        self._traits = np.array([one.traits for one in points], dtype=np.int32)
        self._places = np.array([one.place for one in points], dtype=np.int64)
        self._is_restricted = np.array([one.is_restricted for one in points], dtype=bool)

    def nearness(self, one: int, other: int) -> float:
        return float(self._vectors[self._rows[one]] @ self._vectors[self._rows[other]]) / _ONE

    def renew(self, kept: Mapping[int, Neighbourhood]) -> dict[int, Neighbourhood]:
        """Computes the neighbourhoods that are missing from `kept`, and recomputes those that a change affects."""
        new = [at for at, one in enumerate(self._ids) if one not in kept]
        farthest = np.array([kept[one].farthest if one in kept else 2 * _ONE for one in self._ids])
        reached = {self._rows[one] for one, own in kept.items() if not all(other in kept for other in own.others)}
        found = {}
        for row, scores in self._scores(new):
            found[self._ids[row]] = self._nearest(row, scores)
            if kept:
                joined = np.flatnonzero(scores >= farthest)
                reached.update((joined[self._is_restricted[joined]] if self._is_restricted[row] else joined).tolist())
        return found | {self._ids[row]: self._nearest(row, scores) for row, scores in self._scores(sorted(reached))}

    def _scores(self, rows: list[int]) -> Iterator[tuple[int, Any]]:
        step = max(1, _CELLS_AT_ONCE // max(1, len(self._ids)))
        for block in (rows[start : start + step] for start in range(0, len(rows), step)):
            for row, products in zip(block, self._vectors[block] @ self._vectors.T, strict=True):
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
        best = near[np.argsort(-scores[near], kind="stable")[:NEIGHBOURS]].tolist()
        return Neighbourhood(
            [self._ids[at] for at in best], int(scores[best[-1]]) if len(best) == NEIGHBOURS else _LEAST
        )
