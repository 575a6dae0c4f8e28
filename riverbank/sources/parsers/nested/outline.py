"""Turns the paths of nested values into headings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from riverbank.model.document import Heading, Mark, Part, Region, RegionKind, Span, Text
from riverbank.model.metadata import Metadata

_LONGEST_LABEL = 200


class Section(NamedTuple):
    """`start` is the offset of the value or key that it is for. A label that `is_code` names no predicate."""

    label: str
    start: int
    metadata: Metadata = Metadata()
    is_code: bool = False


Path = tuple[Section, ...]


class Passage(NamedTuple):
    """The parts that a value gave. `name` heads them if they have no path but follow something that has."""

    path: Path
    span: Span
    parts: Sequence[Part]
    name: str = ""


def outline(passages: Iterable[Passage]) -> Iterator[Part]:
    """Keeps the order of the source, so a heading is repeated where its object goes on after an inner one.

    What lies between passages is hidden, so that no context shows the bookkeeping that was left out.
    """
    opened: Path = ()
    is_deeper, end = False, 0
    for path, span, parts, name in passages:
        if all(isinstance(part, Region) for part in parts):
            yield from parts
            continue
        if opened and not path:
            path = opened if span.start < end else (Section(name, span.start),)
        if path and (path != opened or is_deeper):
            pairs = enumerate(zip(path[:-1], opened, strict=False))
            first = next((at for at, (new, old) in pairs if new != old), min(len(path) - 1, len(opened)))
            for level, section in enumerate(path[first:], first + 2):
                yield _heading(section, level, section.start if end <= section.start <= span.start else span.start)
        if path and end < span.start:
            yield Region(Span(end, span.start), RegionKind.HIDDEN)
        for part in parts:
            yield replace(part, level=part.level + len(path) + 1) if isinstance(part, Heading) else part
        opened, end = path, max(end, span.end)
        is_deeper = any(isinstance(part, Heading) for part in parts)


def _heading(section: Section, level: int, start: int) -> Heading:
    label, span = section.label[:_LONGEST_LABEL], Span(start, start + 1)
    marks = (Mark("code", 0, len(label), span),) if section.is_code else ()
    return Heading(
        span, Text(label, tuple((at, start) for at in range(len(label) + 1)), marks), level, section.metadata
    )
