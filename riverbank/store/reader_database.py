"""A store as some groups may read it. All their transactions come through here, so no query has to know of them."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime

from riverbank.errors import OwnerOnlyError
from riverbank.store.database import Database
from riverbank.store.reader_views import enter, enter_temporary_views, leave
from riverbank.store.session import Session


class ReaderDatabase(Database):
    """Reads and verdicts are behind the reader's views. Any other write is refused, if the store has restrictions."""

    groups: frozenset[str]

    def __init__(self, database: Database, groups: Iterable[str]) -> None:
        own = frozenset(groups)
        self.groups = own if database.groups is None else own & database.groups
        self.address, self.is_pooled, self._owner = database.address, database.is_pooled, database.owner

    @property
    def owner(self) -> Database:
        return self._owner

    @property
    def url(self) -> str:
        self.require_owner()
        return self._owner.url

    def require_owner(self, deed: str = "do this") -> None:
        with self._owner.read() as session:
            _refuse_if_restricted(session, deed)

    def read(self, as_of: datetime | None = None) -> AbstractContextManager[Session]:
        return self._viewing(self._owner.read_later()) if as_of is None else self._viewing_anew(as_of)

    def read_later(self) -> AbstractContextManager[Session]:
        return self.read()

    def look_up(self) -> AbstractContextManager[Session]:
        return self._viewing(self._owner.look_up())

    @contextmanager
    def _viewing(self, transaction: AbstractContextManager[Session]) -> Iterator[Session]:
        with transaction as session:
            if enter(session, self.groups):
                yield session
                return
        with self._viewing_anew(None) as session:
            yield session

    def _viewing_anew(self, as_of: datetime | None) -> AbstractContextManager[Session]:
        def set_up(session: Session) -> None:
            enter(session, self.groups)
            if session.groups is not None:
                enter_temporary_views(session)

        return self._owner.read_through_temporary_views(as_of, set_up)

    @contextmanager
    def review(self) -> Iterator[Session]:
        with self._owner.write() as session:
            if not enter(session, self.groups):
                enter_temporary_views(session)
            yield session
            leave(session)

    @contextmanager
    def _transaction(self, opening: str, *, is_deferred: bool = False) -> Iterator[Session]:
        with self._owner._transaction(opening) as session:
            _refuse_if_restricted(session, "do this")
            yield session

    def close(self) -> None:
        """The connections are the owner's."""

    def drop_idle_connections(self) -> None:
        self._owner.drop_idle_connections()


def _refuse_if_restricted(session: Session, deed: str) -> None:
    if session.readers.has_restrictions():
        raise OwnerOnlyError(
            f"Only the store's owner may {deed}, and this is a reader's view.",
            hint="The owner's view is the one without --reader.",
        )
