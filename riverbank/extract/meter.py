"""Counts the tokens and money that a compile spends, and keeps them under its caps."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from riverbank.errors import ModelError, UsageError
from riverbank.extract.base import StoppedError
from riverbank.model.usage import Prices, Usage

# A reply limited to fewer tokens than this would just be truncated.
_LEAST_REPLY = 200


class Meter:
    def __init__(self, max_tokens: int | None = None, max_cost: float | None = None) -> None:
        if not all(cap is None or cap >= 0 for cap in (max_tokens, max_cost)):
            raise UsageError("A cap on tokens or cost can't be negative.")
        self._max_tokens, self._max_cost = max_tokens, max_cost
        self._changed = threading.Condition()
        self._reserved: list[Usage] = []
        self.usage = Usage()

    @property
    def spent(self) -> StoppedError:
        caps = [f"{self._max_tokens:,} tokens"] if self._max_tokens is not None else []
        caps += [f"${self._max_cost:g}"] if self._max_cost is not None else []
        return StoppedError(f"the cap of {' or '.join(caps)} was reached; compile again to go on")

    def add(self, usage: Usage) -> None:
        with self._changed:
            self.usage += usage

    def take(self) -> Usage:
        """Returns the usage since the last call and resets it, so that another meter can count it."""
        with self._changed:
            used, self.usage = self.usage, Usage()
        return used

    @contextmanager
    def reserve(self, input_tokens: int, output_tokens: int, prices: Prices | None) -> Iterator[int]:
        """Reserves the most that a request can use, and yields the token limit for its reply."""
        if self._max_cost is not None and prices is None:
            raise ModelError(
                "A cap on cost needs the model's prices: set `input_price` and `output_price` under `llm`."
            )
        with self._changed:
            self._changed.wait_for(lambda: not self._reserved or self._room(input_tokens, prices) >= output_tokens)
            allowed = int(min(output_tokens, self._room(input_tokens, prices)))
            if allowed < min(output_tokens, _LEAST_REPLY):
                raise self.spent
            self._reserved.append(reserved := Usage.of(input_tokens, allowed, prices))
        try:
            yield allowed
        finally:
            with self._changed:
                self._reserved.remove(reserved)
                self._changed.notify_all()

    def _room(self, input_tokens: int, prices: Prices | None) -> float:
        taken = sum(self._reserved, self.usage) + Usage.of(input_tokens, 0, prices)
        room = float("inf") if self._max_tokens is None else self._max_tokens - taken.tokens
        if self._max_cost is not None and prices:
            left = self._max_cost - (taken.cost or 0)
            room = min(room, left * 1e6 / prices.output if prices.output else room if left >= 0 else 0)
        return room
