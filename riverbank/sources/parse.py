"""Parses a source's text into a document: reads its parts, finds its topic and metadata, and makes its fragments."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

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
    prose,
)
from riverbank.model.metadata import Metadata, Standing
from riverbank.model.names import tidy
from riverbank.model.surroundings import Surroundings
from riverbank.sources.acceptance import acceptance
from riverbank.sources.converters.markup import split_unread
from riverbank.sources.date_columns import with_date_orders
from riverbank.sources.decimal_marks import with_decimal_marks
from riverbank.sources.formats import format_for
from riverbank.sources.fragments import blanked, overriding, split_into_fragments
from riverbank.sources.headers import SCALE
from riverbank.sources.hosting import Reading, readings, shared
from riverbank.sources.page_metadata import read_metadata
from riverbank.sources.sites.languages import is_plainly_english
from riverbank.sources.ticks import with_ticks_read

# Notion ends a file's name with a page's id, and so does Confluence, whose ids are longer than a year and no date.
_NOTION_ID = re.compile(r"[ _-][0-9a-f]{32}(?:_all)?$")
_CONFLUENCE_ID = re.compile(r"_(?!(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?$)\d{5,}$")


class Page(NamedTuple):
    """A source as it reads by itself. `heading` is the one that gives the `title`, which is "" if there is none."""

    parts: list[Block | Heading]
    regions: list[Region]
    heading: Heading | None
    title: str
    metadata: Metadata


def parse(path: str, text: str, around: Surroundings = Surroundings()) -> Document:
    page = read_page(path, text, around)
    unread = _unread(page.regions, around.included)
    title, ways = readings(page.parts, page.title, text, around)
    fragments = [fragment for reading in ways for fragment in _fragments(page, reading, text, around)]
    metadata = _metadata(page.metadata, shared(ways), around)
    if unread and not fragments:  # a warning belongs to a fragment
        fragments.append(Fragment(Span(0, 1), " ", (), None, (), metadata=metadata))
    document = Document(text, title or _name(path), bool(title), tuple(fragments), unread, metadata)
    return _with_notation(document, is_language_stated=bool(around.ruled.language or page.metadata.language))


def read_page(path: str, text: str, around: Surroundings) -> Page:
    form = format_for(around.form(path))
    body, notes = split_unread(text) if form.converter else (text, ())
    bound = {name for host in around.hosts for name in host.bound}
    variables = {name: value for name, value in around.variables if name.lower().partition(".")[0] not in bound}
    found = form.parse(body, variables)
    regions = [Region(Span(0, 0), RegionKind.UNREAD, note) for note in notes]
    regions += sorted((part for part in found if isinstance(part, Region)), key=_outermost_first)
    parts = [part for part in found if not isinstance(part, Region) and part.span.end > part.span.start]
    parts = list(_with_scales(with_date_orders(parts)))
    heading = _title(parts)
    title = tidy(heading.text.plain) if heading else _front_matter_title(parts)
    if around.title and around.title.casefold() != title.casefold():
        heading, title = None, around.title
    metadata, parts = read_metadata(parts, title, around.date_order)
    if around.conventional.standing is Standing.INFORMAL:
        metadata = overriding(metadata, acceptance(parts))
    parts = with_ticks_read(parts)
    heading = _title(parts) if heading else None  # those steps may have replaced it
    metadata = overriding(heading.metadata, metadata) if heading else metadata
    # A memo speaks of its own day, whenever its page was last touched.
    stated = around.stated._replace(date=None) if metadata.is_of_its_time and metadata.date else around.stated
    return Page(parts, regions, heading, title, overriding(stated, metadata))


def _with_notation(document: Document, *, is_language_stated: bool) -> Document:
    """A path's language says nothing of the numbers in English text: `de/` may be a country's, or not yet translated.

    The page keeps that language, which tells it apart from the pages beside it.
    """
    fragments = document.fragments
    is_foreign = any(not (own.metadata.language or "en").startswith("en") for own in fragments)
    texts = (text.plain for fragment in fragments for text in prose(fragment.blocks))
    if is_language_stated or not is_foreign or not is_plainly_english(" ".join(texts)):
        return with_decimal_marks(document)
    unmarked = tuple(replace(own, metadata=own.metadata._replace(language=None)) for own in fragments)
    notation = with_decimal_marks(replace(document, fragments=unmarked)).fragments[0].metadata.notation
    marked = tuple(replace(own, metadata=own.metadata._replace(notation=notation)) for own in fragments)
    return replace(document, fragments=marked, metadata=document.metadata._replace(notation=notation))


def _outermost_first(region: Region) -> tuple[int, int]:
    return region.span.start, -region.span.end


def _unread(regions: list[Region], included: tuple[str, ...]) -> tuple[Region, ...]:
    compiled = set(included)
    unread = (region for region in regions if region.kind is RegionKind.UNREAD)
    return tuple(region for region in unread if not (region.target and region.target.path in compiled))


def _fragments(page: Page, reading: Reading, text: str, around: Surroundings) -> Iterator[Fragment]:
    hidden = [region.span for region in page.regions if region.kind is RegionKind.HIDDEN]
    shown = blanked(text, sorted([*hidden, *reading.left_out]))
    title = page.heading if reading.keeps_title else None
    for fragment in split_into_fragments(reading.parts, title, page.regions, shown, text):
        metadata = _metadata(overriding(fragment.metadata, page.metadata), reading.metadata, around)
        yield replace(
            fragment, headings=(*reading.headings, *fragment.headings), metadata=metadata, title=reading.title
        )


def _metadata(own: Metadata, of_hosts: Metadata, around: Surroundings) -> Metadata:
    return overriding(around.ruled, overriding(own, overriding(of_hosts, around.conventional)))


def _name(path: str) -> str:
    file = PurePosixPath(path)
    stem = _NOTION_ID.sub("", file.stem)
    if file.suffix.lower() in (".html", ".htm"):
        stem = _CONFLUENCE_ID.sub("", stem)
    return re.sub(r"[_\s]+", " ", stem).strip() or file.name


def _with_scales(parts: list[Block | Heading]) -> Iterator[Block | Heading]:
    """Gives a table the scale of a note above or below it, such as "All amounts in millions"."""
    for at, part in enumerate(parts):
        beside = parts[max(at - 1, 0) : at + 2] if isinstance(part, Table) and not part.is_data else []
        scale = SCALE.search(" ".join(one.text.plain for one in beside if isinstance(one, Paragraph | Heading)))
        yield replace(part, scale=scale[0]) if scale and isinstance(part, Table) else part


def _title(parts: list[Block | Heading]) -> Heading | None:
    """The first heading, if it is the only level-1 heading."""
    headings = [part for part in parts if isinstance(part, Heading)]
    top = [heading for heading in headings if heading.level == 1]
    return top[0] if len(top) == 1 and top[0] is headings[0] and top[0].text.plain else None


def _front_matter_title(parts: list[Block | Heading]) -> str:
    fields = {part.key.lower(): part.values for part in parts if isinstance(part, Field)}
    return next((tidy(fields[key][0].plain) for key in ("title", "name") if fields.get(key)), "")
