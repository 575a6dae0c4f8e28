"""Runs maintenance on the whole store: status, backup, restore, collections, and erasing a source."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from riverbank.compiler.locations import is_a_document
from riverbank.errors import UsageError
from riverbank.lazy import LazyModule, lazy_modules
from riverbank.read.reader import Reader
from riverbank.read.reports import store_status
from riverbank.read.source_readers import readers_by_path, readers_log
from riverbank.results.compiles import StoreStatus
from riverbank.results.reports import Collection, Forgotten, ReadersChange
from riverbank.sources.atomic_write import writing
from riverbank.store.backup import refuse_to_replace, restore, write_backup
from riverbank.store.database import Database
from riverbank.store.session import Session

if TYPE_CHECKING:
    from riverbank.compiler import follow_project, forget, upgrade
    from riverbank.compiler.collections import manage
    from riverbank.review import verdicts
else:
    follow_project, forget, upgrade = lazy_modules("riverbank.compiler", "follow_project", "forget", "upgrade")
    manage = LazyModule("riverbank.compiler.collections.manage")
    verdicts = LazyModule("riverbank.review.verdicts")


class Upkeep:
    def __init__(self, database: Database, release_queries: Callable[[], None]) -> None:
        self._database, self._release_queries = database, release_queries

    def status(self, as_of: datetime | None = None) -> StoreStatus:
        with self._database.read(as_of) as session:
            return store_status(Reader(session), self._database.address.shown)

    def backup(self, file: Path) -> None:
        self._database.require_owner("back it up")
        refuse_to_replace(file)
        with writing(file, is_backup=True) as output:
            write_backup(self._database, output)

    def restore(self, file: Path, *, replace: bool) -> StoreStatus:
        self._database.require_owner("restore a backup")
        restore(self._database, file, replace=replace)
        upgrade.upgrade(self._database)
        return self.status()

    def collections(self) -> list[Collection]:
        with self._database.read() as session:
            return [_described(session, group) for group in manage.groups(session)]

    def readers_log(self, limit: int | None) -> list[ReadersChange]:
        if limit is not None and limit < 1:
            raise UsageError("The limit has to be at least 1.")
        with self._database.read() as session:
            # A store whose last restriction was lifted is read through no views, but its log is still the owner's.
            return readers_log(session, limit) if self._database.groups is None else []

    def merge_collections(self, one: str, into: str) -> Collection:
        with self._database.write() as session:
            return _described(
                session, manage.find_group(session, manage.merge(session, one, into, verdicts.Reviewer.of(None).name))
            )

    def rename_collection(self, one: str, name: str) -> Collection:
        with self._database.write() as session:
            return _described(session, manage.find_group(session, manage.rename(session, one, name)))

    def remove_collection(self, one: str) -> Collection:
        with self._database.write() as session:
            return _described(session, manage.remove(session, one, verdicts.Reviewer.of(None).name))

    def forget(self, source: str, *, undo: bool) -> Forgotten:
        self._database.require_owner("forget a source")
        if not source:
            raise UsageError("Name a source to forget.")
        follow_project.follow_project(self._database)
        with self._database.write() as session:
            if undo:
                return Forgotten(*forget.allow_again(session, source))
            erased = forget.forget(session, source, verdicts.Reviewer.of(None).name)
        self._release_queries()  # a snapshot that is held open would keep the deleted rows
        self._database.rewrite()
        return Forgotten(*erased)


def _described(session: Session, group: "manage.Group") -> Collection:
    readers = readers_by_path(session, [source.path for source in group.sources])
    if is_a_document(group.root):
        return Collection(group.name, "documents", len(group.sources), "", None, readers)
    if row := group.row:
        return Collection(row.name, "git" if row.marks else "named", len(group.sources), row.root, row.head, readers)
    return Collection(group.name, "folder", len(group.sources), group.root, None, readers)
