"""Borrows the connections of a caller's SQLAlchemy Engine."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import cast
from urllib.parse import quote, urlencode

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from riverbank.errors import StoreError
from riverbank.store.connection_errors import unreachable, without_password
from riverbank.store.connections import PREPARE_ON_REQUEST, Connection


class CallersEngine:
    def __init__(self, engine: Engine) -> None:
        if not isinstance(engine, Engine):
            raise StoreError(
                "A store is named by a postgresql:// URL, a folder or a synchronous SQLAlchemy Engine, and this is "
                f"of the type {type(engine).__name__}."
            )
        if (engine.name, engine.driver, engine.dialect.is_async) != ("postgresql", "psycopg", False):
            raise StoreError(
                "riverbank needs a synchronous Engine for postgresql+psycopg://, and not for "
                f"{engine.url.drivername}://. Make one, or give a postgresql:// URL."
            )
        self._engine, self._process = engine, os.getpid()
        self.url = self._live_url()

    def _live_url(self) -> str:
        """Builds a URL for other processes from a live connection, as an Engine may not connect by its own URL."""
        try:
            with closing(self._engine.raw_connection()) as pooled:
                info = cast(Connection, pooled.driver_connection).info
                if info.encoding != "utf-8":
                    raise StoreError(
                        f"The Engine's client encoding is {info.encoding}. Set its client_encoding to utf8."
                    )
                options = info.get_parameters() | ({"password": info.password} if info.password else {})
        except (psycopg.Error, SQLAlchemyError) as error:
            raise unreachable(without_password(str(self._engine.url)), error, "the Engine") from None
        if options.get("sslcertmode") == "allow":  # libpq's default, which a pg_dump from before 16 would refuse
            del options["sslcertmode"]
        return f"postgresql:///?{urlencode(options, quote_via=quote)}"

    @contextmanager
    def borrow(self, *, may_prepare: bool) -> Iterator[Connection]:
        """The connection gets its settings back. If the caller has turned prepared statements off, they stay off."""
        try:
            pooled = self._engine_of_this_process().raw_connection()
        except SQLAlchemyError as error:
            raise StoreError(f"PostgreSQL at {without_password(self.url)}: {str(error).splitlines()[0]}") from error
        with closing(pooled):
            connection = cast(Connection, pooled.driver_connection)
            autocommit, threshold = connection.autocommit, connection.prepare_threshold
            try:
                connection.autocommit = True
                connection.prepare_threshold = PREPARE_ON_REQUEST if may_prepare and threshold is not None else None
                yield connection
            finally:
                if connection.info.transaction_status is TransactionStatus.IDLE:
                    connection.autocommit, connection.prepare_threshold = autocommit, threshold
                else:
                    pooled.invalidate()

    def drop_idle(self) -> None:
        self._engine_of_this_process().dispose()

    def close(self) -> None:
        """The Engine is the caller's to close."""

    def _engine_of_this_process(self) -> Engine:
        """After a fork, the parent's connections are neither used nor closed."""
        if self._process != os.getpid():
            self._engine.dispose(close=False)
            self._process = os.getpid()
        return self._engine
