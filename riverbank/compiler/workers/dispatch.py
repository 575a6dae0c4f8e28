"""Queues a compile's jobs, waits for their results, and requeues the jobs of dead workers."""

import asyncio
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from threading import Event
from typing import Any

import procrastinate
from procrastinate.types import JSONDict

from riverbank.compiler.extract import Report
from riverbank.compiler.judging.choice import Tiers
from riverbank.compiler.judging.embeddings import EMBEDDING
from riverbank.compiler.judging.models import STATEMENTS_AT_ONCE
from riverbank.compiler.judging.rivalries import local_settings
from riverbank.compiler.recipes import Recipe
from riverbank.compiler.tasks import Advance
from riverbank.compiler.workers import queue
from riverbank.compiler.workers.queue import AnyOrder, ExtractionOrder, PromptOrder, Result, SemanticOrder
from riverbank.errors import ModelError, StoreError, UsageError
from riverbank.extract.base import FragmentInContext
from riverbank.judge.local.screen import NearPair
from riverbank.llm.channel import Outcome
from riverbank.llm.endpoints import ModelChoice, with_environment
from riverbank.llm.messages import Prompt
from riverbank.llm.meter import Meter
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import Rivalry, ScopedText
from riverbank.model.terms import digest
from riverbank.store.database import Database

PATIENCE_SECONDS = 60.0
_POLL_SECONDS, _MOST_TAKEOVERS = 0.1, 3
# A model job has one passage, so that no worker sits idle at the end. Rules are faster, so their jobs have many.
_PASSAGES_FOR_RULES, _PAIRS_A_JOB = 50, 250
_DROPPED = "its job was dropped, or killed every worker that took it"
# A callback that takes an order's index and its result, which is None if the job was dropped.
_Take = Callable[[int, Result | None], None]


