"""What a compile is going to do: its jobs, and the sources that stay, move or go."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.locations import source_id
from riverbank.compiler.placement import Placement
from riverbank.compiler.recipes import Earlier, Recipe, Recipes
from riverbank.errors import SourceError
from riverbank.model.audience import EVERYONE, Audience
from riverbank.model.profile.schema import Profile
from riverbank.model.surroundings import Surroundings
from riverbank.model.terms import digest
from riverbank.sources.content import Opened, converted, read_content
from riverbank.sources.details import with_profile
from riverbank.sources.formats import holds_triples
from riverbank.sources.git import Commit
from riverbank.store.queries.sources import KnownSource


class Notice(NamedTuple):
    """A warning of a compile that `lint` reports too, under its `rule`."""

    rule: str
    path: str
    message: str


class FileFailure(NamedTuple):
    path: str
    reason: str


class Job(NamedTuple):
    """A source to compile. `file` is None if it can't be read now, and the stored text is used instead.

    `relative` is the path from its folder down, including that folder. A profile's patterns are matched against it.
    `page_readers` are those that its text declared when the compile was planned. A document that is not a file comes
    `opened`.
    """

    path: str
    location: str
    relative: str
    file: Path | None
    recipe: Recipe
    commit: Commit | None
    given_encoding: str | None = None
    overrides_file: bool = False
    placement: Placement = Placement()
    page_readers: Audience = EVERYONE
    code_owners: str | None = None
    opened: Opened | None = None

    @classmethod
    def of_stored(cls, source: KnownSource, recipes: Recipes, placement: Placement, *, renews: bool = False) -> "Job":
        """Reads the stored text again with the recipe that it had. If it `renews`, the profile's file is read again."""
        commit = Commit(*json.loads(source.commit)) if source.commit else None
        recipe = recipes.as_stored(Earlier(source.profile, source.extractors), renews=renews)
        place = source.path, source.location, source.relative
        job = cls(*place, None, recipe, commit, source.encoding, source.overrides_file, placement)
        return job._replace(code_owners=source.code_owners).for_its_form()

    @property
    def form(self) -> str:
        return self.placement.given.form(self.path)

    def for_its_form(self) -> "Job":
        return self._replace(recipe=self.recipe.for_triples) if holds_triples(self.form) else self

    @property
    def surroundings(self) -> Surroundings:
        return with_profile(self.placement.given, self.relative, self.recipe.profile)

    @property
    def encoding(self) -> str | None:
        return self.given_encoding or self.recipe.profile.encoding

    @property
    def text(self) -> str:
        if self.opened:
            with suppress(SourceError):  # it is reported when it is compiled
                return converted(Path(self.form), self.opened).text
        return text_of(self.file, self.encoding) if self.file else ""

    @property
    def settings(self) -> str:
        """A digest of everything that the source's rows depend on, other than its text and profile."""
        commit = self.commit and list(map(str, self.commit))
        return digest(self.recipe.settings, self.relative.partition("/")[2], commit, *filter(None, [self.code_owners]))


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    unchanged: list[KnownSource] = field(default_factory=list)
    relocated: list[tuple[int, str]] = field(default_factory=list)
    gone: list[KnownSource] = field(default_factory=list)
    failures: list[FileFailure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # The warnings that are of use only before anything is written.
    cautions: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    # Where each source that stays is, by id. With a collection, that gives its path in it.
    places: dict[int, str] = field(default_factory=dict)
    # The path of each of those, and its path from its folder down.
    names: dict[int, tuple[str, str]] = field(default_factory=dict)
    # By location, the readers that each file's own text declares, and the files for which that can't be told.
    readers: dict[str, Audience] = field(default_factory=dict)
    unclear_readers: set[str] = field(default_factory=set)
    # By location, the readers that each document came with. They hold even if its text can't be read.
    given_readers: dict[str, Audience] = field(default_factory=dict)
    # The stored source that each renamed or moved file was, and the digest of each text that is new, by location.
    origins: dict[str, KnownSource] = field(default_factory=dict)
    new_texts: dict[str, str] = field(default_factory=dict)
    # The locations to write together with the removals. Once they are stored, no later plan would find their moves.
    written_last: set[str] = field(default_factory=set)
    not_checked_out: list[str] = field(default_factory=list)
    # How many sources keep a profile in place of each riverbank.yaml.
    passed_over: Counter[tuple[str, Path]] = field(default_factory=Counter)
    # The stored sources that this compile covers, and the profile that each will have afterwards.
    scope: dict[KnownSource, Profile | None] = field(default_factory=dict)

    def add(self, job: Job, source: KnownSource | None, text_digest: str | None, *, is_due: bool = False) -> None:
        """Keeps the job unless the stored `source` is up to date. `text_digest` is None if the text can't be read."""
        identifier, profile = source_id(job.path), job.recipe.profile
        self.places[identifier], self.names[identifier] = job.location, (job.path, job.relative)
        if text_digest and not (source and source.text_digest == text_digest):
            self.new_texts[job.location] = text_digest
        if source is None:
            self.jobs += [job] if text_digest else []
            return
        self.scope[source] = profile
        now = (text_digest or source.text_digest, profile.digest, job.settings, True)
        is_told_anew = (job.given_encoding, job.overrides_file) != (source.encoding, source.overrides_file)
        if is_due or is_told_anew or now != (source.text_digest, source.profile, source.settings, source.complete):
            self.jobs.append(job)
        else:
            self.unchanged.append(source)
            if source.location != job.location:
                self.relocated.append((source.id, job.location))

    @property
    def replaced(self) -> list[int]:
        """The ids of the sources whose profiles this compile decides."""
        return [*(source.id for source in self.scope), *(source_id(job.path) for job in self.jobs)]


def text_of(file: Path, encoding: str | None) -> str:
    """A file that can't be read resembles no other. It is reported when it is compiled."""
    try:
        return read_content(file, encoding).text
    except SourceError:
        return ""
