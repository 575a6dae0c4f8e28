"""`fixes`."""

import sys

import click

from riverbank.cli.options import open_store, reporting, write_json
from riverbank.cli.terminal import one_line, write


@click.command()
@click.option("--owner", metavar="OWNER", help="Only the pages of this person or team.")
@click.option("--patch", "as_patch", is_flag=True, help="Write a diff for `git apply`. No file is changed.")
@reporting
def fixes(owner: str | None, as_patch: bool, as_json: bool) -> None:
    """List the text that a verdict has overruled and a page still states, with its owner, place and right words."""
    from riverbank.cli.render_fixes import none_open, show_fixes, tell_of_patch

    kb = open_store()
    if not (found := kb.fixes(owner)):
        click.echo(one_line(none_open(kb, owner)), err=as_patch or as_json)
    if as_json:
        write_json(kb.patch(owner) if as_patch else {"fixes": found})
    elif as_patch:
        patch = kb.patch(owner)
        tell_of_patch(patch)
        if sys.stdout.isatty():
            write(patch.diff.decode(errors="replace"))
        else:
            sys.stdout.buffer.write(patch.diff)
            sys.stdout.buffer.flush()
    elif found:
        show_fixes(found)
