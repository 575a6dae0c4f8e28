"""Shows a compile the stored sources where they are on this disk, and keeps their collections up to date."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from riverbank.compiler.collections.checkouts import Checkouts
from riverbank.compiler.forget import write_forgotten
from riverbank.compiler.kept_out import KeptOut
from riverbank.compiler.locations import as_text, shown, source_id
from riverbank.compiler.on_disk import has_vanished, locate
from riverbank.compiler.plan import Plan
from riverbank.defaults import PathLike
from riverbank.errors import SourceError
from riverbank.model.terms import digest
from riverbank.sources.fingerprints import Originals
from riverbank.sources.folders import exists
from riverbank.sources.git import repository_of, top_of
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
                if exists(Path(path)) or "\0" in os.fspath(path):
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
        texts = {row.text_digest for row in self._forgotten}
        self.kept_out = KeptOut(self._checkouts.local(self._forgotten), self.originals(texts))
        self._top_of, self._repository_of = cache(top_of), cache(repository_of)
        self.warnings = [
            f"{shown(root)}: left out, as it is in another clone of {twin.root}. To keep both, compile it with --name."
            for root, twin in left_out.items()
        ]

    def open_documents(self, name: str) -> str:
        """Has the compile cover a collection of documents that are not files, and returns its root."""
        return self._checkouts.add_documents(name).root

    def under(self, prefix: str) -> list[KnownSource]:
        with self._database.read() as session:
            return self._checkouts.known(session, prefix)

    def former(self) -> list[SourceFile]:
        with self._database.read() as session:
            return self._checkouts.local(session.forget.former_sources())

    def member(self, location: str) -> str | None:
        """The path of a file in its collection."""
        placed = self._checkouts.placed(location)
        return placed[1] if placed else None

    def text(self, source: KnownSource) -> str:
        with self._database.read() as session:
            return "".join(row.text for row in session.sources.source_text(id=source.id))

    def is_own(self, source: KnownSource) -> bool:
        return any(one.stored and one.stored.id == source.collection for one in self._checkouts.all)

    def is_foreign(self, source: KnownSource) -> bool:
        return self._checkouts.is_foreign(source)

    def is_not_checked_out(self, source: KnownSource) -> bool:
        top = self._top_of(Path(source.location).parent) if has_vanished(source.location) else None
        repository = self._repository_of(top) if top else None
        return repository is not None and repository.has_not_checked_out(Path(source.location))

    def originals(self, digests: Collection[str], apart_from: Collection[int] = ()) -> Originals:
        """The texts with these digests. Boilerplate is what the stored sources have, `apart_from` some."""

        def fingerprints(wanted: Collection[str]) -> dict[str, bytes]:
            with self._database.read() as session:
                return dict(session.guards.fingerprints(digests=wanted))

        def others() -> Iterable[bytes]:
            with self._database.read() as session:
                sources = session.sources.all_sources()
            return fingerprints({source.text_digest for source in sources if source.id not in apart_from}).values()

        return Originals(fingerprints(digests) if digests else {}, others)

    def note_rehearsal(self, plan: Plan) -> None:
        """Lets `forget` find the new files whose extractions a dry run leaves in the cache."""
        known, rows = {source.path for source in plan.scope}, []
        for job in (job for job in plan.jobs if job.path not in known):
            collection, member = self._checkouts.placed(job.location) or (None, None)
            rows.append((source_id(job.path), job.path, job.location, digest(""), collection, member))
        with self._database.save() as session:
            session.sources.note_rehearsed_sources(rows)

    def cautions(self, plan: Plan) -> Iterator[str]:
        """The warnings for checkouts that are renamed, or are behind the store if the plan changes anything."""
        for checkout in self._checkouts.all:
            yield from filter(None, (checkout.renaming, checkout.lag if plan.jobs or plan.gone else None))

    def local_paths(self, session: Session) -> dict[str, str]:
        own = {one.stored.id for one in self._checkouts.all if one.stored}
        rows = self._checkouts.local(session.sources.all_sources()) if own else []
        return {row.path: shown(Path(row.location)) for row in rows if row.collection in own}

    def is_saved(self, plan: Plan) -> bool:
        is_forgotten_alike = self._forgotten_now(self._forgotten) == self._forgotten and not self.kept_out.fingerprints
        return self._checkouts.is_saved and is_forgotten_alike and not self._to_enrol(plan, ())

    def save(self, session: Session, plan: Plan, written: Collection[int], *, is_last: bool) -> None:
        self._checkouts.save(session, changed=bool(plan.jobs or plan.gone))
        session.collections.enrol(self._to_enrol(plan, set(written), are_others_due=is_last))
        if (now := self._forgotten_now(stored := session.forget.forgotten())) != stored:
            write_forgotten(session, now)
        session.guards.add_fingerprints(list(self.kept_out.fingerprints.items()))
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

    def _forgotten_now(self, stored: list[SourceFile]) -> list[SourceFile]:
        rows = []
        for row, here in zip(stored, self._checkouts.local(stored), strict=True):
            location = self.kept_out.moves.get(here.location, here.location)
            collection, member = self._checkouts.placed(location) or (None, None)
            stays = location == here.location and (row.collection is not None or collection is None)
            rows.append(row if stays else SourceFile(row.path, location, row.text_digest, collection, member))
        paths = {row.path for row in stored}  # another process may have undone one meanwhile
        for row in (row for row in self.kept_out.sightings if row.path in paths):
            collection, member = self._checkouts.placed(row.location) or (None, None)
            rows.append(row._replace(collection=collection, member=member))
        return list(dict.fromkeys(rows))
