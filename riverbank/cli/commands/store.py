"""`status`, `backup`, `restore` and `db`."""

import click

from riverbank.cli.options import chosen_store, open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line
from riverbank.text.counts import counted


@click.command()
@reporting
def status(as_json: bool) -> None:
    """Count what the store holds."""
    from riverbank.cli.render import Row, comparison_text, requests_text, show_table, status_counts

    found = open_store().status()
    if as_json:
        write_json(found)
        return
    profiles = ", ".join(f"{sources:,} {name}" for name, sources in found.profiles.items())
    rows: list[Row] = [
        ("Store", one_line(found.store)),
        ("Sources", one_line(f"{found.sources:,} ({profiles})" if profiles else "none")),
        ("Fragments", f"{found.fragments:,}"),
        ("Entities", f"{found.entities:,}"),
        ("Facts", status_counts(found.facts)),
        ("Statements", status_counts(found.statements)),
        ("Compared", comparison_text(found.compared)),
        *([("Requests", requests_text(found.requests))] if found.requests.waiting else []),
        ("Semantic", "on" if found.semantic else "off"),
        (
            "Conflicts",
            f"{found.conflicts:,}" + f", and {found.compared.suspected:,} suspected" * bool(found.compared.suspected),
        ),
        ("Absences", f"{found.absences:,}"),
        ("Last change", found.last_compiled or "never"),
        *(
            (name, ", ".join(f"{times:,} {state}" for state, times in spread.items() if times))
            for name, spread in (
                ("Answers", found.answer_states),
                ("Checks", found.claim_states),
                ("Clearance", found.clearances),
            )
            if any(spread.values())
        ),
        *(("Read in part", one_line(path)) for path in found.incomplete),
    ]
    show_table(rows)


@click.command()
@click.argument("file")
@store_option
def backup(file: str) -> None:
    """Write all that the store holds to FILE. Compiles and reviews can go on meanwhile."""
    kb = open_store(must_exist=True)
    kb.backup(file)
    click.echo(one_line(f"Wrote {file}."), err=file.startswith("/dev/"))


@click.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Erase what the store now holds.")
@reporting
def restore(file: str, replace: bool, as_json: bool) -> None:
    """Fill an empty store from a backup, on any server or version of PostgreSQL."""
    found = open_store(for_reading=False).restore(file, replace=replace)
    if as_json:
        write_json(found)
    else:
        held = f"{counted(found.sources, 'source')} and {counted(sum(found.facts.values()), 'fact')}"
        click.echo(one_line(f"Restored {held} to {found.store}."))


@click.group()
@store_option
def db() -> None:
    """Look after the store's PostgreSQL server."""


@db.command("status")
@reporting
def db_status(as_json: bool) -> None:
    """Say whether the server is running. This starts nothing."""
    from riverbank.server import server_status

    found = server_status(chosen_store())
    if as_json:
        write_json(found)
    elif not found.exists:
        click.echo(one_line(f"There is no store in {found.store} yet."))
    else:
        state = f"PostgreSQL {found.version} is running" if found.running else "The server is stopped"
        click.echo(one_line(f"{state} for {found.store}."))


@db.command("url")
@reporting
def db_url(as_json: bool) -> None:
    """Write a URL for psql and other clients, starting the private server if need be."""
    from riverbank.server import server_url

    url = server_url(chosen_store())
    if as_json:
        write_json({"url": url})
    else:
        click.echo(url)


@db.command("stop")
@reporting
def db_stop(as_json: bool) -> None:
    """Stop the private server. It also stops by itself when idle, and starts when needed."""
    from riverbank.server import stop_server

    stopped = stop_server(chosen_store())
    if as_json:
        write_json({"stopped": stopped})
    else:
        click.echo("Stopped." if stopped else "The server was not running.")
