"""Embeds short texts with a cache, and scores how similar each is to each kind of entity."""

from collections.abc import Sequence

import torch

from riverbank.semantic.encoders import Embedder
from riverbank.text.words.exemplars import KINDS

_REMEMBERED = 50_000


class Vectors:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, torch.Tensor] = {}
        means = torch.stack([self.of(examples.split("; ")).mean(0) for examples in KINDS.values()])
        self._kinds = torch.nn.functional.normalize(means - means.mean(0), dim=-1)

    def of(self, texts: Sequence[str]) -> torch.Tensor:
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self.embedder.embed(new), strict=True))
        return torch.stack([self._known[text] for text in texts])

    def kinds(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors @ self._kinds.T
