"""Readers share connections with each other and with the owner, and their views work for every kind of role."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import psycopg
import pytest
from pgbouncer import needs_pgbouncer, pooled
from sqlalchemy import create_engine

import riverbank
from helpers import SUPPLIERS, Project, as_admin

PAGES = {
    "acme": "Acme was founded in 1995.",
    "hr/globex": "Globex was founded in 1980.",
    "legal/initech": "Initech was founded in 1970.",
}
# The years that each view has. None is the owner's.
YEARS = {None: {"1995", "1980", "1970"}, (): {"1995"}, ("hr",): {"1995", "1980"}, ("legal",): {"1995", "1970"}}
FOUNDED = "SELECT ?year { ?firm ex:founded ?year }"
DIGITS = " ".join(f"VALUES ?{name} {{ {' '.join(map(str, range(110)))} }}" for name in "ab")
STREAMED = f"SELECT ?year {{ ?firm ex:founded ?year {DIGITS} }}"
LEFT_BEHIND = """
    SELECT pg_backend_pid(), current_setting('search_path'), nullif(current_setting('riverbank.admitted', true), ''),
        (SELECT count(*) FROM pg_class WHERE relnamespace = pg_my_temp_schema()), (SELECT count(*) FROM pg_cursors)
"""


def views_of(kb):
    return {groups: kb if groups is None else kb.as_reader(groups) for groups in YEARS}


def years(view, **when):
    return {fact.object_label for fact in view.facts("founded", **when)}


def founding_of_globex(view):
    return next(fact for fact in view.facts("founded") if fact.object_label == "1980")


def assert_each_sees_their_own(kb):
    assert {groups: years(view) for groups, view in views_of(kb).items()} == YEARS


def has_lasting_views(url):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT to_regclass('riverbank_readers.fact') IS NOT NULL").fetchone()[0]


def read_in_every_way(view, own, then):
    """Each way to end a transaction is followed by a read, which is likely to get another thread's connection."""
    assert years(view) == own
    with pytest.raises(riverbank.NotFoundError):
        view.explain("0123456789ab")
    assert {str(row.year) for row in view.query(FOUNDED)} == own
    with pytest.raises(riverbank.QueryError):
        list(view.query(f"SELECT (COUNT(*) AS ?n) {{ ?firm ex:founded ?year {DIGITS} ?s ?p ?o }}", timeout=0.001))
    text = view.rag_context("When were Acme, Globex and Initech founded?").text
    assert {year for year in YEARS[None] if year in text} == own
    half_read = view.query(STREAMED)
    assert str(next(iter(half_read)).year) in own
    half_read.close()
    assert years(view, as_of=then) == own
    assert years(view) == own


def read_together(kb, rounds):
    then, views = datetime.now(UTC), views_of(kb)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda groups: read_in_every_way(views[groups], YEARS[groups], then), [*YEARS] * rounds))


def test_threads_that_share_a_pool_each_see_their_own(kb, company):
    company(PAGES)
    read_together(kb, 2)


def test_a_result_left_half_read_stays_its_readers_while_others_read(kb, company):
    company(PAGES)
    rows = iter(kb.as_reader("hr").query(STREAMED))
    first = next(rows)
    assert_each_sees_their_own(kb)
    assert {str(row.year) for row in (first, *rows)} == YEARS["hr",]


@needs_pgbouncer
def test_one_server_connection_behind_a_pooler_carries_nothing_over(url, company):
    company(PAGES)
    with pooled(url, "transaction", 1, resets=False) as address, riverbank.connect(address) as kb:
        read_together(kb, 1)
        hr = kb.as_reader("hr")
        hr.accept(founding_of_globex(hr).id)
        with psycopg.connect(address) as next_client:
            assert next_client.execute(LEFT_BEHIND).fetchone()[1:] == ('"$user", public', None, 0, 0)
        assert_each_sees_their_own(kb)


