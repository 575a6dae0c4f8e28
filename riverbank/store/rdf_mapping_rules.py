"""Defines the classes that declare the RDF view, and renders them as SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, Select, literal_column
from sqlalchemy.dialects.postgresql.base import PGDialect

from riverbank.store.term_ids import Inline

Expression = ColumnElement[Any]
_DIALECT = PGDialect(paramstyle="named")  # type: ignore[no-untyped-call]


class Sort(Enum):
    """The kind of term in a triple position. No term has two sorts, which lets a join skip rules that can't match."""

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
    ASKED_QUESTION = auto()


def _text(clause: ClauseElement) -> str:
    return " ".join(str(clause.compile(dialect=_DIALECT)).split())


@dataclass(frozen=True, eq=False)
class Slot:
    """A position in a triple. `id` is the SQL for its term's id.

    If it holds only terms from the view's own vocabulary, `choices` has an indexable test for each. If its term
    identifies one row, `row_of` is the table, and patterns about that term can share one read of the row. If its id
    always holds its value, `inline` is the kind.
    """

    id: Expression
    sort: Sort = Sort.DATA
    choices: Mapping[int, Expression | None] | None = None
    row_of: "Table | None" = None
    inline: Inline | None = None

    @cached_property
    def text(self) -> str:
        return _text(self.id)

    @cached_property
    def tests(self) -> dict[int, str]:
        return {one: "true" if test is None else _text(test) for one, test in (self.choices or {}).items()}


@dataclass(frozen=True, eq=False)
class Table:
    """An item in a FROM list. Its alias is a `{placeholder}`, which each use of a rule fills in.

    Its columns use that placeholder and belong to no FROM list, so a subquery can refer to an outer table.
    """

    alias: str
    definition: str
    columns: Sequence[str]

    @classmethod
    def lateral(cls, alias: str, query: Select[Any]) -> "Table":
        return cls(alias, f"LATERAL ({_text(query)})", query.selected_columns.keys())

    @cached_property
    def text(self) -> str:
        return f"{self.definition} AS {{{self.alias}}}"

    @cached_property
    def c(self) -> SimpleNamespace:
        return SimpleNamespace(**{name: literal_column(f'{{{self.alias}}}."{name}"') for name in self.columns})


@dataclass(frozen=True, eq=False)
class MappingRule:
    """Maps table rows to triples. `slots` are the subject, predicate, object and, optionally, graph."""

    tables: tuple[Table, ...]
    slots: tuple[Slot, ...]
    conditions: tuple[Expression, ...] = ()

    @cached_property
    def tests(self) -> list[str]:
        return [f"({_text(one)})" for one in self.conditions]
