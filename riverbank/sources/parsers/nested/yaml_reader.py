"""Reads YAML into values. It works from the parser's events, so it builds no objects and expands no alias."""

import re
from collections.abc import Iterator

import yaml

from riverbank.errors import SourceError
from riverbank.model.document import Span, Text
from riverbank.sources.limits import NESTING
from riverbank.sources.parsers.lines import TextBuilder, text_at
from riverbank.sources.parsers.nested.values import Value, substituted

_ESCAPES = {'"': re.compile(r"\\(?:x\w{2}|u\w{4}|U\w{8}|\n[ \t]*|.)"), "'": re.compile("''")}
# A scalar's anchor and tag, and then a block scalar's first line.
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s*+(?:#.*+\s*+)*+)*+(?:[|>].*+)?")
_AS_IN_JSON = {"~": "", "null": "", "true": "true", "false": "false"}
_WORD = re.compile(r"(\s*+)(\S++)")


def read_yaml(text: str) -> list[Value]:
    """Returns the value of each document in the text."""
    try:
        # The faster parser in C counts offsets differently from version to version.
        events = yaml.parse(text, yaml.SafeLoader)
        reader = _Reader(text, events)
        return [reader.value(event, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SourceError(f"line {line} is not valid YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise SourceError(f"line {line} is not valid YAML: it has a control character") from None
    except (ValueError, OverflowError):
        raise SourceError("it is not valid YAML: an escape names no character") from None


class _Reader:
    def __init__(self, text: str, events: Iterator[yaml.Event]) -> None:
        self._text, self._events = text, events
        self._anchored: dict[str, Value] = {}

    def value(self, event: yaml.NodeEvent, depth: int) -> Value:
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), Span(start, end))
        if isinstance(event, yaml.ScalarEvent):
            span = Span(start, start + len(self._text[start:end].rstrip()))
            found = Value(span, self._scalar(event, span), [])
        else:
            found = self._collection(start, depth, has_keys=isinstance(event, yaml.MappingStartEvent))
        if event.anchor:
            self._anchored[event.anchor] = found
        return found

    def _alias(self, name: str, span: Span) -> Value:
        if not (target := self._anchored.get(name)):
            line = self._text.count("\n", 0, span.start) + 1
            raise SourceError(f"line {line} has the alias *{name}, but no value that ends before it has that anchor")
        return Value(span, None, [], target)

    def _collection(self, start: int, depth: int, *, has_keys: bool) -> Value:
        if depth >= NESTING:
            raise SourceError(f"it is nested more than {NESTING} deep")
        items = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            items.append(self.value(event, depth + 1))
        assert event.start_mark and event.end_mark
        has_a_bracket = event.end_mark.index > event.start_mark.index
        span = Span(start, items[-1].span.end if items and not has_a_bracket else event.end_mark.index)
        if not has_keys:
            return Value(span, None, [(None, item) for item in items])
        keys = [key.text or text_at("", key.span.start) for key in items[::2]]
        return Value(span, None, list(zip(keys, items[1::2], strict=True)))

    def _scalar(self, event: yaml.ScalarEvent, span: Span) -> Text:
        """Folding and indentation change only white space, so the value's words are the source's, in order."""
        start, end = span
        if not event.style and event.value.lower() in _AS_IN_JSON:
            return text_at(_AS_IN_JSON[event.value.lower()], end - len(event.value))
        properties = _PROPERTIES.match(self._text, start, end)
        assert properties
        start = properties.end()
        written = Text(self._text[start:end], ((0, start),))
        if escape := _ESCAPES.get(event.style or ""):
            written = substituted(written.cut(1, end - start - 1), escape, _unescaped)
        plain = text_at(event.value, 0).plain
        if plain == written.plain:
            return written
        builder, offset = TextBuilder(), start
        for word, place in zip(_WORD.finditer(plain), _WORD.finditer(written.plain), strict=False):
            for space in word[1]:
                builder.add(space, offset)
            builder.copy(written, *place.span(2))
            offset = written.offset(place.end() - 1)
        return builder.build()


def _unescaped(escape: str) -> str:
    if escape[1] in "xuU":
        return chr(int(escape[2:], 16))
    return "'" if escape == "''" else yaml.SafeLoader.ESCAPE_REPLACEMENTS.get(escape[1], "")
