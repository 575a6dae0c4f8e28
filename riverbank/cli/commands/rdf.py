"""`query`, `load` and `export`."""

import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

import click

from riverbank.cli.options import looking_back, open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line, printable, warn, write
from riverbank.defaults import QUERY_TIMEOUT
from riverbank.errors import QueryError, SourceError
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from rdflib.query import Result

_RDF_FORMATS = ("turtle", "ntriples", "nquads", "trig", "rdfxml", "jsonld")
_HAS_LOADED_GRAPHS = 'ASK { GRAPH ?g {} FILTER(!STRSTARTS(STR(?g), "urn:riverbank:status:")) }'
_format_option = click.option(
    "--format", "form", metavar="FORMAT", help=f"{', '.join(_RDF_FORMATS)}.  [default: by the file's name]"
)
_status_option = click.option(
    "--status",
    multiple=True,
    metavar="STATUS",
    help="The statuses that count as believed, such as `verified` or `believed,disputed`. May be repeated.",
)


@click.command()
@click.argument("sparql", required=False)
@click.option("-f", "--file", metavar="FILE", help="Read the query from a file, or from standard input for -.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "tsv", "xml", "turtle", "ntriples", "jsonld"]),
    help="[default: table, or turtle for CONSTRUCT and DESCRIBE]",
)
@_status_option
@click.option(
    "--timeout", metavar="SECONDS", type=float, default=QUERY_TIMEOUT, show_default=True, help="0 is no limit."
)
@click.option("--explain", is_flag=True, help="Show the SQL, and run nothing.")
@looking_back
@reporting
def query(
    sparql: str | None,
    file: str | None,
    form: str | None,
    status: tuple[str, ...],
    timeout: float,
    explain: bool,
    as_of: str | None,
    as_json: bool,
) -> None:
    """Run a SPARQL 1.1 query. A plain triple pattern sees only what is believed."""
    from riverbank.sparql.results import serialize

    if (sparql is None) == (file is None):
        raise click.UsageError("Give either a query or -f FILE.")
    text = _read_query(file) if file is not None else sparql or ""
    kb = open_store()
    try:
        if explain:
            plan = kb.explain_query(text, status=status)
            write_json({"plan": plan}) if as_json else write(plan)
            return
        result = kb.query(text, status=status, timeout=timeout, as_of=as_of)
        form = "json" if as_json else form or ("table" if result.graph is None else "turtle")
        _show_result(result, kb.prefixes()) if form == "table" else _write_all(serialize(result, form))
    except QueryError as error:
        raise QueryError(f"{file}: {error}" if file else str(error), hint=error.hint) from None


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--graph", metavar="IRI", help="The named graph to load into.  [default: the default graph]")
@_format_option
@click.option("--base", metavar="IRI", help="What relative IRIs start from.  [default: the file's own address]")
@click.option("--replace", is_flag=True, help="First remove what was loaded into the graphs that FILE writes to.")
@reporting
def load(
    files: tuple[str, ...], graph: str | None, form: str | None, base: str | None, replace: bool, as_json: bool
) -> None:
    """Add RDF as reference data, on your own authority: it has no status and no evidence.

    Each file is loaded whole or not at all.
    """
    from riverbank.compiler.load_rdf import COPIED_STATUS_GRAPH

    if replace and len(files) > 1:
        raise click.UsageError("--replace takes one FILE. Load the others after it.")
    kb, reports = open_store(for_reading=False), []
    for file in files:
        reports.append(report := kb.load(file, graph, format=form, base=base, replace=replace))
        if any((name or "").startswith(COPIED_STATUS_GRAPH) for name in report.graphs):
            warn("Warning", f"{file}: a status is only ever computed, so its status graphs are {COPIED_STATUS_GRAPH}…")
        if report.left_out:
            warn(
                "Warning",
                f"{file}: {counted(report.left_out, 'statement')} left out (bad IRI or unmapped key).",
            )
        removed = f", after removing {report.removed:,}" * replace
        where = [f"<{name}>" if name else "the default graph" for name in report.graphs]
        into = " and ".join(where) if len(where) < 3 else counted(len(where), "graph")
        if not as_json:
            counts = f"{counted(report.triples, 'triple')} from {file} into {into}, {report.added:,} new{removed}"
            click.echo(printable(f"Loaded {counts}."))
    if as_json:
        write_json({"loaded": reports})


@click.command()
@click.argument("file", required=False)
@click.option("-o", "--output", metavar="FILE", help="The same as FILE.")
@click.option("--graph", metavar="IRI", help="Only this named graph.")
@_format_option
@_status_option
@store_option
def export(file: str | None, output: str | None, graph: str | None, form: str | None, status: tuple[str, ...]) -> None:
    """Write the graph as RDF, to FILE or as N-Quads to standard output.

    N-Quads, TriG and JSON-LD hold the named graphs too. The other formats hold one graph.
    """
    from riverbank.sources.rdf_files import FORMATS, format_named, format_of

    target = file or output or "-"
    stream = cast(IO[bytes], _Terminal()) if sys.stdout.isatty() else sys.stdout.buffer
    kb = open_store()
    kb.export(stream if target == "-" else target, graph, format=form, status=status)
    written = format_named(form) if form else "nquads" if target == "-" else format_of(Path(target))
    if not graph and not FORMATS[written].supports_datasets and kb.query(_HAS_LOADED_GRAPHS):
        warn("Warning", f"{written} holds one graph, so the named graphs are left out. Use --format trig, or --graph.")


class _Terminal:
    """A piece may end in the middle of a character, but a line does not."""

    def __init__(self) -> None:
        self._waiting = b""

    def write(self, data: bytes) -> int:
        lines, end, self._waiting = (self._waiting + data).rpartition(b"\n")
        write((lines + end).decode())
        return len(data)

    def flush(self) -> None:
        write(self._waiting.decode(errors="replace"))
        self._waiting = b""


def _write_all(pieces: Iterable[str]) -> None:
    remaining = iter(pieces)
    while some := list(islice(remaining, 1000)):
        write("".join(some))


def _read_query(file: str) -> str:
    from riverbank.sources.decode import text_of

    try:
        return text_of(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes(), file)
    except (OSError, SourceError) as error:
        raise QueryError(f"{file}: {getattr(error, 'strerror', error)}.") from None


def _show_result(result: "Result", prefixes: dict[str, str]) -> None:
    from rdflib import BNode, URIRef

    from riverbank.cli.render import show_long_table
    from riverbank.model.terms import shorten
    from riverbank.sparql.results import as_table

    def cell(node: object) -> str:
        text = shorten(node, prefixes) if isinstance(node, URIRef) else f"_:{node}" if isinstance(node, BNode) else node
        return "" if node is None else one_line(str(text))

    if result.type == "ASK":
        click.echo(str(result.askAnswer).lower())
        return
    names, rows = as_table(result)
    shown = show_long_table((list(map(cell, row)) for row in rows), names)
    sys.stdout.flush()
    click.echo(counted(shown, "row"), err=True)
