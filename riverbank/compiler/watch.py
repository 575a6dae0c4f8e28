"""Watches a compile's files for changes. It polls, so it also works on network drives and in containers."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from riverbank.compiler.pipeline import Selection
from riverbank.errors import ProfileError
from riverbank.profiles.yaml_file import ProfileYaml
from riverbank.sources.code_owners import LOCATIONS
from riverbank.sources.find import PROFILE_FILE, scan
from riverbank.sources.git import MAILMAP
from riverbank.sources.ignores import IGNORE_FILE
from riverbank.sources.zips import archive_of

PAUSE_SECONDS = 0.5
_MOST_EXTENDED = 20


def changes(selection: Selection, profile: Path | None) -> Iterator[None]:
    """Yields immediately, and again each time the files have changed and then stopped changing."""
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
    files: set[Path] = set()
    for root in (Path(one).absolute() for one in selection.paths):
        files.update(scan(root, selection.exclude).files if root.is_dir() else [archive_of(root) or root])
    # A profile, and what names the owners, may be in any folder above a file.
    folders = {one for folder in {file.parent for file in files} for one in (folder, *folder.parents)}
    files |= {folder / name for folder in folders for name in (IGNORE_FILE, MAILMAP, *LOCATIONS)}
    profiles = [folder / PROFILE_FILE for folder in folders] + ([profile] if profile else [])
    files |= {one for file in profiles for one in _with_its_parts(file)}
    return hash(frozenset((one, _state(one)) for one in files))


def _with_its_parts(profile: Path, depth: int = 0) -> Iterator[Path]:
    yield profile
    with suppress(ProfileError):  # the compile reports the error
        if _state(profile) and depth < _MOST_EXTENDED:
            own = ProfileYaml(profile).validated()
            yield from (profile.parent / name for name in (*own.ontology, *own.shapes))
            yield from _with_its_parts(profile.parent / own.extends, depth + 1) if own.extends else ()


def _state(file: Path) -> tuple[int, ...]:
    try:
        found = file.stat()
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
