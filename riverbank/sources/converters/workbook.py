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
from riverbank.sources.limits import CELLS, CHARACTERS, refuse_over

_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')
_CURRENCY = re.compile(one_of((*CURRENCY_CODES, *CURRENCY_SIGNS)))
_FORMAT_PART = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)|([€£¥$%])|([0#?][0#?.,]*)|.')


def from_workbook(data: bytes) -> str:
    stream, output = office_archive(data), io.StringIO()
    unread = ["some formulas have no saved result: open the workbook and save it"] * _has_bare_formulas(stream)
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    count = 0
    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns of styles and extensions that it couldn't save
        closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        for sheet in workbook.worksheets:
            output.write("\f" * bool(output.tell()) + f"{' '.join(sheet.title.split())}\n")
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()
            errors, above = 0, dict[int, tuple[int, str]]()
            merged = _merged_downwards(stream, sheet)
            for number, row in enumerate(sheet.iter_rows(), 1):
                refuse_over(count := count + len(row) + 1, CELLS, "cells")
                refuse_over(output.tell(), CHARACTERS, "characters")
                errors += sum(cell.data_type == "e" for cell in row)
                values = [_shown(cell) for cell in row]
                above |= {at: (last, "".join(values[at : at + 1])) for at, last in merged.get(number, ())}
                for at, (last, value) in above.items():
                    if last >= number:
                        values += [""] * (at + 1 - len(values))
                        values[at] = value
                while values and not values[-1]:
                    values.pop()
                writer.writerow(values)
            unread += [f"{errors:,} cell(s) of the sheet {sheet.title} hold an error, such as #N/A"] * bool(errors)
    return with_unread(output.getvalue(), unread)


def _has_bare_formulas(stream: io.BytesIO) -> bool:
    with zipfile.ZipFile(stream) as archive:
        return any(_NO_RESULT.search(archive.read(name)) for name in archive.namelist() if "/worksheets/" in name)


def _merged_downwards(stream: io.BytesIO, sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """Maps each merged range's first row to its column and last row. openpyxl omits these in read-only mode."""
    merged = defaultdict(list)
    with zipfile.ZipFile(stream) as archive:
        for column, first, last in _MERGED.findall(archive.read(sheet._worksheet_path)):
            merged[int(first)].append((column_index_from_string(column.decode()) - 1, int(last)))
    return merged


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
        return str(value).replace("\f", " ").replace("\r", "")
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
