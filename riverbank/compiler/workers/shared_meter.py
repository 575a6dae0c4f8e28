"""Keeps a distributed compile under its caps, by counting what all its workers spend in the store."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from riverbank.compiler.workers.queue import Order
from riverbank.extract.base import StoppedError
from riverbank.extract.meter import Meter
from riverbank.model.usage import Prices, Usage
from riverbank.store.database import Database

# A dead worker's request never ends. After this long with no spending, it counts as spent and no one waits for it.
_QUIET_SECONDS, _PAUSE_SECONDS = 120.0, 0.1


def meter_for(database: Database, order: Order) -> Meter:
    return Meter() if order.caps == (None, None) else _SharedMeter(database, order)


class _SharedMeter(Meter):
    def __init__(self, database: Database, order: Order) -> None:
        super().__init__(*order.caps)
        self._database, self._compile = database, order.compile

    def add(self, usage: Usage) -> None:
        super().add(usage)
        self._spend(usage.tokens, usage.cost, 0)

    @contextmanager
    def reserve(self, input_tokens: int, output_tokens: int, prices: Prices | None) -> Iterator[int]:
        while not (reserved := self._try_to_reserve(input_tokens, output_tokens, prices)):
            time.sleep(_PAUSE_SECONDS)
        try:
            yield reserved.output_tokens
        finally:
            self._spend(-reserved.tokens, -(reserved.cost or 0), -1)

    def _try_to_reserve(self, input_tokens: int, output_tokens: int, prices: Prices | None) -> Usage | None:
        with self._database.save() as session:
            for tokens, cost, is_busy in session.queue.lock_spending(id=self._compile, seconds=_QUIET_SECONDS):
                reserved = self.most_allowed(Usage(0, tokens, 0, cost), input_tokens, output_tokens, prices, is_busy)
                if reserved:
                    session.queue.spend(id=self._compile, tokens=reserved.tokens, cost=reserved.cost or 0, requests=1)
                return reserved
        raise StoppedError("its compile has ended")

    def _spend(self, tokens: int, cost: float | None, requests: int) -> None:
        with self._database.save() as session:
            session.queue.spend(id=self._compile, tokens=tokens, cost=cost or 0, requests=requests)
