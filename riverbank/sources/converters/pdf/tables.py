"""Finds a PDF's tables that have no ruled lines, from the vertical white space between their columns."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from riverbank.sources.converters.pdf.layout import (
    MARKER,
    WORDS_OF_PROSE,
    Grid,
    PdfLine,
    PdfPage,
    PdfWord,
    in_logical_order,
    rows_of,
)

_Row = list[PdfLine]


def with_tables(page: PdfPage) -> PdfPage:
    """Replaces aligned lines with tables. Also joins a bullet, a number or a label to the text beside it."""
    lines = [one for one in page.parts if isinstance(one, PdfLine)]
    taken: dict[PdfLine, PdfLine | Grid | None] = {}
    for column in _columns_of_prose(lines):
        for run in _runs(rows_of(column)):
            if grid := _grid(run):
                members = {line for row in run for line in row}
                taken |= dict.fromkeys(members) | {next(one for one in lines if one in members): grid}
        for first, second, *_ in (row for row in rows_of(column) if len(row) > 1 and row[0] not in taken):
            if _is_a_lead(first):
                taken |= {first: None, second: replace(second, words=first.words + second.words)}
    parts = (one if isinstance(one, Grid) else taken.get(one, one) for one in page.parts)
    return page._replace(parts=[one for one in parts if one])


def _is_a_lead(line: PdfLine) -> bool:
    is_a_label = line.text.endswith(":") and len(line.words) < WORDS_OF_PROSE
    return is_a_label or bool(MARKER.fullmatch(line.text) or re.fullmatch(r"\d+(\.\d+)+\.?", line.text))


def _columns_of_prose(lines: list[PdfLine]) -> list[list[PdfLine]]:
    long = [line for line in lines if len(line.words) >= WORDS_OF_PROSE]
    beside = [
        other
        for other in long
        if any(one.right < other.left and one.top < other.bottom and other.top < one.bottom for one in long)
    ]
    if len(beside) < 2:
        return [lines]
    left, reach = min(one.left for one in beside) - 1, 3 * beside[0].size
    top, bottom = min(one.top for one in beside) - reach, max(one.bottom for one in beside) + reach
    right = [line for line in lines if line.left >= left and top < line.top < bottom]
    return [[line for line in lines if line not in right], *_columns_of_prose(right)]


def _words(rows: list[_Row]) -> list[PdfWord]:
    return sorted((word for row in rows for line in row for word in line.words), key=lambda word: word.left)


def _gaps(rows: list[_Row]) -> Iterator[tuple[float, float]]:
    """Yields the horizontal ranges in which no row has a word."""
    first, *rest = _words(rows)
    reach = first.right
    for word in rest:
        if word.left > reach:
            yield reach, word.left
        reach = max(reach, word.right)


def _wide_gaps(row: _Row) -> list[tuple[float, float]]:
    """Finds gaps wider than any in justified prose. A lone gap after a bullet or a label doesn't count."""
    gaps = [(start, end) for start, end in _gaps([row]) if end - start > 1.1 * row[0].size]
    return [] if row[0].is_monospaced or (len(gaps) == 1 and _is_a_lead(row[0])) else gaps


def _borders(run: list[_Row], model: _Row) -> list[float] | None:
    """Finds column borders: in each wide gap of the `model` row, the widest gap that all the rows share."""
    shared, borders = list(_gaps(run)), []
    for start, end in _wide_gaps(model):
        inside = [(right - left, left) for left, right in shared if start <= left and right <= end]
        if not inside:
            return None
        borders.append(max(inside)[1])
    return borders


def _model(run: list[_Row]) -> _Row:
    return max(run, key=lambda row: len(_wide_gaps(row)))


def _cells(row: _Row, borders: list[float]) -> list[str]:
    cells: list[list[PdfWord]] = [[] for _ in range(len(borders) + 1)]
    for word in _words([row]):
        cells[bisect_right(borders, word.left)].append(word)
    return list(map(in_logical_order, cells))


def _is_near(above: _Row, below: _Row) -> bool:
    return below[0].top - above[0].bottom < 2 * below[0].size and abs(above[0].size - below[0].size) < 2


def _is_close_set(row: _Row, run: list[_Row]) -> bool:
    """Whether the row fits the table though its gaps are only word spaces, as when a header fills its columns."""
    borders = _borders([*run, row], _model(run))
    cells = _cells(row, borders) if borders else [""]
    return all(0 < len(cell.split()) <= 3 for cell in cells) and row[-1].text[-1] not in ".:"


def _runs(rows: list[_Row]) -> Iterator[list[_Row]]:
    run: list[_Row] = []
    for before, row in pairwise([[], *rows]):
        if run and _is_near(before, row):
            is_wrapped = row[0].left > run[0][0].words[0].right and row[0].top - before[0].bottom < 0.5 * row[0].size
            if (is_wrapped or _wide_gaps(row) or _is_close_set(row, run)) and _borders(
                [*run, row], _model([*run, row])
            ):
                run.append(row)
                continue
        if run:
            yield run
        was_taken, run = bool(run), [row] * bool(_wide_gaps(row))
        is_data = any(word.text[0].isdigit() for word in _words(run)) or (before and before[0].is_bold)
        if run and before and not was_taken and is_data and _is_near(before, row) and _is_close_set(before, run):
            run.insert(0, before)
    if run:
        yield run


def _grid(run: list[_Row]) -> Grid | None:
    borders = _borders(run, _model(run)) or []
    rows: list[list[str]] = []
    for cells in (_cells(row, borders) for row in run):
        if cells[0] or not rows:
            rows.append(cells)
        else:  # the previous row's cells wrap onto this line
            rows[-1] = [f"{one} {more}".strip() for one, more in zip(rows[-1], cells, strict=True)]
    is_prose = median(len(row[0].split()) for row in rows) >= WORDS_OF_PROSE
    return Grid([[*row] for row in rows]) if len(rows) > 1 and not is_prose else None
