"""Runs a release of riverbank in other processes, and measures them."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[2]


class Run(NamedTuple):
    """The peaks are in megabytes, of the process with its children, and of the server's processes."""

    seconds: float
    output: str
    peak: float
    server_peak: float


class Release(NamedTuple):
    """`work` is the folder that its processes run in."""

    name: str
    code: Path
    work: Path

    @property
    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("RIVERBANK_")}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)
        # A server that stopped while others were being timed would be started within the next measurement.
        return inherited | {"PYTHONPATH": str(self.code), "RIVERBANK_IDLE_SECONDS": "7200"}

    def riverbank(self, store: Path, *arguments: object, **options) -> Run:
        return self.python("-m", "riverbank", "--db", store, *arguments, **options)

    def python(
        self,
        *arguments: object,
        statuses: Sequence[int] = (0,),
        memory_every: float | None = None,
        server: psutil.Process | None = None,
    ) -> Run:
        """Memory is read every so many seconds. That takes CPU time, so a short run is best timed without it."""
        command, peaks, ended = [sys.executable, *map(str, arguments)], [0.0, 0.0], threading.Event()

        def watch(process: psutil.Process) -> None:
            while memory_every and not ended.wait(memory_every):
                peaks[:] = map(max, peaks, (_megabytes(process), _megabytes(server) if server else 0))

        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = psutil.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=self.environment, cwd=self.work
            )
            (watcher := threading.Thread(target=watch, args=[process], daemon=True)).start()
            status = process.wait()
            seconds = time.perf_counter() - started
            ended.set()
            watcher.join()
            output.seek(0)
            errors.seek(0)
            said = errors.read()
            # A crash exits with 1, as does a check that finds a contradiction.
            if status not in statuses or (status and "Traceback" in said):
                raise SystemExit(f"{self.name}: {' '.join(command)} exited with {status}.\n{said}")
            return Run(seconds, output.read(), *peaks)


def _megabytes(parent: psutil.Process) -> float:
    """The proportional set size, which counts a page that the processes share once."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
    return total / 1e6


def this_release(work: Path) -> Release:
    return _with_bytecode(Release("this checkout", ROOT, work))


def release_at(revision: str, work: Path) -> Release:
    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", ROOT, *arguments])

    commit = git("rev-parse", "--short", "--verify", f"{revision}^{{commit}}").decode().strip()
    with tarfile.open(fileobj=io.BytesIO(git("archive", commit, "ontology", "profiles", "riverbank", "sql"))) as files:
        files.extractall(work / commit, filter="data")
    return _with_bytecode(Release(commit, work / commit, work))


def _with_bytecode(release: Release) -> Release:
    compileall.compile_dir(release.code / "riverbank", quiet=1)
    imported = release.python("-c", "import riverbank; print(riverbank.__file__)").output.strip()
    if not Path(imported).is_relative_to(release.code):
        raise SystemExit(f"{release.name}: Python imports {imported}, and not the riverbank in {release.code}.")
    return release
