"""The judge of `compile --semantic`, for statements that are near in meaning.

The words say which pairs are worth a model's time, and what to ask of each. A small entailment model goes first, and a
larger one hears only what that one takes for a contradiction. All scores are logits.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from riverbank.compare import words
from riverbank.compare.copies import differing_words
from riverbank.compare.differences import contrasts
from riverbank.compare.reading import Reading, read
from riverbank.compare.scopes import Overlap, overlap
from riverbank.compare.substitution import Mismatch, differing_values, fit, in_words, substituted
from riverbank.model.statements import Difference, Form, Rivalry, ScopedText
from riverbank.model.terms import digest
from riverbank.text.quantities import Dimension
from riverbank.text.words.comparing import INCLUSIVE

# Saved embeddings and judgements are keyed by this, so raise it with any change to what is asked or concluded.
VERSION = 1
SMALL, LARGE = "cross-encoder/nli-deberta-v3-xsmall", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

_WORTH_A_HEARING, _LIKELY, _CERTAIN = 2.0, 3.0, 5.0
_ENTAILED, _NOT_EXCLUDED = 1.5, -1.5
# The least nearness and fit for a pair to be asked about, and for it to be sure.
_TO_ASK = {
    Difference.QUANTITY: (0.4, 0.3),
    Difference.NAME: (0.58, 0.45),
    Difference.NEGATION: (0.63, 0.5),
    Difference.PERMISSION: (0.6, 0.5),
    Difference.WORDING: (0.77, 0.33),
}
_SURE_FIT = {Difference.QUANTITY: 0.3, Difference.NEGATION: 0.55, Difference.PERMISSION: 0.5, Difference.WORDING: 0.65}
_SAME_TOPIC, _CLOSE, _NEARLY_THE_SAME = 0.55, 0.6, 0.8


class Neighbours(NamedTuple):
    """`nearness` is the cosine of their embeddings."""

    one: ScopedText
    other: ScopedText
    nearness: float


class Case(NamedTuple):
    """A pair for a model. Two that `are_versions` have one scope in different files, as an old and a new copy do."""

    one: Reading
    other: Reading
    mismatch: Mismatch
    can_be_sure: bool
    are_versions: bool

    def rivalry(self, *, is_sure: bool, score: float) -> Rivalry:
        return Rivalry(self.mismatch.kind, *self.mismatch.spans, is_sure and self.can_be_sure, round(score, 2))


class Judge(ABC):
    """`label` is shown to the user. What a judge finds is saved under its `settings`."""

    label: str
    settings: str

    def judge(self, pairs: Sequence[Neighbours]) -> Iterator[tuple[int, Rivalry | None]]:
        """Each outcome with its pair's index, as soon as it is known."""
        cases: dict[int, Case] = {}
        for at, pair in enumerate(pairs):
            one, other = read(pair.one), read(pair.other)
            found = words.judge(one, other)
            if not (found and found.is_sure) and (case := _case(one, other, pair.nearness, found)):
                cases[at] = case
            else:
                yield at, found if found and found.is_sure else None
        places = list(cases)
        for at, found in self.hear(list(cases.values())) if cases else ():
            yield places[at], found

    @abstractmethod
    def hear(self, cases: Sequence[Case]) -> Iterator[tuple[int, Rivalry | None]]: ...

    def load(self) -> None:  # noqa: B027
        """Raises ModelError if it can be told beforehand that the judge won't work."""

    def close(self) -> None:  # noqa: B027
        """Ends its connections."""


def traits(reading: Reading) -> int:
    """A bit for a denial, and then one for each dimension in which it has a quantity."""
    dimensions = {one.dimension for one in reading.quantities} - {Dimension.NUMBER}
    denies = any(clause.force.denied for clause in reading.clauses)
    return denies + sum(2 << at for at, one in enumerate(Dimension) if one in dimensions)


def _case(one: Reading, other: Reading, nearness: float, suspicion: Rivalry | None) -> Case | None:
    if not (one.clauses and other.clauses) or one.text == other.text:
        return None
    are_versions = one.scope == other.scope and bool(one.scope.text) and nearness >= _SAME_TOPIC
    are_versions &= one.words.form is not Form.ROW
    may_be_rivals = words.may_be_rivals(one, other)
    if not (may_be_rivals or are_versions):
        return None
    if not are_versions and all(ours.identifiers - theirs.all_terms for ours, theirs in ((one, other), (other, one))):
        return None  # two settings, which look alike to a model
    if suspicion and suspicion.kind is Difference.WORDING:  # a copy with one word changed
        return Case(one, other, Mismatch(suspicion.kind, (suspicion.one, suspicion.other), 1), True, True)
    are_labels = all(side.clauses[0].is_labelled and side.clauses[0].leans for side in (one, other))
    mismatch, scope = _mismatch(one, other), overlap(one, other, lean=are_labels)
    least_nearness, least_fit = _TO_ASK[mismatch.kind]
    # Either can make up for some lack of the other.
    is_near = min(nearness - least_nearness + (mismatch.fit - least_fit) / 6, nearness - least_nearness + 0.05) >= 0
    is_near &= mismatch.fit >= least_fit or mismatch.kind is Difference.QUANTITY
    if mismatch.kind is Difference.WORDING:
        are_present = all(any(each.verbs and not each.is_past for each in side.clauses) for side in (one, other))
        is_near &= are_present and scope is Overlap.SHARED
    elif mismatch.kind in (Difference.NEGATION, Difference.PERMISSION) and nearness >= _NEARLY_THE_SAME:
        # A denial of the very same words is seldom about another thing, whatever page it is on.
        is_across_pages = one.scope.title != other.scope.title and not set(one.scope.headings) & set(
            other.scope.headings
        )
        scope = Overlap.SHARED if is_across_pages and mismatch.fit >= _NEARLY_THE_SAME else scope
    if not (are_versions or (is_near and scope is not Overlap.APART)):
        return None
    is_close = is_near and mismatch.fit >= _SURE_FIT.get(mismatch.kind, 0) and scope is Overlap.SHARED
    if mismatch.kind is Difference.QUANTITY:  # substitution tells better than scopes and shared words do
        is_close = is_near and (mismatch.fit >= _SURE_FIT[mismatch.kind] or nearness >= _CLOSE)
    if mismatch.kind is Difference.WORDING and all(
        not INCLUSIVE.isdisjoint(side.clauses[0].words) for side in (one, other)
    ):
        return None  # a model takes "supports A" to contradict "supports B"
    if mismatch.kind is Difference.WORDING and traits(one) & 1 != traits(other) & 1:
        is_close = False  # the words have found that the denial is of something else
    return Case(one, other, mismatch, may_be_rivals and is_close, are_versions)


