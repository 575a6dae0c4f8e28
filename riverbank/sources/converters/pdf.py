"""A PDF's pages as lines of text and tables, in reading order."""

import io
import logging
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pdfplumber
from pdfminer.layout import LTChar, LTFigure, LTTextBox, LTTextLineHorizontal
from pdfminer.pdfdocument import PDFEncryptionError

from riverbank.errors import SourceError
from riverbank.sources.converters import markup
from riverbank.sources.converters.pdf_layout import Grid, Line, Page, with_tables, without_running_lines
from riverbank.sources.converters.pdf_prose import as_markdown
from riverbank.sources.limits import UNPACKED_BYTES, refuse_over

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_MONOSPACED = re.compile(r"courier|mono(?!type)|consol|menlo|cmtt", re.IGNORECASE)
# It reports each oddity of a file that it goes on to read.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


def from_pdf(data: bytes) -> str:
    _refuse_bombs(data)
    pages, scanned = [], []
    try:
        with pdfplumber.open(io.BytesIO(data), laparams={"all_texts": True}) as pdf:
            for page in pdf.pages:
                pages.append(_read(page))
                if _is_a_picture(page, pages[-1]):
                    scanned.append(page.page_number)
                page.close()
    except Exception as error:
        if any(isinstance(one, PDFEncryptionError) for one in (error, *error.args)):
            raise SourceError("it has a password: save a copy without one") from None
        raise
    words = " ".join(part.text for page in pages for part in page.parts)
    if not words.strip() or len(scanned) == len(pages):
        raise SourceError("it has no text. If it is a scan, run OCR on it first, for example with ocrmypdf")
    if 10 * words.count("\ufffd") > len(words):
        raise SourceError("its fonts don't say which letters they draw. Run OCR on it, for example with ocrmypdf")
    listed = ", ".join(map(str, scanned[:20])) + " and more" * (len(scanned) > 20)
    unread = [f"page(s) {listed} have no text, and may be scans: run OCR on the file"] * bool(scanned)
    return markup.with_unread(as_markdown(list(map(with_tables, without_running_lines(pages)))), unread)


def _refuse_bombs(data: bytes) -> None:
    """pdfminer inflates a stream whole. Images it leaves alone."""
    size = 0
    for start in _STREAM.finditer(data):
        if b"/Image" not in data[max(0, start.start() - 500) : start.start()].rpartition(b" obj")[2]:
            inflater, at = zlib.decompressobj(), start.end()
            try:
                while not inflater.eof and at < len(data):
                    size += len(inflater.decompress(data[at : (at := at + 8192)]))
                    refuse_over(size, UNPACKED_BYTES, "bytes when unpacked")
            except zlib.error:
                continue  # it is packed in another way, or not at all


def _is_a_picture(page: Any, read: Page) -> bool:
    """A scanner may stamp a few words on it."""
    covered = sum(one["width"] * one["height"] for one in page.images) / max(page.width * page.height, 1)
    size = sum(len(part.text) for part in read.parts)
    return bool((covered > 0.5 and size < 40) or (not size and (page.images or page.curves)))


def _clean(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _UNKNOWN_GLYPH.sub("\ufffd", " ".join(text.split()))


def _read(page: Any) -> Page:
    """A table with ruled lines takes the place of the first line inside it."""
    ruled = [one for one in page.find_tables() if len(one.rows) > 1 and len(one.columns) > 1] if page.edges else []
    left, top = page.bbox[:2]
    parts: list[Line | Grid] = []
    placed = set()
    for line in _lines(page.layout, page.height):
        x, y = left + (line.left + line.right) / 2, top + (line.top + line.bottom) / 2
        table = next((one for one in ruled if one.bbox[0] < x < one.bbox[2] and one.bbox[1] < y < one.bbox[3]), None)
        if table is None:
            parts.append(line)
        elif table.bbox not in placed:
            placed.add(table.bbox)
            parts.append(Grid([[_clean(cell or "") for cell in row] for row in table.extract()]))
    return Page(parts, page.height)


def _lines(container: Any, height: float) -> Iterator[Line]:
    for part in container:
        if isinstance(part, LTTextBox | LTFigure):
            yield from _lines(part, height)
        elif isinstance(part, LTTextLineHorizontal):
            letters = [one for one in part if isinstance(one, LTChar) and one.get_text().strip()]
            if not letters or not any(one.upright for one in letters):
                continue  # such as a watermark
            size, foot = Counter((round(one.size, 1), round(one.y0)) for one in letters).most_common(1)[0][0]
            # A footnote's number would become a digit of the value before it.
            raised = [one for one in letters[1:] if one.size < 0.85 * size and one.y0 > foot + 0.2 * size]
            text = "".join(one.get_text() for one in part if one not in raised or one.get_text().isalpha())
            fonts = {one.fontname for one in letters}
            yield Line(
                _clean(text),
                part.x0,
                part.x1,
                height - foot - size,
                height - foot,
                is_bold=all("bold" in str(one).lower() for one in fonts),
                is_monospaced=all(_MONOSPACED.search(str(one)) for one in fonts),
            )
