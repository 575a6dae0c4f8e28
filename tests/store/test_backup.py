import gzip
import os
from pathlib import Path

import psycopg
import pytest

import riverbank
from helpers import Project, as_admin
from riverbank.store import migrations


@pytest.fixture
def known(project):
    project.infer("ex:partOf a owl:TransitiveProperty .", a="Nut is part of Wheel. Wheel is part of Car.\n\\.\n\t\\N é")
    project.compile(b="Acme was founded in 1995.", c="Acme was founded in 1997.")
    project.kb.accept(project.fact("1995").id, by="Ada", note="Checked.")
    project.write("more.nt", "<a:a> <a:b> <a:c> .")
    project.kb.load(project.folder / "more.nt")
    project.kb.backup("store.backup")
    return project


def rows(url):
    with psycopg.connect(url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'riverbank'").fetchall()
        held = {name: sorted(connection.execute(f"SELECT t::text FROM riverbank.{name} t")) for (name,) in tables}
        return held, sorted(connection.execute("SELECT sequencename, last_value FROM pg_sequences"))


def test_a_restored_store_has_every_row_and_goes_on_working(known, url, server):
    assert Path("store.backup").stat().st_mode & 0o077 == 0
    with riverbank.connect(target := server.create()) as kb:
        kb.restore("store.backup")
        assert rows(target) == rows(url)
        copy = Project(kb, known.folder)
        assert copy.compile().fragments_extracted == 1
        kb.undo(copy.fact("1995").id)
        assert copy.statuses("founded") == {"1995": "disputed", "1997": "disputed"}


def test_a_role_that_only_owns_the_schema_restores_and_backs_up(known, server):
    target, role = server.create(""), f"plain_{os.getpid()}"
    with psycopg.connect(as_admin(target), autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {role} LOGIN; CREATE SCHEMA riverbank AUTHORIZATION {role}")
        admin.execute("CREATE TABLE public.fact AS SELECT 'theirs' AS id")
        with riverbank.connect(f"{target}&user={role}") as kb:
            kb.restore("store.backup")
            kb.backup("again.backup")
            assert kb.restore("again.backup", replace=True).facts == known.kb.status().facts
        assert admin.execute("TABLE public.fact").fetchall() == [("theirs",)]
    assert b"theirs" not in gzip.decompress(Path("again.backup").read_bytes())


def test_a_restore_that_is_refused_changes_nothing(known, url, cli):
    before, whole = rows(url), Path("store.backup").read_bytes()
    plain = gzip.decompress(whole)
    assert "not a backup" in cli("backup", "docs/a.md", status=2).stderr
    assert "--replace" in cli("restore", "store.backup", status=2).stderr
    for content, cause in [
        (whole[:-200], "not a whole backup"),
        (gzip.compress(plain[: len(plain) // 2]), "not a whole backup"),
        (b"words", "not a whole backup"),
        (gzip.compress(plain.replace(b"store format ", b"store format 99", 1)), "Upgrade riverbank"),
    ]:
        Path("bad.backup").write_bytes(content)
        assert cause in cli("restore", "bad.backup", "--replace", status=2).stderr
    assert rows(url) == before


def test_a_backup_of_an_older_format_is_migrated(known, sql, tmp_path, monkeypatch):
    (tmp_path / "next.sql").write_text("ALTER TABLE verdict RENAME note TO old; ALTER TABLE verdict ADD note text")
    monkeypatch.setattr(migrations, "_MIGRATIONS", [*migrations._MIGRATIONS, tmp_path / "next.sql"])
    monkeypatch.setattr(migrations, "FORMAT", migrations.FORMAT + 1)
    known.kb.restore("store.backup", replace=True)
    assert sql.execute("SELECT DISTINCT old, note FROM verdict").fetchall() == [("Checked.", None)]
