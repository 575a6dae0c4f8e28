"""Builds the premises and hypotheses that a natural language inference model is given for two statements.

Each statement is rewritten with the other's value, or without its negation. If the other then entails it, the two are
about the same thing, so their difference is a conflict.
"""

from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.differences import Contrast
from riverbank.judge.words.scopes import is_only_a_genre
from riverbank.model.document import Span
from riverbank.model.statements import CELL_BREAK, Difference, Form
from riverbank.text.words import grammar, stance

_AFFIRMED = {
    **dict.fromkeys(grammar.NEGATIONS, ""),
    **{"nobody": "somebody", "nothing": "something", "none": "some", "optional": "required"},
    **{word: "allowed" for word, (modality, denied) in stance.DUTY_WORDS.items() if denied and modality != "may"},
    **{word: "allows" for word, (_, denied) in stance.DUTY_VERBS.items() if denied},
    **stance.NEGATED_WORDS,
}
_Edit = tuple[Span, str]


class EntailmentQuestion(NamedTuple):
    premise: str
    hypothesis: str


def as_written(one: Analysis, other: Analysis, contrast: Contrast) -> list[EntailmentQuestion]:
    """Questions that test whether each statement contradicts the other's clause. The shorter hypothesis is first."""
    return _in_order(
        EntailmentQuestion(_premise(one), _hypothesis(other, contrast.other)),
        EntailmentQuestion(_premise(other), _hypothesis(one, contrast.one)),
    )


def substituted(one: Analysis, other: Analysis, contrast: Contrast) -> list[EntailmentQuestion]:
    """Questions that test entailment both ways with the difference removed. Empty if only the wording differs."""
    if contrast.kind is Difference.WORDING:
        return []
    ours, theirs = contrast.spans
    if contrast.kind in (Difference.QUANTITY, Difference.NAME):
        return _in_order(
            EntailmentQuestion(_premise(one), _hypothesis(other, contrast.other, (theirs, one.text[slice(*ours)]))),
            EntailmentQuestion(_premise(other), _hypothesis(one, contrast.one, (ours, other.text[slice(*theirs)]))),
        )
    mine, yours = _affirming(contrast.one), _affirming(contrast.other)
    return _in_order(
        EntailmentQuestion(_premise(one, *mine), _hypothesis(other, contrast.other, *yours)),
        EntailmentQuestion(_premise(other, *yours), _hypothesis(one, contrast.one, *mine)),
    )


def _in_order(*questions: EntailmentQuestion) -> list[EntailmentQuestion]:
    return sorted(questions, key=lambda one: (len(one.hypothesis), one))


def _affirming(clause: Clause) -> list[_Edit]:
    """The edits that remove the clause's negation, and expand the "ca" of "can't" and the "wo" of "won't"."""
    cues = [cue for cue in clause.force.cues if cue.word in _AFFIRMED] if clause.force.denied else []
    edits = [(Span(cue.start, cue.end), _AFFIRMED[cue.word]) for cue in cues]
    starts = {cue.start for cue in cues}
    return edits + [(Span(one.start, one.end), one.word) for one in clause.tokens if one.end in starts and one.word]


def _premise(reading: Analysis, *edits: _Edit) -> str:
    return _under(_labels(reading)[-2:], _edited(reading, Span(0, len(reading.text)), edits))


def _hypothesis(reading: Analysis, clause: Clause, *edits: _Edit) -> str:
    """Uses the clause alone as the hypothesis, unless it depends on the other clauses or on a condition."""
    span = Span(0, len(reading.text))
    is_inside = all(clause.span.start <= start and end <= clause.span.end for (start, end), _ in edits)
    if len(reading.clauses) > 1 and is_inside and not (clause.leans or clause.conditions or clause.is_labelled):
        span = clause.span
    return _under(_labels(reading)[-1:] * (clause.leans or clause.is_vague), _edited(reading, span, edits))


def _labels(reading: Analysis) -> list[str]:
    scope = reading.scope
    return [one for one in (scope.title, *scope.headings, *scope.lead_ins) if not is_only_a_genre(one)]


def _under(labels: list[str], text: str) -> str:
    return ": ".join((*(one.rstrip(":. ") for one in labels), text)).replace("`", "")


def _edited(reading: Analysis, span: Span, edits: tuple[_Edit, ...]) -> str:
    text = reading.text[: span.end]
    for (start, end), words in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    text = text[span.start :]
    if reading.words.form is Form.ROW:
        headers = dict(enumerate(reading.scope.columns.split(CELL_BREAK)))
        cells = ((headers.get(at), cell) for at, cell in enumerate(text.split(CELL_BREAK)))
        text = "; ".join(f"{header}: {cell}" if header else cell for header, cell in cells if cell)
    return " ".join(text.split())
