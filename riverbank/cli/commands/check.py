"""`check`, `replay` and `audit`."""

import os
from collections import Counter

import click

from riverbank import defaults
from riverbank.cli.options import caps, judged, logged, narrowed, open_store, reporting, write_json
from riverbank.cli.terminal import one_line
from riverbank.text.counts import counted


@click.command()
@click.argument("claim", nargs=-1)
@click.option("-f", "--file", metavar="FILE", help="Check each sentence or triple in this file.")
@click.option(
    "--budget", metavar="SECONDS", type=float, default=defaults.CHECK_BUDGET, show_default=True, help="For each claim."
)
@narrowed
@judged
@logged
@reporting
def check(
    claim: tuple[str, ...],
    file: str | None,
    budget: float,
    source: tuple[str, ...] | None,
    edition: str | None,
    judge: str | None,
    log: str | None,
    as_json: bool,
) -> None:
    """Give a claim its one state, with the fact or statement that decides it.

    CLAIM is a sentence, a triple as three arguments or as "Acme | founded | 1997", or a file. The exit status is 1 if a
    claim is contradicted or breaches a boundary.
    """
    from riverbank.cli.render_grades import show_checks

    if bool(claim) == bool(file) or len(claim) not in (0, 1, 3):
        raise click.UsageError("Give one sentence in quotes, a subject, a predicate and a value, or -f FILE.")
    file = file or (claim[0] if len(claim) == 1 and os.path.isfile(claim[0]) else None)  # noqa: PTH113
    kb = open_store()
    if file:
        found = kb.check_file(file, budget=budget, log=log, source=source, edition=edition, judge=judge)
    else:
        found = [
            kb.check(
                claim if claim[1:] else claim[0], budget=budget, log=log, source=source, edition=edition, judge=judge
            )
        ]
    if as_json:
        write_json({"claims": found} if file else found[0])
    else:
        show_checks(found)
    if any(one.epistemic_state == "CONTRADICTED" or one.normative_detail for one in found):
        click.get_current_context().exit(1)


@click.command()
@click.argument("thing", required=False)
@click.option("--verified", is_flag=True, help="Only the fragments that verified facts rest on.")
@caps
@reporting
def replay(thing: str | None, verified: bool, max_tokens: int | None, max_cost: float | None, as_json: bool) -> None:
    """Extract afresh from the stored text, and compare the trace hashes with the compile's.

    THING is a fact, an entity, a predicate, a file or a folder. Without it, all is replayed. A model is called again
    for each fragment that it read. The exit status is 1 unless all is reproduced.
    """
    found = open_store().replay(thing, verified=verified, max_tokens=max_tokens, max_cost=max_cost)
    counts = Counter(one.outcome for one in found)
    if as_json:
        write_json({**{key: counts[key] for key in ("reproduced", "differs", "failed")}, "replays": found})
    else:
        for one in (one for one in found if one.outcome != "reproduced"):
            click.echo(one_line(f"{one.path}:{one.line} ({one.model or one.extractor}): {one.reason or 'it differs'}"))
            for sign, claim in (*(("-", claim) for claim in one.lost), *(("+", claim) for claim in one.gained)):
                click.echo(f"  {sign} {one_line(claim, 200)}")
        click.echo(f"Reproduced {counts['reproduced']:,} of {counted(len(found), 'extraction')}.")
    if counts["reproduced"] < len(found):
        click.get_current_context().exit(1)


@click.command()
@click.option("--limit", type=click.IntRange(min=1), default=100, show_default=True, help="The most to list.")
@reporting
def audit(limit: int, as_json: bool) -> None:
    """List the breaches of the profiles' boundaries and the changes of readers, the latest first."""
    from riverbank.cli.render import show_table

    kb = open_store()
    found, changes = kb.audit(limit), kb.readers_log(limit)
    if as_json:
        write_json({"records": found, "readers": changes})
        return
    if found:
        rows = (
            (
                one.at,
                one.normative_clearance,
                one.boundary,
                one.operation,
                one.actor,
                " ".join(one.facts + one.passages),
            )
            for one in found
        )
        show_table(([one_line(cell) for cell in row] for row in rows), ("At", "", "Boundary", "In", "By", "What"))
    else:
        click.echo("No boundary has been breached.")
    if changes:
        logged = (
            (own.at, "lifted" if own.lifted else "", own.path or "(forgotten)", own.before, own.after, own.actor)
            for own in changes
        )
        click.echo()
        show_table(
            ([one_line(cell) for cell in row] for row in logged), ("At", "", "Source", "Readers", "Became", "By")
        )
