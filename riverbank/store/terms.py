"""The term dictionary. A term's id comes from its content, so it is known without asking the database.

A positive id is a hash, with a row in `term`. A negative id holds a small value itself, so that an offset, a
confidence or a time in a typed column is a term by arithmetic alone.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import IntEnum
from typing import Any

from riverbank.errors import StoreError
from riverbank.model.terms import XSD, Term, iri, literal
from riverbank.model.xsd import value_of
from riverbank.store.session import Session

DECIMAL_PLACES = 4
TERM_COLUMNS = ("id", "kind", "lexical", "datatype", "language", "exact", "category", "number", "upper")
_TRANSITION = "urn:riverbank:transition:"
_MAY_BE_INLINE = (XSD + "integer", XSD + "d", _TRANSITION)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_COUNT = re.compile(r"0|[1-9][0-9]{0,16}")
_DECIMAL = re.compile(r"(?:0|[1-9][0-9]{0,11})\.(?:0|[0-9]{0,3}[1-9])")
_INSTANT = re.compile(r"2[0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z")


class Inline(IntEnum):
    """What a negative id holds: -(value * 8 + kind)."""

    INTEGER = 1
    DECIMAL = 2
    SECONDS = 3
    TRANSITION = 4


def hash_id(*parts: str) -> int:
    """63 bits. Only the last part may hold a NUL."""
    data = "\0".join(parts).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()) >> 1


def term_id(term: Term) -> int:
    if (term.datatype or term.lexical).startswith(_MAY_BE_INLINE) and (inline := _inline(term)):
        return -(inline[1] * 8 + inline[0])
    return hash_id(term.kind, term.datatype, term.language, term.lexical)


def _inline(term: Term) -> tuple[Inline, int] | None:
    """Only the one spelling that `from_inline` gives back is held inline: "01" stays "01"."""
    text = term.lexical
    if term.datatype == XSD + "integer" and _COUNT.fullmatch(text):
        return Inline.INTEGER, int(text)
    if term.datatype == XSD + "decimal" and _DECIMAL.fullmatch(text):
        return Inline.DECIMAL, int(Decimal(text).scaleb(DECIMAL_PLACES))
    if term.datatype == XSD + "dateTime" and _INSTANT.fullmatch(text):
        try:
            return Inline.SECONDS, int(datetime.fromisoformat(text).timestamp())
        except ValueError:
            return None
    if term.kind == "iri" and text.startswith(_TRANSITION) and _COUNT.fullmatch(text, len(_TRANSITION)):
        return Inline.TRANSITION, int(text.removeprefix(_TRANSITION))
    return None


def from_inline(identifier: int) -> Term:
    value, kind = divmod(-identifier, 8)
    if kind == Inline.INTEGER:
        return literal(str(value), XSD + "integer")
    if kind == Inline.DECIMAL:
        whole, fraction = divmod(value, 10**DECIMAL_PLACES)
        return literal(f"{whole}.{f'{fraction:0{DECIMAL_PLACES}}'.rstrip('0') or 0}", XSD + "decimal")
    if kind == Inline.SECONDS:
        return literal(f"{_EPOCH + timedelta(seconds=value):%Y-%m-%dT%H:%M:%SZ}", XSD + "dateTime")
    return iri(f"{_TRANSITION}{value}")


def storable(text: str) -> str:
    """For a column of text, which can't hold a NUL or a lone surrogate."""
    return _UNSTORABLE.sub("\ufffd", text)


def read_terms(session: Session, ids: Iterable[int | None]) -> dict[int, Term]:
    """An id that the dictionary doesn't hold is left out."""
    wanted = {identifier for identifier in ids if identifier is not None}
    terms = {identifier: from_inline(identifier) for identifier in wanted if identifier < 0}
    if stored := wanted - terms.keys():
        terms.update((row.id, from_row(row)) for row in session.rows("terms", ids=stored))
    return terms


def from_row(row: Sequence[Any]) -> Term:
    """The row starts with the first six of TERM_COLUMNS."""
    return Term(row[1], row[5].decode(errors="surrogatepass") if row[5] else row[2], row[3], row[4])


def term_row(identifier: int, term: Term) -> tuple[object, ...]:
    kind, written, datatype, language = term
    lexical = written if written.isprintable() else storable(written)
    exact = None if lexical == written else written.encode(errors="surrogatepass")
    category, number, upper = value_of(term)
    return identifier, kind, lexical, datatype, language, exact, int(category), number, upper


def collision(one: str, other: str) -> StoreError:
    return StoreError(f"{one[:80]!r} and {other[:80]!r} have the same hash, so one store can't use both. Reword one.")


class TermWriter:
    """Gives out ids at once, and writes the new terms in one go."""

    def __init__(self) -> None:
        self._ids: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        identifier = self._ids.get(term)
        if identifier is None:
            identifier = self._ids[term] = term_id(term)
        return identifier

    def text(self, text: str) -> int:
        return self.add(literal(text))

    def extend(self, other: "TermWriter") -> None:
        self._ids |= other._ids

    def flush(self, session: Session) -> None:
        """Needs a writer's turn, or two writers could add one term."""
        known = read_terms(session, self._ids.values())
        rows = []
        for term, identifier in self._ids.items():
            if identifier not in known:
                known[identifier] = term
                rows.append(term_row(identifier, term))
            elif known[identifier] != term:
                raise collision(term.lexical, known[identifier].lexical)
        session.copy("term", TERM_COLUMNS, rows)
        self._ids.clear()
