"""What the commands share: the store, and JSON output."""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

import click

from riverbank.cli.terminal import warn, write
from riverbank.errors import OwnerOnlyError, StoreError, UsageError

if TYPE_CHECKING:
    from riverbank.api import KnowledgeBase

Command = TypeVar("Command", bound=Callable[..., Any])
_STORE, _GROUPS = "riverbank.db", "riverbank.groups"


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


def _remember_groups(context: click.Context, _: click.Parameter, names: tuple[str, ...]) -> None:
    if names:
        context.meta[_GROUPS] = [name for name in names if name]
    if any("," in name for name in names):
        warn("Warning", "A name with a comma is taken for one group. Repeat --reader for several.")


def reader_option(command: Command) -> Command:
    """No environment variable stands for it, as one that went missing would give the owner's view."""
    return click.option(
        "--reader",
        metavar="GROUP",
        multiple=True,
        expose_value=False,
        callback=_remember_groups,
        help='See only what this group may read, or with "" what everyone may. May be repeated.',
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
    """For a command that deals with the store's server, where no reader's view applies."""
    context = click.get_current_context()
    if _GROUPS in context.meta:
        raise OwnerOnlyError(f"Only the store's owner may run `{context.command_path}`. Leave out --reader.")
    chosen: str | None = context.meta.get(_STORE)
    return chosen


def open_store(*, for_reading: bool = True, must_exist: bool = False, preload: str = "") -> "KnowledgeBase":
    """The store, or with --reader that reader's view of it. It is closed when the command ends.

    `preload` names a module to import while PostgreSQL makes a new cluster.
    """
    from riverbank.api import connect
    from riverbank.store.address import Address

    context = click.get_current_context()
    address = Address(context.meta.get(_STORE))
    is_new = address.cluster is not None and not address.cluster.exists()
    if is_new and must_exist:
        raise StoreError(f"There is no store in {address.shown}. Name one with --db.")
    if is_new and preload:
        Thread(target=import_module, args=(preload,)).start()
    kb = context.with_resource(connect(context.meta.get(_STORE)))
    if is_new and for_reading:
        click.echo(
            f"Made a new, empty store in {address.shown}. Fill it with `riverbank compile`, or use --db.", err=True
        )
    return context.with_resource(kb.as_reader(context.meta[_GROUPS])) if _GROUPS in context.meta else kb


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
