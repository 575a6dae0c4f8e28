"""Which profile and extractors a file is compiled with."""

import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from riverbank.compiler.locations import shown
from riverbank.extract.base import Extractor
from riverbank.extract.gate import Gate
from riverbank.extract.meter import Meter
from riverbank.extract.registry import make_extractors
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.extract.triples import TripleExtractor
from riverbank.index import words
from riverbank.model.profile import Profile
from riverbank.model.terms import digest
from riverbank.sources.find import PROFILE_FILE
from riverbank.sources.profiles.loading import load_profile, shipped_profiles

# Raise it with any change to parsing or recording, so that unchanged files are recorded again.
_VERSION = 1


@dataclass(frozen=True, eq=False)
class Recipe:
    """`folder` is where the profile's file is, unless it is a shipped one. The extractors were made from `names`."""

    profile: Profile
    folder: Path | None
    extractors: Sequence[Extractor]
    gate: Gate
    names: Sequence[str] = ()

    def __reduce__(self) -> tuple[object, ...]:
        """A helper makes the extractors once, and is not sent them with each share of the work."""
        return _made_again, (self._pickled_profile, tuple(self.names))

    @cached_property
    def _pickled_profile(self) -> bytes:
        return pickle.dumps(self.profile)

    @cached_property
    def for_triples(self) -> "Recipe":
        return replace(self, extractors=[TripleExtractor(self.profile)], names=[TripleExtractor.name])

    @cached_property
    def is_computed(self) -> bool:
        """Whether it needs nothing but a core: no model, no server, and no other package's code."""
        return not self.gate.is_slow and all(
            isinstance(one, RulesExtractor | TripleExtractor) for one in self.extractors
        )

    @cached_property
    def own_files(self) -> set[str]:
        """The names of the profile's ontologies and shapes, which are no sources."""
        return {Path(name).name for name in (*self.profile.ontology, *self.profile.shapes)}

    @cached_property
    def settings(self) -> str:
        return digest(
            _VERSION, words.VERSION, self.gate.settings, [(one.name, one.settings) for one in self.extractors]
        )


@lru_cache(maxsize=100)
def _made_again(pickled: bytes, names: tuple[str, ...]) -> Recipe:
    profile = pickle.loads(pickled)
    return Recipe(profile, None, make_extractors(profile, names), Gate(profile), names)


class Recipes:
    """With no profile given, a file has the nearest riverbank.yaml, up to the compiled or the working folder."""

    def __init__(self, given: str | os.PathLike[str] | None, extractors: Sequence[str], meter: Meter) -> None:
        self._extractors, self.meter = extractors, meter
        self._loaded: dict[str | Path, Recipe] = {}
        self._by_folder: dict[tuple[Path, Path], Recipe | None] = {}
        self._given = self._load(given if isinstance(given, str) else Path(given)) if given else None

    @property
    def profiles(self) -> list[Profile]:
        return list({recipe.profile.digest: recipe.profile for recipe in self._loaded.values()}.values())

    def close(self) -> None:
        for recipe in self._loaded.values():
            for extractor in recipe.extractors:
                extractor.close()

    def __call__(self, folder: Path, root: Path) -> Recipe | None:
        """None where we may not look into the folder."""
        if (folder, root) not in self._by_folder:
            self._by_folder[folder, root] = self._given or self._nearest(folder, root)
        return self._by_folder[folder, root]

    def _nearest(self, folder: Path, root: Path) -> Recipe | None:
        try:
            (folder / PROFILE_FILE).lstat()
        except FileNotFoundError:
            above = folder.parent
            goes_on = above != folder and (above.is_relative_to(root) or above.is_relative_to(Path.cwd()))
            return self(above, root) if goes_on else self._load("general")
        except OSError:
            return None
        return self._load(Path(shown(folder / PROFILE_FILE)))

    def _load(self, name: str | Path) -> Recipe:
        if name not in self._loaded:
            profile = load_profile(name)
            names = self._extractors or profile.extractors
            extractors = make_extractors(profile, names, self.meter)
            folder = None if name in shipped_profiles() else Path(name).parent.resolve()
            self._loaded[name] = Recipe(profile, folder, extractors, Gate(profile), names)
        return self._loaded[name]


def working_profile(given: str | os.PathLike[str] | None) -> str | Path:
    """For a command with no folder to compile: the given one, else the working folder's, else `general`."""
    if given:
        return given if isinstance(given, str) else Path(given)
    return Path(PROFILE_FILE) if os.path.lexists(PROFILE_FILE) else "general"
