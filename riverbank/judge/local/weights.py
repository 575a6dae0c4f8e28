"""Loads the two logistic regression models of `compile --semantic`, which scripts/train_judge.py fits."""

from collections.abc import Mapping
from functools import cache
from itertools import repeat
from operator import mul
from pathlib import Path

from pydantic import BaseModel

WEIGHTS = Path(__file__).with_suffix(".json")


class Linear(BaseModel):
    bias: float
    weights: dict[str, float]

    def score(self, features: Mapping[str, float]) -> float:
        """Log-odds."""
        return self.bias + sum(map(mul, map(self.weights.get, features, repeat(0)), features.values()))


class Fitted(BaseModel):
    """`screen` scores a pair's words, and `verdict` the entailment model's answers. The other fields are thresholds."""

    screen: Linear
    worth_asking: float
    verdict: Linear
    suspected: float


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(WEIGHTS.read_bytes())
