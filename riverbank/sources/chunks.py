"""Chunks content that is too long for one fragment. Boundaries are content-defined, so an edit moves few of them."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from riverbank.model.document import Block, Listing, Paragraph, Span, Table, Text
from riverbank.text.tokens import sentence_spans

LONG, LONGEST = 6000, 20000
# Rows of data hold many more facts than prose of their length.
LONG_FOR_DATA = 2000
_LOOK_AHEAD = 1000


def runs(spans: Sequence[Span], text: str, long: int = LONG) -> Iterator[slice]:
    """Groups spans into chunks. Overlapping spans stay together, and a lead-in stays with what it introduces."""
    first = end = 0
    for index, span in enumerate(spans[:-1]):
        end = max(end, span.end)
        size = end - spans[first].start
        is_due = size > LONGEST or (size > long and zlib.crc32(text[span.start : span.end].encode()) % 8 == 0)
        if is_due and end <= spans[index + 1].start and (not _leads_in(span, text) or size > 2 * LONGEST):
            yield slice(first, index + 1)
            first = index + 1
    yield slice(first, len(spans))


def _leads_in(span: Span, text: str) -> bool:
    return text[max(span.start, span.end - 4) : span.end].rstrip("*_").endswith(":")


def text_pieces(whole: Text) -> Iterator[Text]:
    """Splits a long text between sentences if possible, else between lines or words."""
    start = 0
    while len(whole.plain) - start > LONGEST:
        end = start + LONG + _first_joint(whole.plain[start + LONG : start + LONGEST])
        yield whole.cut(start, end)
        start = end
    yield whole.cut(start) if start else whole


def _first_joint(plain: str) -> int:
    for size in (_LOOK_AHEAD, len(plain)):  # most texts have a boundary early on
        # The text starts in the middle of a sentence, so its first boundary may be false.
        if len(spans := sentence_spans(plain[:size])) > 2:
            return spans[2].start
    found = re.search(r"\n", plain) or re.search(r"\s", plain)
    return found.end() if found else len(plain)


def table_pieces(table: Table, text: str, long: int = LONG) -> Iterator[Table]:
    header, *rows = table.rows
    for run in runs([row.span for row in rows], text, long) if rows else ():
        start = rows[run.start].span.start if run.start else table.span.start
        yield replace(table, span=Span(start, rows[run.stop - 1].span.end), rows=(header, *rows[run]))


def cut_blocks(blocks: list[Block], text: str) -> Iterator[Block]:
    """Splits long blocks. A list or a table with a lead-in stays whole, because the lead-in may negate all of it."""
    for before, block in zip([None, *blocks], blocks, strict=False):
        is_led = isinstance(before, Paragraph) and _leads_in(before.span, text)
        if block.span.end - block.span.start <= LONGEST:
            yield block
        elif isinstance(block, Paragraph):
            yield from (Paragraph(piece.span(), piece) for piece in text_pieces(block.text) if piece.plain)
        elif isinstance(block, Table) and len(block.rows) > 2 and not is_led:
            yield from table_pieces(block, text)
        elif isinstance(block, Listing) and not is_led:
            for run in runs([item.span for item in block.items], text):
                items, first = block.items[run], None if block.first is None else block.first + run.start
                yield Listing(Span(items[0].span.start, items[-1].span.end), items, first)
        else:
            yield block


def groups(blocks: list[Block], text: str) -> Iterator[tuple[Block, ...]]:
    """Groups a section's blocks into fragments. Each continuation of a split table starts a new fragment."""
    cut = list(cut_blocks(blocks, text))
    starts = [at for at, one in enumerate(cut) if isinstance(one, Table) and one.rows[0].span.end < one.span.start]
    for first, stop in zip([0, *starts], [*starts, len(cut)], strict=True):
        part = cut[first:stop]
        yield from (tuple(part[run]) for run in runs([one.span for one in part], text))
