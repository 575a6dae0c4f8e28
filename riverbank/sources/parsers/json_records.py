"""Parses JSON and JSON Lines into tables: each object is a row, with its keys as the header."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, NoReturn

from riverbank.errors import SourceError
from riverbank.model.document import Block, Heading, Row, Span, Table, Text
from riverbank.sources.limits import NESTING
from riverbank.sources.parsers.lines import text_at

_TOKEN = re.compile(
    r"(?:\s++|//[^\n]*+|/\*(?s:.*?)\*/)*+"  # settings files have comments
    r'("(?:[^"\\\n]++|\\.)*+"|-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?|true|false|null|NaN|[{}\[\],:]|)',
    re.ASCII,
)
_NAMING_KEYS = ("name", "fullname", "displayname", "label", "title")
_WRAPPERS = {"details", "info", "metadata", "properties", "attributes", "fields", "data", "profile"}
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
_STRING = json.JSONDecoder(strict=False)


class _Value(NamedTuple):
    """`text` is None for an object or an array. An array's members have no key."""

    span: Span
    text: Text | None
    members: "list[tuple[Text | None, _Value]]"


class _Cell(NamedTuple):
    key: Text
    value: Text
    span: Span


def parse_json(text: str) -> list[Block | Heading]:
    reader, blocks = _Reader(text), list[Block | Heading]()
    while reader.has_more():
        value = reader.value(0)
        blocks += _tables(value, None, is_whole=not blocks and not reader.has_more())
    return blocks


class _Reader:
    """A JSON parser that records source positions, which the standard library's doesn't."""

    def __init__(self, text: str) -> None:
        self._text, self._end = text, 0
        self._advance()

    def _advance(self) -> None:
        found = _TOKEN.match(self._text, self._end)
        assert found
        self._token, (self._start, self._end) = found[1], found.span(1)

    def has_more(self) -> bool:
        return self._start < len(self._text)

    def _fail(self, expected: str) -> NoReturn:
        line, seen = self._text.count("\n", 0, self._start) + 1, self._text[self._start : self._start + 20]
        raise SourceError(f"line {line} is not valid JSON: {expected} is expected at {seen or 'the end'!r}")

    def _take(self, mark: str) -> bool:
        if is_there := self._token == mark:
            self._advance()
        return is_there

    def _scalar(self) -> Text:
        try:
            written = _STRING.decode(self._token) if self._token[0] == '"' else self._token
        except ValueError:
            self._fail("a string with valid escapes")
        found = text_at("" if self._token in ("null", "NaN") else written, self._start + (self._token[0] == '"'))
        self._advance()
        return found

    def value(self, depth: int) -> _Value:
        start, closer = self._start, {"{": "}", "[": "]"}.get(self._token)
        if closer is None:
            if self._token in "]},:":
                self._fail("a value")
            return _Value(Span(start, self._end), self._scalar(), [])
        if depth >= NESTING:
            raise SourceError(f"it is nested more than {NESTING} deep")
        self._advance()
        members: list[tuple[Text | None, _Value]] = []
        while self._token != closer:
            if members and not self._take(","):
                self._fail(f"a comma or {closer}")
            if self._token == closer:
                break
            key = None
            if closer == "}":
                key = self._scalar() if self._token[:1] == '"' else self._fail("a key in double quotes")
                if not self._take(":"):
                    self._fail("a colon")
            members.append((key, self.value(depth + 1)))
        span = Span(start, self._end)
        self._advance()
        return _Value(span, None, members)


def _name(value: _Value) -> Text | None:
    own = _scalars(value)
    keys = _NAMING_KEYS[:-1] if own.keys() & {"lastname", "surname"} else _NAMING_KEYS  # a title may be "Dr"
    return next((own[key] for key in keys if key in own), None)


def _scalars(value: _Value) -> dict[str, Text]:
    return {
        re.sub(r"[\W_]", "", key.plain.lower()): one.text
        for key, one in value.members
        if key and one.text and one.text.plain
    }


