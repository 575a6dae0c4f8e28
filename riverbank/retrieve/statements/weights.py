"""Loads the linear models that rank statements, which scripts/train_ranking.py fits."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel

from riverbank.judge.local.weights import Linear

WEIGHTS = Path(__file__).with_suffix(".json")


class Tier(BaseModel):
    """`screen` ranks every piece, and `rerank` does so again with the reranker's score."""

    screen: Linear
    rerank: Linear | None = None


class Tiers(BaseModel):
    words: Tier
    semantic: Tier


@cache
def tiers() -> Tiers:
    return Tiers.model_validate_json(WEIGHTS.read_bytes())
