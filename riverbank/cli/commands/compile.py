"""`init`, `compile`, `worker` and `forget`."""

import json
import shlex
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from riverbank.cli.options import extracting, naming, open_store, reporting, store_option, warn_and_ask, write_json
from riverbank.cli.progress import end_with, progress_bar, usage_text
from riverbank.cli.terminal import printable, warn, write
from riverbank.defaults import WORKER_CONCURRENCY
from riverbank.errors import RiverbankError, UsageError
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.results.compiles import CompileReport, Estimate

_MOST_WARNINGS, _MOST_ABSENCES = 20, 50


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--extends", "--profile", default="general", show_default=True, help="The shipped profile to start from.")
@click.option(
    "--from",
    "sample",
    metavar="DOCUMENTS",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Draft predicates from the labels, columns, sections and quantities that recur in this folder.",
)
@store_option
def init(folder: Path, extends: str, sample: Path | None) -> None:
    """Write a commented profile, riverbank.yaml, into FOLDER."""
    from riverbank.compiler.draft.proposal import draft_profile
    from riverbank.profiles.template import write_new_profile

    draft = draft_profile(sample, extends) if sample else None
    path = write_new_profile(folder, extends, draft.keys if draft else None)
    command = ["riverbank", "compile", str(sample or folder)]
    if draft and sample:
        for warning in draft.warnings[:_MOST_WARNINGS]:
            warn("Warning", warning)
        click.echo(f"Drafted {counted(draft.predicates, 'predicate')} from {counted(draft.sources, 'source')}.")
        command += ["--profile", str(path)] * (not sample.resolve().is_relative_to(folder.resolve()))
    click.echo(printable(f"Wrote {path}. Edit it, then run `{shlex.join(command)}`."))


