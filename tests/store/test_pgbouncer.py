"""A store behind a real PgBouncer."""

import os
import pwd
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict
from serving import free_port, wait_for_port

import riverbank
from helpers import PROGRAMS, SUPPLIERS, Project

PGBOUNCER = PROGRAMS / "usr/sbin/pgbouncer"
pytestmark = pytest.mark.skipif(not PGBOUNCER.exists(), reason="PgBouncer is not installed")


@contextmanager
def pooled(url, mode):
    port, behind = free_port(), conninfo_to_dict(url)
    # It won't run as root, and only the private server's own user may use that server's socket.
    user = ["-u", pwd.getpwuid(Path(behind["host"]).stat().st_uid).pw_name] * (os.geteuid() == 0)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\nstore = {' '.join(f'{key}={value}' for key, value in behind.items())}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = {mode}\n"
            "default_pool_size = 4\nserver_round_robin = 1\nserver_reset_query_always = 1\n"
        )
        libraries = {"LD_LIBRARY_PATH": os.pathsep.join(map(str, PROGRAMS.glob("usr/lib/*-linux-gnu")))}
        with subprocess.Popen([PGBOUNCER, "-q", *user, settings], env=libraries) as pooler:
            try:
                wait_for_port(port)
                yield f"postgresql://ordinary@127.0.0.1:{port}/store"
            finally:
                pooler.kill()


def test_reading_compiling_reviewing_and_workers_work_in_transaction_mode(server, tmp_path):
    with pooled(server.create(""), "transaction") as url, riverbank.connect(url) as kb:
        project = Project(kb, tmp_path / "docs")
        project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was founded in 1997.")
        then = datetime.now(UTC)
        kb.accept(project.fact("1995").id)
        with ThreadPoolExecutor(8) as threads:
            contexts = list(threads.map(kb.rag_context, ["When was Acme founded?"] * 40))
        assert {one.epistemic_state for one in contexts} == {"KNOWN"}
        assert [project.rows("SELECT ?year { ?s ex:founded ?year }") for _ in range(9)] == [[("1995",)]] * 9
        assert len(kb.explain_conflict(as_of=then)) == 1

        project.write("c.md", "Globex was founded in 1980.")
        assert kb.lint("docs", dry_run=True)
        with subprocess.Popen(
            [sys.executable, "-m", "riverbank", "worker", "--db", url], stderr=subprocess.DEVNULL
        ) as worker:
            try:
                assert not kb.compile("docs", distributed=True).failures
            finally:
                worker.kill()
        assert kb.forget("docs/c.md").facts_erased
        with pytest.raises(riverbank.StoreError, match="pooler in transaction mode"):
            kb.backup(tmp_path / "backup")


def test_a_backup_works_in_session_mode(url, tmp_path):
    with pooled(url, "session") as address, riverbank.connect(address) as kb:
        kb.backup(tmp_path / "backup")
    assert (tmp_path / "backup").stat().st_size


def test_a_parameter_that_other_clients_take_is_named():
    with pytest.raises(riverbank.StoreError, match="the parameter `pgbouncer`") as refused:
        riverbank.connect("postgresql://app:hunter2@127.0.0.1:1/store?pgbouncer=true")
    assert "hunter2" not in str(refused.value)
