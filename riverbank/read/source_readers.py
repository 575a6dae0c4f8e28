"""Tells the store's owner who may read each source, and how that has changed."""

from collections.abc import Collection

from riverbank.compiler.locations import source_id
from riverbank.read.reader import instant
from riverbank.results.reports import ReadersChange
from riverbank.store.audiences import Audiences
from riverbank.store.session import Session


def readers_by_path(session: Session, paths: Collection[str]) -> dict[str, str]:
    """For the restricted ones. A reader is told of none, as the names of other groups are not theirs to know."""
    if session.groups is not None or not (stored := Audiences(session)).are_restricted:
        return {}
    stored.load(map(source_id, paths))
    return {path: str(audience) for path in paths if (audience := stored.of(source_id(path))).is_restricted}


def readers_log(session: Session, limit: int | None) -> list[ReadersChange]:
    return [ReadersChange(instant(row.at), *row[1:]) for row in session.source_readers.logged_changes(most=limit)]
