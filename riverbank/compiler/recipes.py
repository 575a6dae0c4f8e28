"""Which profile and extractors a path is compiled with."""

import os
from collections.abc import Sequence
from pathlib import Path

from riverbank.compiler.plan import Recipe
from riverbank.extract.registry import make_extractors
from riverbank.model.profile import Profile
from riverbank.model.terms import digest
from riverbank.sources.find import PROFILE_FILE
from riverbank.sources.profile_file import load_profile

# Raise it with any change to parsing, the gate or recording, so that unchanged files are recorded again.
_VERSION = 1
_UNAPPLIED = ("shapes", "competency_questions", "assumptions", "construct_rules")


def recipe_for(root: Path, given: str | os.PathLike[str] | None, extractor_names: Sequence[str]) -> Recipe:
    profile = load_profile(given if isinstance(given, str) else Path(given) if given else _default_profile(root))
    extractors = make_extractors(profile, extractor_names or profile.extractors)
    return Recipe(profile, extractors, digest(_VERSION, [(one.name, one.settings) for one in extractors]))


def _default_profile(root: Path) -> str | Path:
    """The profile in the compiled folder, or the nearest above it up to the working folder."""
    folder = root if root.is_dir() else root.parent
    for place in (folder, *(parent for parent in folder.parents if parent.is_relative_to(Path.cwd()))):
        if os.path.lexists(file := place / PROFILE_FILE):
            return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    return "general"


def unapplied_keys(profile: Profile) -> list[str]:
    return [
        f"The profile `{profile.name}` has `{key}`, which this release stores and does not apply."
        for key in _UNAPPLIED
        if getattr(profile, key)
    ]
