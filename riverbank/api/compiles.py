"""Validates the arguments of a compile, an estimate or an evaluation, then sets it up and runs it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from riverbank.check.gaps.levels import unanswered
from riverbank.check.score_extractors import RecordedTriples, evaluate
from riverbank.compiler.collections.checkouts import checked_name
from riverbank.compiler.document_planner import Listing
from riverbank.compiler.estimate import Forecast
from riverbank.compiler.judging.choice import Wish
from riverbank.compiler.judging.judging import Judging
from riverbank.compiler.judging.models import LocalModels, Models, Stage
from riverbank.compiler.pipeline import Execution, Orders, Outcome, Selection, compile_paths, estimate_paths
from riverbank.compiler.process_pool import cores
from riverbank.compiler.recipes import Choice, Recipes
from riverbank.compiler.requests.waiting import channel_of
from riverbank.compiler.tasks import Advance
from riverbank.compiler.watch import changes
from riverbank.defaults import Names, PathLike
from riverbank.errors import RiverbankError, SourceError, UsageError, needs_extra
from riverbank.llm.channel import Channel, Way
from riverbank.llm.meter import Meter
from riverbank.model.profile.schema import known_encoding
from riverbank.profiles.loader import working_profile
from riverbank.read.added_findings import Survey, added_findings
from riverbank.read.lint import lint, uncompared, with_unread
from riverbank.read.reader import Reader
from riverbank.read.reports import compile_report
from riverbank.results.compiles import CompileReport, Estimate, Failure, Progress
from riverbank.results.evaluation import Evaluation
from riverbank.results.reports import Finding
from riverbank.sources.examples import read_examples
from riverbank.sources.listing import read_listing
from riverbank.store.database import Database
from riverbank.store.profiles import read_profiles_with_origins
from riverbank.store.rehearsal import rehearsing

Warn = Callable[[str], None] | None
Paths = Iterable[PathLike | Iterable[PathLike]]


@dataclass(frozen=True)
class DocumentFeed:
    """Documents that have yet to be read. That may take long, so the compile's options are checked first."""

    documents: Iterable[object]
    is_complete: bool

    def read(self, name: str) -> Listing:
        return Listing(name, read_listing(self.documents), self.is_complete)


class Compiler:
    def __init__(self, database: Database) -> None:
        self._database = database

    def compile(
        self,
        paths: Paths | DocumentFeed,
        *,
        profile: PathLike | None = None,
        extractor: Names = (),
        max_tokens: int | None = None,
        max_cost: float | None = None,
        progress: Callable[[Progress], None] | None = None,
        exclude: Names = (),
        jobs: int | None = None,
        distributed: bool = False,
        semantic: bool | None = None,
        encoding: str | None = None,
        name: str | None = None,
        warn: Warn = None,
        judge: str | None = None,
        defer: bool = False,
        batch: bool = False,
        rejudge: bool = False,
        confirm: Callable[[Estimate], None] | None = None,
        lift: Names = (),
        lift_readers: Names = (),
    ) -> CompileReport:
        self._database.require_owner("compile")
        if jobs is not None and jobs < 1:
            raise UsageError("A compile needs at least one job.")
        meter, selection = Meter(max_tokens, max_cost), _selection(paths, exclude, encoding, name, warn)
        spread = Execution(_reporting(progress, meter), jobs or cores(), None)
        channel = channel_of(self._database, _way(defer=defer, batch=batch, distributed=distributed), meter)
        orders = Orders(
            Wish.of(judge, semantic),
            rejudge,
            (lambda found: confirm(_estimate(found))) if confirm else None,
            lift=_names(lift),
            lift_readers=_names(lift_readers),
        )
        models: Models = LocalModels(spread.cores, channel)
        if distributed:
            with needs_extra("workers", "A distributed compile"):
                from riverbank.compiler.workers.dispatch import Dispatcher
            models = dispatcher = Dispatcher(self._database, meter, spread.advance)
            spread = spread._replace(elsewhere=dispatcher)

        def report(stage: Stage, done: int, total: int) -> None:
            if progress:
                progress(Progress(done, total, meter.usage, stage))

        with closing(_recipes(self._database, profile, extractor, channel)) as recipes:
            if isinstance(paths, DocumentFeed):
                selection = selection._replace(listing=paths.read(name or ""))
            judging = Judging(self._database, channel, models, report)
            outcome = compile_paths(self._database, selection, recipes, spread, judging, orders)
        with self._database.read() as session:
            return compile_report(Reader(session), outcome, meter.usage)

    def compile_documents(self, documents: Iterable[object], *, complete: bool, **options: Any) -> CompileReport:
        return self.compile(DocumentFeed(documents, complete), **options)

    def lint(
        self, paths: Sequence[PathLike], profile: PathLike | None, name: str | None, warn: Warn, *, dry_run: bool
    ) -> list[Finding]:
        if not paths:
            if profile or name or dry_run:
                raise UsageError(
                    f"{'A profile' if profile else 'A name' if name else 'A dry run'} needs a path to compile with it."
                )
            with self._database.read() as session:
                if not session.sources.all_sources():
                    raise SourceError(
                        f"Nothing to lint: the store at {self._database.address.shown} has no sources. Name a folder, "
                        "or another store with --db."
                    )
                return with_unread(_lint(Reader(session)), ())
        self._database.require_owner("compile")
        selection = _selection(paths, (), None, name, warn)
        channel = channel_of(self._database, Way.AT_ONCE_IF_SET_UP)
        if not dry_run:
            outcome = _compile_to_lint(self._database, selection, profile, channel)
            with self._database.read() as session:
                local = outcome.local_paths(session)
                findings = [replace(one, path=local.get(one.path, one.path)) for one in _lint(Reader(session))]
        else:
            with rehearsing(self._database) as rehearsal:
                outcome = _compile_to_lint(rehearsal, selection, profile, channel)
                with rehearsal.write() as session:
                    after, local = Survey(Reader(session)), outcome.local_paths(session)
                    unfinished = [replace(own, path=local.get(own.path, own.path)) for own in uncompared(session)]
                    gaps = unanswered(Reader(session))
                    rehearsal.take_back()
                    findings = added_findings(after, Reader(session), local) + unfinished
                    old_gaps = {gap.message for gap in unanswered(Reader(session))} if gaps else set()
                    findings += [gap for gap in gaps if gap.message not in old_gaps]
        findings += [Finding(rule, "warning", told, local.get(path, path), 1) for rule, path, told in outcome.notices]
        return with_unread(findings, ((local.get(path, path), reason) for path, reason in outcome.failures))

    def watch(
        self,
        paths: Paths,
        profile: PathLike | None,
        exclude: Names,
        compile_once: Callable[[Sequence[PathLike]], CompileReport],
    ) -> Iterator[CompileReport | RiverbankError]:
        selection = Selection(_paths(paths), _names(exclude))
        own_file = Path(profile).absolute() if profile and os.path.lexists(profile) else None
        for number, _ in enumerate(changes(selection, own_file)):
            try:
                yield compile_once(selection.paths)
            except RiverbankError as error:
                if not number:
                    raise
                yield error

    def work(self, *, concurrency: int, say: Callable[[str], None]) -> None:
        self._database.require_owner("run a worker")
        if concurrency < 1:
            raise UsageError("A worker needs a concurrency of at least 1.")
        with needs_extra("workers", "A worker"):
            from riverbank.compiler.workers.worker import Worker
        Worker(self._database, concurrency, say).run()

    def estimate(
        self,
        paths: Paths,
        *,
        profile: PathLike | None,
        extractor: Names,
        exclude: Names,
        encoding: str | None,
        name: str | None,
        judge: str | None,
        batch: bool,
        rejudge: bool,
    ) -> Estimate:
        self._database.require_owner("estimate a compile")
        selection, orders = _selection(paths, exclude, encoding, name, None), Orders(Wish.of(judge, None), rejudge)
        recipes = _recipes(self._database, profile, extractor, Channel(way=Way.BATCH if batch else Way.AT_ONCE))
        return _estimate(estimate_paths(self._database, selection, recipes, orders))

    def evaluate(
        self,
        gold: PathLike,
        *,
        profile: PathLike | None,
        extractor: Names,
        replay: PathLike | None,
        max_tokens: int | None,
        max_cost: float | None,
        progress: Callable[[Progress], None] | None,
    ) -> Evaluation:
        self._database.require_owner("evaluate extractors")
        if replay and extractor:
            raise UsageError("Give an extractor or triples to replay, not both.")
        examples, meter = read_examples(Path(gold)), Meter(max_tokens, max_cost)
        choice = Choice(working_profile(profile), ("rules",) if replay else tuple(_names(extractor)))
        with closing(Recipes(None, (), Channel(meter))) as recipes:
            recipe = recipes.load(choice)
            if replay:
                recipe = replace(
                    recipe, extractors=[RecordedTriples(examples, read_examples(Path(replay), with_text=False))]
                )
            return evaluate(self._database, examples, recipe, meter, _reporting(progress, meter))


