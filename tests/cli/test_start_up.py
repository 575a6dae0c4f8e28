"""Importing is most of a reading command's time, so each imports only what it runs."""

import subprocess
import sys
import typing

import pytest

import riverbank

LISTS_ITS_MODULES = """
import sys
from riverbank.cli.main import riverbank
riverbank(standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
# Each takes ten milliseconds or more, with what it imports.
HEAVY = {
    *"lxml markdown_it numpy onnxruntime pathspec pydantic_ai pyoxigraph rdflib rich sqlalchemy torch yaml".split(),
    "riverbank.compiler.pipeline",
    "riverbank.extract.rules.extractor",
    "riverbank.judge.llm.answers",
    "riverbank.results.pages",
    "riverbank.retrieve.context",
    "riverbank.settle.passes",
    "riverbank.sources.parse",
}
RETRIEVING = {"riverbank.retrieve.context"}
GRADING = {*RETRIEVING, "rich", "riverbank.extract.rules.extractor"}


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        (["context", "When do laptops lock?"], RETRIEVING),
        (["check", "Laptops must be locked after 5 minutes."], GRADING),
        (["ask", "When do laptops lock?"], {*GRADING, "pathspec", "yaml"}),
        (["query", "SELECT * { ?s ?p ?o } LIMIT 1"], {"pyoxigraph", "rdflib", "rich", "sqlalchemy"}),
        (["explain-conflict", "laptops"], {"rich"}),
    ],
)
def test_a_reading_command_imports_only_the_heavy_modules_that_it_needs(project, url, command, needed):
    project.compile(a="Laptops must be locked after 5 minutes.", b="Laptops must be locked after 15 minutes.")
    ran = subprocess.run(
        [sys.executable, "-c", LISTS_ITS_MODULES, "--db", url, *command], capture_output=True, text=True, check=True
    )
    imported = set(ran.stderr.split())
    assert "psycopg" in imported
    assert imported & HEAVY <= needed


def test_a_methods_types_can_be_read_although_their_modules_are_imported_late():
    """Agent frameworks read them to make a tool of a method."""
    assert typing.get_type_hints(riverbank.KnowledgeBase.search)["return"] is riverbank.SearchResults
    assert typing.get_type_hints(riverbank.KnowledgeBase.coverage)["return"] is riverbank.Coverage
