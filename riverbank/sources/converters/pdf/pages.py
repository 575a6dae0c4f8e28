"""Extracts the text lines and the ruled tables of each page of a PDF."""

import io
import logging
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import pdfplumber
from pdfminer.layout import LTChar, LTFigure, LTTextBox, LTTextLineHorizontal
from pdfminer.pdfdocument import PDFEncryptionError

from riverbank.errors import SourceError
from riverbank.sources.converters import markup
from riverbank.sources.converters.pdf.columns import in_columns
from riverbank.sources.converters.pdf.layout import (
    Grid,
    PdfLine,
    PdfPage,
    PdfWord,
    in_logical_order,
    is_right_to_left,
    without_running_lines,
)
from riverbank.sources.converters.pdf.prose import as_markdown
from riverbank.sources.converters.pdf.tables import with_tables
from riverbank.sources.converters.spans import spread
from riverbank.sources.converters.word.symbols import with_ticks
from riverbank.sources.limits import UNPACKED_BYTES, refuse_over

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_VOWELS = re.compile("[\u05b0-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]+")
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_MONOSPACED = re.compile(r"courier|mono(?!type)|consol|menlo|cmtt", re.IGNORECASE)
# pdfminer logs every oddity, even in files that it reads successfully.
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
    ordered = [page._replace(parts=in_columns(with_tables(page).parts)) for page in without_running_lines(pages)]
    return markup.with_unread(as_markdown(ordered), unread)


def _refuse_bombs(data: bytes) -> None:
    """Refuses decompression bombs, as pdfminer inflates each stream whole. Skips images, which it doesn't inflate."""
    size = 0
    for start in _STREAM.finditer(data):
        if b"/Image" not in data[max(0, start.start() - 500) : start.start()].rpartition(b" obj")[2]:
            inflater, at = zlib.decompressobj(), start.end()
            try:
                while not inflater.eof and at < len(data):
                    size += len(inflater.decompress(data[at : (at := at + 8192)]))
                    refuse_over(size, UNPACKED_BYTES, "bytes when unpacked")
            except zlib.error:
                continue  # the stream uses another compression, or none


def _is_a_picture(page: Any, read: PdfPage) -> bool:
    """Whether the page looks like a scan. Allows a few words, which a scanner may have stamped on it."""
    covered = sum(one["width"] * one["height"] for one in page.images) / max(page.width * page.height, 1)
    size = sum(len(part.text) for part in read.parts)
    return bool((covered > 0.5 and size < 40) or (not size and (page.images or page.curves)))


def _read(page: Any) -> PdfPage:
    """Reads a page's lines and ruled tables. Each table takes the position of the first line inside it."""
    left, top = page.bbox[:2]
    rules = [(one["x0"] - left, one["x1"] - left, one["top"] - top) for one in page.horizontal_edges]
    ruled = [one for one in page.find_tables() if len(one.rows) > 1 and len(one.columns) > 1] if rules else []
    parts: list[PdfLine | Grid] = []
    grids: dict[int, Grid] = {}
    for line in _lines(page.layout, page.height, rules):
        y = top + (line.top + line.bottom) / 2
        number = next((at for at, one in enumerate(ruled) if _holds(one.bbox, left + line.left + 1, y)), None)
        if number is None:
            parts.append(line)
            continue
        if number not in grids:
            parts.append(grids.setdefault(number, Grid([[""] * len(row.cells) for row in ruled[number].rows])))
        for row, words in zip(ruled[number].rows, grids[number].rows, strict=True):
            for at, box in enumerate(row.cells):
                own = [one for one in line.words if box and _holds(box, left + (one.left + one.right) / 2, y)]
                words[at] = f"{words[at]} {in_logical_order(own)}".strip()
    for number, grid in grids.items():
        _fill_spans(ruled[number].rows, grid)
    return PdfPage(parts, page.height)


def _holds(box: tuple[float, ...], x: float, y: float) -> bool:
    return box[0] <= x < box[2] and box[1] <= y < box[3]


