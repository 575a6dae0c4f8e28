"""Groups a PDF's lines into Markdown headings, paragraphs, lists and code, and rejoins hyphenated words."""

import re
from collections import Counter
from dataclasses import dataclass, field

from riverbank.sources.converters import markup
from riverbank.sources.converters.pdf.layout import MARKER, WORDS_OF_PROSE, Grid, PdfLine, PdfPage, is_right_to_left
from riverbank.sources.headers import is_another_header
from riverbank.text.words.grammar import FUNCTION_WORDS

_ITEM = re.compile(rf"(?:{MARKER.pattern}) +(?=\S)")
_BROKEN = re.compile(r"(\w*[^\W\d_])([-‐\u00ad])\n(\f*)([^\W\d_]\w*)")
_LONGEST_HEADING = 120


@dataclass
class _Run:
    """The lines of one block. `breaks` holds the number of page breaks before each line."""

    lines: list[PdfLine] = field(default_factory=list)
    breaks: list[int] = field(default_factory=list)
    grid: Grid | None = None


def as_markdown(pages: list[PdfPage]) -> str:
    lines = [one for page in pages for one in page.parts if isinstance(one, PdfLine)]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    has_prose = 2 * sum(one.is_monospaced for one in lines) < len(lines)
    words = set(re.findall(r"\w+(?:-\w+)*", re.sub(r"\w+-\n\w+", "", "\n".join(one.text for one in lines).lower())))
    runs = _runs(pages, has_prose)
    ranks = sorted({run.lines[0].size for run in runs if _is_heading(run, body)}, reverse=True)
    blocks, lefts = [], list[tuple[float, int]]()
    for run in runs:
        blocks.append("\f" * run.breaks[0])
        if run.grid:
            blocks.append(_table(run.grid))
            continue
        first = run.lines[0]
        text = "\n".join("\f" * ended + one.text for one, ended in zip(run.lines, [0, *run.breaks[1:]], strict=True))
        listed = _ITEM.match(text)
        lefts = [one for one in lefts if one[0] < first.left - 2]
        if first.is_monospaced and has_prose:
            blocks.append(markup.item(" " * sum(width for _, width in lefts), markup.fenced(text)))
            continue
        inline = markup.escaped(_BROKEN.sub(lambda found: _mended(found, words), text))
        if _is_heading(run, body):
            level = ranks.index(first.size) + 1
            blocks.append(
                markup.heading(inline, level + (first.size <= 1.1 * body and level == 1 and run is not runs[0]))
            )
        elif listed:
            marker = f"{int(listed[1])}." if listed[1] else "-"
            blocks.append(markup.item(marker, markup.paragraph(inline.partition(" ")[2]), sum(one[1] for one in lefts)))
            lefts.append((first.left, len(marker) + 1))
        else:
            blocks.append(markup.paragraph(inline))
    return markup.joined(blocks)


def _runs(pages: list[PdfPage], has_prose: bool) -> list[_Run]:
    runs: list[_Run] = []
    ended = 0
    for page in pages:
        for part in page.parts:
            last = runs[-1] if runs else _Run()
            if isinstance(part, PdfLine):
                if not (last.lines and _goes_on(last.lines[-1], part, bool(ended), has_prose)):
                    runs.append(last := _Run())
                last.lines.append(part)
                last.breaks.append(ended)
            elif ended and last.grid and _is_its_rest(last.grid, part):
                rows = part.rows[part.rows[0] == last.grid.rows[0] :] or [[""]]
                last.grid.rows.extend([["\f" * ended + (rows[0][0] or ""), *rows[0][1:]], *rows[1:]])
            else:
                runs.append(_Run([], [ended], part))
            ended = 0
        ended += 1
    return runs


def _table(grid: Grid) -> str:
    """A table in Arabic or Hebrew starts at the right."""
    is_mirrored = is_right_to_left(" ".join(filter(None, grid.rows[0])))
    rows = (row[::-1] if is_mirrored and None not in row else row for row in grid.rows)
    return markup.table([[cell and markup.escaped(cell) for cell in row] for row in rows])


def _is_its_rest(grid: Grid, more: Grid) -> bool:
    header, last, first = ([cell or "" for cell in row] for row in (grid.rows[0], grid.rows[-1], more.rows[0]))
    is_another = first != header and is_another_header(header, last, first, is_set_apart=True)
    return len(header) == len(first) and not is_another


def _goes_on(last: PdfLine, line: PdfLine, is_on_a_new_page: bool, has_prose: bool) -> bool:
    is_next = 0 < line.bottom - last.bottom < 1.55 * line.size and not is_on_a_new_page
    if is_next and last.words[-1].is_monospaced == line.is_monospaced != last.is_monospaced:
        return True  # the end of a command in a sentence
    is_code = has_prose and line.is_monospaced
    if (
        abs(last.size - line.size) > 0.5
        or last.is_bold != line.is_bold
        or is_code != (has_prose and last.is_monospaced)
    ):
        return False
    if _ITEM.match(line.text) and not is_code:
        return False
    is_in_a_new_column = line.top < last.top or (line.left > last.right and len(line.words) >= WORDS_OF_PROSE)
    if is_on_a_new_page or is_in_a_new_column:
        is_cut_off = line.text[0].islower() or len(last.words) > 6 or last.words[-1].text in FUNCTION_WORDS
        return last.text[-1] not in ".:!?" and is_cut_off
    is_wrapped = line.text[0].islower() and last.text[-1] not in ".:!?"
    return line.top - last.bottom < (1.3 if is_wrapped else 0.55) * line.size and line.left < last.right


def _is_heading(run: _Run, body: float) -> bool:
    if not run.lines or sum(len(one.text) for one in run.lines) > _LONGEST_HEADING:
        return False
    first, is_sentence = run.lines[0], run.lines[-1].text[-1] in ".,;:" and len(run.lines[-1].text.split()) > 3
    stands_out = first.size > 1.1 * body or (first.is_bold and len(run.lines) == 1 and ":" not in first.text)
    return stands_out and not is_sentence and any(map(str.isalpha, first.text))


def _mended(found: re.Match[str], words: set[str]) -> str:
    """Uses the document's words to tell "third-party" from "estab-lished". Moves a page break after the word."""
    first, hyphen, ended, second = found.groups()
    parts = first.lower(), second.lower()
    is_compound = "-".join(parts) in words or (second[0].isupper() and not first.isupper())
    is_compound |= "".join(parts) not in words and all(len(part) > 2 and part in words for part in parts)
    if second in ("and", "or"):
        return found[0]
    return f"{first}{'-' * (is_compound and hyphen != chr(0xAD))}{second}{ended}"
