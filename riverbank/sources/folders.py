"""Answers questions about a path alike on disk and in a zip archive, which counts as a folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.sources.zips import archive_around, archive_of, listing


class Entry(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool = False


def is_folder(path: Path) -> bool:
    """Of an archive that can't be read, nothing is known, so any path in it may be a folder."""
    if archive := archive_of(path):
        with suppress(SourceError):
            return path == archive or path in listing(archive).folders
        return True
    return path.is_dir()


def exists(path: Path | str) -> bool:
    """As `os.path.lexists`. Any path may exist in an archive that can't be read."""
    if archive := archive_around(path):
        return is_folder(Path(path)) or Path(path) in listing(archive).sizes
    return os.path.lexists(path)


def size_of(file: Path) -> int:
    """A member's size is that when it is unpacked."""
    archive = archive_around(file)
    return listing(archive).sizes.get(file, 0) if archive else file.stat().st_size


def entries_of(folder: Path) -> list[Entry]:
    """In the order of their names. A zip in the folder is listed as a file."""
    if archive := archive_of(folder):
        held = listing(archive)
        names = held.folders.get(folder, ())
        folders = [Entry(name, is_folder=True) for name in names if folder / name in held.folders]
        return sorted(folders + [Entry(name, is_folder=False) for name in names if folder / name in held.sizes])
    with os.scandir(folder) as found:
        return sorted(Entry(entry.name, os.path.isdir(entry), entry.is_symlink()) for entry in found)  # noqa: PTH112


def on_disk(folder: Path) -> Path:
    """The folder itself, or the one that has its archive."""
    archive = archive_of(folder)
    return archive.parent if archive else folder
