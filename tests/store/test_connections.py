"""Connections outlive a lost server process and a fork, and can be a caller's own."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from urllib.parse import quote

import psycopg
import pytest
import sqlalchemy

import riverbank
from riverbank.defaults import CONNECTIONS

FORKING = """
import os, sys, riverbank
kb = riverbank.connect(sys.argv[1])
def work():
    return all(len(kb.statements()) == 1 for _ in range(30))
children = []
for _ in range(3):
    children.append(os.fork())
    if not children[-1]:
        is_right = work()
        kb.close()
        os._exit(not is_right)
print(work(), [os.waitpid(one, 0)[1] for one in children], work())
"""


def test_forked_children_and_their_parent_all_go_on_working(project, url):
    project.compile(a="Laptops must be locked after 5 minutes.")
    ran = subprocess.run([sys.executable, "-c", FORKING, url], capture_output=True, text=True, timeout=120)
    assert ran.stdout == "True [0, 0, 0] True\n", ran.stderr


def test_a_connection_that_the_server_ended_is_replaced(kb, sql):
    others = "FROM pg_stat_activity WHERE usename = user AND datname = current_database() AND pid <> pg_backend_pid()"
    assert sql.execute(f"SELECT bool_and(pg_terminate_backend(pid, 5000)) {others}").fetchone() == (True,)
    assert kb.status().sources == 0


def test_a_callers_engine_is_used_and_left_as_it_was(project, url, monkeypatch):
    project.write("a.md", "Acme was founded in 1995.")
    project.write("b.md", "Acme was founded in 1997.")
    monkeypatch.setattr("riverbank.compiler.prepare._WORTH_HELPERS_BYTES", 0)
    engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url), pool_size=1)
    checkouts = []
    sqlalchemy.event.listen(engine, "checkout", lambda *_: checkouts.append(1))
    with riverbank.connect(engine) as kb:
        assert kb.compile("docs", jobs=2).conflicts == 1 and len(checkouts) > 5
        kb.backup("store.backup")
        assert kb.restore("store.backup", replace=True).conflicts == 1
    assert engine.pool.checkedin() == 1
    with engine.connect() as connection:
        own = connection.connection.driver_connection
        assert (own.autocommit, own.prepare_threshold) == (False, 5)
        assert "riverbank" not in connection.scalar(sqlalchemy.text("SHOW search_path"))
    engine.dispose()


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("sqlite://", r"postgresql\+psycopg://"),
        ("postgresql+psycopg://me:secret@/db?host=/nowhere", "Can't connect"),
        ("postgresql+psycopg://me@/db?host=/nowhere&password=secret", "Can't connect"),
    ],
)
def test_an_engine_that_cant_serve_is_refused_with_the_cause(address, words):
    with pytest.raises(riverbank.StoreError, match=words) as raised:
        riverbank.connect(sqlalchemy.create_engine(address))
    assert "secret" not in str(raised.value)


def test_an_engine_that_cant_carry_every_text_is_refused(url):
    engine = sqlalchemy.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), client_encoding="latin1")
    with pytest.raises(riverbank.StoreError, match="client_encoding"):
        riverbank.connect(engine)
    engine.dispose()


@pytest.fixture
def managed(url):
    """The store's URL with the time limits that a managed server has, only shorter."""
    limits = ("statement_timeout=400", "lock_timeout=200", "idle_in_transaction_session_timeout=200")
    return f"{url}&options={quote(' '.join(f'-c {limit}' for limit in limits))}"


def test_a_writer_waits_for_its_turn_whatever_the_servers_time_limits(project, managed, sql):
    project.write("a.md", "Acme was founded in 1995.")
    with riverbank.connect(managed) as kb:
        for lock, write in (
            ("SELECT pg_advisory_xact_lock(hashtext('riverbank'))", kb.compile),
            ("LOCK TABLE outcome IN ACCESS SHARE MODE", kb.forget),
        ):
            sql.execute(f"BEGIN; {lock}")
            release = threading.Timer(1.2, sql.execute, ["COMMIT"])
            release.start()
            write("docs")
            assert release.finished.wait(0.1)
        with kb._database.read() as session:
            assert session.connection.execute("SHOW statement_timeout").fetchone() == ("400ms",)


def test_a_dry_run_outlasts_the_limit_on_idle_transactions(project, managed, monkeypatch):
    project.compile(a="Audit logs are kept for 30 days.")
    project.write("b.md", "Audit logs are kept for 90 days.")
    monkeypatch.setattr("riverbank.compiler.judging.judging.Judging.compare", lambda *_: time.sleep(0.6))
    with riverbank.connect(managed) as kb:
        assert [finding.rule for finding in kb.lint("docs", dry_run=True)] == ["contradiction"]


def backend_of(database):
    with database.read() as session:
        return session.connection.info.backend_pid


def test_connections_are_reused_and_only_so_many_are_kept(kb):
    assert backend_of(kb._database) == backend_of(kb._database)
    with ExitStack() as held:
        connections = [held.enter_context(kb._database.read()).connection for _ in range(CONNECTIONS + 2)]
    assert sum(not connection.closed for connection in connections) == CONNECTIONS
    kb.close()
    assert all(connection.closed for connection in connections)


def test_a_connection_is_not_reused_after_an_error_or_after_its_plans_went_stale(kb):
    with pytest.raises(KeyError), kb._database.read() as failed:
        raise KeyError
    with kb._database.read() as stale:
        kb._database.drop_idle_connections()
    assert failed.connection.closed and stale.connection.closed


def test_what_is_no_address_is_refused_by_its_type():
    with pytest.raises(riverbank.StoreError, match="of the type int"):
        riverbank.connect(5432)
