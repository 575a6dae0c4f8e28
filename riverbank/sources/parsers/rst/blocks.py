"""Turns the document tree of docutils into blocks, and finds the place of each in the source."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce

from docutils import nodes

from riverbank.model.document import (
    Block,
    Code,
    Field,
    Heading,
    Item,
    Listing,
    Paragraph,
    Part,
    Region,
    RegionKind,
    Row,
    Span,
    Table,
    Target,
    Text,
    prose,
)
from riverbank.sources.converters.icons import Icon
from riverbank.sources.limits import COLUMNS, NESTING, PARAGRAPH, refuse_over
from riverbank.sources.parsers import includes
from riverbank.sources.parsers.directives import Directive, directive, directive_title
from riverbank.sources.parsers.rewrite import INCLUDES, MALFORMED, UNKNOWN_DIRECTIVE, unread
from riverbank.sources.parsers.rst.tree import DISARMED, disarmed, doctree, inline_text
from riverbank.sources.parsers.titles import defined, is_a_claim, titled
from riverbank.sources.parsers.variables import LONGEST_VALUE, NO_VARIABLES

_DIRECTIVE = re.compile(rf"(\S+) ?{DISARMED} *([^\n]*)((?:\n(?! *:[\w-]+:)[^\n]+)*)((?:\n[^\n]+)*)(.*)", re.DOTALL)
_TABLE_OPENING = re.compile(r"[^\n]*\s*\.\. +[\w-]*table ?::[^\n]*(?:\n +:(?!header:)[\w-]+:[^\n]*)*")
# The next words are near, as the cursor passes over everything. A limit keeps a failed search from being slow.
_REACH = 100_000


def parse_rst(text: str, variables: Mapping[str, str] = NO_VARIABLES) -> list[Part]:
    refuse_over(max(map(len, re.split(r"\n[ \t]*[-\n*+|=#:0-9]", text))), PARAGRAPH, "characters with no blank line")
    source = disarmed(text)
    reader = _Reader(source, variables)
    return [*reader.document(source), *reader.regions]


def _elements(parent: nodes.Element) -> list[nodes.Element]:
    return [one for one in parent.children if isinstance(one, nodes.Element)]


def _whole(blocks: Iterable[Block | Heading | Row], otherwise: int) -> Span:
    spans = [one.span for one in blocks] or [Span(otherwise, otherwise)]
    return Span(min(one.start for one in spans), max(one.end for one in spans))


def _substituted(definition: nodes.Element) -> str:
    icons = (Icon([image.get("alt")], (), image["uri"]) for image in definition.findall(nodes.image))
    return next((icon.sign for icon in icons), "") or definition.astext()


class _Reader:
    def __init__(self, source: str, variables: Mapping[str, str]) -> None:
        self._source, self._cursor, self._depth = source, 0, 0
        self._substitutions = {name.lower(): value for name, value in variables.items() if len(value) <= LONGEST_VALUE}
        self.regions: list[Region] = []

    def document(self, text: str) -> list[Block | Heading]:
        tree = doctree(text)
        self._substitutions |= {name.lower(): _substituted(one) for name, one in tree.substitution_defs.items()}
        return list(self._blocks(tree, 0))

    def _blocks(self, parent: nodes.Element, level: int) -> Iterator[Block | Heading]:
        refuse_over(level, NESTING, "levels of sections")
        for node in _elements(parent):
            match node:
                case nodes.section():
                    yield from self._blocks(node, level + 1)
                case nodes.title() if isinstance(parent, nodes.section) and not self._depth:
                    yield Heading(*self._text(node), level)
                case nodes.paragraph() | nodes.title() | nodes.line() | nodes.attribution():
                    span, text = self._text(node)
                    yield from [Paragraph(span, text)] if text.plain else []
                case nodes.literal_block() | nodes.doctest_block():
                    yield from self._code(node.astext(), "")
                case nodes.bullet_list() | nodes.enumerated_list():
                    yield self._listing(node)
                case nodes.field() if not self._depth and (not level or node[0].astext().lower() == "readers"):
                    # Those before the title are settings, as in front matter.
                    (span, key), blocks = self._text(_elements(node)[0]), self._inside(_elements(node)[-1])
                    yield Field(Span(span.start, self._cursor), key.plain, tuple(prose(blocks)))
                case nodes.definition_list_item() | nodes.field() | nodes.option_list_item():
                    yield from self._definition(node)
                case nodes.table():
                    yield from self._table(node)
                case nodes.comment() if found := _DIRECTIVE.fullmatch(node.astext()):
                    yield from self._directive(found)
                case nodes.comment() | nodes.target() | nodes.substitution_definition():
                    self._hide(node.rawsource)
                case nodes.system_message():
                    self._fault(node)
                case _:
                    yield from self._blocks(node, level)

    def _inside(self, parent: nodes.Element) -> tuple[Block, ...]:
        self._depth += 1
        refuse_over(self._depth, NESTING, "levels of nested containers")
        blocks = tuple(one for one in self._blocks(parent, 0) if not isinstance(one, Heading))
        self._depth -= 1
        return blocks

    def _locate(self, written: str) -> Text:
        """Finds text that has lost its indents, and moves the cursor past it."""
        anchors = [(0, min(self._cursor, len(self._source) - 1))]
        for found in re.finditer(r"\S+(?: \S+)*", written):
            at = self._source.find(found[0], self._cursor, self._cursor + _REACH + len(found[0]))
            if at >= 0:
                anchors.append((found.start(), at))
                self._cursor = at + len(found[0])
            else:  # a cell of CSV, whose quotes are doubled in the source
                anchors += [(place, max(self._cursor - 1, 0)) for place in range(*found.span())]
        return Text(written.replace(DISARMED, "::"), tuple(anchors))

    def _text(self, node: nodes.Element) -> tuple[Span, Text]:
        located = self._locate((node.rawsource or node.astext()).strip())
        return located.span(), inline_text(node, located, self._substitutions)

    def _hide(self, written: str) -> Span:
        span = self._locate(written.strip()).span() if written.strip() else Span(self._cursor, self._cursor)
        self.regions.append(Region(span, RegionKind.HIDDEN))
        return span

    def _report(self, written: str, why: str, target: Target | None = None) -> None:
        self.regions.append(unread(self._hide(written), written.replace(DISARMED, "::"), why, target))

    def _fault(self, message: nodes.system_message) -> None:
        """Text is lost only where an error quotes it."""
        if message["level"] > 2 and isinstance(quoted := message.children[-1], nodes.literal_block):
            fault = message.children[0].astext().partition("\n")[0]
            self._report(quoted.astext(), f"({fault.rstrip('.')}) {MALFORMED}")
        elif message["level"] == 2 and "access deactivated" in message.astext():
            self._report(message.children[-1].astext(), INCLUDES)

    def _code(self, written: str, language: str) -> list[Block]:
        text = self._locate(written).cut(0)
        return [Code(text.span(), text, language)] if text.plain else []

    def _listing(self, node: nodes.Element) -> Listing:
        items = []
        for blocks in map(self._inside, _elements(node)):
            start, end = _whole(blocks, self._cursor)
            marker = re.search(r"(?:[-*+•]|\(?[\w#]{1,4}[.)]) +\Z", self._source[max(start - 12, 0) : start])
            items.append(Item(Span(start - len(marker[0] if marker else ""), end), blocks))
        first = node.get("start", 1) if isinstance(node, nodes.enumerated_list) else None
        return Listing(Span(items[0].span.start, items[-1].span.end), tuple(items), first)

    def _definition(self, node: nodes.Element) -> list[Block]:
        label, *_, body = _elements(node)
        term = self._locate(label.astext()) if isinstance(label, nodes.option_group) else self._text(label)[1]
        blocks, regions = defined(term, self._inside(body))
        self.regions += regions
        return blocks

    def _table(self, table: nodes.table) -> Iterator[Block]:
        title = next((self._text(one) for one in _elements(table) if isinstance(one, nodes.title)), None)
        yield from [Paragraph(*title)] if title else []
        if opening := _TABLE_OPENING.match(
            self._source, self._source.rfind("\n", 0, max(self._cursor - 1, 0)) * bool(title) or self._cursor
        ):
            self._cursor = max(self._cursor, opening.end())
        parts = [one for group in _elements(table) for one in _elements(group) if one.tagname in ("thead", "tbody")]
        written = [row for part in parts for row in _elements(part)]
        rows: list[Row] = []
        above: dict[int, tuple[int, Text]] = {}
        for row in written:
            rows.append(self._row(row, above, len(rows)))
        if rows:
            blank = Text("", ((0, rows[0].span.start),))
            width = max(len(row.cells) for row in rows)
            rows = [Row(row.span, (*row.cells, *[blank] * (width - len(row.cells)))) for row in rows]
            is_bold = all(one.rawsource.startswith("**") for one in written[0].findall(nodes.paragraph))
            start = rows[0].span.start
            header = [] if is_bold or parts[0].tagname == "thead" else [Row(Span(start, start), (blank,) * width)]
            yield Table(_whole(rows, start), (*header, *rows))

    def _row(self, row: nodes.Element, above: dict[int, tuple[int, Text]], number: int) -> Row:
        """A cell that spans rows is repeated in each row. In a grid, a cell starts on the line where the last did."""
        cells = {at: text for at, (last, text) in above.items() if last >= number}
        column, end, own = 0, self._cursor, list[Block]()
        for entry in _elements(row):
            while column in cells:
                column += 1
            blocks = self._inside(entry)
            own, end = [*own, *blocks], max(end, self._cursor)
            texts = [*prose(blocks), *(one.text for one in blocks if isinstance(one, Code))]
            cells[column] = reduce(Text.followed_by, texts) if texts else Text("", ((0, self._cursor),))
            if texts:
                self._cursor = texts[0].span(0, len(texts[0].plain.partition("\n")[0])).end
            above[column] = number + entry.get("morerows", 0), cells[column]
            refuse_over(column := column + 1 + entry.get("morecols", 0), COLUMNS, "columns")
        self._cursor, span = end, _whole(own, end)
        return Row(span, tuple(cells.get(at, Text("", ((0, span.start),))) for at in range(max(cells, default=0) + 1)))

    def _directive(self, found: re.Match[str]) -> Iterator[Block]:
        name, argument, more, options, body = found.groups()
        kind = directive(name)
        if kind is Directive.INCLUDE:
            self._report(f".. {found[0]}", INCLUDES, includes.of_directive(name, argument + more, options))
            return
        if kind in (Directive.NOTHING, Directive.UNKNOWN):
            self._hide(f".. {found[0]}") if kind is Directive.NOTHING else self._report(
                f".. {found[0]}", UNKNOWN_DIRECTIVE
            )
            return
        self._hide(f".. {name}")
        self._hide(DISARMED)
        if kind is Directive.CALLOUT:
            argument, more = "", f"{argument}{more}{options}" if argument or more else ""
            options *= not more
        elif kind is Directive.TITLED and (version := re.fullmatch(r"(\S+) +(.+)", argument)):
            is_a_change = directive_title(name, "") != ""
            argument, more = (version[1], version[2] + more) if is_a_change else (argument, more)
        title = self._inside(doctree(argument)) if kind in (Directive.TITLED, Directive.TAB) else ()
        words = " ".join(one.plain for one in prose(title))
        self._hide(argument * (not title))
        if kind is Directive.CODE:
            self._hide(options)
            yield from self._code(more + body if more or body else "", argument.lower() * argument.isalnum())
            return
        blocks = self._inside(doctree(more.strip("\n")))
        self._hide(options)
        blocks += self._inside(doctree(body))
        yield from title if kind is Directive.TITLED and (not blocks or is_a_claim(words)) else ()
        yield from blocks
        whole = _whole(blocks, self._cursor)
        if kind is Directive.BRANCH:
            self.regions.append(Region(whole, RegionKind.BRANCH, f"{name} {argument}"))
        else:
            self.regions += titled(whole, directive_title(name, words), "tab" * (kind is Directive.TAB))
