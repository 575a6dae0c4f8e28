"""Chooses the profile and extractors that each file is compiled with."""

import os
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.locations import shown
from riverbank.defaults import PathLike
from riverbank.extract.base import Extractor, FragmentInContext, cache_key
from riverbank.extract.gate.gate import Gate
from riverbank.extract.rdf_extractor import TripleExtractor
from riverbank.extract.registry import ENSEMBLE, make_extractors
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.llm.channel import Channel
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest
from riverbank.profiles.loader import load_profile, shipped_profiles
from riverbank.resources import PROFILES
from riverbank.sources.find import PROFILE_FILE
from riverbank.text import stems

# Raise it with any change to parsing or recording, so that unchanged files are recorded again.
_VERSION = 4
DEFAULT_PROFILE = "general"


class Earlier(NamedTuple):
    """What a source was last compiled with: its profile's digest, and its extractors as the store lists them."""

    profile: str
    extractors: str


@dataclass(frozen=True, eq=False)
class Recipe:
    """A profile with its extractors and gate.

    `folder` holds the profile's file, and is None for a shipped profile. The extractors were built from `names`.
    """

    profile: Profile
    folder: Path | None
    extractors: Sequence[Extractor]
    gate: Gate
    names: Sequence[str] = ()

    @classmethod
    def of(
        cls, profile: Profile, names: Sequence[str], channel: Channel | None = None, folder: Path | None = None
    ) -> "Recipe":
        return cls(profile, folder, make_extractors(profile, names, channel), Gate(profile), names)

    def keys(self, passage: FragmentInContext) -> dict[Extractor, str]:
        """Returns each extractor's cache key for the passage."""
        return {one: cache_key(one, passage) for one in self.extractors}

    def checked_key(self, key: str) -> str:
        """Returns the cache key for the result after it has passed the gate. Used only if the gate is slow."""
        return digest(key, self.gate.settings)

    def close(self) -> None:
        for extractor in self.extractors:
            extractor.close()

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles only the profile and names, so that a pool process builds the extractors once and reuses them."""
        return _made_again, (self._pickled_profile, tuple(self.names))

    @cached_property
    def _pickled_profile(self) -> bytes:
        return pickle.dumps(self.profile)

    @cached_property
    def for_triples(self) -> "Recipe":
        return replace(self, extractors=[TripleExtractor(self.profile)], names=[TripleExtractor.name])

    @cached_property
    def is_computed(self) -> bool:
        """Whether it needs only a CPU: no model, no server, and no other package's code."""
        return not self.gate.is_slow and all(
            isinstance(one, RulesExtractor | TripleExtractor) for one in self.extractors
        )

    @cached_property
    def own_files(self) -> set[str]:
        """The file names of the profile's ontologies and shapes, which are not compiled as sources."""
        return {Path(name).name for name in (*self.profile.ontology, *self.profile.shapes)}

    @cached_property
    def settings(self) -> str:
        return digest(
            _VERSION, stems.VERSION, self.gate.settings, [(one.name, one.settings) for one in self.extractors]
        )


@lru_cache(maxsize=100)
def _made_again(pickled: bytes, names: tuple[str, ...]) -> Recipe:
    return Recipe.of(pickle.loads(pickled), names)


class Recipes:
    """Chooses and caches the Recipe for each folder.

    With no profile given, a file uses the nearest riverbank.yaml, searching up to the compiled or working folder. With
    `stored` (the store's profiles by digest), a file keeps the profile and extractors it was compiled with.
    """

    def __init__(
        self,
        given: PathLike | None,
        extractors: Sequence[str],
        channel: Channel,
        stored: Mapping[str, Profile] | None = None,
    ) -> None:
        self._extractors, self.channel, self._stored = tuple(extractors), channel, stored or {}
        self._loaded: dict[tuple[str | Path, tuple[str, ...]], Recipe] = {}
        self._chosen: dict[tuple[Path, Path, Earlier | None], Recipe | None] = {}
        self._given = (given if isinstance(given, str) else Path(given)) if given else None
        if self._given:
            self._load(self._given, self._extractors)

    @property
    def keeps_earlier(self) -> bool:
        return bool(self._stored)

    @property
    def profiles(self) -> list[Profile]:
        return list({recipe.profile.digest: recipe.profile for recipe in self._loaded.values()}.values())

    def close(self) -> None:
        for recipe in self._loaded.values():
            recipe.close()
        self.channel.close()

    def __call__(self, folder: Path, root: Path, earlier: Earlier | None = None) -> Recipe | None:
        """Returns None if the folder can't be read."""
        key = folder, root, earlier if earlier and earlier.profile in self._stored else None
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        return self._chosen[key]

    def _choose(self, folder: Path, root: Path, earlier: Earlier | None) -> Recipe | None:
        name = self._given or _nearest(folder, root)
        if name is None or earlier is None:
            return self._load(name, self._extractors) if name else None
        before = self._stored[earlier.profile]
        extractors = _given_extractors(before, earlier.extractors)
        file = Path(before.origin.path)
        is_shipped = before.name in shipped_profiles() and file.parts[-2:] == (PROFILES.name, f"{before.name}.yaml")
        # A folder uses `general` only until it gets a profile of its own.
        if self._given or name == file or (is_shipped and before.name == DEFAULT_PROFILE):
            return self._load(name, extractors)
        if is_shipped:
            return self._load(before.name, extractors)
        for candidate in (name, file):
            if Path(candidate).is_file() and load_profile(candidate).name == before.name:
                return self._load(candidate, extractors)
        return self._load(before.digest, extractors)

    def as_stored(self, earlier: Earlier) -> Recipe:
        """The recipe that a source was compiled with, whatever has become of its profile's file."""
        return self._load(earlier.profile, _given_extractors(self._stored[earlier.profile], earlier.extractors))

    def _load(self, name: str | Path, given: tuple[str, ...]) -> Recipe:
        """`name` is a file, a shipped profile, or the digest of a stored one."""
        if (name, given) not in self._loaded:
            profile = self._stored.get(str(name)) or load_profile(name)
            folder = None if name in (*shipped_profiles(), *self._stored) else Path(name).parent.resolve()
            self._loaded[name, given] = Recipe.of(profile, given or profile.extractors, self.channel, folder)
        return self._loaded[name, given]


def _nearest(folder: Path, root: Path) -> str | Path | None:
    try:
        (folder / PROFILE_FILE).lstat()
    except FileNotFoundError:
        above = folder.parent
        goes_on = above != folder and (above.is_relative_to(root) or above.is_relative_to(Path.cwd()))
        return _nearest(above, root) if goes_on else DEFAULT_PROFILE
    except OSError:
        return None
    return Path(shown(folder / PROFILE_FILE))


def _given_extractors(profile: Profile, used: str) -> tuple[str, ...]:
    """Returns the extractors that overrode the profile's own, if any. A source lists an ensemble by its members."""
    names = set(used.split(", "))
    members = {one.extractor for one in profile.ensemble.members} if profile.ensemble else set()
    own = {one for name in profile.extractors for one in (members if name == ENSEMBLE else [name])}
    if names in (own, {TripleExtractor.name}):
        return ()
    return (ENSEMBLE,) if names == members and len(names) > 1 else tuple(used.split(", "))


def working_profile(given: PathLike | None) -> str | Path:
    """Picks the profile when no folder is compiled: the given one, else the working folder's, else `general`."""
    if given:
        return given if isinstance(given, str) else Path(given)
    return Path(PROFILE_FILE) if os.path.lexists(PROFILE_FILE) else DEFAULT_PROFILE
