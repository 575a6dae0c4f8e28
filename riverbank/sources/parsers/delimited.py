"""Parses CSV, TSV and workbook sheets into tables. Lines above the header become paragraphs."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from riverbank.errors import SourceError
from riverbank.model.document import Block, Heading, Mark, Paragraph, Part, Row, Span, Table, Text
from riverbank.model.numerals import NUMERAL, Notation, notations_fitting
from riverbank.sources.chunks import LONG_FOR_DATA, table_pieces
from riverbank.sources.headers import SCALE, is_another_header, stacked_header
from riverbank.sources.limits import CELLS, COLUMNS, refuse_over
from riverbank.sources.parsers.lines import text_at
from riverbank.sources.parsers.wide_rows import section_regions

# In tie-break order: a delimiter that is rarer inside values comes first.
_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 100
_NAMED_DELIMITER = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\n')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NUMBER = re.compile(rf"[^\d,.]{{0,5}}({NUMERAL.pattern})[^\d,.]*")
_NOTHING = Text("", ((0, 0),))
# What databases and data frames write for no value.
_NULLS = {"NULL", "null", "NaN", "nan", "NA", "<NA>", "NaT", "\\N", "#N/A"}
_UNNAMED_SHEET = re.compile(r"Sheet|[^\W\d]+ ?\d\d?")


def parse_csv(text: str) -> list[Block | Heading]:
    named = _NAMED_DELIMITER.match(text)
    within = Span(named.end() if named else 0, len(text))
    delimiter = named[1] if named else max(_DELIMITERS, key=lambda one: _fit(text, one))
    return list(_blocks(text, list(_rows(text, within, delimiter)), delimiter))


def parse_tsv(text: str) -> list[Block | Heading]:
    """Tries CSV-style quoting, which spreadsheets write, then no quoting, which other programs write."""
    if "\t" not in text:
        return parse_csv(text)
    try:
        rows = list(_rows(text, Span(0, len(text)), "\t"))
    except SourceError:
        rows = list(_rows(text, Span(0, len(text)), "\t", is_quoted=False))
    return list(_blocks(text, rows, "\t"))


def parse_sheets(text: str) -> list[Part]:
    """Each sheet is a line with its name, then its tab-separated rows. Form feeds separate the sheets."""
    parts: list[Part] = []
    for sheet in re.finditer(r"([^\f\n]*)\n([^\f]*)", text):
        name = "" if _UNNAMED_SHEET.fullmatch(sheet[1]) else sheet[1]
        if blocks := list(_blocks(text, list(_rows(text, Span(*sheet.span(2)), "\t")), "")):
            parts += [Heading(Span(*sheet.span(1)), text_at(name, sheet.start()), 2), *blocks]
            # The pieces of a long table share their header.
            for _, pieces in groupby(
                (block for block in blocks if isinstance(block, Table)), lambda table: table.rows[0].span
            ):
                parts += section_regions([row for piece in pieces for row in piece.rows[1:]])
    return parts


def _fit(text: str, delimiter: str) -> int:
    """Scores a delimiter by how many of the first rows it splits into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(SourceError):
        for row in islice(_rows(text, Span(0, len(text)), delimiter), _SAMPLE_ROWS):
            widths[len(row.cells)] += len(row.cells) > 1
    return max(widths.values(), default=0)


def _rows(text: str, within: Span, delimiter: str, *, is_quoted: bool = True) -> Iterator[Row]:
    """Yields the non-empty rows."""
    start = end = within.start
    count = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(text, *within):
            end = line.end()
            yield line[0]

    quoting: Any = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    try:
        for values in csv.reader(lines(), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True):
            if any(map(str.strip, values)):
                refuse_over(count := count + len(values), CELLS, "cells")
                cursor, cells = start, []
                for value in values:
                    first = value.strip().partition('"')[0]
                    cursor = max(text.find(first, cursor, end), cursor)
                    cells.append(text_at(value, cursor) if value else _NOTHING)
                    cursor += len(first)
                yield Row(Span(start, end - (text[end - 1] == "\n")), tuple(cells))
            start = end
    except csv.Error as error:
        cause = f"a cell of over {csv.field_size_limit():,} characters, or " * ("limit" in str(error))
        raise SourceError(
            f"line {_line(text, start)} has {cause}a quote that is not closed, or is not doubled inside a cell"
        ) from None


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _filled(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row.cells) if cell.plain]


def _words(row: Row) -> list[str]:
    return [cell.plain for cell in row.cells]


