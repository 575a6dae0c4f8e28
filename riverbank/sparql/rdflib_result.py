"""Wraps a query's answer as an rdflib Result."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, MutableSequence, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain
from typing import Any
from weakref import WeakSet

from rdflib import Graph, Variable
from rdflib.query import Result, ResultRow
from rdflib.term import Identifier

from riverbank.errors import QueryError
from riverbank.model.terms import Term
from riverbank.sources.nodes import to_node
from riverbank.sparql.evaluate.run import Batch

Row = tuple[Identifier | None, ...]
Batches = Generator[Batch, None, None]
_HELD = 10_000


def graph_result(form: str, triples: Iterable[tuple[Term, Term, Term]], prefixes: Mapping[str, str]) -> Result:
    result = Result(form)
    result.graph = as_graph(triples)
    for prefix, namespace in prefixes.items():
        result.graph.bind(prefix, namespace, replace=True)
    return result


def as_graph(triples: Iterable[tuple[Term, Term, Term]]) -> Graph:
    graph, node = Graph(), lru_cache(maxsize=10_000)(to_node)
    for subject, predicate, value in triples:
        graph.add((node(subject), node(predicate), node(value)))
    return graph


def boolean_result(answer: bool) -> Result:
    result = Result("ASK")
    result.askAnswer = answer
    return result


@lru_cache(maxsize=256)
def _row_maker(names: tuple[str, ...]) -> Callable[[Row], ResultRow]:
    """Returns a row constructor that shares one dict of labels, where rdflib would build one per row."""
    own = {
        "labels": {name: at for at, name in enumerate(names)},
        "__reduce__": lambda row: (ResultRow, (row.asdict(), names)),
    }
    return partial(tuple.__new__, type("ResultRow", (ResultRow,), own))


class Rows(Result):
    """The result of a SELECT. A short one is held in memory.

    A long one streams from one snapshot and is not kept, so reading it again reruns the query. `bindings`, `len()` and
    `list()` do keep it.
    """

    def __init__(self, names: Sequence[str], run: Callable[[], Batches]) -> None:
        super().__init__("SELECT")
        self.vars, self._names, self._run = list(map(Variable, names)), tuple(names), run
        self._head: list[Batch] = []
        self._rest: Batches | None = run()
        self._is_whole, self._closings, self._open = False, 0, WeakSet([self._rest])
        for batch in self._rest:
            self._head.append(batch)
            if sum(map(len, self._head)) > _HELD:
                return
        self._rest, self._is_whole = None, True

    def tuples(self) -> Iterator[Row]:
        """Returns the rows as tuples, with None for unbound variables. Includes rows that bind nothing."""
        return chain.from_iterable(self._head if self._is_whole else self._streamed())

    def close(self) -> None:
        """Releases the connection of a result that has not been read to the end."""
        if not self._is_whole:
            self._head, self._rest, self._closings = [], None, self._closings + 1
            for reading in list(self._open):
                with suppress(ValueError):  # another thread is reading it
                    reading.close()

    def _streamed(self) -> Iterator[Batch]:
        head, rest = (self._head, self._rest) if self._rest else ([], self._run())
        self._head, self._rest, closings = [], None, self._closings
        self._open.add(rest)
        try:
            yield from head
            yield from rest
            if self._closings != closings:
                raise QueryError("The result was closed before it was read to its end.")
        finally:
            rest.close()

    def _kept(self) -> list[Batch]:
        if not self._is_whole:
            self._head, self._is_whole = list(self._streamed()), True
        return self._head

    @property
    def bindings(self) -> MutableSequence[Mapping[Variable, Identifier]]:
        if self._bindings is None:
            names = self.vars or []
            self._bindings = [
                {name: one for name, one in zip(names, row, strict=True) if one is not None}
                for row in chain.from_iterable(self._kept())
            ]
        return self._bindings

    @bindings.setter
    def bindings(self, bindings: Any) -> None:
        self._bindings = list(bindings)
        self._head, self._is_whole = [[tuple(map(row.get, self.vars or ())) for row in self._bindings]], True

    def __iter__(self) -> Iterator[ResultRow]:
        # This is a generator because list() calls __len__ after __iter__.
        yield from map(_row_maker(self._names), self.tuples())

    def __len__(self) -> int:
        return sum(map(len, self._kept()))

    def __bool__(self) -> bool:
        return not self._is_whole or any(self._head)


def excusing(batches: Iterable[Batch], excuse: Callable[[float], None]) -> Iterator[Batch]:
    """Yields the batches, and calls `excuse` with the time that the caller spent on each."""
    for batch in batches:
        handed = time.monotonic()
        yield batch
        excuse(time.monotonic() - handed)
