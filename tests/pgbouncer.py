"""A real PgBouncer, in front of a test's store."""

import os
import pwd
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict
from serving import free_port, wait_for_port

from helpers import PROGRAMS

PGBOUNCER = PROGRAMS / "usr/sbin/pgbouncer"
needs_pgbouncer = pytest.mark.skipif(not PGBOUNCER.exists(), reason="PgBouncer is not installed")


@contextmanager
def pooled(url, mode, connections=4, *, resets=True):
    """Gives the URL of the store behind it. Without `resets`, a client finds whatever the last one left."""
    port, behind = free_port(), conninfo_to_dict(url)
    # It won't run as root, and only the private server's own user may use that server's socket.
    user = ["-u", pwd.getpwuid(Path(behind["host"]).stat().st_uid).pw_name] * (os.geteuid() == 0)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\nstore = {' '.join(f'{key}={value}' for key, value in behind.items())}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = {mode}\n"
            f"default_pool_size = {connections}\nserver_round_robin = 1\nserver_reset_query_always = {resets:d}\n"
        )
        libraries = {"LD_LIBRARY_PATH": os.pathsep.join(map(str, PROGRAMS.glob("usr/lib/*-linux-gnu")))}
        with subprocess.Popen([PGBOUNCER, "-q", *user, settings], env=libraries) as pooler:
            try:
                wait_for_port(port)
                yield f"postgresql://ordinary@127.0.0.1:{port}/store"
            finally:
                pooler.kill()
