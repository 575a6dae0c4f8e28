"""An Excel workbook as text: each visible sheet's name, then its rows with tabs, and a form feed between sheets."""

import csv
import io
import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import openpyxl

from riverbank.sources.converters.archives import checked_archive
from riverbank.sources.converters.markup import with_unread
from riverbank.sources.limits import CELLS, CHARACTERS, refuse_over

_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_CURRENCY = re.compile(r"\[\$([^\]-]+)|([€£¥]|(?<!\[)\$)")


def from_workbook(data: bytes) -> str:
    stream, output = checked_archive(data), io.StringIO()
    unread = ["some formulas have no saved result: open the workbook and save it"] * _has_bare_formulas(stream)
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    count = 0
    with (
        warnings.catch_warnings(action="ignore"),  # of styles and extensions that it would not write back
        closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        for sheet in workbook.worksheets:
            output.write("\f" * bool(output.tell()) + f"{' '.join(sheet.title.split())}\n")
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()
            errors = 0
            for row in sheet.iter_rows():
                refuse_over(count := count + len(row) + 1, CELLS, "cells")
                refuse_over(output.tell(), CHARACTERS, "characters")
                errors += sum(cell.data_type == "e" for cell in row)
                values = [_shown(cell) for cell in row]
                while values and not values[-1]:
                    values.pop()
                writer.writerow(values)
            unread += [f"{errors:,} cell(s) of the sheet {sheet.title} hold an error, such as #N/A"] * bool(errors)
    return with_unread(output.getvalue(), unread)


def _has_bare_formulas(stream: io.BytesIO) -> bool:
    with zipfile.ZipFile(stream) as archive:
        return any(_NO_RESULT.search(archive.read(name)) for name in archive.namelist() if "/worksheets/" in name)


def _shown(cell: Any) -> str:
    """With the unit that its format gives it, and with none of the format's rounding."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(timespec="seconds")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).replace("\f", " ").replace("\r", "")
    number, form = Decimal(f"{value:.15g}"), cell.number_format or ""
    if "%" in re.sub(r'"[^"]*"|\\.', "", form):
        return f"{(number * 100).normalize():f}%"
    currency = _CURRENCY.search(form)
    return f"{currency[1] or currency[2] if currency else ''}{number:f}"
