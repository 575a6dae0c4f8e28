"""Names the part of a file that an include takes, in one notation for all tools, and finds that part in the file.

A selection is a query string. `lines` has ranges such as "3:8,12:", counted from 1 or back from -1. `tags` has names
of marked sections, with AsciiDoc's "*" and "!". `heading` and `block` are Obsidian's, and the rest are docutils'.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, urlencode

from riverbank.model.document import Heading, Span
from riverbank.sources.limits import NESTING

_MARKER = re.compile(r"(?<!;)-8<-+[ \t]+\[ *(start|end) *: *([\w-]+) *\]|\b(tag|end)::([^\s\[]{1,200})\[\]")
_RANGE = re.compile(r"(-?\d{1,9})?(:?)(-?\d{1,9})?")
_MOST_RANGES = 100


def selection(**options: str) -> str:
    return urlencode({name: value for name, value in options.items() if value})


def selected(chosen: str, text: str, headings: Sequence[Heading]) -> list[Span]:
    """The sorted spans that are included. There are none if the file lacks the section or a delimiter."""
    options = dict(parse_qsl(chosen))
    if "tags" in options:
        return _joined([span for span, tags in tagged(text) if _takes(options["tags"], tags)])
    if "heading" in options:
        return _section(options["heading"], headings, len(text))
    if "block" in options:
        return _block(options["block"], text)
    spans = _lines(options.get("lines", ":"), text)
    return [inner for span in spans for inner in _between(options, text, span)]


def may_hold(chosen: str, line: int, sections: Collection[str]) -> bool:
    """Whether a place may be in the selection, as far as its line and the tags and headings around it tell."""
    options = dict(parse_qsl(chosen))
    if "tags" in options:
        return _takes(options["tags"], [name for name in sections if not name.startswith("#")])
    if "heading" in options:
        return heading_key(options["heading"]) in sections
    ranges = _ranges(options.get("lines", ":"))
    return "block" not in options and any(first <= line and (last < 0 or line <= last) for first, last in ranges)


def is_of_a_page(chosen: str) -> bool:
    """Obsidian embeds a section or a block of a note that is a page too. Other tools cut up a file that is none."""
    return chosen.startswith(("heading=", "block="))


def heading_key(heading: str) -> str:
    """Links to a heading leave out its punctuation."""
    return "#" + " ".join(re.findall(r"\w+", heading.casefold()))


def tagged(text: str) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """Cuts the text at the markers of sections. Each piece comes with the names of those that it is in."""
    start, tags = 0, tuple[str, ...]()
    for found in _MARKER.finditer(text):
        yield Span(start, found.start()), tags
        start, name = found.start(), found[2] or found[4]
        tags = tuple(tag for tag in tags if tag != name)
        if (found[1] or found[3]) != "end":
            tags = (*tags, name)[-NESTING:]
    yield Span(start, len(text)), tags


def _takes(written: str, tags: Sequence[str]) -> bool:
    patterns = [pattern.strip() for pattern in re.split("[;,]", written)][:_MOST_RANGES]
    refused = [pattern[1:] for pattern in patterns if pattern.startswith("!") and pattern != "!**"]
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
    for tag in reversed(tags):
        if tag in wanted:
            return True
        if any(fnmatchcase(tag, pattern) for pattern in refused):
            return False
    return not wanted or "**" in wanted or any(fnmatchcase(tag, pattern) for tag in tags for pattern in wanted)


def _ranges(written: str) -> Iterator[tuple[int, int]]:
    for piece in written.split(",")[:_MOST_RANGES]:
        if piece and (found := _RANGE.fullmatch(piece)):
            first = int(found[1] or 1) or 1
            yield first, int(found[3] or -1) if found[2] else first


def _lines(written: str, text: str) -> list[Span]:
    starts = [0, *(found.end() for found in re.finditer(r"\n(?!\Z)", text)), len(text)]

    def start_of(line: int) -> int:
        return starts[min(max(line - 1, 0), len(starts) - 1)]

    ranges = ([line + len(starts) if line < 0 else line for line in ends] for ends in _ranges(written))
    return _joined([Span(start_of(first), start_of(last + 1)) for first, last in ranges])


def _between(options: dict[str, str], text: str, within: Span) -> list[Span]:
    start, end = within
    if opener := options.get("start_after") or options.get("start_at"):
        if (at := text.find(opener, start, end)) < 0:
            return []
        start = at + len(opener) if "start_after" in options else text.rfind("\n", 0, at) + 1
    if closer := options.get("end_before") or options.get("end_at"):
        if (at := text.find(closer, start, end)) < 0:
            return []
        end = at if "end_before" in options else text.find("\n", at) + 1 or len(text)
    return [Span(start, end)]


def _section(name: str, headings: Sequence[Heading], end: int) -> list[Span]:
    key = heading_key(name)
    for at, heading in enumerate(headings):
        if heading_key(heading.text.plain) == key:
            following = (later.span.start for later in headings[at + 1 :] if later.level <= heading.level)
            return [Span(heading.span.start, next(following, end))]
    return []


def _block(name: str, text: str) -> list[Span]:
    """An id ends a paragraph or an item, or stands alone below a whole list or table."""
    found = re.search(rf"(?<=\s)\^{re.escape(name)}[ \t]*$", text, re.MULTILINE)
    if not found:
        return []
    before = text[: found.start()].rstrip()
    line = before.rfind("\n") + 1
    is_an_item = text[found.start() - 1] != "\n" and re.match(r"\s*(?:[-*+]|\d+[.)]) ", before[line:])
    return [Span(line if is_an_item else before.rfind("\n\n") + 1, found.end())]


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(span for span in spans if span.start < span.end):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined
