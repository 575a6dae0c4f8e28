"""`coverage`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from riverbank.cli.options import judged, open_store, reporting, write_json
from riverbank.cli.terminal import one_line
from riverbank.errors import UsageError
from riverbank.text.counts import counted

if TYPE_CHECKING:
    from riverbank.results.reports import AskedQuestion, Coverage, MissedWording

_COLOURS = {"uncovered": "red", "partial": "yellow", "covered": "green"}
_HOW_TO_ASK = (
    "No questions yet. To see what people ask and the documents don't answer, give --questions FILE, with one question "
    "a line or the lines that --log writes. A profile can list them too, as `competency_questions`."
)


@click.command()
@click.option(
    "--questions",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="Add the questions in this file: one a line, or what --log writes. Repeat it for more.",
)
@judged
@click.option("--drop", metavar="QUESTION", multiple=True, help="First drop this stored question, in all its wordings.")
@click.option("--drop-all", is_flag=True, help="First drop all the stored questions.")
@click.option("--unused", is_flag=True, help="Also list a shipped profile's classes and predicates that no fact has.")
@click.option("--missed", is_flag=True, help="List the sentences that gave no fact, grouped by wording.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="The most questions of each level, or wordings, as text.",
)
@reporting
def coverage(
    files: tuple[Path, ...],
    judge: str | None,
    drop: tuple[str, ...],
    drop_all: bool,
    unused: bool,
    missed: bool,
    limit: int,
    as_json: bool,
) -> None:
    """Show what people ask and the documents don't answer, and which concepts are covered."""
    if missed and (files or judge or drop or drop_all or unused):
        raise UsageError("--missed lists sentences, so it goes only with --limit and --json.")
    kb = open_store()
    if missed and as_json:
        write_json({"missed": kb.missed()})
    elif missed:
        _show_missed(kb.missed(), limit)
    else:
        if drop or drop_all:
            click.echo(f"Dropped {counted(kb.drop_questions(None if drop_all else drop), 'wording')}.", err=True)
        found = kb.coverage(files or None, judge=judge, unused=unused)
        if as_json:
            write_json(found)
        else:
            _show_questions(found, limit)
            _show_concepts(found, kb.prefixes())


def _show_questions(found: "Coverage", limit: int) -> None:
    from riverbank.cli.render import show
    from riverbank.results.coverage_text import judged_by, meaning

    if found.asked:
        show((counted(len(found.asked), "question"), "bold"), f", {judged_by(found.asked)}.")
    elif not found.questions:
        show(_HOW_TO_ASK)
    for level, colour in _COLOURS.items():
        if asked := [question for question in found.asked if question.level == level]:
            show((f"\n{level}", f"bold {colour}"), f" ({len(asked)}): {meaning(asked)}")
        for question in asked[:limit]:
            _show_question(question)
        if len(asked) > limit:
            show(f"And {len(asked) - limit:,} more: see --limit or --json.", indent=2)
    in_sparql = [question for question in found.questions if question.level is None]
    unanswered = [question for question in in_sparql if not question.answered]
    if in_sparql:
        show(("\nQuestions with no answer", "bold"), f" ({len(unanswered)} of {len(in_sparql)} in SPARQL)")
    for one in unanswered:
        show(one_line(f"{one.id}: {one.description}" if one.description else one.id), indent=2)


def _show_question(asked: "AskedQuestion") -> None:
    from riverbank.cli.render import show
    from riverbank.results.coverage_text import how_often

    show(one_line(asked.question), (f"  ({how_often(asked)})", "dim"), indent=2)
    if asked.path:
        place = one_line(f"{asked.path}:{asked.line}")
        label = "answer: " if asked.level == "covered" else "nearest: "
        show(label, (place, "cyan"), one_line(f", {asked.owner}") if asked.owner else "", indent=4)


def _show_concepts(found: "Coverage", prefixes: dict[str, str]) -> None:
    from riverbank.cli.render import show
    from riverbank.model.terms import shorten

    if found.concepts:
        show(("\nClasses and predicates", "bold"))
    for level, colour in reversed(_COLOURS.items()):
        if names := [shorten(one.concept, prefixes) for one in found.concepts if one.level == level]:
            show((level, f"bold {colour}"), f" ({len(names)})")
            show(one_line(", ".join(names)), indent=2)


def _show_missed(wordings: list["MissedWording"], limit: int) -> None:
    from riverbank.cli.render import show

    show(f"{counted(sum(len(one.sentences) for one in wordings), 'sentence')} gave no fact.")
    for one in wordings[:limit]:
        advice = f": worth adding to the profile, with range {one.suggested_range}" if one.suggested_range else ""
        advice = ": in the profile, but its subject or value could not be read" if one.in_profile else advice
        show()
        show(
            (one_line(f'"{one.phrase}"' if one.phrase else "Other wordings"), "bold"),
            f" ({len(one.sentences)}){advice}",
        )
        for sentence in one.sentences[:3]:
            show((one_line(f"{sentence.path}:{sentence.line}"), "cyan"), "  ", one_line(sentence.text, 140), indent=2)
    if len(wordings) > limit:
        show(f"\nAnd {counted(len(wordings) - limit, 'more wording')}: see --limit or --json.")
