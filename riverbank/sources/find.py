"""Finds the source files under a folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from riverbank.errors import SourceError
from riverbank.sources.formats import is_other_xml, suffixes
from riverbank.sources.git import repository_of
from riverbank.sources.ignores import Ignores, exclusions

PROFILE_FILE = "riverbank.yaml"
_NOT_DOCUMENTATION = {"node_modules", "__pycache__"}
_MARKS_OF_MACHINERY = {"PG_VERSION", "pyvenv.cfg"}
# Office creates a lock file that starts with ~$ beside each open document.
_HIDDEN = (".", "~$")


@dataclass
class Scan:
    """`unlisted` maps each folder that couldn't be listed to the cause. Its contents are unknown.

    `escaping` has the symlinks whose targets are outside the folder, hidden or ignored.
    """

    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)
    escaping: list[Path] = field(default_factory=list)
    unlisted: dict[Path, str] = field(default_factory=dict)


def scan(folder: Path, exclude: Sequence[str] = ()) -> Scan:
    """Hidden entries, virtual environments and database folders are not looked at. Links to folders are skipped."""
    folder = folder.resolve()
    found, readable, excluded = Scan(), set(suffixes()), exclusions(folder, exclude)
    links: list[Path] = []
    waiting: list[tuple[Path, Ignores | None]] = [(folder, None)]
    while waiting:
        parent, rules = waiting.pop()
        try:
            with os.scandir(parent) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            names = {entry.name for entry in entries}
            rules = Ignores.at(parent) if rules is None or ".git" in names else rules.entering(parent)
        except (OSError, SourceError) as error:
            found.unlisted[parent] = getattr(error, "strerror", None) or str(error)
            continue
        below = []
        for entry in entries if parent == folder or _MARKS_OF_MACHINERY.isdisjoint(names) else ():
            path, is_folder = parent / entry.name, os.path.isdir(entry)  # noqa: PTH112
            if entry.name.startswith(_HIDDEN) or entry.name in (PROFILE_FILE, *_NOT_DOCUMENTATION):
                continue
            if rules.matches(path, is_folder=is_folder) or excluded.matches(path, is_folder=is_folder):
                found.ignored.append(path)
            elif is_folder and not entry.is_symlink():
                below.append((path, rules))
            elif is_folder or path.suffix.lower() not in readable or is_other_xml(path):
                found.skipped.append(path)
            else:
                found.files.append(path)
                if entry.is_symlink():
                    links.append(path)
        waiting += reversed(below)
    if links:
        seen = {*found.files, *found.skipped}
        # A link that leads nowhere stays, to be reported as a file that can't be read.
        found.escaping = [link for link in links if link.exists() and link.resolve() not in seen]
        escaping = set(found.escaping)
        found.files = [file for file in found.files if file not in escaping]
    return found


def scan_file(file: Path) -> Scan:
    """A named file is always read. A named link is not, as a list of changed files can name anyone's link."""
    if not (file.is_symlink() and file.exists()):
        return Scan([file] if os.path.lexists(file) else [])
    repository = repository_of(file.parent)
    around = scan(repository.top if repository else file.parent)
    return Scan([file]) if file.resolve() in (*around.files, *around.skipped) else Scan(escaping=[file])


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
