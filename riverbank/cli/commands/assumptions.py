"""`assumptions`."""

from typing import TYPE_CHECKING

import click

from riverbank.cli.options import deciding, open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line, warn
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.results.knowledge import Assumption
    from riverbank.results.reports import Invalidation


@click.group()
@store_option
def assumptions() -> None:
    """List, add and invalidate what the facts take for granted."""


def _show(found: list["Assumption"]) -> None:
    from riverbank.cli.render import show_table

    rows = ((one_line(one.id), one.status, f"{one.facts:,}", one_line(one.origin), one_line(one.text)) for one in found)
    show_table(rows, ("id", "status", "facts", "from", "assumption"))


@assumptions.command("list")
@reporting
def list_(as_json: bool) -> None:
    """List the assumptions of the profiles, of people and of the compiler."""
    found = open_store().assumptions()
    if as_json:
        write_json({"assumptions": found})
    elif found:
        _show(found)
    else:
        click.echo("No assumptions.")


@assumptions.command()
@click.argument("text")
@click.option("--id", "key", metavar="ID", help="A short name for it.  [default: made from its first words]")
@click.option("--scope", metavar="PATTERN", help="The sources that rest on it, such as 'logs/*.md'.  [default: all]")
@click.option("--impact", metavar="TEXT", help="What goes wrong if it is false.")
@click.option("--by", metavar="NAME", help="Who assumes it.  [default: your user name]")
@reporting
def add(text: str, key: str | None, scope: str | None, impact: str | None, by: str | None, as_json: bool) -> None:
    """Record an assumption that some sources rest on."""
    added = open_store().add_assumption(text, id=key, scope=scope, impact=impact, by=by)
    if not added.facts:
        warn("Warning", "no fact rests on it yet. --scope is a pattern for the paths of sources.")
    if as_json:
        write_json(added)
    else:
        _show([added])


def _report(result: "Invalidation", as_json: bool) -> None:
    from riverbank.cli.render import show, show_facts

    if as_json:
        write_json(result)
    else:
        one = result.assumption
        show(one_line(f"`{one.id}` is {one.status}. That bears on {counted(len(result.affected), 'fact')}."))
        show_facts(result.affected)


@assumptions.command()
@click.argument("assumption", metavar="ID")
@deciding
def invalidate(assumption: str, by: str | None, note: str | None, as_json: bool) -> None:
    """List the facts that depend on an assumption, and dispute those with no other support."""
    _report(open_store().invalidate_assumption(assumption, by=by, note=note), as_json)


@assumptions.command()
@click.argument("assumption", metavar="ID")
@click.option("--by", metavar="NAME", help="Who decides.  [default: your user name]")
@reporting
def restore(assumption: str, by: str | None, as_json: bool) -> None:
    """Undo an invalidation."""
    _report(open_store().restore_assumption(assumption, by=by), as_json)
