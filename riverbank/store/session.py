"""One transaction: named queries from sql/queries, and batched writes."""

import math
import re
import time
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from functools import cache
from typing import Any

import psycopg
from psycopg import sql

from riverbank.errors import TimeLimitError
from riverbank.resources import SQL


@cache
def _queries() -> dict[str, bytes]:
    """Each query starts with a line `-- name --`."""
    queries = {}
    for path in (SQL / "queries").glob("*.sql"):
        parts = re.split(r"^-- (\w+) --\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        queries.update({name: text.encode() for name, text in zip(parts[1::2], parts[2::2], strict=True)})
    return queries


def int_array(numbers: Iterable[int]) -> str:
    """The text of an array, which is many times quicker to send than a list."""
    return f"{{{','.join(map(str, numbers))}}}"


def _parameter(value: object) -> object:
    if not isinstance(value, set | frozenset | list | tuple | dict):
        return value
    if all(type(item) is int for item in value):
        return int_array(value)
    return list(value)


class Session:
    def __init__(self, connection: psycopg.Connection[Any], *, keeps_plans: bool = False) -> None:
        self.connection, self.keeps_plans = connection, keeps_plans
        self._deadline: float | None = None

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """The queries inside raise TimeLimitError once the time is up."""
        self._deadline = time.monotonic() + seconds
        self.connection.execute(f"SET LOCAL statement_timeout = {math.ceil(seconds * 1000)}".encode())
        yield
        self._deadline = None
        self.connection.execute("SET LOCAL statement_timeout TO DEFAULT")

    def rows(self, query: str, /, **parameters: object) -> list[Any]:
        """Runs a named query. Its rows are named tuples, and a dict among the parameters stands for its keys."""
        if self._deadline and time.monotonic() > self._deadline:
            raise TimeLimitError("The time is up.")
        given = {name: _parameter(value) for name, value in parameters.items()}
        cursor = self.connection.execute(_queries()[query], given, prepare=self.keeps_plans)
        return cursor.fetchall() if cursor.description else []

    def column(self, query: str, /, **parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, **parameters)]

    def update(self, query: str, rows: Sequence[Sequence[object]], /, **parameters: object) -> list[Any]:
        """Runs a named query that unnests the rows' columns, which it calls c0, c1 and so on."""
        columns = {f"c{index}": column for index, column in enumerate(zip(*rows, strict=True))}
        return self.rows(query, **columns, **parameters) if rows else []

    def copy(self, table: str, columns: Sequence[str], rows: Sequence[Iterable[object]]) -> None:
        if rows:
            names = sql.SQL(", ").join(map(sql.Identifier, columns))
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table), names)
            with self.connection.cursor().copy(statement) as stream:
                for row in rows:
                    stream.write_row(tuple(row))

    def replace(self, table: str, wanted: Set[Any], stored: Set[Any]) -> None:
        """Leaves alone the stored rows that are wanted. Each is a named tuple with an `id`."""
        if gone := [row.id for row in stored - wanted]:
            self.connection.execute(sql.SQL("DELETE FROM {} WHERE id = ANY (%s)").format(sql.Identifier(table)), [gone])
        self.insert(table, list(wanted - stored))

    def insert(self, table: str, rows: Sequence[Any]) -> None:
        """Copies named tuples whose fields are the table's columns."""
        if rows:
            self.copy(table, rows[0]._fields, rows)
