"""Extractors by name."""

from collections.abc import Callable, Sequence

from riverbank.errors import ProfileError, nearest
from riverbank.extract.base import Extractor
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.model.profile import Profile

_EXTRACTORS: dict[str, Callable[[Profile], Extractor]] = {"rules": RulesExtractor}


def make_extractors(profile: Profile, names: Sequence[str]) -> list[Extractor]:
    for name in names:
        if name not in _EXTRACTORS:
            raise ProfileError(f"There is no extractor `{name}`. {nearest(name, _EXTRACTORS)}")
    return [_EXTRACTORS[name](profile) for name in dict.fromkeys(names)]
