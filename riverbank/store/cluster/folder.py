"""Tracks a private cluster's server through the lock files and pid file in its folder."""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import quote

DATA = "cluster"
USER = "riverbank"
# Held while a process starts, connects to or stops the server. Its mtime is the time of the last connection.
DOOR = "door.lock"
# Inherited by every process of the server. Unlike a pid, it can't outlive them or be copied with the folder.
SERVER = "server.lock"
WATCHDOG = "watchdog.lock"
PATIENCE_SECONDS = 300


class Postmaster(NamedTuple):
    pid: int
    socket_folder: str

    @property
    def url(self) -> str:
        return f"postgresql://{USER}@/postgres?host={quote(self.socket_folder)}&port=5432"


class ClusterFolder:
    """Accesses the folder through a file descriptor, which stays valid if the folder is moved."""

    def __init__(self, descriptor: int, *, creates_locks: bool = True) -> None:
        self.descriptor = descriptor
        self._lock_flags = os.O_RDWR | (os.O_CREAT if creates_locks else 0)

    def open(self, name: str, flags: int | None = None) -> int:
        return os.open(
            name, (self._lock_flags if flags is None else flags) | os.O_NOFOLLOW, 0o600, dir_fd=self.descriptor
        )

    @contextmanager
    def door(self) -> Iterator[int]:
        lock = self.open(DOOR)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield lock
        finally:
            os.close(lock)

    @contextmanager
    def claim(self, name: str) -> Iterator[int | None]:
        """Tries to take a lock. Yields its descriptor, for a child to inherit, or None if another process has it."""
        lock = self.open(name)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield None
            else:
                yield lock
        finally:
            os.close(lock)

    def is_running(self) -> bool:
        with self.claim(SERVER) as lock:
            return lock is None

    def postmaster(self) -> Postmaster | None:
        """Reads the pid file, or returns None until the server is ready. A killed server leaves a stale file."""
        try:
            with os.fdopen(self.open(f"{DATA}/postmaster.pid", os.O_RDONLY), errors="replace") as file:
                lines = file.read().split("\n")
        except FileNotFoundError:
            return None
        return Postmaster(int(lines[0]), lines[4]) if len(lines) > 7 and lines[7].strip() == "ready" else None

    def stop(self) -> bool:
        """Stops the server, and returns whether it has exited. The caller must hold the `door` lock."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        signalled = None
        while self.is_running():
            if time.monotonic() > deadline:
                return False
            if not signalled and (signalled := self.postmaster()):
                with suppress(ProcessLookupError):
                    os.kill(signalled.pid, signal.SIGINT)
            time.sleep(0.02)
        if signalled:
            with suppress(OSError):
                os.rmdir(signalled.socket_folder)  # noqa: PTH106
        return True
