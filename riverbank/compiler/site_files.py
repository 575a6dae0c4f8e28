"""Decides which of a site's configuration and data files may be read, as their values end up in its pages."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import as_text, shown
from riverbank.sources.ignores import Ignores, exclusions
from riverbank.store.guards import matches


class SiteFiles:
    """None may that is ignored, excluded, forgotten, or covered by one of the `guarded` patterns."""

    def __init__(self, stored: StoredSources, exclude: Sequence[str], guarded: Collection[str]) -> None:
        self._stored, self._exclude, self._guarded = stored, exclude, guarded
        self._rules_at = cache(Ignores.at)

    def may_read(self, site: Path, file: Path) -> bool:
        is_forgotten = self._stored.kept_out.among({as_text(file): None}, lambda _: "", ())
        if is_forgotten or matches(self._guarded, shown(file), file.relative_to(site.parent).as_posix()):
            return False
        bases = {site, *(root for root in self._stored.roots if root in file.parents)}
        excluded = [(base, exclusions(base, self._exclude)) for base in bases]
        rules, path = self._rules_at(site), site
        for name in file.relative_to(site).parts:
            path /= name
            own = (rules, *(patterns for base, patterns in excluded if base in path.parents))
            if any(patterns.matches(path, is_folder=path != file) for patterns in own):
                return False
            rules = rules if path == file else rules.entering(path)
        return True
