"""A source's text to a document: its topic, and its fragments cut along headings."""

import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from riverbank.model.document import Block, Document, Field, Fragment, Heading, Span
from riverbank.model.names import tidy
from riverbank.sources.markdown import parse_markdown
from riverbank.sources.plain_text import parse_plain_text

PARSERS: dict[str, Callable[[str], list[Block | Heading]]] = {
    ".md": parse_markdown,
    ".markdown": parse_markdown,
    ".mdown": parse_markdown,
    ".txt": parse_plain_text,
    ".text": parse_plain_text,
}

_LONG_FRAGMENT, _LONGEST_FRAGMENT = 6000, 20000


def parse(path: str, text: str) -> Document:
    file = PurePosixPath(path)
    parts = PARSERS.get(file.suffix.lower(), parse_markdown)(text)  # any other has been converted
    title = _title(parts)
    topic = tidy(title.text.plain) if title else _front_matter_title(parts)
    fragments = []
    trail: list[Heading] = []
    for heading, blocks in _sections(parts):
        if heading and heading is not title:
            trail = [*(above for above in trail if above.level < heading.level), heading]
        headings = tuple(tidy(above.text.plain) for above in trail)
        for number, piece in enumerate(_pieces(blocks, text)):
            own = None if number else heading
            whole: list[Block | Heading] = [own, *piece] if own else [*piece]
            span = Span(whole[0].span.start, whole[-1].span.end)
            fragments.append(Fragment(span, text[span.start : span.end], headings, own, piece, continued=number > 0))
    return Document(
        text, topic or re.sub(r"[_\s]+", " ", file.stem).strip() or file.name, bool(topic), tuple(fragments)
    )


def _title(parts: list[Block | Heading]) -> Heading | None:
    """The first heading, if it is the only one of the top level."""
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


def _pieces(blocks: list[Block], text: str) -> Iterator[tuple[Block, ...]]:
    """A long section is cut where a block's own text says so, so that an edit moves few of the cuts."""
    start = 0
    for index, block in enumerate(blocks[:-1]):
        size = block.span.end - blocks[start].span.start
        if size > _LONGEST_FRAGMENT or (
            size > _LONG_FRAGMENT and zlib.crc32(text[block.span.start : block.span.end].encode()) % 8 == 0
        ):
            yield tuple(blocks[start : index + 1])
            start = index + 1
    yield tuple(blocks[start:])
