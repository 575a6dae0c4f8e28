"""Finds each fix's file on this disk, and gathers the changes of those that can be mended into one diff."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from riverbank.compiler.collections.checkouts import Checkouts
from riverbank.compiler.locations import as_text, is_a_document, source_id, top_folder
from riverbank.compiler.placement import stored_source
from riverbank.model.document import Span
from riverbank.read.fixes import open_fixes
from riverbank.read.patching.files import EditedFile
from riverbank.read.patching.git_diff import git_diff
from riverbank.read.patching.refusal import UnpatchableError
from riverbank.read.patching.rewording import Page
from riverbank.read.reader import Reader
from riverbank.results.fixes import Fix, Patch, SkippedFix
from riverbank.sources.formats import format_for, plugins
from riverbank.sources.git import repository_of, top_of
from riverbank.sources.zips import archive_around
from riverbank.store.queries.sources import KnownSource
from riverbank.store.session import Session


def make_patch(reader: Reader, owner: str | None = None) -> Patch:
    """A collection's files are those of the clone that the working directory is in, if it is in one."""
    fixes, session, here = open_fixes(reader, owner), reader.session, Path.cwd().resolve()
    wanted: dict[int, list[Fix]] = defaultdict(list)
    for fix in fixes:
        if fix.new:
            wanted[source_id(fix.path)].append(fix)
    known = Checkouts(session, [here]).known(session, "") if wanted else []
    sources = sorted((source for source in known if source.id in wanted), key=lambda source: source.path)
    patcher = _Patcher(session, _folder(here, [own for own in sources if not is_a_document(own.location)]))
    for source in sources:
        patcher.add(source, wanted[source.id])
    outcomes = [
        (fix, patcher.refusals.get(_place(fix), "it is in no file") if fix.new else _why_no_words(fix)) for fix in fixes
    ]
    return Patch(
        diff=b"".join(patcher.diffs.values()),
        folder=as_text(patcher.folder),
        files=[as_text(file.relative_to(patcher.folder)) for file in patcher.diffs],
        fixes=[fix for fix, refusal in outcomes if not refusal],
        skipped=[SkippedFix(fix, refusal) for fix, refusal in outcomes if refusal],
    )


def _place(fix: Fix) -> tuple[str, int]:
    return fix.path, fix.evidence.start


def _why_no_words(fix: Fix) -> str:
    return "it is not certain how the right words fit into it" if fix.accepted else "the verdict gives no right words"


def _folder(here: Path, sources: Sequence[KnownSource]) -> Path:
    """Git takes a patch's paths from the repository's top, and outside a repository from the working directory."""
    folder = top_of(here) or here
    if not sources or any(Path(source.location).is_relative_to(folder) for source in sources):
        return folder
    return _home(sources[0])


def _home(source: KnownSource) -> Path:
    return top_of(Path(source.location).parent) or Path(top_folder(source.location, source.relative))


class _Patcher:
    """`refusals` has an entry for the place of each fix that was tried, which is None if the fix is in the patch."""

    def __init__(self, session: Session, folder: Path) -> None:
        self._session, self.folder = session, folder
        self.diffs: dict[Path, bytes] = {}
        self.refusals: dict[tuple[str, int], str | None] = {}

    def add(self, source: KnownSource, fixes: Sequence[Fix]) -> None:
        stored = stored_source(self._session, source.id)
        try:
            file = self._file_of(source)
            copy = EditedFile(file, stored.text, source.encoding or stored.encoding)
        except UnpatchableError as error:
            self.refusals |= dict.fromkeys(map(_place, fixes), str(error))
            return
        page = Page(source.path, stored.text, stored.around)
        for fix in reversed(fixes):  # so that no edit moves a fix that is still to come
            try:
                mended, edits = page.reworded(Span(fix.evidence.start, fix.evidence.end), fix.old, fix.new or "")
                copy.edit(edits, mended.text)
            except UnpatchableError as error:
                self.refusals[_place(fix)] = str(error)
            else:
                page, self.refusals[_place(fix)] = mended, None
        if copy.after != copy.before:
            self.diffs[file] = self._diff(file, copy)

    def _file_of(self, source: KnownSource) -> Path:
        if is_a_document(source.location):
            raise UnpatchableError("it is not a file. Change it where it is kept, and compile its documents again")
        file = Path(source.location)
        if archive := archive_around(file):
            raise UnpatchableError(f"it is in the archive {archive.name}")
        if format_for(file.name).converter or file.suffix.lower() in plugins():
            raise UnpatchableError(f"a {file.suffix} file is read through a conversion, so a diff can't change it")
        file = Path(os.path.realpath(file))  # git patches nothing through a symlink
        if not os.path.lexists(file):
            raise UnpatchableError(f"there is no file at {source.location}")
        if not file.is_relative_to(self.folder):
            home = top_of(file.parent) or file.parent
            raise UnpatchableError(f"it is outside {as_text(self.folder)}. Make another patch in {as_text(home)}")
        if file in self.diffs:
            raise UnpatchableError("the patch already changes its file, under another name")
        return file

    def _diff(self, file: Path, copy: EditedFile) -> bytes:
        name, sides = os.fsencode(file.relative_to(self.folder).as_posix()), (copy.before, copy.after)
        repository = repository_of(self.folder) if copy.codec != "utf-8" else None
        if repository is None:
            return git_diff(name, *sides)
        if repository.recodes(file):
            before, after = (data.decode(copy.codec).removeprefix("\ufeff").encode() for data in sides)
            return git_diff(name, before, after)
        return git_diff(name, *sides, repository.object_format)
