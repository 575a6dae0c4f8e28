"""`facts`, `statements` and `absences`."""

import click

from riverbank.cli.options import looking_back, open_store, reporting, write_json
from riverbank.text.counts import counted


@click.command()
@click.argument("thing", required=False)
@click.option("--status", multiple=True, metavar="STATUS", help="Only this status.  [default: all but deprecated]")
@looking_back
@reporting
def facts(thing: str | None, status: tuple[str, ...], as_of: str | None, as_json: bool) -> None:
    """List the facts about an entity or with a predicate, or all of them."""
    from riverbank.cli.render import show_facts

    found = open_store().facts(thing, status=status, as_of=as_of)
    if as_json:
        write_json({"facts": found})
    elif found:
        show_facts(found)
    else:
        click.echo("No facts.")


@click.command()
@click.argument("path", required=False)
@click.option("--status", multiple=True, metavar="STATUS", help="Only this status.  [default: all but deprecated]")
@looking_back
@reporting
def statements(path: str | None, status: tuple[str, ...], as_of: str | None, as_json: bool) -> None:
    """List what a file, a folder or the whole store asserts, under its scopes."""
    from riverbank.cli.render import show_statements

    found = open_store().statements(path, status=status, as_of=as_of)
    if as_json:
        write_json({"statements": found})
    elif found:
        show_statements(found)
    elif not status and open_store().statements(path, status="deprecated", as_of=as_of):
        click.echo("No statement is in force. `--status deprecated` lists the archived and the rejected ones.")
    else:
        click.echo("No statements.")


@click.command()
@click.argument("thing", required=False)
@reporting
def absences(thing: str | None, as_json: bool) -> None:
    """List what was looked for and not found, for an entity or a predicate, or for all."""
    from riverbank.cli.render import show_absences

    found = open_store().absences(thing)
    if as_json:
        write_json({"absences": found})
    else:
        click.echo(counted(len(found), "absence"))
        show_absences(found)
