"""Parses a source's text into a document: finds its topic, and splits it into fragments at headings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from pathlib import PurePosixPath

from riverbank.model.document import (
    Block,
    Document,
    Field,
    Fragment,
    Heading,
    Paragraph,
    Region,
    RegionKind,
    Span,
    Table,
    Triple,
)
from riverbank.model.metadata import Metadata
from riverbank.model.names import tidy
from riverbank.model.surroundings import Surroundings
from riverbank.sources.chunks import groups
from riverbank.sources.converters.markup import split_unread
from riverbank.sources.date_columns import with_date_orders
from riverbank.sources.formats import format_for
from riverbank.sources.headers import SCALE
from riverbank.sources.limits import NESTING, refuse_over


def parse(path: str, text: str, around: Surroundings = Surroundings()) -> Document:
    file, form = PurePosixPath(path), format_for(path)
    body, notes = split_unread(text) if form.converter else (text, ())
    found = form.parse(body)
    parts = with_date_orders([one for one in found if not isinstance(one, Region) and one.span.end > one.span.start])
    parts = list(_with_scales(parts))
    regions = sorted((one for one in found if isinstance(one, Region)), key=lambda one: (one.span.start, -one.span.end))
    unread = [Region(Span(0, 0), RegionKind.UNREAD, note) for note in notes]
    unread += [one for one in regions if one.kind is RegionKind.UNREAD]
    title = _title(parts)
    topic = tidy(title.text.plain) if title else _front_matter_title(parts)
    metadata = around.ruled.over(around.conventional)
    fragments = list(_fragments(parts, title, regions, text, around.ruled, metadata))
    if unread and not fragments:  # a warning belongs to a fragment
        fragments.append(Fragment(Span(0, 1), " ", (), None, ()))
    name = re.sub(r"[_\s]+", " ", file.stem).strip() or file.name
    return Document(text, topic or name, bool(topic), tuple(fragments), tuple(unread), metadata)


def _with_scales(parts: list[Block | Heading]) -> Iterator[Block | Heading]:
    """Gives a table the scale of a note above or below it, such as "All amounts in millions"."""
    for at, part in enumerate(parts):
        beside = parts[max(at - 1, 0) : at + 2] if isinstance(part, Table) and not part.is_data else []
        scale = SCALE.search(" ".join(one.text.plain for one in beside if isinstance(one, Paragraph | Heading)))
        yield replace(part, scale=scale[0]) if scale and isinstance(part, Table) else part


def _fragments(
    parts: list[Block | Heading],
    title: Heading | None,
    regions: list[Region],
    text: str,
    ruled: Metadata,
    of_page: Metadata,
) -> Iterator[Fragment]:
    shown = _blanked(text, [one.span for one in regions if one.kind is RegionKind.HIDDEN])
    ahead = [one for one in reversed(regions) if one.kind not in (RegionKind.HIDDEN, RegionKind.UNREAD)]
    around: list[Region] = []
    trail: list[Heading] = []
    for heading, blocks in _sections(parts):
        if heading and heading is not title:
            trail = [*(above for above in trail if above.level < heading.level), heading]
        headings = tuple(tidy(above.text.plain) for above in trail)
        metadata = ruled.over(reduce(Metadata.over, (*(above.metadata for above in reversed(trail)), of_page)))
        for number, piece in enumerate(groups(blocks, text)):
            own = None if number else heading
            whole: list[Block | Heading] = [own, *piece] if own else [*piece]
            span = Span(min(one.span.start for one in whole), max(one.span.end for one in whole))
            while ahead and ahead[-1].span.start < span.end:
                around.append(ahead.pop())
            around = [one for one in around if one.span.end > span.start]
            refuse_over(sum(one.span.holds(span.start) for one in around), NESTING, "levels of nested containers")
            context = "\n".join(dict.fromkeys(_context(piece, span, text)))
            yield Fragment(
                span, shown[span.start : span.end], headings, own, piece, number > 0, context, tuple(around), metadata
            )


def _blanked(text: str, hidden: list[Span]) -> str:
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


def _title(parts: list[Block | Heading]) -> Heading | None:
    """The first heading, if it is the only level-1 heading."""
    headings = [part for part in parts if isinstance(part, Heading)]
    top = [heading for heading in headings if heading.level == 1]
    return top[0] if len(top) == 1 and top[0] is headings[0] and top[0].text.plain else None


def _front_matter_title(parts: list[Block | Heading]) -> str:
    fields = {part.key.lower(): part.values for part in parts if isinstance(part, Field)}
    return next((tidy(fields[key][0].plain) for key in ("title", "name") if fields.get(key)), "")


def _sections(parts: list[Block | Heading]) -> Iterator[tuple[Heading | None, list[Block]]]:
    heading: Heading | None = None
    blocks: list[Block] = []
    for part in parts:
        if isinstance(part, Heading):
            if heading or blocks:
                yield heading, blocks
            heading, blocks = part, []
        else:
            blocks.append(part)
    if heading or blocks:
        yield heading, blocks
