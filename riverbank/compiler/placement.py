"""Defines what is stored of a source's place among the others, so that a later compile can tell when that changes."""

import json
from collections.abc import Collection
from typing import NamedTuple

from pydantic import TypeAdapter

from riverbank.model.document import Document
from riverbank.model.surroundings import Surroundings
from riverbank.sources.details import with_profile
from riverbank.sources.parse import parse
from riverbank.sources.references import References
from riverbank.store.profiles import read_profiles
from riverbank.store.rows import SurroundingsRow
from riverbank.store.session import Session

_REFERENCES, _SURROUNDINGS = TypeAdapter(References), TypeAdapter(Surroundings)


class Placement(NamedTuple):
    """`given` has nothing from the source's profile, which is added when it is read."""

    refers_to: References = References()
    given: Surroundings = Surroundings()

    @classmethod
    def of(cls, row: SurroundingsRow) -> "Placement":
        return cls(_REFERENCES.validate_json(row.refers_to), _SURROUNDINGS.validate_json(row.given))

    def row(self, source: int) -> SurroundingsRow:
        return SurroundingsRow(source, json.dumps(self.refers_to), json.dumps(self.given))


def read_placements(session: Session, ids: Collection[int]) -> dict[int, Placement]:
    """A source that is missing has the default."""
    return {row.source: Placement.of(row) for row in session.sources.surroundings_of(ids=ids)}


class StoredSource(NamedTuple):
    """`encoding` is the one that its profile names."""

    path: str
    text: str
    around: Surroundings
    encoding: str | None


def stored_source(session: Session, source: int) -> StoredSource:
    (row,) = session.sources.source_to_parse(id=source)
    given = read_placements(session, [source]).get(source, Placement()).given
    profile = read_profiles(session).get(row.profile or "")
    if profile is None:
        return StoredSource(row.path, row.text, given, None)
    return StoredSource(row.path, row.text, with_profile(given, row.relative, profile), profile.encoding)


def parse_stored(session: Session, source: int) -> Document:
    """Parses a stored source as its compile did."""
    stored = stored_source(session, source)
    return parse(stored.path, stored.text, stored.around)
