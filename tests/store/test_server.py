import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psycopg
import pytest

import riverbank
from riverbank import StoreError
from riverbank.server import server_status, server_url, stop_server
from riverbank.store.cluster import programs

pytestmark = pytest.mark.slow


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A project in a folder that only its owner can enter, with a long path that has spaces."""
    folder = tmp_path / ("my project, " * 10)
    (folder / "docs").mkdir(parents=True)
    folder.chmod(0o700)
    (folder / "docs" / "a.md").write_text("Acme was founded in 1995.")
    monkeypatch.chdir(folder)
    yield folder
    for store in tmp_path.glob("*/.riverbank"):
        stop_server(store)


def compile_here():
    with riverbank.connect() as kb:
        return kb.compile("docs")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_private_cluster_is_private_and_folds_unicode_in_any_locale(home, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    assert not server_status().exists
    assert not Path(".riverbank").exists()
    with psycopg.connect(server_url()) as connection:
        settings = "current_setting('listen_addresses'), current_setting('unix_socket_directories')"
        folded, addresses, sockets = connection.execute(f"SELECT lower('ÅÉЖ'), {settings}").fetchone()
    assert (folded, addresses) == ("åéж", "")
    assert Path(sockets).stat().st_mode & 0o777 == home.stat().st_mode & 0o777 == 0o700
    assert (stop_server(), stop_server(), server_status().running) == (True, False, False)


def test_several_processes_can_start_it_at_once(home):
    command = [sys.executable, "-m", "riverbank", "compile", "docs"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert compile_here().facts["extracted"] == 1


def test_an_open_store_carries_on_after_its_server_is_killed(home):
    with riverbank.connect() as kb:
        kb.compile("docs")
        os.kill(int(Path(".riverbank/cluster/postmaster.pid").read_text().split()[0]), signal.SIGKILL)
        wait_until(lambda: not server_status().running)
        assert kb.status().facts["extracted"] == 1


def test_moving_the_project_changes_nothing_and_a_copy_is_its_own(home, tmp_path, monkeypatch):
    compile_here()
    monkeypatch.chdir(home.rename(tmp_path / "moved"))
    report = compile_here()
    assert (report.sources_changed, report.sources_removed, report.facts["extracted"]) == (0, 0, 1)

    monkeypatch.chdir(shutil.copytree(tmp_path / "moved", tmp_path / "copy"))
    Path("docs/a.md").write_text("Nothing.")
    assert compile_here().facts["deprecated"] == 1
    with riverbank.connect(tmp_path / "moved" / ".riverbank") as kb:
        assert kb.status().facts["deprecated"] == 0


def test_the_server_stops_by_itself_but_not_under_a_client(home, monkeypatch):
    monkeypatch.setenv("RIVERBANK_IDLE_SECONDS", "1")
    with riverbank.connect():
        time.sleep(2.5)
        assert server_status().running
    wait_until(lambda: not server_status().running)


def test_deleting_the_folder_ends_the_server(home):
    sockets = Path(psycopg.conninfo.conninfo_to_dict(server_url())["host"])
    shutil.rmtree(".riverbank", ignore_errors=True)  # the server removes files too, as it stops
    wait_until(lambda: not sockets.exists())


def test_a_folder_in_other_use_gets_the_store_in_a_corner(home):
    Path("server.log").write_text("mine")
    with riverbank.connect(".") as kb, riverbank.connect(server_url()) as by_url:
        kb.compile("docs")
        assert by_url.compile("docs").sources_changed == 0
    assert (sorted(os.listdir()), Path("server.log").read_text()) == ([".riverbank", "docs", "server.log"], "mine")  # noqa: PTH208


def test_without_server_programs_it_says_how_to_install_them(home, monkeypatch):
    monkeypatch.setattr(programs, "_folders", list)
    with pytest.raises(StoreError, match="apt install postgresql"):
        riverbank.connect()


def test_a_store_from_a_newer_release_is_refused(url, sql):
    sql.execute("INSERT INTO migration (number) VALUES (99)")
    with pytest.raises(StoreError, match="format 99"):
        riverbank.connect(url)


def test_a_database_that_is_not_utf8_is_refused(server):
    with pytest.raises(StoreError, match="SQL_ASCII"):
        riverbank.connect(server.create("TEMPLATE template0 ENCODING SQL_ASCII LOCALE 'C'"))
