"""Plans a compile by finding which files are new, changed, moved, gone or unreadable."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Protocol

from riverbank.compiler.code_owners import CodeOwnerFinder
from riverbank.compiler.earlier_recipes import EarlierRecipes
from riverbank.compiler.kept_out import KeptOut
from riverbank.compiler.locations import as_text, is_a_document, is_under, shown
from riverbank.compiler.missing import explain_emptiness, in_other_archives, unseen_by
from riverbank.compiler.moves import is_edit, moved_folders, renamed_files, renamed_folders
from riverbank.compiler.on_disk import has_vanished
from riverbank.compiler.plan import FileFailure, Job, Notice, Plan, text_of
from riverbank.compiler.recipes import Choice, Earlier, Recipes
from riverbank.errors import SourceError
from riverbank.model.audience import EVERYONE
from riverbank.sources.content import Opened, open_file
from riverbank.sources.find import scan, scan_file
from riverbank.sources.folders import is_folder, on_disk
from riverbank.sources.formats import holds_triples
from riverbank.sources.git import Commit, last_commits
from riverbank.sources.page_readers import UnclearReadersError, is_for_a_plugin, readers_in, readers_of_file
from riverbank.store.queries.sources import KnownSource


class Stored(Protocol):
    """What the planner needs to know of the stored sources."""

    def under(self, prefix: str) -> list[KnownSource]:
        """Those whose location on this disk starts with the prefix."""

    def text(self, source: KnownSource) -> str: ...

    def is_own(self, source: KnownSource) -> bool:
        """Whether it is in one of the collections being compiled."""

    def is_foreign(self, source: KnownSource) -> bool:
        """Whether it is in a collection other than the ones being compiled."""

    def is_not_checked_out(self, source: KnownSource) -> bool:
        """Whether its file is missing only because a submodule is not initialised, or the checkout is sparse."""


class Planner:
    """Builds a Plan by comparing the files on disk with the stored sources."""

    def __init__(
        self, known: Stored, kept_out: KeptOut, recipes: Recipes, exclude: Sequence[str], encoding: str | None
    ) -> None:
        self._exclude, self._given_encoding = exclude, encoding
        self._known, self._kept_out, self._recipes = known, kept_out, recipes
        self._by_location: dict[str, KnownSource] = {}
        self._by_path: dict[str, KnownSource] = {}
        self._copies: dict[int, KnownSource] = {}
        self._earlier = EarlierRecipes(self._by_location)
        self._commits: dict[Path, Commit] = {}
        self._planned: set[str] = set()
        self._taken: set[str] = set()
        self.plan = Plan()
        # Unlike the plan's notices, these are no findings of `lint`.
        self.warnings: list[Notice] = []
        self._code_owners = CodeOwnerFinder(self.warnings)
        self._whole_folder = Path()

    def add(self, root: Path) -> None:
        """Plans the files under `root`. A file that an earlier root already covered is skipped."""
        folder = root if is_folder(root) else root.parent
        found = scan(root, self._exclude) if root is folder else scan_file(root)
        files = {as_text(file): file for file in found.files}
        self._read(as_text(root))
        if not files.keys() <= self._by_location.keys() | self._kept_out.digests.keys():
            self._read("")  # a new file may be one that has moved, and needs a path that no source has
        files = {location: file for location, file in files.items() if not self._is_a_profiles(file, folder)}
        is_empty = root is folder and not (files or found.unlisted)
        files = {location: file for location, file in files.items() if location not in self._planned}
        digests, unreadable, warnings = self._open(files, folder)
        known = self._checked_out(root, files)
        moves = self._find_moves(root, files, known, digests)
        new = {location: digests.get(location) for location in files if location not in self._by_location}
        for location in self._kept_out.among(new, partial(self._text_at, files, folder), known):
            self.plan.forgotten.append(shown(files.pop(location)))
            self._planned.add(location)
            unreadable.pop(location, None)
        self._commits = last_commits(folder, files.values())
        self._whole_folder = self._largest_compiled_around(folder)
        missing = {location for location in known if is_under(location, as_text(root)) and location not in files}
        missing -= in_other_archives(missing, root)
        unseen = unseen_by(found, missing)
        leaving = (missing - unseen - self._planned) | moves.keys()
        if is_empty:
            self.plan.notices += explain_emptiness(root, found, len(leaving))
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
        self.warnings += [Notice("encoding", paths[one], warning) for one, warning in warnings.items() if one in files]
        self.plan.notices += [Notice("unread", shown(path), note) for path, note in found.notes]
        self.plan.skipped += map(shown, (*found.skipped, *found.ignored))
        self._warn_of_lost_edits(copies, digests)
        self._warn_of_copies(root, {one: text for one, text in new.items() if text and one in files})

    def _largest_compiled_around(self, folder: Path) -> Path:
        """The folder, or the larger one as part of which some sources were first compiled."""
        own = (source for location, source in self._by_location.items() if location.endswith(f"/{source.relative}"))
        tops = {source.location.removesuffix(f"/{source.relative.partition('/')[2]}") for source in own}
        return next((above for above in reversed(folder.parents) if as_text(above) in tops), folder)

    def _checked_out(self, root: Path, files: dict[str, Path]) -> dict[str, str]:
        """The digest of each stored source by location, but for those that this checkout can say nothing of."""
        known, inside = {}, as_text(root)
        for location, source in self._by_location.items():
            is_covered = location not in files and (is_under(location, inside) or self._known.is_own(source))
            if not (is_covered and self._known.is_not_checked_out(source)):
                known[location] = source.text_digest
            elif is_under(location, inside):
                self.plan.not_checked_out.append(source.path)
        return known

    def _find_moves(
        self, root: Path, files: dict[str, Path], known: dict[str, str], digests: dict[str, str]
    ) -> dict[str, str]:
        """Maps the old locations of stored sources to their new ones. `known` and `digests` have texts' digests."""
        folder, inside = root if is_folder(root) else root.parent, as_text(root)

        @cache
        def words_at(location: str) -> Counter[str]:
            source = None if location in new else self._by_location[location]
            return Counter((self._known.text(source) if source else self._text_at(files, folder, location)).split())

        def was_edited_to(old: str, location: str) -> bool:
            return is_edit(words_at(old), words_at(location))

        movable = {old: text for old, text in known.items() if not self._known.is_foreign(self._by_location[old])}
        new = {location: text for location, text in digests.items() if location not in self._by_location}
        # A list of changed files has only the new name of a renamed one, so the old one is looked for.
        missing = {
            old: text
            for old, text in (movable.items() if new else ())
            if (self._known.is_own(self._by_location[old]) or is_under(old, inside)) and has_vanished(old)
        }
        moves = renamed_folders(movable, new, was_edited_to)
        moves |= (unedited := moved_folders({**self._kept_out.digests, **movable}, digests, inside))
        moves |= renamed_files(missing, new, was_edited_to)
        for old in moves.keys() - known.keys():
            self._kept_out.follow(old, moves.pop(old))
        self.plan.origins |= {location: self._by_location[old] for old, location in moves.items()}
        arrivals = {old: location for old, location in moves.items() if location in new and not is_under(old, inside)}
        # A folder that has moved unedited may be large, and is found again as long as one of its files is new.
        self.plan.written_last.update(arrivals[old] for old in arrivals.keys() - unedited.keys())
        self.plan.written_last.update(sorted(arrivals[old] for old in arrivals.keys() & unedited.keys())[-1:])
        return moves

    def _text_at(self, files: dict[str, Path], folder: Path, location: str) -> str:
        return text_of(files[location], self._encoding(files[location], folder))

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
                opened = open_file(file, self._encoding(file, folder))
                self._note_readers(location, file, opened)
                _, digests[location], warnings[location] = opened
            except SourceError as error:
                unreadable[location] = str(error)
                if isinstance(error, UnclearReadersError):
                    self.plan.unclear_readers.add(location)
        return digests, unreadable, {location: warning for location, warning in warnings.items() if warning}

    def _note_readers(self, location: str, file: Path, opened: Opened) -> None:
        source = self._by_location.get(location)
        if is_for_a_plugin(file) and source and source.text_digest == opened.digest:
            found = readers_in(file.name, self._known.text(source))
        else:
            found = readers_of_file(file, opened)
        self.plan.readers[location] = found.audience
        if found.is_mixed:
            message = f"Its articles differ in their readers, so all of it is restricted to {found.audience}."
            self.plan.notices.append(
                Notice("readers", shown(file), f"{message} Split it into a file for each audience.")
            )

    def _encoding(self, file: Path, folder: Path) -> str | None:
        choice = self._choice(file, folder)
        return self._encoding_given(file) or (self._recipes.profile(choice.profile).encoding if choice else None)

    def _encoding_given(self, file: Path) -> str | None:
        earlier = self._earlier_for(file)
        return self._given_encoding or (earlier and earlier.encoding) or None

    def _is_a_profiles(self, file: Path, folder: Path) -> bool:
        """A profile's ontologies and shapes are not compiled as sources."""
        choice = self._choice(file, folder) if holds_triples(file.name) else None
        profile = choice and self._recipes.profile(choice.profile)
        return profile is not None and file.name in {Path(name).name for name in (*profile.ontology, *profile.shapes)}

    def _choice(self, file: Path, folder: Path) -> Choice | None:
        return self._recipes.choose(on_disk(file.parent), on_disk(folder), self._earlier_for(file))

    def _earlier_for(self, file: Path) -> Earlier | None:
        location = as_text(file)
        source = self._by_location.get(location) or self.plan.origins.get(location)
        return self._earlier.of(source) if source else self._earlier.near(file)

    def _read(self, prefix: str) -> None:
        for source in sorted(self._known.under(prefix), key=_by_place):
            if is_a_document(source.location):
                self._taken.add(source.path)
            # Two clones that were compiled before their collection was known left two sources for one file.
            elif self._by_location.get(source.location, source).id != source.id:
                self._copies[source.id] = source
            else:
                self._by_location[source.location] = self._by_path[source.path] = source

    def _add_file(self, path: str, file: Path, text_digest: str | None, folder: Path) -> None:
        location, source = as_text(file), self._by_path.get(path)
        self._planned.add(location)
        self._taken.add(path)
        choice = self._choice(file, folder)
        if choice is None:  # its profile can't be read, so leave it unchanged
            self.plan.unchanged += [source] if source else []
            return
        recipe = self._recipes.load(choice)
        recipe = recipe.for_triples if holds_triples(file.name) else recipe
        if choice.passed_over and not self._recipes.given:
            self.plan.passed_over[recipe.profile.name, choice.passed_over] += 1
        base = recipe.folder if recipe.folder and is_under(location, as_text(recipe.folder)) else folder
        relative = location.removeprefix(as_text(base.parent)).lstrip("/")
        if source and source.relative.endswith(relative):
            relative = source.relative  # it was first compiled as part of a larger folder
        commit = self._commits.get(file)
        if source and source.commit and text_digest in (None, source.text_digest):
            commit = _better(commit, Commit(*json.loads(source.commit)), is_shared=source.collection is not None)
        encoding, overrides_file = self._encoding_given(file), choice.passed_over is not None
        job = Job(path, location, relative, file if text_digest else None, recipe, commit, encoding, overrides_file)
        whole = base if base in self._whole_folder.parents else self._whole_folder
        code_owners = self._code_owners.owners_of(file, whole)
        job = job._replace(page_readers=self.plan.readers.get(location, EVERYONE), code_owners=code_owners)
        self.plan.add(job, source, text_digest)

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
    if found.id == stored.id and found.author:
        stored = stored._replace(author=found.author)  # .mailmap may have changed
    is_same = found.id == stored.id or found.date is None
    return stored if is_same and (stored.url or not found.url) and (stored.date or not found.date) else found
