"""`explain-conflict`, `explain` and `review`."""

import click

from riverbank.cli.options import open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line


@click.command("explain-conflict")
@click.argument("thing", required=False)
@reporting
def explain_conflict(thing: str | None, as_json: bool) -> None:
    """Show what contradicts what, with each side's words.

    THING is an entity, a predicate or a fact. Without it, every open conflict is shown.
    """
    from riverbank.cli.render import show, show_conflict

    conflicts = open_store().explain_conflict(thing)
    if as_json:
        write_json({"conflicts": conflicts})
        return
    if not conflicts:
        click.echo(f"No open conflicts about {one_line(thing)}." if thing else "No open conflicts.")
    for number, conflict in enumerate(conflicts):
        if number:
            show()
        show_conflict(conflict)


@click.command()
@click.argument("fact")
@reporting
def explain(fact: str, as_json: bool) -> None:
    """Show a fact's evidence, verdicts and history."""
    from riverbank.cli.render import show, show_claim, show_conflict, show_table, status_text

    found = open_store().explain(fact)
    if as_json:
        write_json(found)
        return
    show_claim(found)
    if found.verdicts:
        show(("\nVerdicts", "bold"))
    for verdict in found.verdicts:
        note = f": {verdict.note}" if verdict.note else ""
        undone = f" (undone by {verdict.undone_by} at {verdict.undone_at})" if verdict.undone_at else ""
        show(one_line(f"{verdict.at} {verdict.kind}ed by {verdict.by}{note}{undone}"), indent=2)
    show(("\nHistory", "bold"))
    show_table(
        ((step.at, status_text(step.to_status), step.cause, one_line(step.actor)) for step in found.history), indent=2
    )
    for conflict in found.conflicts:
        show()
        show_conflict(conflict)


@click.group()
@store_option
def review() -> None:
    """Give or undo a verdict on a fact. Verdicts outlast recompiles."""


def _add_verdict_command(name: str, summary: str) -> None:
    @review.command(name, help=summary)
    @click.argument("fact")
    @click.option("--by", metavar="NAME", help="Who decides.  [default: your user name]")
    @click.option("--note", metavar="TEXT", help="Why.")
    @reporting
    def command(fact: str, by: str | None, note: str | None, as_json: bool) -> None:
        from riverbank.cli.render import show_facts

        ruled_on = getattr(open_store(), name)(fact, by=by, note=note)
        if as_json:
            write_json({"facts": ruled_on})
        else:
            show_facts(ruled_on)


_add_verdict_command("accept", "Verify a fact, and reject its present rivals.")
_add_verdict_command("reject", "Deprecate a fact, whatever the sources say.")
_add_verdict_command("undo", "Undo the latest verdict on a fact, and those given with it.")
