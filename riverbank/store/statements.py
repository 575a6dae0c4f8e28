"""Defines the rows for statements, and the JSON form in which their scopes are stored."""

import json
from functools import cache, lru_cache
from typing import NamedTuple

from pydantic import TypeAdapter

from riverbank.model.document import Span
from riverbank.model.metadata import Standing
from riverbank.model.numerals import Notation
from riverbank.model.statements import Difference, Form, JudgeName, Opinion, Pair, Rivalry, Scope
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
    standing: Standing = Standing.CURRENT
    as_of: str | None = None


class RivalryRow(NamedTuple):
    one: int
    other: int
    judge: JudgeName
    kind: Difference
    one_start: int
    one_end: int
    other_start: int
    other_end: int
    is_sure: bool
    score: float
    needs_distance: bool
    later: int
    opinion: str | None

    @classmethod
    def of(cls, pair: Pair, found: Rivalry, judge: JudgeName) -> "RivalryRow":
        flags = found.is_sure, found.score, found.needs_distance, found.later
        return cls._make((*pair, judge, found.kind, *found.one, *found.other, *flags, _as_json(found.opinion)))

    @property
    def rivalry(self) -> Rivalry:
        return _rivalry(self)._replace(needs_distance=self.needs_distance, later=self.later)


class DisputeRow(NamedTuple):
    """`judge` is "reviewer" for a pair that only a verdict opened, and None in the history of an older store."""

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
    judge: str | None
    opinion: str | None
    overrules: bool

    @classmethod
    def of(cls, pair: Pair, found: Rivalry, judge: str, *, is_reported: bool, overrules: bool) -> "DisputeRow":
        flags = found.is_sure, found.score, is_reported
        return cls._make(
            (*pair, found.kind, *found.one, *found.other, *flags, judge, _as_json(found.opinion), overrules)
        )

    @property
    def rivalry(self) -> Rivalry:
        return _rivalry(self)


def _rivalry(row: RivalryRow | DisputeRow) -> Rivalry:
    spans = Span(row.one_start, row.one_end), Span(row.other_start, row.other_end)
    opinion = _opinion_adapter().validate_json(row.opinion) if row.opinion else None
    return Rivalry(Difference(row.kind), *spans, row.is_sure, row.score, opinion=opinion)


def _as_json(opinion: Opinion | None) -> str | None:
    return json.dumps(opinion, ensure_ascii=False) if opinion else None


def rivalry_as_json(rivalry: Rivalry | None) -> str:
    return json.dumps(rivalry, ensure_ascii=False, separators=(",", ":"))


def rivalry_from_json(written: str) -> Rivalry:
    return _rivalry_adapter().validate_json(written)


@cache
def _rivalry_adapter() -> TypeAdapter[Rivalry]:
    return TypeAdapter(Rivalry)


@cache
def _opinion_adapter() -> TypeAdapter[Opinion]:
    return TypeAdapter(Opinion)


@lru_cache(maxsize=4096)
def scope_as_json(scope: Scope) -> str:
    return json.dumps(scope.parts, ensure_ascii=False)


@lru_cache(maxsize=4096)
def scope_from_json(written: str) -> Scope:
    title, headings, lead_ins, columns, *notation = json.loads(written)
    return Scope(title, tuple(headings), tuple(lead_ins), columns, *map(Notation, notation))
