"""Reads the ticks and crosses in cells, list items and lines as words, so that nothing later needs to know them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple
from unicodedata import category

from riverbank.model.document import Block, Field, Heading, Item, Listing, Mark, Paragraph, Span, Table, Text, prose
from riverbank.sources.parsers.lines import TextBuilder
from riverbank.text.ticks import (
    MARK,
    SIGN_WORDS,
    UNTICKED,
    Edit,
    bare,
    cell_edits,
    denies,
    denies_items,
    is_tick,
    item_edits,
)
from riverbank.text.words.stance import POINTING
from riverbank.text.words.ticks import BLANKS, CROSS, NOT_ANSWERED, PAIRS, TIMES, WHOLE_CELLS

_TENTH_CLAUSE = "x"


class _Place(NamedTuple):
    """`label` is the lead-in or the heading that the items of a list would stand under."""

    label: str = ""
    is_heading: bool = False
    is_doubted: bool = False
    is_item: bool = False

    @property
    def denies(self) -> bool:
        return self.is_item and denies_items(self.label, is_heading=self.is_heading)


def with_ticks_read(parts: list[Block | Heading]) -> list[Block | Heading]:
    read: list[Block | Heading] = []
    blocks: list[Block] = []
    reader = _Reader(list(prose(tuple(part for part in parts if isinstance(part, Paragraph | Listing)))))
    place = _Place()
    for part in parts:
        if isinstance(part, Heading):
            read += [*reader.blocks(blocks, place), part]
            blocks = []
            place = _Place(part.text.plain, is_heading=True)
        else:
            blocks.append(part)
    return [*read, *reader.blocks(blocks, place)]


class _Reader:
    """Where a page has clauses that lead up to it, "(x)" is a number. Otherwise it is Confluence's cross."""

    def __init__(self, texts: list[Text]) -> None:
        self._has_clauses = any(_number(text) in ("ix", "w") for text in texts)
        self._characters = set[str]().union(*(text.plain for text in texts if not text.plain.isascii()))

    def blocks(self, blocks: Iterable[Block], place: _Place) -> Iterator[Block]:
        """What stands under crossed words is in doubt: it may be a part of them, or what to do instead."""
        inner = place
        for block in chain.from_iterable(map(_lines_as_items, blocks)):
            if isinstance(block, Paragraph):
                text = self._with_cross(block.text)
                edits = item_edits(text.plain, is_denied=place.denies) if _has_marks(text) else []
                is_doubted = place.is_item and inner.is_doubted
                is_crossed = denies(edits) and (place.is_item or not text.plain.endswith((".", "!")))
                if inner.is_heading and not place.is_item and _stands_alone(text):
                    inner = place
                else:
                    label = text.plain if text.plain.endswith(":") else ""
                    inner = _Place(label, is_doubted=is_doubted or is_crossed)
                if is_doubted and not edits and not text.plain.startswith(UNTICKED):
                    edits = [Edit(0, 0, UNTICKED)]
                yield replace(block, text=_edited(text, edits)) if edits else block
                continue
            if isinstance(block, Listing):
                below = inner._replace(is_item=True)
                items = (Item(item.span, tuple(self.blocks(item.blocks, below))) for item in block.items)
                yield replace(block, items=tuple(items))
            elif isinstance(block, Field):
                yield replace(block, values=tuple(_cell(value, has_ticks=False) for value in block.values))
            else:
                yield _with_signs_read(_table(block), self._characters) if isinstance(block, Table) else block
            inner = inner if place.is_item else _Place()

    def _with_cross(self, text: Text) -> Text:
        if self._has_clauses or _number(text) != _TENTH_CLAUSE:
            return text
        return Text(CROSS, ((0, text.marks[0].source.start),)).followed_by(replace(text, marks=text.marks[1:]))


def _stands_alone(text: Text) -> bool:
    """Whether a paragraph introduces no list, so that a list after it is still under its heading."""
    return text.plain.endswith(".") and POINTING.isdisjoint(re.findall(r"\w+", text.plain.lower()))


def _number(text: Text) -> str:
    is_numbered = text.marks and text.marks[0].kind == "number"
    return text.marks[0].target if is_numbered else ""


def _has_marks(text: Text) -> bool:
    """A mark in code is a program's output."""
    found = MARK.search(text.plain)
    return found is not None and not any(
        mark.kind == "code" and mark.start <= found.start() < mark.end for mark in text.marks
    )


