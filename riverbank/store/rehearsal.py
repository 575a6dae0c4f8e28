"""Runs writes in one transaction that is never committed, to see what they would do."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import datetime

from riverbank.store.database import Database
from riverbank.store.session import Session


class Rehearsal(Database):
    """From its first write on, it holds the write lock and reads its own writes. What `save` caches is kept."""

    is_lasting = False

    def __init__(self, database: Database, held: ExitStack) -> None:
        self.address, self._database, self._held = database.address, database, held
        self._session: Session | None = None

    def read(self, as_of: datetime | None = None) -> AbstractContextManager[Session]:
        return nullcontext(self._session) if self._session else self._database.read(as_of)

    def write(self) -> AbstractContextManager[Session]:
        if self._session is None:
            self._session = self._held.enter_context(self._database.write())
            self._session.connection.execute("SAVEPOINT rehearsal")
        return nullcontext(self._session)

    def save(self) -> AbstractContextManager[Session]:
        return self._database.save()

    def take_back(self) -> None:
        """Undoes the writes. It keeps the lock, so what is read next is the store that they were made to."""
        if self._session:
            self._session.connection.execute("ROLLBACK TO SAVEPOINT rehearsal")


@contextmanager
def rehearsing(database: Database) -> Iterator[Rehearsal]:
    with ExitStack() as held:
        rehearsal = Rehearsal(database, held)
        yield rehearsal
        rehearsal.take_back()