def _as_a_value(value: _Value) -> Text | None:
    """Renders an object as one value: its name with its status or dates in parentheses, or its amount and unit."""
    own, name = _scalars(value), _name(value)
    amount, unit = own.get("amount") or own.get("value"), own.get("currency") or own.get("unit")
    if not name:
        return replace(amount, plain=f"{amount.plain} {unit.plain}") if amount and unit and len(own) == 2 else None
    keys = {key: re.sub("^valid|(?:date|year)$", "", key) for key in own}
    remarks = " ".join(f"{_REMARKS[bare]} {own[key].plain}" for key, bare in keys.items() if bare in _REMARKS).strip()
    return replace(name, plain=f"{name.plain} ({remarks})") if remarks else name


def _is_keyed_by_names(value: _Value) -> bool:
    """Whether the keys name entities: true of {"Acme": {...}} or several similar objects, not {"address": {...}}."""
    keys = [{key.plain for key, _ in one.members if key} for _, one in value.members]
    is_alike = len(keys) > 1 and all(one & keys[0] for one in keys)
    return not _name(value) and (
        is_alike or not any(key and key.plain.isalpha() and key.plain.islower() for key, _ in value.members)
    )


def _tables(value: _Value, given: Text | None, *, is_whole: bool = False) -> Iterator[Table]:
    """`given` is the key that names the value. An unnamed object that is the whole file describes the file's topic."""
    if not (value.members and value.members[0][0]):
        for _, item in value.members:
            yield from _tables(item, None)
        return
    name, cells, inner = _name(value) or given, list[_Cell](), list[Table]()
    _flatten(value, "", cells, inner)
    named = [_Cell(Text("name", name.anchors), name, value.span)] if name else []
    cells = [cell for cell in cells if cell.value is not name]
    parts = [cells] if value.span.end - value.span.start <= _LONGEST_PART else list(_parts(cells))
    short = [cell for cell in cells if len(cell.value.plain) <= _SHORT][:_MOST_BORROWED]
    for part in filter(None, parts):
        span = value.span if part is cells else Span(part[0].span.start, part[-1].span.end)
        borrowed = [*named, *(cell for cell in short if not span.start <= cell.span.start < span.end)]
        header = Row(span, tuple(cell.key for cell in (*borrowed, *part)))
        row = Row(span, tuple(cell.value for cell in (*borrowed, *part)))
        inner.append(
            Table(span, (header, row), borrowed=len(borrowed), needs_name=not is_whole or bool(name), is_data=True)
        )
    yield from sorted(inner, key=lambda table: (table.span.start, -table.span.end))


def _flatten(value: _Value, prefix: str, cells: list[_Cell], inner: list[Table]) -> None:
    """A named inner object becomes a cell and its own row. An unnamed one adds its keys, prefixed by its own key."""
    has_names = _is_keyed_by_names(value)
    for key, member in value.members:
        assert key
        label = Text(f"{prefix}{key.plain}"[-_SHORT:], key.anchors)
        is_array = member.text is None and not (member.members and member.members[0][0])
        for item in (one for _, one in member.members) if is_array else [member]:
            own = Span(item.span.start if is_array else max(key.offset(0) - 1, 0), item.span.end)
            if item.text:
                cells.append(_Cell(label, item.text, own))
            elif name := _as_a_value(item):
                is_short = item.span.end - item.span.start <= _LONGEST_PART
                cells.append(_Cell(label, name, own if is_short else name.span()))
                inner += _tables(item, None)
            elif key.plain.lower() in _WRAPPERS and not is_array:
                _flatten(item, prefix, cells, inner)
            elif is_array or has_names:
                inner += _tables(item, None if is_array else key)
            else:
                _flatten(item, f"{label.plain} ", cells, inner)


def _parts(cells: list[_Cell]) -> Iterator[list[_Cell]]:
    part: list[_Cell] = []
    for cell in cells:
        if part and cell.span.end - part[0].span.start > _LONGEST_PART:
            yield part
            part = []
        part.append(cell)
    yield part
