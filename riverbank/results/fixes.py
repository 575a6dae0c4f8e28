"""Result types for the text that needs mending. Each attribute is a key of the same name in the commands' JSON."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from riverbank.model.owners import owner_members
from riverbank.results.base import Value
from riverbank.results.knowledge import Evidence, Fact, Verdict


@dataclass(frozen=True)
class Fix(Value):
    """A place that still states what a verdict has overruled. `path`, `line` and `owner` are those of its `evidence`.

    `old` is the statement's text, and `new` is how it should read, with `right` in place of `wrong`. Those three are
    None if the verdict names no right words, or if they don't fit into this sentence for certain. `accepted` is the
    claim that won, if one did. `model` is set if a model worded `new`. `scope` is the statement's. `ruled_on` is the id
    of the claim that `verdict` rejects, by which it can be undone: this one, or a fact that was read from it.
    """

    id: str
    path: str
    line: int
    owner: str | None
    old: str
    new: str | None
    wrong: str | None
    right: str | None
    evidence: Evidence
    accepted: Fact | None
    verdict: Verdict
    model: str | None = None
    ruled_on: str = ""
    scope: str = ""


def owners_of(fixes: Iterable[Fix]) -> list[str]:
    """The people and teams that have a fix to make."""
    return sorted({member for fix in fixes for member in owner_members(fix.owner)}, key=str.casefold)


@dataclass(frozen=True)
class SkippedFix(Value):
    fix: Fix
    reason: str


@dataclass(frozen=True)
class Patch(Value):
    """`diff` is for `git apply` in `folder`, and mends `fixes`. The paths of its `files` start from that folder.

    It has each file's lines in that file's own encoding. In JSON it is text, or null if it is not UTF-8.
    """

    diff: bytes
    folder: str
    files: list[str]
    fixes: list[Fix]
    skipped: list[SkippedFix]

    def to_json(self) -> dict[str, Any]:
        with suppress(UnicodeDecodeError):
            return super().to_json() | {"diff": self.diff.decode()}
        return super().to_json() | {"diff": None}
