"""Reads a CODEOWNERS file by GitHub's rules, or by GitLab's if it is in .gitlab/ or has sections.

The `codeowners` library matches the patterns and knows an owner. Its own reader of whole files is not used, as it
misreads a section's heading, takes owners from comments, and misses a file with a space in its name under `folder/*`.
"""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from codeowners import parse_owner, path_to_regex

from riverbank.errors import SourceError
from riverbank.sources.decode import decode, read_bytes
from riverbank.sources.folders import exists, is_folder

# GitHub looks in the first three in this order, and GitLab in the last three.
LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_HEADING = re.compile(r"\^?\[(?P<name>[^\]]+)\](?:\[[^\]]*\])?(?P<owners>\s.*)?")
_RULE = re.compile(r"(?P<pattern>(?:\\.|\S)+)(?P<owners>.*)")
_COMMENT = re.compile(r"\s#.*")
_RANGE = re.compile(r"(?<!\\)\[")


class _Rule(NamedTuple):
    paths: re.Pattern[str]
    owners: list[str]
    excludes: bool = False


class CodeOwners:
    """The rules of one file. `faults` says why each line that is left out is, without quoting it."""

    def __init__(self, text: str, location: str = "CODEOWNERS") -> None:
        lines = [line.strip() for line in text.split("\n")]
        has_sections = not location.startswith(".github/") and any(map(_HEADING.fullmatch, lines))
        self._is_gitlabs = location.startswith(".gitlab/") or has_sections
        self._sections: dict[str, list[_Rule]] = defaultdict(list)
        self.faults: list[str] = []
        section, defaults = "", list[str]()
        for number, line in enumerate(lines, 1):
            if self._is_gitlabs and (heading := _HEADING.fullmatch(line)):
                section, defaults = heading["name"].casefold(), _owners_in(heading["owners"] or "")
            elif not line.startswith("#") and (rule := _RULE.fullmatch(line)):
                try:
                    self._sections[section].append(self._rule(rule["pattern"], rule["owners"], defaults))
                except ValueError as error:
                    self.faults.append(f"line {number} is left out, as {error}.")

    def of(self, path: str) -> list[str]:
        """The owners that each section's last matching rule names. `path` is from the top folder down."""
        owners: list[str] = []
        for rules in self._sections.values():
            matching = [rule for rule in rules if rule.paths.search(path)]
            if matching and not any(rule.excludes for rule in matching):
                owners += matching[-1].owners
        return list(dict.fromkeys(owners))

    def _rule(self, pattern: str, rest: str, defaults: list[str]) -> _Rule:
        if _RANGE.search(pattern):
            raise ValueError("a pattern can't have a range in [ ]")
        words = _COMMENT.sub("", rest).split()
        owners, excludes = _owners_in(rest if self._is_gitlabs else " ".join(words)), pattern.startswith("!")
        # GitLab passes over other words beside an owner, and GitHub refuses the line.
        if len(owners) < len(words) and not (self._is_gitlabs and owners):
            raise ValueError("an owner must be @name, @org/team or an email address, and a space in a path needs a \\")
        if not self._is_gitlabs:
            if excludes:
                raise ValueError("GitHub can't negate a pattern with !")
            return _Rule(path_to_regex(pattern), owners)
        pattern = pattern.removeprefix("!")
        anchored = pattern if pattern.startswith("/") else f"/**/{pattern}"
        return _Rule(path_to_regex(anchored), owners or defaults, excludes)


def _owners_in(text: str) -> list[str]:
    """A comma between owners is a common slip, and is no part of a name."""
    return [word for word in text.replace(",", " ").split() if parse_owner(word)]


def code_owners_file(top: Path) -> Path | None:
    return next((top / name for name in LOCATIONS if exists(top / name) and not is_folder(top / name)), None)


def read_code_owners(file: Path, top: Path) -> CodeOwners:
    """Raises SourceError with only the cause."""
    if not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(top)):
        raise SourceError("a symbolic link leads out of its folder")
    return CodeOwners(decode(read_bytes(file)).text, file.relative_to(top).as_posix())
