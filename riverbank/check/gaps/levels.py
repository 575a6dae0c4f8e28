"""Decides how far the documents answer a question, from the context that `rag_context` would give for it."""

from typing import NamedTuple

from riverbank.defaults import MAX_TOKENS
from riverbank.judge.interface import Judge
from riverbank.judge.judges import LocalJudge, WordsJudge
from riverbank.model.statements import JudgeName
from riverbank.read.coverage import plain_questions
from riverbank.read.reader import Reader
from riverbank.results.contexts import Citation, Context
from riverbank.results.reports import CoverageLevel, Finding
from riverbank.retrieve.context import make_context
from riverbank.text.secrets.masking import mask

_LEVELS: dict[str, CoverageLevel] = {"KNOWN": "covered", "UNCERTAIN": "partial", "UNKNOWN": "uncovered"}


class Judged(NamedTuple):
    level: CoverageLevel
    judge: JudgeName
    path: str | None = None
    line: int | None = None
    owner: str | None = None


def judge_question(reader: Reader, judge: Judge, question: str) -> Judged:
    focused, text = reader.focused_on(question, None)
    made = make_context(focused, judge, text, MAX_TOKENS)
    if made.withholds_an_answer:
        return Judged("partial", judge.name)
    level, nearest = _LEVELS[made.context.epistemic_state], _nearest(made.context)
    return (
        Judged(level, judge.name, nearest.path, nearest.line, nearest.owner) if nearest else Judged(level, judge.name)
    )


def _nearest(context: Context) -> Citation | None:
    """The citation of the first answer, else of the first text that may answer, else the first of all."""
    answering = (citation for answer in context.answers for citation in context.citations if answer in citation.facts)
    possible = (
        citation for number in context.may_answer for citation in context.citations if citation.number == number
    )
    return next(iter((*answering, *possible, *context.citations)), None)


def unanswered(reader: Reader) -> list[Finding]:
    """Lint's findings for the competency questions in plain words. One that may have an answer is no finding."""
    findings = []
    for question in plain_questions(reader):
        judge = LocalJudge() if reader.is_semantic else WordsJudge()
        if judge_question(reader, judge, question.text).level == "uncovered":
            message = f"The {judge.name} judge finds no answer to the question “{mask(question.text)}”"
            findings.append(Finding("question", "warning", message, question.path, question.line))
    return findings
