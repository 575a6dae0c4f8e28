"""Explanations, proofs and conflicts as people read them in a terminal."""

from collections.abc import Sequence
from itertools import pairwise

from riverbank.cli.render import place_of, show, show_table, status_text
from riverbank.cli.terminal import one_line, printable
from riverbank.results.knowledge import Argument, Conflict, Departure, Evidence, Explanation, Fact, Step
from riverbank.text.counts import counted

_MOST_QUOTES, _MOST_POSITIONS = 3, 50
_DEEPEST_INDENT = 40


def show_claim(
    fact: Fact,
    indent: int = 0,
    most_quotes: int | None = _MOST_QUOTES,
    strength: float | None = None,
    marked: tuple[int, int] | None = None,
) -> None:
    """`marked` is where the words that differ from a rival's are in its text."""
    figures = f" · confidence {fact.confidence:.2f}{'' if strength is None else f' · strength {strength:.2f}'}"
    if marked:
        before, words, after = (printable(fact.text[start:end]) for start, end in pairwise((0, *marked, None)))
        show(before, (f"«{words}»", "bold red"), after, indent=indent)
    else:
        show((one_line(fact.text, 400), "bold"), indent=indent)
    if fact.scope:
        show((f"under {one_line(fact.scope, 300)}", "dim"), indent=indent)
    show(status_text(fact.status), (f"{figures} · id {fact.id}", "dim"), indent=indent)
    for piece in fact.evidence[:most_quotes]:
        _show_quote(piece, indent + 2, is_shown=fact.kind == "fact")
    if most_quotes and len(fact.evidence) > most_quotes:
        show((f"and {len(fact.evidence) - most_quotes} more: riverbank explain {fact.id}", "dim"), indent=indent + 2)


def _show_quote(piece: Evidence, indent: int, *, is_shown: bool) -> None:
    """A statement's words are its quote, and are not shown again."""
    quote = f"  “{one_line(piece.quote, 400)}”" * is_shown
    place = f"{piece.path}:{piece.line}" + f" (page {piece.page})" * bool(piece.page)
    show((one_line(place), "cyan"), (quote, "italic"), indent=indent)
    if piece.model or piece.attribution != "sourced":
        stated = (piece.model or piece.extractor, piece.attribution, piece.level, piece.basis, piece.reasoning)
        show((one_line(" · ".join(filter(None, stated))), "dim"), indent=indent)
    standing = None if piece.standing == "current" else piece.standing
    edition = piece.edition and f"edition {piece.edition}"
    if details := " · ".join(
        filter(None, (standing, edition, piece.owner, piece.date, "stale" * piece.stale, piece.url))
    ):
        show((one_line(details), "dim"), indent=indent)


def _show_proof(root: Fact, proof: Sequence[Step], indent: int) -> None:
    """A premise that is used twice is proved once."""
    unshown = {step.fact: step for step in proof}
    due = [(root, 0)]
    while due:
        fact, depth = due.pop()
        margin = min(indent + 2 * depth, _DEEPEST_INDENT)
        if depth:
            show(
                "← ", one_line(fact.text, 200), "  ", status_text(fact.status), "  ", place_of(fact), indent=margin - 2
            )
        if step := unshown.pop(fact.id, None):
            show((one_line(f"by {step.rule}"), "blue"), indent=margin)
            due += [(premise, depth + 1) for premise in reversed(step.premises)]


def _show_objection(argument: Argument, indent: int) -> None:
    show((one_line(f"Objection by {argument.by}:"), "red"), " ", one_line(argument.objection), indent=indent)
    if argument.rebuttal:
        show(
            (one_line(f"Rebuttal by {argument.rebutted_by or argument.by}:"), "green"),
            " ",
            one_line(argument.rebuttal),
            indent=indent,
        )


