"""The part of the facade that runs extractors."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from riverbank.answer.evaluation import Evaluation, Replay, evaluate
from riverbank.answer.reader import Reader
from riverbank.answer.records import ModelCheck
from riverbank.answer.reports import compile_report
from riverbank.answer.values import CompileReport, Estimate, Failure, Progress
from riverbank.compiler.pipeline import compile_paths, estimate_paths
from riverbank.compiler.recipes import Recipes, working_profile
from riverbank.compiler.tasks import Advance
from riverbank.defaults import PathLike
from riverbank.errors import UsageError
from riverbank.extract import checkup
from riverbank.extract.meter import Meter
from riverbank.sources.examples import read_examples
from riverbank.sources.profile_file import load_profile
from riverbank.store.database import Database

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
    ) -> CompileReport:
        """Brings the store up to date with files and folders.

        A file that can't be read is listed in the report's `failures`, and keeps the facts that it had. So is one
        that is not read to the end because a model failed, or because `max_tokens` or `max_cost` (US dollars) is spent.
        """
        meter = Meter(max_tokens, max_cost)
        with closing(Recipes(profile, _names(extractor), meter)) as recipes:
            outcome = compile_paths(self._database, _paths(paths), recipes, _reporting(progress, meter))
        with self._database.read() as session:
            return compile_report(Reader(session), outcome, meter.usage)

    def estimate(
        self, *paths: PathLike | Iterable[PathLike], profile: PathLike | None = None, extractor: Names = ()
    ) -> Estimate:
        """What `compile` would ask of its models. It calls none, and changes no fact."""
        found = estimate_paths(self._database, _paths(paths), Recipes(profile, _names(extractor), Meter()))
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
