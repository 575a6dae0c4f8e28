"""The part of the facade that runs extractors."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from riverbank.answer.evaluation import Evaluation, Replay, evaluate
from riverbank.answer.reader import Reader
from riverbank.answer.records import ModelCheck
from riverbank.answer.reports import compile_report
from riverbank.answer.values import CompileReport, Estimate, Failure, Progress
from riverbank.compiler.helpers import cores
from riverbank.compiler.meaning import Meaning, Models, ModelsHere, Stage
from riverbank.compiler.pipeline import Outcome, Selection, Spread, compile_paths, estimate_paths
from riverbank.compiler.recipes import Recipes, working_profile
from riverbank.compiler.tasks import Advance
from riverbank.compiler.watching import changes
from riverbank.defaults import WORKER_CONCURRENCY, PathLike
from riverbank.errors import RiverbankError, UsageError, needs_extra
from riverbank.extract import checkup
from riverbank.extract.meter import Meter
from riverbank.sources.examples import read_examples
from riverbank.sources.profiles.loading import load_profile
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles_with_origins

Names = str | Sequence[str]


class Compiling:
    _database: Database

    def compile(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        extractor: Names = (),
        max_tokens: int | None = None,
        max_cost: float | None = None,
        progress: Callable[[Progress], None] | None = None,
        exclude: Names = (),
        jobs: int | None = None,
        distributed: bool = False,
        semantic: bool | None = None,
    ) -> CompileReport:
        """Brings the store up to date with files and folders.

        A file that can't be read is listed in the report's `failures`, and keeps the facts that it had. So is one
        that is not read to the end because a model failed, or because `max_tokens` or `max_cost` (US dollars) is spent.
        `exclude` takes patterns as in a .gitignore. `jobs` is how many cores to use, and with `distributed` the workers
        extract, embed and judge.

        With `semantic`, models also compare statements by meaning. None leaves that to the profiles, or else as the
        store has it.
        """
        if jobs is not None and jobs < 1:
            raise UsageError("A compile needs at least one job.")
        if distributed and (max_tokens, max_cost) != (None, None):
            raise UsageError("Workers can't share a cap on tokens or cost. Use --dry-run to see what it would take.")
        meter, selection = Meter(max_tokens, max_cost), Selection(_paths(paths), _names(exclude))
        spread = Spread(_reporting(progress, meter), jobs or cores(), None)
        models: Models = ModelsHere(spread.cores)
        if distributed:
            with needs_extra("workers", "A distributed compile"):
                from riverbank.workers.dispatch import Dispatcher
            models = dispatcher = Dispatcher(self._database, meter, spread.advance)
            spread = spread._replace(elsewhere=dispatcher)

        def report(stage: Stage, done: int, total: int) -> None:
            if progress:
                progress(Progress(done, total, meter.usage, stage))

        with closing(Recipes(profile, _names(extractor), meter)) as recipes:
            meaning = Meaning(self._database, models, report)
            outcome = compile_paths(self._database, selection, recipes, spread, meaning, semantic=semantic)
        with self._database.read() as session:
            return compile_report(Reader(session), outcome, meter.usage)

    def _compile_as_before(self, paths: Iterable[PathLike], profile: PathLike | None) -> Outcome:
        """Each source keeps its extractors, and its profile unless one is given."""
        with self._database.read() as session:
            stored = read_profiles_with_origins(session)
        with closing(Recipes(profile, (), Meter(), stored)) as recipes:
            spread = Spread(lambda *_: None, cores(), None)
            meaning = Meaning(self._database, ModelsHere(spread.cores), lambda *_: None)
            return compile_paths(self._database, Selection(_paths(paths), ()), recipes, spread, meaning)

    def watch(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        exclude: Names = (),
        **options: Any,
    ) -> Iterator[CompileReport | RiverbankError]:
        """Compiles now and after each change, for ever, with the options of `compile`.

        Only the first compile raises. A later one's error is yielded, since the next edit may mend it.
        """
        selection = Selection(_paths(paths), _names(exclude))
        own_file = Path(profile).absolute() if profile and os.path.lexists(profile) else None
        for number, _ in enumerate(changes(selection, own_file)):
            try:
                yield self.compile(selection.paths, profile=profile, exclude=exclude, **options)
            except RiverbankError as error:
                if not number:
                    raise
                yield error

    def work(self, *, concurrency: int = WORKER_CONCURRENCY, say: Callable[[str], None] = lambda _: None) -> None:
        """Extracts for distributed compiles until it is interrupted. `say` is told what it is up to."""
        if concurrency < 1:
            raise UsageError("A worker needs a concurrency of at least 1.")
        with needs_extra("workers", "A worker"):
            from riverbank.workers.worker import Worker
        Worker(self._database, concurrency, say).run()

    def estimate(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        extractor: Names = (),
        exclude: Names = (),
    ) -> Estimate:
        """What `compile` would ask of its models. It calls none, and changes no fact."""
        selection = Selection(_paths(paths), _names(exclude))
        found = estimate_paths(self._database, selection, Recipes(profile, _names(extractor), Meter()))
        return Estimate(
            sources=found.sources,
            sources_changed=found.sources_changed,
            fragments_to_extract=found.fragments_to_extract,
            fragments_cached=found.fragments_cached,
            usage=found.usage,
            failures=[Failure(*one) for one in found.failures],
        )

    def evaluate(
        self,
        gold: PathLike,
        *,
        profile: PathLike | None = None,
        extractor: Names = (),
        replay: PathLike | None = None,
        max_tokens: int | None = None,
        max_cost: float | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Evaluation:
        """Scores the extractors, or the triples in `replay` once they have been through the gate, against gold triples.

        The store keeps the extractions, so that a second run pays nothing, and gains no fact.
        """
        if replay and extractor:
            raise UsageError("Give an extractor or triples to replay, not both.")
        examples, meter = read_examples(Path(gold)), Meter(max_tokens, max_cost)
        with closing(Recipes(working_profile(profile), ["rules"] if replay else _names(extractor), meter)) as recipes:
            recipe = recipes(Path.cwd(), Path.cwd())
            assert recipe is not None
            if replay:
                recipe = replace(recipe, extractors=[Replay(examples, read_examples(Path(replay), with_text=False))])
            return evaluate(self._database, examples, recipe, meter, _reporting(progress, meter))


def check_models(profile: PathLike | None = None, extractor: Names = ()) -> list[ModelCheck]:
    """Tries each of the profile's models on one sentence. With none in the profile, it tries `llm`."""
    loaded = load_profile(working_profile(profile))
    names = list(_names(extractor)) or [name for name in loaded.extractors if name != "rules"]
    is_set_up = loaded.model_name or not loaded.gate.entailment
    return [ModelCheck(*one) for one in checkup.check_models(loaded, names or ["llm"] * bool(is_set_up))]


def _paths(paths: Iterable[PathLike | Iterable[PathLike]]) -> list[PathLike]:
    given = [one for path in paths for one in ([path] if isinstance(path, str | os.PathLike) else path)]
    if not given or "" in given:
        raise UsageError("Name a file or a folder to compile.")
    return given


def _names(extractor: Names) -> Sequence[str]:
    return [extractor] if isinstance(extractor, str) else extractor


def _reporting(progress: Callable[[Progress], None] | None, meter: Meter) -> Advance:
    done = total = 0

    def advance(ended: int, added: int) -> None:
        nonlocal done, total
        done, total = done + ended, total + added
        if progress:
            progress(Progress(done, total, meter.usage))

    return advance