def _recipes(database: Database, profile: PathLike | None, extractor: Names, channel: Channel) -> Recipes:
    with database.read() as session:
        return Recipes(profile, _names(extractor), channel, read_profiles_with_origins(session))


def _lint(reader: Reader) -> list[Finding]:
    return [*lint(reader), *unanswered(reader)]


def _compile_to_lint(database: Database, selection: Selection, profile: PathLike | None, channel: Channel) -> Outcome:
    with closing(_recipes(database, profile, (), channel)) as recipes:
        spread = Execution(lambda *_: None, cores(), None)
        judging = Judging(database, channel, LocalModels(spread.cores, channel), lambda *_: None)
        outcome = compile_paths(database, selection, recipes, spread, judging, Orders(only_changes=True))
    if not (outcome.sources or outcome.removed or outcome.failures):
        raise SourceError(f"{', '.join(map(str, selection.paths))}: nothing to lint, as every file is forgotten.")
    return outcome


def _way(*, defer: bool, batch: bool, distributed: bool) -> Way:
    if defer + batch + distributed > 1:
        raise UsageError("Give only one of --defer, --batch and --distributed: each is a way to get the replies.")
    return Way.DEFERRED if defer else Way.BATCH if batch else Way.AT_ONCE


def _estimate(found: Forecast) -> Estimate:
    return Estimate(
        sources=found.sources,
        sources_changed=found.sources_changed,
        fragments_to_extract=found.fragments_to_extract,
        fragments_cached=found.fragments_cached,
        usage=found.usage,
        failures=[Failure(*failure) for failure in found.failures],
        statements_to_read=found.statements_to_read,
        judging=found.judging,
    )


def _selection(
    paths: Paths | DocumentFeed, exclude: Names, encoding: str | None, name: str | None, warn: Warn
) -> Selection:
    try:
        encoding = encoding and known_encoding(encoding)
    except ValueError as error:
        raise UsageError(f"--encoding: {error}.") from None
    if not isinstance(paths, DocumentFeed):
        return Selection(_paths(paths), _names(exclude), encoding, name, warn)
    if exclude:
        raise UsageError("`exclude` is for files. To leave a document out, don't give it.")
    return Selection((), (), encoding, checked_name(name or ""), warn)


def _paths(paths: Paths) -> list[PathLike]:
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
