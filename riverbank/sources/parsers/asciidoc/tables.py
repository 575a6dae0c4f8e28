"""Splits the lines of an AsciiDoc table into rows and cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from riverbank.model.document import Row, Span, Table, Text
from riverbank.sources.limits import CELLS, COLUMNS, refuse_over
from riverbank.sources.parsers.asciidoc.lines import Line

_OPENING = re.compile(r"(?:(?<!\S)(?:(\d{0,4})(?:\.(\d{1,4}))?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|")


class _Cell(NamedTuple):
    lines: list[Line]
    columns: int = 1
    rows: int = 1


def read_table(
    lines: Sequence[Line], settings: str, separator: str, inline: Callable[[list[Line]], Text]
) -> list[Table]:
    """The first row is the header if the settings say so, or if it is on one line with a blank line after it."""
    cells = list(_piped(lines) if separator == "|" else _separated(lines, separator))
    if not cells:
        return []
    on_first_line = [one for one in cells if one.lines[0].start <= next(line for line in lines if line.text).span.end]
    width = _declared_width(settings) or sum(one.columns for one in on_first_line) or 1
    refuse_over(width, COLUMNS, "columns")
    rows = list(_rows(cells, width, inline))
    is_implied = len(lines) > 1 and lines[0].text and not lines[1].text and len(on_first_line) == width
    is_bold = all(one.lines[0].text.startswith("*") for one in cells[:width])
    start = rows[0].span.start
    has_header = "noheader" not in settings and ("header" in settings or is_implied or is_bold)
    header = [] if has_header else [Row(Span(start, start), (Text("", ((0, start),)),) * width)]
    return [Table(Span(start, rows[-1].span.end), (*header, *rows))]


def _declared_width(settings: str) -> int:
    found = re.search(r"""cols=(?:"([^"]*)"|'([^']*)'|([^,\]]*))""", settings)
    columns = re.split("[,;]", found[1] or found[2] or found[3] or "") if found else []
    if len(columns) == 1 and re.fullmatch(r"[0-9]{1,6}", columns[0]):
        return int(columns[0])
    return sum(int(many[1]) if (many := re.match(r" *([0-9]{1,6})\*", one)) else 1 for one in columns)


def _piped(lines: Sequence[Line]) -> Iterator[_Cell]:
    cell = _Cell([])
    for line in lines:
        cursor = 0
        for found in _OPENING.finditer(line.text):
            # "| a | b" has no style in it, and "| Plan a|" has one.
            cell.lines.extend([line.cut(cursor, found.start())] * bool(cell.lines or cursor))
            across, down = int(found[1] or 1) or 1, int(found[2] or 1)
            cell = _Cell([line.cut(found.end(), found.end())], across if found[3] == "+" else 1, down)
            refuse_over(across, COLUMNS, "columns")
            yield from [cell] * (across if found[3] == "*" else 1)
            cursor = found.end()
        cell.lines.extend([line.cut(cursor)] * bool(cell.lines))


def _separated(lines: Sequence[Line], separator: str) -> Iterator[_Cell]:
    value = re.compile(rf'(?:^|{separator}) *(?:"((?:[^"]|"")*+)"|([^{separator}]*))')
    for line in (one for one in lines if one.text):
        yield from (_Cell([line.cut(*one.span(1 if one[2] is None else 2))]) for one in value.finditer(line.text))


def _rows(cells: list[_Cell], width: int, inline: Callable[[list[Line]], Text]) -> Iterator[Row]:
    """A cell that spans rows is repeated in each row. One that spans columns appears once."""
    above: dict[int, tuple[int, Text]] = {}
    number, waiting = 0, cells[::-1]
    while waiting:
        refuse_over((number := number + 1) * width, CELLS, "cells")
        row = {at: text for at, (last, text) in above.items() if last >= number}
        start = end = waiting[-1].lines[0].start
        for column in range(width):
            if column not in row and waiting:
                cell = waiting.pop()
                written = [line for line in cell.lines if line.text] or cell.lines[:1]
                row |= dict.fromkeys(range(column, min(column + cell.columns, width)), Text("", ((0, start),)))
                row[column], end = inline(written), max(end, written[-1].span.end)
                above[column] = number + cell.rows - 1, row[column]
        yield Row(Span(start, end), tuple(row.get(at, Text("", ((0, start),))) for at in range(width)))
