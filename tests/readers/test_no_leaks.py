"""No public method, route or MCP tool gives a reader anything of a source that they may not read.

They are found by enumeration. One with a parameter that `arguments` doesn't know fails the test.
"""

import asyncio
import inspect
import logging
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from fastapi.routing import APIRoute
from fastapi.testclient import TestClient
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mcp import Client
from rdflib import Graph
from rdflib.query import Result

import riverbank
from helpers import Project
from marked_store import UNUSED, Source, build, claims_of
from riverbank.model.status import Status
from riverbank.web.app import make_app
from riverbank.web.mcp_server import make_server
from riverbank.web.settings import Settings

pytestmark = pytest.mark.slow

GROUPS = st.frozensets(st.sampled_from(["hr", "legal", "it"]), max_size=2)
SOURCES = st.lists(st.tuples(st.none() | GROUPS, st.booleans()), min_size=2, max_size=3).map(
    lambda drawn: [Source(number, *own) for number, own in enumerate(drawn)]
)
EVERYTHING = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
TOKEN = "the token of the proxy"
OUTPUT = Path("output")
# These only limit or steer the work, and their defaults do for a test.
LEFT_ALONE = {
    *("max_tokens", "max_cost", "max_rows", "budget", "timeout", "limit", "page", "at", "line", "until", "edition"),
    *("by", "expect", "verdict", "strength", "impact", "reviewers", "log", "judge", "use_model", "profile"),
    *("format", "table_format", "graph_format", "default_graphs", "named_graphs", "graph", "base", "replace", "kind"),
    *("extractor", "exclude", "encoding", "jobs", "distributed", "semantic", "defer", "batch", "rejudge", "replay"),
    *("progress", "warn", "confirm", "lift", "lift_readers", "concurrency", "say", "undo", "dry_run", "verified"),
    *("mentions", "next", "back", "shown", "more", "options", "require_citations", "context", "scope", "rebuttal"),
    "complete",
}


class Secret(NamedTuple):
    """A value that names something hidden, and one of the same form that names nothing."""

    hidden: object
    absent: object


def arguments(kb, hidden, between):
    """The values to try for each parameter. The first is used while another parameter is varied."""

    def secrets(*forms):
        return [
            Secret(*(form.format(m=marker, M=marker.title()) for marker in (source.marker, UNUSED)))
            for source in hidden
            for form in forms
        ]

    own = [claim for source in hidden for claim in claims_of(kb, source)]
    ids = [Secret(claim.id, claim.id[:6] + claim.id[:5:-1] + "0") for claim in own]
    seen = [claim.id for claim in kb.statements("docs/laptops.md")] + [kb.facts("Coach")[0].id]
    things = ["Acme", "Bogie", *secrets("{M}firm", "{M}gone", "Acme {M}alias", "http://example.org/{m}firm")]
    paths = ["docs/laptops.md", "docs", *secrets("docs/{m}folder/{m}file.md")]
    questions = ["When was Acme founded?", "After how many minutes are laptops locked?", "What is part of Coach?"]
    questions += ["What is the budget?", *secrets("When was {M}firm founded?")]
    claims = [
        "Acme was founded in 1888.",
        "Laptops must be locked after 7 minutes.",
        *secrets("{M}firm is part of Coach."),
    ]
    Path("input.txt").write_text("Acme was founded in 1888.\nThe budget is large.\n")
    values = {
        ("fact", "one", "other"): [*seen, *ids],
        "facts": [seen, *(Secret([own.hidden], [own.absent]) for own in ids)],
        ("entity", "subject", "name", "into"): things,
        ("path", "source", "paths"): paths,
        ("question", "q"): questions,
        ("claim", "answer"): claims,
        ("file", "gold"): [OUTPUT / "file.ttl", Path("input.txt")],
        ("suspected", "everything", "run", "unused"): [True],
        ("target", "folder"): [OUTPUT],
        ("sparql", "query"): [EVERYTHING, *secrets("DESCRIBE ex:{m}firm", 'ASK {{ ?s ?p "{M}firm" }}')],
        "questions": [questions[:1]],
        "history": [questions[:1], *(Secret([own.hidden], [own.absent]) for own in secrets("Who is {M}firm?"))],
        "documents": [[riverbank.Document("new", "Acme was founded in 1888.")]],
        "thing": [*things, *paths, "founded", *ids[:2]],
        "text": ["", "budget", "Acme", *secrets("{m}word")],
        "iris": [[claim.subject for claim in own] + [claim.iri for claim in own]],
        "id": ["none", *secrets("{m}id")],
        "owner": secrets("{m}owner"),
        "collection": secrets("{m}folder"),
        "predicate": ["founded", "auditor"],
        "status": [[status.value for status in Status]],
        "as_of": [between],
        "since": [0],
        "token": [TOKEN],
        "number": [1, 2],
        "action": ["accept", "undo"],
        "note": ["Checked."],
        "iri": things,
        "value": ["1555"],
        "objection": ["It is wrong."],
        "model": ["small"],
        "replies": [[{"custom_id": "none", "reply": "{}"}]],
        "groups": [["hr", "legal", "it"]],
    }
    return {name: own for names, own in values.items() for name in ([names] if isinstance(names, str) else names)}


