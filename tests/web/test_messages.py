"""Someone in the web app may have no command line, so no message there sends them to one."""

import ast
import re

from helpers import ROOT
from riverbank.cli.main import riverbank as command

PACKAGE = ROOT / "riverbank"
# The packages whose errors a page or a form can show.
SHOWN = ("review", "read", "retrieve", "algebra", "sparql", "settle")
NAMES = "|".join(command.list_commands(None))
A_COMMAND = re.compile(rf"riverbank ({NAMES})\b|(`|<code>)({NAMES}) [a-z-]|(?<![\w-])--[a-z]{{2}}")


def test_no_error_that_a_page_can_show_names_a_command():
    found = []
    for path in (path for package in SHOWN for path in (PACKAGE / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
                found += filter(A_COMMAND.search, map(ast.unparse, node.exc.args))
    assert found == []


def test_no_page_names_a_command_but_to_say_how_to_get_a_patch():
    pages = {path.name: path.read_text() for path in (PACKAGE / "web/templates").glob("*.html")}
    assert [name for name, text in pages.items() if A_COMMAND.search(text)] == ["fixes.html"]


def test_the_command_line_adds_the_command_to_the_message(project, cli):
    project.compile(a="The office opens at nine.")
    (rejected,) = project.kb.reject(project.kb.statements()[0].id)
    assert "undo that first. Use `review undo`." in cli("review", "accept", rejected.id, status=2).stderr
