"""Counts the tokens and money that a compile spends, and keeps them under its caps."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from riverbank.errors import ModelError, UsageError
from riverbank.llm.errors import StoppedError
from riverbank.model.usage import Prices, Usage

# A reply limited to fewer tokens than this would just be truncated.
_LEAST_REPLY = 200


class CapError(StoppedError):
    """A cap leaves no room for the request."""


class Meter:
    def __init__(self, max_tokens: int | None = None, max_cost: float | None = None) -> None:
        if not all(cap is None or cap >= 0 for cap in (max_tokens, max_cost)):
            raise UsageError("A cap on tokens or cost can't be negative.")
        self._max_tokens, self._max_cost = max_tokens, max_cost
        self._changed = threading.Condition()
        self._reserved: list[Usage] = []
        self._in_batches = Usage()
        self.usage = Usage()
        # What the user should know of how a server took the requests.
        self.notes: set[str] = set()

    @property
    def caps(self) -> tuple[int | None, float | None]:
        return self._max_tokens, self._max_cost

    @property
    def spent(self) -> CapError:
        caps = [f"{self._max_tokens:,} tokens"] if self._max_tokens is not None else []
        caps += [f"${self._max_cost:g}"] if self._max_cost is not None else []
        return CapError(f"the cap of {' or '.join(caps)} was reached; compile again to go on")

    def add(self, usage: Usage) -> None:
        with self._changed:
            self.usage += usage

    def take(self) -> Usage:
        """Returns the usage since the last call and resets it, so that another meter can count it."""
        with self._changed:
            used, self.usage = self.usage, Usage()
        return used

    def set_aside(self, input_tokens: int, output_tokens: int, prices: Prices | None) -> bool:
        """Counts the most that a request in a batch can use against the caps, if it all fits."""
        with self._changed:
            most = self.most_allowed(self.usage + self._in_batches, input_tokens, output_tokens, prices, is_busy=True)
            self._in_batches += most or Usage()
        return most is not None

    @contextmanager
    def reserve(self, input_tokens: int, output_tokens: int, prices: Prices | None) -> Iterator[int]:
        """Reserves the most that a request can use, and yields the token limit for its reply."""

        def attempt() -> Usage | None:
            taken = sum(self._reserved, self.usage)
            return self.most_allowed(taken, input_tokens, output_tokens, prices, bool(self._reserved))

        with self._changed:
            reserved = self._changed.wait_for(attempt)
            assert reserved
            self._reserved.append(reserved)
        try:
            yield reserved.output_tokens
        finally:
            with self._changed:
                self._reserved.remove(reserved)
                self._changed.notify_all()

    def most_allowed(
        self, taken: Usage, input_tokens: int, output_tokens: int, prices: Prices | None, is_busy: bool
    ) -> Usage | None:
        """The most that a request may use, or None if it should wait, as those in progress may leave it more room."""
        if self._max_cost is not None and prices is None:
            raise ModelError(
                "A cap on cost needs the model's prices: set `input_price` and `output_price` under `llm`."
            )
        prices = prices and prices.highest
        taken += Usage.of(input_tokens, 0, prices)
        room = float("inf") if self._max_tokens is None else self._max_tokens - taken.tokens
        if self._max_cost is not None and prices:
            left = self._max_cost - (taken.cost or 0)
            room = min(room, left * 1e6 / prices.output if prices.output else room if left >= 0 else 0)
        if room < output_tokens and is_busy:
            return None
        if room < min(output_tokens, _LEAST_REPLY):
            raise self.spent
        return Usage.of(input_tokens, int(min(output_tokens, room)), prices)
