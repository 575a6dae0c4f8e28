"""Decides what to make of the stored sources whose files a scan did not find."""

import shlex
from pathlib import Path, PurePosixPath

from riverbank.compiler.locations import as_text, is_under, shown
from riverbank.compiler.plan import Notice
from riverbank.errors import SourceError
from riverbank.sources.decode import is_file
from riverbank.sources.find import Scan
from riverbank.sources.zips import archive_around, archive_of


def in_other_archives(missing: set[str], root: Path) -> set[str]:
    """An archive is read only when it is named, so a compile of the folder around it says nothing of its members."""
    return set() if archive_of(root) else set(filter(archive_around, missing))


def unseen_by(found: Scan, missing: set[str]) -> set[str]:
    """A file that the scan can't see or skips, such as a hidden file compiled by name, doesn't count as gone."""
    unlisted = [as_text(path) for path in found.unlisted]
    ignored = {as_text(path) for path in found.ignored}
    return {
        location
        for location in missing
        if any(is_under(location, above) for above in unlisted)
        or (ignored.isdisjoint((location, *map(str, PurePosixPath(location).parents))) and _exists(Path(location)))
    }


def explain_emptiness(root: Path, found: Scan, leaving: int) -> list[Notice]:
    """For a folder with nothing to compile. Raises if sources would be `leaving`, as that is usually a mistake."""
    if leaving:
        cause = "".join(f"{shown(path)}: {note} " for path, note in found.notes[:1])
        raise SourceError(
            f"{cause}{shown(root)} has no file to compile, and the store has {leaving:,} from it. Nothing was "
            f"changed. If they are gone for good, run: riverbank sources remove {shlex.quote(shown(root))}"
        )
    archives = [path for path in found.skipped if archive_of(path) == path]
    return [Notice("unread", shown(path), "A zip is read only if you name it.") for path in archives[:1]]


def _exists(file: Path) -> bool:
    """Checks for this exact name, even on a case-insensitive file system, and not through a symlinked folder."""
    if archive_around(file):
        return is_file(file)
    try:
        return file.is_file() and file.parent.resolve() == file.parent and file in file.parent.iterdir()
    except OSError:
        return True
