"""Embeds short texts with a cache, and scores how similar each is to each kind of entity."""

from collections.abc import Sequence

import torch

from riverbank.semantic.embedders import Embedder
from riverbank.text.words.exemplars import KINDS

_REMEMBERED = 50_000


class Vectors:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, torch.Tensor] = {}
        means = torch.stack([self.of(examples.split("; ")).mean(0) for examples in KINDS.values()])
        self._kinds = torch.nn.functional.normalize(means - means.mean(0), dim=-1)

    def of(self, texts: Sequence[str]) -> torch.Tensor:
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        for text in set(texts).difference(self._known):
            self._known[text] = torch.from_numpy(self._embedder.embed(text))
        return torch.stack([self._known[text] for text in texts])

    def in_context(self, text: str, places: Sequence[tuple[int, int]]) -> torch.Tensor:
        return torch.from_numpy(self._embedder.in_context(text, places))

    def kinds(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors @ self._kinds.T
