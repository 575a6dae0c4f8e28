"""Ranks each statement's neighbours for the `llm` judge, by words (BM25) and by embeddings together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from riverbank.errors import needs_extra
from riverbank.model.statements import ScopedText
from riverbank.text.stems import index_terms

with needs_extra("llm", "The llm judge"):
    import numpy as np

    from riverbank.semantic.index import Index, highest
    from riverbank.semantic.vectors import DIMENSIONS, LENGTH

_K1, _B = 1.2, 0.75
# A title or a heading says what a short statement is about, but all of a section has it.
_SCOPE_WEIGHT = 0.3
# What an identical text scores by words, against 1 by its embedding.
_WORDS_WEIGHT = 0.7
_CELLS_AT_ONCE = 8_000_000


class Neighbours:
    """Statements are known by their index. Scores are comparable between statements, and ties go to the first."""

    def __init__(self, statements: Mapping[int, ScopedText], embedded: Index) -> None:
        """`statements` are by id. One that another compile has just removed has no vector."""
        rows = embedded.rows(statements)
        self._vectors = np.zeros((len(statements), DIMENSIONS), dtype=np.float32)
        if rows:
            self._vectors[[key in rows for key in statements]] = embedded.vectors(list(rows.values())) / LENGTH
        self._counts = list(map(_counts, statements.values()))
        lengths = np.array([sum(counts.values()) for counts in self._counts], dtype=np.float32)
        damping = _K1 * (1 - _B + _B * lengths / max(float(lengths.mean()), 1))
        holders: dict[str, list[int]] = defaultdict(list)
        for index, counts in enumerate(self._counts):
            for term in counts:
                holders[term].append(index)
        self._holders, self._damping = holders, damping
        self._postings: dict[str, tuple[Any, Any]] = {}

    def nearest(self, wanted: Sequence[int], shown: Sequence[int], most: int) -> Iterator[list[tuple[int, float]]]:
        """Yields the best neighbours of each wanted statement with their scores, apart from those `shown` anyway."""
        step, hidden = max(1, _CELLS_AT_ONCE // len(self._counts)), np.array(shown)
        for block in (list(wanted[start : start + step]) for start in range(0, len(wanted), step)):
            for index, by_meaning in zip(block, self._vectors[block] @ self._vectors.T, strict=True):
                by_words = self._bm25(index)
                scores = np.round(by_meaning + _WORDS_WEIGHT * by_words / max(by_words[index], 1), 3)
                scores[hidden] = -np.inf
                best = highest(scores, most)
                yield list(zip(best.tolist(), scores[best].tolist(), strict=True))

    def _bm25(self, index: int) -> Any:
        scores = np.zeros(len(self._counts), dtype=np.float32)
        for term, count in self._counts[index].items():
            holders, weights = self._posting(term)
            scores[holders] += min(count, 1) * weights
        return scores

    def _posting(self, term: str) -> tuple[Any, Any]:
        if term not in self._postings:
            holders = np.array(self._holders[term])
            counts = np.array([self._counts[index][term] for index in self._holders[term]], dtype=np.float32)
            rarity = np.log(1 + (len(self._counts) - len(holders) + 0.5) / (len(holders) + 0.5))
            weights = rarity * counts * (_K1 + 1) / (counts + self._damping[holders])
            self._postings[term] = holders, weights.astype(np.float32)
        return self._postings[term]


def _counts(statement: ScopedText) -> dict[str, float]:
    in_scope = dict.fromkeys(index_terms(statement.scope.text), _SCOPE_WEIGHT)
    return {**in_scope, **Counter(index_terms(statement.text))}
