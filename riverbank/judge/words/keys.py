"""Builds the inverted index keys that find the statements to suspect, to avoid comparing all pairs.

A key combines a term with a facet: a dimension, a polarity, or a role held by a name. Two statements are compared if
they share enough keys of one facet. The pairs found do not depend on which statement came first.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from riverbank.judge.words.analysis import Analysis
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.frames import claim_frames
from riverbank.model.statements import CELL_BREAK, Form
from riverbank.text.quantity import Dimension

# A key held by more statements than this is too common to be useful, and is ignored. That keeps the search linear.
COMMONEST_KEY = 64
_OF_A_BARE_NUMBER = (Dimension.NUMBER, Dimension.COUNT, Dimension.PORT, Dimension.DURATION, Dimension.SIZE)
# The denial sets how many keys must match, because what it denies may be a small part of a long statement.
_ANY_NUMBER = 15
_WIDEST = 3
_OPPOSITE = {"yes": "no", "no": "yes"}


class Facet(NamedTuple):
    """A statement's keys for one facet. A conflicting statement has `sought[i]` for `held[i]`; `needed` must match."""

    held: tuple[int, ...]
    sought: tuple[int, ...]
    needed: int


def posting(statement: int, needed: int) -> int:
    """Packs a statement id and its `needed` count into one integer, which is fast to count."""
    return statement << 4 | needed


def candidates(facets: Sequence[Facet], postings: Mapping[int, Sequence[int]]) -> set[int]:
    """`postings` maps each key to its statements. A list may be cut short once it is longer than COMMONEST_KEY."""
    found: set[int] = set()
    for facet in facets:
        entries: list[int] = []
        for held, sought in zip(facet.held, facet.sought, strict=True):
            holders = postings.get(sought)
            if holders and len(holders) <= COMMONEST_KEY and len(postings.get(held, ())) <= COMMONEST_KEY:
                entries += holders
        needed = facet.needed
        found.update(
            [entry >> 4 for entry, count in Counter(entries).items() if count >= needed or count >= entry & 15]
        )
    return found


def is_crowded(facets: Sequence[Facet], postings: Mapping[int, Sequence[int]]) -> bool:
    """Whether most of a statement's keys for some kind of value are too common to search by."""
    valued = (facet for facet in facets[1:] if facet.needed < _ANY_NUMBER)
    return any(2 * sum(len(postings[key]) > COMMONEST_KEY for key in facet.held) > len(facet.held) for facet in valued)


def may_crowd(entry: int) -> bool:
    """Whether the key of a posting can count towards `is_crowded`."""
    return entry & 15 < _ANY_NUMBER


def facets_of(reading: Analysis) -> list[Facet]:
    if reading.words.form is Form.FIELD:
        return []
    wordings = (str(frame.wording) for frame in claim_frames(reading).values() if frame.wording)
    terms: dict[str, set[str]] = {"copy": {*_ends(reading), *wordings}}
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
    return [_facet(facet, own, needed[facet]) for facet, own in terms.items()]


def _facet(facet: str, terms: set[str], needed: int) -> Facet:
    encoded = [term.encode(errors="replace") for term in sorted(terms)]
    held = _hashed(facet, encoded)
    return Facet(held, _hashed(_OPPOSITE[facet], encoded) if facet in _OPPOSITE else held, needed)


def _hashed(facet: str, terms: Sequence[bytes]) -> tuple[int, ...]:
    start = zlib.crc32(f"{facet} ".encode())
    return tuple([zlib.crc32(term, start) - 2**31 for term in terms])


def _facets(reading: Analysis, clause: Clause) -> Iterator[tuple[str, float]]:
    """Yields each facet with the share of the clause's terms that must match. Over 1, the other statement decides."""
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


_written = lru_cache(maxsize=256)(repr)


def _ends(reading: Analysis) -> Iterator[str]:
    """Keys for finding a copy with a changed value, which has the same scope and the same first or last words."""
    scope, words = _written(reading.scope), reading.text.split()
    size = 1 + (len(words) > 5) + (len(words) > 11)
    if reading.words.form is Form.ROW:
        yield f"{scope} {reading.text.partition(CELL_BREAK)[0]}"
    else:
        yield from (f"{scope} {end}" for end in (words[:size], words[-size:]))
