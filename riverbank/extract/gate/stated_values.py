"""Finds the literals of one datatype in a segment."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.extract.gate.segments import Segment
from riverbank.model.dates import DateOrder, UnreadableValueError
from riverbank.model.document import Span
from riverbank.model.literals import DATES, match_value
from riverbank.model.numerals import NUMERAL, Notation
from riverbank.model.profile.schema import Predicate
from riverbank.model.terms import Term
from riverbank.text.tokens import Kind

_START = re.compile(
    r"(?<![\w.,/])(?:[^\W\u3040-\u9fff]|[$€£¥~<>≤≥])|(?<=[\u3040-\u9fff])\d|(?<![\w)])[-−](?=\d)|(?<=[^\d][,/])\w"
)
_NUMERAL = re.compile(rf"\D{{0,24}}{NUMERAL.pattern}(?:\s*(?:[-–—/]|to\b|or\b|and\b)\s*[$€£]?{NUMERAL.pattern})?")
# "1878–1947" is a lifespan or a term of office, with two dates. "200–300" is one inexact number.
_OTHER_END = re.compile(r"(?<=\d\d\d)\s*(?:[–—]|-(?=\s|\d{4})|to\b)")


class StatedValue(NamedTuple):
    term: Term
    place: Span
    approximate: bool


def stated_values(segment: Segment, predicate: Predicate, order: DateOrder) -> Iterator[StatedValue]:
    """Leaves out bounds, ends of ranges, and the numbers in a date."""
    plain, datatype = segment.text.plain, predicate.datatype or ""
    if datatype in DATES:
        plain = _OTHER_END.sub(lambda found: ";".ljust(len(found[0])), plain)
    else:
        for token in (one for outer in segment.tokens for one in (outer, *outer.inner) if one.kind is Kind.DATE):
            plain = plain[: token.start] + ";".ljust(token.end - token.start) + plain[token.end :]
    done = 0
    for start in (found.start() for found in _START.finditer(plain)):
        if start < done:
            continue
        try:
            value = match_value(plain, start, datatype, order, predicate.unit, segment.notation or Notation.POINT)
        except UnreadableValueError:
            done = found.end() if (found := _NUMERAL.match(plain, start)) else start
            continue
        if value:
            done = value.end
            yield StatedValue(value.term, Span(start, value.end), value.approximate)
