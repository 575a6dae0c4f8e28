"""Parses the lines of an AsciiDoc file into blocks."""

import re
from collections.abc import Iterator, Mapping, Sequence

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
    Span,
    Text,
)
from riverbank.sources.limits import NESTING, refuse_over
from riverbank.sources.page_metadata import is_page_key
from riverbank.sources.parsers.asciidoc.inline import Inline, joined
from riverbank.sources.parsers.asciidoc.lines import VERBATIM, Line, Preprocessor
from riverbank.sources.parsers.asciidoc.tables import read_table
from riverbank.sources.parsers.rewrite import OPEN_BLOCK, RAW_OUTPUT, UNKNOWN_MACRO, unread
from riverbank.sources.parsers.titles import defined, is_a_claim, titled
from riverbank.sources.parsers.variables import NO_VARIABLES

_HEADING = re.compile(r"(={1,6}|#{1,6}) +(?=\S)")
_DELIMITER = re.compile(rf"{VERBATIM.pattern}[\w+-]*|={{4,}}|\*{{4,}}|_{{4,}}|--|[|,:]={{3,}}")
_SETTINGS = re.compile(r"\[(?:|[\w.#%{,\"'\[].*)\]")
_TITLE = re.compile(r"\.(?=[^\s.]|\.[^\s.])")
_ITEM = re.compile(r" *(?:(\*{1,5}|-|\.{1,5})|(\d{1,9}|[a-zA-Z])\.|<(?:\d+|\.)>) +(?=\S)")
_TERM = re.compile(r"(\S.{0,200}?)(?<!:)(:{2,4}|;;)(?: +|$)")
_MACRO = re.compile(r"([a-z][\w-]*)::\S*?\[.*\]|'{3,}|<{3,}|---|\*\*\*|\+")
_ADMONITION = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): +|> ")
_NO_TEXT = (None, "image", "video", "audio", "toc")
_OF_THE_PAGE = ("author", "revdate", "date", "owner", "status")


def parse_asciidoc(text: str, variables: Mapping[str, str] = NO_VARIABLES) -> list[Part]:
    source = Preprocessor(text, variables)
    reader = _Reader(source.lines, source.regions, 0)
    # Antora's own attributes start with "page-".
    keyed = (
        (name.removeprefix("page-").replace("revdate", "date"), name, line) for name, line in source.entries.items()
    )
    fields = [
        Field(line.span, key, (joined([line]),), is_metadata=name not in _OF_THE_PAGE)
        for key, name, line in keyed
        if line.text and (name in _OF_THE_PAGE or is_page_key(key))
    ]
    return [*sorted([*fields, *reader.blocks()], key=lambda one: one.span.start), *source.regions]


def _marker(line: Line) -> str:
    """What the items of one list have in common, or "" if the line starts no item."""
    if item := _ITEM.match(line.text):
        return item[1] or ("<" if not item[2] else "1" if item[2].isdecimal() else "a")
    return term[2] if (term := _TERM.match(line.text.lstrip())) and not _MACRO.fullmatch(line.text) else ""


