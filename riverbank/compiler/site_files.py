"""Decides which of a site's configuration and data files may be read, as their values end up in its pages."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import as_text, shown
from riverbank.compiler.readers.access import Access
from riverbank.model.audience import Audience
from riverbank.sources.ignores import Ignores, exclusions
from riverbank.store.guards import matches


class SiteFiles:
    """None may that is ignored, excluded, forgotten, or covered by one of the `guarded` patterns.

    Nor may one for a page that has readers whom the file has not.
    """

    def __init__(self, stored: StoredSources, exclude: Sequence[str], guarded: Collection[str], access: Access) -> None:
        self._stored, self._exclude, self._guarded, self._access = stored, exclude, guarded, access
        self._rules_at = cache(Ignores.at)

    def may_read(self, audience: Audience, site: Path, file: Path) -> bool:
        paths = shown(file), file.relative_to(site.parent).as_posix()
        if not self._access.of_file(as_text(file), *paths).includes(audience):
            return False
        is_forgotten = self._stored.kept_out.among({as_text(file): None}, lambda _: "", ())
        if is_forgotten or matches(self._guarded, *paths):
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
