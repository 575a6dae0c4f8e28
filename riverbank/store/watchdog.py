"""Runs as a background process that stops a private cluster when it has been idle or its folder is deleted."""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress

import psycopg

from riverbank.store.cluster.folder import DATA, ClusterFolder, Postmaster


def watch(folder: ClusterFolder, server: Postmaster, idle_seconds: float) -> None:
    last_busy = time.time()
    while True:
        time.sleep(min(2.0, idle_seconds / 2))
        try:
            os.stat(DATA, dir_fd=folder.descriptor)
            with folder.door() as door:
                if not folder.is_running() or folder.postmaster() not in (None, server):
                    return
                if time.time() - max(last_busy, os.fstat(door).st_mtime) < idle_seconds:
                    continue
                if _has_clients(server):
                    last_busy = time.time()
                elif folder.stop():
                    return
        except FileNotFoundError:
            with suppress(ProcessLookupError):
                os.kill(server.pid, signal.SIGQUIT)
            shutil.rmtree(server.socket_folder, ignore_errors=True)
            return


def _has_clients(server: Postmaster) -> bool:
    others = "SELECT FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
    try:
        with psycopg.connect(server.url, connect_timeout=10) as connection:
            return connection.execute(others).rowcount > 0
    except psycopg.OperationalError:
        # With its socket gone it can serve nobody. Otherwise it is full or recovering.
        return os.path.exists(f"{server.socket_folder}/.s.PGSQL.5432")  # noqa: PTH110


if __name__ == "__main__":
    watched = ClusterFolder(int(sys.argv[1]), creates_locks=False)  # new lock files could block a deletion
    watch(watched, Postmaster(int(sys.argv[2]), sys.argv[3]), float(sys.argv[4]))
