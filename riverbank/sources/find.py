"""Which files under a path are sources."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from riverbank.errors import SourceError, UsageError
from riverbank.sources.decode import read_text
from riverbank.sources.formats import suffixes

PROFILE_FILE, IGNORE_FILE = "riverbank.yaml", ".gitignore"
_NOT_DOCUMENTATION = {"node_modules", "__pycache__"}
_MARKS_OF_MACHINERY = {"PG_VERSION", "pyvenv.cfg"}
# Office keeps a file that starts with ~$ beside each one that is open.
_HIDDEN = (".", "~$")

# Patterns, each set with the folder that it counts from. The last that has a say decides.
_Rules = list[tuple[str, GitIgnoreSpec]]


@dataclass
class Scan:
    """`unlisted` holds each folder that couldn't be listed, with the cause. What is under it is unknown."""

    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)
    unlisted: dict[Path, str] = field(default_factory=dict)


def scan(folder: Path, exclude: Sequence[str] = ()) -> Scan:
    """Hidden entries, virtual environments and database folders are not looked at. Links to folders are skipped."""
    found, readable = Scan(), set(suffixes())
    try:
        patterns = GitIgnoreSpec.from_lines(one.removeprefix("./") for one in exclude)
    except ValueError as error:
        raise UsageError(f"--exclude: {error}.") from None
    # A pattern may be written from the compiled folder, or as the shell would complete it.
    excluded = [(str(one), patterns) for one in (Path.cwd(), folder) if exclude and folder.is_relative_to(one)]
    waiting: list[tuple[Path, _Rules | None]] = [(folder, None)]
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
            if _is_ignored(entry.path + "/" * is_folder, [*rules, *excluded]):
                found.ignored.append(path)
            elif is_folder and not entry.is_symlink():
                below.append((path, rules))
            else:
                (found.files if path.suffix.lower() in readable and not is_folder else found.skipped).append(path)
        waiting += reversed(below)
    return found


def _is_ignored(path: str, rules: _Rules) -> bool:
    said = (spec.check_file(path.removeprefix(base).lstrip("/")).include for base, spec in reversed(rules))
    return next((one for one in said if one is not None), False)


def _rules_in(folder: Path) -> _Rules:
    try:
        lines = read_text(folder / IGNORE_FILE).split("\n") if (folder / IGNORE_FILE).is_file() else []
    except SourceError as error:
        raise SourceError(f"its {IGNORE_FILE} can't be read: {error}") from None
    return [(str(folder), GitIgnoreSpec.from_lines(_valid(lines)))]


def _valid(lines: Iterable[str]) -> Iterable[str]:
    """To git, a line that is no pattern matches nothing."""
    for line in lines:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            continue
        yield line


def _rules_above(folder: Path) -> _Rules:
    """Those up to the top of the repository, or else the working folder. None count if they ignore this folder."""
    top = next((one for one in (folder, *folder.parents) if os.path.lexists(one / ".git")), Path.cwd())
    rules = [rule for one in reversed(folder.parents) if one.is_relative_to(top) for rule in _rules_in(one)]
    return [] if _is_ignored(f"{folder}/", rules) else rules
