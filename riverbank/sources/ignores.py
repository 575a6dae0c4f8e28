"""Decides which paths are ignored: by git in a repository, and elsewhere by .gitignore files, read with pathspec."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from riverbank.errors import SourceError
from riverbank.sources.decode import is_file, read_text
from riverbank.sources.git import repository_of
from riverbank.sources.zips import archive_of

IGNORE_FILE = ".gitignore"


class Patterns(NamedTuple):
    """The lines of a .gitignore, which are relative to the folder `base`."""

    base: Path
    files: GitIgnoreSpec
    # A folder is matched as if it were a file, as pathspec would let any pattern for files overrule `!folder/`.
    folders: GitIgnoreSpec

    @classmethod
    def of(cls, base: Path, lines: Sequence[str]) -> "Patterns":
        return cls(
            base, _spec(lines), _spec([re.sub(r"/ *$", "", re.sub(r"\*\*/ *$", "**/*", line)) for line in lines])
        )

    def decide(self, path: Path, is_folder: bool) -> bool | None:
        """Whether the path is ignored, or None if no pattern matches it."""
        spec, name = self.folders if is_folder else self.files, path.relative_to(self.base)
        result = spec.check_file(name.as_posix())
        # A pattern for folders has had its say on the way down.
        is_for_its_folder = result.index is not None and str(spec.patterns[result.index]).rstrip().endswith("/")
        return None if is_for_its_folder else result.include


def _spec(lines: Sequence[str]) -> GitIgnoreSpec:
    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        with suppress(ValueError, re.error):  # as in git, a malformed pattern matches nothing
            patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns)


class Ignores(NamedTuple):
    """The rules that hold in one folder. `by_git` has the paths that git ignores, and is None outside a repository."""

    by_git: frozenset[str] | None
    patterns: tuple[Patterns, ...] = ()

    @classmethod
    def at(cls, folder: Path) -> "Ignores":
        """The rules for a folder that was named, and so is read even if the rules above it ignore it."""
        if archive_of(folder):
            return cls(None).entering(folder)
        if repository := repository_of(folder):
            if repository.ignores(folder):
                return cls(None).entering(folder)
            return cls(frozenset(map(_key, repository.ignored_under(folder))))
        rules = cls(None)
        folders = [above for above in (*reversed(folder.parents), folder) if above.is_relative_to(Path.cwd())]
        for above, below in pairwise(folders):
            rules = rules.entering(above)
            if rules.matches(below, is_folder=True):
                return cls(None).entering(folder)
        return rules.entering(folder)

    def entering(self, folder: Path) -> "Ignores":
        if self.by_git is not None or not is_file(folder / IGNORE_FILE):
            return self
        try:
            lines = read_text(folder / IGNORE_FILE).split("\n")
        except SourceError as error:
            raise SourceError(f"its {IGNORE_FILE} can't be read: {error}") from None
        return Ignores(None, (*self.patterns, Patterns.of(folder, lines)))

    def matches(self, path: Path, *, is_folder: bool) -> bool:
        if self.by_git is not None:
            return _key(path) in self.by_git or _key(path.parent) in self.by_git
        decisions = (patterns.decide(path, is_folder) for patterns in reversed(self.patterns))
        return next((decision for decision in decisions if decision is not None), False)


def exclusions(folder: Path, lines: Sequence[str]) -> Ignores:
    """A pattern may be relative to the compiled folder, or to the working folder as shell completion writes it."""
    bases = [base for base in dict.fromkeys((Path.cwd(), folder)) if lines and folder.is_relative_to(base)]
    given = (Patterns.of(base, [line.removeprefix("./") for line in lines]) for base in bases)
    return Ignores(None, tuple(own for own in given if own.base == folder or not own.decide(folder, True)))


def _key(path: Path) -> str:
    """On macOS, git composes the accents that the file system lists decomposed."""
    return unicodedata.normalize("NFC", str(path))
