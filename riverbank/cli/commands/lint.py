"""`lint` and `diff`."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

import click

from riverbank.cli.options import naming, open_store, reporting, warn_and_ask, write_json
from riverbank.cli.terminal import one_line, warn, write
from riverbank.text.counts import counted

_SEVERITIES = ("error", "warning", "note")
_RULES = (
    "shape",
    "conflict",
    "contradiction",
    "rejected",
    "boundary",
    "readers",
    "secret",
    "unread",
    "uncompared",
    "overruled",
    "departure",
    "absence",
    "question",
    "inferred-page",
    "stale",
)


def _split_choices(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> set[str]:
    choice = click.Choice([*_SEVERITIES, "never", *_RULES])
    return {choice(word.strip().removesuffix("s")) for value in values for word in value.split(",")}


@click.command()
@click.argument("paths", metavar="[PATH...]", nargs=-1)
@click.option(
    "--profile", metavar="NAME|FILE", help="The profile to compile PATH with.  [default: the one that it has]"
)
@naming
@click.option("--dry-run", is_flag=True, help="Report only what PATH would add, and leave the store as it is.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "markdown", "github"]),
    default="text",
    show_default=True,
    help="markdown is a comment for a pull request, and github a workflow's annotations.",
)
@click.option(
    "--fail-on",
    multiple=True,
    default=["error"],
    callback=_split_choices,
    metavar="WHAT",
    help=f"Exit with 1 at this severity or worse ({', '.join(_SEVERITIES)}), for these kinds of finding "
    f"({', '.join(_RULES)}), or never.  [default: error]",
)
@click.option("--comment", metavar="FILE", help="Also write the findings to this file, as --format markdown does.")
@reporting
def lint(
    paths: tuple[str, ...],
    profile: str | None,
    name: str | None,
    dry_run: bool,
    form: str,
    fail_on: set[str],
    comment: str | None,
    as_json: bool,
) -> None:
    """Report conflicts, contradictions, secrets, broken shapes, departures, absences, gaps and stale sources.

    Any PATH is compiled first. The findings are those of the whole store, or with --dry-run those that PATH would add.
    """
    from riverbank.cli.pull_requests import as_annotations, as_markdown
    from riverbank.sources.atomic_write import writing

    told = partial(warn, "Warning") if dry_run else warn_and_ask
    kb = open_store(for_reading=dry_run, must_exist=not paths)
    findings = kb.lint(*paths, profile=profile, dry_run=dry_run, name=name, warn=told)
    if comment:
        with writing(Path(comment)) as file:
            file.write(as_markdown(findings, are_new=dry_run).encode())
    if form == "sarif":
        from riverbank.cli.sarif import as_sarif

        write_json(as_sarif(findings))
    elif form in ("markdown", "github"):
        write(as_annotations(findings) if form == "github" else as_markdown(findings, are_new=dry_run))
    elif as_json or form == "json":
        write_json({"findings": findings})
    else:
        for one in findings:
            click.echo(one_line(f"{one.path}:{one.line}: {one.severity}: {one.message} [{one.rule}]"))
        counts = Counter(one.severity for one in findings)
        summary = ", ".join(counted(number, severity) for severity, number in sorted(counts.items()))
        click.echo(summary or f"No {'new ' * dry_run}findings.", err=True)
    failing = fail_on | {worse for at, one in enumerate(_SEVERITIES) if one in fail_on for worse in _SEVERITIES[:at]}
    sys.exit(int(any(one.severity in failing or one.rule in failing for one in findings)))


@click.command()
@click.option(
    "--since",
    metavar="N|TIME",
    help="Everything after compile N, or since a day or a time.  [default: the one before the last]",
)
@reporting
def diff(since: str | None, as_json: bool) -> None:
    """Show what the last compile changed in the knowledge."""
    from riverbank.cli.render import Row, show, show_table

    found = open_store().diff(int(since) if since and since.isdecimal() else since)
    if as_json:
        write_json(found)
        return
    of_facts = found.removed, found.added, found.changed
    of_statements = found.statements_removed, found.statements_added, found.statements_changed
    marked = [
        (mark, one) for mark, changes in zip("-+~" * 2, (*of_facts, *of_statements), strict=True) for one in changes
    ]
    marked.sort(key=lambda pair: (pair[1].fact.kind, pair[1].fact.subject_label, pair[1].fact.predicate))
    rows: list[Row] = [
        (
            mark,
            one.fact.id,
            one_line(one.fact.text, 100),
            f"{one.before} → {one.after}" if mark == "~" else one.cause if mark == "-" else one.after,
        )
        for mark, one in marked
    ]
    for edit in found.statements_edited:
        change = one_line(edit.change, 100) + (" (closes a fix)" if edit.closes_fix else "")
        rows.append(("~", edit.after.id, one_line(edit.after.text, 100), change))
    for mark, absences, what in (
        ("+", found.absences_opened, "now absent"),
        ("-", found.absences_closed, "no longer absent"),
    ):
        rows += [
            (mark, "absence", one_line(f"{one.subject_label} — {one.predicate_label}", 100), what) for one in absences
        ]
    rows += [("~", "file", one_line(move.after), one_line(f"moved from {move.before}")) for move in found.moved]
    which = f"Compiles {found.since + 1} to" if found.compile > found.since + 1 else "Compile"
    show(
        (f"{which} {found.compile}, at {found.at}" if found.at else "No compile yet", "bold"),
        "" if rows else ": no change.",
    )
    show_table(rows, indent=2)
