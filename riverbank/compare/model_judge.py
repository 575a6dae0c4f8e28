"""Which of the pairs that are near in meaning are worth a model's time, and what each may differ in."""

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
    """A pair for a model, with the difference that is likeliest to be a conflict. `prior` is its log-odds.

    Two that `are_versions` have one scope in different files, as an old and a new copy of a page do.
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
    """`label` is shown to the user. What a judge finds is saved under its `settings`."""

    label: str
    settings: str

    def judge(self, pairs: Sequence[Neighbours]) -> Iterator[tuple[int, Rivalry | None]]:
        """Each outcome with its pair's index, as soon as it is known."""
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
        """Raises ModelError if it can be told beforehand that the judge won't work."""

    def close(self) -> None:  # noqa: B027
        """Ends its connections."""


def traits(reading: Analysis) -> int:
    """A bit for a denial, and then one for each dimension in which it has a quantity."""
    dimensions = {one.dimension for one in reading.quantities} - {Dimension.NUMBER}
    denies = any(clause.force.denied for clause in reading.clauses)
    return denies + sum(2 << at for at, one in enumerate(Dimension) if one in dimensions)


def screen(one: Analysis, other: Analysis, nearness: float, suspicion: Rivalry | None) -> Case | None:
    """`suspicion` is what the word judge made of them."""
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
    """Each way in which they differ, unless their scopes set them apart."""
    for contrast in islice(possible_contrasts(one, other), _MOST_CONTRASTS):
        if features := features_of(one, other, contrast):
            yield contrast, features | {"nearness": 5 * nearness, f"{contrast.kind}: nearness": 5 * nearness - 3}
