"""Implements the SPARQL functions that need the values of all their arguments and no other context."""

import random
import re
import uuid
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial

from riverbank.algebra import strings
from riverbank.algebra.iris import resolve
from riverbank.algebra.operators import (
    EXACT,
    NoValueError,
    arithmetic,
    boolean,
    equal,
    is_true,
    less,
    number_term,
    numeric,
)
from riverbank.algebra.strings import like, pair, simple, text
from riverbank.model import temporal
from riverbank.model.terms import RDF, STRING, XSD, Term, iri, literal
from riverbank.model.xsd import NUMBERS, Category, value_of

LANG_STRING = RDF + "langString"
_TAG = re.compile(r"[A-Za-z]+(?:-[A-Za-z0-9]+)*")
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^<>\"{}|^`\\\0-\x20]*")


def _only(term: Term, *kinds: str) -> Term:
    if term.kind not in kinds:
        raise NoValueError
    return term


def _iri(term: Term, base: Term) -> Term:
    resolved = term.lexical if term.kind == "iri" else resolve(base.lexical, simple(term))
    if term.kind != "iri" and not _ABSOLUTE.fullmatch(resolved):
        raise NoValueError
    return iri(resolved)


def _tagged(term: Term, tag: Term) -> Term:
    if not _TAG.fullmatch(simple(tag)):
        raise NoValueError
    return Term("literal", simple(term), "", tag.lexical.lower())


def _typed(term: Term, datatype: Term) -> Term:
    if datatype.lexical == LANG_STRING:
        raise NoValueError
    return literal(simple(term), _only(datatype, "iri").lexical)


def _on_number(function: Callable[[Decimal], Decimal], term: Term) -> Term:
    category, number = numeric(term)
    return number_term(category, function(number))


def _floor(number: Decimal) -> Decimal:
    return number.to_integral_value(ROUND_FLOOR)


def _defined(function: Callable[..., Term | None], *terms: Term) -> Term:
    if (result := function(*terms)) is None:
        raise NoValueError
    return result


def _overloaded(on_numbers: Callable[..., Term], on_dates: Callable[..., Term | None], *terms: Term) -> Term:
    return on_numbers(*terms) if value_of(terms[0]).category in NUMBERS else _defined(on_dates, *terms)


def _part_of_time(name: str, term: Term) -> Term:
    if (number := temporal.field(name, term)) is None:
        raise NoValueError
    return number_term(Category.DECIMAL if name == "seconds" else Category.INTEGER, number)


def _as_string(term: Term) -> Term:
    category, number, _ = value_of(_only(term, "iri", "literal"))
    if category is Category.BOOLEAN:
        return literal(boolean(is_true(term)).lexical)
    if category not in NUMBERS or number is None:
        return literal(term.lexical)
    is_plain = category < Category.FLOAT or (number.is_finite() and (not number or -6 <= number.adjusted() < 6))
    return literal(number_term(Category.DECIMAL if is_plain else category, number).lexical.removesuffix(".0"))


def _cast(datatype: str, term: Term) -> Term:
    source = value_of(term)
    target = value_of(literal("1", XSD + datatype)).category
    if source.category is Category.STRING:
        term = literal(term.lexical.strip(" \t\r\n"), XSD + datatype)
        source = value_of(term)
    if source.number is None or not (source.category in NUMBERS or source.category is Category.BOOLEAN):
        raise NoValueError
    return boolean(is_true(term)) if target is Category.BOOLEAN else number_term(target, source.number)


_CASTS = ("boolean", "integer", "decimal", "float", "double")
TEMPORAL_FUNCTIONS: dict[str, Callable[..., Term | None]] = {
    "ADJUST": temporal.adjust,
    "TIMEZONE": temporal.zone_offset,
    "TZ": temporal.zone_name,
    **{f"<{XSD}{name}>": partial(temporal.cast, name) for name in temporal.TYPES},
}
FUNCTIONS: dict[str, Callable[..., Term]] = {
    "+": partial(_overloaded, partial(arithmetic, "+"), temporal.add),
    "-": partial(_overloaded, partial(arithmetic, "-"), temporal.subtract),
    **{sign: partial(arithmetic, sign) for sign in "*/"},
    "!": lambda term: boolean(not is_true(term)),
    "=": lambda left, right: boolean(equal(left, right)),
    "<": lambda left, right: boolean(less(left, right, or_equal=False)),
    "<=": lambda left, right: boolean(less(left, right, or_equal=True)),
    "PLUS": partial(_overloaded, partial(_on_number, EXACT.plus), partial(temporal.signed, is_negated=False)),
    "NEGATE": partial(_overloaded, partial(_on_number, EXACT.minus), partial(temporal.signed, is_negated=True)),
    "ABS": partial(_on_number, EXACT.abs),
    "FLOOR": partial(_on_number, _floor),
    "CEIL": partial(_on_number, lambda number: number.to_integral_value(ROUND_CEILING)),
    "ROUND": partial(_on_number, lambda number: _floor(EXACT.add(number, Decimal("0.5")))),
    "RAND": lambda: number_term(Category.DOUBLE, Decimal(random.random())),
    "SAMETERM": lambda left, right: boolean(left == right),
    "ISIRI": lambda term: boolean(term.kind == "iri"),
    "ISBLANK": lambda term: boolean(term.kind == "blank"),
    "ISLITERAL": lambda term: boolean(term.kind == "literal"),
    "ISNUMERIC": lambda term: boolean(value_of(term).category in NUMBERS),
    "STR": lambda term: literal(_only(term, "iri", "literal").lexical),
    "LANG": lambda term: literal(_only(term, "literal").language),
    "DATATYPE": lambda term: iri(_only(term, "literal").datatype or LANG_STRING),
    "IRI": _iri,
    "STRLANG": _tagged,
    "STRDT": _typed,
    "UUID": lambda: iri(uuid.uuid4().urn),
    "STRUUID": lambda: literal(str(uuid.uuid4())),
    "STRLEN": lambda term: literal(str(len(text(term))), XSD + "integer"),
    "UCASE": lambda term: like(term, text(term).upper()),
    "LCASE": lambda term: like(term, text(term).lower()),
    "CONTAINS": lambda whole, part: boolean(str.__contains__(*pair(whole, part))),
    "STRSTARTS": lambda whole, part: boolean(str.startswith(*pair(whole, part))),
    "STRENDS": lambda whole, part: boolean(str.endswith(*pair(whole, part))),
    "STRBEFORE": strings.before,
    "STRAFTER": strings.after,
    "SUBSTR": strings.substring,
    "CONCAT": strings.concat,
    "ENCODE_FOR_URI": strings.encode_for_uri,
    "LANGMATCHES": strings.language_matches,
    **{name.upper(): partial(strings.hashed, name) for name in ("md5", "sha1", "sha256", "sha384", "sha512")},
    **{name.upper(): partial(_part_of_time, name) for name in ("year", "month", "day", "hours", "minutes", "seconds")},
    **{name: partial(_defined, function) for name, function in TEMPORAL_FUNCTIONS.items()},
    f"<{STRING}>": _as_string,
    **{f"<{XSD}{name}>": partial(_cast, name) for name in _CASTS},
}
