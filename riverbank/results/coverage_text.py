"""Puts the levels of asked questions into words, for the command line, the web app and the report."""

from collections.abc import Sequence

from riverbank.model.statements import JudgeName
from riverbank.results.reports import AskedQuestion
from riverbank.text.counts import counted

_MEANINGS = {
    "uncovered": "No answer was found. A page may still give one in other words.",
    "partial": "A page comes near, and may answer in full, in part or not at all, or its answer is in doubt.",
    "covered": "The judge found the answer.",
}
_SELDOM_SURE = "Only the llm judge is often sure, so most questions land here whether or not they are answered."


def meaning(asked: Sequence[AskedQuestion]) -> str:
    """What the level of these questions means. They all have the same one."""
    level = asked[0].level
    is_unsure = level == "partial" and any(question.judge is not JudgeName.LLM for question in asked)
    return f"{_MEANINGS[level]} {_SELDOM_SURE}" if is_unsure else _MEANINGS[level]


def judged_by(asked: Sequence[AskedQuestion]) -> str:
    judges = sorted({str(question.judge) for question in asked})
    return f"judged by the {' and '.join(judges)} judge{'s' if len(judges) > 1 else ''}"


def how_often(asked: AskedQuestion) -> str:
    parts = [f"asked {counted(asked.times, 'time')}"] if asked.times else []
    if len(asked.wordings) > 1:
        parts.append(f"in {len(asked.wordings):,} wordings")
    if asked.in_profile:
        parts.append("in the profile")
    return ", ".join(parts)
