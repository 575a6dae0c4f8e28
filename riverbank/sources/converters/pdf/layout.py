"""Represents a PDF's words and lines with their positions, and removes running headers and footers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bidi.algorithm import get_display

MARKER = re.compile(r"[•◦▪■●○‣∙·*–\uf000-\uf8ff\ufffd-]|\(?(\d{1,3})[.)]")
# Lines side by side with this many words each are columns of prose.
WORDS_OF_PROSE = 5
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")
_JOINED_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")
_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:([0-9]{1,4})|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)


class PdfWord(NamedTuple):
    text: str
    left: float
    right: float
    is_monospaced: bool


def is_right_to_left(text: str) -> bool:
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_logical_order(words: Iterable[PdfWord]) -> str:
    """Joins words of one line. A PDF has Hebrew and Arabic as they are drawn, and reordering them again undoes that."""
    text = " ".join(word.text for word in words)
    if not _RIGHT_TO_LEFT.search(text):
        return text
    logical: str = get_display(text, base_dir="R" if is_right_to_left(text) else "L")
    return _JOINED_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), logical)


@dataclass(frozen=True)
class PdfLine:
    words: tuple[PdfWord, ...]
    top: float
    bottom: float
    is_bold: bool

    @cached_property
    def text(self) -> str:
        return in_logical_order(self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def is_monospaced(self) -> bool:
        return all(word.is_monospaced for word in self.words)

    @property
    def size(self) -> float:
        return round(self.bottom - self.top, 1)


class Grid(NamedTuple):
    rows: list[list[str | None]]

    @property
    def text(self) -> str:
        return " ".join(cell for row in self.rows for cell in row if cell is not None)


class PdfPage(NamedTuple):
    parts: list[PdfLine | Grid]
    height: float


def rows_of(parts: Iterable[PdfLine | Grid]) -> list[list[PdfLine]]:
    """Groups lines by baseline, ordered top to bottom and left to right."""
    rows: list[list[PdfLine]] = []
    for line in sorted((one for one in parts if isinstance(one, PdfLine)), key=lambda one: one.bottom):
        if not rows or line.bottom - rows[-1][0].bottom > 0.35 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda one: one.left) for row in rows]


def without_running_lines(pages: list[PdfPage]) -> list[PdfPage]:
    """Removes headers and footers: lines that repeat on many pages, apart from a page number."""
    edges = [{line: _likenesses(line, number) for line in _at_the_edge(page)} for number, page in enumerate(pages)]
    seen = Counter(key for edge in edges for key in set[object]().union(*edge.values()))
    enough = max(2, min(3, len(pages) // 2))
    running = []
    for number, edge in enumerate(edges, 1):
        numbers = [
            line.bottom
            for line in edge
            if (found := _PAGE_NUMBER.fullmatch(line.text)) and int(found[1] or number) == number
        ]
        beside = {line for line in edge if any(abs(line.bottom - one) < 2 for one in numbers)}
        running.append(beside | {line for line, keys in edge.items() if max(map(seen.__getitem__, keys)) >= enough})
    return [
        page._replace(parts=[one for one in page.parts if isinstance(one, Grid) or one not in gone])
        for page, gone in zip(pages, running, strict=True)
    ]


def _at_the_edge(page: PdfPage) -> Iterator[PdfLine]:
    """Yields the lines in the top or bottom margin that spacing or font size sets apart from the body."""
    rows = rows_of(page.parts)
    for ordered in (rows, rows[::-1]):
        for count in range(1, min(3, len(ordered)) + 1):
            line, inner = ordered[count - 1][0], [row[0].bottom for row in ordered[count : count + 2]]
            if (line.bottom if ordered is rows else page.height - line.top) > _MARGIN * page.height:
                break
            pitch = abs(inner[0] - inner[-1]) if inner else 0
            is_smaller = any(row[0].size > line.size + 0.5 for row in ordered[count : count + 1])
            if (
                not inner
                or is_smaller
                or abs(inner[0] - line.bottom) > max(1.7 * line.size, min(1.2 * pitch, 2.6 * line.size))
            ):
                yield from (one for row in ordered[:count] for one in row)
                break


def _likenesses(line: PdfLine, page: int) -> set[object]:
    counted = {
        (line.text[: one.start()], int(one[0]) - page, line.text[one.end() :])
        for one in re.finditer(r"\b[0-9]{1,3}\b", line.text)
    }
    return {(key, line.size, round(line.top / 10)) for key in (line.text, *counted)}
