"""Fixes, and what a patch holds and lacks, as people read them in a terminal."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import click

from riverbank.api import KnowledgeBase
from riverbank.cli.render import show
from riverbank.cli.terminal import one_line, warn
from riverbank.compiler.locations import is_a_correction
from riverbank.results.evidence_text import cited_place
from riverbank.results.fixes import Fix, Patch, owners_of
from riverbank.sources.git import top_of
from riverbank.text.counts import counted


def fixes_text(number: int) -> str:
    return counted(number, "fix", "fixes")


def none_open(kb: KnowledgeBase, owner: str | None) -> str:
    """Says why the list is empty, which may be a misspelt owner or a conflict that nobody has decided."""
    if owner is not None and (others := kb.fixes()):
        owners = "; ".join(owners_of(others))
        rest = f"The owners that have one: {owners}." if owners else "No page that has one has an owner."
        return f"No open fix is for “{owner}”. {rest}"
    if undecided := kb.status().conflicts:
        return f"No fix is open. Still to decide: {counted(undecided, 'conflict')}, in `riverbank explain-conflict`."
    return "No fix is open."


def show_fixes(fixes: Sequence[Fix]) -> None:
    by_owner = sorted(fixes, key=lambda fix: (fix.owner is None, (fix.owner or "").casefold(), fix.owner))
    for owner, members in groupby(by_owner, key=lambda fix: fix.owner):
        own = list(members)
        show((one_line(owner or "No owner"), "bold"), f" ({len(own):,})")
        for fix in own:
            _show_fix(fix)
            show()
    advice = " `riverbank fixes --patch | git apply` mends what it can." if any(fix.new for fix in fixes) else ""
    show((f"{fixes_text(len(fixes))}.{advice} A compile closes a fix once its page is mended.", "dim"))


def _show_fix(fix: Fix) -> None:
    change = f"  “{one_line(fix.wrong, 200)}” → “{one_line(fix.right, 200)}”" if fix.wrong and fix.right else ""
    show((one_line(_place(fix)), "cyan"), (change, "bold"), (f"  {fix.id}", "dim"), indent=2)
    show(("- ", "red"), one_line(fix.old), indent=4)
    if fix.new:
        show(("+ ", "green"), one_line(fix.new), indent=4)
    else:
        show(one_line(_remedy(fix)), indent=4)
    verdict, winning = fix.verdict, fix.accepted.evidence if fix.accepted else []
    pages = [cited_place(piece) for piece in winning if not is_a_correction(piece.path)]
    told = f"Decided by {verdict.by} on {verdict.at[:10]}"
    told += f", in favour of {pages[0]}" if pages else ""
    told += f", and worded by {fix.model}" if fix.model else ""
    show((one_line(f"{told}: {verdict.note}" if verdict.note else f"{told}."), "dim"), indent=4)


def _place(fix: Fix) -> str:
    return f"{fix.path}:{fix.line}" + (f" (page {fix.evidence.page})" if fix.evidence.page else "")


def _remedy(fix: Fix) -> str:
    if fix.new:
        return f"Change “{fix.wrong}” to “{fix.right}” in “{fix.old}”"
    if fix.accepted:
        return f"Make it agree with “{fix.accepted.text}”"
    return "Take it out, or give its right text with `riverbank review correct`."


def tell_of_patch(patch: Patch) -> None:
    """All of this goes to standard error."""
    for skipped in patch.skipped:
        warn("Skipped", f"{_place(skipped.fix)}: {skipped.reason}. {_remedy(skipped.fix)}")
    for fix in (fix for fix in patch.fixes if fix.model):
        warn("Warning", f"{_place(fix)}: {fix.model} chose these words, so read them: “{fix.new}”")
    if not patch.diff:
        click.echo("The patch is empty, so `git apply` would say that it has no valid patches.", err=True)
        return
    left = f", and leaves {len(patch.skipped):,} to do by hand" if patch.skipped else ""
    click.echo(
        f"The patch mends {fixes_text(len(patch.fixes))} in {counted(len(patch.files), 'file')}{left}.", err=True
    )
    here, folder = Path.cwd().resolve(), Path(patch.folder)
    if (top_of(here) or here) != folder:
        warn("Warning", f"Its paths start from another folder. Run `git apply` in {folder}.")
    elif outside := sum(not (folder / file).is_relative_to(here) for file in patch.files):
        passed_over = counted(outside, "file")
        warn("Warning", f"Here `git apply` silently passes over {passed_over} outside this folder. Run it in {folder}.")
