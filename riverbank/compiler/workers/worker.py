"""Takes jobs from the queue, and runs them with the same code as a local compile."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib import import_module

import procrastinate
from pydantic import ValidationError

from riverbank.compiler.extract import extract_for_another
from riverbank.compiler.judging.embeddings import EMBEDDING
from riverbank.compiler.judging.models import LocalModels
from riverbank.compiler.judging.rivalries import local_settings
from riverbank.compiler.process_pool import cores
from riverbank.compiler.recipes import Recipe
from riverbank.compiler.workers import queue
from riverbank.compiler.workers.queue import ExtractionOrder, PromptOrder, Result, SemanticOrder
from riverbank.compiler.workers.shared_meter import meter_for
from riverbank.errors import RiverbankError, StoreError, UsageError
from riverbank.llm.channel import Channel
from riverbank.llm.errors import RequestError, StoppedError
from riverbank.model.profile.schema import Profile
from riverbank.store.database import Database

_OTHER_CODE = "it has another release of riverbank or of a plugin, or another RIVERBANK_PROMPT_TEXT"
_KEPT_COMPILES, _RETRY_SECONDS = 4, 2


@dataclass
class _Kit:
    """One compile's models, kept between jobs to reuse their connections and what they learnt of a server."""

    channel: Channel
    recipe: Recipe | None
    users: int = 0

    def with_usage(self, result: Result) -> Result:
        return result.model_copy(update={"usage": self.channel.meter.take(), "notes": sorted(self.channel.meter.notes)})

    def close(self) -> None:
        self.channel.close()
        if self.recipe:
            self.recipe.close()


class Worker:
    def __init__(self, database: Database, concurrency: int, say: Callable[[str], None]) -> None:
        self._database, self._concurrency, self._say = database, concurrency, say
        self._kits: dict[tuple[str, ...], _Kit] = {}
        self._stopping = threading.Event()
        self._choosing, self._one_at_a_time = threading.Lock(), threading.Lock()

    def run(self) -> None:
        """Processes jobs until interrupted, and reconnects if the database restarts."""
        queue.make_queue(self._database)
        with suppress(ImportError):  # these take seconds, which the first jobs would otherwise wait for
            for module in ("riverbank.llm.client", "pydantic_ai.models.openai"):
                import_module(module)
        self._say(f"Working for {self._database.address.shown} (Ctrl-C to stop)")
        with ThreadPoolExecutor(self._concurrency) as threads:
            try:
                while True:
                    try:
                        queue.make_queue(self._database)
                        asyncio.run(self._serve(threads))
                        cause = "The queue was lost"
                    except StoreError as error:
                        cause = str(error).rstrip(".")
                    self._say(f"{cause}. Trying again.")
                    time.sleep(_RETRY_SECONDS)
            finally:
                self._stopping.set()
                for kit in self._kits.values():
                    kit.close()

    async def _serve(self, threads: ThreadPoolExecutor) -> None:
        async def take(context: procrastinate.JobContext, order: str) -> None:
            await asyncio.get_running_loop().run_in_executor(threads, self._do, context.job.id, order)

        async with queue.opened(self._database) as app:
            # A job that is cut short, by the database or by Ctrl-C, goes back on the queue.
            app.task(name=queue.TASK, pass_context=True, retry=10)(take)
            await app.run_worker_async(
                concurrency=self._concurrency,
                delete_jobs="always",
                install_signal_handlers=False,
                listen_notify=not self._database.is_pooled,
                fetch_job_polling_interval=1,
                update_heartbeat_interval=queue.HEARTBEAT_SECONDS,
                stalled_worker_timeout=3600,
                shutdown_graceful_timeout=5,
            )

    def _do(self, job: int | None, written: str) -> None:
        assert job is not None
        try:
            order = queue.ANY_ORDER.validate_json(written)
            with self._database.save() as session:
                if not session.queue.compile_is_running(id=order.compile, seconds=queue.COMPILE_SILENCE_SECONDS):
                    return
            if isinstance(order, ExtractionOrder):
                result = self._extract(order)
            else:
                result = self._send(order) if isinstance(order, PromptOrder) else self._compare(order)
        except StoreError:
            raise
        except (RiverbankError, ValidationError) as error:
            cause = str(error) if isinstance(error, RiverbankError) else _OTHER_CODE
            result = Result(error=f"The worker on {socket.gethostname()}: {cause}")
        if self._stopping.is_set():
            return  # we interrupted the job, and it is back on the queue
        with self._database.save() as session:
            session.queue.report_job(job=job, report=result.model_dump_json())

    def _extract(self, order: ExtractionOrder) -> Result:
        with self._kit(order) as kit:
            recipe = kit.recipe
            assert recipe
            if [key for one in order.passages for key in recipe.keys(one).values()] != order.keys:
                raise UsageError(_OTHER_CODE)
            is_shared = not recipe.gate.is_slow and all(
                one.concurrency or one.name == "rules" for one in recipe.extractors
            )
            with nullcontext() if is_shared else self._one_at_a_time:
                report = extract_for_another(self._database, recipe, order.passages)
            return kit.with_usage(Result(report=report))

    def _send(self, order: PromptOrder) -> Result:
        with self._kit(order) as kit:
            try:
                result = Result(reply=kit.channel.client(order.model).ask(order.prompt))
            except (RequestError, StoppedError) as error:
                kind = next(name for name, known in queue.FAILURES.items() if isinstance(error, known))
                result = Result(failure=(kind, str(error)))
            return kit.with_usage(result)

    def _compare(self, order: SemanticOrder) -> Result:
        if order.settings != (local_settings() if order.pairs else EMBEDDING):
            raise UsageError(_OTHER_CODE)
        result, models = Result(), LocalModels(cores(), Channel())
        with self._one_at_a_time:
            if order.pairs:
                models.judge(order.pairs, result.rivalries.update)
            else:
                models.embed(order.statements, lambda some: result.vectors.update((at, some[at].hex()) for at in some))
        return result

    def _profile(self, digest: str) -> Profile:
        with self._database.read() as session:
            return Profile.model_validate_json(session.queue.queued_profile(digest=digest))

    @contextmanager
    def _kit(self, order: ExtractionOrder | PromptOrder) -> Iterator[_Kit]:
        key = (order.compile, *((order.profile, *order.extractors) if isinstance(order, ExtractionOrder) else ()))
        with self._choosing:
            if key not in self._kits:
                for old in [one for one, kit in self._kits.items() if not kit.users][:-_KEPT_COMPILES]:
                    self._kits.pop(old).close()
                channel = Channel(meter_for(self._database, order, self._stopping))
                recipe = Recipe.of(self._profile(key[1]), key[2:], channel) if key[1:] else None
                self._kits[key] = _Kit(channel, recipe)
            kit = self._kits[key]
            kit.users += 1
        try:
            yield kit
        finally:
            with self._choosing:
                kit.users -= 1
