"""Finds the work that migrations have left for Python to do."""

from typing import NamedTuple

from riverbank.store.database import Database
from riverbank.store.reader_views import lacks_lasting_views


class Backlog(NamedTuple):
    lacks_views: bool
    lacks_fingerprints: bool
    needs_reindexing: bool
    lacks_statements: bool
    needs_translating: bool


def read_backlog(database: Database) -> Backlog:
    with database.read() as session:
        return Backlog(
            lacks_lasting_views(session),
            session.guards.lacks_fingerprints(),
            session.statements.needs_reindexing(),
            session.statements.lacks_statements(),
            session.inference.needs_translating(),
        )