class _Reader:
    def __init__(self, lines: Sequence[Line], regions: list[Region], depth: int) -> None:
        refuse_over(depth, NESTING, "levels of nested containers")
        self._lines, self._at, self._regions, self._depth = lines, 0, regions, depth
        self._footnotes: list[Text] = []

    def blocks(self) -> Iterator[Block | Heading]:
        while self._skip_blanks():
            line = self._lines[self._at]
            if (found := _HEADING.match(line.text)) and not self._depth:
                self._at += 1
                yield Heading(line.span, self._inline([line.cut(found.end())]), len(found[1]))
                while found[1] == "=" and self._peek() and self._is_a_byline():
                    self._hide(self._take())
            else:
                yield from self._block(())
            yield from (Paragraph(one.span(), one) for one in self._footnotes if one.plain)
            self._footnotes.clear()

    def _is_a_byline(self) -> bool:
        return not (_marker(self._lines[self._at]) or self._peek().endswith((".", ":", "]")) or self._peek()[0] == "=")

    def _peek(self) -> str:
        return self._lines[self._at].text if self._at < len(self._lines) else ""

    def _take(self) -> Line:
        self._at += 1
        return self._lines[self._at - 1]

    def _skip_blanks(self) -> bool:
        while self._at < len(self._lines) and not self._peek():
            self._at += 1
        return self._at < len(self._lines)

    def _hide(self, line: Line) -> None:
        self._regions.append(Region(line.span, RegionKind.HIDDEN))

    def _inline(self, lines: list[Line]) -> Text:
        read = Inline(lines)
        self._footnotes += read.footnotes
        self._regions += read.hidden
        return read.text

    def _block(self, lists: tuple[str, ...]) -> list[Block]:
        """Reads one block, with the settings and the title above it. `lists` has the markers of the lists around it."""
        settings, title = "", Text("", ((0, 0),))
        while self._skip_blanks() and (_SETTINGS.fullmatch(self._peek()) or _TITLE.match(self._peek())):
            if (line := self._take()).text.startswith("."):
                title = self._inline([line.cut(1)])
            else:
                self._hide(line)
                settings += "" if line.text.startswith("[[") else line.text
        is_at_heading = _HEADING.match(self._peek()) and not (self._depth or lists)
        blocks = self._content(settings, lists) if self._peek() and not is_at_heading else []
        if settings.startswith("[comment"):
            self._regions += [Region(one.span, RegionKind.HIDDEN) for one in blocks]
            return []
        if blocks:
            self._regions += titled(Span(blocks[0].span.start, blocks[-1].span.end), title.plain)
        return [Paragraph(title.span(), title), *blocks] if is_a_claim(title.plain) else blocks

    def _content(self, settings: str, lists: tuple[str, ...]) -> list[Block]:
        line, is_code = self._lines[self._at], re.match(r"\[(?:source|listing|literal|stem|,)", settings)
        language = "".join(re.findall(r"^\[[^,\]]*, *(\w+)", settings))
        if _DELIMITER.fullmatch(line.text):
            inside = self._delimited()
            if line.text.startswith("+"):
                self._regions.append(unread(line.span, line.text, RAW_OUTPUT))
                return []
            if line.text[1] == "=" and line.text[0] != "=":
                separator = "," if "format=csv" in settings else line.text[0]
                return [*read_table(inside, settings, separator, self._inline)]
            if is_code or VERBATIM.match(line.text):
                return self._code(inside, language or line.text.strip("`-."))
            return [
                one for one in _Reader(inside, self._regions, self._depth + 1).blocks() if not isinstance(one, Heading)
            ]
        if macro := _MACRO.fullmatch(line.text):
            self._hide(self._take())
            self._regions += [unread(line.span, line.text, UNKNOWN_MACRO)] * (macro[1] not in _NO_TEXT)
            return []
        if not is_code and (marker := _marker(line)):
            refuse_over(len(lists) + self._depth, NESTING, "levels of nested containers")
            return self._terms(marker, lists) if marker[0] in ":;" else [self._listing(marker, settings, lists)]
        lines = self._run([self._take()], in_a_list=bool(lists))
        return self._code(lines, language) if is_code or line.text[0] in " \t" else self._paragraph(lines)

    def _delimited(self) -> list[Line]:
        opening = self._take()
        closer, inside = "```" if opening.text.startswith("`") else opening.text, list[Line]()
        self._hide(opening)
        while self._at < len(self._lines) and self._peek() != closer:
            inside.append(self._take())
        if self._at < len(self._lines):
            self._hide(self._take())
        else:
            self._regions.append(unread(opening.span, opening.text, OPEN_BLOCK))
        return inside

    def _run(self, lines: list[Line], *, in_a_list: bool) -> list[Line]:
        """Adds the further lines of a paragraph."""
        while (text := self._peek()) and not (_DELIMITER.fullmatch(text) or _SETTINGS.fullmatch(text) or text == "+"):
            if in_a_list and _marker(self._lines[self._at]):
                break
            lines.append(self._take())
        return lines

    def _code(self, lines: list[Line], language: str) -> list[Block]:
        text = joined(lines).cut(0) if lines else None
        return [Code(text.span(), text, language.lower())] if text and text.plain else []

    def _paragraph(self, lines: list[Line]) -> list[Block]:
        label = _ADMONITION.match(lines[0].text) or _HEADING.match(lines[0].text)
        text = self._inline([lines[0].cut(label.end() if label else 0), *lines[1:]])
        return [Paragraph(Span(lines[0].start, lines[-1].span.end), text)] if text.plain else []

    def _item(self, first: Line, lists: tuple[str, ...]) -> list[Block]:
        """Reads an item's text, the blocks that a "+" joins to it, and the lists under it."""
        lines = [line for line in self._run([first], in_a_list=True) if line.text]
        blocks = self._paragraph(lines) if lines else []
        while self._skip_blanks():
            marker = _marker(self._lines[self._at])
            if self._peek() == "+":
                self._hide(self._take())
            elif marker in lists or not (marker or not blocks) or _HEADING.match(self._peek()):
                break
            blocks += self._block(lists)
        return blocks

    def _is_at(self, marker: str) -> bool:
        return self._skip_blanks() and _marker(self._lines[self._at]) == marker

    def _listing(self, marker: str, settings: str, lists: tuple[str, ...]) -> Listing:
        start = re.search(r"start=(\d{1,9})", settings) or re.match(r" *(\d{1,9})\.", self._peek())
        items = []
        while self._is_at(marker) and (found := _ITEM.match((line := self._take()).text)):
            blocks = self._item(line.cut(found.end()), (*lists, marker))
            items.append(Item(Span(line.cut(0).start, max(one.span.end for one in (line, *blocks))), tuple(blocks)))
        first = None if marker[0] in "*-<" else int(start[1]) if start else 1
        return Listing(Span(items[0].span.start, items[-1].span.end), tuple(items), first)

    def _terms(self, marker: str, lists: tuple[str, ...]) -> list[Block]:
        blocks: list[Block] = []
        while self._is_at(marker) and (found := _TERM.match((line := self._take().cut(0)).text)):
            term = self._inline([line.cut(0, found.end(1))])
            more, regions = defined(term, self._item(line.cut(found.end()), (*lists, marker)))
            blocks += more
            self._regions += regions
        return blocks
