"""Which profile and extractors a file is compiled with."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from riverbank.compiler.locations import shown
from riverbank.extract.base import Extractor
from riverbank.extract.registry import make_extractors
from riverbank.model.profile import Profile
from riverbank.model.terms import digest
from riverbank.sources.find import PROFILE_FILE
from riverbank.sources.profile_file import load_profile, shipped_profiles

# Raise it with any change to parsing, the gate or recording, so that unchanged files are recorded again.
_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    """`folder` is where the profile's file is. A shipped profile has none."""

    profile: Profile
    folder: Path | None
    extractors: Sequence[Extractor]
    settings: str


class Recipes:
    """With no profile given, a file has the nearest riverbank.yaml, up to the compiled or the working folder."""

    def __init__(self, given: str | os.PathLike[str] | None, extractors: Sequence[str]) -> None:
        self._extractors = extractors
        self._loaded: dict[str | Path, Recipe] = {}
        self._by_folder: dict[tuple[Path, Path], Recipe | None] = {}
        self._given = self._load(given if isinstance(given, str) else Path(given)) if given else None

    @property
    def profiles(self) -> list[Profile]:
        return list({recipe.profile.digest: recipe.profile for recipe in self._loaded.values()}.values())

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
            extractors = make_extractors(profile, self._extractors or profile.extractors)
            folder = None if name in shipped_profiles() else Path(name).parent.resolve()
            settings = digest(_VERSION, [(one.name, one.settings) for one in extractors])
            self._loaded[name] = Recipe(profile, folder, extractors, settings)
        return self._loaded[name]
