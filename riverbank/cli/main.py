"""The `riverbank` command."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings

import click

from riverbank.cli.jobs import JOBS
from riverbank.cli.options import reader_option, store_option
from riverbank.cli.terminal import printable, warn
from riverbank.errors import PartialHistoryWarning, RiverbankError


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, summaries in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{command.name:{width}}", summary) for command, summary in summaries.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: warn("Warning", str(message))
                warnings.simplefilter("default", PartialHistoryWarning)
                return super().invoke(ctx)
        except RiverbankError as error:
            click.echo(f"Error: {printable(f'{error} {error.hint}'.rstrip())}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted. The store is whole, and the next compile goes on from here.", err=True)
            ctx.exit(130)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(141)


@click.group(
    cls=_Commands,
    commands=[command for commands in JOBS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    epilog="`riverbank COMMAND --help` says more about a command.",
)
@click.version_option(package_name="riverbank")
@store_option
@reader_option
def riverbank() -> None:
    """Find the contradictions in your documents, fix them, and give an assistant what the documents say."""


def _discard_output() -> None:
    """Or Python would report the unwritten output again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def main() -> None:
    # A compile makes millions of tuples, and hardly a cycle. A command that reads ends before the first collection.
    gc.set_threshold(200_000)
    # Or Python would spend a fifth of a short command's time collecting its modules at exit.
    atexit.register(gc.freeze)
    # rdflib logs a traceback for each ill-typed literal, which SPARQL allows.
    logging.getLogger("rdflib").setLevel(logging.CRITICAL)
    sys.stdin, sys.stdout = sys.stdin or io.TextIOWrapper(io.BytesIO()), sys.stdout or io.StringIO()  # if closed
    # JSON, Turtle and XML are UTF-8 whatever the locale, and a file's name can hold bytes that no encoding has.
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        riverbank(prog_name="riverbank")
    except OSError as error:
        _discard_output()
        click.echo(f"Error: {printable(f'{error.filename}: ' if error.filename else '')}{error.strerror}.", err=True)
        sys.exit(2)
