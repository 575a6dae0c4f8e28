"""Narrows a large store to the statements near a few new ones, so that the llm judge's planning reads only those."""

from collections.abc import Collection
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from riverbank.compiler.judging.embeddings import EMBEDDING
from riverbank.store.session import Session

if TYPE_CHECKING:
    from riverbank.semantic.index import Index

# The new statements share this many of the nearest by embedding, and each has at least the second number. A reading
# takes its neighbours from those, by their words too, and seldom wants one that is farther away.
_IN_ALL, _FOR_EACH = 2000, 250


class Shortlist(NamedTuple):
    """None stands for all statements. `for_open` is what it would be if the store had only its open sources."""

    for_open: set[int] | None = None
    for_all: set[int] | None = None

    @property
    def statements(self) -> set[int] | None:
        return None if self.for_open is None or self.for_all is None else self.for_open | self.for_all


def is_worth_narrowing(wanted: int, statements: int) -> bool:
    return wanted * _for_each(wanted) < statements


def _for_each(wanted: int) -> int:
    return max(_FOR_EACH, ceil(_IN_ALL / max(wanted, 1)))


def shortlist(session: Session, wanted: Collection[int]) -> Shortlist:
    """Every statement must have its embedding."""
    from riverbank.store.vector_index import read_index

    index, restricted = read_index(session, EMBEDDING), set(session.judging.restricted_statements())
    hidden = list(index.rows(restricted).values())
    for_open = _near(session, index, set(wanted) - restricted, hidden)
    return Shortlist(for_open, _near(session, index, wanted, []) if restricted else for_open)


def _near(session: Session, index: "Index", wanted: Collection[int], hidden: list[int]) -> set[int] | None:
    """The statements, the others in their sections, and their nearest but for the `hidden` rows."""
    from riverbank.semantic.index import highest

    if not is_worth_narrowing(len(wanted), len(index) - len(hidden)):
        return None
    found = set(session.judging.statements_beside(ids=wanted))
    for products in index.products_of_rows(list(index.rows(wanted).values())):
        products[hidden] = float("-inf")
        found.update(index.ids[highest(products, _for_each(len(wanted)))].tolist())
    return found
