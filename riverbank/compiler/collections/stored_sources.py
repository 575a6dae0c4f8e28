"""Shows a compile the stored sources where they are on this disk, and keeps their collections up to date."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from riverbank.compiler.collections.checkouts import Checkouts
from riverbank.compiler.forget import write_forgotten
from riverbank.compiler.locations import as_text, locate, shown
from riverbank.compiler.plan import Plan
from riverbank.defaults import PathLike
from riverbank.errors import SourceError
from riverbank.store.database import Database
from riverbank.store.queries.forget import SourceFile
from riverbank.store.queries.sources import KnownSource
from riverbank.store.session import Session


class StoredSources:
    """`roots` are the paths to compile, the deepest first."""

    def __init__(self, database: Database, paths: Sequence[PathLike], name: str | None) -> None:
        self._database = database
        roots, missing = [], {}
        for path in paths:
            try:
                roots.append(locate(path))
            except SourceError as error:
                if os.path.lexists(path) or "\0" in os.fspath(path):
                    raise
                roots.append(Path(os.path.realpath(path)))
                missing[roots[-1]] = error
        with database.read() as session:
            self._checkouts = Checkouts(session, list(dict.fromkeys(roots)), name)
            self._forgotten = session.forget.forgotten()
        # A list of the files that a commit changed has the deleted ones too.
        for root, cause in missing.items():
            if not any(one.location == as_text(root) and one.collection for one in self.under(as_text(root))):
                raise cause
        left_out = self._checkouts.left_out
        self.roots = sorted(set(roots) - left_out.keys(), key=lambda root: (-len(root.parts), root))
        self.forgotten = {row.location: row.text_digest for row in self._checkouts.local(self._forgotten)}
        self.warnings = [
            f"{shown(root)}: left out, as it is in another clone of {twin.root}. To keep both, compile it with --name."
            for root, twin in left_out.items()
        ]

    def under(self, prefix: str) -> list[KnownSource]:
        with self._database.read() as session:
            return self._checkouts.known(session, prefix)

    def text(self, source: KnownSource) -> str:
        with self._database.read() as session:
            return "".join(row.text for row in session.sources.source_text(id=source.id))

    def is_own(self, source: KnownSource) -> bool:
        return any(one.stored and one.stored.id == source.collection for one in self._checkouts.all)

    def is_foreign(self, source: KnownSource) -> bool:
        return self._checkouts.is_foreign(source)

    def lags(self, plan: Plan) -> Iterator[str]:
        """The warnings for checkouts that are behind the store, if the plan changes anything."""
        return filter(None, (one.lag for one in self._checkouts.all if plan.jobs or plan.gone))

    def local_paths(self, session: Session) -> dict[str, str]:
        own = {one.stored.id for one in self._checkouts.all if one.stored}
        rows = self._checkouts.local(session.sources.all_sources()) if own else []
        return {row.path: shown(Path(row.location)) for row in rows if row.collection in own}

    def is_saved(self, plan: Plan) -> bool:
        is_forgotten_alike = self._forgotten_now(plan, self._forgotten) == self._forgotten
        return self._checkouts.is_saved and is_forgotten_alike and not self._to_enrol(plan, ())

    def save(self, session: Session, plan: Plan, written: Collection[int], *, is_last: bool) -> None:
        self._checkouts.save(session, changed=bool(plan.jobs or plan.gone))
        session.collections.enrol(self._to_enrol(plan, set(written), are_others_due=is_last))
        if (now := self._forgotten_now(plan, stored := session.forget.forgotten())) != stored:
            write_forgotten(session, now)
        if is_last:
            session.collections.drop_empty_collections()

    def _to_enrol(
        self, plan: Plan, written: Collection[int], *, are_others_due: bool = True
    ) -> list[tuple[int, int | None, str | None]]:
        """A source that is compiled where it was, with no checkout to go by, stays in its collection."""
        before = {one.id: one for one in plan.scope}
        rows: list[tuple[int, int | None, str | None]] = []
        for source in plan.places if are_others_due else written:
            old, location = before.get(source), plan.places[source]
            had = (old.collection, old.member) if old else (None, None)
            wanted = self._checkouts.placed(location) or (had if old and old.location == location else (None, None))
            if wanted != ((None, None) if source in written else had):
                rows.append((source, *wanted))
        return rows

    def _forgotten_now(self, plan: Plan, stored: list[SourceFile]) -> list[SourceFile]:
        rows = []
        for row, here in zip(stored, self._checkouts.local(stored), strict=True):
            location = plan.forgotten_moves.get(here.location, here.location)
            collection, member = self._checkouts.placed(location) or (None, None)
            stays = location == here.location and (row.collection is not None or collection is None)
            rows.append(row if stays else SourceFile(row.path, location, row.text_digest, collection, member))
        return rows
