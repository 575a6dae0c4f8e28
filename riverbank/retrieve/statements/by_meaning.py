"""Finds the statements whose embeddings are nearest to a question's, in a store that was compiled with --semantic."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from riverbank.compiler.judging.embeddings import COMPARABLE
from riverbank.read.focus import Focus
from riverbank.read.reader import Reader
from riverbank.retrieve.statements.overlap import Features
from riverbank.retrieve.statements.pieces import Piece
from riverbank.semantic.index import Index, highest
from riverbank.semantic.vectors import LENGTH, as_matrix, embed_statements
from riverbank.store.vector_index import read_index

_NEAREST = 16
# A reader's statements are sought among this many of the nearest, then among twice as many more, and so on.
_FIRST_TRIED = 256


def _index_of(reader: Reader) -> Index:
    for settings in COMPARABLE:
        if index := read_index(reader.session, settings):
            break
    return index


def _first_seen(reader: Reader, index: Index, cosines: Any) -> list[int]:
    """The nearest statements that the reader may read."""
    if reader.session.groups is None:
        return list(index.ids[highest(cosines, _NEAREST)].tolist())
    found: list[int] = []
    start, step = 0, _FIRST_TRIED
    while start < len(index) and len(found) < _NEAREST:
        tried = index.ids[highest(cosines, start + step)[start:]].tolist()
        found += reader.session.semantic.first_seen(ids=tried, most=_NEAREST - len(found))
        start, step = start + step, 2 * step
    return found


class Nearness:
    """The cosine of each statement with a text. `fragments` hold the nearest statements."""

    def __init__(self, reader: Reader, text: str) -> None:
        index, search = _index_of(reader), reader.session.search
        self._index = index
        self._cosines = index.products(as_matrix(embed_statements([(text, "")])))[0] / LENGTH**2
        if reader.within:
            nearest = sorted(
                set(search.statements_of_sources(ids=reader.within)), key=lambda one: (-self._of(one), one)
            )
        else:
            nearest = _first_seen(reader, index, self._cosines)
        focus = (reader.focus or Focus()).for_search
        self.fragments = set(search.fragments_of_statements(ids=nearest[:_NEAREST], within=reader.within, **focus))

    def features(self, pieces: list[Piece]) -> Iterator[Features]:
        """The pieces must be in the order of their fragments."""
        for _, own in groupby(pieces, lambda piece: piece.hit.row.id):
            cosines = [self._of(piece.statement) for piece in own]
            best = max(cosines)
            for before, cosine, after in zip([0, *cosines], cosines, [*cosines[1:], 0], strict=False):
                yield {"cosine": cosine, "cosine before": before, "cosine after": after, "best cosine": best}

    def _of(self, statement: int | None) -> float:
        """0 for text that has no embedding."""
        row = None if statement is None else self._index.row(statement)
        return 0.0 if row is None else float(self._cosines[row])