def show_conflict(conflict: Conflict) -> None:
    is_open = conflict.kind != "suspected"
    label = ("Conflict: ", "bold red") if is_open else ("Suspected: ", "bold yellow")
    show(label, one_line(conflict.question or conflict.reason))
    if conflict.aliases:
        show((one_line(f"It rests on taking {' and '.join(conflict.aliases)} for one thing."), "dim"), indent=2)
    marks = dict(zip((claim.iri for claim in conflict.claims), conflict.spans, strict=False))
    is_grouped = conflict.question is not None or len(conflict.positions) < len(conflict.claims)
    for position in conflict.positions[:_MOST_POSITIONS]:
        if is_grouped:
            show()
            show((one_line(position.value, 200), "bold magenta"), indent=2)
        for claim in position.claims:
            _show_side(conflict, claim, marks.get(claim.iri), is_grouped=is_grouped)
    if more := len(conflict.positions[_MOST_POSITIONS:]):
        show((f"\nand {counted(more, 'more position')}, which --json lists", "dim"), indent=2)
    for fact in conflict.disputed_facts:
        show()
        show(("Disputed with it: ", "dim"), one_line(fact.text, 200), (f"  {fact.id}", "dim"), indent=2)
    show()
    if conflict.model:
        _show_opinion(conflict)
    places = ", ".join(f"{piece.path}:{piece.line}" for piece in conflict.to_correct[:10])
    ending = f"To end it, correct {counted(len(conflict.to_correct), 'fragment')} ({places}), or run one of:"
    show(one_line(ending) if is_open else "To decide, run one of:", indent=2)
    for command in conflict.resolution.split(" or "):
        show(command, indent=4)
    if is_open:
        advice = "If no side is right, run `riverbank review correct`. Then `riverbank fixes` lists the pages to mend."
        show((advice, "dim"), indent=2)
    if newer := conflict.newer:
        place = place_of(next(claim for claim in conflict.claims if claim.id == newer.claim))
        show(("Looks newer: ", "bold"), f"{newer.claim}, at ", place, ". ", one_line(newer.reason), indent=2)


def _show_side(conflict: Conflict, claim: Fact, marked: tuple[int, int] | None, *, is_grouped: bool) -> None:
    own, indent = [argument for argument in conflict.arguments if argument.claim == claim.id], 4 if is_grouped else 2
    if not is_grouped:
        show()
    strength = next((argument.strength for argument in own if argument.kind == conflict.kind), None)
    show_claim(claim, indent, None if claim.kind == "statement" else _MOST_QUOTES, strength, marked)
    _show_proof(claim, conflict.proof, indent + 2)
    for argument in (argument for argument in own if argument.by):
        _show_objection(argument, indent + 2)


def _show_opinion(conflict: Conflict) -> None:
    edit = conflict.edit and f"{conflict.edit.path}:{conflict.edit.line} to “{conflict.edit.new}”"
    rows = {
        "Reason": conflict.reason,
        "Could both hold?": conflict.reconciliation,
        "No, because": conflict.why_it_fails,
        "Smallest edit": edit,
        "Judged by": conflict.model,
    }
    show_table([(name, one_line(text)) for name, text in rows.items() if text], indent=2)
    show()


def show_departure(departure: Departure) -> None:
    show(("\nDeparture: ", "bold yellow"), "what is so is not what ought to be.")
    for fact in (departure.fact, departure.norm):
        show()
        show_claim(fact, indent=2)


def show_explanation(found: Explanation) -> None:
    show_claim(found, most_quotes=None)
    _show_proof(found, found.proof, indent=2)
    for argument in (one for one in found.arguments if one.by):
        _show_objection(argument, indent=2)
    if found.former_evidence:
        show(("\nFormer evidence", "bold"))
    for old in found.former_evidence:
        show((one_line(f"{old.path}:{old.line}"), "cyan"), (f"  “{one_line(old.quote, 400)}”", "italic"), indent=2)
        details = (f"from {old.since} until {old.until}", old.commit and f"commit {old.commit[:10]}", old.url)
        show((one_line(" · ".join(filter(None, details))), "dim"), indent=2)
    if found.assumptions:
        show(("\nAssumptions", "bold"))
        show_table(((one_line(one.id), one.status, one_line(one.text)) for one in found.assumptions), indent=2)
    if found.verdicts:
        show(("\nVerdicts", "bold"))
    for verdict in found.verdicts:
        note = f": {verdict.note}" if verdict.note else ""
        undone = f" (undone by {verdict.undone_by} at {verdict.undone_at})" if verdict.undone_at else ""
        done = "rebutted" if verdict.kind == "rebut" else f"{verdict.kind}ed"
        show(one_line(f"{verdict.at} {done} by {verdict.by}{note}{undone} [verdict {verdict.id}]"), indent=2)
    show(("\nHistory", "bold"))
    show_table(
        ((one.at, status_text(one.to_status), one.cause, one_line(one.actor)) for one in found.history), indent=2
    )
    for conflict in found.conflicts:
        show()
        show_conflict(conflict)
    for departure in found.departures:
        show_departure(departure)
