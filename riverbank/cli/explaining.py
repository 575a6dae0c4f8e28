"""`explain-conflict` and `explain`."""

import click

from riverbank.cli.options import open_store, reporting, write_json
from riverbank.cli.terminal import one_line


@click.command("explain-conflict")
@click.argument("thing", required=False)
@reporting
def explain_conflict(thing: str | None, as_json: bool) -> None:
    """Show what contradicts what and why, what to correct, and any departures from norms.

    THING is an entity, a predicate or a fact. Without it, every open conflict is shown.
    """
    from riverbank.cli.render import show
    from riverbank.cli.render_reasons import show_conflict, show_departure

    kb = open_store()
    conflicts, departures = kb.explain_conflict(thing), kb.departures(thing)
    if as_json:
        write_json({"conflicts": conflicts, "departures": departures})
        return
    if not conflicts:
        show(f"No open conflicts about {one_line(thing)}." if thing else "No open conflicts.")
    for number, conflict in enumerate(conflicts):
        if number:
            show()
        show_conflict(conflict)
    for departure in departures:
        show_departure(departure)


@click.command()
@click.argument("fact")
@reporting
def explain(fact: str, as_json: bool) -> None:
    """Show a fact's evidence or proof, its assumptions, its verdicts and its history."""
    from riverbank.cli.render_reasons import show_explanation

    found = open_store().explain(fact)
    if as_json:
        write_json(found)
    else:
        show_explanation(found)
