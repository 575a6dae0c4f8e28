"""Serializes a query's whole result within size limits, so that an untrusted client can't exhaust server memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from riverbank.algebra import nodes
from riverbank.errors import ResultTooLargeError
from riverbank.model.terms import iri
from riverbank.sparql.engine import QueryEngine
from riverbank.sparql.evaluate.run import QuerySettings
from riverbank.sparql.rdflib_result import Rows, graph_result
from riverbank.sparql.results import serialize

Item = TypeVar("Item")
_BYTES_A_ROW = 1000


class Serialized(NamedTuple):
    format: str
    text: str


def answer_within(
    engine: QueryEngine,
    sparql: str,
    formats: Mapping[bool, str | None],
    settings: QuerySettings,
    max_rows: int,
    dataset: tuple[Sequence[str], Sequence[str]],
) -> Serialized | None:
    """`formats[True]` is for a graph and `formats[False]` for other results. Returns None if the needed one is None."""
    query = engine.parse(sparql)
    if any(dataset):
        query = replace(query, dataset=(tuple(map(iri, dataset[0])), tuple(map(iri, dataset[1]))))
    is_graph = query.form in ("CONSTRUCT", "DESCRIBE")
    if (form := formats[is_graph]) is None:
        return None
    if is_graph:
        prefixes = engine.prefixes()
        with engine.running(query, settings) as run:
            triples = list(_at_most(run.triples(), max_rows, lambda triple: sum(len(one.lexical) for one in triple)))
        return Serialized(form, "".join(serialize(graph_result(query.form, triples, prefixes), form)))
    result = engine.answer(replace(query, pattern=nodes.Slice(query.pattern, 0, max_rows + 1)), settings)
    try:
        rows = (
            _at_most(result.tuples(), max_rows, lambda row: sum(len(one or "") for one in row))
            if isinstance(result, Rows)
            else None
        )
        return Serialized(form, "".join(serialize(result, form, rows)))
    finally:
        if isinstance(result, Rows):
            result.close()


def _at_most(rows: Iterable[Item], most: int, size_of: Callable[[Item], int]) -> Iterator[Item]:
    """Raises if the result is too large, because a truncated result would look complete."""
    size = 0
    for number, row in enumerate(rows, 1):
        size += size_of(row)
        if number > most or size > max(most, 1000) * _BYTES_A_ROW:
            what = f"{most:,} rows" if number > most else f"{max(most, 1000) * _BYTES_A_ROW:,} characters"
            raise ResultTooLargeError(f"The answer has more than {what}. Narrow the query, or page it with LIMIT.")
        yield row
