"""Chooses the profile and extractors that each file is compiled with."""

import os
import pickle
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.locations import shown
from riverbank.defaults import PathLike
from riverbank.errors import ProfileError
from riverbank.extract.base import Extractor, FragmentInContext, cache_key
from riverbank.extract.gate.gate import Gate
from riverbank.extract.rdf_extractor import TripleExtractor
from riverbank.extract.registry import ENSEMBLE, make_extractors
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.llm.channel import Channel
from riverbank.model.profile.pool import clashes
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest
from riverbank.profiles.loader import DEFAULT_PROFILE, load_profile, shipped_profiles, working_profile
from riverbank.resources import PROFILES
from riverbank.sources.find import PROFILE_FILE
from riverbank.sources.git import top_of
from riverbank.text import stems

# Raise it with any change to parsing or recording, so that unchanged files are recorded again.
_VERSION = 5


class Earlier(NamedTuple):
    """What a source was last compiled with: its profile's digest, its extractors as listed, and any given encoding."""

    profile: str
    extractors: str
    overrides_file: bool = False
    encoding: str = ""


class Choice(NamedTuple):
    """`profile` is a file, a shipped name or a stored profile's digest. `passed_over` is a riverbank.yaml not used."""

    profile: str | Path
    extractors: tuple[str, ...]
    passed_over: Path | None = None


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

    def saved_as(self, extractor: Extractor, key: str) -> list[str]:
        """The cache key of an extraction, and then those of the gate's stages."""
        return [key, *(stage.key for stage in self.gate.stages(extractor, key))]

    @property
    def listed(self) -> str:
        """How a source names its extractors."""
        return ", ".join(dict.fromkeys(extractor.name for extractor in self.extractors))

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
    def settings(self) -> str:
        return digest(
            _VERSION, stems.VERSION, self.gate.settings, [(one.name, one.settings) for one in self.extractors]
        )


@lru_cache(maxsize=100)
def _made_again(pickled: bytes, names: tuple[str, ...]) -> Recipe:
    return Recipe.of(pickle.loads(pickled), names)


class Recipes:
    """Chooses and caches the Recipe for each folder. `stored` has the store's profiles by digest.

    With no profile given, a file uses the nearest riverbank.yaml, unless another profile was once given in its place.
    With neither, it keeps the profile that it has. It keeps any extractors that were given with that profile too.
    """

    def __init__(
        self,
        given: PathLike | None,
        extractors: Sequence[str],
        channel: Channel,
        stored: Mapping[str, Profile] | None = None,
    ) -> None:
        self._extractors, self.channel, self._stored = tuple(extractors), channel, stored or {}
        self._read: dict[str | Path, Profile] = dict(self._stored.items())
        self._loaded: dict[tuple[str | Path, tuple[str, ...]], Recipe] = {}
        self._chosen: dict[tuple[Path, Path, Earlier | None], Choice | None] = {}
        self.given = (given if isinstance(given, str) else Path(given)) if given else None
        if self.given:
            self.load(Choice(self.given, self._extractors))

    @property
    def profiles(self) -> list[Profile]:
        first: dict[str, Profile] = {}
        for recipe in self._loaded.values():
            first.setdefault(recipe.profile.digest, recipe.profile)
        return list(first.values())

    def close(self) -> None:
        for recipe in self._loaded.values():
            recipe.close()
        self.channel.close()

    def choose(self, folder: Path, root: Path, earlier: Earlier | None = None) -> Choice | None:
        """Returns None if the folder can't be read."""
        key = folder, root, earlier if earlier and earlier.profile in self._stored else None
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        return self._chosen[key]

    def _choose(self, folder: Path, root: Path, earlier: Earlier | None) -> Choice | None:
        try:
            nearest = self._nearest(folder, root)
        except OSError:
            return Choice(self.given, self._extractors) if self.given else None
        return self._choose_with(nearest, earlier)

    def choose_for_document(self, earlier: Earlier | None) -> Choice:
        """A document is in no folder. The first of a collection take the working folder's profile, and keep it."""
        earlier = earlier if earlier and earlier.profile in self._stored else None
        own = None if earlier or self.given else working_profile(None)
        return self._choose_with(own if isinstance(own, Path) else None, earlier)

    def _choose_with(self, nearest: Path | None, earlier: Earlier | None) -> Choice:
        name: str | Path
        if self.given or not earlier or (nearest and not earlier.overrides_file):
            name = self.given or nearest or DEFAULT_PROFILE
        else:
            name = self._present_form(self._stored[earlier.profile])
        extractors = self._extractors
        if earlier and not extractors and (before := self._stored[earlier.profile]).name == self.profile(name).name:
            extractors = _given_extractors(before, earlier.extractors)
        return Choice(name, extractors, nearest if nearest and nearest.resolve() != Path(name).resolve() else None)

    def _nearest(self, folder: Path, root: Path) -> Path | None:
        """Above the compiled folder, the working folder and the repository, only a stored profile's file counts."""
        limits = [root, Path.cwd(), *filter(None, [top_of(root)])]
        for above in (folder, *folder.parents):
            file = Path(shown(above / PROFILE_FILE))
            if any(map(above.is_relative_to, limits)):
                with suppress(FileNotFoundError):
                    file.lstat()
                    return file
            elif self._stored and os.path.lexists(file):
                with suppress(ProfileError):
                    if any(self.profile(file).name == stored.name for stored in self._stored.values()):
                        return file
        return None

    def _present_form(self, stored: Profile) -> str | Path:
        """A profile is read from its file again if that is still there."""
        file = Path(stored.origin.path)
        if stored.name in shipped_profiles() and file.parts[-2:] == (PROFILES.name, f"{stored.name}.yaml"):
            return stored.name
        return file if os.path.isfile(file) and self.profile(file).name == stored.name else stored.digest  # noqa: PTH113

    def profile(self, name: str | Path) -> Profile:
        if name not in self._read:
            self._read[name] = load_profile(name)
        return self._read[name]

    def as_stored(self, earlier: Earlier, *, renews: bool = False) -> Recipe:
        """The recipe that a source was compiled with. Only if it `renews` is its profile's file read again."""
        stored = self._stored[earlier.profile]
        name = self._present_form(stored) if renews else earlier.profile
        return self.load(Choice(name, _given_extractors(stored, earlier.extractors)))

    @property
    def outdated(self) -> set[str]:
        """The digests of the stored profiles that can't share a store with what their own files say now."""
        return {
            old.digest
            for old, new in product(self._stored.values(), self.profiles)
            if old.name == new.name and any(clashes(old, new))
            if self.profile(self._present_form(old)).digest == new.digest
        }

    def load(self, choice: Choice) -> Recipe:
        """From now on, its profile is among `profiles`."""
        name, given = key = choice[:2]
        if key not in self._loaded:
            profile = self.profile(name)
            folder = None if name in (*shipped_profiles(), *self._stored) else Path(name).parent.resolve()
            self._loaded[key] = Recipe.of(profile, given or profile.extractors, self.channel, folder)
        return self._loaded[key]


def _given_extractors(profile: Profile, used: str) -> tuple[str, ...]:
    """Returns the extractors that overrode the profile's own, if any. A source lists an ensemble by its members."""
    names = set(used.split(", "))
    members = {one.extractor for one in profile.ensemble.members} if profile.ensemble else set()
    own = {one for name in profile.extractors for one in (members if name == ENSEMBLE else [name])}
    if names in (own, {TripleExtractor.name}):
        return ()
    return (ENSEMBLE,) if names == members and len(names) > 1 else tuple(used.split(", "))