def variations(parameters, values):
    """`parameters` says whether each is required. Each value is tried alone, and with all that widen an answer."""
    unknown = parameters.keys() - values.keys() - LEFT_ALONE
    assert not unknown, f"Say in `arguments` what to give for {unknown}."
    plain = {name: values[name][0] for name, is_required in parameters.items() if is_required}
    yield plain
    for name in sorted(parameters.keys() & values.keys()):
        yield from (plain | {name: value} for value in values[name][name in plain :])
    if len(widening := {"status", "as_of", "suspected"} & parameters.keys()) > 1:
        yield plain | {name: values[name][0] for name in widening}


def as_text(result):
    if inspect.iscoroutine(result):
        return as_text(asyncio.run(result))
    if isinstance(result, riverbank.KnowledgeBase):
        return as_text(result.statements())
    if isinstance(result, Result | Graph):
        return repr(sorted(map(repr, result)))
    return repr(next(result) if isinstance(result, Iterator) else result)


def methods(view):
    """Each with its parameters and a way to call it. Verdicts come last, as they change what the others show."""
    public = [name for name in dir(view) if not name.startswith("_")]
    for name in sorted(public, key=lambda name: name in vars(riverbank.api.review_methods.ReviewMethods)):
        member = getattr(view, name)
        listed = inspect.signature(member).parameters.values() if inspect.ismethod(member) else ()

        def call(given, member=member):
            shutil.rmtree(OUTPUT, ignore_errors=True)
            OUTPUT.mkdir()
            paths = [given["paths"]] if "paths" in given else []
            named = {key: value for key, value in given.items() if key != "paths"}
            try:
                said = as_text(member(*paths, **named) if inspect.ismethod(member) else member)
            except riverbank.RiverbankError as error:
                said = repr(error)
            return said + "".join(f"{file}{file.read_text()}" for file in OUTPUT.rglob("*") if file.is_file())

        required = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        yield name, {own.name: own.default is own.empty and own.kind in required for own in listed}, call


def routes(client):
    """As `methods`, for each route of the web app. One that reads the request itself is sent a query."""
    for route in _api_routes(client.app.routes):
        fields = [*route.dependant.path_params, *route.dependant.query_params, *route.dependant.body_params]
        parameters = {} if fields or route.path != "/sparql" else {"query": True}
        for field in fields:
            own = getattr(field.field_info.annotation, "model_fields", {field.alias: field.field_info})
            parameters |= {name: info.is_required() or name in ("run", "token") for name, info in own.items()}
        for method in sorted(route.methods - {"HEAD"}):

            def call(given, route=route, method=method):
                place = "params" if method == "GET" else "json" if route.path.startswith("/api/") else "data"
                rest = {name: value for name, value in given.items() if f"{{{name}}}" not in route.path}
                reply = client.request(method, route.path.format_map(given), **{place: rest})
                assert reply.status_code < 500 and reply.status_code != 401, (route.path, given, reply.text)
                return f"{reply.status_code} {unquote(reply.text)}"

            yield f"{method} {route.path}", parameters, call


