"""`rejections`, `evaluate`, `models` and `taxonomy`."""

import sys
from typing import TYPE_CHECKING

import click

from riverbank.cli.options import extracting, extractor_option, open_store, reporting, write_json
from riverbank.cli.progress import end_with, progress_bar, usage_text
from riverbank.cli.terminal import one_line, write
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.results.evaluation import Evaluation

_profile_option = click.option(
    "--profile", metavar="NAME|FILE", help="A shipped profile or a file.  [default: riverbank.yaml, else general]"
)


@click.command()
@click.argument("thing", required=False)
@reporting
def rejections(thing: str | None, as_json: bool) -> None:
    """List the claims that the gate refused and the words that could not be read, each with its reason."""
    from riverbank.cli.render import show

    found = open_store().rejections(thing)
    if as_json:
        write_json({"rejections": found})
        return
    for one in found:
        show(
            (one_line(f"{one.path}:{one.line}"), "cyan"),
            "  ",
            (one_line(one.claim, 200), "bold"),
            "  ",
            (f"({one_line(one.model or one.extractor)})", "dim"),
        )
        show((one_line(one.reason[:1].upper() + one.reason[1:], 400), "yellow"), indent=2)
        show((f"“{one_line(one.quote, 200)}”", "italic"), indent=2)
    if not found:
        show("Nothing was rejected.")


@click.command()
@click.argument("gold")
@_profile_option
@extracting
@click.option("--replay", metavar="FILE", help="Put these triples through the gate, in place of an extractor's.")
@click.option("--mistakes", is_flag=True, help="List the wrong and the missed triples.")
@reporting
def evaluate(
    gold: str,
    profile: str | None,
    extractor: tuple[str, ...],
    max_tokens: int | None,
    max_cost: float | None,
    replay: str | None,
    mistakes: bool,
    as_json: bool,
) -> None:
    """Score a profile and its extractors against gold triples.

    Each line of GOLD is like {"text": "Acme is in Oslo.", "triples": [["Acme", "city", "Oslo"]]}.
    """
    kb = open_store(for_reading=False)
    with progress_bar() as progress:
        found = kb.evaluate(
            gold,
            profile=profile,
            extractor=extractor,
            replay=replay,
            max_tokens=max_tokens,
            max_cost=max_cost,
            progress=progress,
        )
    if as_json:
        write_json(found)
    else:
        _show_evaluation(found, mistakes)
    end_with(found.failures)


def _show_evaluation(found: "Evaluation", mistakes: bool) -> None:
    from riverbank.cli.render import show, show_table

    show((f"Precision {found.precision:.3f}, recall {found.recall:.3f}, F1 {found.f1:.3f}", "bold"))
    counts = f"{found.right:,} right of {found.believed:,} believed and {found.gold:,} gold"
    show(f"{counts}, in {counted(found.examples, 'example')} and {found.seconds:.1f} s")
    if found.usage.requests:
        show(usage_text(found.usage))
    show()
    bands = [(f"from {one.low}", f"{one.claims:,}", f"{one.precision:.3f}") for one in found.bands if one.claims]
    show_table(bands, ("Confidence", "Claims", "Precision"))
    for title, listed in (("Wrong", found.wrong), ("Missed", found.missed)) if mistakes else ():
        show((f"\n{title} ({len(listed):,})", "bold"))
        show_table(([one_line(part, 60) for part in vars(one).values()] for one in listed), indent=2)


@click.group()
def models() -> None:
    """The models that extractors use."""


@models.command("check")
@_profile_option
@extractor_option
@reporting
def check_models(profile: str | None, extractor: tuple[str, ...], as_json: bool) -> None:
    """Try each model on one sentence, and say what is wrong. Exits with 1 if one does not work."""
    from riverbank.api.model_checks import check_models
    from riverbank.cli.render import show

    found = check_models(profile, extractor)
    if as_json:
        write_json({"models": found})
    for one in () if as_json else found:
        name = one_line(" ".join(filter(None, (one.extractor, one.model))))
        show(("ok    ", "green") if one.ok else ("failed", "red"), "  ", (name, "bold"), ": ", one_line(one.detail))
    sys.exit(0 if all(one.ok for one in found) else 1)


@click.command()
@click.option("--format", "form", type=click.Choice(["json", "typescript", "ts"]), default="json", show_default=True)
@reporting
def taxonomy(form: str, as_json: bool) -> None:
    """Write every vocabulary, as JSON or as a TypeScript module with Zod schemas."""
    from riverbank.read import taxonomy

    if as_json or form == "json":
        write_json(taxonomy.taxonomy())
    else:
        write(taxonomy.taxonomy_typescript())
