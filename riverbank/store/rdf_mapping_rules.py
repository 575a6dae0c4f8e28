"""What the RDF view is declared with, and its SQL text."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, ColumnElement, FromClause, Select, literal_column, select
from sqlalchemy.dialects.postgresql.base import PGDialect

Expression = ColumnElement[Any]
_DIALECT = PGDialect(paramstyle="named")  # type: ignore[no-untyped-call]


class Sort(Enum):
    """What kind of thing stands in a place. No term is of two sorts, which lets a join leave rules out."""

    DATA = auto()
    FACT = auto()
    EVIDENCE = auto()
    STATEMENT = auto()
    STATEMENT_EVIDENCE = auto()
    QUANTITY = auto()
    FRAGMENT = auto()
    SOURCE = auto()
    TRANSITION = auto()
    ABSENCE = auto()
    ARGUMENT = auto()
    ASSUMPTION = auto()
    COVERAGE = auto()


def _text(clause: ClauseElement) -> str:
    return " ".join(str(clause.compile(dialect=_DIALECT)).split())


@dataclass(frozen=True, eq=False)
class Slot:
    """A place in a triple. `id` is its term's id.

    Where it holds only terms of the view's own, `choices` has a test for each that an index can serve.
    Where its term names one row, `row_of` is the table, and patterns about that term can share one reading of the row.
    """

    id: Expression
    sort: Sort = Sort.DATA
    choices: Mapping[int, Expression | None] | None = None
    row_of: FromClause | None = None

    @cached_property
    def text(self) -> str:
        return _text(self.id)

    @cached_property
    def tests(self) -> dict[int, str]:
        return {one: "true" if test is None else _text(test) for one, test in (self.choices or {}).items()}


class Source(NamedTuple):
    alias: str
    text: str
    table: FromClause


@dataclass(frozen=True, eq=False)
class Rule:
    """`slots` are the subject, the predicate, the object and perhaps the graph. Its texts have a `{gap}` an alias."""

    tables: tuple[FromClause, ...]
    slots: tuple[Slot, ...]
    conditions: tuple[Expression, ...] = ()

    @cached_property
    def sources(self) -> list[Source]:
        listed = [
            _text(select(literal_column("1")).select_from(*self.tables[:size])) for size in range(len(self.tables) + 1)
        ]
        texts = [whole.removeprefix(part).removeprefix(" FROM ").removeprefix(", ") for part, whole in pairwise(listed)]
        return [Source(text[text.rfind("{") + 1 : -1], text, one) for text, one in zip(texts, self.tables, strict=True)]

    @cached_property
    def tests(self) -> list[str]:
        whole: Select[Any] = select(literal_column("1")).select_from(*self.tables)
        return [f"({_text(whole.where(one)).removeprefix(_text(whole) + ' WHERE ')})" for one in self.conditions]
