"""Selects the nearest-neighbour pairs worth sending to a model, and finds the likeliest difference in each."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from riverbank.compare import word_judge
from riverbank.compare.analysis import Analysis, analyse
from riverbank.compare.differences import Contrast
from riverbank.compare.features import Features, features_of, possible_contrasts
from riverbank.compare.weights import fitted
from riverbank.model.statements import Difference, Form, Rivalry, ScopedText
from riverbank.text.quantities import Dimension

# Saved embeddings and judgements are keyed by this, so raise it with any change to what is asked or concluded.
VERSION = 2
_SAME_TOPIC = 0.55
# Two long statements can differ in hundreds of ways.
_MOST_CONTRASTS = 40


class Neighbours(NamedTuple):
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
    differs_in_one_word: bool = False

    def rivalry(self, *, is_sure: bool, score: float) -> Rivalry:
        return Rivalry(self.contrast.kind, *self.contrast.spans, is_sure, round(score, 2))


class Judge(ABC):
    """Base class for model judges. `label` is shown to the user, and saved results are keyed by `settings`."""

    label: str
    settings: str

    def judge(self, pairs: Sequence[Neighbours]) -> Iterator[tuple[int, Rivalry | None]]:
        """Yields each pair's index and outcome as soon as the outcome is known."""
        cases: dict[int, Case] = {}
        for at, pair in enumerate(pairs):
            one, other = analyse(pair.one), analyse(pair.other)
            found = word_judge.judge(one, other)
            if not (found and found.is_sure) and (case := screen(one, other, pair.nearness, found)):
                cases[at] = case
            else:
                yield at, found if found and found.is_sure else None
        places = list(cases)
        for at, found in self.hear(list(cases.values())) if cases else ():
            yield places[at], found

    @abstractmethod
    def hear(self, cases: Sequence[Case]) -> Iterator[tuple[int, Rivalry | None]]: ...

    def load(self) -> None:  # noqa: B027
        """Raises ModelError early if the judge is known not to work."""

    def close(self) -> None:  # noqa: B027
        """Closes the judge's connections."""


def traits(reading: Analysis) -> int:
    """A bit mask: bit 0 marks a denial, and each higher bit marks a dimension in which the statement has a quantity."""
    dimensions = {one.dimension for one in reading.quantities} - {Dimension.NUMBER}
    denies = any(clause.force.denied for clause in reading.clauses)
    return denies + sum(2 << at for at, one in enumerate(Dimension) if one in dimensions)


def screen(one: Analysis, other: Analysis, nearness: float, suspicion: Rivalry | None) -> Case | None:
    """Returns a case if the pair is worth sending to a model. `suspicion` is the word judge's result."""
    are_versions = one.scope == other.scope and bool(one.scope.text) and nearness >= _SAME_TOPIC
    are_versions &= one.words.form is not Form.ROW
    if one.text == other.text or not (are_versions or word_judge.may_be_rivals(one, other)):
        return None
    model = fitted().screen
    scored = ((model.score(features), contrast) for contrast, features in described(one, other, nearness))
    prior, contrast = max(scored, key=lambda each: each[0], default=(0.0, None))
    if contrast is None or not (are_versions or prior >= fitted().worth_asking):
        return None
    if suspicion and suspicion.kind is Difference.WORDING:
        contrast = contrast._replace(kind=suspicion.kind, spans=(suspicion.one, suspicion.other))
        return Case(one, other, contrast, prior, are_versions=True, differs_in_one_word=True)
    return Case(one, other, contrast, prior, are_versions)


def described(one: Analysis, other: Analysis, nearness: float) -> Iterator[tuple[Contrast, Features]]:
    """Yields each difference with its features, unless the scopes show that the two are about different things."""
    for contrast in islice(possible_contrasts(one, other), _MOST_CONTRASTS):
        if features := features_of(one, other, contrast):
            yield contrast, features | {"nearness": 5 * nearness, f"{contrast.kind}: nearness": 5 * nearness - 3}