def _lines_as_items(block: Block) -> Iterator[Block]:
    """Lines that start or end with marks are a list, though they have no bullets."""
    if not isinstance(block, Paragraph) or not _has_marks(block.text):
        yield block
        return
    text, starts = block.text, set[int]()
    for line in re.finditer(r"\S.*", text.plain):
        if MARK.match(line[0]):
            starts.add(line.start())
        elif item_edits(line[0]):
            starts |= {line.start(), line.end()}
    lines = [text.cut(start, end) for start, end in pairwise(sorted({0, *starts, len(text.plain)}))]
    paragraphs = [Paragraph(line.span(), line) for line in lines if line.plain]
    if len(paragraphs) < 2:
        yield block
        return
    if 0 not in starts:
        yield paragraphs.pop(0)
    items = tuple(Item(paragraph.span, (paragraph,)) for paragraph in paragraphs)
    yield Listing(Span(items[0].span.start, items[-1].span.end), items)


def _table(table: Table) -> Table:
    cells = {cell.plain for row in table.rows for cell in row.cells}
    marks = [mark for plain in cells if (mark := MARK.search(plain))]
    if not marks and cells.isdisjoint(WHOLE_CELLS):
        return table
    has_ticks = any(map(is_tick, marks)) or any(WHOLE_CELLS.get(plain, plain.lower()) == "yes" for plain in cells)
    rows = (replace(row, cells=tuple(_cell(cell, has_ticks=has_ticks) for cell in row.cells)) for row in table.rows)
    return replace(table, rows=tuple(rows))


def _with_signs_read(table: Table, in_prose: set[str]) -> Table:
    """Reads the signs that are answers only among answers. One that is `in_prose` too may have a legend."""
    cells = {bare(cell.plain) for row in table.rows[1:] for cell in row.cells[1:]}
    if cells.isdisjoint(SIGN_WORDS):
        return table
    signs = {cell for cell in cells if len(cell) == 1 and category(cell) == "So"}
    words = {sign: word for yes, no in PAIRS.items() if signs == {yes, no} for sign, word in ((yes, "yes"), (no, "no"))}
    if not words and signs <= BLANKS and len(cells & BLANKS) == 1 and "no" not in map(str.lower, cells):
        words = dict.fromkeys(cells & BLANKS, "no")
    if not words or not in_prose.isdisjoint(signs - {"☐", "☒"}):
        return table
    header, *rows = table.rows
    grid = [[words.get(bare(cell.plain), cell.plain.lower()) for cell in row.cells] for row in rows]
    in_column = list(map(_are_answers, zip(*grid, strict=True)))
    may_answer = [NOT_ANSWERED.isdisjoint(cell.plain.lower().split()) for cell in header.cells]
    read = [header]
    for row, answers in zip(rows, grid, strict=True):
        in_row, own = _are_answers(answers[1:]), list(row.cells)
        for at, cell in enumerate(row.cells[1:], 1):
            is_a_sign = bare(cell.plain) in words and not any(mark.kind == "code" for mark in cell.marks)
            if is_a_sign and (in_row or in_column[at]) and may_answer[at]:
                own[at] = _edited(cell, [Edit(0, len(cell.plain), answers[at])])
        read.append(replace(row, cells=tuple(own)))
    return replace(table, rows=tuple(read))


def _are_answers(cells: Sequence[str]) -> bool:
    return "yes" in cells and {"yes", "no", ""}.issuperset(cells)


def _cell(cell: Text, *, has_ticks: bool) -> Text:
    is_whole = cell.plain in WHOLE_CELLS and not cell.marks and (has_ticks or cell.plain != TIMES)
    return _edited(cell, cell_edits(cell.plain)) if is_whole or _has_marks(cell) else cell


def _edited(text: Text, edits: list[Edit]) -> Text:
    """The quote of the new text still holds the marks that it was read from."""
    if not edits:
        return text
    builder, cursor, size = TextBuilder(), 0, len(text.plain)
    for start, end, words in edits:
        builder.copy(text, cursor, start)
        first, last = text.offset(min(start, size - 1)), text.offset(max(end - 1, 0))
        for index, character in enumerate(words):
            builder.add(character, max(first, last) if index else first)
        cursor = end
    builder.copy(text, cursor, size)

    shifts = list(accumulate((len(words) - (end - start) for start, end, words in edits), initial=0))

    def moved(position: int, *, is_start: bool) -> int:
        """Words that are inserted at either end of some markup stay outside it."""
        count = bisect_left(edits, (position, position + is_start))
        return max(position, edits[count - 1].end if count else 0) + shifts[count]

    for mark in text.marks:
        start, end = moved(mark.start, is_start=True), moved(mark.end, is_start=False)
        if start < end:
            builder.marks.append(mark._replace(start=start, end=end))
    if not edits[0].start and not edits[0].words:  # the mark is left out as a clause's number is
        builder.marks.append(Mark("number", 0, 1, text.span(0, edits[0].end)))
    built = builder.build()
    if edits[-1].end == size and not edits[-1].words:
        sign = Mark("number", len(built.plain) - 1, len(built.plain), text.span(edits[-1].start))
        return replace(built, marks=(*built.marks, sign))
    return built
