"""`serve`, `mcp`, `render` and `report`."""

from contextlib import suppress

import click

from riverbank import defaults
from riverbank.cli.options import judged, open_store, reporting, store_option, write_json
from riverbank.cli.terminal import one_line, warn
from riverbank.errors import UsageError, needs_extra
from riverbank.text.counts import counted

_NO_GROUPS = "The store has restricted sources, and only the others will be served. To serve those too, give"


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--allow-host", metavar="NAME", multiple=True, help="Answer to this Host too. May be repeated.")
@click.option("--allow-origin", metavar="URL", multiple=True, help="Let pages there use /sparql. May be repeated.")
@click.option(
    "--reviewer-header", metavar="NAME", default="", help="Take reviewers' names from this header of a proxy."
)
@click.option("--groups-header", metavar="NAME", help="Take readers' groups from this header of a proxy.")
@click.option("--read-only", is_flag=True, help="Take no verdicts.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    default=defaults.SERVED_TIMEOUT,
    show_default=True,
    help="For each query.",
)
@click.option(
    "--max-rows", type=click.IntRange(1, 10**9), default=defaults.SERVED_ROWS, show_default=True, help="For each query."
)
@store_option
def serve(
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    reviewer_header: str,
    groups_header: str | None,
    read_only: bool,
    timeout: float,
    max_rows: int,
) -> None:
    """Run the web app, the SPARQL endpoint and the JSON API.

    The tokens are RIVERBANK_READ_TOKEN and RIVERBANK_REVIEW_TOKEN. If either is set, every request needs one.
    A variable such as RIVERBANK_READ_TOKEN_FOR_HR=hr,legal:TOKEN adds a token that has groups.
    """
    from riverbank.web.settings import Settings

    if groups_header == "":
        raise UsageError("--groups-header takes a header's name, such as X-Forwarded-Groups.")
    settings = Settings(
        host,
        allow_host,
        read_only,
        timeout,
        max_rows,
        allowed_origins=allow_origin,
        reviewer_header=reviewer_header,
        groups_header=groups_header or "",
    )
    with needs_extra("serve", "`riverbank serve`"):
        from riverbank.web import app
    with suppress(KeyboardInterrupt):
        kb = open_store()
        if kb.groups is None and not (groups_header or settings.group_tokens) and kb.has_restrictions:
            warn("Warning", f"{_NO_GROUPS} --groups-header, a token with groups, or --reader before `serve`.")
        app.serve(kb, settings, port, lambda address: click.echo(f"Serving {address} (Ctrl-C to stop)", err=True))


@click.command()
@click.option("--review-as", metavar="NAME", help="Let the agent give verdicts, under this name.")
@click.option(
    "--answer-as", metavar="NAME", help="Let the agent answer the waiting requests, as the model of this name."
)
@click.option(
    "--unguarded", is_flag=True, help="Allow SPARQL, conflicts and requests even where a boundary refuses something."
)
@judged
@store_option
def mcp(review_as: str | None, answer_as: str | None, unguarded: bool, judge: str | None) -> None:
    """Give an agent contexts, checks, grades, SPARQL and conflicts, over standard input and output."""
    with needs_extra("serve", "`riverbank mcp`"):
        from riverbank.web.mcp_server import make_server
    with suppress(KeyboardInterrupt):
        kb = open_store()
        if kb.groups is None and kb.has_restrictions:
            warn("Warning", f"{_NO_GROUPS} --reader before `mcp`.")
        make_server(kb, reviewer=review_as, answerer=answer_as, unguarded=unguarded, judge=judge).run()


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--format", "form", type=click.Choice(["markdown", "html"]), default="markdown", show_default=True)
@reporting
def render(folder: str, form: str, as_json: bool) -> None:
    """Write a linked wiki, a page an entity.

    Pages whose facts are gone are removed. A file that riverbank did not write, or that was edited, is left alone.
    """
    done = open_store().render(folder, format=form)
    for name in done.left_alone:
        warn("Warning", f"{folder}/{name} is not as riverbank wrote it, and is left alone. Delete it to get the page.")
    if as_json:
        write_json(done)
    else:
        counts = f"{done.written:,} written, {done.removed:,} removed"
        click.echo(one_line(f"{counted(done.pages, 'page')} in {folder}: {counts}."))


@click.command()
@click.argument("file", metavar="FILE.html")
@click.option("--owner", metavar="NAME", help="Only what concerns this person's or team's pages.")
@reporting
def report(file: str, owner: str | None, as_json: bool) -> None:
    """Write one self-contained page of conflicts, fixes, stale pages and gaps, by owner.

    It replaces an earlier report, and no other file.
    """
    summary = open_store().report(file, owner)
    for caution in summary.cautions:
        warn("Warning", caution)
    if as_json:
        write_json(summary)
    else:
        click.echo(one_line(f"Wrote {file}."))
