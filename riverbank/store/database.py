"""Manages connections and transactions, and translates the driver's errors to ours in one place."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime

import psycopg
from psycopg import sql
from psycopg.rows import scalar_row

from riverbank.errors import StoreError, TimeLimitError
from riverbank.store.address import Address
from riverbank.store.connections import ConnectionPool, Connections
from riverbank.store.migrations import FORMAT, migrate, stored_format
from riverbank.store.session import Session

# JIT is off: a table that this transaction fills has stale statistics, which make a plan look worth compiling.
# A transaction is idle while Python works, which can mean loading a model or waiting for one.
_SET_UP = (
    "SET LOCAL search_path = riverbank, pg_catalog; SET LOCAL jit = off; "
    "SET LOCAL idle_in_transaction_session_timeout = 0"
)
# Managed servers set these for applications' short queries. A writer has to wait its turn, however long that takes.
_UNLIMITED = (
    "SELECT set_config(name, '0', true) "
    "FROM unnest('{statement_timeout,lock_timeout,transaction_timeout}'::text[]) name "
    "WHERE current_setting(name, true) <> '0'"
)
_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SET_UP}"
_LOOK_UP = f"{_READ}; SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan"
_SAVE = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_UP}; {_UNLIMITED}"
# Settling looks rows up by id. Under LIMIT 1 the planner would pick a sequential scan, hoping for an early match.
# History dates a write by the moment at which it got the lock, so that its times are in the order of the writes.
_WRITE = (
    f"{_SAVE}; SET LOCAL enable_seqscan = off; SELECT pg_advisory_xact_lock(hashtext('riverbank')); "
    "SELECT set_config('riverbank.moment', clock_timestamp()::text, true)"
)
_WITH_VIEWS = f"BEGIN ISOLATION LEVEL REPEATABLE READ; {_SET_UP}"
# Two snapshots that see the same transactions see the same rows. A standby doesn't list the transactions in progress,
# so there it is NULL, and a server that was restored from a backup uses their numbers again.
SNAPSHOT = "CASE WHEN NOT pg_is_in_recovery() THEN concat(pg_postmaster_start_time(), ' ', pg_current_snapshot()) END"


_REFUSALS = (psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction)


class Database:
    """It is thread-safe and fork-safe, because each transaction has its own connection."""

    is_lasting = True
    # The groups of the reader whose view this is.
    groups: frozenset[str] | None = None

    def __init__(self, address: Address) -> None:
        self.address = address
        self._connections: Connections = address.engine or ConnectionPool(address.connect)
        self.is_pooled = True
        try:
            with self.read() as session:
                # A pooler answers the login with a process id of its own.
                self.is_pooled = session.store.backend_pid() != session.connection.info.backend_pid
                current = stored_format(session) == FORMAT
            if not current:
                with self.upgrading() as session:
                    migrate(session)
        except BaseException:
            self.close()
            raise

    @property
    def owner(self) -> "Database":
        """The whole store, whoever's view this is."""
        return self

    def require_owner(self, deed: str = "do this") -> None:
        """Raises if this is a reader's view of a store that has restrictions."""

    @property
    def url(self) -> str:
        """A connection URL for another program. Restarts the private server if it has stopped."""
        while cluster := self.address.cluster:
            cluster.connect().close()
            if url := cluster.url():
                return url
        return self.address.url

    def read(self, as_of: datetime | None = None) -> AbstractContextManager[Session]:
        """Opens a read-only snapshot, which sees each change to a source completely or not at all."""
        return self._transaction(_READ) if as_of is None else self.read_through_temporary_views(as_of)

    @contextmanager
    def read_through_temporary_views(
        self, as_of: datetime | None, set_up: Callable[[Session], None] = lambda _: None
    ) -> Iterator[Session]:
        """`set_up` can make more of them, over those that show the tables as of a time. They end with the snapshot."""
        with self._transaction(_WITH_VIEWS) as session:
            if as_of is not None:
                session.history.look_back(at=as_of)
                session.questions.hide()
            session.as_of = as_of
            set_up(session)
            session.connection.execute("SET TRANSACTION READ ONLY")
            yield session
            session.connection.rollback()

    def read_later(self) -> AbstractContextManager[Session]:
        """As `read`, but the caller sends `session.unsent` with its first statement, which saves a round trip."""
        return self._transaction(_READ, is_deferred=True)

    def snapshot(self) -> str | None:
        """Returns a text that changes whenever anything on the server does, or None if the server can't tell."""
        with self.owner._transaction("") as session:
            cursor = session.connection.cursor(row_factory=scalar_row)
            return cursor.execute(f"SELECT {SNAPSHOT}".encode()).fetchone()

    def shares_sessions(self) -> bool:
        """Whether a pooler hands one server connection from client to client between their transactions."""
        if not self.is_pooled:
            return False
        with self._transaction("") as one, self._transaction("") as other:
            ours, theirs = ({session.store.backend_pid() for _ in range(2)} for session in (one, other))
        return len(ours) > 1 or bool(ours & theirs)

    def look_up(self) -> AbstractContextManager[Session]:
        """Opens a snapshot that caches query plans, for small index lookups that take longer to plan than to run."""
        return self._transaction(_LOOK_UP)

    def write(self) -> AbstractContextManager[Session]:
        """Opens a transaction that holds the write lock, so writers run one at a time."""
        return self._transaction(_WRITE)

    def review(self) -> AbstractContextManager[Session]:
        """As `write`, for a verdict, which a reader may give too."""
        return self.write()

    @contextmanager
    def upgrading(self) -> Iterator[Session]:
        """Opens a write transaction for an upgrade. If this role lacks the privilege, the error names the owner."""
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
        """Opens a transaction without the write lock, for a write that depends on nothing else in the store."""
        return self._transaction(_SAVE)

    def rewrite(self) -> None:
        """Runs VACUUM FULL on every table, so that its files no longer hold deleted rows."""
        with self._maintaining() as session:
            for name in session.store.tables():
                session.connection.execute(
                    sql.SQL("VACUUM (FULL, ANALYZE) {}").format(sql.Identifier("riverbank", name))
                )

    def tidy(self, *tables: str) -> None:
        """Vacuums and analyzes tables after a bulk write. Without fresh statistics, joins are planned badly."""
        names = sql.SQL(", ").join(sql.Identifier("riverbank", name) for name in tables)
        with self._maintaining() as session:
            session.connection.execute(sql.SQL("VACUUM (ANALYZE, TRUNCATE false) {}").format(names))

    @contextmanager
    def _maintaining(self) -> Iterator[Session]:
        """Opens a session for VACUUM, which can't run in a transaction, and so needs the limits lifted for longer."""
        with self._transaction("") as session:
            limits = {} if self.shares_sessions() else dict(session.store.time_limits())
            session.store.configure([(name, "0") for name in limits])
            try:
                yield session
            finally:
                if not session.connection.broken:
                    session.store.configure(list(limits.items()))

    def close(self) -> None:
        """A caller's Engine is left open."""
        self._connections.close()

    def drop_idle_connections(self) -> None:
        self._connections.drop_idle()

    @contextmanager
    def _transaction(self, opening: str, *, is_deferred: bool = False) -> Iterator[Session]:
        try:
            with self._connections.borrow(may_prepare=not self.is_pooled) as connection:
                session = Session(connection, keeps_plans=opening is _LOOK_UP, unsent=opening)
                if not is_deferred:
                    session.begin()
                yield session
                connection.commit()
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            kind = TimeLimitError if isinstance(error, psycopg.errors.QueryCanceled) else StoreError
            raise kind(f"PostgreSQL at {self.address.shown}: {cause}") from error