def _mismatch(one: Reading, other: Reading) -> Mismatch:
    found = list(differing_values(one, other)) + [
        Mismatch(each.kind, each.spans, fit(one, each.one, other, each.other))
        for each in contrasts(one, other)
        if each.kind in (Difference.NEGATION, Difference.PERMISSION) and _may_deny(*words.sides(one, other, each))
    ]
    if found:
        return max(found, key=lambda each: (each.kind is Difference.QUANTITY, each.fit))
    best = max(fit(one, ours, other, theirs) for ours, theirs in product(one.clauses, other.clauses))
    return Mismatch(Difference.WORDING, differing_words(one.text, other.text), best)


def _may_deny(mine: words.Side, yours: words.Side) -> bool:
    """An entailment model takes nearly any "not" for a contradiction, so the words have to allow for one."""
    denial, stated = (mine, yours) if mine.clause.force.denied else (yours, mine)
    says_too_little = stated.clause.is_instruction and not (denial.clause.is_instruction and denial.share > 0.7)
    says_too_little |= stated.clause.is_vague and stated.reading.words.form is Form.SENTENCE
    has_a_verb = bool(denial.clause.verbs) or denial.reading.words.form is not Form.SENTENCE
    return has_a_verb and not says_too_little and denial.share > 0.35 and not words.are_about_others(mine, yours)


# A hearing yields a model's name, a premise and a hypothesis, and is sent the logits of entailment and contradiction.
_Hearing = Generator[tuple[str, str, str], tuple[float, float], Rivalry | None]


class EntailmentJudge(Judge):
    label = "local models"
    settings = digest(VERSION, SMALL, LARGE)

    def load(self) -> None:
        from riverbank.semantic.encoders import entailer

        entailer(SMALL), entailer(LARGE)

    def hear(self, cases: Sequence[Case]) -> Iterator[tuple[int, Rivalry | None]]:
        """All the hearings go on side by side, so that each model gets its questions in batches of like length."""
        from riverbank.semantic.encoders import entailer

        hearings = list(map(_hearing, cases))
        asked = {at: next(hearing) for at, hearing in enumerate(hearings)}
        while asked:
            model = SMALL if any(one[0] == SMALL for one in asked.values()) else LARGE
            turn = sorted((at for at in asked if asked[at][0] == model), key=lambda at: len("".join(asked[at])))
            for at, answer in zip(turn, entailer(model).judge([asked[at][1:] for at in turn]), strict=True):
                try:
                    asked[at] = hearings[at].send(answer)
                except StopIteration as end:
                    del asked[at]
                    yield at, end.value


def _hearing(case: Case) -> _Hearing:
    kind = case.mismatch.kind
    shorter, longer = sorted((in_words(case.one), in_words(case.other)), key=lambda text: (len(text), text))
    if kind is Difference.QUANTITY:  # the values are known to exclude each other
        entailment = yield from _with_values_swapped(case)
        if entailment >= _NOT_EXCLUDED:
            return case.rivalry(is_sure=entailment >= _ENTAILED, score=0.7 + entailment / 20)
        if not case.are_versions:
            return None
    elif not case.are_versions and (yield SMALL, longer, shorter)[1] < _WORTH_A_HEARING:
        return None
    forth = (yield LARGE, longer, shorter)[1]
    if forth < _LIKELY and not case.are_versions:
        return None
    least, most = sorted((forth, (yield LARGE, shorter, longer)[1]))
    if (most < 0) if case.are_versions else (least < _LIKELY):
        return None
    is_sure = least >= (_LIKELY if case.mismatch.fit == 1 else _CERTAIN) and kind is not Difference.QUANTITY
    if kind is Difference.NAME and is_sure:
        is_sure = (yield from _with_values_swapped(case)) >= _NOT_EXCLUDED
    return case.rivalry(is_sure=is_sure, score=0.3 + (least + most) / 40 + case.mismatch.fit / 5)


def _with_values_swapped(case: Case) -> Generator[tuple[str, str, str], tuple[float, float], float]:
    scores = []
    for premise, hypothesis in substituted(case.one, case.other, case.mismatch):
        scores.append((yield LARGE, premise, hypothesis)[0])
        if scores[-1] >= _ENTAILED:
            break
    return max(scores)
