"""Builds SELECT statements, avoiding subqueries where possible to give PostgreSQL's planner the most freedom."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from riverbank.sparql.to_sql.sql_values import Stored, Value, stored


@dataclass(frozen=True)
class Relation:
    """A SELECT under construction. Each of `sources` starts with its join keywords, such as CROSS JOIN."""

    sources: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    columns: Mapping[str, Value] = field(default_factory=dict)
    order: tuple[str, ...] = ()

    def where(self, *conditions: str) -> Self:
        return replace(self, conditions=(*self.conditions, *conditions))

    def having(self, columns: Mapping[str, Value]) -> Self:
        return replace(self, columns={**self.columns, **columns})

    def keeping(self, variables: Iterable[str]) -> Self:
        return replace(self, columns={name: self.columns[name] for name in variables if name in self.columns})

    @property
    def parts(self) -> list[str]:
        return [part for value in self.columns.values() for part in value.parts]

    def select(self, parts: Sequence[str] | None = None, *, distinct: bool = False, ending: str = "") -> str:
        listed = ", ".join(
            f"{part} AS c{at}" for at, part in enumerate((self.parts if parts is None else parts) or ["1"])
        )
        lines = [f"SELECT {'DISTINCT ' * distinct}{listed}"]
        if self.sources:
            lines += [f"FROM {self.sources[0].removeprefix('CROSS JOIN ')}", *self.sources[1:]]
        if tests := [one for one in dict.fromkeys(self.conditions) if one != "true"]:
            lines.append("WHERE " + "\n  AND ".join(tests))
        if self.order:
            lines.append(f"ORDER BY {', '.join(self.order)}")
        return "\n".join([*lines, ending] if ending else lines)

    def sealed(self, alias: str, *, distinct: bool = False, ending: str = "", lateral: bool = False) -> "Relation":
        return from_select(self.select(distinct=distinct, ending=ending), alias, self.columns, lateral=lateral)


EMPTY = Relation(conditions=("false",))


def nested(select: str) -> str:
    return "(\n  " + select.replace("\n", "\n  ") + "\n)"


def from_select(select: str, alias: str, columns: Mapping[str, Value], *, lateral: bool = False) -> Relation:
    """Wraps a SELECT as a subquery. It must return the parts of the columns in order, as c0, c1 and so on."""
    names: Iterator[str] = (f"{alias}.c{at}" for at in range(2 * len(columns)))
    renamed = {name: value.renamed([next(names) for _ in value.parts]) for name, value in columns.items()}
    return Relation((f"CROSS JOIN {'LATERAL ' * lateral}{nested(select)} {alias}",), (), renamed)


def compatible(one: Value, other: Value) -> str:
    left, right = stored(one), stored(other)
    tests = [f"{left.id} = {right.id}", *(f"{side.id} IS NULL" for side in (left, right) if not side.certain)]
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0]


def merged(one: Value, other: Value) -> Stored:
    """The value of a variable that two compatible solutions may each bind."""
    left, right = stored(one), stored(other)
    if certain := [side for side in (left, right) if side.certain]:
        return min(certain, key=lambda side: (side.constant is None, len(side.constants)))
    return Stored.any_of(f"coalesce({left.id}, {right.id})", (left, right), certain=False)


def agreement(left: Relation, right: Relation) -> list[str]:
    return [compatible(value, right.columns[name]) for name, value in left.columns.items() if name in right.columns]


def _columns(left: Mapping[str, Value], right: Mapping[str, Value]) -> dict[str, Value]:
    return {**left, **{name: merged(left[name], value) if name in left else value for name, value in right.items()}}


def join(left: Relation, right: Relation) -> Relation:
    conditions = (*left.conditions, *right.conditions, *agreement(left, right))
    return Relation((*left.sources, *right.sources), conditions, _columns(left.columns, right.columns))


def left_join(left: Relation, sealed: Relation, conditions: Sequence[str], alias: str) -> Relation:
    test = " AND ".join([*agreement(left, sealed), *conditions]) or "true"
    first = left.sources or (f"CROSS JOIN (SELECT) {alias}",)
    optional = {name: replace(value, certain=False) for name, value in sealed.columns.items()}
    source = f"LEFT JOIN {sealed.sources[0].removeprefix('CROSS JOIN ')} ON {test}"
    return Relation((*first, source), left.conditions, _columns(left.columns, optional))


def union(branches: Sequence[Relation], alias: str, *, distinct: bool = False) -> Relation:
    names = list(dict.fromkeys(name for branch in branches for name in branch.columns))
    rows = [[stored(branch.columns.get(name) or Stored.of(None)) for name in names] for branch in branches]
    columns = {
        name: Stored.any_of("", options, certain=all(one.certain for one in options))
        for name, options in zip(names, zip(*rows, strict=True), strict=True)
    }
    selects = (
        replace(one, order=()).select([value.id for value in row]) for one, row in zip(branches, rows, strict=True)
    )
    return from_select(("\nUNION\n" if distinct else "\nUNION ALL\n").join(selects), alias, columns)
