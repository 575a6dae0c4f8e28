"""Finds the statements whose embeddings are nearest to a question's, in a store that was compiled with --semantic."""

from typing import Any, NamedTuple

from riverbank.compiler.judging.embeddings import COMPARABLE
from riverbank.read.focus import Focus
from riverbank.read.reader import Reader
from riverbank.retrieve.statements.overlap import Features
from riverbank.retrieve.statements.pieces import Piece
from riverbank.semantic.vectors import LENGTH, as_matrix, embed_statements

_NEAREST = 16
# A reader's statements are sought among this many of the nearest, then among twice as many more, and so on.
_FIRST_TRIED = 256


class _Index(NamedTuple):
    key: tuple[str, int]
    ids: list[int]
    rows: dict[int, int]
    vectors: Any


# The vectors of the store that was last asked. An id and the settings determine a vector, so this never goes stale.
# It has hidden statements too, as it serves every reader.
_LAST: list[_Index] = []


def _index_of(reader: Reader) -> _Index:
    for settings in COMPARABLE:
        if fingerprint := reader.session.semantic.vectors_fingerprint(settings=settings):
            break
    key = settings, fingerprint
    if index := next((last for last in _LAST if last.key == key), None):
        return index
    rows = reader.session.semantic.vectors(settings=settings)
    ids = [one for one, _ in rows]
    index = _Index(key, ids, {one: at for at, one in enumerate(ids)}, as_matrix([one for _, one in rows]))
    _LAST[:] = [index]
    return index


def _first_seen(reader: Reader, index: _Index, order: Any) -> list[int]:
    """The nearest statements that the reader may read. `order` has the index's rows, the nearest first."""
    if reader.session.groups is None:
        return [index.ids[at] for at in order[:_NEAREST]]
    found: list[int] = []
    start, step = 0, _FIRST_TRIED
    while start < len(order) and len(found) < _NEAREST:
        tried = [index.ids[at] for at in order[start : start + step].tolist()]
        found += reader.session.semantic.first_seen(ids=tried, most=_NEAREST - len(found))
        start, step = start + step, 2 * step
    return found


class Nearness:
    """The cosine of each statement with a text. `fragments` hold the nearest statements."""

    def __init__(self, reader: Reader, text: str) -> None:
        index, search = _index_of(reader), reader.session.search
        self._rows = index.rows
        self._cosines = index.vectors @ as_matrix(embed_statements([(text, "")]))[0] / LENGTH**2
        if reader.within:
            nearest = sorted(
                set(search.statements_of_sources(ids=reader.within)), key=lambda one: (-self._of(one), one)
            )
        else:
            nearest = _first_seen(reader, index, (-self._cosines).argsort(kind="stable"))
        focus = (reader.focus or Focus()).for_search
        self.fragments = set(search.fragments_of_statements(ids=nearest[:_NEAREST], within=reader.within, **focus))

    def features(self, piece: Piece) -> Features:
        near = {"cosine": piece, "cosine before": piece.before, "cosine after": piece.after}
        return {name: self._of(one.statement if one else None) for name, one in near.items()}

    def _of(self, statement: int | None) -> float:
        """0 for text that has no embedding."""
        return float(self._cosines[self._rows[statement]]) if statement in self._rows else 0.0
