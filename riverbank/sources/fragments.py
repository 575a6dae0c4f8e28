"""Splits a source's blocks into fragments at its headings."""

from collections.abc import Iterator
from functools import reduce

from riverbank.model.document import Block, Field, Fragment, Heading, Region, RegionKind, Span, Table, Triple
from riverbank.model.metadata import Metadata
from riverbank.model.names import tidy
from riverbank.sources.chunks import groups
from riverbank.sources.limits import NESTING, refuse_over


def split_into_fragments(
    parts: list[Block | Heading], title: Heading | None, regions: list[Region], shown: str, text: str
) -> Iterator[Fragment]:
    """`shown` is the `text` without what is hidden. A fragment's metadata is only what its headings say."""
    ahead = [region for region in reversed(regions) if region.kind not in (RegionKind.HIDDEN, RegionKind.UNREAD)]
    around: list[Region] = []
    trail: list[Heading] = []
    for heading, blocks in _sections(parts):
        if heading and heading is not title:
            trail = [*(above for above in trail if above.level < heading.level), heading]
        headings = tuple(tidy(above.text.plain) for above in trail)
        metadata = reduce(overriding, (above.metadata for above in reversed(trail)), Metadata())
        for number, piece in enumerate(groups(blocks, text)):
            own = None if number else heading
            whole: list[Block | Heading] = [own, *piece] if own else [*piece]
            span = Span(min(part.span.start for part in whole), max(part.span.end for part in whole))
            while ahead and ahead[-1].span.start < span.end:
                around.append(ahead.pop())
            around = [region for region in around if region.span.end > span.start]
            depth = sum(region.span.holds(span.start) for region in around)
            refuse_over(depth, NESTING, "levels of nested containers")
            context = "\n".join(dict.fromkeys(_context(piece, span, text)))
            yield Fragment(
                span, shown[span.start : span.end], headings, own, piece, number > 0, context, tuple(around), metadata
            )


def overriding(stronger: Metadata, weaker: Metadata) -> Metadata:
    """As `Metadata.over`, but a reason goes with its standing."""
    if stronger == Metadata():
        return weaker
    return stronger.over(weaker._replace(reason=None) if stronger.standing else weaker)


def blanked(text: str, hidden: list[Span]) -> str:
    """Keeps line breaks and offsets. `hidden` is sorted."""
    pieces, cursor = [], 0
    for start, end in hidden:
        start, end = max(start, cursor), max(end, cursor)
        pieces += [text[cursor:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
        cursor = end
    return "".join([*pieces, text[cursor:]])


def _context(blocks: tuple[Block, ...], span: Span, text: str) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Triple):
            yield from filter(None, block.labels)
        elif isinstance(block, Table):
            header, first = block.rows[0], block.rows[min(1, len(block.rows) - 1)]
            if header.span.start < span.start:
                yield text[header.span.start : header.span.end]
            for key, cell in zip(header.cells[: block.borrowed], first.cells, strict=False):
                yield f"{key.plain}: {cell.plain}"


def _sections(parts: list[Block | Heading]) -> Iterator[tuple[Heading | None, list[Block]]]:
    heading: Heading | None = None
    blocks: list[Block] = []
    for part in parts:
        if isinstance(part, Heading):
            if heading or blocks:
                yield heading, blocks
            heading, blocks = part, []
        elif isinstance(part, Field) and part.is_metadata and part.key.lower() == "readers":
            # It is in no fragment, so that nothing is extracted again when it changes.
            if heading or blocks:
                yield heading, blocks
            heading, blocks = None, []
        else:
            blocks.append(part)
    if heading or blocks:
        yield heading, blocks
