"""The command line, the web app and MCP give a reader's view, from groups that the reader can't choose."""

import asyncio
import json
import logging
from pathlib import Path

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient
from mcp import Client
from mcp.server.mcpserver import MCPServer
from starlette.datastructures import Headers

import riverbank
from riverbank.cli.main import riverbank as main_command
from riverbank.web.app import make_app
from riverbank.web.mcp_server import make_server
from riverbank.web.readers import proxy_groups
from riverbank.web.settings import Settings

PAGES = {
    "acme": "Acme was founded in 1995.",
    "hr/globex": "Globex was founded in 1980.",
    "legal/initech": "Initech was founded in 1970.",
}
OPEN, HR, LEGAL, ALL = {"1995"}, {"1995", "1980"}, {"1995", "1970"}, {"1995", "1980", "1970"}
FOUNDED = "SELECT ?year { ?firm ex:founded ?year }"
PROXY, OF_HR, OF_NONE = "the token of the proxy", "the token of personnel", "the token of the lobby"
GROUPS = "X-Forwarded-Groups"


def years_in(text):
    return {year for year in ALL if f"founded in {year}" in text or f'"{year}"' in text}


def client_of(kb, token=None, **settings):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return TestClient(make_app(kb, Settings(**settings)), "http://127.0.0.1", headers=headers)


def years(client, headers=None, **parameters):
    """What the SPARQL endpoint, the JSON API and the pages all show."""
    asked = {"/sparql": {"query": FOUNDED}, "/api/statements": {}, "/facts": {}}
    replies = [client.get(path, params=own | parameters, headers=headers) for path, own in asked.items()]
    assert {(reply.status_code, reply.headers["cache-control"], "etag" in reply.headers) for reply in replies} == {
        (200, "no-store", False)
    }
    found = years_in(replies[0].text)
    assert years_in(replies[1].text) == found
    firms = {"Acme": "1995", "Globex": "1980", "Initech": "1970"}
    assert {year for firm, year in firms.items() if firm in replies[2].text} == found
    return found


@pytest.fixture
def tokens(monkeypatch):
    monkeypatch.setenv("RIVERBANK_REVIEW_TOKEN", PROXY)
    monkeypatch.setenv("RIVERBANK_REVIEW_TOKEN_FOR_HR", f"hr, org:payroll:{OF_HR}")
    monkeypatch.setenv("RIVERBANK_READ_TOKEN_FOR_LOBBY", f":{OF_NONE}")


@pytest.fixture(autouse=True)
def with_logging_left_alone(monkeypatch):
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)  # the MCP server would set it up for every test


def test_the_command_line_is_the_owners_view_unless_it_names_a_reader(company, cli):
    company(PAGES)

    def seen(*groups):
        return years_in(cli(*(word for group in groups for word in ("--reader", group)), "statements", "--json").stdout)

    assert [seen(), seen(""), seen("hr"), seen("", "legal"), seen("hr", "legal")] == [ALL, OPEN, HR, LEGAL, ALL]
    joined = cli("--reader", "hr,legal", "statements", "--json")
    assert years_in(joined.stdout) == OPEN and "Repeat --reader" in joined.stderr


def test_no_command_takes_a_reader_round_their_view(company, cli, kb):
    company(PAGES)
    kb.backup("earlier")
    Path("more.ttl").write_text("<urn:a> <urn:b> <urn:c> .")
    for command in (
        "db url",
        "db status",
        "db stop",
        "backup taken",
        "restore earlier --replace",
        "compile docs",
        "lint docs --dry-run",
        "worker",
        "forget docs/acme.md",
        "load more.ttl",
        "sources remove docs",
        "entities merge Acme Globex",
    ):
        refused = cli("--reader", "hr", *command.split(), status=2)
        assert refused.stdout == "" and refused.stderr.startswith("Error: Only the "), (command, refused.stderr)
        assert refused.stderr.count("\n") == 1
    assert not Path("taken").exists()


def test_only_one_function_of_the_command_line_opens_the_store():
    modules = Path(riverbank.__file__).with_name("cli").rglob("*.py")
    ways_in = ("connect(", "KnowledgeBase(", "Database(", "Address(")
    assert [path.name for path in modules if any(way in path.read_text() for way in ways_in)] == ["options.py"]


