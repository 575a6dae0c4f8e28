"""The keys by which a statement finds those that are worth comparing with it, so that no one compares all pairs.

A key joins a term with a facet: a dimension, a polarity, or giving a role to a name. Two statements are compared if
they have enough keys of one facet in common. Which are compared does not depend on which of them came first.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from riverbank.compare.analysis import Analysis
from riverbank.compare.clause import Clause
from riverbank.compare.twins import likenesses
from riverbank.model.statements import CELL_BREAK, Form
from riverbank.text.quantities import Dimension

# A key that more statements hold than this says too little, and finds no pair.
COMMONEST_KEY = 500
_OF_A_BARE_NUMBER = (Dimension.NUMBER, Dimension.COUNT, Dimension.PORT, Dimension.DURATION, Dimension.SIZE)
# A denial decides how much of it a rival must have. What it denies may be a small part of a long statement.
_ANY_NUMBER = 15
_WIDEST = 3
_OPPOSITE = {"yes": "no", "no": "yes"}


class Facet(NamedTuple):
    """Each of `sought` is what a rival holds for the key of `held` in the same place. `needed` of them must meet."""

    held: tuple[int, ...]
    sought: tuple[int, ...]
    needed: int


def posting(statement: int, needed: int) -> int:
    """Both in one number, which is quick to count."""
    return statement << 4 | needed


def candidates(facets: Sequence[Facet], postings: Mapping[int, Sequence[int]]) -> set[int]:
    """`postings` has those who hold each key, or at least one more than COMMONEST_KEY of them."""
    found: set[int] = set()
    for facet in facets:
        counts: Counter[int] = Counter()
        for held, sought in zip(facet.held, facet.sought, strict=True):
            if max(len(postings.get(held, ())), len(holders := postings.get(sought, ()))) <= COMMONEST_KEY:
                counts.update(holders)
        found.update(entry >> 4 for entry, count in counts.items() if count >= facet.needed or count >= entry & 15)
    return found


def facets_of(reading: Analysis) -> list[Facet]:
    if reading.words.form is Form.FIELD:
        return []
    terms: dict[str, set[str]] = {"copy": {*_ends(reading), *likenesses(reading)}}
    needed = {"copy": 1}
    # The rows of a wide table have all of its headers in common, and are told apart by their first cells alone.
    is_wide = len(reading.clauses) > _WIDEST and bool(reading.row_key)
    for clause in reading.clauses:
        about = reading.row_key if is_wide else reading.about(clause).keys()
        own = set(about).union(clause.conditions, *(term.split("_") for term in about if "_" in term))
        for facet, share in _facets(reading, clause) if len(own) > 1 or is_wide else ():
            terms.setdefault(facet, set()).update(own)
            least = _ANY_NUMBER if share > 1 else len(about) if is_wide else max(2, ceil(share * len(clause.terms)))
            needed[facet] = min(needed.get(facet, _ANY_NUMBER), least if share else 1)
    return [
        Facet(_hashed(facet, own), _hashed(_OPPOSITE.get(facet, facet), own), needed[facet])
        for facet, own in ((facet, sorted(own)) for facet, own in terms.items())
    ]


def _hashed(facet: str, terms: Sequence[str]) -> tuple[int, ...]:
    return tuple(zlib.crc32(f"{facet} {term}".encode(errors="replace")) - 2**31 for term in terms)


def _facets(reading: Analysis, clause: Clause) -> Iterator[tuple[str, float]]:
    """Each with the share of the clause's terms that a rival must have, which is over 1 if the rival decides."""
    if clause.is_a_change:
        yield "no", 0
    if reading.is_elsewhen:
        return
    if not (clause.is_past or reading.points_on):
        yield ("no", 0.55) if clause.force.denied else ("yes", 2)
    if clause.names and clause.is_exclusive:
        yield "name", 0.7
    for quantity in clause.quantities:
        if quantity.dimension is not Dimension.NUMBER:
            yield quantity.dimension, 0.5
        elif clause.is_a_bare_value:
            yield from ((one, 0.7) for one in _OF_A_BARE_NUMBER)


def _ends(reading: Analysis) -> Iterator[str]:
    """A copy with a changed value stands under the same scope, and keeps its start or its end."""
    words = reading.text.split()
    size = 1 + (len(words) > 5) + (len(words) > 11)
    if reading.words.form is Form.ROW:
        yield f"{reading.scope} {reading.text.partition(CELL_BREAK)[0]}"
    else:
        yield from (f"{reading.scope} {end}" for end in (words[:size], words[-size:]))
