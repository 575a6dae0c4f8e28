"""Runs the extractors, the gate and any ensemble vote on sources, with no transaction open."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from riverbank.compiler.plan import FileFailure, Job
from riverbank.compiler.recipes import Recipe
from riverbank.compiler.tasks import Advance, Task, Tasks
from riverbank.extract.base import Extractor, FragmentError, FragmentInContext
from riverbank.extract.ensemble import vote
from riverbank.extract.gate.gate import with_types
from riverbank.llm.channel import Request, WaitingError
from riverbank.llm.errors import RequestError, StoppedError
from riverbank.model.document import Document
from riverbank.model.extraction import Extraction
from riverbank.store.database import Database


@dataclass
class Extracted:
    """A parsed source. Per fragment, `keys` and `results` hold the cache keys and output of finished extractors."""

    job: Job
    document: Document
    text_digest: str
    keys: list[list[str]] = field(default_factory=list)
    results: list[dict[Extractor, Extraction]] = field(default_factory=list)
    failures: list[FileFailure] = field(default_factory=list)
    waiting: list[Request] = field(default_factory=list)
    fresh: int = 0
    cached: int = 0

    def passages(self) -> Iterator[tuple[FragmentInContext, dict[Extractor, str]]]:
        """Yields each fragment in context, with each extractor's cache key for it."""
        for fragment in self.document.fragments:
            passage = FragmentInContext.of(self.document, fragment)
            yield passage, self.job.recipe.keys(passage)


class Report(NamedTuple):
    """The cache keys that another process extracted. `stopped` and `failed` map the other keys to a reason."""

    fresh: list[str]
    stopped: dict[str, str]
    failed: dict[str, str]


# Sends passages to other processes, which extract them and cache the results.
Elsewhere = Callable[[Recipe, list[FragmentInContext]], Iterable[Report]]
_Work = Sequence[tuple[Recipe, FragmentInContext, dict[Extractor, str]]]


def _run(tasks: Tasks, work: _Work) -> None:
    tasks.run({key: Task(partial(one.extract, passage), one) for _, passage, keys in work for one, key in keys.items()})
    chains = [
        (key, recipe.gate.stages(extractor, key), passage)
        for recipe, passage, keys in work
        for extractor, key in keys.items()
    ]
    while chains := [(key, stages, passage) for key, stages, passage in chains if stages and key in tasks.results]:
        tasks.run(
            {
                stage.key: Task(partial(stage.work, tasks.results[key], passage), stage.extractor)
                for key, (stage, *_), passage in chains
            }
        )
        chains = [(stages[0].key, stages[1:], passage) for _, stages, passage in chains]


def extract_for_another(database: Database, recipe: Recipe, passages: Sequence[FragmentInContext]) -> Report:
    """The recipe stays usable after an error, since a worker keeps it for this job's next try and for other jobs."""
    tasks = Tasks(database, lambda *_: None, shares_extractors=True)
    _run(tasks, [(recipe, one, recipe.keys(one)) for one in passages])
    stopped = {key: str(error) for key, error in tasks.errors.items() if isinstance(error, StoppedError)}
    failed = {key: _cause(error) for key, error in tasks.errors.items() if key not in stopped}
    return Report(sorted(tasks.fresh), stopped, failed)


def _hand_over(database: Database, tasks: Tasks, work: _Work, elsewhere: Elsewhere) -> None:
    needed = [{one for pair in keys.items() for one in recipe.saved_as(*pair)} for recipe, _, keys in work]
    with database.read() as session:
        settled = set(session.store.saved_keys(keys=set[str]().union(*needed)))
    waiting: dict[Recipe, list[FragmentInContext]] = defaultdict(list)
    for (recipe, passage, _), keys in zip(work, needed, strict=True):
        if not keys <= settled:
            waiting[recipe].append(passage)
            settled |= keys
    for report in (one for recipe, passages in waiting.items() for one in elsewhere(recipe, passages)):
        tasks.fresh.update(report.fresh)
        tasks.errors |= {key: StoppedError(reason) for key, reason in report.stopped.items()}
        tasks.errors |= {key: FragmentError(reason) for key, reason in report.failed.items()}


def extract(
    database: Database, sources: Sequence[Extracted], advance: Advance, elsewhere: Elsewhere | None = None
) -> None:
    """Extracts each source, and fills in its keys, results, failures and counts."""
    work = [(source, passage, keys) for source in sources for passage, keys in source.passages()]
    tasks, to_do = Tasks(database, advance), [(source.job.recipe, passage, keys) for source, passage, keys in work]
    if elsewhere:
        _hand_over(database, tasks, to_do, elsewhere)
    _run(tasks, to_do)
    counted: set[str] = set()
    for source, passage, keys in work:
        _collect(source, passage, keys, tasks)
        fresh = tasks.fresh.intersection(keys.values()) - counted
        counted |= fresh
        if len(source.results[-1]) == len(keys):
            source.fresh += bool(fresh)
            source.cached += not fresh


def _collect(source: Extracted, passage: FragmentInContext, keys: dict[Extractor, str], tasks: Tasks) -> None:
    recipe = source.job.recipe
    results, used = {}, []
    for extractor, key in keys.items():
        own = recipe.saved_as(extractor, key)
        used += [one for one in own if one in tasks.results]
        error = next(filter(None, map(tasks.errors.get, own)), None)
        if isinstance(error, WaitingError):
            source.waiting.append(error.request)
        elif error:
            # One failed fragment must not end the run. Its source is marked incomplete and retried next time.
            failure = FileFailure(source.job.path, _reason(source, passage, extractor, error))
            source.failures += [] if failure in source.failures else [failure]
        if key in tasks.results and error:
            results[extractor] = recipe.gate.while_waiting(tasks.results[key], passage)
        elif not error:
            results[extractor] = tasks.results[own[-1]] if own[1:] else recipe.gate.check(tasks.results[key], passage)
    voted = vote(results, recipe.extractors, recipe.profile)
    source.keys.append(used)
    source.results.append({one: with_types(found, recipe.profile) for one, found in voted.items()})


def _reason(source: Extracted, passage: FragmentInContext, extractor: Extractor, error: Exception) -> str:
    if isinstance(error, StoppedError):
        return f"it was not read to the end: {error}"
    line = source.document.text.count("\n", 0, passage.fragment.span.start) + 1
    return f"{extractor} failed on the fragment at line {line}: {_cause(error)}"


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, FragmentError | RequestError) else repr(error)
