"""Takes sources through their extractors, the gate and any vote. No transaction is open meanwhile."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from riverbank.compiler.plan import Failure, Job
from riverbank.compiler.tasks import Advance, Task, Tasks
from riverbank.extract.base import Extractor, FragmentError, Passage, StoppedError, cache_key
from riverbank.extract.gate import with_types
from riverbank.extract.voting import vote
from riverbank.model.document import Document
from riverbank.model.extraction import Extraction
from riverbank.model.terms import digest
from riverbank.store.database import Database


@dataclass
class Extracted:
    """A source that has been read. For each fragment, `keys` and `results` hold what each extractor that ended gave."""

    job: Job
    document: Document
    text_digest: str
    keys: list[list[str]] = field(default_factory=list)
    results: list[dict[Extractor, Extraction]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    fresh: int = 0
    cached: int = 0

    def passages(self) -> Iterator[tuple[Passage, dict[Extractor, str]]]:
        """Each with the key that each extractor's result is saved under."""
        for fragment in self.document.fragments:
            passage = Passage(fragment, self.document.topic, self.document.titled)
            yield passage, {one: cache_key(one, passage) for one in self.job.recipe.extractors}


def extract(database: Database, sources: Sequence[Extracted], advance: Advance) -> None:
    """Fills in each source."""
    work = [(source, passage, keys) for source in sources for passage, keys in source.passages()]
    tasks = Tasks(database, advance)
    tasks.run({key: Task(partial(one.extract, passage), one) for _, passage, keys in work for one, key in keys.items()})
    # Entailment is slow enough to be saved too.
    checks = {
        _checked(source, key): Task(partial(source.job.recipe.gate.check, tasks.results[key], passage))
        for source, passage, keys in work
        for key in keys.values()
        if source.job.recipe.gate.is_slow and key in tasks.results
    }
    tasks.run(checks)
    counted: set[str] = set()
    for source, passage, keys in work:
        _collect(source, passage, keys, tasks)
        fresh = tasks.fresh.intersection(keys.values()) - counted
        counted |= fresh
        if len(source.results[-1]) == len(keys):
            source.fresh += bool(fresh)
            source.cached += not fresh


def _checked(source: Extracted, key: str) -> str:
    return digest(key, source.job.recipe.gate.settings)


def _collect(source: Extracted, passage: Passage, keys: dict[Extractor, str], tasks: Tasks) -> None:
    recipe = source.job.recipe
    results, used = {}, []
    for extractor, key in keys.items():
        own = [key, _checked(source, key)] if recipe.gate.is_slow else [key]
        used += [one for one in own if one in tasks.results]
        if error := next(filter(None, map(tasks.errors.get, own)), None):
            # One fragment must not end the run. Its source is marked as not read to the end, and is tried again.
            failure = Failure(source.job.path, _reason(source, passage, extractor, error))
            source.failures += [] if failure in source.failures else [failure]
        else:
            found = tasks.results[own[-1]]
            results[extractor] = found if recipe.gate.is_slow else recipe.gate.check(found, passage)
    voted = vote(results, recipe.extractors, recipe.profile)
    source.keys.append(used)
    source.results.append({one: with_types(found, recipe.profile) for one, found in voted.items()})


def _reason(source: Extracted, passage: Passage, extractor: Extractor, error: Exception) -> str:
    if isinstance(error, StoppedError):
        return f"it was not read to the end: {error}"
    line = source.document.text.count("\n", 0, passage.fragment.span.start) + 1
    cause = str(error) if isinstance(error, FragmentError) else repr(error)
    return f"{extractor} failed on the fragment at line {line}: {cause}"
