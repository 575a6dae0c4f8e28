"""Plans a compile by finding which files are new, changed, moved, gone or unreadable."""

import json
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from riverbank.compiler.locations import (
    as_text,
    has_vanished,
    is_under,
    moved_folders,
    renamed_folders,
    shown,
    source_id,
)
from riverbank.compiler.recipes import Earlier, Recipe, Recipes
from riverbank.errors import SourceError
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest
from riverbank.sources.content import open_file, read_content
from riverbank.sources.find import PROFILE_FILE, Scan, scan
from riverbank.sources.formats import holds_triples
from riverbank.sources.git import Commit, last_commits
from riverbank.store.queries.sources import KnownSource

_MOST_COMPARED = 400


class FileFailure(NamedTuple):
    path: str
    reason: str


class Job(NamedTuple):
    """A source to compile. `file` is None if it can't be read now, and the stored text is used instead.

    `relative` is the path from its folder down, including that folder. A profile's patterns are matched against it.
    """

    path: str
    location: str
    relative: str
    file: Path | None
    recipe: Recipe
    commit: Commit | None
    encoding: str | None = None

    @property
    def settings(self) -> str:
        """A digest of everything that the source's rows depend on, other than its text and profile."""
        return digest(
            self.recipe.settings, self.relative.partition("/")[2], self.commit and list(map(str, self.commit))
        )


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    unchanged: list[KnownSource] = field(default_factory=list)
    relocated: list[tuple[int, str]] = field(default_factory=list)
    gone: list[KnownSource] = field(default_factory=list)
    failures: list[FileFailure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The warnings that are of use only before anything is written.
    cautions: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    # Where each source that stays is, by id. With a collection, that gives its path in it.
    places: dict[int, str] = field(default_factory=dict)
    forgotten_moves: dict[str, str] = field(default_factory=dict)
    # The stored sources that this compile covers, and the profile that each will have afterwards.
    scope: dict[KnownSource, Profile | None] = field(default_factory=dict)


class Stored(Protocol):
    """What the planner needs to know of the stored sources."""

    def under(self, prefix: str) -> list[KnownSource]:
        """Those whose location on this disk starts with the prefix."""

    def text(self, source: KnownSource) -> str: ...

    def is_own(self, source: KnownSource) -> bool:
        """Whether it is in one of the collections being compiled."""

    def is_foreign(self, source: KnownSource) -> bool:
        """Whether it is in a collection other than the ones being compiled."""


class Planner:
    """Builds a Plan by comparing the files on disk with the stored sources.

    `forgotten` maps each forgotten file's location to the digest of its text.
    """

    def __init__(
        self,
        known: Stored,
        forgotten: Mapping[str, str],
        recipes: Recipes,
        exclude: Sequence[str],
        encoding: str | None,
    ) -> None:
        self._exclude, self._given_encoding = exclude, encoding
        self._known, self._forgotten, self._recipe_for = known, forgotten, recipes
        self._by_location: dict[str, KnownSource] = {}
        self._by_path: dict[str, KnownSource] = {}
        self._copies: dict[int, KnownSource] = {}
        self._earlier: dict[Path, Earlier] = {}
        self._commits: dict[Path, Commit] = {}
        self._planned: set[str] = set()
        self._taken: set[str] = set()
        self.plan = Plan()

    def add(self, root: Path) -> None:
        """Plans the files under `root`. A file that an earlier root already covered is skipped."""
        folder = root if root.is_dir() else root.parent
        found = scan(root, self._exclude) if root is folder else Scan([root] * os.path.lexists(root))
        files = {
            location: file
            for file in found.files
            if (location := as_text(file)) not in self._planned and not self._is_a_profiles(file, folder)
        }
        self._read(as_text(root))
        digests, unreadable, warnings = self._open(files, folder)
        if not files.keys() <= self._by_location.keys() | self._forgotten.keys():
            self._read("")  # a new file may be one that has moved, and needs a path that no source has
        known = {location: source.text_digest for location, source in self._by_location.items()}
        movable = {one: text for one, text in known.items() if not self._known.is_foreign(self._by_location[one])}
        new = {one: text for one, text in digests.items() if one not in known}
        moves = moved_folders({**self._forgotten, **movable}, digests, as_text(root))
        moves = renamed_folders(movable, new, partial(self._is_edit, files, folder)) | moves
        moves |= self._renamed_files(movable, new, partial(self._is_edit, files, folder))
        self.plan.forgotten_moves |= {old: moves.pop(old) for old in moves.keys() - known.keys()}
        for location in self._kept_out(files, digests):
            self.plan.forgotten.append(shown(files.pop(location)))
            self._planned.add(location)
            unreadable.pop(location, None)
        self._commits = last_commits(folder, files.values())
        missing = {location for location in known if is_under(location, as_text(root)) and location not in files}
        # A file that the scan can't see or skips, such as a hidden file compiled by name, doesn't count as gone.
        unlisted = [as_text(path) for path in found.unlisted]
        ignored = {as_text(path) for path in found.ignored}
        unseen = {
            one
            for one in missing
            if any(is_under(one, above) for above in unlisted)
            or (ignored.isdisjoint((one, *map(str, PurePosixPath(one).parents))) and _exists(Path(one)))
        }
        leaving = (missing - unseen - self._planned) | moves.keys()
        paths = self._name(folder, files, leaving)
        paths |= {new: self._by_location[old].path for old, new in moves.items() if new in unreadable}

        for location, file in files.items():
            self._add_file(paths[location], file, digests.get(location), folder)
        for location in unseen - self._planned:
            self._add_file(self._by_location[location].path, Path(location), None, folder)
        copies = [one for one in self._copies.values() if one.location in leaving or one.location in files]
        for source in (*map(self._by_location.__getitem__, sorted(leaving)), *copies):
            if source.path not in self._taken and source not in self.plan.scope:
                self.plan.gone.append(source)
                self.plan.scope[source] = None
        self.plan.failures += [FileFailure(paths[location], reason) for location, reason in unreadable.items()]
        self.plan.failures += [FileFailure(shown(path), reason) for path, reason in found.unlisted.items()]
        self.plan.warnings += [f"{paths[one]}: {warning}" for one, warning in warnings.items() if one in files]
        self.plan.skipped += map(shown, (*found.skipped, *found.ignored))
        self._warn_of_lost_edits(copies, digests)
        self._warn_of_copies(root, {one: text for one, text in new.items() if one in files})

    def _renamed_files(
        self, known: dict[str, str], new: dict[str, str], is_edit: Callable[[str, str], bool]
    ) -> dict[str, str]:
        """A list of changed files has only the new name of a renamed one, so the old one is looked for."""
        missing = [one for one in known if new and self._known.is_own(self._by_location[one]) and has_vanished(one)]
        pairs = list(product(missing, new)) if len(missing) * len(new) <= _MOST_COMPARED else []
        by_text = {text: location for location, text in new.items() if text != digest("")}
        same = {old: by_text[known[old]] for old in missing if known[old] in by_text}
        return {old: one for old, one in pairs if old not in same and is_edit(old, one)} | same

    def _is_edit(self, files: dict[str, Path], folder: Path, old: str, new: str) -> bool:
        """Whether the file at a new location has most of the words that the source at an old one had."""
        try:
            text = read_content(files[new], self._encoding(self._recipe(files[new], folder))).text
        except SourceError:
            return False
        ours, theirs = Counter(text.split()), Counter(self._known.text(self._by_location[old]).split())
        return 3 * (ours & theirs).total() > ours.total() + theirs.total()

    def _warn_of_lost_edits(self, copies: list[KnownSource], digests: dict[str, str]) -> None:
        pairs = ((one, self._by_location[one.location]) for one in copies)
        differing = [
            next(one.path for one in pair if one.text_digest != digests.get(one.location))
            for pair in pairs
            if pair[0].text_digest != pair[1].text_digest
        ]
        if differing:
            self.plan.cautions.append(
                f"The store has two clones of this repository, which differ in {len(differing)} file(s), such as "
                f"{differing[0]}. This checkout's files replace both, so it should be the newest."
            )

    def _warn_of_copies(self, root: Path, new: dict[str, str]) -> None:
        staying = (one for one in self._by_location.values() if one not in self.plan.scope and one.fragments)
        stored = {(one.text_digest, PurePosixPath(one.location).name): one for one in staying}
        twins = [twin for one, text in new.items() if (twin := stored.get((text, PurePosixPath(one).name)))]
        if 2 * len(twins) > len(new) and not any(is_under(one.location, as_text(root)) for one in twins):
            self.plan.cautions.append(
                f"{shown(root)}: the store already has {len(twins)} of these files from another folder, such as "
                f"{twins[0].path}. If the two are copies, give them one --name, or use `riverbank sources merge`."
            )

    def _open(self, files: dict[str, Path], folder: Path) -> tuple[dict[str, str], dict[str, str], dict[str, str]]:
        """Returns the text digests, the errors and the warnings, each by location."""
        digests, unreadable, warnings = {}, {}, {}
        for location, file in files.items():
            try:
                _, digests[location], warnings[location] = open_file(file, self._encoding(self._recipe(file, folder)))
            except SourceError as error:
                unreadable[location] = str(error)
        return digests, unreadable, {location: warning for location, warning in warnings.items() if warning}

    def _encoding(self, recipe: Recipe | None) -> str | None:
        return self._given_encoding or (recipe.profile.encoding if recipe else None)

    def _is_a_profiles(self, file: Path, folder: Path) -> bool:
        recipe = self._recipe(file, folder) if holds_triples(file.name) else None
        return recipe is not None and file.name in recipe.own_files

    def _recipe(self, file: Path, folder: Path) -> Recipe | None:
        """When earlier choices are kept, a new file uses its nearest neighbour's, unless a profile file is nearer."""
        if not self._recipe_for.keeps_earlier:
            return self._recipe_for(file.parent, folder)
        places = [file]
        for above in (one for one in file.parents if one.is_relative_to(folder)):
            places.append(above)
            if os.path.lexists(above / PROFILE_FILE):
                break
        earlier = next(filter(None, map(self._earlier.get, places)), None)
        return self._recipe_for(file.parent, folder, earlier)

    def _read(self, prefix: str) -> None:
        for source in sorted(self._known.under(prefix), key=_by_place):
            # Two clones that were compiled before their collection was known left two sources for one file.
            if self._by_location.get(source.location, source).id != source.id:
                self._copies[source.id] = source
                continue
            self._by_location[source.location] = self._by_path[source.path] = source
            if self._recipe_for.keeps_earlier and not holds_triples(source.location):
                for place in (file := Path(source.location), *file.parents):
                    self._earlier.setdefault(place, Earlier(source.profile, source.extractors))

    def _kept_out(self, files: dict[str, Path], digests: dict[str, str]) -> list[str]:
        """Finds the forgotten files: by location, or by text digest if they were renamed or copied."""
        places = {*self._forgotten, *self.plan.forgotten_moves.values()}
        texts = set(self._forgotten.values()) - {digest("")}
        return [one for one in files if one not in self._by_location and (one in places or digests.get(one) in texts)]

    def _add_file(self, path: str, file: Path, text_digest: str | None, folder: Path) -> None:
        location, source = as_text(file), self._by_path.get(path)
        self._planned.add(location)
        self._taken.add(path)
        recipe = self._recipe(file, folder)
        if recipe is None:  # its profile can't be read, so leave it unchanged
            self.plan.unchanged += [source] if source else []
            return
        recipe = recipe.for_triples if holds_triples(file.name) else recipe
        base = recipe.folder if recipe.folder and is_under(location, as_text(recipe.folder)) else folder
        relative = location.removeprefix(as_text(base.parent)).lstrip("/")
        if source and source.relative.endswith(relative):
            relative = source.relative  # it was first compiled as part of a larger folder
        commit = self._commits.get(file)
        if source and source.commit and text_digest in (None, source.text_digest):
            commit = _better(commit, Commit(*json.loads(source.commit)), is_shared=source.collection is not None)
        job = Job(path, location, relative, file if text_digest else None, recipe, commit, self._encoding(recipe))
        self.plan.places[source_id(path)] = location
        if source is None:
            self.plan.jobs += [job] if text_digest else []
            return
        self.plan.scope[source] = recipe.profile
        now = (text_digest or source.text_digest, recipe.profile.digest, job.settings, True)
        if now != (source.text_digest, source.profile, source.settings, source.complete):
            self.plan.jobs.append(job)
        else:
            self.plan.unchanged.append(source)
            if source.location != location:
                self.plan.relocated.append((source.id, location))

    def _name(self, folder: Path, files: dict[str, Path], leaving: set[str]) -> dict[str, str]:
        """A stored source keeps its path. A new one uses its neighbours' prefix, or a full path on a clash."""
        prefix = PurePosixPath(shown(folder))
        inside = f"{as_text(folder).rstrip('/')}/"
        for location, source in self._by_location.items():
            if location.startswith(inside) and f"/{source.path}".endswith(f"/{location.removeprefix(inside)}"):
                prefix = PurePosixPath(source.path.removesuffix(location.removeprefix(inside)))
                break
        new = {one: str(prefix / one.removeprefix(inside)) for one in files if one not in self._by_location}
        others = self._taken | {path for path, source in self._by_path.items() if source.location not in leaving}
        if not others.isdisjoint(new.values()):
            new = {location: location for location in new}
        return {location: new.get(location) or self._by_location[location].path for location in files}


def _by_place(source: KnownSource) -> tuple[object, ...]:
    return source.location.count("/"), source.location, source.path.startswith("/"), source.path


def _better(found: Commit | None, stored: Commit, *, is_shared: bool) -> Commit | None:
    """Keeps the stored commit of an unchanged text where this clone knows less of it than another did."""
    if found is None or (found.date is None and stored.date):
        return stored if is_shared else found
    is_same = found.id == stored.id or found.date is None
    return stored if is_same and (stored.url or not found.url) and (stored.date or not found.date) else found


def _exists(file: Path) -> bool:
    """Checks for this exact name, even on a case-insensitive file system, and not through a symlinked folder."""
    try:
        return file.is_file() and file.parent.resolve() == file.parent and file in file.parent.iterdir()
    except OSError:
        return True
