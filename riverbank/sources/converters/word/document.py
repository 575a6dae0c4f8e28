"""Writes a Word document's text as Word shows it, without page headers and comments."""

import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from riverbank.sources.converters import markup
from riverbank.sources.converters.archives import office_archive
from riverbank.sources.converters.icons import Icon
from riverbank.sources.converters.spans import SpannedRow, spread
from riverbank.sources.converters.word.elements import (
    NOT_TEXT,
    Element,
    W,
    as_shown,
    children,
    in_equation,
    is_on,
    name_of,
    value,
)
from riverbank.sources.converters.word.numbering import Numbering
from riverbank.sources.converters.word.symbols import FONTS, UNKNOWN, symbol, with_ticks
from riverbank.sources.limits import COLUMNS
from riverbank.text.ticks import is_mentioned

_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_PICTURE_TITLE = "{urn:schemas-microsoft-com:office:office}title"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_CHARACTERS = {"tab": " ", "ptab": " ", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_CODE_STYLE = re.compile(r"code|preformatted|verbatim|source text")
_NOT_READ = {
    "altChunk": "it holds text imported from another file (altChunk), which is not read: open it in Word and save it",
    "subDoc": "it names a subdocument, which is not read",
    "OLEObject": "it has an embedded file, which is not read",
    "relIds": "it has a SmartArt diagram, which is not read",
    "chart": "it has a chart, which is not read",
}


def from_word(data: bytes) -> str:
    with zipfile.ZipFile(office_archive(data)) as archive:
        return _Document(archive).markdown()


def _letters(element: Element) -> str:
    if name_of(element) == "sym":
        return symbol(element.get(W + "font", ""), int(element.get(W + "char", "FFFD"), 16))
    fonts = element.find(f"../{W}rPr/{W}rFonts")
    font, text = "" if fonts is None else fonts.get(W + "ascii", ""), element.text or ""
    return "".join(symbol(font, ord(one)) for one in text) if font.lower() in FONTS else with_ticks(font, text)


def _picture(element: Element) -> Icon | None:
    """Word names a picture by the file that it was inserted from."""
    if name_of(element) not in ("drawing", "pict") or next(element.iter("{*}blip", "{*}imagedata"), None) is None:
        return None
    parts = list(element.iter("{*}docPr", "{*}cNvPr", "{*}shape", "{*}imagedata"))
    labels = [part.get(name, "").partition("\n")[0] for name in ("descr", "alt", "title") for part in parts]
    files = [part.get("name") or part.get(_PICTURE_TITLE) or "" for part in parts]
    return Icon(labels, files, files[-1] if files else "")


class _Document:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, huge_tree=True)

        def part(name: str) -> Element:
            data = archive.read(name) if name in archive.namelist() else b"<none/>"
            return etree.fromstring(data.replace(_STRICT, W[1:-1].encode()), parser)

        targets = (
            one.get("Target", "") for one in part("_rels/.rels") if one.get("Type", "").endswith("/officeDocument")
        )
        folder, _, main = next(targets, "").lstrip("/").rpartition("/")
        body = part(f"{folder}/{main}").find(W + "body")
        if body is None:
            raise ValueError("it holds no Word document")
        self._body = as_shown(body)
        self._styles = {one.get(W + "styleId"): one for one in part(f"{folder}/styles.xml")}
        self._links = {one.get("Id"): one.get("Target", "") for one in part(f"{folder}/_rels/{main}.rels")}
        self._notes = [one for kind in ("foot", "end") for one in as_shown(part(f"{folder}/{kind}notes.xml"))]
        self._numbering = Numbering(part(f"{folder}/numbering.xml"), self._styles)
        self._unread = [_NOT_READ[name_of(one)] for one in body.iter(*(f"{{*}}{name}" for name in _NOT_READ))]
        self._lists: dict[int, tuple[int, str]] = {}
        self._indents: list[int] = []
        # Word records the page breaks of its last layout. Other programs record only the author's explicit breaks.
        self._is_laid_out = body.find(f".//{W}lastRenderedPageBreak") is not None
        self._has_title = any(self._style_name(one) == "title" for one in body.findall(W + "p")[:20])

    def markdown(self) -> str:
        notes = [block for one in self._notes for block in self._blocks(one) if block.strip()]
        headed = [markup.heading("Footnotes", 2), *notes] if notes else []
        text = markup.joined([*self._blocks(self._body), *headed])
        unknown = [f"it has a symbol of an unknown font, which is stored as {UNKNOWN}"] * (UNKNOWN in text)
        return markup.with_unread(text, dict.fromkeys((*self._unread, *unknown)))

    def _blocks(self, parent: Element) -> Iterator[str]:
        code: list[str] = []
        for element in children(parent, "p", "tbl"):
            if name_of(element) == "p" and _CODE_STYLE.search(self._style_name(element)):
                code.append(self._text(element, element, is_code=True))
                continue
            yield markup.fenced("\n".join(code))
            code = []
            if name_of(element) == "tbl":
                yield from self._table(element)
                continue
            yield self._paragraph(element)
            for box in self._boxes(element):
                yield from self._blocks(box)
        yield markup.fenced("\n".join(code))

    def _boxes(self, paragraph: Element) -> Iterator[Element]:
        runs = (run for run in children(paragraph, "r") if not self._is_hidden(run, paragraph))
        return (box for run in runs for box in children(run, "txbxContent"))

    def _lineage(self, name: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        found: list[Element] = []
        while name and (style := self._styles.get(name)) is not None and style not in found:
            found.append(style)
            name = value(style, "basedOn")
        return found

    def _inherited(self, style: str | None, path: str) -> str | None:
        return next(filter(None, (value(one, path) for one in self._lineage(style))), None)

    def _style_name(self, element: Element, path: str = "pPr/pStyle") -> str:
        return (value(self._styles.get(value(element, path) or "-"), "name") or "").lower()

    def _setting(self, paragraph: Element, path: str) -> str | None:
        return value(paragraph, f"pPr/{path}") or self._inherited(value(paragraph, "pPr/pStyle"), f"pPr/{path}")

    def _is_hidden(self, run: Element, paragraph: Element) -> bool:
        """A run's own setting decides. Otherwise its style toggles that of its paragraph's style."""
        styles = value(run, "rPr/rStyle"), value(paragraph, "pPr/pStyle")
        for path in ("rPr/vanish", "rPr/strike", "rPr/dstrike"):
            own = value(run, path)
            if is_on(own) if own else sum(is_on(self._inherited(style, path)) for style in styles) == 1:
                return True
        return False

    def _number(self, paragraph: Element) -> tuple[int, str] | None:
        style = value(paragraph, "pPr/pStyle")
        if is_on(value(paragraph, "pPr/rPr/vanish") or self._inherited(style, "rPr/vanish")):
            return None
        listed, depth = self._setting(paragraph, "numPr/numId"), self._setting(paragraph, "numPr/ilvl")
        return self._numbering.next(listed, depth, style) if listed else None

    def _paragraph(self, element: Element) -> str:
        text, style, numbered = self._text(element, element), self._style_name(element), self._number(element)
        if not self._is_laid_out and is_on(value(element, "pPr/pageBreakBefore")):
            text = f"\f{text}"
        if not text.strip() or style.startswith(("toc ", "contents ")):
            return "\f\n" * text.count("\f")
        named = re.fullmatch(r"heading ([1-9])", style)
        level = int(named[1]) if named else int(self._setting(element, "outlineLvl") or 9) + 1
        if style == "title" or level < 10 or not numbered:
            self._indents, self._lists = [], {}
        if style == "title" or level < 10:
            label = markup.escaped(numbered[1]) if numbered else ""
            return markup.heading(f"{label} {text}", 1 if style == "title" else level + self._has_title)
        return self._item(markup.paragraph(text), *numbered) if numbered else markup.paragraph(text)

    def _item(self, text: str, depth: int, label: str) -> str:
        """Markdown has only plain numbers, so another stands before the text. A new delimiter restarts a list."""
        plain, marker = re.fullmatch(r"([0-9]{1,9})[.)]?", label.strip()), "-"
        if plain:
            number = int(plain[1])
            last, delimiter = self._lists.get(depth, (number - 1, "."))
            self._lists[depth] = number, delimiter if number == last + 1 else ".)".replace(delimiter, "")
            marker = f"{number}{self._lists[depth][1]}"
        elif label.strip():
            text = f"{markup.escaped(' '.join(label.split()))}\t{text}"
        self._lists = {at: one for at, one in self._lists.items() if at <= depth}
        above = self._indents[:depth]
        self._indents = [*above, *[0] * (depth - len(above)), len(marker) + 1]
        return markup.item(marker, text, sum(above))

    def _text(self, parent: Element, paragraph: Element, *, is_code: bool = False) -> str:
        pieces = []
        for child in parent:
            name = name_of(child)
            if name in NOT_TEXT or (name == "r" and self._is_hidden(child, paragraph)):
                continue
            if name in ("t", "sym"):
                pieces.append(_letters(child) if is_code else markup.escaped(_letters(child)))
            elif name == "lastRenderedPageBreak" or child.get(W + "type") == "page":
                pieces.append("\f" if (name == "br") != self._is_laid_out else " ")
            elif name == "checkBox":
                pieces.append("☒ " if is_on(value(child, "checked") or value(child, "default")) else "☐ ")
            elif picture := _picture(child):
                pieces.append(self._sign(picture, parent, paragraph))
            elif name in _CHARACTERS:
                pieces.append(_CHARACTERS[name])
            elif name == "r" and not is_code:
                pieces.append(self._run(child, paragraph))
            else:
                inner = in_equation(name, self._text(child, paragraph, is_code=is_code))
                pieces.append(markup.link(inner, self._links.get(child.get(_ID), "")) if name == "hyperlink" else inner)
        return "".join(pieces)

    def _run(self, run: Element, paragraph: Element) -> str:
        if _CODE_STYLE.search(self._style_name(run, "rPr/rStyle")):
            return markup.code(self._text(run, paragraph, is_code=True))
        text = self._text(run, paragraph)
        return markup.superscript(text) if value(run, "rPr/vertAlign") == "superscript" else text

    def _sign(self, picture: Icon, run: Element, paragraph: Element) -> str:
        before = next(run.itersiblings(W + "r", preceding=True), None)
        words = "" if before is None else "".join(text.text or "" for text in before.iter(W + "t"))
        is_decoration = is_mentioned(words) or self._style_name(paragraph).startswith(("heading", "title"))
        return f" {picture.sign} " if picture.sign and not is_decoration else ""

    def _captions(self, cell: Element, words: str) -> Iterator[str]:
        for paragraph in children(cell, "p"):
            runs = (run for run in children(paragraph, "r") if not self._is_hidden(run, paragraph))
            for picture in (_picture(found) for run in runs for found in children(run, "drawing", "pict")):
                if picture and not picture.sign:
                    yield markup.escaped(picture.caption(words))

    def _cell(self, parent: Element) -> Iterator[str]:
        for paragraph in children(parent, "p"):
            _, label = self._number(paragraph) or (0, "")
            yield f"{markup.escaped(label)} {self._text(paragraph, paragraph)}"
            yield from (line for box in self._boxes(paragraph) for line in self._cell(box))

    def _table(self, table: Element) -> Iterator[str]:
        """A table that only frames text or other tables is unwrapped, and its contents are read as blocks."""
        rows = [list(children(row, "tc")) for row in children(table, "tr")]
        if table.find(f".//{W}tbl") is None and any(len(row) > 1 for row in rows):
            yield markup.table(list(spread(list(self._rows(table)))))
        else:
            yield from (block for row in rows for cell in row for block in self._blocks(cell))

    def _rows(self, table: Element) -> Iterator[SpannedRow]:
        above: list[str | None] = []
        for row in children(table, "tr"):
            cells: list[str | None] = [""] * min(int(value(row, "trPr/gridBefore") or 0), COLUMNS)
            for cell in children(row, "tc"):
                text = "\n".join(self._cell(cell))
                text = " ".join((text, *self._captions(cell, text)))
                if value(cell, "tcPr/vMerge") not in (None, "restart"):
                    text = "".join(filter(None, above[len(cells) : len(cells) + 1]))
                cells.append(text if value(cell, "tcPr/hMerge") in (None, "restart") else None)
                cells += [None] * (min(int(value(cell, "tcPr/gridSpan") or 1), COLUMNS) - 1)
            # When a row crosses a page, each of its cells records the break. Keep only one.
            above = [one and one.replace("\f", "") for one in cells]
            yield ["\f" * any("\f" in one for one in cells if one) + "".join(filter(None, above[:1])), *above[1:]]
