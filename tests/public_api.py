"""Collects riverbank's public interface as lines of `subject: promise`, and says which of a release's are broken.

Every line must stay, except `subject: requires name`, which may go and must not come.
"""

import asyncio
import dataclasses
import enum
import inspect
import json
import shlex
import shutil
import typing
import warnings
from importlib import import_module
from pathlib import Path
from unittest import mock

import click
import rdflib
import uvicorn
from click.testing import CliRunner
from fastapi import APIRouter
from fastapi.testclient import TestClient
from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel

import riverbank
from riverbank.cli.main import riverbank as main_command

MODULES = ("riverbank", "riverbank.confidence", "riverbank.plugins", "riverbank.server")
PGC = "https://pg-ripple.org/compile#"
# Loading a profile fills these, and nobody writes them.
INTERNAL_PROFILE_KEYS = {"loaded", "origin"}
PROTOCOL_METHODS = {"__enter__", "__exit__", "__iter__", "__len__", "__str__"}

# Each is run with --json, in this order, on the release's store. They are chosen to leave few lists empty.
COMMANDS = """
status
facts
absences
explain-conflict
explain {verified}
explain {inferred}
explain {disputed}
explain {objected}
explain {departing}
diff
diff --since 0
coverage
coverage --missed
lint
rejections
audit
taxonomy
query 'SELECT * {{ ?s rdfs:label ?label }} LIMIT 1'
query 'ASK {{}}'
context 'When was Globex founded, and who audits it?'
context 'Where is Acme based?'
context 'What discount does Acme have?'
context 'How does Hooli ship its orders?'
ask --no-model 'Where is Acme based?'
ask --no-model 'When was Globex founded, and who audits it?'
ask --no-model 'What discount does Acme have?'
check 'Globex is based in Rotterdam.'
check 'Acme has a discount of 12.'
check --file claims.txt
replay --verified
render wiki
review list
review export tasks
review import annotated.json
review accept {departing}
review undo {departing}
review reject {departing}
argue {verified} --objection Why?
entities suggest
entities merge Umbra 'Umbra Systems'
entities undo Umbra
entities split Initrode Initech
assumptions list
assumptions add 'All is well.'
assumptions invalidate register
assumptions restore register
load regions.ttl
evaluate gold.jsonl --profile docs/suppliers/riverbank.yaml
models check
compile docs/suppliers --dry-run
compile docs/suppliers
forget docs/suppliers/rules.md
db status
db url
db stop --db nowhere
"""


def promises(url, release):
    """Replaces the store at `url` with the backup in the folder `release`, and writes files in the working folder."""
    lines = {*_python(url), *_command(main_command, "riverbank"), *_ontology(), *_taxonomy()}
    lines |= _json_keys(
        "riverbank restore --json", _run(url, "restore", release / "store.backup", "--replace", "--json")
    )
    facts = _chosen_facts(url)
    return {*lines, *_lint_rules(url), *_http(url, facts), *_mcp(url), *_outputs(url, release, facts), *_profile()}


def broken(released, current):
    subjects = {_subject(line) for line in released}
    gone = [f"gone: {line}" for line in released - current if ": requires " not in line]
    new = [f"new: {line}" for line in current - released if ": requires " in line and _subject(line) in subjects]
    return sorted(gone + new)


def _subject(line):
    return line.partition(": ")[0]


def _python(url):
    classes = {}
    with riverbank.connect(url) as kb:
        _add_classes(type(kb.query_text("ASK {}")), classes)  # its annotation is only a string
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield f"python {module.__name__}: exports {name}"
            value = getattr(module, name)
            if inspect.isfunction(value):
                yield from signature(f"python {module.__name__}.{name}", value)
            _add_classes(value, classes)
    for one in classes:
        yield from class_promises(one)


def _is_ours(value):
    return getattr(value, "__module__", "").partition(".")[0] == "riverbank"


def _members(kind):
    names = {name for base in kind.__mro__ if _is_ours(base) for name in vars(base)}
    public = {name for name in names if not name.startswith(("_", "model_")) or name in PROTOCOL_METHODS}
    return {name: inspect.getattr_static(kind, name) for name in public}


def _add_classes(value, classes):
    """Our classes that a caller can get from this one, whether or not they are exported."""
    if inspect.isfunction(value):
        _add_classes(value.__annotations__.get("return"), classes)
    elif typing.get_origin(value):
        for part in (typing.get_origin(value), *typing.get_args(value)):
            _add_classes(part, classes)
    elif inspect.isclass(value) and _is_ours(value) and value not in classes:
        classes[value] = None
        is_record = dataclasses.is_dataclass(value) or issubclass(value, tuple | dict)
        for part in (*(typing.get_type_hints(value).values() if is_record else ()), *_members(value).values()):
            _add_classes(part, classes)


