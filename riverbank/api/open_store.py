"""Opens and closes a store, and runs the work of KnowledgeBase's methods in its transactions."""

from collections.abc import Callable
from datetime import datetime
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Engine

from riverbank.api.compiles import Compiler
from riverbank.api.graph import RdfAccess
from riverbank.api.requests import RequestDesk
from riverbank.api.upkeep import Upkeep
from riverbank.check.grader import Grader
from riverbank.compiler.upgrade import upgrade
from riverbank.defaults import (
    PathLike,
)
from riverbank.read.history import Time, moment, warn_of_gap
from riverbank.read.reader import Reader
from riverbank.store.address import Address
from riverbank.store.database import Database

_P = ParamSpec("_P")
_R = TypeVar("_R")


class OpenStore:
    def __init__(self, db: PathLike | Engine | None = None) -> None:
        self._database = database = Database(Address(db))
        self._compiler, self._grader, self._rdf = Compiler(database), Grader(database), RdfAccess(database)
        self._upkeep = Upkeep(database, self._rdf.release_queries)
        self._requests = RequestDesk(database)
        try:
            upgrade(database)
        except BaseException:
            database.close()
            raise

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
        with self._database.write() as session:
            return work(Reader(session), *args, **kwargs)
