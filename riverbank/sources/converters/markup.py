"""Writes Markdown, escaping a document's own characters so they aren't read as markup. A form feed ends a page."""

import re
from collections.abc import Iterable, Sequence

from riverbank.sources.headers import Cells, is_another_header, stacked_header
from riverbank.sources.limits import CELLS, COLUMNS, refuse_over

_SPECIAL = re.compile(r"[\\`*\[<|]|~(?=~)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARK = re.compile(
    r"^([ \f]*\d{0,9}?)((?<=\d)[.)](?=\s|$)|(?<!\d)(?:[#>]|[-+=](?=[-+=\s]|$)|[:~](?=\s)|!(?=!!)|\?(?=\?\?)))",
    re.MULTILINE,
)
_CONTROL = re.compile(r"[\0-\x08\x0b\x0e-\x1f\u00ad]")
_UNREAD = "<!-- Not read: "


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _CONTROL.sub("", text))


def code(text: str) -> str:
    plain = " ".join(text.split())
    ticks = "`" * (1 + max(map(len, re.findall("`+", plain)), default=0))
    return plain and (f"`{plain}`" if ticks == "`" else f"{ticks} {plain} {ticks}")


def is_raised_to_a_power(before: str) -> bool:
    """Whether a superscript after this text is an exponent, as after "10" or "km", and not a footnote's number."""
    return re.search(r"(?:(?<![\d.,])(?:10|2)|\b(?:[ckm]?m|ft))$", before) is not None


def superscript(text: str) -> str:
    """Sets raised text apart, as a footnote's number would otherwise become a digit of the value before it."""
    return text if text.strip() in ("", "st", "nd", "rd", "th", "®", "™") else f" ^{text}"


def link(inline: str, target: str) -> str:
    address = re.sub(r"[\s<>()\\|]", lambda found: f"%{ord(found[0]) % 256:02X}", target.strip())
    return f"[{inline}]({address})" if inline.strip() and address and "](" not in inline else inline


def paragraph(inline: str) -> str:
    """`inline` must already be escaped, here and in the functions below."""
    lines = (re.sub(r"[ \t]+", " ", line).strip(" ") for line in inline.split("\n"))
    return _BLOCK_MARK.sub(r"\1\\\2", "\n".join(filter(None, lines)))


def heading(inline: str, level: int) -> str:
    words = re.sub(r"(?<= )#(?=#*$)", r"\\#", " ".join(inline.split()))
    return "\f\n" * inline.count("\f") + (words and f"{'#' * min(level, 6)} {words}")


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{_CONTROL.sub('', text).strip(chr(10))}\n{fence}" if text.strip() else ""


def item(marker: str, body: str, indent: int = 0) -> str:
    return f"{' ' * indent}{marker} " + body.replace("\n", "\n" + " " * (indent + len(marker) + 1))


def titled(title: str, body: str, kind: str = "note") -> str:
    """Writes a callout, a fold or a tab."""
    return f'!!! {kind} "{title}"\n\n{item("   ", body)}' if title and body else body or paragraph(title)


def table(rows: Sequence[Sequence[str | None]], *, has_header: bool = True) -> str:
    """Rows above the header that hold only one distinct value become the table's title. A full-width row is bold."""
    lines = [_cells(row) for row in rows if any(cell and cell.strip() for cell in row)]
    width = max(map(len, lines), default=0)
    refuse_over(width, COLUMNS, "columns")
    refuse_over(width * len(lines), CELLS, "cells")
    if lines and not has_header:
        lines.insert(0, [""] * width)
    first = next((at for at, row in enumerate(lines) if len(set(row) - {""}) > 1 or not row[0]), len(lines))
    if has_header and len(lines) > first + 1:
        whole, count = stacked_header(lines[first:])
        lines[first : first + count] = [whole]
    body: list[str] = []
    header: Cells = []
    for row in lines[first:]:
        starts_a_table = not header or is_another_header(header, [], row, is_set_apart=False)
        body.append("\n" * starts_a_table + f"| {' | '.join([*row, *[''] * (width - len(row))])} |")
        if starts_a_table:
            header = row
            body.append("|" + "---|" * width)
    return joined([*(paragraph(row[0]) for row in lines[:first]), "\n".join(body)[1:]])


def _cells(row: Sequence[str | None]) -> list[str]:
    cells = [_cell(cell or "") for cell in row]
    if None in row and (words := cells[0].strip()):
        cells[0] = cells[0].replace(words, f"**{words}**")
    return cells


def _cell(inline: str) -> str:
    """Joins a cell's lines with commas, because they are usually separate values."""
    lines = (re.sub(r"[^\S\f]+", " ", line).strip(" ") for line in inline.split("\n"))
    return re.sub(r"(?<=[.,;:!?])\n", " ", "\n".join(filter(None, lines))).replace("\n", ", ")


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def with_unread(text: str, unread: Iterable[str]) -> str:
    """Appends a note for each part that could not be read, so that the stored text itself shows it is incomplete."""
    return text + "\n" + "".join(f"{_UNREAD}{' '.join(one.split())} -->\n" for one in unread)


def split_unread(text: str) -> tuple[str, tuple[str, ...]]:
    end, notes = len(text), list[str]()
    while text.startswith(_UNREAD, start := text.rfind("\n", 0, end - 1) + 1, end):
        notes.insert(0, text[start + len(_UNREAD) : end].removesuffix(" -->\n"))
        end = start
    return text[:end], tuple(notes)
