"""Wraps one transaction, with the named queries from sql/queries and batched writes."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

import psycopg
from psycopg import sql
from psycopg.rows import tuple_row

from riverbank.errors import TimeLimitError
from riverbank.store.queries.check import CheckQueries
from riverbank.store.queries.collections import CollectionsQueries
from riverbank.store.queries.fixes import FixesQueries
from riverbank.store.queries.forget import ForgetQueries
from riverbank.store.queries.guards import GuardsQueries
from riverbank.store.queries.history import HistoryQueries
from riverbank.store.queries.inference import InferenceQueries
from riverbank.store.queries.judging import JudgingQueries
from riverbank.store.queries.load import LoadQueries
from riverbank.store.queries.pages import PagesQueries
from riverbank.store.queries.questions import QuestionsQueries
from riverbank.store.queries.queue import QueueQueries
from riverbank.store.queries.read import ReadQueries
from riverbank.store.queries.readers import ReadersQueries
from riverbank.store.queries.recency import RecencyQueries
from riverbank.store.queries.requests import RequestsQueries
from riverbank.store.queries.rewordings import RewordingsQueries
from riverbank.store.queries.search import SearchQueries
from riverbank.store.queries.semantic import SemanticQueries
from riverbank.store.queries.settle import SettleQueries
from riverbank.store.queries.source_readers import SourceReadersQueries
from riverbank.store.queries.sources import SourcesQueries
from riverbank.store.queries.statements import StatementsQueries
from riverbank.store.queries.store import StoreQueries
from riverbank.store.queries.upkeep import UpkeepQueries
from riverbank.store.queries.verdicts import VerdictsQueries


@dataclass
class _Runner:
    connection: psycopg.Connection[Any]
    keeps_plans: bool
    deadline: float | None = None

    def __call__(
        self, statement: bytes, parameters: Mapping[str, object], *, binary: bool = False
    ) -> list[tuple[Any, ...]]:
        if self.deadline and time.monotonic() > self.deadline:
            raise TimeLimitError("The time is up.")
        cursor = self.connection.cursor(row_factory=tuple_row, binary=binary)
        cursor.execute(statement, parameters, prepare=self.keeps_plans)
        return [] if cursor.rownumber is None else cursor.fetchall()


class Session:
    """One transaction. It has a group of queries for each file in sql/queries."""

    def __init__(self, connection: psycopg.Connection[Any], *, keeps_plans: bool = False, unsent: str = "") -> None:
        self.connection, self.unsent = connection, unsent
        self.as_of: datetime | None = None
        # The reader's groups, while the transaction is behind the views of sql/reader_views.sql.
        self.groups: frozenset[str] | None = None
        self.temporary_views: list[str] = []
        self._runner = run = _Runner(connection, keeps_plans)
        self.check = CheckQueries(run)
        self.collections = CollectionsQueries(run)
        self.fixes = FixesQueries(run)
        self.forget = ForgetQueries(run)
        self.guards = GuardsQueries(run)
        self.source_readers = SourceReadersQueries(run)
        self.history = HistoryQueries(run)
        self.inference = InferenceQueries(run)
        self.judging = JudgingQueries(run)
        self.load = LoadQueries(run)
        self.pages = PagesQueries(run)
        self.questions = QuestionsQueries(run)
        self.queue = QueueQueries(run)
        self.read = ReadQueries(run)
        self.readers = ReadersQueries(run)
        self.recency = RecencyQueries(run)
        self.requests = RequestsQueries(run)
        self.rewordings = RewordingsQueries(run)
        self.search = SearchQueries(run)
        self.semantic = SemanticQueries(partial(run, binary=True))  # as text, a vector is twice as long
        self.settle = SettleQueries(run)
        self.sources = SourcesQueries(run)
        self.statements = StatementsQueries(run)
        self.store = StoreQueries(run)
        self.upkeep = UpkeepQueries(run)
        self.verdicts = VerdictsQueries(run)

    def begin(self) -> None:
        """Sends the statements that open the transaction, if they have not been sent."""
        if self.unsent:
            self.connection.execute(self.unsent.encode())
            self.unsent = ""

    def begin_with(self, statement: bytes, parameters: Mapping[str, object]) -> list[tuple[Any, ...]]:
        """Runs a query in the same round trip as the statements that open the transaction, which are still unsent."""
        cursor = psycopg.ClientCursor(self.connection, row_factory=tuple_row)
        opening, self.unsent = self.unsent, ""
        return cursor.execute(f"{opening};\n".encode() + statement, parameters).set_result(-1).fetchall()

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """The queries inside raise TimeLimitError once the time is up."""
        self._runner.deadline = time.monotonic() + seconds
        self.connection.execute(f"SET LOCAL statement_timeout = {math.ceil(seconds * 1000)}".encode())
        yield
        self._runner.deadline = None
        self.connection.execute("SET LOCAL statement_timeout TO DEFAULT")

    def copy(self, table: str, columns: Sequence[str], rows: Sequence[Iterable[object]]) -> None:
        if rows:
            names = sql.SQL(", ").join(map(sql.Identifier, columns))
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table), names)
            with self.connection.cursor().copy(statement) as stream:
                for row in rows:
                    stream.write_row(tuple(row))

    def replace(self, table: str, wanted: Set[Any], stored: Set[Any]) -> None:
        """Replaces `stored` with `wanted`, writing only the difference. Each row is a named tuple with an `id`."""
        if gone := [row.id for row in stored - wanted]:
            self.connection.execute(sql.SQL("DELETE FROM {} WHERE id = ANY (%s)").format(sql.Identifier(table)), [gone])
        self.insert(table, list(wanted - stored))

    def insert(self, table: str, rows: Sequence[Any]) -> None:
        """Copies named tuples whose fields are the table's columns."""
        if rows:
            self.copy(table, rows[0]._fields, rows)
