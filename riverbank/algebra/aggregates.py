"""Computes SPARQL aggregates in Python, keeping only the state that each one needs."""

from decimal import Decimal

from riverbank.algebra.nodes import Aggregate
from riverbank.algebra.operators import EXACT, NoValueError, calculate, number_term, numeric, sort_key
from riverbank.algebra.strings import refuse_huge
from riverbank.model.terms import Term, literal
from riverbank.model.xsd import Category


class Accumulator:
    """Accumulates one aggregate. COUNT and SAMPLE skip a missing value; any other aggregate becomes unbound."""

    def __init__(self, aggregate: Aggregate) -> None:
        self._aggregate = aggregate
        self._seen: set[object] = set()
        self._count, self._size, self._failed = 0, 0, False
        self._category, self._sum = Category.INTEGER, Decimal(0)
        self._best: Term | None = None
        self._texts: list[str] = []

    def add(self, value: Term | frozenset[object] | None) -> None:
        """For COUNT(*), `value` is the set of the solution's items."""
        name = self._aggregate.name
        if value is None or value in self._seen:
            self._failed |= value is None and name not in ("COUNT", "SAMPLE")
            return
        if self._aggregate.distinct:
            self._seen.add(value)
        self._count += 1
        if not isinstance(value, Term) or name == "COUNT" or self._failed:
            return
        if name in ("SUM", "AVG"):
            try:
                category, number = numeric(value)
                self._category, self._sum = max(self._category, category), EXACT.add(self._sum, number)
            except NoValueError:
                self._failed = True
        elif name == "GROUP_CONCAT":
            self._failed = value.kind == "blank"
            self._texts.append(value.lexical)
            self._size += len(value.lexical) + len(self._aggregate.separator)
            refuse_huge(self._size)
        else:
            self._best = (max if name == "MAX" else min)(self._best or value, value, key=sort_key)

    def result(self) -> Term | None:
        name = self._aggregate.name
        if self._failed:
            return None
        if name == "COUNT":
            return number_term(Category.INTEGER, Decimal(self._count))
        if name == "AVG" and self._count:
            return calculate("/", self._category, self._sum, Decimal(self._count))
        if name in ("SUM", "AVG"):
            return number_term(self._category, self._sum)
        return literal(self._aggregate.separator.join(self._texts)) if name == "GROUP_CONCAT" else self._best