class Dispatcher:
    def __init__(self, database: Database, meter: Meter, advance: Advance) -> None:
        self._database, self._meter, self._advance = database, meter, advance
        self._compile, self._interrupted = uuid.uuid4().hex, Event()
        self._whose: dict[str, Any] = {"compile": self._compile, "caps": meter.caps}

    def __call__(self, recipe: Recipe, passages: list[FragmentInContext]) -> list[Report]:
        queue.make_queue(self._database)
        orders, reports = list(self._orders(recipe, passages)), []

        def take(at: int, result: Result | None) -> None:
            self._advance(len(orders[at].passages), 0)
            reports.append(result.report if result else Report([], {}, dict.fromkeys(orders[at].keys, _DROPPED)))

        self._advance(0, len(passages))
        self._run(orders, take)
        return reports

    def load(self, tiers: Tiers) -> None:
        """Loads only the nearest-neighbour search, which runs here. The workers load the models."""
        import_module("riverbank.semantic.nearest")

    def embed(self, statements: Sequence[ScopedText], take: Callable[[Mapping[int, bytes]], None]) -> None:
        queue.make_queue(self._database)
        size = STATEMENTS_AT_ONCE
        orders = [
            SemanticOrder(**self._whose, settings=EMBEDDING, statements=list(statements[at : at + size]))
            for at in range(0, len(statements), size)
        ]
        self._run(
            orders,
            lambda job, result: take({job * size + at: bytes.fromhex(one) for at, one in _had(result).vectors.items()}),
        )

    def judge(self, pairs: Sequence[NearPair], take: Callable[[Mapping[int, Rivalry | None]], None]) -> None:
        queue.make_queue(self._database)
        size = _PAIRS_A_JOB
        orders = [
            SemanticOrder(**self._whose, settings=local_settings(), pairs=list(pairs[at : at + size]))
            for at in range(0, len(pairs), size)
        ]
        self._run(
            orders, lambda job, result: take({job * size + at: one for at, one in _had(result).rivalries.items()})
        )

    def send(self, model: ModelChoice, prompts: Mapping[str, Prompt], take: Callable[[str, Outcome], None]) -> None:
        queue.make_queue(self._database)
        orders, keys = [PromptOrder(**self._whose, model=model, prompt=one) for one in prompts.values()], list(prompts)
        self._run(orders, lambda job, result: take(keys[job], _outcome(result)))

    def _run(self, orders: Sequence[AnyOrder], take: _Take) -> None:
        with ThreadPoolExecutor(1) as thread:  # the caller may have an event loop of its own
            try:
                thread.submit(asyncio.run, self._carry_out(orders, take)).result()
            except BaseException:
                self._interrupted.set()
                raise

    def _queued(self, profile: Profile) -> str:
        body = with_environment(profile).model_dump_json(exclude_defaults=True)
        with self._database.save() as session:
            session.queue.queue_profile(digest=digest(body), body=body)
        return digest(body)

    def _orders(self, recipe: Recipe, passages: list[FragmentInContext]) -> Iterator[ExtractionOrder]:
        profile = self._queued(recipe.profile)
        size = _PASSAGES_FOR_RULES if recipe.is_computed else 1
        for own in (passages[at : at + size] for at in range(0, len(passages), size)):
            keys = [key for one in own for key in recipe.keys(one).values()]
            yield ExtractionOrder(
                **self._whose, profile=profile, extractors=list(recipe.names), passages=own, keys=keys
            )

    async def _carry_out(self, orders: Sequence[AnyOrder], take: _Take) -> None:
        with self._database.save() as session:
            session.queue.note_compile(id=self._compile)
        async with queue.opened(self._database) as app:
            deferrer = app.configure_task(queue.TASK)
            jobs: list[JSONDict] = [{"order": one.model_dump_json()} for one in orders]
            ids = await deferrer.batch_defer_async(*jobs)
            waiting = {job: at for at, job in enumerate(ids)}
            try:
                await self._wait(app, waiting, take)
            finally:
                with suppress(StoreError), self._database.save() as session:
                    session.queue.cancel_jobs(ids=waiting)

    async def _wait(self, app: procrastinate.App, waiting: dict[int, int], take: _Take) -> None:
        seen_a_worker = looked = time.monotonic()
        while waiting and not self._interrupted.is_set():
            await asyncio.sleep(_POLL_SECONDS + len(waiting) / 10_000)
            with self._database.save() as session:
                session.queue.note_compile(id=self._compile)
                ended = session.queue.ended_jobs(ids=waiting)
                if session.queue.live_workers(seconds=queue.SILENCE_SECONDS):
                    seen_a_worker = time.monotonic()
            for job, written in ended:
                take(waiting.pop(job), self._result(written))
            if time.monotonic() - looked > 1:
                await _take_over(app)
                looked = time.monotonic()
            if waiting and time.monotonic() - seen_a_worker > PATIENCE_SECONDS:
                raise UsageError(
                    f"No worker has run for {PATIENCE_SECONDS:g} seconds. Start `riverbank worker` with the same --db, "
                    "or compile without --distributed."
                )

    def _result(self, written: str | None) -> Result | None:
        if written is None:
            return None
        result = Result.model_validate_json(written)
        self._meter.add(result.usage)
        self._meter.notes.update(result.notes)
        if result.error:
            raise ModelError(result.error)
        return result


def _outcome(result: Result | None) -> Outcome:
    if result and result.reply:
        return result.reply
    kind, message = result.failure if result and result.failure else ("failed", _DROPPED)
    return queue.FAILURES[kind](message)


def _had(result: Result | None) -> Result:
    if result is None:
        raise ModelError(f"Some statements were not compared: {_DROPPED}. Compile again to go on.")
    return result


async def _take_over(app: procrastinate.App) -> None:
    for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=queue.SILENCE_SECONDS):
        with suppress(procrastinate.exceptions.ConnectorException):  # another compile, or its worker, was quicker
            if job.attempts < _MOST_TAKEOVERS:
                await app.job_manager.retry_job(job)
            else:
                await app.job_manager.finish_job(job, procrastinate.jobs.Status.FAILED, delete_job=True)
