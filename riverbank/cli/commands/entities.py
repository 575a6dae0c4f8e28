"""`entities`."""

from typing import TYPE_CHECKING

import click

from riverbank.cli.options import deciding, open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line

if TYPE_CHECKING:
    from riverbank.results.reports import Entity


@click.group()
@store_option
def entities() -> None:
    """Rule on which names stand for one thing. These verdicts outlast recompiles too."""


def _report(found: list["Entity"], as_json: bool) -> None:
    from riverbank.cli.render import show_table

    if as_json:
        write_json({"entities": found})
    else:
        show_table(
            ((one_line(one.label), one_line(", ".join(one.names)), one.iri) for one in found),
            ("entity", "names", "iri"),
        )


@entities.command()
@click.argument("one")
@click.argument("other")
@deciding
def merge(one: str, other: str, by: str | None, note: str | None, as_json: bool) -> None:
    """Make two entities one."""
    _report([open_store().merge_entities(one, other, by=by, note=note)], as_json)


@entities.command()
@click.argument("name")
@click.argument("other", required=False)
@click.option("--source", metavar="PATTERN", help="In the sources that match, the name stands for another thing.")
@deciding
def split(name: str, other: str | None, source: str | None, by: str | None, note: str | None, as_json: bool) -> None:
    """Split one entity into two.

    NAME is split from the name OTHER, or from all its entity's other names. With --source, two things that have the
    same name are told apart by their sources.
    """
    _report(open_store().split_entity(name, other, by=by, note=note, source=source), as_json)


@entities.command()
@click.argument("name")
@click.option("--by", metavar="NAME", help="Who decides.  [default: your user name]")
@reporting
def undo(name: str, by: str | None, as_json: bool) -> None:
    """Undo the latest merge or split of an entity."""
    _report(open_store().undo_entities(name, by=by), as_json)


@entities.command()
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, help="The most pairs to list.")
@reporting
def suggest(limit: int, as_json: bool) -> None:
    """List likely duplicates, the likeliest first. This merges nothing."""
    from riverbank.cli.render import show_table

    found = open_store().suggest_merges(limit)
    if as_json:
        write_json({"suggestions": found})
    elif found:
        rows = ((one_line(pair.one.label), one_line(pair.other.label), pair.reason, str(pair.shared)) for pair in found)
        show_table(rows, ("one", "other", "why", "shared values"))
    else:
        click.echo("No likely duplicates.")