def test_a_running_server_hides_a_source_as_soon_as_it_is_restricted(company, kb):
    company(PAGES, readers="")
    client, agent = client_of(kb), make_server(kb)
    entity = {"iri": kb.facts("Acme")[0].subject}

    def adding_forms():
        return ['value="add"' in client.get(page, params=entity).text for page in ("/entity", "/facts")]

    def agents_years():
        return years_in(asyncio.run(agent.call_tool("sparql", {"query": FOUNDED})).content[0].text)

    assert years(client) == agents_years() == ALL
    assert adding_forms() == [True, True]
    company({})
    assert years(client) == agents_years() == OPEN
    assert adding_forms() == [False, False] and "Reading as" not in client.get("/").text
    added = client.post("/api/review/add", json={"subject": "Acme", "predicate": "city", "value": "Oslo"})
    assert added.status_code == 403 and "Only the store's owner" in added.json()["error"]


def test_groups_are_those_that_the_header_the_token_and_the_server_all_allow(company, kb, tokens):
    company(PAGES)
    both = {GROUPS: "hr,legal"}
    proxied = client_of(kb, PROXY, groups_header=GROUPS)
    sent = ["hr", " legal ,, sales", "hr,legal", "", "HR", "h%72", "hr;legal", "*", "hr"]
    assert [years(proxied, {GROUPS: own}) for own in sent] == [HR, LEGAL, ALL, *[OPEN] * 5, HR]
    assert years(proxied) == OPEN
    for token, header, seen in (
        (OF_HR, both, HR),
        (OF_HR, {GROUPS: "legal"}, OPEN),
        (OF_HR, {}, OPEN),
        (OF_NONE, both, OPEN),
    ):
        assert years(proxied, header | {"Authorization": f"Bearer {token}"}) == seen
    assert proxied.get("/api/statements", headers=both | {"Authorization": ""}).status_code == 401
    assert years(client_of(kb.as_reader("legal"), PROXY, groups_header=GROUPS), both) == LEGAL

    for store, wanted in ((kb, [OPEN, HR, OPEN]), (kb.as_reader(["legal"]), [LEGAL, OPEN, OPEN])):
        direct = client_of(store)
        assert [years(direct, both | {"Authorization": f"Bearer {own}"}) for own in (PROXY, OF_HR, OF_NONE)] == wanted


def test_a_header_that_could_be_read_in_two_ways_is_refused(kb, tokens):
    client = client_of(kb, PROXY, groups_header=GROUPS)
    for headers in (
        [(GROUPS, "hr"), (GROUPS.lower(), "sales")],
        [("X_Forwarded_Groups", "hr")],
        [(GROUPS, "sales"), ("X-Forwarded_Groups", "hr")],
        [(GROUPS, '"sales,hr,north"')],
        [(GROUPS, r"sales\,hr")],
    ):
        reply = client.get("/api/health", headers=headers)
        assert reply.status_code == 400 and GROUPS in reply.json()["error"], headers


def test_a_header_is_read_as_utf8_and_nothing_else():
    def read(value):
        return proxy_groups(Headers(raw=[(GROUPS.lower().encode(), value)]), GROUPS)

    assert read("økonomi,\thr\u00a0".encode()) == {"økonomi", "hr\u00a0"}
    for value in ("økonomi".encode("latin-1"), b"hr\0"):
        with pytest.raises(riverbank.UsageError, match="UTF-8"):
            read(value)


def test_a_session_has_its_tokens_groups_and_nothing_in_a_request_adds_to_them(company, kb, tokens):
    company(PAGES)
    client = client_of(kb)
    page = client.post("/login", data={"token": OF_HR, "by": "Ada", "groups": "legal"}).text
    assert "Reading as" in page and ">hr, org:payroll<" in page
    client.cookies.set("riverbank_groups", "legal")
    assert years(client, {GROUPS: "legal"}, groups="legal", reader="legal", kb="legal") == HR
    client.post("/login", data={"token": OF_NONE})
    assert years(client) == OPEN
    assert client.post("/api/review/accept", json={"fact": kb.facts("Acme")[0].id, "by": "Ada"}).status_code == 403


