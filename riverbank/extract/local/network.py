"""Loads and runs the small scoring networks. scripts/train_local.py trains them and writes weights.json."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch

WEIGHTS = Path(__file__).with_name("weights.json")


class Network(NamedTuple):
    """One hidden layer. The last column of each matrix is its bias."""

    hidden: torch.Tensor
    output: torch.Tensor

    def __call__(self, features: torch.Tensor) -> torch.Tensor:
        """A logit for each row."""
        inner = torch.relu(features @ self.hidden[:, :-1].T + self.hidden[:, -1])
        return inner @ self.output[0, :-1] + self.output[0, -1]


class Networks(NamedTuple):
    mention: Network
    shortlist: Network
    final: Network


@cache
def trained() -> Networks:
    saved = json.loads(WEIGHTS.read_text(encoding="ascii"))
    return Networks(**{name: Network(*map(torch.tensor, layers)) for name, layers in saved.items()})
