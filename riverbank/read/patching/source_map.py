"""Maps each character of a statement's text to the source, through the anchors that its parser left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.model.document import Fragment, Mark, Span, Text, prose
from riverbank.model.statements import FoundStatement
from riverbank.sources.parsers.lines import text_at
from riverbank.sources.parsers.rewrite import aligned

# A line break takes with it the next line's indentation, and the marks of a block quote.
_ONE_CHARACTER = re.compile(r"&#?\w+;|\\u[0-9a-fA-F]{4}|\\\S|[ \t]*\n[ \t>]*|.")


class Character(NamedTuple):
    """`source` is None for one that the source does not spell out, such as a tick that is a picture."""

    text: str
    source: Span | None
    marks: tuple[Mark, ...] = ()


def characters(statement: FoundStatement, fragment: Fragment, source: str, *, is_field: bool) -> list[Character]:
    """One for each character of the statement's text."""
    span, wanted = statement.span, statement.words.text
    if is_field:  # its values are all anchored at its key
        texts = [aligned(wanted, source[slice(*span)], span.start)]
    else:
        texts = [text for text in prose(fragment.blocks) if text.plain and text.span().overlaps(span)]
    shown = [own for text in texts for own in _characters(text, span, source)]
    found: list[Character] = []
    at = 0
    for letter in wanted:
        while letter != " " and at < len(shown) and shown[at].text == " ":
            at += 1
        if at < len(shown) and shown[at].text == letter.replace("¦", "|"):
            found.append(shown[at])
            at += 1
        else:
            found.append(Character(letter, None))
    return found


def _characters(text: Text, within: Span, source: str) -> Iterator[Character]:
    """As a statement writes them: code has backticks, which stand for the source's own markup."""
    offsets = [text.offset(at) for at in range(len(text.plain))]
    extents = list(_extents(text.plain, offsets, source))
    for at, (letter, extent) in enumerate(zip(text.plain, extents, strict=True)):
        if not within.holds(offsets[at]):
            continue
        marks = tuple(mark for mark in text.marks if mark.start <= at < mark.end)
        code = next((mark for mark in marks if mark.kind == "code"), None)
        if code and at == code.start:
            yield Character("`", extent and Span(code.source.start, extent.start), marks)
        yield Character(" " if letter.isspace() else letter, extent, marks)
        if code and at == code.end - 1:
            yield Character("`", extent and Span(extent.end, code.source.end), marks)


def _extents(plain: str, offsets: list[int], source: str) -> Iterator[Span | None]:
    """Each character's whole spelling, which may be an escape or an entity."""
    cursor = offsets[0] - 1
    for letter, start, following in zip(plain, offsets, (*offsets[1:], len(source)), strict=True):
        found = _ONE_CHARACTER.match(source, start)
        end = found.end() if found else start + 1
        if end > following:
            end = following if letter.isspace() else start + 1
        spelling = source[start:end]
        is_escaped = start > max(cursor, 0) and source[start - 1] == "\\"
        is_spelled = len(spelling) > 1 or text_at(spelling, 0).plain == letter.strip()
        yield Span(start - is_escaped, end) if is_spelled and start >= cursor and end > start else None
        cursor = max(cursor, end)
