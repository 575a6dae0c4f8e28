"""What a compile has to do: which files are new, changed, moved, gone or unreadable."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.extract.base import Extractor
from riverbank.model.profile import Profile
from riverbank.model.terms import digest
from riverbank.sources.decode import read_text
from riverbank.sources.find import Scan, scan
from riverbank.sources.parse import PARSERS


class Failure(NamedTuple):
    path: str
    reason: str


class Known(NamedTuple):
    """A source as the store has it."""

    id: int
    path: str
    location: str
    text_digest: str
    profile: str
    settings: str
    fragments: int
    complete: bool


@dataclass(frozen=True)
class Recipe:
    """How the files under one path are read."""

    profile: Profile
    extractors: Sequence[Extractor]
    settings: str


class Job(NamedTuple):
    """A source to compile. With no `file`, it can't be read now and its stored text stands in."""

    path: str
    location: str
    file: Path | None
    recipe: Recipe


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    unchanged: list[Known] = field(default_factory=list)
    relocated: list[tuple[int, str]] = field(default_factory=list)
    gone: list[Known] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    # Stored sources that this compile answers for, and the profile that each will then have.
    scope: dict[Known, Profile | None] = field(default_factory=dict)


def locate(path: str | os.PathLike[str]) -> Path:
    """The real place of something to compile. A link to a file counts as that file in the link's place."""
    given = Path(path)
    try:
        given.stat()
    except (OSError, ValueError) as error:
        raise SourceError(f"{path}: {getattr(error, 'strerror', error)}.") from None
    if given.is_dir():
        return given.resolve()
    if given.suffix.lower() not in PARSERS:
        raise SourceError(f"{path}: riverbank reads files that end in {', '.join(PARSERS)}.")
    return given.parent.resolve() / given.name


def as_text(path: Path) -> str:
    """A file's name can hold bytes that are no text."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


class Planner:
    """`home` is the project's folder, where the store is in one. Paths under it are kept relative to it."""

    def __init__(self, known: Iterable[Known], home: Path | None) -> None:
        self._home = home
        self._by_location = {source.location: source for source in known}
        self._by_path = {source.path: source for source in self._by_location.values()}
        self._planned: set[str] = set()
        self._taken: set[str] = set()
        self.plan = Plan()

    def add(self, root: Path, recipe: Recipe) -> None:
        """Of two roots that hold one file, the first decides."""
        folder = root if root.is_dir() else root.parent
        found = scan(root) if root is folder else Scan([root])
        files = {location: file for file in found.files if (location := self._location(file)) not in self._planned}
        digests, unreadable = _read_digests(files)
        under = self._under(root)
        moved = {} if under or root is not folder else self._moved_here(root, files, digests)
        paths = self._name(folder, files, {*under, *moved})

        for location, file in files.items():
            self._add_file(paths[location], location, None if location in unreadable else file, digests, recipe)
        self.plan.failures += [Failure(paths[location], reason) for location, reason in unreadable.items()]
        self.plan.failures += [Failure(self._shown(path), reason) for path, reason in found.unlisted.items()]
        self.plan.skipped += [self._shown(path) for path in found.skipped]
        unknown = {location for unlisted in found.unlisted for location in self._under(unlisted)}
        for location, source in {**under, **moved}.items():
            if source.path in self._taken or source in self.plan.scope:
                continue
            if location in unknown or (location in under and self._is_hidden_here(root, location)):
                self._add_file(source.path, location, None, digests, recipe)
            else:
                self.plan.gone.append(source)
                self.plan.scope[source] = None

    def _add_file(self, path: str, location: str, file: Path | None, digests: dict[str, str], recipe: Recipe) -> None:
        self._planned.add(location)
        self._taken.add(path)
        source = self._by_path.get(path)
        if source is None:
            if file:
                self.plan.jobs.append(Job(path, location, file, recipe))
            return
        self.plan.scope[source] = recipe.profile
        now = (digests.get(location, source.text_digest), recipe.profile.digest, recipe.settings, True)
        if now != (source.text_digest, source.profile, source.settings, source.complete):
            self.plan.jobs.append(Job(path, location, file, recipe))
        else:
            self.plan.unchanged.append(source)
            if source.location != location:
                self.plan.relocated.append((source.id, location))

    def _location(self, path: Path) -> str:
        return as_text(path.relative_to(self._home) if self._home and path.is_relative_to(self._home) else path)

    def _real(self, location: str) -> Path:
        return self._home / location if self._home else Path(location)

    def _shown(self, path: Path) -> str:
        base = next((base for base in (Path.cwd(), self._home) if base and path.is_relative_to(base)), None)
        return as_text(path.relative_to(base) if base else path)

    def _under(self, root: Path) -> dict[str, Known]:
        whole = as_text(root)
        inside = f"{whole.rstrip('/')}/"
        home = f"{as_text(self._home).rstrip('/')}/" if self._home else ""
        return {
            location: source
            for location, source in self._by_location.items()
            if (real := location if location[0] == "/" else home + location) == whole or real.startswith(inside)
        }

    def _is_hidden_here(self, root: Path, location: str) -> bool:
        """A hidden file is compiled only when it is named, and stays for as long as it exists."""
        real = self._real(location)
        return (
            real.is_relative_to(root) and any(part[0] == "." for part in real.relative_to(root).parts) and real.exists()
        )

    def _moved_here(self, root: Path, files: dict[str, Path], digests: dict[str, str]) -> dict[str, Known]:
        """The sources of a vanished folder that had some of these very files, and mostly the same names."""
        by_digest: dict[str, list[str]] = defaultdict(list)
        for source in self._by_location.values():
            by_digest[source.text_digest].append(source.location)
        names = {location: as_text(file.relative_to(root)) for location, file in files.items()}
        votes = Counter(
            old.removesuffix(name)
            for location, name in names.items()
            for old in by_digest.get(digests.get(location, ""), ())
            if old.endswith(f"/{name}")
        )
        here = set(names.values())
        for old_root, _ in votes.most_common():
            if _has_vanished(self._real(old_root)):
                sources = self._under(self._real(old_root))
                if 2 * sum(location.removeprefix(old_root) in here for location in sources) >= len(sources):
                    return sources
        return {}

    def _name(self, folder: Path, files: dict[str, Path], replaced: set[str]) -> dict[str, str]:
        """A source keeps its path. A new one is named like its neighbours, or in full if that would name another."""
        prefix = PurePosixPath(self._shown(folder))
        inside = f"{self._location(folder).rstrip('/')}/"
        for location, source in self._under(folder).items():
            if source.path.endswith(rest := location.removeprefix(inside)):
                prefix = PurePosixPath(source.path.removesuffix(rest))
                break
        new = {
            location: str(prefix / as_text(file.relative_to(folder)))
            for location, file in files.items()
            if location not in self._by_location
        }
        others = self._taken | {path for path, source in self._by_path.items() if source.location not in replaced}
        if not others.isdisjoint(new.values()):
            new = {location: as_text(files[location]) for location in new}
        return {location: new.get(location) or self._by_location[location].path for location in files}


def _read_digests(files: dict[str, Path]) -> tuple[dict[str, str], dict[str, str]]:
    """The digest of each file's text, and the cause for each file that has none."""
    digests, unreadable = {}, {}
    for location, file in files.items():
        try:
            digests[location] = digest(read_text(file))
        except SourceError as error:
            unreadable[location] = str(error)
    return digests, unreadable


def _has_vanished(folder: Path) -> bool:
    try:
        folder.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
