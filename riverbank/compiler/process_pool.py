"""Runs functions on the other cores, in a process pool.

The pool uses plain subprocesses, because multiprocessing would re-import the caller's script or fork its threads. Each
process exits when its socket closes, so none outlives a killed compile.
"""

import gc
import os
import pickle
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from riverbank.errors import RiverbankError, StoreError
from riverbank.store.address import Address
from riverbank.store.database import Database

Result = TypeVar("Result")
# Each process holds a connection, and settling can't keep up with more than this many.
_MOST = 16
_LENGTH_BYTES = 8


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, _MOST)


class ProcessPool:
    """Calls functions on two or more cores, passing a Database before the given arguments.

    One of the cores is the caller's, which makes calls itself whenever it would otherwise wait for a result.
    """

    def __init__(self, database: Database, cores: int) -> None:
        self._database, self._cores, address = database, cores, database.address
        self._threads = ThreadPoolExecutor(cores - 1)
        command = [
            sys.executable,
            "-c",
            f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()",
        ]
        self._processes: dict[socket.socket, subprocess.Popen[bytes]] = {}
        self._idle: SimpleQueue[socket.socket] = SimpleQueue()
        for _ in range(cores - 1):
            ours, theirs = socket.socketpair()
            ours.setblocking(True)  # whatever default timeout the application has set
            with theirs:
                # Each process gets its own session, so that Ctrl-C reaches only the compile.
                self._processes[ours] = subprocess.Popen(
                    [*command, *sys.path], stdin=theirs.fileno(), stdout=subprocess.DEVNULL, start_new_session=True
                )
            self._idle.put(ours)
        self._store = address.url or os.fspath(address.cluster.folder if address.cluster else "")

    def map(self, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]], ahead: int) -> Iterator[Result]:
        """Yields results in order. At most `ahead` calls are pending, or two per core if that is more."""
        pending: deque[_Call[Result]] = deque()
        for arguments in calls:
            sent = self._threads.submit(self._call, pickle.dumps((self._store, function, arguments)))
            pending.append(_Call(sent, partial(function, self._database, *arguments)))
            if len(pending) >= max(ahead, 2 * self._cores):
                yield _first_result(pending)
        while pending:
            yield _first_result(pending)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes.values():
            process.kill()
        self._threads.shutdown()
        for channel, process in self._processes.items():
            channel.close()
            process.wait()

    def _call(self, call: bytes) -> bytes:
        channel = self._idle.get()
        try:
            _send(channel, call)
            return _receive(channel)
        except (OSError, EOFError):
            raise StoreError(
                "A process of this compile was killed, perhaps for want of memory. Compile again, or with --jobs 1."
            ) from None
        finally:
            self._idle.put(channel)


class _Call(Generic[Result]):
    """A call that is queued for the other processes, and that this one can take back until one of them has it."""

    def __init__(self, sent: Future[bytes], work: Callable[[], Result]) -> None:
        self.sent, self._work = sent, work

    def make_here_if_free(self) -> None:
        if not self.sent.cancelled() and self.sent.cancel():
            self._own_result = self._work()

    def result(self) -> Result:
        result: Result = self._own_result if self.sent.cancelled() else pickle.loads(self.sent.result())
        if isinstance(result, RiverbankError):
            raise result
        return result


def _first_result(pending: deque[_Call[Result]]) -> Result:
    for call in pending:
        if pending[0].sent.done():
            break
        call.make_here_if_free()
    return pending.popleft().result()


def _send(channel: socket.socket, message: bytes) -> None:
    channel.sendall(len(message).to_bytes(_LENGTH_BYTES) + message)


def _receive(channel: socket.socket) -> bytes:
    return _read(channel, int.from_bytes(_read(channel, _LENGTH_BYTES)))


def _read(channel: socket.socket, size: int) -> bytes:
    """Waits for it all in one system call. After each, a thread has to wait for the GIL, and the sender with it."""
    data = b""
    while len(data) < size:
        if not (more := channel.recv(size - len(data), socket.MSG_WAITALL)):
            raise EOFError
        data += more
    return data


def serve() -> None:
    channel = socket.socket(fileno=sys.stdin.fileno())
    sys.stdout = sys.stderr
    gc.set_threshold(200_000)
    os.nice(2)  # favour the main process, whose writing can't be parallelised
    database = None
    try:
        while True:
            store, function, arguments = pickle.loads(_receive(channel))
            try:
                database = database or Database(Address(store))
                result = function(database, *arguments)
            except RiverbankError as error:
                result = error
            _send(channel, pickle.dumps(result))
    except (EOFError, ConnectionError):
        os._exit(0)
