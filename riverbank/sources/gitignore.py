"""Matches .gitignore patterns. As in git, a pattern is tested on the path itself, not on its parent folders."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple


class Pattern(NamedTuple):
    """`steps` are the pattern's path components, matched relative to the folder `base`."""

    base: tuple[str, ...]
    steps: tuple[str, ...]
    ignores: bool
    is_for_folders: bool


def patterns(lines: Iterable[str], base: Path) -> list[Pattern]:
    found = []
    for line in lines:
        kept = line.rstrip(" ")
        written = (kept + " " * (kept.endswith("\\") and kept != line)).removeprefix("!")
        if written.strip("/") and not line.startswith("#"):
            steps = re.sub(
                r"\\(.)", lambda one: f"[{one[1]}]" if one[1] in "*?[" else one[1], written.replace("[^", "[!")
            )
            anywhere = ("**",) * ("/" not in written.rstrip("/"))
            found.append(
                Pattern(base.parts, (*anywhere, *steps.strip("/").split("/")), line[0] != "!", written[-1] == "/")
            )
    return found


def is_ignored(path: Path, is_folder: bool, rules: Sequence[Pattern]) -> bool:
    """The last matching pattern wins."""
    fitting = (
        one
        for one in reversed(rules)
        if (is_folder or not one.is_for_folders) and _fits(one.steps, path.parts[len(one.base) :])
    )
    return next((one.ignores for one in fitting), False)


def _fits(steps: tuple[str, ...], names: tuple[str, ...]) -> bool:
    reached = {0}
    for number, step in enumerate(steps, 1):
        if step == "**" and reached:  # a trailing ** must match at least one name
            reached = set(range(min(reached) + (number == len(steps)), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], step)}
    return len(names) in reached
