"""`review` and `argue`."""

from typing import TYPE_CHECKING

import click

from riverbank.cli.options import deciding, expecting, open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line, warn
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.api import KnowledgeBase
    from riverbank.results.knowledge import Fact


@click.group()
@store_option
def review() -> None:
    """Give or undo a verdict on a fact or a statement. Verdicts outlast recompiles."""


@review.command("list")
@click.option("--all", "everything", is_flag=True, help="Believed facts with no verdict too.")
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, help="The most facts to list.")
@reporting
def review_list(everything: bool, limit: int, as_json: bool) -> None:
    """List the doubtful facts, those first on which a verdict would settle the most."""
    from riverbank.cli.render import place_of, show_table, status_text

    items = open_store().review_queue(everything=everything, limit=limit + 1)
    if as_json:
        write_json({"facts": items[:limit], "more": len(items) > limit})
    elif items:
        rows = (
            (one.id, str(one.settles), status_text(one.status), one_line(one.text, 100), place_of(one))
            for one in items[:limit]
        )
        show_table(rows, ("id", "settles", "status", "fact", "source"))
        for item in items[:limit]:
            for given in item.earlier_verdicts:
                note = f" Note: {given.note}" if given.note else ""
                told = (
                    f"{item.id} was edited after “{given.kind}” by {given.by}, at {given.at}, on “{given.text}”{note}"
                )
                click.echo(one_line(told, 600))
    else:
        click.echo("Nothing awaits a verdict.")
    if len(items) > limit:
        click.echo(f"These are the first {counted(limit, 'fact')}. Use --limit for more.", err=True)


@review.command("export")
@click.argument("target", metavar="FOLDER|FILE.json")
@click.option("--all", "everything", is_flag=True, help="Believed facts with no verdict too.")
@click.option("--limit", type=click.IntRange(min=1), help="The most facts to write.  [default: all]")
@reporting
def review_export(target: str, everything: bool, limit: int | None, as_json: bool) -> None:
    """Write the doubtful facts as tasks for Label Studio, and the labelling configuration."""
    report = open_store().export_review(target, everything=everything, limit=limit)
    if as_json:
        write_json(report)
    else:
        click.echo(one_line(f"Wrote {counted(report.tasks, 'task')} to {report.tasks_file}."))
        click.echo(one_line(f"The labelling configuration is in {report.configuration_file}."))


@review.command("import")
@click.argument("file")
@click.option("--reviewer", metavar="ID=NAME", multiple=True, help="Name a user whom the export gives only an id.")
@reporting
def review_import(file: str, reviewer: tuple[str, ...], as_json: bool) -> None:
    """Apply Label Studio's JSON export as verdicts. It is safe to run again.

    A fact that has changed since, or on which reviewers disagree, gets no verdict, and the exit status is then 1.
    """
    pairs = [one.partition("=") for one in reviewer]
    if not all(number.isdecimal() and name.strip() for number, _, name in pairs):
        raise click.UsageError("--reviewer takes a user's number and a name, as in 3=Ada.")
    report = open_store().import_review(file, reviewers={int(number): name.strip() for number, _, name in pairs})
    if as_json:
        write_json(report)
    else:
        rest = f"{report.already_applied:,} applied before, {report.undecided:,} undecided"
        click.echo(f"Applied {counted(report.applied, 'verdict')} ({rest}).")
        for one in report.disagreements:
            sides = f"for: {', '.join(one.accepted_by)}; against: {', '.join(one.against)}"
            click.echo(one_line(f"Reviewers disagree on {one.fact.id}, {one_line(one.fact.text, 100)} ({sides})"))
            if set(one.accepted_by) & set(one.against):
                click.echo(f"  For a change of mind, run `riverbank review undo {one.fact.id}`, and import again.")
        for old in report.changed:
            click.echo(one_line(f"Changed since: {one_line(old.text, 100)} ({old.reason})"))
    if report.disagreements or report.changed:
        click.get_current_context().exit(1)


def _add_verdict_command(name: str, summary: str) -> None:
    @review.command(name, help=summary)
    @click.argument("fact")
    @expecting
    @deciding
    def command(fact: str, expect: str | None, by: str | None, note: str | None, as_json: bool) -> None:
        kb = open_store()
        _show_settled(kb, getattr(kb, name)(fact, by=by, note=note, expect=expect), as_json)


