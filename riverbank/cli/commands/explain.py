"""`explain-conflict` and `explain`."""

from contextlib import suppress

import click

from riverbank.cli.options import looking_back, open_store, reporting, write_json
from riverbank.cli.terminal import one_line
from riverbank.errors import NotFoundError


@click.command("explain-conflict")
@click.argument("thing", required=False)
@click.option("--suspected", is_flag=True, help="Show the pairs of statements that may conflict, the likeliest first.")
@looking_back
@reporting
def explain_conflict(thing: str | None, suspected: bool, as_of: str | None, as_json: bool) -> None:
    """Show what contradicts what and why, what to correct, and any departures from norms.

    THING is an entity, a predicate, an id, a file, a folder or a topic. Without it, every open conflict is shown.
    """
    from riverbank.cli.render import caveats, comparison_text, show
    from riverbank.cli.render_reasons import show_conflict, show_departure

    kb = open_store()
    conflicts, departures = kb.explain_conflict(thing, suspected=suspected, as_of=as_of), []
    with suppress(NotFoundError):  # a path or a topic has none
        departures = [] if suspected else kb.departures(thing, as_of=as_of)
    compared = kb.status(as_of=as_of).compared
    if as_json:
        write_json({"conflicts": conflicts, "departures": departures, "compared": compared})
        return
    if not conflicts:
        about = f" about {one_line(thing)}" if thing else ""
        tier = "suspected" if suspected else "open"
        show(f"No {tier} conflicts{about}. Compared: {comparison_text(compared).rstrip('.')}.")
    for number, conflict in enumerate(conflicts):
        if number:
            show()
        show_conflict(conflict)
    for departure in departures:
        show_departure(departure)
    if conflicts and caveats(compared):
        show((f"\n{caveats(compared)}", "yellow"))
    if suspected and compared.held_back:
        show(
            (f"\n{compared.held_back:,} more pairs are of statements with likelier ones. Give an id to see all.", "dim")
        )
    if compared.suspected and not suspected:
        show(("\nMore may conflict: see `riverbank explain-conflict --suspected`.", "dim"))


@click.command()
@click.argument("fact")
@looking_back
@reporting
def explain(fact: str, as_of: str | None, as_json: bool) -> None:
    """Show a fact's or a statement's evidence or proof, its assumptions, its verdicts and its history."""
    from riverbank.cli.render_reasons import show_explanation

    found = open_store().explain(fact, as_of=as_of)
    if as_json:
        write_json(found)
    else:
        show_explanation(found)
