"""Opens and closes a store, and runs the work of KnowledgeBase's methods in its transactions."""

from collections.abc import Callable, Iterable
from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from riverbank.api.graph import RdfAccess
from riverbank.defaults import (
    PathLike,
)
from riverbank.errors import UsageError
from riverbank.lazy import LazyModule, lazy_modules
from riverbank.read.history import Time, moment, warn_of_gap
from riverbank.read.reader import Reader
from riverbank.store.address import Address
from riverbank.store.backlog import read_backlog
from riverbank.store.database import Database
from riverbank.store.reader_database import ReaderDatabase
from riverbank.store.term_ids import storable

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from riverbank.api import compiles, requests, upkeep
    from riverbank.check import grader
    from riverbank.compiler import upgrade
else:
    compiles, requests, upkeep = lazy_modules("riverbank.api", "compiles", "requests", "upkeep")
    grader = LazyModule("riverbank.check.grader")
    upgrade = LazyModule("riverbank.compiler.upgrade")

_P = ParamSpec("_P")
_R = TypeVar("_R")


class OpenStore:
    def __init__(self, db: "PathLike | Engine | None" = None) -> None:
        self._attach(database := Database(Address(db)))
        try:
            if any(read_backlog(database)):
                upgrade.upgrade(database)
        except BaseException:
            database.close()
            raise

    def _attach(self, database: Database) -> None:
        self._database = database
        self._rdf = RdfAccess(database)

    # These hold no state of their own. They are made on use, so that a process imports only those that it needs.

    @property
    def _compiler(self) -> "compiles.Compiler":
        return compiles.Compiler(self._database)

    @property
    def _grader(self) -> "grader.Grader":
        return grader.Grader(self._database)

    @property
    def _upkeep(self) -> "upkeep.Upkeep":
        return upkeep.Upkeep(self._database, self._rdf.release_queries)

    @property
    def _requests(self) -> "requests.RequestDesk":
        return requests.RequestDesk(self._database)

    def as_reader(self, groups: str | Iterable[str] = ()) -> Self:
        """The store as a member of the groups may read it: the unrestricted sources, and those of their groups.

        The view shares this one's connections, and is cheap to make. A view of a view has only the groups of both.
        """
        named = list(groups) if isinstance(groups, Iterable) and not isinstance(groups, str) else [groups]
        if not all(isinstance(group, str) for group in named):
            raise UsageError("A group's name is a string.")
        view = copy(self)
        view._attach(ReaderDatabase(self._database, map(storable, named)))
        return view

    @property
    def groups(self) -> frozenset[str] | None:
        """The groups whose view this is, or None if it is the owner's."""
        return self._database.groups

    @property
    def has_restrictions(self) -> bool:
        """Whether any source in the store is restricted, whoever may read it."""
        with self._database.read() as session:
            return session.readers.has_restrictions()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._rdf.release_queries()
        self._database.close()

    def _moment(self, as_of: Time | None) -> datetime | None:
        if as_of is None:
            return None
        with self._database.read() as session:
            warn_of_gap(session, at := moment(as_of))
        return at

    def _read(self, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return self._read_at(None, work, *args, **kwargs)

    def _read_at(
        self, at: datetime | None, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        with self._database.read(at) as session:
            return work(Reader(session), *args, **kwargs)

    def _write(self, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        self._database.require_owner("rule on entities and assumptions, or add a fact")
        with self._database.write() as session:
            return work(Reader(session), *args, **kwargs)

    def _review(self, work: Callable[Concatenate[Reader, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """For a verdict on claims, which a reader may give on those that they see."""
        with self._database.review() as session:
            return work(Reader(session), *args, **kwargs)
