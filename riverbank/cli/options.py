"""What the commands share: the store, and JSON output."""

import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from riverbank.cli.terminal import warn, write
from riverbank.errors import StoreError, UsageError

if TYPE_CHECKING:
    from riverbank.api import KnowledgeBase

Command = TypeVar("Command", bound=Callable[..., Any])
_STORE = "riverbank.db"


def _remember_store(context: click.Context, _: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta[_STORE] = value


def store_option(command: Command) -> Command:
    """It may stand before or after the command's name."""
    return click.option(
        "--db",
        metavar="URL|FOLDER",
        expose_value=False,
        callback=_remember_store,
        help="The store: a postgresql:// URL or a folder.  [default: RIVERBANK_DB, else .riverbank]",
    )(command)


def reporting(command: Command) -> Command:
    return click.option("--json", "as_json", is_flag=True, help="Write JSON.")(store_option(command))


def caps(command: Command) -> Command:
    cost = click.option("--max-cost", metavar="USD", type=click.FloatRange(min=0), help="Spend no more than this.")
    told = "Use no more tokens than this."
    return click.option("--max-tokens", metavar="N", type=click.IntRange(min=0), help=told)(cost(command))


def extracting(command: Command) -> Command:
    return extractor_option(caps(command))


def extractor_option(command: Command) -> Command:
    told = "rules, llm, local, ensemble or a plugin, in place of the profile's. May be repeated."
    return click.option("--extractor", metavar="NAME", multiple=True, help=told)(command)


def deciding(command: Command) -> Command:
    by = click.option("--by", metavar="NAME", help="Who decides.  [default: your user name]")
    return by(click.option("--note", metavar="TEXT", help="Why.")(reporting(command)))


def chosen_store() -> str | None:
    chosen: str | None = click.get_current_context().meta.get(_STORE)
    return chosen


def open_store(*, for_reading: bool = True, must_exist: bool = False) -> "KnowledgeBase":
    """Closed when the command ends."""
    from riverbank.api import connect
    from riverbank.store.address import Address

    address = Address(chosen_store())
    is_new = address.cluster is not None and not address.cluster.exists()
    if is_new and must_exist:
        raise StoreError(f"There is no store in {address.shown}. Name one with --db.")
    kb = click.get_current_context().with_resource(connect(chosen_store()))
    if is_new and for_reading:
        click.echo(
            f"Made a new, empty store in {address.shown}. Fill it with `riverbank compile`, or use --db.", err=True
        )
    return kb


def write_json(value: Any) -> None:
    write(json.dumps(value, ensure_ascii=False, indent=2, default=lambda part: part.to_json()) + "\n")


def narrowed(command: Command) -> Command:
    of_edition = "Use this edition of the documents, unless the text names one.  [default: the latest]"
    command = click.option("--edition", metavar="NAME", help=of_edition)(command)
    told = "Use only the sources that match this glob, folder or file. Repeat it for more."
    return click.option(
        "--source", metavar="PATTERN", multiple=True, callback=lambda _, __, given: given or None, help=told
    )(command)


def judged(command: Command) -> Command:
    told = "Who decides. Only llm calls a model.  [default: local in a semantic store, else words]"
    return click.option("--judge", type=click.Choice(["words", "local", "llm"]), help=told)(command)


def logged(command: Command) -> Command:
    told = "Add a line of JSON to this file for each result.  [default: RIVERBANK_LOG]"
    return click.option("--log", metavar="FILE", help=told)(command)


def looking_back(command: Command) -> Command:
    told = "What the store held then: 2026-03-31 (the end of that day, in UTC) or 2026-03-31T14:00:00Z."
    return click.option("--as-of", metavar="TIME", help=told)(command)


def naming(command: Command) -> Command:
    told = "The collection that the paths are in, for a store that others share.  [default: their git repository]"
    return click.option("--name", metavar="NAME", help=told)(command)


def expecting(command: Command) -> Command:
    return click.option("--expect", metavar="STATUS", help="Only if it still has this status.")(command)


def warn_and_ask(warning: str) -> None:
    """At a terminal, it asks whether to go on."""
    warn("Warning", warning)
    if sys.stdin.isatty() and not click.confirm("Compile these files all the same?", err=True):
        raise UsageError("Nothing was compiled.")
