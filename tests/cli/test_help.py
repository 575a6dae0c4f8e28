import pkgutil
import re
import subprocess
import sys
from importlib import import_module

import click
from click.testing import CliRunner

from helpers import ROOT
from riverbank.cli import commands
from riverbank.cli.jobs import JOBS
from riverbank.cli.main import riverbank
from scripts.command_reference import reference
from scripts.documented_names import documented_names


def under(group, path="riverbank"):
    for name, command in getattr(group, "commands", {}).items():
        yield f"{path} {name}", command
        yield from under(command, f"{path} {name}")


def test_every_command_belongs_to_one_job():
    modules = [import_module(f"{commands.__name__}.{found.name}") for found in pkgutil.iter_modules(commands.__path__)]
    defined = {value for module in modules for value in vars(module).values() if isinstance(value, click.Command)}
    outermost = defined - {inner for command in defined for _, inner in under(command)}
    listed = [command for job in JOBS.values() for command in job]
    assert sorted(command.name for command in listed) == sorted(command.name for command in outermost)
    assert set(listed) == set(riverbank.commands.values())


def test_help_gives_each_command_one_line_under_its_job():
    shown = CliRunner().invoke(riverbank, ["--help"], terminal_width=78).stdout
    sections = dict(re.findall(r"(?m)^(\w[\w ]+):\n((?:  .*\n)+)", shown))
    assert list(sections)[1:5] == ["Find contradictions", "Fix them", "Feed an assistant", "Query the graph"]
    for job, summaries in JOBS.items():
        lines = [line.split(maxsplit=1) for line in sections[job].splitlines()]
        assert lines == [[command.name, summary] for command, summary in summaries.items()]


def test_help_loads_no_heavy_module():
    code = "import sys, riverbank.cli.main; print({'rdflib', 'psycopg', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_command_reference_is_current():
    assert (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_the_command_reference_shows_every_option_of_every_command():
    lines = (line.removeprefix("command ").partition(":") for line in documented_names(ROOT / "docs"))
    shown = {path: set(flags.split()) for path, _, flags in lines}
    for path, command in under(riverbank):
        options = [option for option in command.params if isinstance(option, click.Option)]
        flags = {flag for option in options for flag in option.opts + option.secondary_opts}
        assert shown[path] == flags - {"--db"}, path
