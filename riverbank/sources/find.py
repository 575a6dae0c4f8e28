"""Finds the source files under a folder."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from riverbank.errors import SourceError
from riverbank.sources.decode import is_file, read_bytes
from riverbank.sources.folders import entries_of, exists
from riverbank.sources.formats import is_no_document, suffixes
from riverbank.sources.git import repository_of
from riverbank.sources.ignores import Ignores, exclusions
from riverbank.sources.notion_rows import is_notion_table, repetition
from riverbank.sources.zips import archive_of, listing, verify

PROFILE_FILE = "riverbank.yaml"
_NOT_DOCUMENTATION = {"node_modules", "__pycache__", "__MACOSX"}
_MARKS_OF_MACHINERY = {"PG_VERSION", "pyvenv.cfg"}
# Office creates a lock file that starts with ~$ beside each open document.
_HIDDEN = (".", "~$")
_CONFLUENCE_BACKUP, _CONFLUENCE_DESCRIPTOR = "entities.xml", "exportDescriptor.properties"
EXPORT_AS_HTML = "This is Confluence's XML export, a database dump that riverbank can't read. Export the space as HTML."
_ESCAPES = "Not read, as it links to a file that is outside the folder, hidden or ignored. To compile that, name it."


@dataclass
class Scan:
    """`unlisted` maps each folder or archive that couldn't be listed to the cause. Its contents are unknown.

    What is `ignored` loses its facts. It includes the tables that other files repeat, and the symlinks whose targets
    are outside the folder, hidden or ignored. `notes` tells of what is not read that a user would expect to be.
    """

    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)
    unlisted: dict[Path, str] = field(default_factory=dict)
    notes: list[tuple[Path, str]] = field(default_factory=list)

    def leave_out(self, files: Sequence[Path]) -> None:
        unwanted = set(files)
        self.files = [file for file in self.files if file not in unwanted] if unwanted else self.files
        self.ignored += files


def scan(folder: Path, exclude: Sequence[str] = ()) -> Scan:
    """Hidden entries, virtual environments and database folders are not looked at. Links to folders are skipped.

    `folder` may be a zip archive, or a folder in one. An archive that lies in the folder is skipped.
    """
    folder = folder.resolve()
    found = _walk(folder, exclude)
    if archive := archive_of(folder):
        try:
            verify(archive, found.files)
        except SourceError as error:
            return Scan(unlisted={folder: str(error)})
        found.notes += [(archive, note) for note in listing(archive).notes]
    _leave_out_others(found)
    _leave_out_repeated(found)
    return found


def _walk(folder: Path, exclude: Sequence[str]) -> Scan:
    found, readable, excluded = Scan(), set(suffixes()), exclusions(folder, exclude)
    links: list[Path] = []
    waiting: list[tuple[Path, Ignores | None]] = [(folder, None)]
    while waiting:
        parent, rules = waiting.pop()
        try:
            entries = entries_of(parent)
            names = {entry.name for entry in entries}
            rules = Ignores.at(parent) if rules is None or ".git" in names else rules.entering(parent)
        except (OSError, SourceError) as error:
            found.unlisted[parent] = getattr(error, "strerror", None) or str(error)
            continue
        below = []
        for name, is_folder, is_link in entries if parent == folder or _MARKS_OF_MACHINERY.isdisjoint(names) else ():
            path = parent / name
            if name.startswith(_HIDDEN) or name in (PROFILE_FILE, *_NOT_DOCUMENTATION):
                continue
            if rules.matches(path, is_folder=is_folder) or excluded.matches(path, is_folder=is_folder):
                found.ignored.append(path)
            elif is_folder and not is_link:
                below.append((path, rules))
            elif is_folder or path.suffix.lower() not in readable:
                found.skipped.append(path)
            elif is_confluence_backup(path):
                found.ignored.append(path)
                found.notes.append((path, EXPORT_AS_HTML))
            else:
                found.files.append(path)
                if is_link:
                    links.append(path)
        waiting += reversed(below)
    seen = {*found.files, *found.skipped} if links else set()
    # A link that leads nowhere stays, to be reported as a file that can't be read.
    escaping = [link for link in links if link.exists() and link.resolve() not in seen]
    found.leave_out(escaping)
    found.notes += [(link, _ESCAPES) for link in escaping]
    return found


def _leave_out_others(found: Scan) -> None:
    """This opens files, so it comes after an archive's size has been checked."""
    files, found.files = found.files, []
    for file in files:
        (found.skipped if is_no_document(file) else found.files).append(file)


def _leave_out_repeated(found: Scan) -> None:
    tables = [file for file in found.files if is_notion_table(file)]
    compiled, repeated = set(found.files if tables else ()), []
    for table in tables:
        is_whole, left_to = repetition(table, compiled)
        if is_whole:
            repeated.append(table)
        elif left_to:
            found.notes.append((table, f"The rows that `{left_to.name}` repeats are not read. Compile that too."))
    found.leave_out(repeated)


def is_confluence_backup(file: Path) -> bool:
    if file.name != _CONFLUENCE_BACKUP:
        return False
    with suppress(SourceError):
        return is_file(file.with_name(_CONFLUENCE_DESCRIPTOR)) or b"<hibernate-generic" in read_bytes(file)
    return False


def scan_file(file: Path) -> Scan:
    """A named file is always read. A named link is not, as a list of changed files can name anyone's link."""
    if is_escaping(file):
        return Scan(ignored=[file], notes=[(file, _ESCAPES)])
    found = Scan([file] if exists(file) else [])
    _leave_out_repeated(found)
    return found


def is_escaping(file: Path) -> bool:
    """Whether it is a link to a file that is hidden, ignored, or outside the link's repository or else its folder."""
    if not (file.is_symlink() and file.exists()):
        return False
    repository = repository_of(file.parent)
    around = _walk((repository.top if repository else file.parent).resolve(), ())
    return file.resolve() not in (*around.files, *around.skipped)


def leaves_its_repository(path: Path) -> Path | None:
    """The first symlink in the path that came with a repository, and leads out of it or to a hidden or ignored path."""
    for link in (part for part in (*reversed(path.parents), path) if part.is_symlink()):
        folder = link.parent.resolve()
        if (repository := repository_of(folder)) and repository.tracks(folder / link.name):
            target = link.resolve()
            if not target.is_relative_to(repository.top) or repository.ignores(target):
                return link
            if any(name.startswith(_HIDDEN) for name in target.relative_to(repository.top).parts):
                return link
    return None
