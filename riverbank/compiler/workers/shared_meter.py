"""Keeps a distributed compile under its caps, by counting what all its workers spend in the store."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from riverbank.compiler.workers.queue import Order
from riverbank.llm.errors import StoppedError
from riverbank.llm.meter import Meter
from riverbank.model.usage import Prices, Usage
from riverbank.store.database import Database

# A dead worker's request never ends. One that is older than this counts as spent, and no one waits for it.
_LONGEST_REQUEST_SECONDS, _PAUSE_SECONDS = 120.0, 0.1


def meter_for(database: Database, order: Order, stopping: threading.Event) -> Meter:
    return Meter() if order.caps == (None, None) else _SharedMeter(database, order, stopping)


class _SharedMeter(Meter):
    def __init__(self, database: Database, order: Order, stopping: threading.Event) -> None:
        super().__init__(*order.caps)
        self._database, self._compile, self._stopping = database, order.compile, stopping

    def add(self, usage: Usage) -> None:
        super().add(usage)
        self._spend(usage.tokens, usage.cost or 0)

    @contextmanager
    def reserve(self, input_tokens: int, output_tokens: int, prices: Prices | None) -> Iterator[int]:
        while not (request := self._try_to_reserve(input_tokens, output_tokens, prices)):
            if self._stopping.wait(_PAUSE_SECONDS):
                raise StoppedError("the worker was stopped")
        reserved, began_at = request
        try:
            yield reserved.output_tokens
        finally:
            self._spend(-reserved.tokens, -(reserved.cost or 0), began_at)

    def _try_to_reserve(
        self, input_tokens: int, output_tokens: int, prices: Prices | None
    ) -> tuple[Usage, datetime] | None:
        with self._database.save() as session:
            queue = session.queue
            for tokens, cost, is_busy in queue.lock_spending(id=self._compile, seconds=_LONGEST_REQUEST_SECONDS):
                most = self.most_allowed(Usage(0, tokens, 0, cost), input_tokens, output_tokens, prices, is_busy)
                if most is None:
                    return None
                return most, queue.begin_request(id=self._compile, tokens=most.tokens, cost=most.cost or 0)
        raise StoppedError("its compile has ended")

    def _spend(self, tokens: int, cost: float, ended: datetime | None = None) -> None:
        with self._database.save() as session:
            session.queue.spend(id=self._compile, tokens=tokens, cost=cost, ended=ended)
