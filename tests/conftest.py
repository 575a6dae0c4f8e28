import itertools
import json
import os
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

import riverbank
from helpers import Project, as_admin, leave_to_python
from riverbank.cli.main import riverbank as command
from riverbank.server import server_url, stop_server
from scripted_server import ScriptedServer

patient = settings(deadline=None, database=None, suppress_health_check=HealthCheck)
# Shrinking a failure against a real database takes minutes, so only the long run does it.
settings.register_profile("quick", patient, derandomize=True, phases=[Phase.explicit, Phase.generate])
settings.register_profile("long", patient, max_examples=1000, phases=[Phase.explicit, Phase.generate, Phase.shrink])
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_collection_modifyitems(items):
    """The long tests go first, so that the run doesn't end with one core at work."""
    long = {"test_llm_server", "test_incremental", "test_workers", "test_faults", "test_cli"}
    items.sort(key=lambda item: item.path.stem not in long)


class Server:
    """A real PostgreSQL, whose databases are clones of one that holds an empty store and someone else's tables.

    They are used as an ordinary role, which may make a schema and nothing more.
    """

    def __init__(self, url):
        self._url = url
        self._numbers = itertools.count()
        self._admin = psycopg.connect(url, autocommit=True)
        self._admin.execute("ALTER SYSTEM SET fsync = off")
        self._admin.execute("SELECT pg_reload_conf()")
        self._admin.execute("CREATE ROLE ordinary LOGIN")
        self._admin.execute("CREATE DATABASE empty_store")
        self._admin.execute("GRANT CREATE ON DATABASE empty_store TO ordinary")
        with psycopg.connect(as_admin(self._url_of("empty_store"))) as connection:
            for table in ("fact", "term", "source", "migration", "procrastinate_jobs"):
                connection.execute(f"CREATE TABLE public.{table} AS SELECT 'theirs' AS id")
        riverbank.connect(self._url_of("empty_store")).close()

    def _url_of(self, database):
        return self._url.replace("riverbank@/postgres", f"ordinary@/{database}")

    def create(self, options="TEMPLATE empty_store"):
        name = f"test_{next(self._numbers)}"
        self._admin.execute(f"CREATE DATABASE {name} {options}")
        self._admin.execute(f"GRANT CREATE ON DATABASE {name} TO ordinary")
        return self._url_of(name)

    def drop(self, url):
        self._admin.execute(f"DROP DATABASE {psycopg.conninfo.conninfo_to_dict(url)['dbname']} (FORCE)")

    def close(self):
        self._admin.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    running = Server(server_url(folder))
    yield running
    running.close()
    stop_server(folder)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(
            ("RIVERBANK_", "OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "OLLAMA_", "LANGCHAIN_", "LANGSMITH_")
        ):
            monkeypatch.delenv(name)


@pytest.fixture
def url(server):
    made = server.create()
    yield made
    server.drop(made)


@pytest.fixture
def kb(url):
    with riverbank.connect(url) as opened:
        yield opened


@pytest.fixture
def sql(url):
    with psycopg.connect(url, autocommit=True, options="-c search_path=riverbank") as connection:
        yield connection


@pytest.fixture
def project(kb, tmp_path):
    return Project(kb, tmp_path / "docs")


@pytest.fixture
def cli(url):
    def run(*arguments, status=0, **options):
        result = CliRunner().invoke(command, ["--db", url, *map(str, arguments)], catch_exceptions=False, **options)
        assert result.exit_code in (status if isinstance(status, tuple) else [status]), result.output
        result.json = lambda: json.loads(result.stdout)
        return result

    return run


@pytest.fixture
def model(monkeypatch):
    """A scripted model server, which the environment names."""
    monkeypatch.setattr("riverbank.llm.client.FIRST_PAUSE_SECONDS", 0.01)
    with ScriptedServer() as scripted:
        monkeypatch.setenv("RIVERBANK_MODEL_PROVIDER", "openai")
        monkeypatch.setenv("RIVERBANK_MODEL_NAME", "small")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{scripted.url}/v1")
        yield scripted
        scripted.shutdown()


@pytest.fixture(params=["sql", "python"])
def either_evaluator(request, monkeypatch):
    """The second time, SQL does nothing but match triples, and Python does all the rest."""
    if request.param == "python":
        leave_to_python(monkeypatch)


@pytest.fixture
def data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data, ../shared/data, is missing")
    return folder
