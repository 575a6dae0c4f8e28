"""Loads the linear models that rank statements and judge answers, which scripts/train_answers.py fits."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel

from riverbank.judge.local.weights import Linear

WEIGHTS = Path(__file__).with_suffix(".json")


class Tier(BaseModel):
    """`screen` ranks every piece, and `rerank` does so again with the reranker's score.

    `answer` scores the best piece. From `known` up it answers the question, and from `possible` up it may. With no
    `known`, it answers if it has every word of the question: no score of the words alone was more precise than that.
    """

    screen: Linear
    rerank: Linear | None = None
    answer: Linear
    known: float | None = None
    possible: float


class Tiers(BaseModel):
    words: Tier
    semantic: Tier


@cache
def tiers() -> Tiers:
    return Tiers.model_validate_json(WEIGHTS.read_bytes())


def fitted(*, is_semantic: bool) -> Tier:
    return tiers().semantic if is_semantic else tiers().words
