"""Creates, starts and stops a private PostgreSQL cluster in a folder, using the machine's own programs."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from riverbank.errors import StoreError
from riverbank.model.terms import digest
from riverbank.resources import PACKAGE
from riverbank.store.cluster.folder import (
    DATA,
    DOOR,
    PATIENCE_SECONDS,
    SERVER,
    USER,
    WATCHDOG,
    ClusterFolder,
    Postmaster,
)
from riverbank.store.cluster.programs import Account, find_programs

DEFAULT_FOLDER = ".riverbank"
IDLE_SECONDS = 300
_LOG = "server.log"
# Each gives Unicode case folding. Linux has the first, and macOS the others.
_LOCALES = ("C.UTF-8", "en_US.UTF-8", "UTF-8")
_SETTINGS = (
    "listen_addresses=",
    "port=5432",
    "unix_socket_permissions=0700",
    "random_page_cost=1.1",
    "work_mem=32MB",
    "shared_buffers=256MB",
    "max_wal_size=2GB",  # ids are hashes, so after each checkpoint a compile logs nearly every page of every index
    "log_min_error_statement=panic",  # a statement can hold a document's text
    "log_checkpoints=off",
)
# The shell leaves its command running and exits, so the caller has no child to wait for.
_DETACHED = ("/bin/sh", "-c", '"$0" "$@" &')


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        with self._errors():
            held = {entry.name for entry in folder.iterdir()} if folder.is_dir() else set()
        if not held <= {".gitignore"} and held.isdisjoint((DOOR, SERVER)):
            self.folder /= DEFAULT_FOLDER  # the folder has other contents, so use a subfolder
        self._data = self.folder / DATA

    def exists(self) -> bool:
        with self._errors():
            return (self._data / "PG_VERSION").is_file()

    def version(self) -> int:
        with self._errors():
            written = (self._data / "PG_VERSION").read_text(errors="replace").strip()
        if not written.isdecimal():
            raise StoreError(f"The cluster in {self.folder} is damaged: its PG_VERSION holds no version.")
        return int(written)

    def url(self) -> str | None:
        """None unless the server is running."""
        if not self.exists():
            return None
        with self._opened() as folder, folder.door():
            server = folder.postmaster() if folder.is_running() else None
        return server.url if server else None

    def stop(self) -> bool:
        """Returns whether it was running."""
        if not self.exists():
            return False
        with self._opened() as folder, folder.door():
            was_running = folder.is_running()
            if not folder.stop():
                raise StoreError(f"The server in {self.folder} did not stop. See {self.folder / _LOG}.")
        return was_running

    def connect(self) -> psycopg.Connection[Any]:
        """Connects, first creating the cluster and starting its server if needed."""
        with self._errors():
            if not self.folder.is_dir():
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
        with self._opened() as folder, folder.door() as door:
            os.utime(door)
            server, connection = self._serve(folder)
            self._watch(folder, server)
            return connection

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror or str(error)
            raise StoreError(f"Can't keep a store in {self.folder}: {cause}. Choose a folder with --db.") from error

    @contextmanager
    def _opened(self) -> Iterator[ClusterFolder]:
        with self._errors(), _descriptor(self.folder) as descriptor:
            yield ClusterFolder(descriptor)

    def _serve(self, folder: ClusterFolder) -> tuple[Postmaster, psycopg.Connection[Any]]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        started = False
        while time.monotonic() < deadline:
            with folder.claim(SERVER) as lock:
                if lock is not None:
                    if started:
                        break
                    self._start(folder, lock)
                    started = True
            if server := folder.postmaster():
                try:
                    return server, psycopg.connect(server.url, autocommit=True, connect_timeout=10, options="")
                except psycopg.OperationalError as error:
                    # Any other error means that it is recovering, or was killed and its last processes are exiting.
                    if "too many clients" in str(error):
                        raise
                    if not Path(server.socket_folder, ".s.PGSQL.5432").exists():
                        folder.stop()  # a /tmp cleaner deleted the socket
            time.sleep(0.02)
        said = (self.folder / _LOG).read_text(errors="replace").strip().split("\n")[-3:]
        raise StoreError(f"The server in {self.folder} did not start. Its log ends: {' '.join(said)}")

    def _start(self, folder: ClusterFolder, lock: int) -> None:
        account = Account.for_server()
        if not self.exists():
            self._create(account)
        programs = find_programs(account, self.version())
        _hand_over(self._data, account)
        sockets = _socket_folder(self._data, account)
        # No process of this cluster is alive, whatever other process now has the pid in these files.
        for stale in (self._data / "postmaster.pid", sockets / ".s.PGSQL.5432.lock"):
            stale.unlink(missing_ok=True)
        (self.folder / WATCHDOG).unlink(missing_ok=True)  # the previous watchdog may not have exited yet
        settings = [f"--{setting}" for setting in (*_SETTINGS, f"unix_socket_directories={sockets}")]
        log_flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
        with _descriptor(self._data) as data, os.fdopen(folder.open(_LOG, log_flags), "w") as log:
            command = (str(programs / "postgres"), "-D", _reachable(self._data, data, account), *settings)
            account.run(*_DETACHED, *command, stdout=log, pass_fds=(lock, data), start_new_session=True)

    def _create(self, account: Account) -> None:
        """Creates the cluster in a draft folder and renames it, so that an interruption leaves no partial cluster."""
        programs = find_programs(account)
        draft = self.folder / f"{DATA}.new"
        for locale in _LOCALES:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(mode=0o700)
            _hand_over(draft, account)
            options = (f"--username={USER}", "--auth=trust", "--encoding=UTF8", "--locale=C", f"--lc-ctype={locale}")
            with _descriptor(draft) as data:
                result = account.run(programs / "initdb", *options, _reachable(draft, data, account), pass_fds=(data,))
            if result.returncode == 0:
                draft.rename(self._data)
                return
            if "invalid locale" not in result.stdout:
                break
        shutil.rmtree(draft, ignore_errors=True)
        said = " ".join(result.stdout.strip().split("\n")[-3:])
        raise StoreError(f"Can't make a cluster in {self.folder}. initdb says: {said}")

    def _watch(self, folder: ClusterFolder, server: Postmaster) -> None:
        with folder.claim(WATCHDOG) as lock:
            if lock is not None:
                arguments = map(str, (folder.descriptor, *server, _idle_seconds()))
                subprocess.run(
                    [*_DETACHED, sys.executable, "-m", "riverbank.store.watchdog", *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd=PACKAGE.parent,
                    pass_fds=(lock, folder.descriptor),
                    start_new_session=True,
                    check=True,
                )


def _idle_seconds() -> int:
    given = os.environ.get("RIVERBANK_IDLE_SECONDS", "")
    return int(given) if given.isdecimal() and int(given) else IDLE_SECONDS


@contextmanager
def _descriptor(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _reachable(data: Path, descriptor: int, account: Account) -> str:
    """Returns the data path. As root it goes through an open descriptor, to bypass closed parents such as /root."""
    inherited = f"/proc/self/fd/{descriptor}"
    return f"{inherited}/." if account.is_another and Path(inherited).exists() else str(data)


def _hand_over(data: Path, account: Account) -> None:
    """Makes the folder private to the server's user, as PostgreSQL requires. A copy belongs to whoever made it."""
    if account.is_another and data.stat().st_uid != account.uid:
        for path in (*data.rglob("*"), data):
            os.chown(path, account.uid, account.gid, follow_symlinks=False)
    data.chmod(0o700)


def _socket_folder(data: Path, account: Account) -> Path:
    """Creates the socket's folder outside the project, because a socket path is limited to about 100 bytes."""
    parent = Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir())
    # A new cluster may get the inode of a deleted one, whose watchdog is about to remove that one's folder.
    identity, created = data.stat(), (data / "PG_VERSION").stat().st_mtime_ns
    folder = parent / f"riverbank-{digest(account.uid, identity.st_dev, identity.st_ino, created)[:16]}"
    try:
        folder.mkdir(mode=0o700)
    except FileExistsError:
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != account.uid or found.st_mode & 0o077:
            return _owned(Path(tempfile.mkdtemp(prefix="riverbank-", dir=parent)), account)
    return _owned(folder, account)


def _owned(folder: Path, account: Account) -> Path:
    if account.is_another:
        os.chown(folder, account.uid, account.gid, follow_symlinks=False)
    return folder
