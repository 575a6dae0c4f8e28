"""Finds the source files under a folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from riverbank.errors import SourceError
from riverbank.sources.decode import read_text
from riverbank.sources.formats import is_other_xml, suffixes
from riverbank.sources.gitignore import Pattern, is_ignored, patterns

PROFILE_FILE, IGNORE_FILE = "riverbank.yaml", ".gitignore"
_NOT_DOCUMENTATION = {"node_modules", "__pycache__"}
_MARKS_OF_MACHINERY = {"PG_VERSION", "pyvenv.cfg"}
# Office creates a lock file that starts with ~$ beside each open document.
_HIDDEN = (".", "~$")


@dataclass
class Scan:
    """`unlisted` maps each folder that couldn't be listed to the cause. Its contents are unknown."""

    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)
    unlisted: dict[Path, str] = field(default_factory=dict)


def scan(folder: Path, exclude: Sequence[str] = ()) -> Scan:
    """Hidden entries, virtual environments and database folders are not looked at. Links to folders are skipped."""
    found, readable = Scan(), set(suffixes())
    # A pattern may be relative to the compiled folder, or to the working directory as shell completion writes it.
    bases = [one for one in (Path.cwd(), folder) if folder.is_relative_to(one)]
    excluded = [rule for base in bases for rule in patterns((one.removeprefix("./") for one in exclude), base)]
    waiting: list[tuple[Path, list[Pattern] | None]] = [(folder, None)]
    while waiting:
        parent, rules = waiting.pop()
        try:
            with os.scandir(parent) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            names = {entry.name for entry in entries}
            rules = _rules_above(folder) if rules is None else rules
            rules = [*rules, *_rules_in(parent)] if IGNORE_FILE in names else rules
        except (OSError, SourceError) as error:
            found.unlisted[parent] = getattr(error, "strerror", None) or str(error)
            continue
        below = []
        for entry in entries if parent == folder or _MARKS_OF_MACHINERY.isdisjoint(names) else ():
            path, is_folder = parent / entry.name, os.path.isdir(entry)  # noqa: PTH112
            if entry.name.startswith(_HIDDEN) or entry.name in (PROFILE_FILE, *_NOT_DOCUMENTATION):
                continue
            if (rules or excluded) and is_ignored(path, is_folder, [*rules, *excluded]):
                found.ignored.append(path)
            elif is_folder and not entry.is_symlink():
                below.append((path, rules))
            else:
                is_read = path.suffix.lower() in readable and not (is_folder or is_other_xml(path))
                (found.files if is_read else found.skipped).append(path)
        waiting += reversed(below)
    return found


def _rules_in(folder: Path) -> list[Pattern]:
    try:
        return patterns(read_text(folder / IGNORE_FILE).split("\n") if (folder / IGNORE_FILE).is_file() else [], folder)
    except SourceError as error:
        raise SourceError(f"its {IGNORE_FILE} can't be read: {error}") from None


def _rules_above(folder: Path) -> list[Pattern]:
    """Collects parents' patterns up to the repository root, else the working folder. Empty if they ignore `folder`."""
    top = next((one for one in (folder, *folder.parents) if os.path.lexists(one / ".git")), Path.cwd())
    rules: list[Pattern] = []
    for above, below in pairwise([one for one in (*reversed(folder.parents), folder) if one.is_relative_to(top)]):
        rules += _rules_in(above)
        if is_ignored(below, True, rules):
            return []
    return rules
