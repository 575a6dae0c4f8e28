"""Converts a PowerPoint presentation to Markdown. Each slide is a page, under its title."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from pptx import Presentation

from riverbank.sources.converters import markup
from riverbank.sources.converters.archives import office_archive
from riverbank.sources.converters.spans import SpannedRow, spread
from riverbank.sources.converters.word.elements import in_equation, name_of
from riverbank.sources.converters.word.symbols import bullet_sign, with_ticks

_AROUND = {"DATE", "FOOTER", "HEADER", "SLIDE_NUMBER"}


def from_slides(data: bytes) -> str:
    """Hidden slides and shapes are left out. Speaker notes follow their slide."""
    pages: list[str] = []
    unread: list[str] = []
    for number, slide in enumerate(Presentation(office_archive(data)).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            pages.append("")
            continue
        for ink in slide.element.xpath(".//p:contentPart"):  # python-pptx fails on it
            ink.getparent().remove(ink)
            unread.append(f"slide {number} has handwriting, which is not read")
        title, shapes = slide.shapes.title, list(_shapes(one for one in slide.shapes if one != slide.shapes.title))
        words = " ".join(map(_words, title.text_frame.paragraphs)).strip() if title is not None else ""
        is_a_cover = number == 1 and title is not None and _role(title) == "CENTER_TITLE"
        blocks = [markup.heading(words or f"Slide {number}", 1 if is_a_cover and words else 2)]
        for shape in (one for one in shapes if _role(one) not in _AROUND):
            if _heads_a_column(shape, shapes):
                blocks.append(markup.heading(_words(shape.text_frame.paragraphs[0]), 3))
            elif shape.has_text_frame:
                blocks += _text(shape.text_frame, has_bullets=_role(shape) in ("BODY", "OBJECT"))
            elif getattr(shape, "has_table", False):
                blocks.append(markup.table(list(spread(list(_rows(shape.table))))))
            elif shape.element.tag.endswith("}graphicFrame"):
                unread.append(f"slide {number} has a chart, a diagram or an embedded file, which is not read")
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            blocks += _text(notes, has_bullets=False)
        if not words and not any(blocks[1:]) and any(one.element.tag.endswith("}pic") for one in shapes):
            unread.append(f"slide {number} has only pictures: there is no OCR")
        pages.append(markup.joined(blocks))
    return markup.with_unread("\n\n\f\n".join(pages), dict.fromkeys(unread))


def _role(shape: Any) -> str:
    return str(shape.placeholder_format.type.name) if shape.is_placeholder else ""


def _edges(shape: Any) -> tuple[int, int, int, int]:
    """Left, right, top and bottom."""
    left, top = shape.left or 0, shape.top or 0
    return left, left + (shape.width or 0), top, top + (shape.height or 0)


def _heads_a_column(shape: Any, shapes: list[Any]) -> bool:
    """Whether it is a short label at the top of one of several columns."""
    if not shape.has_text_frame or not re.fullmatch(r"(?:[^\s:.]++ ?){1,4}", shape.text_frame.text[:80]):
        return False
    left, right, top, bottom = _edges(shape)
    others = [_edges(one) for one in shapes if one != shape and _role(one) not in _AROUND]
    column = [one[2] for one in others if one[0] < right and left < one[1]]
    is_beside = any(one[2] < bottom and top < one[3] and not (one[0] < right and left < one[1]) for one in others)
    return is_beside and all(one > top for one in column)


def _in_order(shapes: list[Any]) -> list[Any]:
    """Reads each column from its top. Where no gap runs the whole way down, the top shape goes first."""
    by_left, ordered = sorted(shapes, key=_edges), []
    while by_left:
        reach = list(accumulate((_edges(one)[1] for one in by_left), max))
        size = next((at for at in range(1, len(by_left)) if _edges(by_left[at])[0] >= reach[at - 1]), None)
        column = sorted(by_left[:size], key=lambda one: _edges(one)[2])[: None if size else 1]
        ordered += column
        by_left = [one for one in by_left if one not in column]
    return ordered


def _shapes(group: Iterable[Any]) -> Iterator[Any]:
    """Yields the visible shapes in reading order."""
    for shape in _in_order(list(group)):
        if not shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            yield from _shapes(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _words(paragraph: Any) -> str:
    shown = paragraph._p.xpath(
        "./a:br|./a:fld/a:t|./a:r[not(a:rPr[@strike and @strike!='noStrike'])]/a:t|./*[local-name()='m']"
    )
    raised = set(paragraph._p.xpath("./a:r[a:rPr[@baseline>0]]/a:t"))
    bullet = ("".join(paragraph._p.xpath(f"./a:pPr/a:{path}")) for path in ("buFont/@typeface", "buChar/@char"))
    words = "".join(markup.superscript(_letters(one)) if one in raised else _letters(one) for one in shown)
    sign = bullet_sign(*bullet)
    return markup.escaped(f"{sign} {words}" if sign and words.strip() else words)


def _letters(element: Any) -> str:
    """The text of a run, a line break or an equation."""
    name = name_of(element)
    if name == "br":
        return "\n"
    if name == "t":
        text = element.text or ""
        # The font for symbols draws only the characters of the private use area.
        font = element.find("../{*}rPr/{*}sym" if "\uf000" <= text.strip()[:1] <= "\uf0ff" else "../{*}rPr/{*}latin")
        return text if font is None else with_ticks(font.get("typeface", ""), text)
    return in_equation(name, "".join(map(_letters, element)))


def _text(frame: Any, *, has_bullets: bool) -> Iterator[str]:
    counts: dict[int, int] = {}
    depth = -1
    for paragraph in frame.paragraphs:
        words, numbering = markup.paragraph(_words(paragraph)), paragraph._p.xpath("./a:pPr/a:buAutoNum")
        is_bulleted = paragraph._p.xpath("./a:pPr/a:buChar") or (
            has_bullets and not paragraph._p.xpath("./a:pPr/a:buNone")
        )
        if words and (numbering or is_bulleted):
            depth = min(paragraph.level, depth + 1)
            counts = {at: count for at, count in counts.items() if at < depth + bool(numbering)}
            if numbering:
                counts[depth] = counts.get(depth, int(numbering[0].get("startAt", 1)) - 1) + 1
            yield markup.item(f"{counts[depth]}." if numbering else "-", words, 4 * depth)
        elif words:
            depth = -1
            yield words


def _rows(table: Any) -> Iterator[SpannedRow]:
    """A cell that spans rows is repeated in each row."""
    above: list[str | None] = []
    for row in table.rows:
        own = [None if cell._tc.hMerge else "\n".join(map(_words, cell.text_frame.paragraphs)) for cell in row.cells]
        above = [above[at] if cell._tc.vMerge and above[at:] else own[at] for at, cell in enumerate(row.cells)]
        yield above
