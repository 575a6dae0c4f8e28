"""What the places of a PDF's lines say: which of them repeat on every page, and which are cells of a table."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

MARKER = re.compile(r"[•◦▪■●○‣∙·*–\uf000-\uf8ff\ufffd-]|\(?(\d{1,3})[.)]")
_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
# A column with this many words to a line is prose.
_WORDS_OF_PROSE = 5


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_bold: bool
    is_monospaced: bool

    @property
    def size(self) -> float:
        return round(self.bottom - self.top, 1)


class Grid(NamedTuple):
    rows: list[list[str]]

    @property
    def text(self) -> str:
        return " ".join(cell for row in self.rows for cell in row)


class Page(NamedTuple):
    parts: list[Line | Grid]
    height: float


def _rows(page: Page) -> list[list[Line]]:
    """The lines that share each baseline, from the top and from the left."""
    rows: list[list[Line]] = []
    for line in sorted((one for one in page.parts if isinstance(one, Line)), key=lambda one: one.bottom):
        if not rows or line.bottom - rows[-1][0].bottom > 0.35 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda one: one.left) for row in rows]


def without_running_lines(pages: list[Page]) -> list[Page]:
    """A header or a footer is the same on many pages, but for a number that goes up with them."""
    edges = [{line: _likenesses(line, number) for line in _at_the_edge(page)} for number, page in enumerate(pages)]
    seen = Counter(key for edge in edges for key in set[object]().union(*edge.values()))
    enough = max(2, min(3, len(pages) // 2))
    running = [
        {
            line
            for line, keys in edge.items()
            if _PAGE_NUMBER.fullmatch(line.text) or max(map(seen.__getitem__, keys)) >= enough
        }
        for edge in edges
    ]
    return [
        page._replace(parts=[one for one in page.parts if isinstance(one, Grid) or one not in gone])
        for page, gone in zip(pages, running, strict=True)
    ]


def _at_the_edge(page: Page) -> Iterator[Line]:
    """In a margin, and set apart from the rest by more than a line is from the next."""
    rows = _rows(page)
    for ordered in (rows, rows[::-1]):
        for count in range(1, min(3, len(ordered)) + 1):
            line, inner = ordered[count - 1][0], ordered[count : count + 1]
            if (line.bottom if ordered is rows else page.height - line.top) > _MARGIN * page.height:
                break
            if not inner or abs(inner[0][0].bottom - line.bottom) > 1.7 * line.size:
                yield from (one for row in ordered[:count] for one in row)
                break


def _likenesses(line: Line, page: int) -> set[object]:
    counted = {
        (line.text[: one.start()], int(one[0]) - page, line.text[one.end() :])
        for one in re.finditer(r"\b[0-9]{1,3}\b", line.text)
    }
    return {(key, line.size, round(line.top / 10)) for key in (line.text, *counted)}


def with_tables(page: Page) -> Page:
    """Joins a bullet or a label to what stands beside it, and finds the tables that have no ruled lines."""
    taken: dict[Line, Line | Grid | None] = {}
    run: list[list[Line]] = []
    for row in [*_rows(page), []]:
        whole = list(_joined(row, taken))
        is_below = bool(run and whole) and whole[0].top - run[-1][0].bottom < 2 * whole[0].size
        goes_on = (
            is_below and whole[0].left > run[0][0].right and whole[0].top - run[-1][0].bottom < 0.5 * whole[0].size
        )
        if not (is_below and (len(whole) > 1 or goes_on)):
            if grid := _grid(run):
                members = {line for one in run for line in one}
                own = [one for one in page.parts if isinstance(one, Line) and taken.get(one, one) in members]
                taken |= dict.fromkeys(own) | {own[0]: grid}
            run = []
        if len(whole) > 1 or run:
            run.append(whole)
    parts = (one if isinstance(one, Grid) else taken.get(one, one) for one in page.parts)
    return page._replace(parts=[one for one in parts if one])


def _joined(row: list[Line], taken: dict[Line, Line | Grid | None]) -> Iterator[Line]:
    lines = iter(row)
    for line in lines:
        is_label = line.text.endswith(":") and len(line.text.split()) < _WORDS_OF_PROSE
        if (is_label or MARKER.fullmatch(line.text) or re.fullmatch(r"\d+(\.\d+)+\.?", line.text)) and (
            line is row[0] and (rest := next(lines, None))
        ):
            whole = replace(rest, text=f"{line.text} {rest.text}", left=line.left)
            taken[line], taken[rest] = None, whole
            yield whole
        else:
            yield line


def _grid(run: list[list[Line]]) -> Grid | None:
    if sum(len(row) > 1 for row in run) < 2:
        return None
    columns = max(run, key=len)
    rows: list[list[str]] = []
    words: list[list[int]] = [[] for _ in columns]
    for row in run:
        cells = [""] * len(columns)
        for line in row:
            overlaps = [min(line.right, one.right) - max(line.left, one.left) for one in columns]
            at = overlaps.index(max(overlaps))
            cells[at] = f"{cells[at]} {line.text}".strip()
            words[at].append(len(line.text.split()))
        if cells[0] or not rows:
            rows.append(cells)
        else:  # a cell's next line
            rows[-1] = [f"{one} {more}".strip() for one, more in zip(rows[-1], cells, strict=True)]
    return None if all(median(column or [0]) >= _WORDS_OF_PROSE for column in words) else Grid(rows)
