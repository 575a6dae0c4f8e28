"""Parses each shape of query once. Queries have one shape if they differ only in subjects, objects and operands."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

from riverbank.algebra.nodes import Query
from riverbank.algebra.parameters import Parameter
from riverbank.algebra.parser import parse_query, parse_tokens
from riverbank.algebra.tokens import Prefixes, Scan, Tokens, scan
from riverbank.model.terms import Term
from riverbank.sparql.bounded_cache import BoundedCache

# A longer query is mostly a list of values, which seldom comes twice with the same length, and would fill the caches.
_LONGEST_QUERY = 5000


class _ParameterTokens(Tokens):
    """Gives the parser a parameter for each constant, and notes where in the text the constants are."""

    def __init__(self, text: str, prefixes: Prefixes) -> None:
        super().__init__(text, prefixes)
        self.spans: list[range] = []

    def constant(self) -> Term | None:
        start, term = self.token.start, super().constant()
        if term is None or (term.kind == "iri" and self.kind == "("):  # it may be the name of a function
            return term
        self.spans.append(range(start, self.token.start))
        return Parameter.numbered(len(self.spans) - 1)


class _Shape(NamedTuple):
    """`places` has the index of each argument's first token. `store_prefixes` is None if the parser needed none."""

    query: Query
    places: list[int]
    base: str
    prefixes: dict[str, str]
    store_prefixes: Mapping[str, str] | None


class QueryShapes:
    def __init__(self) -> None:
        # For each outline, the tokens that it leaves out and that are in no argument, such as predicates and limits.
        self._fixed: BoundedCache[Hashable, tuple[int, ...]] = BoundedCache()
        self._shapes: BoundedCache[Hashable, _Shape] = BoundedCache()

    def parse(self, text: str, prefixes: Prefixes) -> Query:
        """As `parse_query`, but the result has parameters and their arguments, unless the query is long."""
        if len(text) > _LONGEST_QUERY:
            return parse_query(text, prefixes)
        scanned = scan(text)
        shape = self._shapes.get(_key(scanned, self._fixed.get(scanned.outline, ())))
        if shape is None or (shape.store_prefixes is not None and shape.store_prefixes != prefixes()):
            shape = self._new_shape(text, scanned, prefixes)
        tokens = Tokens(text, prefixes)
        tokens.base, tokens.prefixes = shape.base, shape.prefixes
        return replace(shape.query, arguments=tuple(tokens.constant_at(scanned.start(at)) for at in shape.places))

    def _new_shape(self, text: str, scanned: Scan, prefixes: Prefixes) -> _Shape:
        tokens = _ParameterTokens(text, prefixes)
        query = parse_tokens(tokens)
        indexes = {scanned.start(at): at for at in range(len(scanned.outline))}
        in_arguments = {indexes[offset] for span in tokens.spans for offset in span if offset in indexes}
        fixed = self._fixed.keep(scanned.outline, tuple(at for at in scanned.left_out if at not in in_arguments))
        places = [indexes[span.start] for span in tokens.spans]
        shape = _Shape(query, places, tokens.base, tokens.prefixes, tokens.store_prefixes)
        return self._shapes.keep(_key(scanned, fixed), shape)


def _key(scanned: Scan, fixed: tuple[int, ...]) -> Hashable:
    return scanned.outline, fixed, *map(scanned.texts.__getitem__, fixed)
