"""Suspects a conflict where two statements differ in a value and share most of their other words.

That proves nothing: frames.py finds the conflicts that words can prove. Only the two statements are read, so a pair's
outcome never depends on what else is in the store.
"""

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.changes import change_between
from riverbank.judge.words.clause import Frame
from riverbank.judge.words.copies import changed_copy
from riverbank.judge.words.differences import Contrast, contrasts
from riverbank.judge.words.frames import claim_frames, clash, is_proved
from riverbank.judge.words.scopes import Overlap, overlap
from riverbank.judge.words.sides import are_about_others, may_be_rivals, sides
from riverbank.model.statements import Difference, Form, Rivalry

# The least weight of the terms that two clauses share, and the least part of the shorter one's terms that those are.
_SHARED, _MOST = 1.9, 0.6
# A denial says nothing against what it lacks a word of: "not on Fridays" allows Mondays.
_OF_A_DENIAL = 0.75
_ALIKE = 0.8
# Scores rank the suspected. The same words come first, and a pair counts for less where its scopes differ.
_SAME_WORDS, _SHARED_WORDS, _IN_OTHER_SCOPES = 0.95, 0.85, 0.85


def suspicion(left: Analysis, right: Analysis) -> Rivalry | None:
    if Form.FIELD in (left.words.form, right.words.form) or left.text == right.text:
        return None
    found = None if overlap(left, right) is Overlap.APART else _difference(left, right)
    return None if found and is_proved(left, right) else found


def _difference(left: Analysis, right: Analysis) -> Rivalry | None:
    if found := changed_copy(left, right) or change_between(left, right):
        return found
    if not may_be_rivals(left, right):
        return None
    found = _in_the_same_words(left, right)
    weighed = (_weigh(left, right, contrast) for contrast in contrasts(left, right, shared=2))
    return found or max(filter(None, weighed), key=lambda rivalry: rivalry.score, default=None)


def _in_the_same_words(left: Analysis, right: Analysis) -> Rivalry | None:
    """Two statements that would have one frame, but for their scopes."""
    theirs: dict[int | None, Frame] = {frame.wording: frame for frame in claim_frames(right).values() if frame.wording}
    for frame in (frame for frame in claim_frames(left).values() if frame.wording in theirs):
        if found := clash(left, right, frame, theirs[frame.wording]):
            return _scored(found, _SAME_WORDS, overlap(left, right, are_alike=True))
    return None


def _weigh(left: Analysis, right: Analysis, contrast: Contrast) -> Rivalry | None:
    both = ours, theirs = sides(left, right, contrast)
    least, most = sorted((ours.share, theirs.share))
    if min(ours.shared, theirs.shared) < _SHARED or most < _MOST or are_about_others(ours, theirs):
        return None
    if all(side.lacks(side.clause.subject) for side in both):
        return None
    if contrast.kind is Difference.NAME and not all(side.clause.is_exclusive for side in both):
        return None
    if contrast.kind is not Difference.QUANTITY and any(
        side.clause.force.denied and side.share < _OF_A_DENIAL for side in both
    ):
        return None
    conditions_met = min(side.conditions_met for side in both)
    score = _SHARED_WORDS * (least + most) / 2 * (3 + conditions_met) / 4
    scope = overlap(left, right, are_alike=least > _ALIKE, lean=all(side.clause.leans for side in both))
    return _scored(Rivalry(contrast.kind, *contrast.spans, is_sure=False, score=0), score, scope)


def _scored(rivalry: Rivalry, score: float, scope: Overlap) -> Rivalry | None:
    if scope is Overlap.APART:
        return None
    score *= 1 if scope is Overlap.SHARED else _IN_OTHER_SCOPES
    return rivalry._replace(is_sure=False, score=round(score, 2), needs_distance=True)
