"""`requests`, with `export`, `import` and `abandon`."""

import sys
from typing import TYPE_CHECKING

import click

from riverbank.cli.options import open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line, warn
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.results.compiles import Comparison, Requests

_MOST_PROBLEMS = 20


@click.group(invoke_without_command=True)
@reporting
@click.pass_context
def requests(context: click.Context, as_json: bool) -> None:
    """Count the requests that wait for a model, write them out, or take their replies."""
    if context.invoked_subcommand is None:
        kb = open_store()
        if as_json:
            write_json(kb.requests())
        else:
            _show_waiting(kb.requests(), kb.status().compared)


@requests.command("export")
@click.argument("file")
@click.option("--model", metavar="NAME", required=True, help="The model that each line asks for.")
@reporting
def export_requests(file: str, model: str, as_json: bool) -> None:
    """Write the waiting requests as the lines of OpenAI's batch API. They hold your documents' text."""
    written = open_store().export_requests(file, model=model)
    if as_json:
        write_json({"requests": written, "file": file})
    else:
        click.echo(one_line(f"Wrote {counted(written, 'request')} to {file}."))


@requests.command("import")
@click.argument("file")
@click.option("--model", metavar="NAME", required=True, help="The model that gave the replies.")
@reporting
def import_replies(file: str, model: str, as_json: bool) -> None:
    """Take a batch's output, or lines of `custom_id` and `reply`, and settle. Replies can raise new requests.

    Exits with 1 if some lines could not be used. The rest are taken.
    """
    report = open_store().import_replies(file, model=model)
    for problem in report.problems[:_MOST_PROBLEMS]:
        warn("Not used", f"{problem.place}: {problem.reason}.")
    if len(report.problems) > _MOST_PROBLEMS:
        warn("Not used", f"and {len(report.problems) - _MOST_PROBLEMS:,} more, which --json lists.")
    if as_json:
        write_json(report)
    else:
        replies = "1 reply" if report.taken == 1 else f"{report.taken:,} replies"
        click.echo(f"Took {replies}. The store has {counted(report.conflicts, 'open conflict')}.")
        _show_waiting(report.requests, report.compared)
    sys.exit(1 if report.problems else 0)


@requests.command()
@store_option
def abandon() -> None:
    """Stop waiting for the batches, so that their requests can be sent again. The provider may still bill them."""
    click.echo(f"Batches given up: {open_store().abandon_batches():,}.")


def _show_waiting(waiting: "Requests", compared: "Comparison") -> None:
    from riverbank.cli.render import comparison_text, requests_text, show_table

    show_table([("Requests", requests_text(waiting)), ("Compared", comparison_text(compared))], indent=2)
    if (compared.uncompared or compared.unchallenged) and not waiting.waiting:
        click.echo("  The next compile makes the requests for those. With `--defer`, they wait here.")
