"""Runs the extractions that are not cached yet, and caches the results as they finish."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import NamedTuple

from riverbank.errors import RiverbankError
from riverbank.extract.base import Extractor
from riverbank.model.extraction import Extraction
from riverbank.store.database import Database
from riverbank.store.extractions import read_extractions, save_extractions

# Work done in this thread costs only time to redo, so its results are saved in batches.
_SAVE_EVERY_SECONDS = 1.0


# A progress callback. It takes the number of tasks just finished and the number just added.
Advance = Callable[[int, int], None]


class Task(NamedTuple):
    work: Callable[[], Extraction]
    extractor: Extractor | None = None


class Tasks:
    """Runs tasks. A RiverbankError means that none can succeed, and ends the run. Other errors fail one task.

    A run that ends early closes its extractors to cancel their calls, unless it `shares_extractors` with other runs.
    """

    def __init__(self, database: Database, advance: Advance, *, shares_extractors: bool = False) -> None:
        self._database, self._advance, self._shares_extractors = database, advance, shares_extractors
        self.results: dict[str, Extraction] = {}
        self.errors: dict[str, Exception] = {}
        self.fresh: set[str] = set()

    def run(self, tasks: Mapping[str, Task]) -> None:
        if not tasks:
            return
        self.results |= read_extractions(self._database, tasks.keys())
        waiting = {key: task for key, task in tasks.items() if key not in self.results and key not in self.errors}
        self._advance(0, len(waiting))
        with ExitStack() as pools:
            ended = self._start(waiting, pools)
            self._run_here({key: task for key, task in waiting.items() if not _is_concurrent(task)})
            for key, future in ended:
                self._take(key, future.result)

    def _start(self, tasks: Mapping[str, Task], stack: ExitStack) -> Iterator[tuple[str, Future[Extraction]]]:
        pools: dict[Extractor, ThreadPoolExecutor] = {}
        ended: SimpleQueue[Future[Extraction]] = SimpleQueue()
        keys = {}

        def abandon(kind: object, *_: object) -> None:
            for pool in pools.values():
                pool.shutdown(wait=False, cancel_futures=True)
            if kind and not self._shares_extractors:
                for extractor in pools:
                    extractor.close()
            for pool in pools.values():
                pool.shutdown()

        stack.push(abandon)
        for key, task in tasks.items():
            if task.extractor and _is_concurrent(task):
                if task.extractor not in pools:
                    pools[task.extractor] = ThreadPoolExecutor(task.extractor.concurrency)
                future = pools[task.extractor].submit(self._run_and_save, key, task)
                keys[future] = key
                future.add_done_callback(ended.put)
        return ((keys[future], future) for future in (ended.get() for _ in keys))

    def _run_and_save(self, key: str, task: Task) -> Extraction:
        if saved := read_extractions(self._database, [key]):  # another compile saved it since our last check
            return saved[key]
        return save_extractions(self._database, {key: task.work()})[key]

    def _run_here(self, tasks: Mapping[str, Task]) -> None:
        unsaved: dict[str, Extraction] = {}
        due = time.monotonic() + _SAVE_EVERY_SECONDS
        try:
            for key, task in tasks.items():
                if self._take(key, task.work):
                    unsaved[key] = self.results[key]
                if time.monotonic() > due:
                    self.results |= save_extractions(self._database, unsaved)
                    unsaved, due = {}, time.monotonic() + _SAVE_EVERY_SECONDS
        finally:
            self.results |= save_extractions(self._database, unsaved)

    def _take(self, key: str, result: Callable[[], Extraction]) -> bool:
        try:
            self.results[key] = result()
            self.fresh.add(key)
        except RiverbankError:
            raise
        except Exception as error:
            self.errors[key] = error
        self._advance(1, 0)
        return key in self.results


def _is_concurrent(task: Task) -> bool:
    return task.extractor is not None and task.extractor.concurrency > 0
