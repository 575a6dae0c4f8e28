"""`init`, `compile` and `forget`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from riverbank.cli.options import open_store, reporting, store_option, write_json
from riverbank.cli.terminal import counted, printable, warn

if TYPE_CHECKING:
    from riverbank.answer.values import CompileReport

_MOST_WARNINGS, _MOST_ABSENCES = 20, 50


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--extends", "--profile", default="general", show_default=True, help="The shipped profile to start from.")
@store_option
def init(folder: Path, extends: str) -> None:
    """Write a commented profile, riverbank.yaml, into FOLDER."""
    from riverbank.sources.new_profile import write_new_profile

    click.echo(
        printable(f"Wrote {write_new_profile(folder, extends)}. Edit it, then run `riverbank compile {folder}`.")
    )


@click.command("compile")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--profile",
    metavar="NAME|FILE",
    help="general, procedural, policy, decisions, or a file.  [default: the folder's riverbank.yaml, else general]",
)
@click.option("--extractor", metavar="NAME", multiple=True, help="Use this extractor in place of the profile's.")
@reporting
def compile_(paths: tuple[str, ...], profile: str | None, extractor: tuple[str, ...], as_json: bool) -> None:
    """Bring the store up to date with files and folders.

    Exits with 1 if some files could not be read. The rest are compiled.
    """
    with _progress() as progress:
        report = open_store(for_reading=False).compile(*paths, profile=profile, extractor=extractor, progress=progress)
    for warning in report.warnings[:_MOST_WARNINGS]:
        warn("Warning", warning)
    if len(report.warnings) > _MOST_WARNINGS:
        warn("Warning", f"and {len(report.warnings) - _MOST_WARNINGS} more, which --json lists.")
    for failure in report.failures:
        warn("Not read", f"{failure.path}: {failure.reason}")
    if as_json:
        write_json(report)
    else:
        _show_report(report)
    sys.exit(1 if report.failures else 0)


@click.command()
@click.argument("source")
@click.option("--undo", is_flag=True, help="Let SOURCE be compiled again. This brings nothing back.")
@reporting
def forget(source: str, undo: bool, as_json: bool) -> None:
    """Erase a file's text, or a folder's, from the store, and keep it out of later compiles.

    The facts that rested on it alone are erased too, with their verdicts. The file itself is left as it is.
    """
    found = open_store().forget(source, undo=undo)
    paths = printable(", ".join(found.paths))
    if as_json:
        write_json(found)
    elif undo:
        click.echo(f"The next compile may read {paths} again.")
    else:
        facts, verdicts = counted(found.facts_erased, "fact"), counted(found.verdicts_erased, "verdict")
        click.echo(f"Erased {paths}, with {facts} and {verdicts}.")


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Compiling", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _show_report(report: "CompileReport") -> None:
    from riverbank.cli.render import Row, show, show_absences, show_table, status_counts

    profiles = printable(", ".join(report.profiles))
    show((f"Compiled {counted(report.sources, 'source')}", "bold"), f" with the profile {profiles}")
    rows: list[Row] = [
        ("Sources", f"{report.sources_changed:,} new or changed, {report.sources_removed:,} removed"),
        ("Fragments", f"{report.fragments_extracted:,} extracted, {report.fragments_cached:,} cached"),
        ("All facts", status_counts(report.facts)),
        ("Conflicts", f"{report.conflicts:,}: see `riverbank explain-conflict`" if report.conflicts else "none"),
    ]
    if report.skipped:
        examples = printable(", ".join(report.skipped[:3]))
        rows.append(("Skipped", f"{counted(len(report.skipped), 'file')} of other kinds, such as {examples}"))
    if report.forgotten:
        rows.append(
            (
                "Kept out",
                f"{counted(len(report.forgotten), 'forgotten file')}, such as {printable(report.forgotten[0])}",
            )
        )
    show_table(rows, indent=2)
    show_absences(report.absences, _MOST_ABSENCES)
