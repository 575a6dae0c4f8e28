"""Finds what a stored source was compiled with, and what the neighbours of a new file were."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from riverbank.compiler.locations import as_text
from riverbank.compiler.recipes import Earlier
from riverbank.sources.find import PROFILE_FILE
from riverbank.store.queries.sources import KnownSource


class EarlierRecipes:
    """`sources` has the stored sources by location. It may grow."""

    def __init__(self, sources: Mapping[str, KnownSource]) -> None:
        self._sources, self._counted = sources, 0
        self._beside: dict[str, Counter[Earlier]] = defaultdict(Counter)
        self._below: dict[str, Counter[Earlier]] = defaultdict(Counter)
        self._near: dict[Path, Earlier | None] = {}

    @staticmethod
    def of(source: KnownSource) -> Earlier:
        return Earlier(source.profile, source.extractors, source.overrides_file, source.encoding or "")

    def near(self, file: Path) -> Earlier | None:
        """What most sources in the nearest compiled folder have, unless a profile's file is nearer."""
        if self._counted != len(self._sources):
            self._count()
        if file.parent not in self._near:
            self._near[file.parent] = self._nearest(file)
        return self._near[file.parent]

    def _nearest(self, file: Path) -> Earlier | None:
        for folder in file.parents if self._sources else ():
            if counts := self._beside.get(as_text(folder)) or self._below.get(as_text(folder)):
                return max(sorted(counts), key=counts.__getitem__)
            if os.path.lexists(folder / PROFILE_FILE):
                break
        return None

    def _count(self) -> None:
        self._counted = len(self._sources)
        for table in (self._beside, self._below, self._near):
            table.clear()
        for location, source in self._sources.items():
            folder, earlier = posixpath.dirname(location), self.of(source)
            self._beside[folder][earlier] += 1
            # A source speaks for no folder above the one that it was compiled as a part of.
            for _ in range(source.relative.count("/") - 1):
                folder = posixpath.dirname(folder)
                self._below[folder][earlier] += 1
