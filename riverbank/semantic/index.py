"""Holds the vectors of a store's statements, in the blocks in which they were read, and compares others with them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from riverbank.errors import needs_extra

with needs_extra("local", "Comparing statements by meaning"):
    import numpy as np

# What a block says of each statement, as the SQL function `block_contents` writes it. Bit 0 of `traits` marks a denial.
# The last three fields are those of its stored neighbourhood, if it has one.
POINT = np.dtype(
    [("statement", ">i8"), ("traits", ">i4"), ("place", ">i8"), ("is_restricted", "?"), ("farthest", ">i4")]
)
# The vectors stay bytes, and about this many at a time become floats, which fit in the processor's cache.
_ROWS_AT_ONCE = 512
_PRODUCTS_AT_ONCE = 16_000_000


class Block(NamedTuple):
    points: bytes
    vectors: bytes


class Index:
    """The blocks, and the statements in each, are in the order of their ids. A statement's row is its place in that."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.points = np.frombuffer(b"".join(block.points for block in blocks), POINT)
        self.ids = self.points["statement"].astype(np.int64)
        self._blocks = [
            np.frombuffer(block.vectors, np.int8).reshape(len(block.points) // POINT.itemsize, -1)
            for block in blocks
            if block.points
        ]
        self._starts = np.cumsum([0, *map(len, self._blocks)])

    def __len__(self) -> int:
        return len(self.ids)

    def row(self, statement: int) -> int | None:
        row = int(self.ids.searchsorted(statement))
        return row if row < len(self) and self.ids[row] == statement else None

    def rows(self, statements: Iterable[int]) -> dict[int, int]:
        """The row of each of the statements that it has."""
        return {statement: row for statement in statements if (row := self.row(statement)) is not None}

    def vectors(self, rows: Sequence[int]) -> Any:
        blocks = self._starts.searchsorted(rows, "right") - 1
        found = [self._blocks[block][row - self._starts[block]] for row, block in zip(rows, blocks, strict=True)]
        return np.array(found, np.float32)

    def products(self, vectors: Any) -> Any:
        """The dot products of each of the vectors with all the rows. They are exact, as the components are bytes."""
        products = np.empty((len(vectors), len(self)), np.float32)
        step = 1 + _ROWS_AT_ONCE * len(self._blocks) // max(len(self), 1)
        for first in range(0, len(self._blocks), step):
            part, start = np.concatenate(self._blocks[first : first + step], dtype=np.float32), self._starts[first]
            np.matmul(vectors, part.T, out=products[:, start : start + len(part)])
        return products

    def products_of_rows(self, rows: Sequence[int]) -> Iterator[Any]:
        step = max(1, _PRODUCTS_AT_ONCE // max(len(self), 1))
        for start in range(0, len(rows), step):
            yield from self.products(self.vectors(rows[start : start + step]))


def highest(scores: Any, most: int) -> Any:
    """The positions of the highest scores, the highest first. Ties go to the first, and minus infinity is left out."""
    least = np.partition(scores, -most)[-most] if len(scores) > most else -np.inf
    best = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return best[np.argsort(-scores[best], kind="stable")[:most]]
