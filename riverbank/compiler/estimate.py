"""Estimates a compile's model usage without calling a model or changing a fact."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from riverbank.compiler.extract import Extracted
from riverbank.compiler.plan import FileFailure, Plan
from riverbank.model.usage import Usage
from riverbank.store.database import Database


@dataclass
class Forecast:
    sources: int
    sources_changed: int = 0
    fragments_to_extract: int = 0
    fragments_cached: int = 0
    usage: Usage = field(default_factory=Usage)
    failures: list[FileFailure] = field(default_factory=list)


def forecast(database: Database, plan: Plan, batches: Iterable[list[Extracted]]) -> Forecast:
    found = Forecast(len(plan.unchanged), fragments_cached=sum(source.fragments for source in plan.unchanged))
    seen: set[str] = set()
    for batch in batches:
        work = [pair for source in batch for pair in source.passages()]
        with database.read() as session:
            seen.update(session.store.saved_keys(keys=[key for _, keys in work for key in keys.values()]))
        for passage, keys in work:
            needed = [extractor for extractor, key in keys.items() if key not in seen]
            seen.update(keys.values())
            found.usage = sum((extractor.estimate(passage) for extractor in needed), found.usage)
            found.fragments_to_extract += bool(needed)
            found.fragments_cached += not needed
        found.sources += len(batch)
        found.sources_changed += len(batch)
    found.failures = sorted(plan.failures)
    return found
