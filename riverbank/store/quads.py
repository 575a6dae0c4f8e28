"""Bulk-loads reference data through temporary tables. The caller must hold the write lock."""

import struct
from collections.abc import Collection, Sequence

from psycopg import errors

from riverbank.model.terms import Term
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id
from riverbank.store.terms import TERM_COLUMNS, collision, term_row

_BINARY_START, _BINARY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_ROW = struct.Struct(">hiqiqiqiq")
_LEAST_FOR_NEW_INDEXES = 50_000


class QuadWriter:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._terms: list[tuple[object, ...]] = []
        self._count = 0
        self.names_records = False
        session.load.stage_load()

    def term(self, term: Term) -> int:
        if (identifier := term_id(term)) >= 0:
            self._terms.append(term_row(identifier, term))
        return identifier

    def add(self, rows: Sequence[tuple[int, int, int, int]]) -> None:
        self._flush_terms()
        pack = _ROW.pack
        with self._session.connection.cursor().copy(b"COPY new_quad FROM STDIN (FORMAT binary)") as stream:
            stream.write(
                b"".join([_BINARY_START, *[pack(4, 8, s, 8, p, 8, o, 8, g) for s, p, o, g in rows], _BINARY_END])
            )
        self._count += len(rows)

    def finish(self, graphs: Collection[int], *, replace: bool) -> tuple[int, int]:
        """Returns how many triples were added, and how many were removed before that."""
        session = self._session
        self._flush_terms()
        session.load.prepare_load()
        for one, other in session.load.colliding_terms():
            raise collision(one, other)
        session.load.add_new_terms()
        removed: int = session.load.empty_graphs(ids=list(graphs)) if replace else 0
        session.load.add_graphs(ids=list(graphs), names_records=self.names_records, replace=replace)
        is_large = self._count > max(_LEAST_FOR_NEW_INDEXES, session.load.estimated_quads() // 2)
        has_no_indexes = is_large and self._drop_indexes()
        added: int = session.load.add_new_quads()
        if has_no_indexes:
            session.load.index_quads()
        return added, removed

    def _drop_indexes(self) -> bool:
        """Drops the indexes unless that means waiting for a reader. Rebuilding is many times faster than updating."""
        try:
            with self._session.connection.transaction():
                self._session.load.drop_quad_indexes()
        except (errors.LockNotAvailable, errors.InsufficientPrivilege):
            return False
        return True

    def _flush_terms(self) -> None:
        self._session.copy("new_term", TERM_COLUMNS, self._terms)
        self._terms = []
