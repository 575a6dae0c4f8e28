"""Finds the rows of a Notion database's CSV that its export repeats, so that each is read once.

`Tasks <id>.csv` has the rows of one view, `Tasks <id>_all.csv` has them all, and a folder has a page for each row.
A row is read from its page, or else from the whole table, or else from the view.
"""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from riverbank.errors import SourceError
from riverbank.lazy import LazyModule
from riverbank.model.metadata import Standing
from riverbank.sources.decode import decode, is_file, read_bytes
from riverbank.sources.folders import entries_of
from riverbank.sources.formats import format_for

if TYPE_CHECKING:
    from riverbank.sources import parse
else:
    parse = LazyModule("riverbank.sources.parse")

_TABLE = re.compile(r"(?P<title>.*) (?P<id>[0-9a-f]{32})(?P<is_whole>_all)?\.csv", re.IGNORECASE)
_PAGE_SUFFIXES = (".md", ".html")
_DELIMITERS = ",;\t"
_TITLE = re.compile(r"^#(?: (.*))?$", re.MULTILINE)
_EMPHASIS = re.compile(r"[*_~`\\]")
_UNTITLED = ("untitled",)
# A page in HTML shows a checkbox without these words.
_CHECKBOX = {"Yes", "No"}
# A relation or an attachment is a URL or an escaped path, which each file writes from its own folder.
_LINK = re.compile(r"://|%[0-9A-F]{2}")
_WORD = re.compile(r"[^\W_]+")


class Repetition(NamedTuple):
    """Whether other files have all of a CSV's rows. `left_to` has some of its rows, but is not being compiled."""

    is_whole: bool
    left_to: Path | None = None


class _Row(NamedTuple):
    """`lines` are indexes of the file's lines. `cells` has the header and the value of each that is filled."""

    lines: range
    headers: tuple[str, ...]
    cells: frozenset[tuple[str, str]]

    def title(self, header: str) -> tuple[str, ...]:
        return _title(max((value for own, value in self.cells if own == header), default=""))

    def words_apart_from(self, title_header: str) -> set[str]:
        properties = ((header, value) for header, value in self.cells if header != title_header)
        said = " ".join(header if value in _CHECKBOX else f"{header} {value}" for header, value in properties)
        return {word for part in said.split() if not _LINK.search(part) for word in _words(part)}


class _Page(NamedTuple):
    file: Path
    text: str
    title: tuple[str, ...]
    words: frozenset[str]


class _Pages:
    """The row pages that have yet to be matched. Many may have one title, so they are indexed by their words too."""

    def __init__(self, files: list[Path]) -> None:
        self._with: dict[tuple[tuple[str, ...], str], dict[Path, _Page]] = defaultdict(dict)
        self._retired: dict[tuple[str, ...], list[_Page]] = {}
        for page in sorted(filter(None, map(_read_page, files)), key=lambda page: len(page.words)):
            for word in ("", *page.words):
                self._with[page.title, word][page.file] = page

    def rows_without(self, rows: list[_Row]) -> list[_Row]:
        """The rows that have no page. A page stands for one row, and its title may be in any column."""
        if not (rows and self._with):
            return rows
        titles = Counter(header for row in rows for header, value in row.cells if (_title(value), "") in self._with)
        header = max(rows[0].headers, key=titles.__getitem__)
        rows = [row for row in rows if not self._take_copy(row.title(header), row.words_apart_from(header))]
        return [row for row in rows if not self._take_retired(row.title(header))]

    def _take_copy(self, title: tuple[str, ...], words: set[str]) -> bool:
        """Takes the shortest page that has the title and all the words."""
        fewest = min((self._with[title, word] for word in ("", *words)), key=len)
        page = next((page for page in fewest.values() if words <= page.words), None)
        if page:
            for word in ("", *page.words):
                del self._with[title, word][page.file]
        return page is not None

    def _take_retired(self, title: tuple[str, ...]) -> bool:
        """Takes a page with the title that is a draft or is archived, whether or not it has all the row's values."""
        if title not in self._retired:
            self._retired[title] = [*filter(_is_retired, self._with[title, ""].values())]
        pages = self._retired[title]
        return bool(pages and pages.pop())


