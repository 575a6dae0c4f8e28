"""Selects the nearest-neighbour pairs worth sending to a model, and finds the likeliest difference in each."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from riverbank.judge.local.features import Features, features_of, possible_contrasts
from riverbank.judge.local.weights import fitted
from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.differences import Contrast
from riverbank.judge.words.judge import suspicion
from riverbank.judge.words.sides import may_be_rivals
from riverbank.model.statements import Difference, Form, Rivalry, ScopedText
from riverbank.text.quantity import Dimension

_SAME_TOPIC = 0.55
# These say too little of what a statement is about to make another one a nearer neighbour.
_NO_TRAITS = {Dimension.NUMBER, Dimension.WEEKDAY, Dimension.DAY_OF_MONTH}
# Two long statements can differ in hundreds of ways.
_MOST_CONTRASTS = 40


class NearPair(NamedTuple):
    """`nearness` is the cosine of their embeddings."""

    one: ScopedText
    other: ScopedText
    nearness: float


class Case(NamedTuple):
    """A pair for a model to judge, with the difference likeliest to be a conflict. `prior` is its log-odds.

    `are_versions` means that both have the same scope in different files, like an old and a new copy of a page.
    """

    one: Analysis
    other: Analysis
    contrast: Contrast
    prior: float
    are_versions: bool

    def rivalry(self, *, is_sure: bool, score: float) -> Rivalry:
        return Rivalry(self.contrast.kind, *self.contrast.spans, is_sure, round(score, 2))


def traits(reading: Analysis) -> int:
    """A bit mask: bit 0 marks a denial, and each higher bit marks a dimension in which the statement has a quantity."""
    dimensions = {one.dimension for one in reading.quantities} - _NO_TRAITS
    denies = any(clause.force.denied for clause in reading.clauses)
    return denies + sum(2 << at for at, one in enumerate(Dimension) if one in dimensions)


def screen(one: Analysis, other: Analysis, nearness: float) -> Case | None:
    """Returns a case if the pair is worth sending to a model."""
    are_versions = one.scope == other.scope and bool(one.scope.text) and nearness >= _SAME_TOPIC
    are_versions &= one.words.form is not Form.ROW
    if one.text == other.text or not (are_versions or may_be_rivals(one, other)):
        return None
    model = fitted().screen
    scored = ((model.score(features), contrast) for contrast, features in described(one, other, nearness))
    prior, contrast = max(scored, key=lambda each: each[0], default=(0.0, None))
    if contrast is None or not (are_versions or prior >= fitted().worth_asking):
        return None
    if (suspected := suspicion(one, other)) and suspected.kind is Difference.WORDING:
        contrast = contrast._replace(kind=suspected.kind, spans=(suspected.one, suspected.other))
        return Case(one, other, contrast, prior, are_versions=True)
    return Case(one, other, contrast, prior, are_versions)


def described(one: Analysis, other: Analysis, nearness: float) -> Iterator[tuple[Contrast, Features]]:
    """Yields each difference with its features, unless the scopes show that the two are about different things."""
    for contrast in islice(possible_contrasts(one, other), _MOST_CONTRASTS):
        if features := features_of(one, other, contrast):
            yield contrast, features | {"nearness": 5 * nearness, f"{contrast.kind}: nearness": 5 * nearness - 3}
