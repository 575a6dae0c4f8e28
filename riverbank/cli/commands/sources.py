"""`sources`."""

from typing import TYPE_CHECKING

import click

from riverbank.cli.options import open_store, reporting, write_json
from riverbank.cli.terminal import one_line
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.results.reports import Collection


@click.group(invoke_without_command=True)
@reporting
def sources(as_json: bool) -> None:
    """List the collections, by which a source is the same in every clone, or merge, rename or remove one."""
    if click.get_current_context().invoked_subcommand is None:
        _report(open_store().collections(), as_json)


def _report(found: list["Collection"], as_json: bool) -> None:
    from riverbank.cli.render import show_table

    if as_json:
        write_json({"collections": found})
    elif found:
        rows = (
            (one_line(one.name), one.kind, f"{one.sources:,}", (one.commit or "")[:10], one_line(one.folder))
            for one in found
        )
        show_table(rows, ("collection", "kind", "sources", "commit", "last compiled from"))
        if readers := sorted(pair for collection in found for pair in collection.readers.items()):
            click.echo()
            show_table(((one_line(path), one_line(own)) for path, own in readers), ("restricted source", "readers"))
    else:
        click.echo("No sources.")


@sources.command()
@click.argument("one")
@click.argument("into")
@reporting
def merge(one: str, into: str, as_json: bool) -> None:
    """Make two collections one. Of a file that both have, INTO's copy stays. Every verdict is kept."""
    _report([open_store().merge_collections(one, into)], as_json)


@sources.command()
@click.argument("collection")
@click.argument("name")
@reporting
def rename(collection: str, name: str, as_json: bool) -> None:
    """Give a collection, or a compiled folder, the name that `compile --name` then finds it by."""
    _report([open_store().rename_collection(collection, name)], as_json)


@sources.command()
@click.argument("collection")
@reporting
def remove(collection: str, as_json: bool) -> None:
    """Take a collection or a folder out, as if its files were deleted. Its history stays; `forget` erases that too."""
    removed = open_store().remove_collection(collection)
    if as_json:
        write_json({"collections": [removed]})
    else:
        click.echo(one_line(f"Removed {removed.name}, with {counted(removed.sources, 'source')}."))