def _api_routes(listed):
    for route in listed:
        if isinstance(route, APIRoute):
            yield route
        elif included := getattr(route, "original_router", None):
            yield from _api_routes(included.routes)


def tools(server):
    """As `methods`, for each MCP tool."""

    async def run(work):
        async with Client(server) as client:
            return await work(client)

    for tool in asyncio.run(run(lambda client: client.list_tools())).tools:
        required = tool.input_schema.get("required", ())

        def call(given, name=tool.name):
            return repr(asyncio.run(run(lambda client: client.call_tool(name, given))).content)

        yield tool.name, {name: name in required for name in tool.input_schema["properties"]}, call


def leaks(operations, values, hidden):
    """Yields each hidden marker that an operation gives, and each hidden thing that it tells from an absent one."""
    markers = "|".join(source.marker for source in hidden)
    for name, parameters, call in operations:
        for given_values in variations(parameters, values):
            secret = next((own for own in given_values.values() if isinstance(own, Secret)), None)
            said = call({key: own.hidden if own is secret else own for key, own in given_values.items()})
            if secret:
                absent = call({key: own.absent if own is secret else own for key, own in given_values.items()})
                if _without(secret, said) != _without(secret, absent):
                    yield name, given_values, said[:600], absent[:600]
                said = absent
            if found := re.search(f".{{0,120}}({markers}).{{0,60}}", said, re.IGNORECASE):
                yield name, given_values, found[0]


def _without(secret, said):
    """The text but for the value that it may echo, for timings, and for the hashes of the query's own terms."""
    values = (own[0] if isinstance(own, list) else own for own in secret)
    for value in sorted(map(str, values), key=len, reverse=True):
        said = re.sub(next(iter(re.findall(r"(?i)zorv.q", value)), value), "?", said, flags=re.IGNORECASE)
    return re.sub(r"(seconds|_ms)\W+[\d.e-]+|\d{15,}", "", said)


@settings(max_examples=settings.default.max_examples // 100)
@example([Source(0, frozenset(["hr"]), False), Source(1, frozenset(["legal"]), True)], [frozenset(["it"])])
@given(sources=SOURCES, readers=st.lists(GROUPS, min_size=1, max_size=2, unique=True))
def test_no_reader_is_given_anything_of_a_hidden_source(server, tmp_path_factory, monkeypatch, sources, readers):
    monkeypatch.chdir(tmp_path_factory.mktemp("marked"))
    monkeypatch.setenv("RIVERBANK_REVIEW_TOKEN", TOKEN)
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)  # the MCP server would set it up for every test
    url = server.create()
    with riverbank.connect(url) as kb:
        between = build(Project(kb, Path("docs")), sources)
        for groups in readers:
            view = kb.as_reader(groups)
            shown = repr(view.statements())
            assert [source.marker in shown for source in sources] == [not own.is_hidden_from(groups) for own in sources]
            if hidden := [source for source in sources if source.is_hidden_from(groups)]:
                values = arguments(kb, hidden, between)
                # The routes and tools only hand on what the methods give, so a few values will do.
                few = {name: own[:1] + own[-2:] for name, own in values.items()}
                few |= {"status": ["deprecated"], "as_of": [between.isoformat()], "format": ["csv"]}
                headers = {"Authorization": f"Bearer {TOKEN}", "X-Groups": ",".join(groups)}
                app = make_app(kb, Settings(groups_header="X-Groups"))
                client = TestClient(app, "http://127.0.0.1", headers=headers)
                served = [*routes(client), *tools(make_server(view, reviewer="Ada", answerer="small"))]
                assert {"GET /api/context", "GET /entity", "POST /sparql", "sparql"} <= {own[0] for own in served}
                found = [*leaks(served, few, hidden), *leaks(methods(view), values, hidden)]
                assert not found, "\n".join(map(str, found))
    server.drop(url)


def test_the_owner_is_found_to_leak(kb, project):
    sources = [Source(0, frozenset(["hr"]), False)]
    between = build(project, sources)
    some = (own for own in methods(kb) if own[0] in ("labels", "source_page", "status"))
    assert {name for name, *_ in leaks(some, arguments(kb, sources, between), sources)} == {"labels", "source_page"}