@pytest.mark.parametrize("views", ["lasting", "temporary"])
def test_a_callers_engine_gets_its_connection_back_as_it_was(url, company, views):
    company(PAGES)
    if views == "temporary":
        with psycopg.connect(as_admin(url)) as admin:
            admin.execute(
                f"DROP SCHEMA riverbank_readers CASCADE; REVOKE CREATE ON DATABASE {admin.info.dbname} FROM ordinary"
            )
    engine = create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url), pool_size=1, max_overflow=0)

    def state():
        with engine.connect() as connection:
            return tuple(connection.exec_driver_sql(LEFT_BEHIND).one())

    before = state()
    with riverbank.connect(engine) as kb:
        hr = kb.as_reader("hr")
        globex = founding_of_globex(hr)
        for deed in (
            lambda: years(hr, as_of=datetime.now(UTC)),
            lambda: list(hr.query(FOUNDED)),
            lambda: hr.accept(globex.id),
        ):
            assert deed()
            assert state() == before
        # After an error the connection may be a new one.
        for failure in (lambda: hr.explain("0123456789ab"), lambda: hr.reject(globex.id, expect="disputed")):
            with suppress(riverbank.RiverbankError):
                failure()
            assert state()[1:] == before[1:]
    assert has_lasting_views(url) == (views == "lasting")
    engine.dispose()


def test_a_role_that_may_only_select_is_a_reader(url, company):
    company({"acme": PAGES["acme"]})
    with psycopg.connect(as_admin(url)) as admin:
        role = f"looker_{admin.info.dbname}"
        admin.execute(
            f"CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA riverbank TO {role}; "
            f"GRANT SELECT ON ALL TABLES IN SCHEMA riverbank TO {role}; "
            f"CREATE ROLE no_{role} LOGIN"
        )
    company(PAGES)
    with riverbank.connect(url.replace("ordinary@", f"{role}@")) as kb:
        assert_each_sees_their_own(kb)
        hr = kb.as_reader("hr")
        read_in_every_way(hr, YEARS["hr",], datetime.now(UTC))
        assert hr.check("Globex was founded in 1980.").epistemic_state == "EVIDENCED"
        with pytest.raises(riverbank.StoreError, match="permission denied"):
            hr.accept(founding_of_globex(hr).id)
    stranger = psycopg.connect(url.replace("ordinary@", f"no_{role}@"))
    with stranger, pytest.raises(psycopg.errors.InsufficientPrivilege):
        stranger.execute("TABLE riverbank_readers.source")


def test_a_role_that_owns_only_the_schema_reads_and_rules_through_temporary_views(server, tmp_path):
    url = server.create("")
    with psycopg.connect(as_admin(url)) as admin:
        admin.execute(f"REVOKE CREATE ON DATABASE {admin.info.dbname} FROM ordinary")
        admin.execute("CREATE SCHEMA riverbank AUTHORIZATION ordinary")
    readers = 'sources: [{match: "hr/*", readers: [hr]}, {match: "legal/*", readers: [legal]}]'
    with riverbank.connect(url) as kb:
        Project(kb, tmp_path / "docs").compile(SUPPLIERS + readers, **PAGES)
        assert not has_lasting_views(url)
        assert_each_sees_their_own(kb)
        hr = kb.as_reader("hr")
        read_in_every_way(hr, YEARS["hr",], datetime.now(UTC))
        with pytest.raises(riverbank.NotFoundError):
            hr.reject(kb.facts("Initech")[0].id)
        globex = founding_of_globex(hr)
        right, wrong = hr.correct(globex.id, "1981")[:2]
        assert (right.status, wrong.status) == ("verified", "deprecated")
        assert years(kb.as_reader()) == {"1995"}
        hr.undo(right.id)
        assert_each_sees_their_own(kb)

        # The remedy that docs/reference/operations.md gives for the cost of those views.
        with psycopg.connect(as_admin(url)) as admin:
            admin.execute("CREATE SCHEMA riverbank_readers AUTHORIZATION ordinary")
        riverbank.connect(url).close()
        assert has_lasting_views(url)
        assert_each_sees_their_own(kb)
    server.drop(url)


def test_a_backup_keeps_the_restrictions_wherever_it_is_restored(server, kb, url, company):
    company(PAGES)
    kb.backup("backup")
    other = server.create()
    with riverbank.connect(other) as copy:
        opened_before = copy.as_reader()
        assert opened_before.facts() == []
        copy.restore("backup")
        assert_each_sees_their_own(copy)
        assert years(opened_before) == {"1995"} and has_lasting_views(other)
    server.drop(other)

    company({"hr/globex": None, "legal/umbrella": "Umbrella was founded in 1960."})
    kb.restore("backup", replace=True)
    assert has_lasting_views(url)
    assert_each_sees_their_own(kb)
