"""Which files under a path are sources."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from riverbank.sources.converters import suffixes

PROFILE_FILE = "riverbank.yaml"
_NOT_DOCUMENTATION = {"node_modules", "__pycache__"}
_MARKS_OF_MACHINERY = {"PG_VERSION", "pyvenv.cfg"}


@dataclass
class Scan:
    """`unlisted` holds each folder that couldn't be listed, with the cause. What is under it is unknown."""

    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    unlisted: dict[Path, str] = field(default_factory=dict)


def scan(folder: Path) -> Scan:
    """Hidden entries, virtual environments and database folders are not looked at. Links to folders are skipped."""
    found, readable = Scan(), suffixes()

    def unlisted(error: OSError) -> None:
        found.unlisted[Path(error.filename)] = error.strerror or str(error)

    for parent, folders, names in os.walk(folder, onerror=unlisted):
        if _MARKS_OF_MACHINERY.intersection(names) and Path(parent) != folder:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_DOCUMENTATION)
        found.skipped += [path for name in folders if (path := Path(parent, name)).is_symlink()]
        for name in sorted(names):
            if name[0] != "." and name != PROFILE_FILE:
                path = Path(parent, name)
                (found.files if path.suffix.lower() in readable else found.skipped).append(path)
    return found
