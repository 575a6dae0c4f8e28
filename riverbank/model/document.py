"""Defines a parsed source: fragments made of blocks, whose text maps back to offsets in the source."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from riverbank.model.metadata import Metadata
from riverbank.model.terms import Term


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


# A "page" is a wikilink, whose `target` is the name that it stands for. A "number" is that of a clause, such as "4.2".
# A "variable" is the value of a name that the document defines elsewhere.
MarkKind = Literal["code", "link", "emphasis", "page", "number", "variable"]


class Mark(NamedTuple):
    """A span of text with markup around it. `source` includes the markup."""

    kind: MarkKind
    start: int
    end: int
    source: Span
    target: str = ""


@dataclass(frozen=True, slots=True)
class Text:
    """Words without their markup. Each anchor pairs a position in `plain` with its position in the source."""

    plain: str
    anchors: tuple[tuple[int, int], ...]
    marks: tuple[Mark, ...] = ()

    def offset(self, position: int) -> int:
        at, source = self.anchors[bisect_left(self.anchors, (position + 1,)) - 1]
        return source + position - at

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Maps a span of the text to the source, including any markup that opens or closes inside it."""
        end = len(self.plain) if end is None else end
        first, last = self.offset(start), self.offset(max(start, end - 1)) + 1
        for mark in self.marks:
            if start <= mark.start < end:
                first = min(first, mark.source.start)
            if start < mark.end <= end:
                last = max(last, mark.source.end)
        return Span(first, last)

    def followed_by(self, other: "Text") -> "Text":
        """The two as one text, with a space between them."""
        shift = len(self.plain) + 1
        anchors = (*self.anchors, *((at + shift, source) for at, source in other.anchors))
        marks = (*self.marks, *(mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in other.marks))
        return Text(f"{self.plain} {other.plain}", anchors, marks)

    def cut(self, start: int, end: int | None = None) -> "Text":
        """A slice of the text, with the surrounding white space stripped."""
        piece = self.plain[start:end]
        start += len(piece) - len(piece.lstrip())
        piece = piece.strip()
        stop = start + len(piece)
        first, last = bisect_left(self.anchors, (start + 1,)), bisect_left(self.anchors, (stop + 1,))
        anchors = ((0, self.offset(start)), *((at - start, source) for at, source in self.anchors[first:last]))
        marks = tuple(
            Mark(mark.kind, mark.start - start, mark.end - start, mark.source, mark.target)
            for mark in self.marks
            if mark.start < stop and mark.end > start
        )
        return Text(piece, anchors, marks)


@dataclass(frozen=True, slots=True)
class Paragraph:
    span: Span
    text: Text


@dataclass(frozen=True, slots=True)
class Code:
    span: Span
    text: Text
    language: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    span: Span
    blocks: tuple["Block", ...]


@dataclass(frozen=True, slots=True)
class Listing:
    """`first` is the number of the first item, or None for bullets."""

    span: Span
    items: tuple[Item, ...]
    first: int | None = None


@dataclass(frozen=True, slots=True)
class Row:
    span: Span
    cells: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """A table. The first row is the header, which lies outside `span` in the later pieces of a long table.

    `commas` lists the columns whose numbers use a decimal comma, and `unsure` those where that is unknown. `scale`
    comes from a title and applies to every figure, such as "in thousands". The first `borrowed` columns belong to
    another block, and only give this one its subject and factuality. With `needs_name`, the first column is the subject
    only if its header says so. With `is_data`, any text can name a row, and an unreadable value causes a warning.
    `date_orders` has "dmy" or "mdy" for each column whose own dates show their order, and "" for the others.
    """

    span: Span
    rows: tuple[Row, ...]
    commas: tuple[int, ...] = ()
    unsure: tuple[int, ...] = ()
    scale: str = ""
    borrowed: int = 0
    needs_name: bool = False
    is_data: bool = False
    date_orders: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Triple:
    """A triple from an RDF file. `labels` holds the file's labels for the subject and object, or "" for none."""

    span: Span
    subject: Term
    predicate: str
    object: Term
    labels: tuple[str, str]


@dataclass(frozen=True, slots=True)
class Field:
    """An entry of the front matter. One that `is_metadata` is about the page or for a tool, and is no statement."""

    span: Span
    key: str
    values: tuple[Text, ...]
    is_metadata: bool = False


@dataclass(frozen=True, slots=True)
class Heading:
    """`metadata` holds for all that is under it, as for one article of an export."""

    span: Span
    text: Text
    level: int
    metadata: Metadata = Metadata()


class RegionKind(StrEnum):
    TITLED = "titled"  # a callout, a fold or a definition, under its title
    TAB = "tab"  # one of several alternatives
    BRANCH = "branch"  # text that a template shows only under a condition
    HIDDEN = "hidden"  # a comment or markup, which no reader sees
    UNREAD = "unread"  # something that the parser can't read; its label says why


class Target(NamedTuple):
    """The file that an include names. `selection` says which part of it, or is "" for all.

    A path that `is_rooted` is looked for in the site's folders of partials before it is looked for beside the page.
    """

    path: str
    selection: str = ""
    is_rooted: bool = False


class Region(NamedTuple):
    """A part of the source that changes how the blocks in it are read. It may start or end inside a block.

    An unread one has a `target` if it includes a file as text.
    """

    span: Span
    kind: RegionKind
    label: str = ""
    target: Target | None = None


Block = Paragraph | Code | Listing | Table | Field | Triple
Part = Block | Heading | Region


def walk(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """Every block, those inside lists too, in reading order."""
    for block in blocks:
        yield block
        if isinstance(block, Listing):
            for item in block.items:
                yield from walk(item.blocks)


def prose(blocks: tuple[Block, ...]) -> Iterator[Text]:
    """Every text that isn't code."""
    for block in walk(blocks):
        if isinstance(block, Paragraph):
            yield block.text
        elif isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row.cells)
        elif isinstance(block, Field):
            yield from block.values


@dataclass(frozen=True, slots=True)
class Fragment:
    """The content under one heading. `headings` is the path of headings to it, without the document's title.

    `continued` marks the later parts of a section too long for one fragment. `context` holds outside text that its
    blocks need, such as a table's header. `text` is the source at `span`, with spaces in place of what is hidden.
    `regions` are the titled parts, tabs and branches that overlap it, outermost first. `metadata` is its
    document's, with what its headings add. A partial that several pages include has their `title` on each fragment.
    """

    span: Span
    text: str
    headings: tuple[str, ...]
    heading: Heading | None
    blocks: tuple[Block, ...]
    continued: bool = False
    context: str = ""
    regions: tuple[Region, ...] = ()
    metadata: Metadata = Metadata()
    title: str = ""

    @property
    def label(self) -> str:
        """The text that stands closest above its own."""
        return self.context.strip() or " ".join(self.headings[-1:])

    def clip(self, span: Span) -> Span:
        """The part of a span that is in the fragment, as offsets in its `text`."""
        return Span(max(span.start - self.span.start, 0), min(span.end, self.span.end) - self.span.start)

    def regions_of(self, span: Span) -> list[Region]:
        """The regions that words stand in. A branch counts if it holds any of them, as it may change the whole."""
        return [
            one
            for one in self.regions
            if (one.span.overlaps(span) if one.kind is RegionKind.BRANCH else one.span.holds(span.start))
        ]


@dataclass(frozen=True, slots=True)
class Document:
    """`titled` is false if the topic is only the file name. `unread` has the parts that could not be read."""

    text: str
    topic: str
    titled: bool
    fragments: tuple[Fragment, ...]
    unread: tuple[Region, ...] = ()
    metadata: Metadata = Metadata()
