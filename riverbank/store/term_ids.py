"""Computes a term's id from its content, without querying the database.

A positive id is a hash, with a row in `term`. A negative id encodes a small value inline, so that an offset, a
confidence or a time in a typed column converts to a term by arithmetic alone.
"""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import IntEnum

from riverbank.model.terms import XSD, Term, iri, literal

DECIMAL_PLACES = 4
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
    """Hashes the parts to 63 bits. Only the last part may contain a NUL."""
    data = "\0".join(parts).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()) >> 1


def term_id(term: Term) -> int:
    if (term.datatype or term.lexical).startswith(_MAY_BE_INLINE) and (inline := _inline(term)):
        return -(inline[1] * 8 + inline[0])
    return hash_id(term.kind, term.datatype, term.language, term.lexical)


def _inline(term: Term) -> tuple[Inline, int] | None:
    """Inlines only the canonical form that `from_inline` returns, so that "01" stays "01"."""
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
    """Replaces NULs and lone surrogates, which a text column can't hold."""
    return _UNSTORABLE.sub("\ufffd", text)
