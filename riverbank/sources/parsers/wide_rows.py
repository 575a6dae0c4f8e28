"""Finds a table's full-width rows: those that name a section, and those that are sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from riverbank.model.document import Region, RegionKind, Row, Span, Text
from riverbank.model.names import tidy
from riverbank.sources.parsers.titles import is_a_claim
from riverbank.text.words.stance import POINTING

# No more of a row is taken as a section's name, as it is repeated in the scope of each row under it.
_LONGEST_NAME = 200


def wide_rows(rows: Sequence[Row]) -> set[Span]:
    """Markdown has no merged cells, so such a row is a bold cell alone, where the names of other rows are not bold."""
    bold = [row for row in rows if len(row.cells) > 1 and _is_bold(row.cells[0])]
    alone = {row.span for row in bold if not any(cell.plain for cell in row.cells[1:])}
    return alone if len(alone) == len(bold) else set()


def section_regions(rows: Sequence[Row]) -> Iterator[Region]:
    """A section lasts until the next. The notes that end a table, or stand before a section, are not in it."""
    wide = wide_rows(rows)
    names: list[str] = []
    start = end = 0
    for is_wide, group in groupby(rows if wide else (), lambda row: row.span in wide):
        run = list(group)
        if not is_wide:
            end = run[-1].span.end
        elif following := [row.cells[0].plain for row in run if _names_a_section(row.cells[0].plain)]:
            yield from _regions(names, Span(start, end))
            names, start = following, run[-1].span.end
    yield from _regions(names, Span(start, end))


def is_a_sentence(words: str) -> bool:
    return is_a_claim(words) and not words.endswith(":")


def _names_a_section(words: str) -> bool:
    return not (is_a_sentence(words) and words.endswith((".", "!"))) or not POINTING.isdisjoint(words.lower().split())


def _regions(names: list[str], span: Span) -> Iterator[Region]:
    if names and span.start < span.end:
        yield Region(span, RegionKind.TITLED, tidy(", ".join(name.rstrip(":") for name in names)[:_LONGEST_NAME]))


def _is_bold(cell: Text) -> bool:
    size = len(cell.plain.rstrip(".:")) if cell.marks else 0
    return any(mark.kind == "emphasis" and mark.start <= 0 and mark.end >= size for mark in cell.marks)
