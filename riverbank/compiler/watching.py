"""Notices when the files of a compile change. It polls, which works on network drives and in containers too."""

import time
from collections.abc import Iterator
from pathlib import Path

from riverbank.compiler.pipeline import Selection
from riverbank.sources.find import IGNORE_FILE, PROFILE_FILE, scan

PAUSE_SECONDS = 0.5


def changes(selection: Selection, profile: Path | None) -> Iterator[None]:
    """Yields at once, and then each time that the files have changed and come to rest."""
    compiled = before = _look(selection, profile)
    yield
    while True:
        started = time.monotonic()
        now = _look(selection, profile)
        if now == before != compiled:
            compiled = now
            yield
            continue
        before = now
        time.sleep(max(PAUSE_SECONDS, 4 * (time.monotonic() - started)))


def _look(selection: Selection, profile: Path | None) -> int:
    files = {profile} if profile else set()
    for root in (Path(one).absolute() for one in selection.paths):
        files |= {root} if not root.is_dir() else set(scan(root, selection.exclude).files)
    # A profile may be in any folder above a file, and its ontologies are mostly beside it.
    folders = {one for folder in {file.parent for file in files} for one in (folder, *folder.parents)}
    files |= {folder / name for folder in folders for name in (PROFILE_FILE, IGNORE_FILE)}
    with_profiles = {one.parent for one in files if (one == profile or one.name == PROFILE_FILE) and _state(one)}
    files |= {one for folder in with_profiles for pattern in ("*.ttl", "*.yaml") for one in folder.glob(pattern)}
    return hash(frozenset((one, _state(one)) for one in files))


def _state(file: Path) -> tuple[int, ...]:
    try:
        found = file.stat()
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
