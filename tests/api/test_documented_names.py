"""Every name that the user docs show works, whether they are today's docs or a release's."""

import asyncio
import dataclasses
import inspect
import json
import logging
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest
import rdflib
from fastapi.testclient import TestClient

import riverbank
from helpers import ROOT
from riverbank.cli.main import riverbank as main_command
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.model.terms import PGC
from riverbank.read.lint import RULES
from riverbank.web.app import make_app
from riverbank.web.mcp_server import make_server
from riverbank.web.settings import Settings
from scripts.documented_names import documented_names

FIXTURES = ROOT / "tests" / "fixtures"
RELEASED = {path.parent.name: path.read_text().splitlines() for path in FIXTURES.glob("release_*/names.txt")}
RESULTS = ("knowledge", "contexts", "compiles", "reports", "grades", "pages", "evaluation")


class Product:
    """Each method takes a line's subject and names, and gives those of the names that don't work."""

    def __init__(self, kb):
        self._kb = kb

    def method(self, name, parameters):
        signature = inspect.signature(getattr(self._kb, name))
        by_position = [own for own in parameters if not own.endswith("=")]
        try:
            signature.bind(*by_position, **{own[:-1]: None for own in parameters if own.endswith("=")})
        except TypeError as error:
            return [str(error)]
        return [
            shown
            for shown, real in zip(by_position, signature.parameters, strict=False)
            if not shown.startswith("*") and shown != real
        ]

    def attributes(self, kind, names):
        modules = (riverbank, *(import_module(f"riverbank.results.{name}") for name in RESULTS))
        found = next(getattr(module, kind) for module in modules if hasattr(module, kind))
        # Only a field is a key in the JSON too.
        fields = [field.name for field in dataclasses.fields(found)] if dataclasses.is_dataclass(found) else dir(found)
        return set(names).difference(fields)

    def command(self, words, flags):
        command = main_command
        for word in words.split()[1:]:
            command = command.commands[word]
        return set(flags).difference(*(option.opts + option.secondary_opts for option in command.params))

    def route(self, path, methods):
        with TestClient(make_app(self._kb, Settings()), "http://127.0.0.1") as client:
            replies = {method: client.request(method, path, json={}) for method in methods}
        return [
            method
            for method, reply in replies.items()
            if reply.status_code not in (200, 422) or "path.action" in reply.text
        ]

    def exports(self, module, names):
        return set(names).difference(import_module(module).__all__)

    def members(self, kind, names):
        return set(names).difference(getattr(riverbank, kind).__members__)

    def profile(self, section, keys):
        def exists(model, key):
            name, _, rest = key.partition(".")
            return name in model.model_fields and (not rest or exists(model.model_fields[name].annotation, rest))

        models = (Profile, Predicate) if section == "keys" else [Profile.model_fields[section].annotation]
        return [key for key in keys if not any(exists(model, key) for model in models)]

    def lint(self, _, rules):
        return set(rules).difference(RULES)

    def mcp(self, _, tools):
        return set(tools).difference(tool.name for tool in asyncio.run(make_server(self._kb).list_tools()))

    def ontology(self, _, terms):
        graph = rdflib.Graph().parse(ROOT / "ontology" / "pgc.ttl")
        return [term for term in terms if (rdflib.URIRef(PGC + term), None, None) not in graph]

    def broken(self, lines):
        found = {}
        for line in lines:
            heading, _, names = line.partition(":")
            kind, _, subject = heading.partition(" ")
            found[heading] = sorted(getattr(self, kind)(subject, names.split()))
        return {heading: names for heading, names in found.items() if names}


@pytest.fixture
def product(kb, monkeypatch):
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)  # the MCP server would set up logging for every test
    return Product(kb)


@pytest.mark.parametrize("release", [*RELEASED, "today"])
@pytest.mark.slow
def test_what_the_docs_show_is_there(product, release):
    lines = RELEASED.get(release) or documented_names(ROOT / "docs")
    assert len(lines) > 150
    assert product.broken(lines) == {}


@pytest.mark.parametrize(
    "line",
    [
        "method accept: fact colour=",
        "method accept: by=",
        "method dismiss: other one",
        "attributes Fact: text colour",
        "command riverbank review list: --all --colour",
        "route /api/review/paint: POST",
        "route /api/health: POST",
        "profile keys: editorial_policy.colour",
    ],
)
def test_a_name_that_is_gone_is_noticed(product, line):
    assert product.broken([line])


COMMANDS = """
status; facts; statements; absences; explain-conflict; explain FACT; diff; coverage; coverage --missed; lint; rejections
audit; taxonomy; query 'ASK {}'; context 'Where is Acme based?'; ask --no-model 'Where is Acme based?'
check 'Globex is based in Rotterdam.'; replay --verified; render wiki; review list; review export tasks
review reject FACT; review undo FACT; argue FACT --objection Why?; entities suggest; entities split Initrode Initech
assumptions list; assumptions add 'All is well.'; assumptions invalidate register; assumptions restore register
load regions.ttl; sources; requests; compile docs/suppliers --dry-run; forget docs/suppliers/rules.md
"""


def test_every_kind_of_result_can_be_written_as_json(kb, cli):
    release = FIXTURES / "release_1"
    shutil.copytree(release / "docs", "docs")
    shutil.copy(release / "regions.ttl", Path.cwd())
    kb.restore(release / "store.backup")
    commands = COMMANDS.replace("FACT", kb.facts(status="extracted")[0].id).strip().replace("\n", "; ").split("; ")
    for command in commands:
        assert isinstance(json.loads(cli(*shlex.split(command), "--json", status=(0, 1)).stdout), dict), command