@click.command("compile")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--profile",
    metavar="NAME|FILE",
    help="general, procedural, policy, decisions, or a file.  "
    "[default: the one last given, else the folder's riverbank.yaml, else general]",
)
@naming
@extracting
@click.option(
    "--exclude", metavar="PATTERN", multiple=True, help="Leave these out, as .gitignore would. May be repeated."
)
@click.option("--encoding", metavar="NAME", help="That of the text files that are not UTF-8, such as cp1250.")
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1, 256), help="How many cores to use.  [default: all, up to 16]"
)
@click.option(
    "--semantic/--no-semantic",
    default=None,
    help="Also compare statements by meaning, with small local models. The store remembers the choice.",
)
@click.option(
    "--judge",
    type=click.Choice(["words", "local", "llm"]),
    help="Who finds the conflicts. The store remembers the choice.  [default: local with --semantic, else words]",
)
@click.option("--rejudge", is_flag=True, help="Discard what the llm judge has said, and compare everything again.")
@click.option("--defer", is_flag=True, help="Leave the requests to an LLM waiting, for `riverbank requests`.")
@click.option("--batch", is_flag=True, help="Send them to the provider's batch API. A later compile collects them.")
@click.option(
    "--lift",
    metavar="BOUNDARY",
    multiple=True,
    help="Let this boundary end, or release the sources that it has followed.",
)
@click.option(
    "--lift-readers",
    metavar="PATTERN",
    multiple=True,
    help="Give the sources that match just the readers that are now declared. May be repeated.",
)
@click.option("--yes", "-y", is_flag=True, help="Don't ask before the first paid requests.")
@click.option("--distributed", is_flag=True, help="Have `riverbank worker`s extract, embed and judge.")
@click.option("--watch", is_flag=True, help="Compile again after each change, until Ctrl-C.")
@click.option("--dry-run", is_flag=True, help="Only estimate the requests, tokens and cost.")
@reporting
def compile_(
    paths: tuple[str, ...],
    profile: str | None,
    extractor: tuple[str, ...],
    exclude: tuple[str, ...],
    watch: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Bring the store up to date with files, folders and zips.

    Exits with 1 if some files could not be read. The rest are compiled.
    """
    once = {f"--{key.replace('_', '-')}": options[key] for key in ("rejudge", "lift", "lift_readers")}
    for flag, is_given in (("--dry-run", dry_run), *once.items()):
        if watch and is_given:
            raise click.UsageError(f"Give --watch or {flag}, not both.")
    kb = open_store(for_reading=False, preload="riverbank.api.compiles")
    if dry_run:
        estimate = kb.estimate(
            *paths,
            profile=profile,
            extractor=extractor,
            exclude=exclude,
            **{key: options[key] for key in ("encoding", "name", "judge", "batch", "rejudge")},
        )
        (write_json if as_json else _show_estimate)(estimate)
        end_with(estimate.failures)
    options |= {"profile": profile, "extractor": extractor, "exclude": exclude}
    if not yes:
        options["confirm"] = _confirm
    if watch:
        with suppress(KeyboardInterrupt):
            for result in kb.watch(*paths, **options):
                _show_change(result, as_json)
        return
    with progress_bar() as progress:
        report = kb.compile(*paths, progress=progress, warn=warn_and_ask, **options)
    _warn_of(report)
    (write_json if as_json else _show_report)(report)
    end_with(report.failures)


def _confirm(estimate: "Estimate") -> None:
    if estimate.usage.requests and estimate.usage.cost != 0:
        unpriced = ", at a price that riverbank doesn't know" if estimate.usage.cost is None else ""
        click.echo(f"This would take roughly {usage_text(estimate.usage)}{unpriced}.", err=True)
        if sys.stdin.isatty() and not click.confirm("Send them?", err=True):
            raise UsageError("Nothing was compiled.")


def _warn_of(report: "CompileReport") -> None:
    for warning in report.warnings[:_MOST_WARNINGS]:
        warn("Warning", warning)
    if len(report.warnings) > _MOST_WARNINGS:
        warn("Warning", f"and {len(report.warnings) - _MOST_WARNINGS} more, which --json lists.")


def _show_change(result: "CompileReport | RiverbankError", as_json: bool) -> None:
    """As JSON, each report is one line."""
    if isinstance(result, RiverbankError):
        warn("Error", str(result))
    else:
        _warn_of(result)
        if as_json:
            write(json.dumps(result.to_json(), ensure_ascii=False) + "\n")
        else:
            _show_report(result)
        for failure in result.failures:
            warn("Not read", f"{failure.path}: {failure.reason}")
    click.echo("Watching for changes (Ctrl-C to stop)", err=True)


@click.command()
@click.option(
    "--concurrency",
    metavar="N",
    type=click.IntRange(1, 256),
    default=WORKER_CONCURRENCY,
    show_default=True,
    help="How many jobs to have in hand.",
)
@store_option
def worker(concurrency: int) -> None:
    """Extract for `compile --distributed`, until Ctrl-C. It needs the store and the models' keys, and no files."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's `&` starts us with it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with suppress(KeyboardInterrupt):
        open_store().work(concurrency=concurrency, say=lambda line: click.echo(printable(line), err=True))


@click.command()
@click.argument("source")
@click.option("--undo", is_flag=True, help="Let SOURCE be compiled again. This brings nothing back.")
@reporting
def forget(source: str, undo: bool, as_json: bool) -> None:
    """Erase a file's text, or a folder's, from the store, and keep it out of later compiles.

    The statements and facts that rested on it alone are erased too, with their verdicts. The file is left as it is.
    """
    found = open_store().forget(source, undo=undo)
    paths = printable(", ".join(found.paths))
    for copy in found.copies:
        warn("Warning", f"{copy} has the same text, and is still in the store. Forget it too.")
    if as_json:
        write_json(found)
    elif undo:
        click.echo(f"The next compile may read {paths} again.")
    else:
        facts, verdicts = counted(found.facts_erased, "fact"), counted(found.verdicts_erased, "verdict")
        click.echo(f"Erased {paths}, with {counted(found.statements_erased, 'statement')}, {facts} and {verdicts}.")


def _show_estimate(estimate: "Estimate") -> None:
    from riverbank.cli.render import show, show_table

    show(
        (f"Would compile {counted(estimate.sources, 'source')}", "bold"),
        f", {estimate.sources_changed:,} new or changed",
    )
    rows = [
        ("Fragments", f"{estimate.fragments_to_extract:,} to extract, {estimate.fragments_cached:,} cached"),
        ("Models", f"roughly {usage_text(estimate.usage)}" if estimate.usage.requests else "no requests"),
    ]
    if estimate.judging.requests:
        to_read = counted(estimate.statements_to_read, "statement")
        rows.insert(1, ("Judge", f"{to_read} to read: roughly {usage_text(estimate.judging)}"))
    show_table(rows, indent=2)


def _show_report(report: "CompileReport") -> None:
    from riverbank.cli.render import (
        Row,
        comparison_text,
        requests_text,
        show,
        show_absences,
        show_table,
        status_counts,
        suspected_text,
    )
    from riverbank.cli.render_pages import page_rows

    profiles = printable(", ".join(report.profiles))
    show((f"Compiled {counted(report.sources, 'source')}", "bold"), f" with the profile {profiles}" * bool(profiles))
    none = "none so far" if report.compared.uncompared or report.compared.unchallenged else "none found"
    rows: list[Row] = [
        ("Sources", f"{report.sources_changed:,} new or changed, {report.sources_removed:,} removed"),
        ("Fragments", f"{report.fragments_extracted:,} extracted, {report.fragments_cached:,} cached"),
        ("All facts", status_counts(report.facts)),
        ("Statements", status_counts(report.statements)),
        ("Compared", comparison_text(report.compared)),
        ("Conflicts", f"{report.conflicts:,}: see `riverbank explain-conflict`" if report.conflicts else none),
    ]
    rows[1:1] = page_rows(report.taken_for)
    if report.sources_restricted:
        rows.insert(
            1, ("Readers", f"{counted(report.sources_restricted, 'source')} restricted: see `riverbank sources`")
        )
    if report.fixes or report.fixes_closed:
        closed = f"{report.fixes_closed:,} closed, " if report.fixes_closed else ""
        left = f"{report.fixes:,} open: see `riverbank fixes`" if report.fixes else "none open"
        rows.append(("Fixes", closed + left))
    if report.compared.suspected:
        rows.append(("Suspected", suspected_text(report.compared)))
    if report.requests.waiting:
        rows.append(("Requests", requests_text(report.requests)))
    if report.rejected:
        rows.append(("Rejected", f"{counted(report.rejected, 'claim')}: see `riverbank rejections`"))
    if report.usage.requests:
        rows.append(("Models", usage_text(report.usage)))
    if report.skipped:
        examples = printable(", ".join(report.skipped[:3]))
        rows.append(
            (
                "Skipped",
                f"{counted(len(report.skipped), 'path')} ignored, repeated or of other kinds, such as {examples}",
            )
        )
    if report.forgotten:
        rows.append(
            (
                "Kept out",
                f"{counted(len(report.forgotten), 'forgotten file')}, such as {printable(report.forgotten[0])}",
            )
        )
    show_table(rows, indent=2)
    if report.taken_for:
        show(
            (
                "To correct what a page was taken for, set its `standing` or `edition` under the profile's `sources`.",
                "dim",
            ),
            indent=2,
        )
    if report.compared.judge is None and report.compared.by_words > 1:
        show(
            ("Words prove few contradictions. --judge llm finds most, and --semantic suspects more.", "dim"),
            indent=2,
        )
    show_absences(report.absences, _MOST_ABSENCES)