def class_promises(kind):
    subject = f"python {kind.__name__}"
    if issubclass(kind, enum.Enum):
        yield from (f"{subject}: member {name} = {one.value}" for name, one in kind.__members__.items())
        return
    if issubclass(kind, Exception):
        yield from (f"{subject}: is a {base.__name__}" for base in kind.__mro__[1:-2])
        return
    if issubclass(kind, dict):  # a TypedDict
        yield from (f"{subject}: has the key {name}" for name in kind.__annotations__)
        return
    yield from signature(subject, kind)
    if dataclasses.is_dataclass(kind):
        yield from (f"{subject}: has {field.name}" for field in dataclasses.fields(kind))
    for name, member in _members(kind).items():
        yield f"{subject}: has {name}"
        if inspect.isfunction(member) and name not in PROTOCOL_METHODS:
            yield from signature(f"{subject}.{name}", member)


def signature(subject, function):
    yield f"{subject}: is callable"
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for position, one in enumerate(parameters, 1):
        if one.kind is one.VAR_POSITIONAL:
            yield f"{subject}: takes any number of arguments from position {position}"
        elif one.kind is one.VAR_KEYWORD:
            yield f"{subject}: takes any keyword"
        else:
            if one.kind is not one.KEYWORD_ONLY:
                yield f"{subject}: takes {one.name} at position {position}"
            if one.kind is not one.POSITIONAL_ONLY:
                yield f"{subject}: takes {one.name} by keyword"
            if one.default is one.empty:
                yield f"{subject}: requires {one.name}"


def _command(command, name):
    subject = f"cli {name}"
    yield f"{subject}: is a command"
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    for one in command.params:
        for spelling in [f"argument {arguments.index(one) + 1}"] if one in arguments else one.opts + one.secondary_opts:
            yield f"{subject}: takes {spelling}{' with no value' * getattr(one, 'is_flag', False)}"
            yield from (f"{subject}: takes {spelling} = {choice}" for choice in getattr(one.type, "choices", ()))
            if one.multiple or one.nargs == -1:
                yield f"{subject}: takes {spelling} many times"
        if one.required:
            yield f"{subject}: requires {f'argument {arguments.index(one) + 1}' if one in arguments else one.opts[0]}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command(inner, f"{name} {word}")


def _ontology():
    graph = rdflib.Graph().parse(Path(riverbank.__file__).parents[1] / "ontology" / "pgc.ttl")
    for term, kind in graph.subject_objects(rdflib.RDF.type):
        if term.startswith(PGC):
            yield f"ontology pgc:{term.removeprefix(PGC)}: is a {kind.n3(graph.namespace_manager)}"


def _taxonomy():
    return (f"taxonomy {name}: has {one['value']}" for name, terms in riverbank.taxonomy().items() for one in terms)


