"""Result types for scoring extractors against gold triples."""

from dataclasses import dataclass

from riverbank.model.usage import Usage
from riverbank.results.base import Value
from riverbank.results.compiles import Failure


@dataclass(frozen=True)
class Band(Value):
    """A confidence band: the claims, believed or not, that score at least `low` and below the previous band's `low`."""

    low: float
    claims: int
    right: int
    precision: float | None


@dataclass(frozen=True)
class Mistake(Value):
    example: str
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True)
class Evaluation(Value):
    examples: int
    gold: int
    believed: int
    right: int
    precision: float
    recall: float
    f1: float
    bands: list[Band]
    wrong: list[Mistake]
    missed: list[Mistake]
    seconds: float
    usage: Usage
    failures: list[Failure]
