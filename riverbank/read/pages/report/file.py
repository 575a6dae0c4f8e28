"""Writes the report to its file."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from riverbank.defaults import PathLike
from riverbank.errors import UsageError
from riverbank.read.pages.report.contents import gather
from riverbank.read.pages.report.page import OPENING, as_html
from riverbank.read.pages.report.summary import cautions
from riverbank.read.reader import Reader
from riverbank.results.pages import ReportSummary
from riverbank.results.reports import AskedQuestion
from riverbank.sources.atomic_write import writing


def refuse_to_replace(file: PathLike | IO[bytes]) -> None:
    """Raises if the path is a non-empty file other than an earlier report. Git may have changed its line endings."""
    if not (isinstance(file, str | os.PathLike) and (path := Path(file)).is_file()):
        return
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as text:
        if text.read(len(OPENING)) in ("", OPENING):
            return
    raise UsageError(f"{path} is there already, and is not a report. Choose another name.")


def write_report(
    reader: Reader,
    file: PathLike | IO[bytes],
    asked: Sequence[AskedQuestion],
    owner: str | None,
    groups: Iterable[str] | None,
) -> ReportSummary:
    contents = gather(reader, asked, owner, groups if reader.has_restrictions else None)
    with writing(file) as output:
        output.write(as_html(contents).encode())
    return ReportSummary(*contents.work.counts, contents.suspected, list(cautions(contents)))
