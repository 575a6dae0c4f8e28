"""Rewrites a source as other text, with a source map that takes the parsed result back to the source's offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import TypeVar

from riverbank.model.document import (
    Block,
    Field,
    Item,
    Listing,
    Mark,
    Part,
    Region,
    RegionKind,
    Row,
    Span,
    Table,
    Target,
    Text,
    Triple,
)

INCLUDES = "is not read: riverbank opens no file that a document names"
MADE_ELSEWHERE = "is not read: its text is made elsewhere"
JAVASCRIPT = "is not read: it is JavaScript"
MALFORMED = "is not read: it is not valid reStructuredText"
RAW_OUTPUT = "starts raw output, which is not read"
UNKNOWN_DIRECTIVE = "is an unknown directive"
UNKNOWN_MACRO = "is an unknown macro"
LONG_COMMENT = "counts as one comment of several paragraphs"
OPEN_COMMENT = "is never closed, so all that follows it counts as a comment"
OPEN_BRANCH = "is never closed, so all that follows it counts as conditional"
OPEN_BLOCK = "is never closed, so all that follows is in it"
# The label of an unread part ends with one of these, by which warnings are grouped.
REASONS = (
    INCLUDES,
    MADE_ELSEWHERE,
    JAVASCRIPT,
    MALFORMED,
    RAW_OUTPUT,
    UNKNOWN_DIRECTIVE,
    UNKNOWN_MACRO,
    LONG_COMMENT,
    OPEN_COMMENT,
    OPEN_BRANCH,
    OPEN_BLOCK,
)
_TOKEN = re.compile(r"\w+|\S")
# Alignment is quadratic, so it compares this many tokens at a time.
_WINDOW = 200
_LONGEST_QUOTED = 60
_Part = TypeVar("_Part", bound=Part)


def unread(span: Span, written: str, why: str, target: Target | None = None) -> Region:
    words = " ".join(written[: 10 * _LONGEST_QUOTED].split())
    quoted = f"{words[:_LONGEST_QUOTED]}…" if len(words) > _LONGEST_QUOTED else words
    return Region(span, RegionKind.UNREAD, f"{quoted} {why}", target)


def aligned(text: str, source: str, origin: int) -> Text:
    """Anchors `text` to the `source` that it was made from, which starts at `origin`.

    A token that the source lacks takes the position of the last one on its line that the source has, or of the next.
    """
    made, written = list(_TOKEN.finditer(text)), list(_TOKEN.finditer(source))
    places = dict(_matches([one[0] for one in made], [one[0] for one in written]))
    last = origin + (written[min(places.values(), default=0)].start() if written else 0)
    anchors, cursor = [], 0
    for index in sorted(places):
        start = origin + written[places[index]].start()
        line = text.rfind("\n", cursor, made[index].start()) + 1 or made[index].start()
        anchors += [(at, last if at < line else start) for at in range(cursor, made[index].start() + 1)]
        cursor, last = made[index].end(), start + len(made[index][0]) - 1
    return Text(text, (*anchors, *((at, last) for at in range(cursor, len(text) + 1))))


def _matches(made: list[str], written: list[str]) -> Iterator[tuple[int, int]]:
    first = second = 0
    while first < len(made) and second < len(written):
        matcher = SequenceMatcher(None, made[first : first + _WINDOW], written[second : second + _WINDOW], False)
        pairs = [(first + a + k, second + b + k) for a, b, size in matcher.get_matching_blocks() for k in range(size)]
        if first + _WINDOW >= len(made) and second + _WINDOW >= len(written):
            yield from pairs
            return
        # A match near the window's end may be false, as its rival is outside.
        sure = pairs[: (len(pairs) + 1) // 2]
        yield from sure
        first, second = (sure[-1][0] + 1, sure[-1][1] + 1) if sure else (first, second + _WINDOW)


class Rewrite:
    """Goes through the source once. Each call keeps, hides or replaces the text from `cursor` to a later offset."""

    def __init__(self, source: str, start: int = 0) -> None:
        self.source, self.cursor = source, start
        self.regions: list[Region] = []
        self._pieces: list[str] = []
        self._positions: list[int] = []
        self._offsets: list[int] = []
        self._length = 0
        self._lacking: dict[str, int] = {}
        self._values: list[Span] = []
        self._value_ends: dict[int, int] = {}

    def keep(self, end: int) -> None:
        if end > self.cursor:
            self._add(self.source[self.cursor : end], [(0, self.cursor)])
            self.cursor = end

    def hide(self, end: int) -> None:
        if end > self.cursor:
            self.blank(Span(self.cursor, end))
            self.cursor = end

    def blank(self, span: Span) -> None:
        self.regions.append(Region(span, RegionKind.HIDDEN))

    def put(self, text: str, end: int | None = None) -> None:
        """Writes `text` in place of the source up to `end`. With no `end`, only inserts it."""
        end = max(self.cursor, end or 0)
        first = max(min(self.cursor, end - 1), 0)
        self._add(text, [(at, max(end - 1, 0) if at else first) for at in range(len(text))])
        self.cursor = end

    def put_text(self, text: Text, end: int) -> None:
        self._add(text.plain, [one for one in text.anchors if one[0] < len(text.plain)])
        self.cursor = end

    def put_value(self, text: str, end: int) -> None:
        """Writes a variable's value, which is marked as one once it is parsed."""
        self._values.append(Span(self._length, self._length + len(text)))
        self.put(text, end)
        self._value_ends[self._length] = end  # a value of one character stands for both ends of its tag

    def report(self, span: Span, why: str, target: Target | None = None) -> None:
        self.regions.append(unread(span, self.source[span.start : span.end], why, target))

    def find(self, closer: str, start: int) -> int | None:
        """The offset after the next `closer`, a pattern. Remembers a failure, so that many cost no more than one."""
        if start < self._lacking.get(closer, len(self.source) + 1):
            if found := re.compile(closer, re.MULTILINE).search(self.source, start):
                return found.end()
            self._lacking[closer] = start
        return None

    def tail(self, size: int = 200) -> str:
        """The end of what has been written."""
        text = ""
        for piece in reversed(self._pieces):
            text = piece[-size:] + text
            if len(text) >= size:
                break
        return text

    def parsed(self, parse: Callable[[str], Iterable[Part]]) -> list[Part]:
        """Parses what has been written. The parts have the source's offsets, and this rewrite's regions follow them."""
        parts = list(parse("".join(self._pieces)))
        is_unchanged = self._positions == self._offsets and not self._values
        return [*(parts if is_unchanged else map(self._part, parts)), *self.regions]

    def _add(self, text: str, anchors: Iterable[tuple[int, int]]) -> None:
        for at, offset in anchors:
            if not self._positions or offset - self._offsets[-1] != self._length + at - self._positions[-1]:
                self._positions.append(self._length + at)
                self._offsets.append(offset)
        self._pieces += [text] * bool(text)
        self._length += len(text)

    def _offset(self, position: int) -> int:
        index = max(bisect_right(self._positions, position) - 1, 0)
        return min(self._offsets[index] + position - self._positions[index], len(self.source) - 1)

    def _span(self, span: Span) -> Span:
        start = self._offset(span.start)
        if span.end <= span.start:
            return Span(start, start)
        return Span(start, self._value_ends.get(span.end) or max(self._offset(span.end - 1), start) + 1)

    def _text(self, text: Text) -> Text:
        anchors = []
        ends = [*(at for at, _ in text.anchors[1:]), len(text.plain)]
        for (at, position), end in zip(text.anchors, ends, strict=True):
            inside = slice(bisect_right(self._positions, position), bisect_left(self._positions, position + end - at))
            anchors += [(at + one - position, self._offset(one)) for one in (position, *self._positions[inside])]
        marks = (*text.marks, *self._value_marks(text))
        return Text(text.plain, tuple(anchors), tuple(mark._replace(source=self._span(mark.source)) for mark in marks))

    def _value_marks(self, text: Text) -> Iterator[Mark]:
        if not (self._values and text.plain):
            return
        positions, whole = range(len(text.plain)), text.span()
        for value in self._values[bisect_left(self._values, (whole.start,)) : bisect_left(self._values, (whole.end,))]:
            start, end = (bisect_left(positions, at, key=text.offset) for at in value)
            if start < end:
                yield Mark("variable", start, end, value)

    def _part(self, part: _Part) -> _Part:
        return _moved(part, self._span, self._text)  # type: ignore[return-value]


def _moved(part: Part, span: Callable[[Span], Span], text: Callable[[Text], Text]) -> Part:
    match part:
        case Region():
            return part._replace(span=span(part.span))
        case Listing():
            items = (Item(span(one.span), _blocks(one.blocks, span, text)) for one in part.items)
            return replace(part, span=span(part.span), items=tuple(items))
        case Table():
            rows = (Row(span(row.span), tuple(map(text, row.cells))) for row in part.rows)
            return replace(part, span=span(part.span), rows=tuple(rows))
        case Field() | Triple():
            raise AssertionError("front matter and triples are read from the source itself")
    return replace(part, span=span(part.span), text=text(part.text))


def _blocks(blocks: tuple[Block, ...], span: Callable[[Span], Span], text: Callable[[Text], Text]) -> tuple[Block, ...]:
    return tuple(_moved(one, span, text) for one in blocks)  # type: ignore[misc]
