"""Parses a source's text into a document: finds its topic, and splits it into fragments at headings."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from riverbank.model.document import Block, Document, Field, Fragment, Heading, Span, Table, Triple
from riverbank.model.names import tidy
from riverbank.sources.chunks import groups
from riverbank.sources.converters.markup import split_unread
from riverbank.sources.formats import format_for


def parse(path: str, text: str) -> Document:
    file, form = PurePosixPath(path), format_for(path)
    body, unread = split_unread(text) if form.converter else (text, ())
    parts = form.parse(body)
    title = _title(parts)
    topic = tidy(title.text.plain) if title else _front_matter_title(parts)
    fragments = []
    trail: list[Heading] = []
    for heading, blocks in _sections(parts):
        if heading and heading is not title:
            trail = [*(above for above in trail if above.level < heading.level), heading]
        headings = tuple(tidy(above.text.plain) for above in trail)
        for number, piece in enumerate(groups(blocks, text)):
            own = None if number else heading
            whole: list[Block | Heading] = [own, *piece] if own else [*piece]
            span = Span(min(one.span.start for one in whole), max(one.span.end for one in whole))
            context = "\n".join(dict.fromkeys(_context(piece, span, text)))
            fragments.append(Fragment(span, text[span.start : span.end], headings, own, piece, number > 0, context))
    name = re.sub(r"[_\s]+", " ", file.stem).strip() or file.name
    return Document(text, topic or name, bool(topic), tuple(fragments), unread)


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
