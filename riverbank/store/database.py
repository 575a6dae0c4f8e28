"""Connections and transactions. The driver's errors become ours here, and nowhere else."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import namedtuple_row

from riverbank.defaults import CONNECTIONS
from riverbank.errors import StoreError, TimeLimitError
from riverbank.store.cluster.server import DEFAULT_FOLDER, Cluster
from riverbank.store.migrations import FORMAT, migrate, stored_format
from riverbank.store.session import Session

_URL = re.compile(r"postgres(?:ql)?://")
_NOT_A_FOLDER = re.compile(r"[a-z][\w+.-]*:/|(?:postgres(?:ql)?|jdbc):|.*\b(?:host|dbname|password)=", re.IGNORECASE)
_PASSWORD = re.compile(r"(://[^:/@]*:).*(?=@)|(password=)[^&\s]*", re.IGNORECASE)

# The statistics of a table that this transaction fills are stale, and make a plan look worth compiling.
_SET_UP = "SET LOCAL search_path = riverbank, pg_catalog; SET LOCAL jit = off"
_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SET_UP}"
_LOOK_UP = f"{_READ}; SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan"
_SAVE = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_UP}"
# Settling reaches its rows by id. Under LIMIT 1 the planner would rather scan, and hope to be lucky.
_WRITE = f"{_SAVE}; SET LOCAL enable_seqscan = off; SELECT pg_advisory_xact_lock(hashtext('riverbank'))"


_REFUSALS = (psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction)


class Address:
    """Where a store is: a server's URL, or the folder of a private cluster."""

    def __init__(self, given: str | os.PathLike[str] | None = None) -> None:
        text = os.fspath(given or os.environ.get("RIVERBANK_DB") or DEFAULT_FOLDER)
        self.shown = _PASSWORD.sub(lambda found: f"{found[1] or found[2]}***", text)
        self.url = text if _URL.match(text) else ""
        if not self.url and _NOT_A_FOLDER.match(text):
            raise StoreError(f"--db takes a postgresql:// URL or a folder, and {self.shown} is neither.")
        self.cluster = None if self.url else Cluster(Path(os.path.expanduser(text)))  # noqa: PTH111
        try:
            self._options = conninfo_to_dict(self.url)
            # An @ in a password ends it early, and the rest would show in a message about the host.
            if "@" in str(self._options.get("host", ""))[1:]:
                raise ValueError
        except (psycopg.Error, ValueError):
            raise StoreError(
                f"{self.shown} is not a valid URL. Write postgresql://user:password@host:port/database, "
                "with any @, / or % in the password percent-encoded."
            ) from None

    def connect(self) -> psycopg.Connection[Any]:
        if self.cluster:
            return self.cluster.connect()
        patient = "connect_timeout" in self._options or "PGCONNECT_TIMEOUT" in os.environ
        options: dict[str, Any] = {} if patient else {"connect_timeout": 10}
        try:
            return psycopg.connect(self.url, autocommit=True, client_encoding="utf8", **options)
        except (psycopg.Error, ValueError) as error:
            cause = str(error).removeprefix("connection failed: ").partition("\n")[0]
            raise StoreError(f"Can't connect to {self.shown}: {cause}. Check --db or RIVERBANK_DB.") from None


class Database:
    """Safe to share between threads: each transaction has a connection to itself."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._idle: list[psycopg.Connection[Any]] = []
        self._lock = threading.Lock()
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
                owners = session.column("store_owner")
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
            for name in session.column("tables"):
                session.connection.execute(
                    sql.SQL("VACUUM (FULL, ANALYZE) {}").format(sql.Identifier("riverbank", name))
                )

    def tidy(self, *tables: str) -> None:
        """After a bulk write: without fresh statistics, joins are planned badly."""
        names = sql.SQL(", ").join(sql.Identifier("riverbank", name) for name in tables)
        with self._transaction("") as session:
            session.connection.execute(sql.SQL("VACUUM (ANALYZE, TRUNCATE false) {}").format(names))

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Session]:
        connection = None
        try:
            connection = self._begin(opening)
            yield Session(connection, keeps_plans=opening is _LOOK_UP)
            connection.commit()
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            kind = TimeLimitError if isinstance(error, psycopg.errors.QueryCanceled) else StoreError
            raise kind(f"PostgreSQL at {self.address.shown}: {cause}") from error
        finally:
            if connection:
                self._release(connection)

    def _begin(self, opening: str) -> psycopg.Connection[Any]:
        while True:
            with self._lock:
                reused = self._idle.pop() if self._idle else None
            connection = reused or self.address.connect()
            connection.row_factory = namedtuple_row
            # A plan made for one array of ids is wrong for the next, so none is kept unless that is asked for.
            connection.prepare_threshold = sys.maxsize
            try:
                connection.execute(opening.encode())
            except BaseException as error:
                connection.close()
                if not (reused and isinstance(error, psycopg.OperationalError)):
                    raise
            else:
                return connection

    def _release(self, connection: psycopg.Connection[Any]) -> None:
        """Closing a connection rolls back what it had not committed."""
        with self._lock:
            if connection.info.transaction_status is TransactionStatus.IDLE and len(self._idle) < CONNECTIONS:
                self._idle.append(connection)
                return
        connection.close()
