"""Finds the `Key: value` lines and the small table that stand directly under a page's title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.model.document import Block, Field, Heading, Listing, Paragraph, Table, Text
from riverbank.text.words import pages

_KEY = re.compile(r"([^\W\d_][^:：\n.]{0,40}?) ?(?:: +|：)(?=\S)")
# Confluence prints this above each page that it exports.
_BYLINE = re.compile(r"(Created by) (.{1,80}?)(?:, (last (?:modified|updated))(?: by .{1,80}?)?)? on (.{6,30})")
_DATELINE = re.compile(r"(Last (?:updated|modified|edited|reviewed|revised))(?: on)? (?=\w[^\n]{5,30}$)", re.IGNORECASE)
_MOST_PROPERTIES = 30


class Property(NamedTuple):
    """`line` is what it is if it is no metadata, and is None for a table's cell."""

    field: Field
    line: Paragraph | None = None


class Properties(NamedTuple):
    """What one block holds. `rest` is the prose that follows in the same paragraph."""

    entries: tuple[Property, ...] = ()
    rest: Paragraph | None = None


def key_of(written: str) -> str:
    return re.sub(r"[\W_]", "", written.lower())


def properties_in(part: Block | Heading) -> Properties:
    if isinstance(part, Paragraph):
        return _byline(part.text) or _lines(part.text)
    if isinstance(part, Listing) and part.first is None and len(part.items) <= _MOST_PROPERTIES:
        found = [properties_in(item.blocks[0]) if len(item.blocks) == 1 else Properties() for item in part.items]
        if all(len(own.entries) == 1 and not own.rest for own in found):
            return Properties(tuple(own.entries[0] for own in found))
    if isinstance(part, Table) and not part.is_data and len(part.rows) <= _MOST_PROPERTIES:
        return Properties(tuple(map(Property, _cells(part))))
    return Properties()


def _byline(text: Text) -> Properties | None:
    if ": " not in text.plain and (dateline := _DATELINE.match(text.plain)):
        field = Field(text.span(), dateline[1], (text.cut(dateline.end()),))
        return Properties((Property(field, Paragraph(text.span(), text)),))
    found = _BYLINE.fullmatch(text.plain)
    if not found or not re.search(r"\d{4}$", found[4]):
        return None
    author = Field(text.span(0, found.end(2)), found[1], (text.cut(*found.span(2)),))
    date = Field(
        text.span(found.end(2) + 1), "last modified" if found[3] else "created on", (text.cut(found.start(4)),)
    )
    return Properties((Property(author), Property(date)))


def _lines(text: Text) -> Properties:
    """A line in lower case continues the one before, and any other line without a key starts the prose."""
    starts, end = list[int](), 0
    for line in text.plain.split("\n", _MOST_PROPERTIES)[:_MOST_PROPERTIES]:
        if _KEY.match(line):
            starts.append(end)
        elif not starts or not (line[:1].islower() or text.plain[end - 2] == ","):
            break
        end += len(line) + 1
    entries = []
    for start, stop in zip(starts, [*starts[1:], end], strict=False):
        own = text.cut(start, stop)
        if key := _KEY.match(own.plain):
            entries.append(Property(Field(own.span(), key[1], (own.cut(key.end()),)), Paragraph(own.span(), own)))
    rest = text.cut(end) if entries and end < len(text.plain) else None
    return Properties(tuple(entries), Paragraph(rest.span(), rest) if rest and rest.plain else None)


def _cells(table: Table) -> Iterator[Field]:
    """The keys are down the first of two columns, or else across the first of two rows."""
    header, *rows = table.rows
    keys = [key_of(cell.plain) for cell in header.cells]
    is_across = len(rows) == 1 and len(keys) > 1 and all(map(_is_known, keys))
    if is_across:
        for key, cell in zip(header.cells, rows[0].cells, strict=False):
            if cell.plain:
                yield Field(cell.span(), key.plain, (cell,))
    elif all(len(row.cells) == 2 for row in table.rows):
        has_header = all(not key or key in pages.PROPERTY_HEADERS for key in keys)
        is_a_legend = not has_header and (keys[0] in pages.SHARED_KEYS and keys[1] in pages.LEGEND_HEADERS)
        if (has_header or _is_known(keys[0])) and not is_a_legend:
            for row in rows if has_header else table.rows:
                yield Field(row.span, row.cells[0].plain.rstrip(": "), (row.cells[1],))


def _is_known(key: str) -> bool:
    return key in pages.STATUS_KEYS or key in (*pages.OWNER_KEYS, *pages.DATE_KEYS, "title", "version", "to")