def _invoke(url, *arguments):
    result = CliRunner().invoke(main_command, ["--db", url, *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code in (0, 1), f"{arguments}: {result.output}"  # 1 says that it found something
    return result.stdout


def _run(url, *arguments):
    return json.loads(_invoke(url, *arguments))


def _json_keys(name, value):
    return {f"json {name}: {path}" for path in _paths(value, "")}


def _paths(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")


def _chosen_facts(url):
    with riverbank.connect(url) as kb:
        ids = {(one.subject_label, one.object_label): one.id for one in kb.facts()}
    return {
        "verified": ids["Acme", "1995"],
        "inferred": ids["Acme", "Zenith"],
        "disputed": ids["Globex", "1987"],
        "objected": ids["Hooli", "2004"],
        "departing": ids["Umbra", "Turin"],
    }


def _lint_rules(url):
    (run,) = _run(url, "lint", "--format", "sarif")["runs"]
    return (f"lint: has the rule {rule['id']}" for rule in run["tool"]["driver"]["rules"])


def _write_inputs(release):
    shutil.copytree(release / "docs", "docs")
    shutil.copy(release / "regions.ttl", ".")
    Path("docs/suppliers/unreadable.json").write_text("{")
    Path("claims.txt").write_text("Acme was founded in 1995.\nAcme is based in Rome.\n")
    gold = {"text": "Acme is based in Oslo.", "triples": [["Acme", "city", "Rome"]]}
    Path("gold.jsonl").write_text(json.dumps(gold))


def _annotate_tasks():
    """Two reviewers disagree on every task, and the first task is of other words than the store has."""
    annotations = [
        {"completed_by": user, "result": [{"from_name": "verdict", "value": {"choices": [choice]}}]}
        for user, choice in enumerate(("Accept", "Reject"), 1)
    ]
    tasks = [task | {"annotations": annotations} for task in json.loads(Path("tasks/tasks.json").read_bytes())]
    tasks[0]["data"]["fingerprint"] = "0"
    Path("annotated.json").write_text(json.dumps(tasks))


def _outputs(url, release, facts):
    _write_inputs(release)
    for line in COMMANDS.format(**facts).strip().splitlines():
        words = shlex.split(line)
        name = " ".join(words[: 1 + isinstance(main_command.commands[words[0]], click.Group)])
        if name == "review import":
            _annotate_tasks()
        form = "".join(f" {flag}" for flag in ("--dry-run", "--file", "--missed") if flag in words)
        yield from _json_keys(f"riverbank {name}{form} --json", _run(url, *words, "--json"))


def _schema(subject, schema, root, prefix=""):
    """The properties of a JSON Schema. Each nested object is a subject, so a new one may require keys of its own."""
    if reference := schema.get("$ref"):
        schema = root
        for part in reference.split("/")[1:]:
            schema = schema[part]
    for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from _schema(subject, inner, root, prefix)
    owner = f"{subject} {prefix}".strip()
    yield from (f"{owner}: may be {value}" for value in schema.get("enum", ()))
    yield from (f"{owner}: requires {name}" for name in schema.get("required", ()))
    for name, inner in schema.get("properties", {}).items():
        yield f"{owner}: takes {name}"
        yield from _schema(subject, inner, root, f"{prefix}.{name}".lstrip("."))


def _profile():
    """The model is found by its name, so that its module may move. A compile has imported it."""
    models = [BaseModel]
    for one in models:
        models.extend(one.__subclasses__())
    (profile,) = {one for one in models if _is_ours(one) and one.__name__ == "Profile"}
    schema = profile.model_json_schema()
    schema["properties"] = {key: one for key, one in schema["properties"].items() if key not in INTERNAL_PROFILE_KEYS}
    return _schema("profile", schema, schema)


def _http(url, facts):
    """Takes the app that `riverbank serve` would run, with the pages and /sparql put into its OpenAPI schema."""
    lines, add_route = set(), APIRouter.add_api_route

    def add_described_route(router, *arguments, **options):
        router.include_in_schema = True
        add_route(router, *arguments, **options | {"include_in_schema": True})

    def run(server, *_):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Duplicate Operation ID")  # of one route with several methods
            lines.update(_routes(server.config.app.openapi()))
        with TestClient(server.config.app, "http://127.0.0.1") as client:
            lines.update(_replies(client, facts))

    with (
        mock.patch.object(APIRouter, "add_api_route", add_described_route),
        mock.patch.object(uvicorn.Server, "run", run),
        mock.patch.object(uvicorn.Config, "configure_logging"),
    ):
        _invoke(url, "serve", "--port", "0")
    return lines


def _routes(openapi):
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            subject = f"http {method.upper()} {path}"
            yield f"{subject}: is a route"
            for one in operation.get("parameters", ()):
                yield f"{subject}: takes {one['name']} in the {one['in']}"
                yield from _schema(subject, one["schema"], openapi, one["name"])
                if one["required"]:
                    yield f"{subject}: requires {one['name']} in the {one['in']}"
            for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{subject}: takes {media_type}"
                yield from _schema(subject, body["schema"], openapi)


def _replies(client, facts):
    questions = [{"question": one} for one in ("When was Globex founded, and who audits it?", "Where is Acme based?")]
    context = client.get("/api/context", params=questions[1]).json()
    verdict = {"fact": facts["disputed"], "by": "reviewer-c"}
    for method, path, given in [
        *((method, "context", one) for method in ("GET", "POST") for one in questions),
        *(("POST", "ask", one | {"use_model": False}) for one in questions),
        ("POST", "assess", {"answer": "Acme is based in Oslo [1]. It has 40 ships [1].", "context": context}),
        ("POST", "check", {"claim": "Globex is based in Rotterdam."}),
        *(("GET", path, {}) for path in ("conflicts", "review", "health")),
        *(("GET", "explain", {"fact": one}) for one in facts.values()),
        *(("POST", f"review/{action}", verdict) for action in ("accept", "undo", "reject", "undo")),
    ]:
        reply = client.request(method, f"/api/{path}", **{"params" if method == "GET" else "json": given})
        yield from _json_keys(f"{method} /api/{path}", reply.raise_for_status().json())
    yield from _json_keys("an error of /api", client.get("/api/explain").json())


def _mcp(url):
    """Takes the server that `riverbank mcp` would run."""
    lines = set()

    async def collect(server):
        for tool in await server.list_tools():
            lines.add(f"mcp {tool.name}: is a tool")
            lines.update(_schema(f"mcp {tool.name}", tool.input_schema, tool.input_schema))
        for name, arguments in [("check", {"claim": "Globex is based in Rotterdam."}), ("explain_conflict", {})]:
            lines.update(_json_keys(f"mcp {name}", (await server.call_tool(name, arguments)).structured_content))

    # The server would otherwise set up logging for the whole test run.
    with (
        mock.patch.object(MCPServer, "run", lambda server: asyncio.run(collect(server))),
        mock.patch("logging.basicConfig"),
    ):
        _invoke(url, "mcp", "--review-as", "reviewer-c", "--unguarded")
    return lines