def is_notion_table(file: Path) -> bool:
    return file.name.lower().endswith(".csv") and bool(_TABLE.fullmatch(file.name))


def repetition(file: Path, compiled: Collection[Path]) -> Repetition:
    """A row stays out even if its page is not `compiled`, as whoever leaves out a page means its row too."""
    left_to = None
    with suppress(SourceError):  # the compile reports the file
        rows = _rows(decode(read_bytes(file)).text)
        for others, left in _rows_left(file, rows):
            is_compiled = any(other in compiled for other in others)
            if is_compiled and not left:
                return Repetition(is_whole=True)
            if not is_compiled and 0 < len(left) < len(rows):
                left_to = others[0].parent if others[0].parent != file.parent else others[0]
            rows = left
    return Repetition(is_whole=False, left_to=left_to)


def without_repeated_rows(file: Path, text: str) -> str:
    """A CSV that is read although it is wholly repeated is wanted in place of the other files, and keeps its rows."""
    if not is_notion_table(file):
        return text
    try:
        kept = rows = _rows(text)
    except SourceError:
        return text  # parsing reports it, with the line
    for _, left in _rows_left(file, rows):
        kept = left or kept
    dropped = {line for row in set(rows).difference(kept) for line in row.lines}
    # Blank lines would keep the line numbers, but the row after them could be taken for another table's header.
    return "\n".join(line for number, line in enumerate(text.split("\n")) if number not in dropped)


def _rows_left(file: Path, rows: list[_Row]) -> Iterator[tuple[list[Path], list[_Row]]]:
    """Yields the row pages, and then the whole table, each with the rows that nothing so far repeats."""
    name = _TABLE.fullmatch(file.name)
    assert name
    files = _row_pages(file.parent, name["title"], name["id"])
    rows = _Pages(files).rows_without(rows)
    yield files, rows
    whole = file.with_stem(f"{file.stem}_all")
    if not name["is_whole"] and is_file(whole) and not whole.is_symlink():
        with suppress(SourceError):
            # A view may hide columns, and have them in another order.
            headers = {header for row in rows for header, _ in row.cells}
            copies = _rows(decode(read_bytes(whole)).text)
            shown = {frozenset(cell for cell in row.cells if cell[0] in headers) for row in copies}
            yield [whole], [row for row in rows if row.cells not in shown]


def _row_pages(beside: Path, title: str, identifier: str) -> list[Path]:
    """The folder's name has the database's id, the two ends of that, or only its title."""
    names = (f"{title} {identifier}", f"{title} {identifier[:4]}-{identifier[-4:]}", title)
    for folder in (beside / name for name in names if name.strip(".")):
        with suppress(OSError, SourceError):
            entries = [] if folder.is_symlink() else entries_of(folder)
            files = [entry.name for entry in entries if not (entry.is_folder or entry.is_link)]
            if pages := [folder / name for name in files if name.endswith(_PAGE_SUFFIXES) and name[0] != "."]:
                return pages
    return []


def _read_page(file: Path) -> _Page | None:
    with suppress(SourceError):  # the compile reports the page, and its row is read from the table
        text, form = decode(read_bytes(file)).text, format_for(file.name)
        text = form.convert(text) if form.converter else text
        if title := _TITLE.search(text):
            return _Page(file, text, _title(title[1] or ""), frozenset(_words(text)))
    return None


def _rows(text: str) -> list[_Row]:
    delimiter = max(_DELIMITERS, key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        headers, start = tuple(map(str.strip, next(filter(any, reader), []))), reader.line_num
        for values in reader:
            pairs = zip_longest(headers, values, fillvalue="")
            if cells := frozenset((header, value.strip()) for header, value in pairs if value.strip()):
                rows.append(_Row(range(start, reader.line_num), headers, cells))
            start = reader.line_num
    except csv.Error as error:
        raise SourceError(str(error)) from None
    return rows


def _is_retired(page: _Page) -> bool:
    with suppress(SourceError):
        return parse.parse(page.file.name, page.text).metadata.standing in (Standing.DRAFT, Standing.ARCHIVED)
    return False


def _title(text: str) -> tuple[str, ...]:
    return tuple(_EMPHASIS.sub("", text).casefold().split()) or _UNTITLED


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
