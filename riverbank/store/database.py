"""Connections and transactions. The driver's errors become ours here, and nowhere else."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, cast

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus
from sqlalchemy import Engine, create_engine
from sqlalchemy.exc import SQLAlchemyError

from riverbank.defaults import CONNECTIONS
from riverbank.errors import StoreError, TimeLimitError
from riverbank.store.address import Address
from riverbank.store.migrations import FORMAT, migrate, stored_format
from riverbank.store.session import Session

# The statistics of a table that this transaction fills are stale, and make a plan look worth compiling.
_SET_UP = "SET LOCAL search_path = riverbank, pg_catalog; SET LOCAL jit = off"
_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SET_UP}"
_LOOK_UP = f"{_READ}; SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan"
_SAVE = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_UP}"
# Settling reaches its rows by id. Under LIMIT 1 the planner would rather scan, and hope to be lucky.
_WRITE = f"{_SAVE}; SET LOCAL enable_seqscan = off; SELECT pg_advisory_xact_lock(hashtext('riverbank'))"


_REFUSALS = (psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction)


class Database:
    """Safe to share between threads, and to use after a fork: each transaction has a connection to itself."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._process = os.getpid()
        self._engine = address.engine or create_engine(
            "postgresql+psycopg://",
            creator=address.connect,
            pool_pre_ping=True,
            pool_size=CONNECTIONS,
            max_overflow=-1,
            pool_use_lifo=True,
            use_native_hstore=False,
        )
        try:
            with self.read() as session:
                current = stored_format(session) == FORMAT
            if not current:
                with self.upgrading() as session:
                    migrate(session)
        except BaseException:
            self.close()
            raise

    @property
    def url(self) -> str:
        """For another program. It starts a private server that has stopped."""
        while cluster := self.address.cluster:
            cluster.connect().close()
            if url := cluster.url():
                return url
        return self.address.url

    def read(self) -> AbstractContextManager[Session]:
        """One snapshot, in which every change to a source is whole or absent."""
        return self._transaction(_READ)

    def look_up(self) -> AbstractContextManager[Session]:
        """A snapshot for many small queries by index, which would take longer to plan than to run."""
        return self._transaction(_LOOK_UP)

    def write(self) -> AbstractContextManager[Session]:
        """Writers take turns."""
        return self._transaction(_WRITE)

    @contextmanager
    def upgrading(self) -> Iterator[Session]:
        """A write that a store needs before it can be read. A role that may not make it is told who may."""
        try:
            with self.write() as session:
                yield session
        except StoreError as error:
            if not isinstance(error.__cause__, _REFUSALS):
                raise
            with self.read() as session:
                owners = session.store.store_owner()
            if not owners:
                raise
            raise StoreError(
                f"The store at {self.address.shown} is from an older riverbank, and this role may not upgrade it. "
                f"Its owner, the role {owners[0]}, has to open it once with this release, as `riverbank status` does."
            ) from error

    def save(self) -> AbstractContextManager[Session]:
        """For a write that depends on nothing else in the store, and so need not wait its turn."""
        return self._transaction(_SAVE)

    def rewrite(self) -> None:
        """Writes every table afresh, so that its files no longer hold deleted rows."""
        with self._transaction("") as session:
            for name in session.store.tables():
                session.connection.execute(
                    sql.SQL("VACUUM (FULL, ANALYZE) {}").format(sql.Identifier("riverbank", name))
                )

    def tidy(self, *tables: str) -> None:
        """After a bulk write: without fresh statistics, joins are planned badly."""
        names = sql.SQL(", ").join(sql.Identifier("riverbank", name) for name in tables)
        with self._transaction("") as session:
            session.connection.execute(sql.SQL("VACUUM (ANALYZE, TRUNCATE false) {}").format(names))

    def close(self) -> None:
        """A caller's Engine is left open."""
        if self.address.engine is None:
            self.drop_idle_connections()

    def drop_idle_connections(self) -> None:
        self._engine_of_this_process().dispose()

    def _engine_of_this_process(self) -> Engine:
        """After a fork, the parent's connections are neither used nor closed."""
        if self._process != os.getpid():
            self._engine.dispose(close=False)
            self._process = os.getpid()
        return self._engine

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Session]:
        try:
            with self._connection() as connection:
                connection.execute(opening.encode())
                yield Session(connection, keeps_plans=opening is _LOOK_UP)
                connection.commit()
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            kind = TimeLimitError if isinstance(error, psycopg.errors.QueryCanceled) else StoreError
            raise kind(f"PostgreSQL at {self.address.shown}: {cause}") from error
        except SQLAlchemyError as error:
            raise StoreError(f"PostgreSQL at {self.address.shown}: {str(error).splitlines()[0]}") from error

    @contextmanager
    def _connection(self) -> Iterator[psycopg.Connection[Any]]:
        """It goes back to the pool as it came. One that is left in a transaction is closed, which rolls that back."""
        with closing(self._engine_of_this_process().raw_connection()) as pooled:
            connection = cast(psycopg.Connection[Any], pooled.driver_connection)
            settings = connection.autocommit, connection.prepare_threshold
            try:
                connection.autocommit = True
                # A plan made for one array of ids is wrong for the next, so none is kept unless that is asked for.
                connection.prepare_threshold = None if connection.prepare_threshold is None else sys.maxsize
                yield connection
            finally:
                if connection.info.transaction_status is TransactionStatus.IDLE:
                    connection.autocommit, connection.prepare_threshold = settings
                else:
                    pooled.invalidate()
