"""Applies the profiles' `readers` rules to files, whether or not a compile covers them."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import is_under, shown, top_folder
from riverbank.compiler.plan import Notice
from riverbank.model.audience import Audience, readers_of_all
from riverbank.model.profile.schema import Profile
from riverbank.store.guards import matches


def rules_of(profile: Profile) -> list[tuple[str, Audience]]:
    return [(rule.match, Audience.of(rule.readers)) for rule in profile.sources if rule.readers is not None]


@cache
def _longest_literal(pattern: str) -> str:
    """A path can't match without it, and looking for it is much quicker than matching each of many rules."""
    return max(re.split(r"[*?/]|\[.*\]", pattern.casefold().removeprefix("./")), key=len)


class Rules:
    """Remembers which patterns have matched, and in which folders each profile is used."""

    def __init__(self, stored: StoredSources) -> None:
        self._stored = stored
        self._tops: dict[str, dict[str, Profile]] = {}
        self._used: set[str] = set()

    def paths(self, path: str, location: str, relative: str) -> set[str]:
        """All that a pattern is tried on, as it is for a boundary."""
        return {path, relative, shown(Path(location)), self._stored.member(location) or path}

    def of_source(self, profile: Profile, path: str, location: str, relative: str) -> Audience:
        """A reader must be on the list of every rule that matches."""
        self._tops.setdefault(top_folder(location, relative), {})[profile.digest] = profile
        rules = rules_of(profile)
        return self._matching(rules, self.paths(path, location, relative) if rules else ())

    def of_other_file(self, location: str, *paths: str) -> Audience:
        """For a removed source or a site's data, which has no profile. It takes that of the sources around it."""
        if top := max((top for top in self._tops if is_under(location, top)), key=len, default=None):
            rules = [rule for profile in self._tops[top].values() for rule in rules_of(profile)]
            return self._matching(rules, (*paths, location.removeprefix(top.rpartition("/")[0])))
        # A rule for all of a folder says nothing of what is outside it.
        rules = [rule for own in self._tops.values() for profile in own.values() for rule in rules_of(profile)]
        return self._matching([rule for rule in rules if not matches([rule[0]], "any")], paths)

    def covers(self, location: str, profile: Profile) -> bool:
        return any(profile.digest in own and is_under(location, top) for top, own in self._tops.items())

    def _matching(self, rules: Iterable[tuple[str, Audience]], paths: Collection[str]) -> Audience:
        folded = " ".join(paths).casefold()
        found = [rule for rule in rules if _longest_literal(rule[0]) in folded and matches([rule[0]], *paths)]
        self._used.update(pattern for pattern, _ in found)
        return readers_of_all(audience for _, audience in found)

    def idle(self, profiles: Iterable[Profile]) -> Iterator[Notice]:
        for profile in profiles:
            for pattern in dict.fromkeys(pattern for pattern, _ in rules_of(profile) if pattern not in self._used):
                message = f"The `readers` of {pattern} restrict nothing: no source matches it. Check its spelling."
                yield Notice("readers", profile.origin.path, message)
