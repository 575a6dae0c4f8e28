"""Parses hand-formatted plain text, such as memos, notes and paginated standards, into blocks."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.model.document import Block, Code, Heading, Item, Listing, Paragraph, Span, Text
from riverbank.sources.chunks import LONGEST
from riverbank.sources.parsers.front_matter import read_front_matter
from riverbank.sources.parsers.lines import TextBuilder

_PAGE_FOOTER = re.compile(r"(?:\[Page \d+\]|\bPage \d+ of \d+)$")
_NUMBERED_HEADING = re.compile(r"(?:Appendix [A-Z]|\d+)((?:\.\d+)*)\.?\s+\S")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_ITEM = re.compile(r"(?:[-*+•o]|\(?(\d{1,3})[.)])\s+(?=\S)")
_HASHES = re.compile(r"(#{1,6}) +")
_CODE_LINE = re.compile(r"\$ |[A-Z]: |>>> |.*(?:\.{5}|::=|[{}]$|[-=+|]{5})")
_FIELD = re.compile(r"[^:]{1,40}[:：]\s*\S")
_LONGEST_HEADING = 80


class _Line(NamedTuple):
    text: str
    start: int
    indent: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def parse_plain_text(text: str) -> list[Block | Heading]:
    fields, body = read_front_matter(text)
    groups = list(_groups(text, body))
    indents = Counter(group[0].indent for group in groups if len(group) > 1)
    margin = max(indents, key=lambda indent: (indents[indent], -indent), default=0)
    parts: list[Block | Heading] = [*fields]
    titled = False
    for index, group in enumerate(groups):
        # A title comes first, or is centred under a block of headers.
        may_be_title = index == 0 or (index == 1 and not titled and group[0].indent > margin)
        heading, rest = _heading(group, may_be_title=may_be_title, is_last=index == len(groups) - 1)
        if heading:
            parts.append(heading)
            titled = True
        for block in _blocks(rest, margin):
            previous = parts[-1] if parts else None
            if isinstance(block, Listing) and isinstance(previous, Listing) and _continues(previous, block):
                span = Span(previous.span.start, block.span.end)
                parts[-1] = Listing(span, previous.items + block.items, previous.first)
            else:
                parts.append(block)
    return parts


def _continues(earlier: Listing, later: Listing) -> bool:
    if earlier.span.end - earlier.span.start > LONGEST:
        return False
    return later.first == (None if earlier.first is None else earlier.first + len(earlier.items))


def _groups(text: str, offset: int) -> Iterator[list[_Line]]:
    """Splits at blank lines. Drops running headers and footers, and rejoins a sentence that a page break split."""
    group: list[_Line] = []
    blank = page_break = header_due = fenced = False
    for raw in text[offset:].split("\n"):
        words = raw.strip()
        line = _Line(
            words, offset + len(raw) - len(raw.lstrip()), len(raw.expandtabs()) - len(raw.expandtabs().lstrip())
        )
        offset += len(raw) + 1
        if _PAGE_FOOTER.search(words):
            page_break = header_due = True
        elif "\f" in raw and not any(character.isalnum() for character in words):
            page_break = True
        elif header_due and re.search(r"\S {3,}\S", words):
            header_due = False
        elif not words:
            blank = not fenced
        else:
            runs_on = page_break and group and group[-1].text[-1] not in ".:!?" and group[-1].indent == line.indent > 0
            if group and blank and not runs_on:
                yield group
                group = []
            group.append(line)
            fenced ^= words.startswith("```")
            blank = page_break = header_due = False
    if group:
        yield group


def _heading(group: list[_Line], *, may_be_title: bool, is_last: bool) -> tuple[Heading | None, list[_Line]]:
    first = group[0]
    span = Span(first.start, first.end)
    if hashes := _HASHES.match(first.text):
        return Heading(span, _text([first]).cut(hashes.end()), len(hashes[1])), group[1:]
    if len(group) > 1 and _UNDERLINE.fullmatch(group[1].text):
        level = 1 if may_be_title else 2 if group[1].text[0] == "=" else 3
        return Heading(Span(first.start, group[1].end), _text([first]), level), group[2:]
    sentence_like = first.text[-1] in ".,;:!?。" or re.search(r"\b(?:is|was|are|were|has|must)\b", first.text)
    if len(first.text) > _LONGEST_HEADING or sentence_like or _FIELD.match(first.text) or _CODE_LINE.match(first.text):
        return None, group
    numbered = _NUMBERED_HEADING.match(first.text)
    if may_be_title and not numbered and not _ITEM.match(first.text) and "   " not in first.text:
        # A line much shorter than the next was ended on purpose, not wrapped.
        stands_alone = len(group) == 1 or _FIELD.match(group[1].text) or 2 * len(first.text) < len(group[1].text)
        if stands_alone and (len(group) > 1 or not is_last):
            return Heading(span, _text([first]), 1), group[1:]
    is_shouted = first.text.isupper() and first.text.replace(" ", "").isalpha() and len(first.text.split()) <= 4
    if is_shouted and len(group) > 1 and not first.indent and not group[1].text.isupper():
        return Heading(span, _text([first]), 2), group[1:]
    if len(group) > 1 or first.indent or is_last:
        return None, group
    if numbered:
        return Heading(span, _text([first]), 2 + numbered[1].count(".")), []
    if first.text[0].isupper() and len(first.text.split()) <= 6 and not re.search(r"\d", first.text):
        return Heading(span, _text([first]), 2), []
    return None, group


def _blocks(group: list[_Line], margin: int) -> Iterator[Block]:
    fences = [index for index, line in enumerate(group) if line.text.startswith("```")]
    done = 0
    for fence, close in zip(fences[::2], [*fences[1::2], len(group)], strict=False):
        yield from _unfenced(group[done:fence], margin)
        if inside := group[fence + 1 : close]:
            yield Code(_span(group[fence : close + 1]), _text(inside), group[fence].text[3:].strip().lower())
        done = close + 1
    yield from _unfenced(group[done:], margin)


def _unfenced(group: list[_Line], margin: int) -> Iterator[Block]:
    if not group:
        return
    starts = [index for index, line in enumerate(group) if _ITEM.match(line.text)]
    if starts and (starts[0] == 0 or group[starts[0] - 1].text.endswith(":")):
        yield from _unfenced(group[: starts[0]], margin)
        yield _listing(group, starts)
    elif _is_code(group, margin):
        yield Code(_span(group), _text(group))
    else:
        yield Paragraph(_span(group), _text(group))


def _is_code(group: list[_Line], margin: int) -> bool:
    if 2 * sum(bool(_CODE_LINE.match(line.text)) for line in group) >= len(group):
        return True
    set_in = all(line.indent >= margin + 4 for line in group)
    return set_in and not any(re.search(r"[a-z)\"]\.(?:\s|$)", line.text) or _FIELD.match(line.text) for line in group)


def _listing(group: list[_Line], starts: list[int]) -> Listing:
    items, numbers = [], []
    for start, stop in zip(starts, [*starts[1:], len(group)], strict=True):
        lines = group[start:stop]
        marker = _ITEM.match(lines[0].text)
        assert marker
        numbers.append(marker[1])
        items.append(Item(_span(lines), (Paragraph(_span(lines), _text(lines).cut(marker.end())),)))
    return Listing(_span(group[starts[0] :]), tuple(items), int(numbers[0]) if numbers[0] else None)


def _span(lines: list[_Line]) -> Span:
    return Span(lines[0].start, lines[-1].end)


def _text(lines: list[_Line]) -> Text:
    builder = TextBuilder()
    for line in lines:
        builder.add(line.text + "\n", line.start)
    return builder.build()
