"""Finds the words by which a sentence presents a value as a change, such as "now" in "The limit is now 20"."""

import re

from riverbank.model.document import Span
from riverbank.text.words import recency

_PERFECT = r"(?:has|have|was|were|we)(?: \w+ly)?(?: been)?"
_CHANGED_TO = rf"(?:{'|'.join(sorted(recency.CHANGED_TO))})(?: from(?: \S+){{1,4}}?)? to"
_REPLACED_BY = rf"(?:{'|'.join(sorted(recency.REPLACED_BY))}) (?:by|with)"
_CUE = re.compile(rf"\b(?:now(?= )|no longer(?! than)|{_PERFECT} (?:{_CHANGED_TO}|{_REPLACED_BY}))\b", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_CLAUSE_END = re.compile(r"[,;:.!?|)]\s")
# A cue that is further from the value is likelier to be about something else.
_MOST_WORDS_BETWEEN = 4


def change_cue(text: str, value: Span) -> str | None:
    """The cue that leads up to the value, or is part of it."""
    for cue in _CUE.finditer(text):
        between = text[cue.end() : value.start]
        is_near = len(_WORD.findall(between)) <= _MOST_WORDS_BETWEEN and not _CLAUSE_END.search(between)
        if is_near and cue.end() <= value.end and _is_news(cue):
            return cue[0]
    return None


def _is_news(cue: re.Match[str]) -> bool:
    before = _WORD.findall(_CLAUSE_END.split(cue.string[: cue.start()])[-1].lower())
    if not recency.SUBORDINATING.isdisjoint(before):
        return False
    # "Now run the installer" is the next step.
    return cue[0].lower() != "now" or (bool(before) and recency.NOT_NEWS.isdisjoint(before[-3:]))
