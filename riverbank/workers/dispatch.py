"""A compile's side of the queue: hands out passages, waits for them, and takes dead workers' jobs back."""

import asyncio
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import procrastinate
from procrastinate.types import JSONDict

from riverbank.compiler.extracting import Report, keys_of
from riverbank.compiler.recipes import Recipe
from riverbank.compiler.tasks import Advance
from riverbank.errors import ModelError, StoreError, UsageError
from riverbank.extract.base import Passage
from riverbank.extract.llm.endpoints import with_environment
from riverbank.extract.meter import Meter
from riverbank.model.terms import digest
from riverbank.store.database import Database
from riverbank.workers import queue
from riverbank.workers.queue import Order, Result

PATIENCE_SECONDS = 60.0
_POLL_SECONDS, _MOST_TAKEOVERS = 0.1, 3
# A model's job is one passage, so that no worker sits idle at the end. The rules get through many in that time.
_PASSAGES_FOR_RULES = 50


class Dispatcher:
    def __init__(self, database: Database, meter: Meter, advance: Advance) -> None:
        self._database, self._meter, self._advance = database, meter, advance
        self._compile, self._interrupted = uuid.uuid4().hex, Event()

    def __call__(self, recipe: Recipe, passages: list[Passage]) -> list[Report]:
        queue.make_queue(self._database)
        orders = list(self._orders(recipe, passages))
        self._advance(0, len(passages))
        with ThreadPoolExecutor(1) as thread:  # the caller may have an event loop of its own
            try:
                return thread.submit(asyncio.run, self._carry_out(orders)).result()
            except BaseException:
                self._interrupted.set()
                raise

    def _orders(self, recipe: Recipe, passages: list[Passage]) -> Iterator[Order]:
        body = with_environment(recipe.profile).model_dump_json(exclude_defaults=True)
        with self._database.save() as session:
            session.rows("queue_profile", digest=(profile := digest(body)), body=body)
        size = _PASSAGES_FOR_RULES if recipe.is_computed else 1
        for own in (passages[at : at + size] for at in range(0, len(passages), size)):
            keys = [key for one in own for key in keys_of(recipe, one).values()]
            yield Order(compile=self._compile, profile=profile, extractors=list(recipe.names), passages=own, keys=keys)

    async def _carry_out(self, orders: list[Order]) -> list[Report]:
        async with queue.opened(self._database) as app:
            deferrer = app.configure_task(queue.TASK)
            jobs: list[JSONDict] = [{"order": one.model_dump_json()} for one in orders]
            ids = await deferrer.batch_defer_async(*jobs)
            waiting = dict(zip(ids, orders, strict=True))
            try:
                return await self._wait(app, waiting)
            finally:
                with suppress(StoreError), self._database.save() as session:
                    session.rows("cancel_jobs", ids=waiting)

    async def _wait(self, app: procrastinate.App, waiting: dict[int, Order]) -> list[Report]:
        reports: list[Report] = []
        seen_a_worker = looked = time.monotonic()
        while waiting and not self._interrupted.is_set():
            await asyncio.sleep(_POLL_SECONDS + len(waiting) / 10_000)
            with self._database.save() as session:
                ended = session.rows("ended_jobs", ids=waiting)
                if session.column("live_workers", seconds=queue.SILENCE_SECONDS)[0]:
                    seen_a_worker = time.monotonic()
            reports += [self._take(waiting.pop(job), written) for job, written in ended]
            if time.monotonic() - looked > 1:
                await _take_over(app)
                looked = time.monotonic()
            if waiting and time.monotonic() - seen_a_worker > PATIENCE_SECONDS:
                raise UsageError(
                    f"No worker has run for {PATIENCE_SECONDS:g} seconds. Start `riverbank worker` with the same --db, "
                    "or compile without --distributed."
                )
        return reports

    def _take(self, order: Order, written: str | None) -> Report:
        self._advance(len(order.passages), 0)
        if written is None:
            return Report([], {}, dict.fromkeys(order.keys, "its job was dropped, or killed every worker that took it"))
        result = Result.model_validate_json(written)
        self._meter.add(result.usage)
        if result.error:
            raise ModelError(result.error)
        return result.report


async def _take_over(app: procrastinate.App) -> None:
    for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=queue.SILENCE_SECONDS):
        with suppress(procrastinate.exceptions.ConnectorException):  # another compile, or its worker, was quicker
            if job.attempts < _MOST_TAKEOVERS:
                await app.job_manager.retry_job(job)
            else:
                await app.job_manager.finish_job(job, procrastinate.jobs.Status.FAILED, delete_job=True)
