"""Parses mrkdwn, the markup of Slack's messages."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import groupby

from riverbank.model.document import Block, Code, Item, Listing, Mark, Paragraph, Span, Text
from riverbank.sources.parsers.lines import TextBuilder

_LINE = re.compile(r"```(?P<code>(?s:.+?))```|(?:(?!```).)+|`+")
_MARKERS = re.compile(r"(?:&gt; ?)*( *)(?:([•◦▪▫*-]\ufe0e?|\d{1,3}[.)]) +)?")
_INLINE = re.compile(
    r"<(?P<target>(?:[@#!]|\w+:)[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>"
    r"|(?P<entity>&(?:amp|lt|gt);)|`(?P<code>[^`]+)`"
    r"|(?<![\w*])\*(?P<bold>[^\s*][^*]{0,2000}+)(?<!\s)\*(?!\w)"
    r"|(?<!\w)_(?P<italic>[^\s_][^_]{0,2000}+)(?<!\s)_(?!\w)"
    r"|(?<![\w~])~[^\s~][^~]{0,2000}+(?<!\s)~(?!\w)"
)
Names = Callable[[str], str | None]


def parse_mrkdwn(located: Text, names: Names) -> Iterator[Block]:
    """Each line is a paragraph or an item, because people end a line of chat where they would write a full stop."""
    for is_listed, group in groupby(_lines(located, names), lambda line: line[0] is not None):
        lines = list(group)
        if is_listed:
            yield _listing([(indent or 0, block) for indent, block in lines])
        else:
            yield from (block for _, block in lines)


def _lines(located: Text, names: Names) -> Iterator[tuple[int | None, Block]]:
    """Yields each line, with its indent if it is an item."""
    for line in _LINE.finditer(located.plain):
        if line["code"]:
            yield None, Code(located.span(*line.span()), located.cut(*line.span("code")))
            continue
        markers, builder = _MARKERS.match(line[0]), TextBuilder()
        assert markers
        _inline(located.cut(line.start() + markers.end(), line.end()), names, builder)
        if (text := builder.build()).plain:
            yield len(markers[1]) if markers[2] else None, Paragraph(text.span(), text)


def _listing(lines: list[tuple[int, Block]], depth: int = 0) -> Listing:
    """Slack nests lists at most five deep."""
    starts = [at for at, (indent, _) in enumerate(lines) if indent <= lines[0][0] or depth == 4]
    items = []
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        first, below = lines[start][1], lines[start + 1 : stop]
        blocks = (first, _listing(below, depth + 1)) if below else (first,)
        items.append(Item(Span(first.span.start, blocks[-1].span.end), blocks))
    return Listing(Span(items[0].span.start, items[-1].span.end), tuple(items))


def _inline(located: Text, names: Names, builder: TextBuilder) -> None:
    """Struck-out words are left out."""
    cursor = 0
    for found in _INLINE.finditer(located.plain):
        builder.copy(located, cursor, found.start())
        markup, start, cursor = Span(*found.span()), builder.length, found.end()
        if found["target"]:
            _reference(found["target"], html.unescape(found["label"] or ""), located, markup, names, builder)
        elif found["entity"]:
            builder.add(html.unescape(found[0]), located.offset(markup.start))
        elif found["code"]:
            builder.show(html.unescape(found["code"]), located, markup, "code")
        elif found.lastgroup:
            _inline(located.cut(*found.span(found.lastgroup)), names, builder)
            builder.marks.append(Mark("emphasis", start, builder.length, located.span(*markup)))
    builder.copy(located, cursor, len(located.plain))


def _reference(target: str, label: str, located: Text, markup: Span, names: Names, builder: TextBuilder) -> None:
    """Shows a user, a channel, a group, a date or a link. An id whose name is unknown is shown as a variable."""
    sign, identifier = target[0], target[1:].rpartition("^")[2]
    if sign not in "@#!":
        address = html.unescape(target)
        builder.show(label or address, located, markup, "link", address)
    elif sign == "!" and (label or "^" not in target):
        builder.show(label or f"@{identifier}", located, markup, "variable")
    elif name := names(identifier) or label:
        builder.show(f"#{name}" if sign == "#" else name, located, markup, "variable")
    else:
        builder.show(f"{{{{ {identifier} }}}}", located, markup, "code")
