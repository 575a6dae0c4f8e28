"""Runs extractors over the fragments that have no saved extraction. No transaction is open while one runs."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from riverbank.compiler.plan import Failure, Job
from riverbank.extract.base import Passage, cache_key
from riverbank.extract.gate import gate
from riverbank.model.document import Document
from riverbank.model.extraction import Extraction
from riverbank.store.database import Database
from riverbank.store.extractions import read_extractions, save_extractions

_SAVE_EVERY_SECONDS = 1.0


@dataclass
class Extracted:
    """A source that has been read. For each fragment, `keys` and `results` hold what each extractor that ended gave."""

    job: Job
    document: Document
    keys: list[list[str]] = field(default_factory=list)
    results: list[dict[str, Extraction]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    fresh: int = 0
    cached: int = 0


def extract(database: Database, sources: Sequence[Extracted], advance: Callable[[], None]) -> None:
    """Fills in each source. `advance` is called after each."""
    passages = [
        [Passage(part, one.document.topic, one.document.titled) for part in one.document.fragments] for one in sources
    ]
    keys = [
        [[cache_key(extractor, passage) for extractor in source.job.recipe.extractors] for passage in own]
        for source, own in zip(sources, passages, strict=True)
    ]
    saved = _Saved(database, [key for source in keys for fragment in source for key in fragment])
    try:
        for source, own_passages, own_keys in zip(sources, passages, keys, strict=True):
            for passage, fragment_keys in zip(own_passages, own_keys, strict=True):
                _extract_fragment(source, passage, fragment_keys, saved)
            advance()
    finally:
        saved.flush()


class _Saved:
    def __init__(self, database: Database, keys: list[str]) -> None:
        self._database = database
        self._unsaved: dict[str, Extraction] = {}
        self._due = time.monotonic() + _SAVE_EVERY_SECONDS
        self.extractions = read_extractions(database, keys)

    def add(self, key: str, extraction: Extraction) -> None:
        self.extractions[key] = self._unsaved[key] = extraction
        if time.monotonic() > self._due:
            self.flush()

    def flush(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        save_extractions(self._database, unsaved)
        self._due = time.monotonic() + _SAVE_EVERY_SECONDS


def _extract_fragment(source: Extracted, passage: Passage, keys: list[str], saved: _Saved) -> None:
    recipe = source.job.recipe
    was_saved = all(key in saved.extractions for key in keys)
    results = {}
    for extractor, key in zip(recipe.extractors, keys, strict=True):
        if key not in saved.extractions:
            try:
                extraction = extractor.extract(passage)
            except Exception as error:
                # One fragment must not end the run. Its source is marked as not read to the end, and is tried again.
                line = source.document.text.count("\n", 0, passage.fragment.span.start) + 1
                reason = f"the {extractor.name} extractor failed on the fragment at line {line}: {error!r}"
                source.failures.append(Failure(source.job.path, reason))
                continue
            saved.add(key, extraction)
        results[extractor.name] = gate(saved.extractions[key], passage.fragment.text, recipe.profile)
    source.keys.append([key for key in keys if key in saved.extractions])
    source.results.append(results)
    source.cached += was_saved
    source.fresh += not was_saved and len(results) == len(keys)
