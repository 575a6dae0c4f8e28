"""`query`, `facts`, `absences` and `context`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from riverbank.cli.options import open_store, reporting, write_json
from riverbank.cli.terminal import counted, one_line, write
from riverbank.errors import QueryError, SourceError

if TYPE_CHECKING:
    from rdflib.query import Result


@click.command()
@click.argument("sparql", required=False)
@click.option("-f", "--file", metavar="FILE", help="Read the query from a file, or from standard input for -.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "tsv", "xml", "turtle"]),
    help="[default: table, or turtle for CONSTRUCT and DESCRIBE]",
)
@reporting
def query(sparql: str | None, file: str | None, form: str | None, as_json: bool) -> None:
    """Run a SPARQL 1.1 query. A plain triple pattern sees only what is believed."""
    from riverbank.sparql.results import serialize

    if (sparql is None) == (file is None):
        raise click.UsageError("Give either a query or -f FILE.")
    text = _read_query(file) if file is not None else sparql or ""
    kb = open_store()
    try:
        result = kb.query(text)
    except QueryError as error:
        raise QueryError(f"{file}: {error}" if file else str(error)) from None
    form = "json" if as_json else form or ("table" if result.graph is None else "turtle")
    if form == "table":
        _show_result(result, kb.prefixes())
    else:
        write(serialize(result, form))


def _read_query(file: str) -> str:
    from riverbank.sources.decode import decode

    try:
        return decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except (OSError, SourceError) as error:
        raise QueryError(f"{file}: {getattr(error, 'strerror', error)}.") from None


def _show_result(result: "Result", prefixes: dict[str, str]) -> None:
    from rdflib import URIRef

    from riverbank.cli.render import show_table
    from riverbank.model.terms import shorten
    from riverbank.sparql.results import as_table

    if result.type == "ASK":
        click.echo(str(result.askAnswer).lower())
        return
    names, rows = as_table(result)
    cells = [
        [
            "" if node is None else one_line(shorten(node, prefixes) if isinstance(node, URIRef) else str(node))
            for node in row
        ]
        for row in rows
    ]
    show_table(cells, names)
    sys.stdout.flush()
    click.echo(counted(len(rows), "row"), err=True)


@click.command()
@click.argument("thing", required=False)
@click.option("--status", multiple=True, metavar="STATUS", help="Only this status.  [default: all but deprecated]")
@reporting
def facts(thing: str | None, status: tuple[str, ...], as_json: bool) -> None:
    """List the facts about an entity or with a predicate, or all of them."""
    from riverbank.cli.render import show_facts

    found = open_store().facts(thing, status=status)
    if as_json:
        write_json({"facts": found})
    elif found:
        show_facts(found)
    else:
        click.echo("No facts.")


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


@click.command()
@click.argument("question")
@click.option("--max-tokens", type=click.IntRange(min=1), default=1500, show_default=True, help="The most to write.")
@reporting
def context(question: str, max_tokens: int, as_json: bool) -> None:
    """Write what the store has on a question, as text for a prompt."""
    found = open_store().rag_context(question, max_tokens)
    if as_json:
        write_json(found)
    else:
        write(f"{found}\n")
