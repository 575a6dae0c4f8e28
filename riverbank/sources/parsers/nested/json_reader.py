"""Reads JSON and JSON Lines into values."""

import json
import re
from collections.abc import Iterator
from typing import NoReturn

from riverbank.errors import SourceError
from riverbank.model.document import Span, Text
from riverbank.sources.limits import NESTING
from riverbank.sources.parsers.lines import text_at
from riverbank.sources.parsers.nested.values import Value, substituted

_TOKEN = re.compile(
    r"(?:\s++|//[^\n]*+|/\*(?s:.*?)\*/)*+"  # settings files have comments
    r'("(?:[^"\\\n]++|\\.)*+"|-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?|true|false|null|NaN|[{}\[\],:]|)',
    re.ASCII,
)
_ESCAPE = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.", re.IGNORECASE)
_STRING = json.JSONDecoder(strict=False)


def read_json(text: str) -> Iterator[Value]:
    reader = _Reader(text)
    while reader.has_more():
        yield reader.value(0)


def json_string(source: str, value: Value) -> Text:
    """A scalar's text with exact offsets, which most values don't need and which take time to work out."""
    start, end = value.span
    if value.text and source[start] != '"':
        return value.text
    written = Text(source[start + 1 : end - 1], ((0, start + 1),))
    return substituted(written, _ESCAPE, lambda escape: _STRING.decode(f'"{escape}"'))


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

    def value(self, depth: int) -> Value:
        start, closer = self._start, {"{": "}", "[": "]"}.get(self._token)
        if closer is None:
            if self._token in "]},:":
                self._fail("a value")
            return Value(Span(start, self._end), self._scalar(), [])
        if depth >= NESTING:
            raise SourceError(f"it is nested more than {NESTING} deep")
        self._advance()
        members: list[tuple[Text | None, Value]] = []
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
        return Value(span, None, members)
