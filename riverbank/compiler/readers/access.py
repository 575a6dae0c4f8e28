"""Works out who may read each source after a compile: those who are declared, who may now, and whom it inherits."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.guarded_folders import renamed_folder_patterns
from riverbank.compiler.heirs import forebears
from riverbank.compiler.locations import source_id
from riverbank.compiler.on_disk import has_vanished
from riverbank.compiler.plan import Job, Notice, Plan
from riverbank.compiler.readers.rules import Rules, rules_of
from riverbank.compiler.recipes import Recipes
from riverbank.errors import NotFoundError
from riverbank.model.audience import EVERYONE, NOBODY, Audience, readers_of_all
from riverbank.model.profile.schema import Profile
from riverbank.store.database import Database
from riverbank.store.guards import matches
from riverbank.store.queries.sources import KnownSource
from riverbank.store.source_readers import read_restrictions
from riverbank.text.counts import counted

# An open page may well say the same as a restricted one in a sentence or two, and be no copy of it.
_FEWEST_COPIED = 3


class Access:
    """Sources are known by their ids. With no restriction in the store or in the compile, it looks at none.

    `wanted` has the readers of each that is restricted, `declared` what the profile and the page say of those that
    were read, and `lifted` those that are to have no other restriction.
    """

    def __init__(
        self, database: Database, plan: Plan, stored: StoredSources, recipes: Recipes, lift: Sequence[str]
    ) -> None:
        self._plan, self._stored, self._recipes, self._profiles = plan, stored, recipes, recipes.profiles
        with database.read() as session:
            self.before = read_restrictions(session)
        self.rules = Rules(stored)
        self.wanted, self.declared = dict(self.before.lasting), dict[int, Audience]()
        self.lifted: set[int] = set()
        self.paths: dict[int, str] = {}
        # The sources whose `readers` can't be read, the folders to follow or to release, and (new id, old id) pairs.
        self.withheld: set[int] = set()
        self.new_folders: list[tuple[str, Audience]] = []
        self.released_folders: list[str] = []
        self.renames: set[tuple[int, int]] = set()
        self._names: dict[int, set[str]] = {}
        self._ruled: dict[int, Audience] = {}
        self._at: dict[str, set[int]] = {}
        is_declared = any(map(rules_of, recipes.profiles)) or any(own.is_restricted for own in plan.readers.values())
        self.is_in_use = bool(is_declared or plan.unclear_readers or self.before.sources)
        if self.is_in_use:
            self._live, self._former = stored.under(""), stored.former()
            self._declare()
            self._rule_on_the_rest()
            self._inherit()
        for pattern in lift:
            self._lift(pattern)
        if self.lifted:
            self.released_folders = [pattern for pattern, _ in self.before.folders if self._is_all_lifted(pattern)]

    def of(self, source: int) -> Audience:
        """Who may read it once the compile has ended."""
        if source in self.withheld or (source in self.before.withheld and source not in self.declared):
            return NOBODY
        return self.lasting(source)

    def lasting(self, source: int) -> Audience:
        """The same, but for a `readers` that can't be read for now."""
        return self.declared[source] if source in self.lifted else self.wanted.get(source, EVERYONE)

    def of_file(self, location: str, *paths: str) -> Audience:
        """For a site's file, which may or may not be a source."""
        if not self.is_in_use:
            return EVERYONE
        own = [*map(self.of, self._at.get(location, ())), self._of_followed_folders(*paths)]
        return readers_of_all([*own, self.rules.of_other_file(location, *paths)])

    def of_former(self, source: int, heir: int) -> Audience:
        """What a lifted source's earlier name is left with."""
        return self.of(heir) & self._ruled.get(source, EVERYONE)

    def declare(self, source: int, audience: Audience) -> None:
        """Adds a restriction that follows from how the files are now, which lifting would not end."""
        self._narrow(source, audience)
        if source in self.declared:
            self.declared[source] &= audience

    def _narrow(self, source: int, audience: Audience) -> None:
        if audience.is_restricted:
            self.wanted[source] = self.wanted.get(source, EVERYONE) & audience

    def _note(self, source: int, path: str, location: str) -> None:
        self.paths[source] = path
        self._at.setdefault(location, set()).add(source)

    def _declare(self) -> None:
        plan = self._plan
        profiles = {source.id: profile for source, profile in plan.scope.items() if profile}
        profiles |= {source_id(job.path): job.recipe.profile for job in plan.jobs}
        for source, profile in profiles.items():
            location, (path, relative) = plan.places[source], plan.names[source]
            self._note(source, path, location)
            self._names[source] = self.rules.paths(path, location, relative)
            audience = self.rules.of_source(profile, path, location, relative)
            audience &= plan.given_readers.get(location, EVERYONE)
            if location in plan.readers:
                audience = self.declared[source] = audience & plan.readers[location]
            elif location in plan.unclear_readers:
                self.withheld.add(source)
            self._narrow(source, audience)

    def _rule_on_the_rest(self) -> None:
        """A profile's rules hold at once for its other sources, and for those that were removed."""
        leaving = {source.id for source in self._plan.gone}
        for source in (source for source in self._live if source.id not in self.paths):
            self._note(source.id, source.path, source.location)
            place = source.path, source.location, source.relative
            if source.id not in leaving:
                self._names[source.id] = self.rules.paths(*place)
            ruled = (self.rules.of_source(profile, *place) for profile in self._profiles_of(source))
            self._ruled[source.id] = readers_of_all(ruled)
        for file in (file for file in self._former if source_id(file.path) not in self.paths):
            self._note(source_id(file.path), file.path, file.location)
            self._ruled[source_id(file.path)] = self.rules.of_other_file(file.location, file.path, file.member or "")
        for other, audience in self._ruled.items():
            self._narrow(other, audience)

    def _profiles_of(self, source: KnownSource) -> list[Profile]:
        own = self._recipes.profile(source.profile)
        return [
            profile
            for profile in self._profiles
            if profile.name == own.name
            and (profile.origin.path == own.origin.path or self.rules.covers(source.location, profile))
        ] or [own]

    def _inherit(self) -> None:
        plan, known = self._plan, {source.id for source in self._live}
        changed = [job for job in plan.jobs if job.location in plan.new_texts]
        new = [job for job in changed if source_id(job.path) not in known]
        earlier = dict(self.wanted)
        texts = {source_id(file.path): file.text_digest for file in self._former}
        texts |= {source.id: source.text_digest for source in self._live}
        restricted = {source: text for source, text in texts.items() if source in earlier}
        for job, sources in forebears(plan, self._stored, changed, restricted, _FEWEST_COPIED).items():
            self._narrow(source_id(job.path), readers_of_all(earlier[source] for source in sources))
        self.new_folders = sorted(self._renamed_folders(new), key=str) if new else []
        for job in new:
            self._narrow(source_id(job.path), self._of_followed_folders(job.path, job.relative))
        # A file has another id after a rename, or when it is compiled again from another working folder.
        for source, location in plan.places.items():
            origin = plan.origins.get(location)
            for former in {*self._at.get(location, ()), *([origin.id] if origin else ())} - {source}:
                if source not in known or former in known:
                    self._narrow(source, earlier.get(former, EVERYONE))
                self.renames.add((source, former))

    def _renamed_folders(self, new: list[Job]) -> set[tuple[str, Audience]]:
        moved = [
            source
            for source in self._live
            if source.id in self.wanted and has_vanished(posixpath.dirname(source.location))
        ]
        profiles = [*map(self._recipes.profile, {source.profile for source in moved}), *self._profiles]
        found = set()
        for pattern, audience in {*self.before.folders, *(rule for own in profiles for rule in rules_of(own))}:
            if any(matches([pattern], source.path, source.relative) for source in moved):
                loose = [job for job in new if not audience.includes(self.declared[source_id(job.path)])]
                folders = renamed_folder_patterns(self._plan, self._stored, loose, partial(matches, [pattern]))
                found |= {(folder, audience) for folder in folders}
        return found

    def _of_followed_folders(self, *paths: str) -> Audience:
        folders = (*self.before.folders, *self.new_folders)
        return readers_of_all(
            audience
            for pattern, audience in folders
            if pattern not in self.released_folders and matches([pattern], *paths)
        )

    def _lift(self, pattern: str) -> None:
        compiled = {source for source in self._plan.places if matches([pattern], *self._names.get(source, ()))}
        if not any(self.of(source).is_restricted or source in self.lifted for source in compiled):
            raise NotFoundError(
                f"--lift-readers {pattern} matches no restricted source among those being compiled. "
                "Give a path pattern such as 'hr/*', and compile the folder that has those files."
            )
        self.lifted |= compiled & self.declared.keys() & self.wanted.keys()

    def _is_all_lifted(self, pattern: str) -> bool:
        inside = {source for source, names in self._names.items() if matches([pattern], *names)}
        return bool(inside & self.lifted) and inside & self.wanted.keys() <= self.lifted

    def notices(self) -> Iterator[Notice]:
        """Call it after placing, which adds to what is declared."""
        kept = sorted((self.paths[source], source) for source, own in self.declared.items() if self.of(source) != own)
        if kept:
            path, source = kept[0]
            others = f" So it is with {counted(len(kept) - 1, 'other source')}." if kept[1:] else ""
            yield Notice(
                "readers",
                path,
                f"It stays restricted to {self.of(source)}, though it is now declared for {self.declared[source]}: a "
                f"restriction follows its text.{others} To release a file or a folder, compile it with "
                "--lift-readers PATTERN.",
            )
        yield from self.rules.idle(self._profiles)
