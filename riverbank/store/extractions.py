"""Caches extractions. The cache key covers everything that the extractor saw."""

from collections.abc import Collection, Mapping

from pydantic import TypeAdapter

from riverbank.model.extraction import Extraction
from riverbank.store.database import Database

_JSON = TypeAdapter(Extraction)


def read_extractions(database: Database, keys: Collection[str]) -> dict[str, Extraction]:
    with database.read() as session:
        return {key: _JSON.validate_json(result) for key, result in session.store.extractions(keys=list(keys))}


def save_extractions(database: Database, extractions: Mapping[str, Extraction]) -> dict[str, Extraction]:
    """Returns what is now saved under the keys. The first result to be saved stands, and may be another compile's."""
    if not extractions:
        return {}
    # Insert in key order, so that two compiles can't deadlock on each other's new rows.
    ours = {key: _JSON.dump_json(extractions[key], exclude_defaults=True).decode() for key in sorted(extractions)}
    with database.save() as session:
        session.store.save_extractions(list(ours.items()))
        saved = session.store.extractions(keys=list(ours))
    return {**extractions, **{key: _JSON.validate_json(result) for key, result in saved if result != ours[key]}}
