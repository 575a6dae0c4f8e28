"""Parses Markdown into blocks."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from riverbank.errors import SourceError
from riverbank.model.document import Block, Code, Heading, Item, Listing, Paragraph, Row, Span, Table, Text
from riverbank.sources.chunks import text_pieces
from riverbank.sources.limits import NESTING
from riverbank.sources.parsers.front_matter import read_front_matter
from riverbank.sources.parsers.lines import Lines, TextBuilder
from riverbank.sources.parsers.markdown_inline import inline_text, record_positions

_HTML_NOT_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)|<(pre|code|script|style|summary|table|del|s|h[1-6])\b.*?(?:</\1>|\Z)|<[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_HTML_TABLE, _HTML_ROW, _HTML_CELL = (
    re.compile(rf"<{tag}\b[^<>]*>((?:(?!<{tag}\b).)*?)</{tag}>", re.DOTALL | re.IGNORECASE)
    for tag in ("table", "tr", "t[dh]")
)
_HTML_HEADER = re.compile(r"<th\b|<td\b[^<>]*>\s*<(?:strong|b)>", re.IGNORECASE)
_NO_GRID = re.compile(r"<table\b|\b(?:col|row)span\b|<!--", re.IGNORECASE)
_ENTITY = re.compile(r"(&#?\w{1,10};)")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": NESTING}).enable(["table", "strikethrough"])
    parser.disable("inline")  # inline markup is parsed later, block by block, and a very long block in pieces
    record_positions(parser)
    return parser


def parse_markdown(text: str) -> list[Block | Heading]:
    fields, body = read_front_matter(text)
    # Blank out the front matter to keep line numbers. Replace no-break spaces, which editors put after "#" and "-".
    spaced, links = text.replace("\u00a0", " ").replace("\f", " "), dict[str, Any]()
    tokens = _parser().parse("\n" * text.count("\n", 0, body) + spaced[body:], links)
    if any(token.level >= NESTING - 1 for token in tokens):
        raise SourceError("its lists or quotes are nested too deeply to read")
    return [*fields, *_Reader(Lines(spaced), iter(tokens), links).blocks()]


class _Reader:
    def __init__(self, lines: Lines, tokens: Iterator[Token], links: dict[str, Any]) -> None:
        self._links = links
        self._lines = lines
        self._tokens = tokens

    def blocks(self, until: str = "") -> Iterator[Block | Heading]:
        for token in self._tokens:
            if token.type == until:
                return
            if token.type in ("paragraph_open", "heading_open"):
                span = self._span(token)
                pieces = list(text_pieces(self._locate(next(self._tokens).content, span.start)))
                if token.type == "heading_open" and not until and len(pieces) == 1:
                    yield Heading(span, self._inline(pieces[0]), int(token.tag[1]))
                    continue
                for piece in pieces:
                    if (text := self._inline(piece)).plain:
                        yield Paragraph(piece.span() if len(pieces) > 1 else span, text)
            elif token.type in ("fence", "code_block"):
                first = (token.map or [0])[0] + (token.type == "fence")
                text = self._locate(token.content, self._lines.start(first)).cut(0)
                yield Code(self._span(token), text, token.info.strip().partition(" ")[0].lower())
            elif token.type in ("bullet_list_open", "ordered_list_open"):
                yield self._listing(token)
            elif token.type == "table_open":
                yield Table(self._span(token), tuple(self._rows()))
            elif token.type == "html_block":
                yield from self._html(self._span(token))

    def _inline(self, located: Text) -> Text:
        return inline_text(_parser().inline.parse(located.plain, _parser(), self._links, []), located)

    def _span(self, token: Token) -> Span:
        return self._lines.span(*(token.map or (0, 0)))

    def _listing(self, opening: Token) -> Listing:
        items = []
        while (token := next(self._tokens)).type == "list_item_open":
            blocks = tuple(block for block in self.blocks("list_item_close") if not isinstance(block, Heading))
            items.append(Item(self._span(token), blocks))
        first = int(opening.attrs.get("start", 1)) if opening.type == "ordered_list_open" else None
        return Listing(self._span(opening), tuple(items), first)

    def _rows(self) -> Iterator[Row]:
        while (token := next(self._tokens)).type != "table_close":
            if token.type != "tr_open":
                continue
            span = self._span(token)
            cursor = span.start
            cells = []
            while (cell := next(self._tokens)).type != "tr_close":
                if cell.type == "inline":
                    located = self._locate(cell.content, cursor)
                    cells.append(self._inline(located))
                    cursor = located.span().end if cell.content else cursor
            yield Row(span, tuple(cells))

    def _html(self, span: Span) -> Iterator[Paragraph | Table]:
        source, start = self._lines.text, span.start
        hidden = [range(*one.span()) for one in _HTML_NOT_PROSE.finditer(source, *span) if one[1] != "table"]
        for found in _HTML_TABLE.finditer(source, *span):
            if not any(found.start() in one for one in hidden) and (table := self._html_table(Span(*found.span()))):
                yield from self._html_paragraph(Span(start, table.span.start))
                yield table
                start = table.span.end
        yield from self._html_paragraph(Span(start, span.end))

    def _html_table(self, span: Span) -> Table | None:
        """Returns None unless the table is a plain grid. The first row is the header only if it is marked up as one."""
        source = self._lines.text
        rows = [
            Row(
                Span(*row.span()),
                tuple(self._html_text(Span(*one.span(1))) for one in _HTML_CELL.finditer(source, *row.span())),
            )
            for row in _HTML_ROW.finditer(source, *span)
        ]
        if len({len(row.cells) for row in rows}) != 1 or _NO_GRID.search(source, span.start + 1, span.end):
            return None
        if len(_HTML_HEADER.findall(source, *rows[0].span)) < len(rows[0].cells):
            blank = Text("", ((0, span.start),))
            rows.insert(0, Row(Span(span.start, span.start), (blank,) * len(rows[0].cells)))
        return Table(span, tuple(rows)) if rows[0].cells else None

    def _html_paragraph(self, span: Span) -> Iterator[Paragraph]:
        if (text := self._html_text(span)).plain:
            yield Paragraph(span, text)

    def _html_text(self, span: Span) -> Text:
        source = self._lines.text
        builder = TextBuilder()
        cursor = span.start
        for start, end in [*(tag.span() for tag in _HTML_NOT_PROSE.finditer(source, *span)), (span.end, span.end)]:
            for piece in _ENTITY.split(source[cursor:start]):
                builder.add(html.unescape(piece), cursor)
                cursor += len(piece)
            cursor = end
        return builder.build()

    def _locate(self, content: str, cursor: int) -> Text:
        """Find a block's content, which has lost its indents and markers, in the source from `cursor` on."""
        source = self._lines.text
        anchors = []
        position = 0
        for line in content.split("\n"):
            words = line.lstrip()
            limit = source.find("\n", cursor)
            limit = len(source) if limit < 0 else limit
            at = source.find(words, cursor, limit)
            if at >= 0:
                anchors.append((position, max(at - (len(line) - len(words)), 0)))
            else:  # a table cell that has lost the backslash of a "\|"
                for index, character in enumerate(line):
                    cursor = max(source.find(character, cursor, limit), cursor)
                    anchors.append((position + index, cursor))
                    cursor = min(cursor + 1, limit)
            position += len(line) + 1
            cursor = limit + 1
        return Text(content, tuple(anchors) or ((0, cursor),))
