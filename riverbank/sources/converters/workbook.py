"""Converts an Excel workbook to text: each visible sheet's name, then tab-separated rows. Form feeds split sheets."""

import csv
import io
import re
import warnings
import zipfile
from collections import defaultdict
from contextlib import closing
from datetime import datetime, time
from decimal import Decimal
from functools import cache
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string

from riverbank.model.amounts import one_of
from riverbank.model.words.quantities import CURRENCY_CODES, CURRENCY_SIGNS
from riverbank.sources.converters.archives import office_archive
from riverbank.sources.converters.markup import with_unread
from riverbank.sources.converters.spans import spread
from riverbank.sources.converters.word.symbols import with_ticks
from riverbank.sources.limits import CELLS, CHARACTERS, COLUMNS, refuse_over

_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"')
_CURRENCY = re.compile(one_of((*CURRENCY_CODES, *CURRENCY_SIGNS)))
_FORMAT_PART = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)|([€£¥$%])|([0#?][0#?.,]*)|.')


def from_workbook(data: bytes) -> str:
    stream, output = office_archive(data), io.StringIO()
    unread = ["some formulas have no saved result: open the workbook and save it"] * _has_bare_formulas(stream)
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    count = size = 0
    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns of styles and extensions that it couldn't save
        closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        for sheet in workbook.worksheets:
            output.write("\f" * bool(output.tell()) + f"{' '.join(sheet.title.split())}\n")
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()
            errors, rows = 0, list[list[str | None]]()
            merged = _Merged(stream, sheet)
            for number, row in enumerate(sheet.iter_rows(), 1):
                errors += sum(cell.data_type == "e" for cell in row)
                values = merged.filled([_shown(cell) for cell in row], number)
                refuse_over(count := count + max(len(row), len(values)) + 1, CELLS, "cells")
                refuse_over(size := size + sum(len(value) for value in values if value), CHARACTERS, "characters")
                if merged.ranges:
                    rows.append(values)
                else:
                    writer.writerow(values)
            # Only a full-width row ends in tabs, which tells it from a row that has a name and no values.
            writer.writerows(row if None in row else _trimmed(list(map(str, row))) for row in spread(rows))
            unread += [f"{errors:,} cell(s) of the sheet {sheet.title} hold an error, such as #N/A"] * bool(errors)
    return with_unread(output.getvalue(), unread)


def _has_bare_formulas(stream: io.BytesIO) -> bool:
    with zipfile.ZipFile(stream) as archive:
        return any(_NO_RESULT.search(archive.read(name)) for name in archive.namelist() if "/worksheets/" in name)


class _Merged:
    """`ranges` maps a row to the columns and last row of each range that starts in it. openpyxl's reader omits them."""

    def __init__(self, stream: io.BytesIO, sheet: Any) -> None:
        self.ranges: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        self._open: dict[int, tuple[int, str | None]] = {}
        with zipfile.ZipFile(stream) as archive:
            for left, first, right, last in _MERGED.findall(archive.read(sheet._worksheet_path)):
                start, stop = (column_index_from_string(column.decode()) for column in (left, right))
                self.ranges[int(first)].append((start - 1, min(stop, COLUMNS), int(last)))

    def filled(self, own: list[str], number: int) -> list[str | None]:
        """Repeats a merged cell in each of its rows."""
        for start, stop, last in self.ranges.get(number, ()):
            if value := "".join(own[start : start + 1]):
                self._open |= dict.fromkeys(range(start, stop), (last, None)) | {start: (last, value)}
        self._open = {at: cell for at, cell in self._open.items() if cell[0] >= number}
        values: list[str | None] = [*_trimmed(own)]
        for at, (_, shown) in self._open.items():
            values += [""] * (at + 1 - len(values))
            values[at] = shown
        return values


def _trimmed(values: list[str]) -> list[str]:
    while values and not values[-1]:
        values.pop()
    return values


def _shown(cell: Any) -> str:
    """Formats a cell's value with the unit from its number format, but without the format's rounding."""
    value = cell.value
    if value is None or cell.data_type == "e" or (cell.has_style and cell.font.strike):
        return ""
    form = cell.number_format or ""
    if isinstance(value, datetime):
        if "y" in form.lower() and "d" not in form.lower():
            return value.isoformat()[: 7 if "m" in form.lower() else 4]
        return value.date().isoformat() if value.time() == time() else value.isoformat(timespec="seconds")
    if isinstance(value, bool) or not isinstance(value, int | float):
        text = str(value).replace("\f", " ").replace("\r", "")
        return with_ticks(cell.font.name or "", text) if len(text) == 1 and cell.has_style else text
    before, after = _units(form)
    number = Decimal(f"{value:.15g}")
    is_a_share = "%" in re.sub(r'"[^"]*"|\\.', "", form)
    return f"{before}{(number * 100).normalize() if is_a_share else number:f}{after}"


@cache
def _units(form: str) -> tuple[str, str]:
    """Returns a number format's prefix and suffix. Where commas scale the number, only a currency is kept."""
    sides, is_divided = [""], False
    for part in _FORMAT_PART.finditer(form.partition(";")[0]):
        if part[5]:
            sides[1:], is_divided = [""], re.search(r",(?:\.|$)", part[5]) is not None
        else:
            sides[-1] += "".join(filter(None, part.groups()))
    before, after = (*sides, "")[:2]
    if is_divided:  # any other word, such as "MM" or "Mio.", is about the number as it is shown
        before, after = "".join(_CURRENCY.findall(before)[:1]), "".join(f" {one}" for one in _CURRENCY.findall(after))
    return before.strip(" (-"), after.rstrip(" )")