@review.command()
@click.argument("one")
@click.argument("other", nargs=-1)
@expecting
@deciding
def dismiss(
    one: str, other: tuple[str, ...], expect: str | None, by: str | None, note: str | None, as_json: bool
) -> None:
    """Say that statements in conflict, or suspected to be, all hold. One id stands for its whole open conflict."""
    _show_ruled(open_store().dismiss(one, *other, by=by, note=note, expect=expect), as_json)


@review.command()
@click.argument("one")
@click.argument("other")
@expecting
@deciding
def confirm(one: str, other: str, expect: str | None, by: str | None, note: str | None, as_json: bool) -> None:
    """Open a conflict between two statements."""
    _show_ruled(open_store().confirm(one, other, by=by, note=note, expect=expect), as_json)


def _show_ruled(ruled_on: list["Fact"], as_json: bool) -> None:
    from riverbank.cli.render import show_facts

    if as_json:
        write_json({"facts": ruled_on})
    else:
        show_facts(ruled_on)


def _show_settled(kb: "KnowledgeBase", ruled_on: list["Fact"], as_json: bool) -> None:
    """Also says how many places still state what the verdict has overruled."""
    _show_ruled(ruled_on, as_json)
    if as_json:
        return
    verdict = kb.explain(ruled_on[0].id).verdicts[-1].id
    if made := [fix for fix in kb.fixes() if fix.verdict.id == verdict]:
        click.echo(
            f"That makes {counted(len(made), 'fix', 'fixes')}. `riverbank fixes` lists what to mend"
            + (", and with --patch writes a diff." if any(fix.new for fix in made) else ".")
        )


_add_verdict_command("accept", "Verify a fact, and reject its present rivals.")
_add_verdict_command("reject", "Deprecate a fact, whatever the sources say.")


@review.command()
@click.argument("fact")
@click.argument("value")
@expecting
@deciding
def correct(fact: str, value: str, expect: str | None, by: str | None, note: str | None, as_json: bool) -> None:
    """Reject a fact, and state the right VALUE as verified. For a statement, VALUE is its whole right text."""
    kb = open_store()
    _show_settled(kb, kb.correct(fact, value, by=by, note=note, expect=expect), as_json)


@review.command()
@click.argument("subject")
@click.argument("predicate")
@click.argument("value")
@deciding
def add(subject: str, predicate: str, value: str, by: str | None, note: str | None, as_json: bool) -> None:
    """State a fact that was missed, as verified."""
    kb = open_store()
    ruled = kb.add_fact(subject, predicate, value, by=by, note=note)
    if len(kb.facts(ruled[0].subject)) == 1 and not kb.absences(ruled[0].subject):
        warn(
            "Warning",
            f"No other fact is about {subject}. If that is a slip, run `riverbank review undo {ruled[0].id}`.",
        )
    _show_ruled(ruled, as_json)


@review.command()
@click.argument("fact")
@click.option("--verdict", type=int, metavar="ID", help="Only if the latest has this id, as `explain` shows it.")
@deciding
def undo(fact: str, verdict: int | None, by: str | None, note: str | None, as_json: bool) -> None:
    """Undo the latest verdict or objection on a fact, and those given with it."""
    _show_ruled(open_store().undo(fact, by=by, note=note, verdict=verdict), as_json)


@click.command()
@click.argument("fact")
@click.option("--objection", metavar="TEXT", help="Why the fact may be wrong. With no rebuttal, this disputes it.")
@click.option("--rebuttal", metavar="TEXT", help="Why the objection fails. Alone, it answers the latest open one.")
@click.option("--strength", type=float, metavar="X", help="How strong the case for the fact is, from 0 to 1.")
@click.option("--by", metavar="NAME", help="Who argues.  [default: your user name]")
@expecting
@reporting
def argue(
    fact: str,
    objection: str | None,
    rebuttal: str | None,
    strength: float | None,
    by: str | None,
    expect: str | None,
    as_json: bool,
) -> None:
    """Object to a fact, or rebut an objection."""
    from riverbank.cli.render_reasons import show_explanation

    found = open_store().argue(fact, objection=objection, rebuttal=rebuttal, strength=strength, by=by, expect=expect)
    if as_json:
        write_json(found)
    else:
        show_explanation(found)
