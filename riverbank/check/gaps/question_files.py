"""Reads questions from a list, a spreadsheet's column or a log, and counts them."""

import csv
import io
import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from riverbank.defaults import Questions
from riverbank.errors import SourceError, UsageError
from riverbank.model.terms import digest
from riverbank.sources.decode import read_text
from riverbank.store.term_ids import storable
from riverbank.text.secrets.masking import mask

_LONGEST = 1000
_MARKER = re.compile(r"^(?:[-*+•–·]\s+(?:\[[ xX]\]\s+)?|\(?\d{1,4}[.)]\s+|Q\d*[:.]\s+)")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"|“([^“”]*)”')
# A terminal's colour codes, and what a NUL is decoded as.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u2060\ufeff\u00ad\ufffd]")
_JSON = re.compile(r'\A\s*(?:\{|\[\s*["{])|^\{"', re.MULTILINE)
_QUESTION_COLUMNS, _COUNT_COLUMNS = ("question", "questions", "query"), ("times", "count")
# A spreadsheet may have a title and empty rows above its header.
_HEADER_WITHIN = 5


class Asking(NamedTuple):
    """`occasion` is the time of a log's line, or else stands for the list, so that neither is counted twice."""

    wording: str
    occasion: str


def read_questions(given: Questions) -> Counter[Asking]:
    """A string on its own names a file. Among several, a string is a question and a Path is a file."""
    if isinstance(given, str | os.PathLike):
        return _in_file(Path(given))
    asked: Counter[Asking] = Counter()
    for entry in given:
        if isinstance(entry, os.PathLike):
            asked |= _in_file(Path(entry))
        elif isinstance(entry, str) and (wording := tidied(entry)):
            asked[Asking(wording, "")] += 1
        else:
            raise UsageError("A question is a string with at least one word.")
    return asked


def tidied(question: str) -> str:
    """The wording that is stored, or "" if it has no word. It is cut only once its secrets are masked."""
    text = mask(unicodedata.normalize("NFC", _INVISIBLE.sub("", storable(question))))
    return " ".join(text.split())[:_LONGEST].rstrip() if any(map(str.isalpha, text)) else ""


def _in_file(file: Path) -> Counter[Asking]:
    asked: Counter[Asking] = Counter()
    try:
        text = read_text(file)
        entries = _logged(text) if _JSON.search(text) else _listed(text, file.suffix.lower())
        for question, time, times in entries:
            if times and (wording := tidied(question)):
                asked[Asking(wording, time or digest(file.name))] += times
    except (SourceError, csv.Error) as error:
        raise SourceError(f"{file}: {error}.") from None
    if not asked:
        raise SourceError(f"{file}: there is no question in it. Write one a line, or give the file that --log writes.")
    return asked


def _logged(text: str) -> Iterator[tuple[str, str, int]]:
    """The lines of checks have no question. A last line with no end may still be being written."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            if 1 < number == len(lines):
                return
            record = None
        if not isinstance(record, dict):
            raise SourceError(f"line {number} is not a JSON object, as each line of a log is")
        if not isinstance(question := record.get("question") or "", str):
            raise SourceError(f"the `question` of line {number} is not a string")
        yield question, storable(str(record.get("at") or ""))[:100], 1


def _listed(text: str, suffix: str) -> Iterator[tuple[str, str, int]]:
    lines = text.split("\n")
    for start, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t":
            header = [cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter), [])]
            if sum(map(bool, header)) > 1 and "?" not in line and not set(header).isdisjoint(_QUESTION_COLUMNS):
                yield from _in_table("\n".join(lines[start + 1 :]), delimiter, header, start + 1)
                return
    for number, line in enumerate(lines, 1):
        cell = line.strip().strip(",;").strip()
        if quoted := _QUOTED.fullmatch(cell):
            cell = (quoted[1] or quoted[2] or "").replace('""', '"')
        elif suffix in (".csv", ".tsv") and re.search(r'\t|[,;]\S|^".*"[,;]', cell):
            raise SourceError(f"line {number} has several columns, so a header has to name one of them `question`")
        if not re.match(r"#+(?:\s|$)|sep=.?$", cell) and cell.lower().rstrip(":") not in _QUESTION_COLUMNS:
            yield _MARKER.sub("", cell), "", 1


def _in_table(text: str, delimiter: str, header: list[str], lines_above: int) -> Iterator[tuple[str, str, int]]:
    question = next(name for name in _QUESTION_COLUMNS if name in header)
    count = next((name for name in _COUNT_COLUMNS if name in header), None)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    for cells in rows:
        number, row = lines_above + rows.line_num, dict(zip(header, cells, strict=False))
        if any(cell.strip() for cell in cells[len(header) :]):
            raise SourceError(f"line {number} has more cells than the header: put the question in quotes")
        times = (row.get(count, "").strip() if count else "") or "1"
        if not re.fullmatch(r"\d{1,9}(?:\.0)?", times):
            raise SourceError(f"the `{count}` of line {number} is {times!r}, and should be a whole number in digits")
        if (text := row.get(question, "")).strip().lower() != "total":
            yield text, "", int(float(times))
