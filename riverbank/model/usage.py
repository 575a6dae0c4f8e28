"""Tracks the tokens and cost of requests to a model."""

from dataclasses import dataclass
from typing import NamedTuple


class Prices(NamedTuple):
    """US dollars for a million tokens. Input that is read from a prompt cache, or written to it, may cost otherwise."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None

    def of(self, input_tokens: int, output_tokens: int, read: int = 0, written: int = 0) -> float:
        """`read` and `written` are the parts of the input that are cached."""
        cached = sum(
            tokens * (price - self.input)
            for tokens, price in ((read, self.cache_read), (written, self.cache_write))
            if price is not None
        )
        return (self.input * input_tokens + cached + self.output * output_tokens) / 1e6

    @property
    def in_a_batch(self) -> "Prices":
        """Both providers' batch APIs charge half."""
        return Prices._make(price and price / 2 for price in self)

    @property
    def highest(self) -> "Prices":
        return Prices(max(self.input, self.cache_write or 0), self.output)


@dataclass(frozen=True)
class Usage:
    """`cost` is in US dollars, and None if some model's prices are unknown."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    @classmethod
    def of(cls, input_tokens: int, output_tokens: int, prices: Prices | None, *cached: int) -> "Usage":
        return cls(1, input_tokens, output_tokens, prices.of(input_tokens, output_tokens, *cached) if prices else None)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else round(self.cost + other.cost, 9),
        )
