"""Makes tables of data: each object is a row, with its keys as the header."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from riverbank.model.document import Row, Span, Table, Text
from riverbank.sources.parsers.nested.values import Value

_NAMING_KEYS = ("name", "fullname", "displayname", "label", "title")
WRAPPERS = {"details", "info", "metadata", "properties", "attributes", "fields", "data", "profile"}
# Keys with which a nested object says when it applies as its parent's value, and the word to write for each.
_REMARKS = {
    "status": "",
    "from": "from",
    "since": "from",
    "start": "from",
    "until": "until",
    "to": "until",
    "end": "until",
}
# A longer object is split into parts. Each part repeats the first few short values of the other parts.
_LONGEST_PART, _SHORT, _MOST_BORROWED = 2000, 100, 30


class Record(NamedTuple):
    """`path` has the names and keys that the row is nested under."""

    table: Table
    path: tuple[str, ...]


class _Cell(NamedTuple):
    key: Text
    value: Text
    span: Span


def name_of(value: Value) -> Text | None:
    own = value.scalars()
    keys = _NAMING_KEYS[:-1] if own.keys() & {"lastname", "surname"} else _NAMING_KEYS  # a title may be "Dr"
    return next((own[key] for key in keys if key in own), None)


def _as_a_value(value: Value) -> Text | None:
    """Renders an object as one value: its name with its status or dates in parentheses, or its amount and unit."""
    own, name = value.scalars(), name_of(value)
    amount, unit = own.get("amount") or own.get("value"), own.get("currency") or own.get("unit")
    if not name:
        return replace(amount, plain=f"{amount.plain} {unit.plain}") if amount and unit and len(own) == 2 else None
    keys = {key: re.sub("^valid|(?:date|year)$", "", key) for key in own}
    remarks = " ".join(f"{_REMARKS[bare]} {own[key].plain}" for key, bare in keys.items() if bare in _REMARKS).strip()
    return replace(name, plain=f"{name.plain} ({remarks})") if remarks else name


def _is_keyed_by_names(value: Value) -> bool:
    """Whether the keys name entities: true of {"Acme": {...}} or several similar objects, not {"address": {...}}."""
    keys = [{key.plain for key, _ in one.members if key} for _, one in value.members]
    is_alike = len(keys) > 1 and all(one & keys[0] for one in keys)
    return not name_of(value) and (
        is_alike or not any(key and key.plain.isalpha() and key.plain.islower() for key, _ in value.members)
    )


def records(
    value: Value,
    given: Text | None = None,
    path: tuple[str, ...] = (),
    *,
    is_whole: bool = False,
    gaps: Sequence[int] = (),
) -> Iterator[Record]:
    """`given` is the key that names the value. An unnamed object that is the whole file describes the file's topic.

    No row reaches across one of the `gaps`, which are the offsets of members that have been taken out of the object.
    """
    if not value.is_object:
        for _, item in value.members:
            yield from records(item, None, path)
        return
    name, cells, inner = name_of(value) or given, list[_Cell](), list[Record]()
    label = name or (None if is_whole else _identifier(value))
    _flatten(value, "", cells, inner, (*path, label.plain[:_SHORT]) if label else path)
    if is_whole and not (name or gaps):
        inner = _without_envelope(inner)
    named = [_Cell(Text("name", name.anchors), name, value.span)] if name else []
    cells = [cell for cell in cells if cell.value is not name]
    is_one = value.span.end - value.span.start <= _LONGEST_PART and not gaps
    parts = [cells] if is_one else list(_parts(cells, gaps))
    short = [cell for cell in cells if len(cell.value.plain) <= _SHORT][:_MOST_BORROWED]
    nested_starts = {record.table.span.start for record in inner if record.path != path}
    for part in filter(None, parts):
        span = value.span if part is cells else Span(part[0].span.start, part[-1].span.end)
        if span.start in nested_starts:  # a path holds for whatever starts where its row does
            span = span._replace(start=span.start - 1)
        borrowed = [*named, *(cell for cell in short if not span.start <= cell.span.start < span.end)]
        header = Row(span, tuple(cell.key for cell in (*borrowed, *part)))
        row = Row(span, tuple(cell.value for cell in (*borrowed, *part)))
        table = Table(span, (header, row), borrowed=len(borrowed), needs_name=not is_whole or bool(name), is_data=True)
        inner.append(Record(table, path))
    yield from sorted(inner, key=lambda record: (record.table.span.start, -record.table.span.end))


def _identifier(value: Value) -> Text | None:
    """An unnamed record's first value, such as its id, which tells the rows in it from those in the next record."""
    first = value.members[0][1].text
    return first if first and first.plain else None


def _without_envelope(inner: list[Record]) -> list[Record]:
    """Drops the keys that lead to every row of a file, as in {"data": {"suppliers": [...]}}. They tell none apart."""
    paths = (record.path for record in inner)
    shared = sum(1 for _ in takewhile(lambda keys: len(set(keys)) == 1, zip(*paths, strict=False)))
    return [record._replace(path=record.path[shared:]) for record in inner]


def _flatten(value: Value, prefix: str, cells: list[_Cell], inner: list[Record], path: tuple[str, ...]) -> None:
    """A named inner object becomes a cell and its own row. An unnamed one adds its keys, prefixed by its own key."""
    has_names, is_named = _is_keyed_by_names(value), bool(name_of(value))
    for key, member in value.members:
        assert key
        label = Text(f"{prefix}{key.plain}"[-_SHORT:], key.anchors)
        is_array = member.text is None and not member.is_object
        for item in (one for _, one in member.members) if is_array else [member]:
            own = Span(item.span.start if is_array else max(key.offset(0) - 1, 0), item.span.end)
            if item.text:
                cells.append(_Cell(label, item.text, own))
            elif name := _as_a_value(item):
                is_short = item.span.end - item.span.start <= _LONGEST_PART
                cells.append(_Cell(label, name, own if is_short else name.span()))
                is_its_value = not is_array and is_named
                inner += records(item, None, path[:-1] if is_its_value else (*path, key.plain))
            elif key.plain.lower() in WRAPPERS and not is_array:
                _flatten(item, prefix, cells, inner, path)
            elif is_array:
                inner += records(item, None, (*path, key.plain))
            elif has_names:
                inner += records(item, key, path)
            else:
                _flatten(item, f"{label.plain} ", cells, inner, (*path, key.plain))


def _parts(cells: list[_Cell], gaps: Sequence[int]) -> Iterator[list[_Cell]]:
    part: list[_Cell] = []
    for cell in cells:
        start = part[0].span.start if part else cell.span.start
        if part and (cell.span.end - start > _LONGEST_PART or bisect(gaps, start) != bisect(gaps, cell.span.start)):
            yield part
            part = []
        part.append(cell)
    yield part