def _blocks(text: str, rows: list[Row], delimiter: str) -> Iterator[Block]:
    """An empty `delimiter` means that the rows come from a workbook, whose numbers have no locale."""
    start = 0
    while start < len(rows):
        first = start + _header_index(rows[start : start + _SAMPLE_ROWS])
        for row in rows[start:first]:
            yield Paragraph(row.span, Text(" ".join(filter(None, _words(row))), ((0, row.span.start),)))
        scale = SCALE.search(text, rows[start].span.start, rows[first].span.start)
        header = rows[first]
        whole, count = stacked_header([_words(row) for row in rows[first : first + 5]])
        first += count
        if count > 1:
            span = Span(header.span.start, rows[first - 1].span.end)
            header = Row(span, tuple(text_at(one, span.start) for one in whole))
        start = _next_table(rows, first, _words(header))
        last = start
        while last > first + 1 and _is_a_note(rows[last - 1]) and len(_filled(header)) > 1:
            last -= 1
        scale = scale or SCALE.search(text, rows[last - 1].span.end, rows[start - 1].span.end)
        if body := rows[first:last]:
            yield from _table(text, header, body, delimiter, scale[0] if scale else "")
        yield from (Paragraph(row.span, row.cells[_filled(row)[0]]) for row in rows[last:start])


def _is_a_note(row: Row) -> bool:
    words = " ".join(_words(row)).split()
    return (
        len(_filled(row)) == 1 and len(words) > 3 and (words[-1].endswith(".") or bool(SCALE.search(" ".join(words))))
    )


def _next_table(rows: list[Row], first: int, header: list[str]) -> int:
    """The index at which the next table starts, including its title rows."""
    last = first
    for at in range(first + 1, len(rows)):
        if len(_filled(rows[at])) > 1:
            is_set_apart = rows[last + 1].span.start > rows[last].span.end + 1
            row = _words(rows[at])
            if row != header and is_another_header(header, _words(rows[last]), row, is_set_apart=is_set_apart):
                return last + 1
            last = at
    return len(rows)


def _table(text: str, header: Row, body: list[Row], delimiter: str, scale: str) -> Iterator[Table]:
    for row in body if delimiter else ():
        if _filled(row)[-1] >= len(header.cells):
            raise SourceError(
                f"line {_line(text, row.span.start)} has more cells than the header on line "
                f"{_line(text, header.span.start)}: put quotes around a value with {delimiter!r} in it"
            )
    # The header cell above the row names is often empty.
    columns = range(min(_filled(row)[0] for row in (header, *body)), _filled(header)[-1] + 1)
    refuse_over(len(columns), COLUMNS, "columns")
    refuse_over(len(columns) * len(body), CELLS, "cells")
    keys = _words(header)
    kept = [
        Row(row.span, tuple(_value(row.cells[at]) if at < len(row.cells) else _NOTHING for at in columns))
        for row in (header, *body)
        if row is header or _words(row) != keys
    ]
    if not delimiter:
        kept = [_in_bold(row) if text.endswith("\t", *row.span) else row for row in kept]
    notations = _notations(kept, delimiter) if delimiter else []
    commas, unsure = (
        tuple(at for at, own in enumerate(notations) if own is kind) for kind in (Notation.COMMA, Notation.MIXED)
    )
    table = Table(Span(header.span.start, body[-1].span.end), tuple(kept), commas, unsure, scale, is_data=True)
    yield from table_pieces(table, text, LONG_FOR_DATA)


def _in_bold(row: Row) -> Row:
    """A sheet's full-width row ends in tabs. It is marked as it would be in Markdown."""
    first, *rest = row.cells
    return Row(row.span, (replace(first, marks=(Mark("emphasis", 0, len(first.plain), first.span()),)), *rest))


def _value(cell: Text) -> Text:
    return _NOTHING if cell.plain in _NULLS else cell


def _header_index(rows: list[Row]) -> int:
    """Finds the first row about as wide as those below it. Skips titles, which are narrower or are `Label: value`."""
    for at, row in enumerate(rows[:-1]):
        own, below = _filled(row), sorted(len(_filled(one)) for one in rows[at + 1 :])
        ends = sorted(_filled(one)[-1] for one in rows[at + 1 : at + 6])
        is_spanning = stacked_header([_words(row), _words(rows[at + 1])])[1] > 1
        is_wide = len(own) > 1 and (own[-1] >= ends[len(ends) // 2] or len(own) >= below[len(below) // 2])
        is_label = row.cells[own[0]].plain.endswith(":") and len(own) < below[-1]
        if (is_spanning and own[-1] > 0) or (is_wide and not is_label and 2 * len(own) > below[len(below) // 2]):
            return at
    return 0


def _notations(rows: list[Row], delimiter: str) -> list[Notation]:
    """Infers each column's notation from its own numbers, else from the table's."""
    shown = [set(_shown_by(column)) for column in zip(*(row.cells for row in rows[1:]), strict=True)]
    everywhere = set[Notation]().union(*shown)
    usual = (
        {Notation.POINT} if delimiter == "," else everywhere or {Notation.MIXED if delimiter == ";" else Notation.POINT}
    )
    return [min(signs) if len(signs := own or usual) == 1 else Notation.MIXED for own in shown]


def _shown_by(column: tuple[Text, ...]) -> Iterator[Notation]:
    for cell in column:
        number = _NUMBER.fullmatch(cell.plain) if "," in cell.plain or "." in cell.plain else None
        if number and len(fitting := notations_fitting(number[1].lstrip("-−"))) == 1:
            yield fitting[0]
