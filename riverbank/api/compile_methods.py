"""The methods of KnowledgeBase that compile, and that hand out and answer requests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from riverbank.api.open_store import OpenStore
from riverbank.defaults import (
    WORKER_CONCURRENCY,
    Names,
    PathLike,
)
from riverbank.errors import RiverbankError, UsageError
from riverbank.lazy import lazy_modules

if TYPE_CHECKING:
    from riverbank.results import compiles, evaluation, reports
else:
    compiles, evaluation, reports = lazy_modules("riverbank.results", "compiles", "evaluation", "reports")


class CompileMethods(OpenStore):
    def compile(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        extractor: Names = (),
        max_tokens: int | None = None,
        max_cost: float | None = None,
        progress: Callable[[compiles.Progress], None] | None = None,
        exclude: Names = (),
        jobs: int | None = None,
        distributed: bool = False,
        semantic: bool | None = None,
        encoding: str | None = None,
        name: str | None = None,
        warn: Callable[[str], None] | None = None,
        judge: str | None = None,
        defer: bool = False,
        batch: bool = False,
        rejudge: bool = False,
        confirm: Callable[[compiles.Estimate], None] | None = None,
        lift: Names = (),
        lift_readers: Names = (),
    ) -> compiles.CompileReport:
        """Brings the store up to date with files and folders.

        A source keeps its profile, extractors and encoding unless others are given.

        A file that can't be read is listed in the report's `failures`, and keeps the facts that it had. So is one
        that is not read to the end because a model failed, or because `max_tokens` or `max_cost` (US dollars) is spent.
        `exclude` takes patterns as in a .gitignore. `jobs` is how many cores to use, and with `distributed` the workers
        extract, embed and judge.

        With `semantic`, models also compare statements by meaning. None uses the profiles' setting, or else the
        store's current one. `encoding` is that of the text files that are not UTF-8, and overrides the profile's.

        `name` names the paths' collection, which otherwise is their git repository. If the checkout is behind the
        store, or is a copy that it doesn't know as one, `warn` is told before anything is written, and can raise to
        stop. Without `warn`, the report has the warning.

        `judge` is "words", "local" or "llm", and the store remembers it. With `rejudge`, the llm judge compares
        everything again. Requests to an LLM are left waiting with `defer`, and go to the provider's batch API with
        `batch`. `confirm` is shown the estimate before the store's first paid requests to a model, and can raise.

        `lift` has the ids of boundaries. The profile may then drop or weaken them, and they release every source that
        their patterns no longer match. `lift_readers` has path patterns. The sources that match get just the readers
        that are now declared for them, where otherwise a restriction only ever narrows.
        """
        return self._compiler.compile(
            paths,
            profile=profile,
            extractor=extractor,
            max_tokens=max_tokens,
            max_cost=max_cost,
            progress=progress,
            exclude=exclude,
            jobs=jobs,
            distributed=distributed,
            semantic=semantic,
            encoding=encoding,
            name=name,
            warn=warn,
            judge=judge,
            defer=defer,
            batch=batch,
            rejudge=rejudge,
            confirm=confirm,
            lift=lift,
            lift_readers=lift_readers,
        )

    def compile_documents(
        self, documents: Iterable[object], *, name: str, complete: bool = True, **options: Any
    ) -> compiles.CompileReport:
        """Brings the collection `name` up to date with documents that are not files. Takes the options of `compile`.

        Each is a Document, or one of LangChain's or LlamaIndex's. Its path is the name, a slash and its id. The stored
        documents that are not among them are removed, unless the listing is not `complete`. If the iterator raises,
        nothing is changed. The same goes for a complete listing that is empty, which raises SourceError.
        """
        return self._compiler.compile_documents(documents, complete=complete, name=name, **options)

    def watch(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        exclude: Names = (),
        **options: Any,
    ) -> Iterator[compiles.CompileReport | RiverbankError]:
        """Compiles now and after each change, indefinitely. Takes the options of `compile`.

        Only the first compile raises. Later errors are yielded, since the next edit may fix them.
        """
        if options.get("lift_readers"):
            raise UsageError("A watch can't lift readers, as it would do so after every edit. Compile once with that.")
        compile_once = partial(self.compile, profile=profile, exclude=exclude, **options)
        return self._compiler.watch(paths, profile, exclude, compile_once)

    def work(self, *, concurrency: int = WORKER_CONCURRENCY, say: Callable[[str], None] = lambda _: None) -> None:
        """Runs a worker for distributed compiles until it is interrupted. `say` receives its progress messages."""
        self._compiler.work(concurrency=concurrency, say=say)

    def estimate(
        self,
        *paths: PathLike | Iterable[PathLike],
        profile: PathLike | None = None,
        extractor: Names = (),
        exclude: Names = (),
        encoding: str | None = None,
        name: str | None = None,
        judge: str | None = None,
        batch: bool = False,
        rejudge: bool = False,
    ) -> compiles.Estimate:
        """Estimates the model usage of `compile`. It calls no model, and changes no fact."""
        return self._compiler.estimate(
            paths,
            profile=profile,
            extractor=extractor,
            exclude=exclude,
            encoding=encoding,
            name=name,
            judge=judge,
            batch=batch,
            rejudge=rejudge,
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
        progress: Callable[[compiles.Progress], None] | None = None,
    ) -> evaluation.Evaluation:
        """Scores the extractors, or the triples in `replay` once they have been through the gate, against gold triples.

        The store caches the extractions, so a second run costs nothing. No fact is added.
        """
        return self._compiler.evaluate(
            gold,
            profile=profile,
            extractor=extractor,
            replay=replay,
            max_tokens=max_tokens,
            max_cost=max_cost,
            progress=progress,
        )

    def lint(
        self,
        *paths: PathLike,
        profile: PathLike | None = None,
        dry_run: bool = False,
        name: str | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> list[reports.Finding]:
        """Lints the whole store, after compiling any `paths` with the profile and extractors that they had before.

        With `dry_run`, it returns only the findings that the paths would add, and leaves the store as it was.
        """
        return self._compiler.lint(paths, profile, name, warn, dry_run=dry_run)

    # Requests that wait for a model

    def requests(self) -> compiles.Requests:
        """Counts the requests that wait for a reply."""
        return self._requests.count()

    def next_requests(self, limit: int | None = None) -> list[compiles.ModelRequest]:
        """The waiting requests that are in no batch, with their prompts. Those that have failed come last."""
        return self._requests.next(limit)

    def submit_replies(self, replies: Iterable[Mapping[str, Any]], *, model: str) -> compiles.ReplyReport:
        """Checks and takes replies, each with a `custom_id` and a `reply`, and settles. They can raise new requests."""
        return self._requests.submit(replies, model)

    def export_requests(self, file: PathLike, *, model: str) -> int:
        """Writes the waiting requests as the lines of OpenAI's batch API, and returns how many there are."""
        return self._requests.export(file, model)

    def import_replies(self, file: PathLike, *, model: str) -> compiles.ReplyReport:
        """As `submit_replies`, from a file with a line for each reply, or with the output of OpenAI's batch API."""
        return self._requests.import_file(file, model)

    def abandon_batches(self) -> int:
        """Stops waiting for the batches, so that their requests can be sent again. Returns how many there were."""
        return self._requests.abandon()
