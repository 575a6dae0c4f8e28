"""Parses CommonMark into blocks, with tables, admonitions, definition lists and footnotes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from riverbank.errors import SourceError
from riverbank.model.document import (
    Block,
    Code,
    Heading,
    Item,
    Listing,
    Mark,
    Paragraph,
    Part,
    Region,
    Row,
    Span,
    Table,
    Text,
)
from riverbank.sources.chunks import text_pieces
from riverbank.sources.limits import NESTING
from riverbank.sources.parsers.lines import Lines
from riverbank.sources.parsers.markdown.inline import inline_text, record_positions
from riverbank.sources.parsers.titles import CALLOUTS, defined, is_a_claim, titled
from riverbank.sources.parsers.wide_rows import section_regions

# A clause's number is set off by a tab, or is in parentheses. "2.5 GB is the limit" starts with a value.
_CLAUSE_NUMBER = re.compile(r"(?:(?:[A-Z][a-z]+ )?\(?(?:\w{1,4}\.)*(\w{1,4})[.):]?\t|\(([a-z]|[ivx]{2,4})\) )\s*(?=\S)")
_IS_A_NUMBER = re.compile(r"\d|\b(?:[a-z]|[ivxlc]+)[.)\t]", re.IGNORECASE)


@cache
def _parser(*, indents_code: bool = True) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": NESTING}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.disable(["html_block", "footnote_ref", *["code"] * (not indents_code)])
    parser.disable("inline")  # inline markup is parsed later, block by block, and a very long block in pieces
    record_positions(parser)
    return parser


def parse_commonmark(text: str, *, indents_code: bool = True) -> list[Part]:
    # Editors put no-break spaces after "#" and "-".
    spaced, links = text.replace("\u00a0", " ").replace("\f", " "), dict[str, Any]()
    tokens = _parser(indents_code=indents_code).parse(spaced, links)
    if any(token.level >= NESTING - 1 for token in tokens):
        raise SourceError("its lists or quotes are nested too deeply to read")
    reader = _Reader(Lines(spaced), tokens, links)
    return [*reader.blocks(), *reader.regions]


def _last_footnotes(tokens: list[Token]) -> Token | None:
    """The first of the footnotes that end the document. They belong to the whole of it, not to its last section."""
    first = None
    for token in (one for one in tokens if one.level == 0 and one.nesting >= 0):
        first = (first or token) if token.type == "footnote_reference_open" else None
    return first


def _first_clause(items: list[Item]) -> int | None:
    """The position of the first item, if the items are consecutive clauses, such as 2.3 and 2.4, or (a) and (b)."""
    texts = [one.text for item in items for one in item.blocks[:1] if isinstance(one, Paragraph)]
    numbers = [mark.target.lower() for text in texts for mark in text.marks[:1] if mark.kind == "number"]
    places = [int(one) if one.isdecimal() else ord(one) - ord("a") + 1 if len(one) == 1 else 0 for one in numbers]
    return places[0] if places and places == list(range(places[0], places[0] + len(items))) else None


class _Reader:
    def __init__(self, lines: Lines, tokens: list[Token], links: dict[str, Any]) -> None:
        self._links = links
        self._lines = lines
        self._tokens, self._footnotes = iter(tokens), _last_footnotes(tokens)
        self.regions: list[Region] = []

    def blocks(self, until: str = "") -> Iterator[Block | Heading]:
        for token in self._tokens:
            if token.type == until:
                return
            if token.type in ("paragraph_open", "heading_open"):
                span = self._span(token)
                pieces = list(text_pieces(self._locate(next(self._tokens).content, span.start)))
                if token.type == "heading_open" and not until and len(pieces) == 1:
                    yield Heading(span, self._inline(pieces[0], is_heading=True), int(token.tag[1]))
                    continue
                for piece in pieces:
                    if (text := self._prose(piece)).plain:
                        yield Paragraph(piece.span() if len(pieces) > 1 else span, text)
            elif token.type in ("fence", "code_block"):
                first = (token.map or [0])[0] + (token.type == "fence")
                text = self._locate(token.content, self._lines.start(first)).cut(0)
                yield Code(self._span(token), text, "".join(re.findall(r"[\w+#-]+", token.info)[:1]).lower())
            elif token.type in ("bullet_list_open", "ordered_list_open"):
                yield self._listing(token)
            elif token.type == "table_open":
                rows = tuple(self._rows())
                self.regions += section_regions(rows[1:])
                yield Table(self._span(token), rows)
            elif token.type == "admonition_open":
                yield from self._admonition(token)
            elif token.type == "dl_open":
                yield from self._definitions()
            elif token is self._footnotes:
                start = self._span(token).start
                yield Heading(Span(start, start + 1), Text("Footnotes", tuple((at, start) for at in range(9))), 2)

    def _inside(self, until: str) -> tuple[Block, ...]:
        return tuple(block for block in self.blocks(until) if not isinstance(block, Heading))

    def _admonition(self, opening: Token) -> Iterator[Block]:
        whole, kind = self._span(opening), opening.meta["tag"]
        is_titled = opening.content and opening.content.lower() != kind
        title = self._inline(self._locate(opening.content if is_titled else "", whole.start))
        blocks = self._inside("admonition_close")
        if title.plain and kind != "tab" and (not blocks or is_a_claim(title.plain)):
            yield Paragraph(title.span(), title)
        if blocks:
            label = title.plain or kind.title() * (kind not in CALLOUTS and kind != "tab")
            self.regions += titled(Span(blocks[0].span.start, whole.end), label, kind)
        yield from blocks

    def _definitions(self) -> Iterator[Block]:
        term = Text("", ((0, 0),))
        while (token := next(self._tokens)).type != "dl_close":
            if token.type == "dt_open":
                term = self._inline(self._locate(next(self._tokens).content, self._lines.start((token.map or [0])[0])))
            elif token.type == "dd_open":
                blocks, regions = defined(term, self._inside("dd_close"))
                self.regions += regions
                yield from blocks

    def _prose(self, located: Text) -> Text:
        """Leaves a clause's number out of the text, and in the quote of its first sentence."""
        if located.plain[:1] in ("☐", "□") and located.plain[1:].strip():  # a task that is still to do
            box = Text("[ ]", tuple((at, located.offset(0)) for at in range(4)))
            return box.followed_by(self._inline(located.cut(1)))
        found = _CLAUSE_NUMBER.match(located.plain)
        if not (found and _IS_A_NUMBER.search(found[0])):
            return self._inline(located)
        text = self._inline(located.cut(found.end()))
        number = Mark("number", 0, 1, located.span(0, found.end()), found[1] or found[2])
        return replace(text, marks=(number, *text.marks))

    def _inline(self, located: Text, *, is_cell: bool = False, is_heading: bool = False) -> Text:
        tokens = _parser().inline.parse(located.plain, _parser(), self._links, [])
        return inline_text(tokens, located, is_cell=is_cell, is_heading=is_heading)

    def _span(self, token: Token) -> Span:
        return self._lines.span(*(token.map or (0, 0)))

    def _listing(self, opening: Token) -> Listing:
        items = []
        while (token := next(self._tokens)).type == "list_item_open":
            items.append(Item(self._span(token), self._inside("list_item_close")))
        first = int(opening.attrs.get("start", 1)) if opening.type == "ordered_list_open" else _first_clause(items)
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
                    cells.append(self._inline(located, is_cell=True))
                    cursor = located.span().end if cell.content else cursor
            yield Row(span, tuple(cells))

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
