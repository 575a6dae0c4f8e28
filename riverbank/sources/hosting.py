"""Gives a partial the scope and the standing of the pages that include it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from riverbank.model.document import Block, Heading, Listing, Paragraph, Span, Table
from riverbank.model.metadata import Metadata, Standing
from riverbank.model.surroundings import UNPUBLISHED, Host, Surroundings
from riverbank.sources.selections import is_of_a_page, selected

UNUSED = Metadata(Standing.DRAFT, "a partial that no page includes")
_UNSELECTED = Metadata(Standing.DRAFT, "a part of a file that no page includes")


class Reading(NamedTuple):
    """The parts of a source that stand in one place, under its `headings`. `left_out` is the rest of the text.

    Unless the reading `keeps_title`, the source's own title is one more heading. `title` is its host's, where the
    hosts have several.
    """

    parts: list[Block | Heading]
    headings: tuple[str, ...] = ()
    metadata: Metadata = Metadata()
    keeps_title: bool = True
    left_out: tuple[Span, ...] = ()
    title: str = ""


def passed_on(metadata: Metadata) -> Metadata:
    """What a partial takes from its host. A page is current unless something says otherwise."""
    return Metadata(
        metadata.standing or Standing.CURRENT,
        metadata.reason,
        metadata.edition,
        metadata.is_latest,
        metadata.language,
        metadata.is_translation,
    )


def strength(metadata: Metadata) -> int:
    return -list(Standing).index(metadata.standing or Standing.CURRENT)


def claims(host: Host, *, is_partial: bool) -> bool:
    """Whether a host gives its scope to a file. One that may be a page of its own takes none from a draft."""
    return is_partial or host.metadata.standing not in (Standing.DRAFT, Standing.ARCHIVED)


def readings(parts: list[Block | Heading], title: str, text: str, around: Surroundings) -> tuple[str, list[Reading]]:
    """The title that the source takes, or "" for none, and each way in which it is read."""
    is_unused = around.is_partial and not title and around.conventional.reason != UNPUBLISHED.reason
    alone = Reading(parts, metadata=UNUSED if is_unused else Metadata())
    hosts = [host for host in around.hosts if claims(host, is_partial=around.is_partial)]
    if not hosts or (title and not around.is_partial):
        return title, [alone]

    headings, whole = [part for part in parts if isinstance(part, Heading)], Span(0, len(text))
    taken: dict[Host, list[Span]] = {}
    for host in hosts:
        place = Host(host.title, host.headings, passed_on(host.metadata))
        taken.setdefault(place, []).extend(selected(host.selection, text, headings))
    gaps = {host: _gaps(spans, whole) for host, spans in taken.items()}
    shown = {host: own for host in gaps if (own := _within(parts, _gaps(gaps[host], whole)))}
    if not shown:
        return title, [alone]

    unused = _gaps([span for spans in taken.values() for span in spans], whole)
    rest = _within(parts, unused)
    has_rest = any(not isinstance(part, Heading) for part in rest)
    titles = {host.title for host in shown}
    # A page that is no more than an include has its partial's title.
    keeps_title = titles == {""} and not any(host.headings for host in shown)
    topic = title if keeps_title else "" if has_rest or len(titles) > 1 else titles.pop()
    ways = [
        Reading(own, host.headings, host.metadata, keeps_title, tuple(gaps[host]), "" if topic else host.title)
        for host, own in shown.items()
    ]
    if has_rest:
        left_out = tuple(_gaps(unused, whole))
        is_a_page = not around.is_partial and all(is_of_a_page(host.selection) for host in hosts)
        ways.append(Reading(rest, (), Metadata() if is_a_page else _UNSELECTED, keeps_title, left_out))
    return topic, ways


def shared(ways: Sequence[Reading]) -> Metadata:
    """What the readings of the best standing agree on."""
    best = max((way.metadata for way in ways), key=strength)
    peers = [way.metadata for way in ways if strength(way.metadata) == strength(best)]
    return Metadata._make(values[0] if len(set(values)) == 1 else None for values in zip(*peers, strict=True))


def _gaps(spans: Iterable[Span], whole: Span) -> list[Span]:
    gaps, cursor = [], whole.start
    for span in (*sorted(spans), Span(whole.end, whole.end)):
        if span.start > cursor:
            gaps.append(Span(cursor, span.start))
        cursor = max(cursor, span.end)
    return gaps


def _within(parts: list[Block | Heading], spans: list[Span]) -> list[Block | Heading]:
    """`spans` are sorted, and don't overlap."""
    kept: list[Block | Heading] = []
    for part in parts:
        first = bisect_right(spans, part.span.start, key=lambda span: span.end)
        for span in spans[first : bisect_left(spans, (part.span.end,))]:
            kept += [part] if span.start <= part.span.start and part.span.end <= span.end else _clipped(part, span)
    return kept


def _clipped(part: Block | Heading, span: Span) -> Iterator[Block | Heading]:
    """The words, items or rows of a block that start in the span."""
    if isinstance(part, Paragraph):
        start, end = (bisect_left(range(len(part.text.plain)), at, key=part.text.offset) for at in span)
        if (text := part.text.cut(start, end)).plain:
            yield Paragraph(text.span(), text)
    elif isinstance(part, Listing):
        start, end = (bisect_left(part.items, at, key=lambda item: item.span.start) for at in span)
        if items := part.items[start:end]:
            first = None if part.first is None else part.first + start
            yield Listing(Span(items[0].span.start, items[-1].span.end), items, first)
    elif isinstance(part, Table):
        start, end = (bisect_left(part.rows, at, 1, key=lambda row: row.span.start) for at in span)
        if rows := part.rows[start:end]:
            whole = Span(part.span.start if span.holds(part.span.start) else rows[0].span.start, rows[-1].span.end)
            yield replace(part, span=whole, rows=(part.rows[0], *rows))
    elif span.holds(part.span.start):
        yield part
