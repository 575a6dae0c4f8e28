"""Answers and checks as people read them in a terminal."""

from collections import Counter
from collections.abc import Sequence

from riverbank.cli.render import show, show_table, status_text
from riverbank.cli.render_reasons import show_claim
from riverbank.cli.terminal import one_line, printable
from riverbank.results.grades import Answer, Check

_MOST_FACTS = 4
_COLOURS = {
    **dict.fromkeys(("KNOWN", "DECODED", "DECODED_UNARTICULATED", "VERIFIED", "EVIDENCED", "INFERRED"), "bold green"),
    **dict.fromkeys(("UNKNOWN", "CONTRADICTED"), "bold red"),
}


_MEANINGS = {
    "KNOWN": "The documents give this answer, and no conflict over it is open.",
    "UNCERTAIN": "The documents may answer this, but read the source before you rely on it.",
    "UNKNOWN": "No answer that the documents support was found.",
}


def _show_state(found: Answer | Check, more: str) -> None:
    state = found.epistemic_state
    clearance = f" · {found.normative_clearance} {found.normative_detail}".rstrip()
    show(
        (state, _COLOURS.get(state, "bold yellow")),
        (more, "dim"),
        (clearance, "dim" if "CLEARED" in clearance else "red"),
    )


def show_answer(answer: Answer) -> None:
    # The state comes first and the answer is indented, so that no model's words can pass for it.
    # The score is that of the quoted claims, which says nothing of whether they answer unless the answer is KNOWN.
    confidence = f" · confidence {answer.confidence_score:.2f}" if answer.epistemic_state == "KNOWN" else ""
    _show_state(answer, f"{confidence} · {one_line(answer.model or 'with no model')} · judged by {answer.judge}")
    show((_MEANINGS[answer.epistemic_state], "dim"))
    show()
    for line in answer.answer.splitlines():
        show(printable(line), indent=2)
    info = answer.validation_info
    cited = {number for sentence in info["sentences"] for number in sentence["citations"]}
    if cited or info["failures"] or info["warnings"]:
        show()
    for one in (one for one in answer.context.citations if one.number in cited):
        quote = f"  “{one_line(one.text, 160)}”" if one.kind == "fact" and one.text else ""
        show(f"[{one.number}] ", (one_line(f"{one.path}:{one.line}"), "cyan"), (quote, "italic"))
    for label, colour, problems in (("Failure", "red", info["failures"]), ("Warning", "yellow", info["warnings"])):
        for problem in problems:
            show((f"{label} ({problem['kind']})", colour), f": {one_line(problem['detail'])}" * bool(problem["detail"]))


def show_checks(checks: Sequence[Check]) -> None:
    for number, found in enumerate(checks):
        if number:
            show()
        _show_state(found, f" · {found.stage} · judged by {found.judge}")
        show((f"“{one_line(found.claim, 300)}”", "bold"), indent=2)
        for reading in found.read_as:
            show((one_line(f"read as: {reading}", 300), "dim"), indent=2)
        show(one_line(found.detail), indent=2)
        if found.differs:
            ours, theirs = (f"“{one_line(one, 120)}”" if one else "nothing" for one in found.differs)
            show(f"The claim has {ours} where the statement has {theirs}.", indent=2)
        for fact in found.facts[:_MOST_FACTS]:
            show()
            show_claim(fact, indent=2)
        if found.trace:
            show((one_line(f"trace {found.trace}"), "dim"), indent=2)
        if found.history and len(checks) == 1:
            show()
            rows = ((one.at, status_text(one.to_status), one.cause, one_line(one.actor)) for one in found.history)
            show_table(rows, indent=2)
    if len(checks) > 1:
        show()
        show(
            ", ".join(
                f"{times} {state}" for state, times in Counter(one.epistemic_state for one in checks).most_common()
            )
        )
