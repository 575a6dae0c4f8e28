"""Decides which judge's word counts, where several report one pair of statements."""

from collections.abc import Sequence
from typing import NamedTuple

from riverbank.model.statements import JudgeName, Rivalry

# Stands for the judge of a pair that only a verdict has opened.
REVIEWER = "reviewer"


class Finding(NamedTuple):
    """With `overrules`, the words prove a conflict and the LLM did not uphold it, so it is suspected."""

    rivalry: Rivalry
    judge: str
    overrules: bool = False


def decide(reports: Sequence[Finding]) -> Finding:
    """An LLM that has seen both sections has the last word. Otherwise the surest report counts, then the words'."""
    best = max(reports, key=lambda report: (report.rivalry.is_sure, report.judge == JudgeName.WORDS))
    if challenged := next((report for report in reports if report.rivalry.opinion), None):
        return challenged._replace(overrules=best.rivalry.is_sure and not challenged.rivalry.is_sure)
    if best.rivalry.is_sure:
        return best
    return max(reports, key=lambda report: report.rivalry.score)
