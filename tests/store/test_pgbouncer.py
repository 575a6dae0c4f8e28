"""A store behind a real PgBouncer."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from pgbouncer import needs_pgbouncer, pooled

import riverbank
from helpers import SUPPLIERS, Project

pytestmark = needs_pgbouncer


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
