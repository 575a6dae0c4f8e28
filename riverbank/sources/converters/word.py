"""Converts a Word document to Markdown. Accepts tracked changes, and drops page headers, comments and hidden text."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from riverbank.sources.converters import markup
from riverbank.sources.converters.archives import checked_archive
from riverbank.sources.limits import COLUMNS

Element = etree._Element
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "txbxContent", "instrText"}
_CHARACTERS = {"tab": " ", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_CODE_STYLE = re.compile(r"code|preformatted|verbatim|source text")


def from_word(data: bytes) -> str:
    with zipfile.ZipFile(checked_archive(data)) as archive:
        return _Document(archive).markdown()


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Element | None, path: str) -> str | None:
    """Returns the `val` attribute at `path`. An element without one is a flag that is on, and gives "true"."""
    found = None if element is None else element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else found.get(_W + "val", "true")


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false", "off")


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Yields the children with these names, looking inside content controls and tracked insertions."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) not in _LEFT_OUT:
            yield from _children(child, *names)


class _Document:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, huge_tree=True)

        def part(name: str) -> Element:
            data = archive.read(name) if name in archive.namelist() else b"<none/>"
            return etree.fromstring(data.replace(_STRICT, _W[1:-1].encode()), parser)

        targets = (
            one.get("Target", "") for one in part("_rels/.rels") if one.get("Type", "").endswith("/officeDocument")
        )
        folder, _, main = next(targets, "").lstrip("/").rpartition("/")
        body = part(f"{folder}/{main}").find(_W + "body")
        if body is None:
            raise ValueError("it holds no Word document")
        self._body = body
        self._styles = {one.get(_W + "styleId"): one for one in part(f"{folder}/styles.xml")}
        self._links = {one.get("Id"): one.get("Target", "") for one in part(f"{folder}/_rels/{main}.rels")}
        self._notes = [one for kind in ("foot", "end") for one in part(f"{folder}/{kind}notes.xml")]
        numbering = part(f"{folder}/numbering.xml")
        levels = {one.get(_W + "abstractNumId"): one.findall(_W + "lvl") for one in numbering.iter(_W + "abstractNum")}
        self._levels = {
            one.get(_W + "numId"): levels.get(_value(one, "abstractNumId"), []) for one in numbering.iter(_W + "num")
        }
        self._counts: Counter[tuple[str, int]] = Counter()
        self._indents: list[int] = []
        # Word records the page breaks of its last layout. Other programs record only the author's explicit breaks.
        self._is_laid_out = body.find(f".//{_W}lastRenderedPageBreak") is not None
        self._has_title = any("title" in self._style_names(one) for one in body.findall(_W + "p")[:20])

    def markdown(self) -> str:
        notes = [block for one in self._notes for block in self._blocks(one) if block.strip()]
        headed = [markup.heading("Footnotes", 2), *notes] if notes else []
        return markup.joined([*self._blocks(self._body), *headed]) + "\n"

    def _blocks(self, parent: Element) -> Iterator[str]:
        code: list[str] = []
        for element in _children(parent, "p", "tbl"):
            if _name(element) == "p" and _CODE_STYLE.search(" ".join(self._style_names(element))):
                code.append(self._text(element, is_code=True))
                continue
            yield markup.fenced("\n".join(code))
            code = []
            if _name(element) == "tbl":
                yield from self._table(element)
                continue
            yield self._paragraph(element)
            for box in element.findall(f".//{_W}txbxContent")[:1]:
                yield from self._blocks(box)
        yield markup.fenced("\n".join(code))

    def _lineage(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and those that the style is based on."""
        found, name = [paragraph], _value(paragraph, "pPr/pStyle")
        while name and (style := self._styles.get(name)) is not None and style not in found:
            found.append(style)
            name = _value(style, "basedOn")
        return found

    def _style_names(self, paragraph: Element) -> list[str]:
        return [(_value(one, "name") or "").lower() for one in self._lineage(paragraph)[1:2]]

    def _setting(self, paragraph: Element, path: str) -> str | None:
        return next(filter(None, (_value(one, f"pPr/{path}") for one in self._lineage(paragraph))), None)

    def _paragraph(self, element: Element) -> str:
        text, style = self._text(element), "".join(self._style_names(element))
        if not self._is_laid_out and _is_on(element, "pPr/pageBreakBefore"):
            text = f"\f{text}"
        if not text.strip() or style.startswith(("toc ", "contents ")):
            return "\f\n" * text.count("\f")
        named = re.fullmatch(r"heading ([1-9])", style)
        level = int(named[1]) if named else int(self._setting(element, "outlineLvl") or 9) + 1
        levels = self._levels.get(listed := self._setting(element, "numPr/numId") or "")
        if style == "title" or level < 10 or not levels:
            self._indents = []
        if style == "title" or level < 10:
            return markup.heading(text, 1 if style == "title" else level + self._has_title)
        if not levels:
            return markup.paragraph(text)
        depth = min(int(self._setting(element, "numPr/ilvl") or 0), len(levels) - 1)
        self._counts[listed, depth] += 1
        for deeper in range(depth + 1, len(levels)):
            self._counts[listed, deeper] = 0
        number = self._counts[listed, depth] + int(_value(levels[depth], "start") or 1) - 1
        marker = "-" if _value(levels[depth], "numFmt") in ("bullet", "none") else f"{number}."
        above = self._indents[:depth]
        self._indents = [*above, len(marker) + 1]
        return markup.item(marker, markup.paragraph(text), sum(above))

    def _text(self, parent: Element, *, is_code: bool = False) -> str:
        pieces = []
        for child in parent:
            name = _name(child)
            is_gone = name == "r" and any(_is_on(child, f"rPr/{one}") for one in ("vanish", "strike", "dstrike"))
            if name in _LEFT_OUT or is_gone:
                continue
            if name == "t":
                pieces.append(child.text or "" if is_code else markup.escaped(child.text or ""))
            elif name == "lastRenderedPageBreak" or child.get(_W + "type") == "page":
                pieces.append("\f" if (name == "br") != self._is_laid_out else " ")
            elif name in _CHARACTERS:
                pieces.append(_CHARACTERS[name])
            elif name == "r" and not is_code:
                pieces.append(self._run(child))
            else:
                inner = self._text(child, is_code=is_code)
                pieces.append(markup.link(inner, self._links.get(child.get(_ID), "")) if name == "hyperlink" else inner)
        return "".join(pieces)

    def _run(self, run: Element) -> str:
        if _CODE_STYLE.search((_value(self._styles.get(_value(run, "rPr/rStyle") or "-"), "name") or "").lower()):
            return markup.code(self._text(run, is_code=True))
        text = self._text(run)
        return f" ^{text}" if text.isdecimal() and _value(run, "rPr/vertAlign") == "superscript" else text

    def _table(self, table: Element) -> Iterator[str]:
        """A table that only frames text or other tables is unwrapped, and its contents are read as blocks."""
        rows = [list(_children(row, "tc")) for row in _children(table, "tr")]
        if table.find(f".//{_W}tbl") is None and any(len(row) > 1 for row in rows):
            yield markup.table(list(self._rows(table)))
        else:
            yield from (block for row in rows for cell in row for block in self._blocks(cell))

    def _rows(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in (one for one in _children(table, "tr") if one.find(f"{_W}trPr/{_W}del") is None):
            cells = [""] * min(int(_value(row, "trPr/gridBefore") or 0), COLUMNS)
            for cell in _children(row, "tc"):
                text = "\n".join(map(self._text, _children(cell, "p")))
                if _value(cell, "tcPr/vMerge") not in (None, "restart"):
                    text = "".join(above[len(cells) : len(cells) + 1])
                cells += [text, *[""] * (min(int(_value(cell, "tcPr/gridSpan") or 1), COLUMNS) - 1)]
            # When a row crosses a page, each of its cells records the break. Keep only one.
            above = [one.replace("\f", "") for one in cells]
            yield ["\f" * any("\f" in one for one in cells) + "".join(above[:1]), *above[1:]]
