"""Runs functions on the other cores, in a process pool.

The pool uses plain subprocesses, because multiprocessing would re-import the caller's script or fork its threads. Each
process exits when its pipe closes, so none outlives a killed compile.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from riverbank.errors import RiverbankError, StoreError
from riverbank.store.address import Address
from riverbank.store.database import Database

Result = TypeVar("Result")
# Each process holds a connection, and settling can't keep up with more than this many.
_MOST = 16


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, _MOST)


class ProcessPool:
    """Calls functions in subprocesses, passing a Database before the given arguments."""

    def __init__(self, address: Address, count: int) -> None:
        self.count, self._threads = count, ThreadPoolExecutor(count)
        command = [
            sys.executable,
            "-c",
            f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()",
        ]
        self._processes = [
            # Each process gets its own session, so that Ctrl-C reaches only the compile.
            subprocess.Popen(
                [*command, *sys.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
            for _ in range(count)
        ]
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._store = address.url or os.fspath(address.cluster.folder if address.cluster else "")

    def map(self, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]], ahead: int) -> Iterator[Result]:
        """Yields results in order. At most `ahead` calls are pending, or two per process if that is more."""
        running: deque[Future[bytes]] = deque()
        for arguments in calls:
            running.append(self._threads.submit(self._call, pickle.dumps((self._store, function, arguments))))
            if len(running) >= max(ahead, 2 * self.count):
                yield _taken(running.popleft())
        while running:
            yield _taken(running.popleft())

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
        self._threads.shutdown()
        for process in self._processes:
            with suppress(BrokenPipeError), process:
                pass

    def _call(self, call: bytes) -> bytes:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            answer: bytes = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise StoreError(
                "A process of this compile was killed, perhaps for want of memory. Compile again, or with --jobs 1."
            ) from None
        finally:
            self._idle.put(process)
        return answer


def _taken(future: Future[bytes]) -> Any:
    result = pickle.loads(future.result())
    if isinstance(result, RiverbankError):
        raise result
    return result


def serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.set_threshold(100_000)
    os.nice(2)  # favour the main process, whose work can't be parallelised
    database = None
    try:
        while True:
            store, function, arguments = pickle.loads(pickle.load(sys.stdin.buffer))
            try:
                database = database or Database(Address(store))
                result = function(database, *arguments)
            except RiverbankError as error:
                result = error
            pickle.dump(pickle.dumps(result), answers)
            answers.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)
