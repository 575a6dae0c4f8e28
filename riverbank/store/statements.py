"""Defines the rows for statements, and the JSON form in which their scopes are stored."""

import json
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.document import Span
from riverbank.model.statements import Difference, Form, Rivalry, Scope
from riverbank.model.status import Attribution, Grade, Modality, Status

# A statement is a verbatim quote, so only hedging lowers its score.
SCORES = {Grade.FIRM: 0.95, Grade.SPECULATIVE: 0.4}
EXTRACTOR = "statements"


class StatementRow(NamedTuple):
    id: int
    text: int
    scope: int
    scope_parts: int
    form: Form
    modality: Modality
    status: Status
    confidence: float


class QuantityRow(NamedTuple):
    id: int
    statement: int
    position: int
    value: int
    unit: int
    bound: str


class StatementEvidenceRow(NamedTuple):
    id: int
    statement: int
    fragment: int
    source: int
    char_start: int
    char_end: int
    line: int
    page: int | None
    quote: int
    grade: Grade
    attribution: Attribution
    paragraph: int


class RivalryRow(NamedTuple):
    one: int
    other: int
    by_meaning: bool
    kind: Difference
    one_start: int
    one_end: int
    other_start: int
    other_end: int
    is_sure: bool
    score: float
    needs_distance: bool
    later: int

    @classmethod
    def of(cls, one: int, other: int, found: Rivalry, *, by_meaning: bool) -> "RivalryRow":
        return cls._make((one, other, by_meaning, found.kind, *found.one, *found.other, *found[3:]))

    @property
    def rivalry(self) -> Rivalry:
        spans = Span(self.one_start, self.one_end), Span(self.other_start, self.other_end)
        return Rivalry(Difference(self.kind), *spans, self.is_sure, self.score, self.needs_distance, self.later)


class DisputeRow(NamedTuple):
    one: int
    other: int
    kind: Difference
    one_start: int
    one_end: int
    other_start: int
    other_end: int
    is_sure: bool
    score: float
    is_reported: bool


@lru_cache(maxsize=4096)
def scope_as_json(scope: Scope) -> str:
    return json.dumps(scope, ensure_ascii=False)


@lru_cache(maxsize=4096)
def scope_from_json(written: str) -> Scope:
    title, headings, lead_ins, columns = json.loads(written)
    return Scope(title, tuple(headings), tuple(lead_ins), columns)
