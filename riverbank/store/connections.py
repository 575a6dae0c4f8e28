"""Pools the connections that riverbank opens itself."""

import os
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Protocol

import psycopg
from psycopg.pq import TransactionStatus

from riverbank.defaults import CONNECTIONS

Connection = psycopg.Connection[Any]
# A query plan for one array of ids is wrong for the next, so statements are prepared only on request.
PREPARE_ON_REQUEST = sys.maxsize
# A connection that was used this recently is taken to be alive, which saves a round trip.
_TRUSTED_SECONDS = 1.0


class Connections(Protocol):
    def borrow(self, *, may_prepare: bool) -> AbstractContextManager[Connection]:
        """Lends a connection in autocommit mode. One that is left in a transaction is closed, which rolls back."""

    def drop_idle(self) -> None: ...

    def close(self) -> None: ...


class ConnectionPool:
    """Opens as many connections as are asked for at once, and keeps some for later, the last used first.

    It has no thread and no lock, so it works on both sides of a fork. SQLAlchemy's pool does the same, but importing
    it takes longer than a command's work.
    """

    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self._process = os.getpid()
        # Each with the time at which it was returned.
        self._idle: list[tuple[Connection, float]] = []

    @contextmanager
    def borrow(self, *, may_prepare: bool) -> Iterator[Connection]:
        idle, process = self._idle_in_this_process(), os.getpid()
        connection = _take_live(idle) or self._connect()
        try:
            connection.prepare_threshold = PREPARE_ON_REQUEST if may_prepare else None
            yield connection
        finally:
            if process == os.getpid():
                is_reusable = connection.info.transaction_status is TransactionStatus.IDLE
                if is_reusable and idle is self._idle and len(idle) < CONNECTIONS:
                    idle.append((connection, time.monotonic()))
                else:
                    connection.close()

    def drop_idle(self) -> None:
        """The connections that are now lent are closed when they come back."""
        idle, self._idle = self._idle_in_this_process(), []
        with suppress(IndexError):
            while True:
                idle.pop()[0].close()

    def close(self) -> None:
        self.drop_idle()

    def _idle_in_this_process(self) -> list[tuple[Connection, float]]:
        """After a fork, the parent's connections are neither used nor closed."""
        if self._process != os.getpid():
            self._idle = []
            self._process = os.getpid()
        return self._idle


def _take_live(idle: list[tuple[Connection, float]]) -> Connection | None:
    while True:
        try:
            connection, returned_at = idle.pop()
        except IndexError:
            return None
        if _is_alive(connection, time.monotonic() - returned_at):
            return connection
        connection.close()


def _is_alive(connection: Connection, idle_seconds: float) -> bool:
    """Pings a connection that has been idle for a while, or to which the server has written, as it does on closing."""
    try:
        waiting = select.poll()
        waiting.register(connection.fileno(), select.POLLIN)
        if idle_seconds > _TRUSTED_SECONDS or waiting.poll(0):
            connection.execute("", prepare=False)
    except psycopg.OperationalError:
        return False
    return True