def _fill_spans(rows: list[Any], grid: Grid) -> None:
    """Repeats a cell that spans rows or columns in each of them."""
    spanned: list[list[str | None]] = [[*cells] for cells in grid.rows]
    for column in range(len(grid.rows[0])):
        edge = min((row.cells[column][0] for row in rows if row.cells[column]), default=0)
        until, words = 0.0, None
        for row, cells in zip(rows, spanned, strict=True):
            if box := row.cells[column]:
                until, words = box[3], cells[column]
            elif row.bbox[1] < until - 1:
                cells[column] = words
            elif left := next((box for box in reversed(row.cells[:column]) if box and box[2] > edge + 1), None):
                until, words, cells[column] = left[3], None, None
    grid.rows[:] = map(list, spread(spanned))


def _lines(container: Any, height: float, rules: list[tuple[float, float, float]]) -> Iterator[PdfLine]:
    """`rules` are the page's horizontal strokes, as (left, right, distance from the top)."""
    for part in container:
        if isinstance(part, LTTextBox | LTFigure):
            yield from _lines(part, height, rules)
        elif isinstance(part, LTTextLineHorizontal):
            letters = [one for one in part if isinstance(one, LTChar) and one.get_text().strip() and one.upright]
            if not letters:
                continue  # such as a watermark
            size, foot = Counter((round(one.size, 1), round(one.y0)) for one in letters).most_common(1)[0][0]
            strokes = [
                (start, end)
                for start, end, depth in rules
                if 0.3 * size < height - depth - foot < 0.65 * size and part.x0 - size < start and end < part.x1 + size
            ]
            # Drop footnote numbers, which would become digits of the value before them.
            gone = {one for one in letters[1:] if one.size < 0.85 * size and one.y0 > foot + 0.2 * size}
            gone = {one for one in gone if not one.get_text().isalpha()}
            gone |= {one for one in letters if any(start < (one.x0 + one.x1) / 2 < end for start, end in strokes)}
            runs = groupby(
                _with_vowels_placed([one for one in part if one not in gone]), lambda one: one.get_text().isspace()
            )
            if words := tuple(_word(list(run)) for is_space, run in runs if not is_space):
                is_bold = all("bold" in str(one.fontname).lower() for one in letters)
                yield PdfLine(words, height - foot - size, height - foot, is_bold)


def _with_vowels_placed(glyphs: list[Any]) -> list[Any]:
    """Puts each vowel mark of Arabic or Hebrew after its letter: of those beside it, the one that starts nearest.

    A mark is drawn before or after its letter, and has no width, so pdfminer may take the gap after it for a space.
    """
    if not any(_VOWELS.fullmatch(glyph.get_text()) for glyph in glyphs):
        return glyphs
    kept: list[Any] = []
    vowels: list[tuple[int, Any]] = []
    for before, glyph in pairwise((glyphs[0], *glyphs)):
        if _VOWELS.fullmatch(glyph.get_text()):
            vowels.append((len(kept), glyph))
        elif isinstance(glyph, LTChar) or not (vowels and before is vowels[-1][1]):
            kept.append(glyph)
    placed = [[glyph] for glyph in kept]
    for at, vowel in vowels:
        beside = [near for near in (at - 1, at) if 0 <= near < len(kept) and is_right_to_left(kept[near].get_text())]
        if beside:
            placed[min(beside, key=lambda near: abs(kept[near].x0 - vowel.x0))].append(vowel)
    return [glyph for letter in placed for glyph in letter]


def _glyph(letter: Any) -> str:
    """A ligature, such as lam-alef, gives its letters in reading order, while the line has them as they are drawn."""
    text: str = letter.get_text()
    if len(text) > 1 and is_right_to_left(text):
        return text[::-1]
    return with_ticks(str(getattr(letter, "fontname", "")), text)


def _word(letters: list[Any]) -> PdfWord:
    text = _LIGATURE.sub(lambda one: unicodedata.normalize("NFKC", one[0]), "".join(map(_glyph, letters)))
    is_monospaced = bool(_MONOSPACED.search(str(letters[0].fontname)))
    return PdfWord(
        _UNKNOWN_GLYPH.sub("\ufffd", text) or "\ufffd",
        letters[0].x0,
        max(letter.x1 for letter in letters),
        is_monospaced,
    )
