"""Splits a text that is too long for a model into overlapping windows, so that the model sees all of it."""

from collections.abc import Sequence
from math import ceil

# The least share of a window that the next one repeats, so that a phrase at the edge of one is whole in the other.
_OVERLAP = 0.25


def windows(text: str, tokens: Sequence[tuple[int, int]], size: int) -> list[slice]:
    """Returns evenly spaced parts of the text, each of `size` tokens. A text that fits is its own only window.

    `tokens` has the span of each token, without the special ones. A window that starts inside a word may come to a few
    more when it is tokenized again, so `size` must be well within the model's limit.
    """
    excess = len(tokens) - size
    if excess <= 0:
        return [slice(0, len(text))]
    steps = ceil(excess / (size * (1 - _OVERLAP)))
    firsts = (excess * step // steps for step in range(steps + 1))
    return [slice(tokens[first][0], tokens[first + size - 1][1]) for first in firsts]