def test_what_is_hidden_is_answered_as_it_is_once_it_is_erased(company, kb):
    company(PAGES)
    (fact,) = (own for own in kb.facts("founded") if own.object_label == "1980")
    statement, path = kb.statements("docs/hr")[0].id, "docs/hr/globex.md"
    client = client_of(kb)

    def answers():
        pages = [f"/fact/{fact.id}", f"/fact/{statement}", f"/api/explain?fact={fact.id}", f"/source?path={path}"]
        replies = [client.get(page) for page in (*pages, f"/entity?iri={fact.subject}", f"/api/statements?path={path}")]
        replies += [client.post(f"/api/review/{verb}", json={"fact": fact.id}) for verb in ("accept", "undo")]
        replies.append(client.post("/verdict", data={"action": f"reject {statement} extracted", "by": "Ada"}))
        return [(reply.status_code, reply.text) for reply in replies]

    hidden = answers()
    assert {status for status, _ in hidden} == {404}
    kb.forget(path)
    kb.forget(path, undo=True)
    assert answers() == hidden


def test_no_form_is_offered_to_answer_an_objection_that_is_withheld(company, kb):
    company({"acme": PAGES["acme"], "hr/acme": "Acme was established in 2001."})
    (fact,) = kb.as_reader().facts("founded")
    kb.as_reader("hr").argue(fact.id, "Personnel has another year.", by="Ada")
    assert "Why the objection fails" in client_of(kb.as_reader("hr")).get(f"/fact/{fact.id}").text
    page = client_of(kb).get(f"/fact/{fact.id}").text
    assert "(withheld)" in page and "Why the objection fails" not in page


@pytest.mark.parametrize(
    ("flags", "environment", "told"),
    [
        (["--groups-header", GROUPS], {"RIVERBANK_READ_TOKEN": ""}, "needs a token"),
        (["--groups-header", ""], {"RIVERBANK_READ_TOKEN": PROXY}, "takes a header's name"),
        (["--groups-header", "X_Groups"], {"RIVERBANK_READ_TOKEN": PROXY}, "takes a header's name"),
        ([], {"RIVERBANK_READ_TOKEN_FOR_HR": ""}, "groups, a colon and a token"),
        ([], {"RIVERBANK_READ_TOKEN_FOR_HR": OF_HR}, "groups, a colon and a token"),
        ([], {"RIVERBANK_READ_TOKEN_FOR_HR": "hr:"}, "at least 16"),
        ([], {"RIVERBANK_READ_TOKEN_FOR_HR": f"hr:{OF_HR}", "RIVERBANK_READ_TOKEN": OF_HR}, "should differ"),
    ],
)
def test_a_server_whose_groups_are_in_doubt_does_not_start(flags, environment, told, monkeypatch):
    monkeypatch.setattr("riverbank.cli.commands.serve.open_store", pytest.fail)
    refused = CliRunner().invoke(main_command, ["serve", *flags], env=environment)
    assert refused.exit_code == 2 and told in refused.stderr and OF_HR not in refused.stderr


def test_the_commands_serve_a_readers_view_and_say_when_restricted_sources_are_out_of_reach(company, cli, monkeypatch):
    seen = []

    async def ask(server):
        async with Client(server) as client:
            return json.dumps((await client.call_tool("statements", {})).structured_content)

    def serve(kb, settings, *_):
        headers = {"Authorization": f"Bearer {PROXY}", GROUPS: "legal"}
        seen.append(years(TestClient(make_app(kb, settings), "http://127.0.0.1", headers=headers)))

    monkeypatch.setattr(MCPServer, "run", lambda server: seen.append(years_in(asyncio.run(ask(server)))))
    monkeypatch.setattr("riverbank.web.app.serve", serve)

    def started(command, **environment):
        is_warned = "has restricted sources" in cli(*command.split(), env=environment).stderr
        return seen.pop(), is_warned

    company(PAGES, readers="")
    assert started("serve") == started("mcp") == (ALL, False)
    company({})
    assert started("serve") == started("mcp") == (OPEN, True)
    assert started("--reader hr serve") == started("--reader hr mcp") == (HR, False)
    assert started(f"serve --groups-header {GROUPS}", RIVERBANK_READ_TOKEN=PROXY) == (LEGAL, False)
    assert started("serve", RIVERBANK_READ_TOKEN_FOR_HR=f"hr:{PROXY}") == (HR, False)
