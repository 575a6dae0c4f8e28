"""Converts HTML to Markdown. Keeps the visible content, and drops site navigation, banners and footers."""

import re
from collections.abc import Iterator
from itertools import accumulate

from lxml import etree

from riverbank.sources.converters import markup
from riverbank.sources.converters.confluence import expand_macros, hide_appendices, unwrap_cdata
from riverbank.sources.converters.google_docs import restore_structure
from riverbank.sources.converters.html_marks import CAPTION, write_marks
from riverbank.sources.converters.html_metadata import keep_title, take_front_matter, write_properties
from riverbank.sources.converters.html_repair import INLINE, ITEMS, with_inline_closed
from riverbank.sources.converters.spans import SpannedRow, spread
from riverbank.sources.limits import CELLS, COLUMNS, refuse_over
from riverbank.text.ticks import MARK, UNTICKED

Element = etree._Element
_UNSEEN = set("head script style template noscript nav del s strike svg iframe object select button textarea".split())
_AROUND = {"navigation", "banner", "contentinfo", "search", "doc-noteref"}
_BLOCKS = set(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr html li main ol p pre section summary table tbody td th thead
    tr ul""".split()
)
HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
# Pages made by tools nest far more deeply than anything that people write.
_DEEPEST = 200
_HEADLESS = "data-headless"
# Notion makes each item a list of its own. Markdown joins adjacent lists only if they have the same bullet.
_BULLETS = {"to-do-list": "+", "toggle": "*"}
_SPACE = re.compile(r"[ \t\n\f]+")


def from_html(text: str, *, has_front_matter: bool = True) -> str:
    root = _tree(unwrap_cdata(text))
    if root is None:
        return ""
    front_matter = take_front_matter(root) if has_front_matter else ""
    restore_structure(root)
    hide_appendices(root)
    keep_title(root)
    write_marks(root)
    unread = expand_macros(root)
    write_properties(root)
    body = markup.joined(_blocks(root))
    title = markup.heading(markup.escaped(root.findtext("head/title") or ""), 1)
    has_own_title = any(map(_is_shown, root.iter("h1"))) and re.search("^# ", body, re.MULTILINE)
    return markup.with_unread(markup.joined([front_matter, "" if has_own_title else title, body]), unread)


def embedded_html(text: str) -> str:
    """Converts HTML that stands in a Markdown file. There, a table's first row is a header only if marked up as one."""
    root = _tree(text)
    if root is None:
        return ""
    write_marks(root)
    for table in root.iter("table"):
        cells = list(next(table.iter("tr"), ()))
        if not all(one.tag == "th" or one.xpath("strong|b|ancestor::thead") for one in cells):
            table.set(_HEADLESS, "")
    return markup.joined(_blocks(root))


def parsed(text: str) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode() + b"\n", parser)
    if root is None:
        return None
    depth = _depth(root)
    if depth > _DEEPEST or any(child.tag in ITEMS for element in root.iter(*INLINE) for child in element):
        root = etree.fromstring(with_inline_closed(text).encode() + b"\n", parser)
        depth = _depth(root)
    refuse_over(depth, _DEEPEST, "levels of nested elements")
    return root


def _depth(root: Element) -> int:
    return max(accumulate(1 if event == "start" else -1 for event, _ in etree.iterwalk(root, ("start", "end"))))


def _tree(text: str) -> Element | None:
    root = parsed(text)
    if root is None:
        return None
    hiding = set(_hiding_classes(" ".join(one.text or "" for one in root.iter("style"))))
    for element in root.iter() if hiding else ():
        if not hiding.isdisjoint(element.get("class", "").split()):
            element.set("hidden", "")
    return root


def _hiding_classes(sheet: str) -> Iterator[str]:
    """Yields the CSS classes that hide an element. Only single-class rules outside media queries count."""
    depth, before = 0, ""
    for words, brace in re.findall(r"([^{}]*+)([{}]|$)", sheet):
        depth += {"{": 1, "}": -1}.get(brace, 0)
        if brace == "}" and not depth and HIDING.search(words):
            yield from (one[1] for part in before.split(",") if (one := re.fullmatch(r"\w*+\.([\w-]+)", part.strip())))
        before = words


def _is_shown(element: Element) -> bool:
    attributes = element.attrib
    if element.tag in _UNSEEN or attributes.get("hidden") is not None or attributes.get("role") in _AROUND:
        return False
    if element.tag == "footer" and not any(
        one.tag in ("article", "main", "section") for one in element.iterancestors()
    ):
        return False
    is_a_mark = element.tag == "a" and str(attributes.get("href")).startswith("#") and _words(element) in "¶#§"
    return not (is_a_mark or HIDING.search(str(attributes.get("style", ""))))


def _words(element: Element) -> str:
    parts = (("\n" if one.tag == "br" else _words(one)) + (one.tail or "") for one in element)
    return (element.text or "") + "".join(parts)


def _plain(text: str | None) -> str:
    words = markup.escaped(_SPACE.sub(" ", text or ""))
    return words[1:] if words.startswith(f"\\{UNTICKED}") else words


def _inside(element: Element) -> str:
    return _plain(element.text) + "".join(_inline(child) + _plain(child.tail) for child in element)


def _inline(element: Element) -> str:
    tag = element.tag
    if not _is_shown(element):
        return ""
    if tag == "br":
        return "\n"
    if tag in ("code", "kbd", "tt", "samp", "pre"):
        return markup.code(_words(element))
    inner = _inside(element)
    if tag == "sup":  # otherwise a footnote's number would become a digit of the value before it
        return inner if inner in ("st", "nd", "rd", "th") else "" if element.find("a") is not None else f" ^{inner}"
    if tag == "q":
        return f"“{inner}”"
    if tag == "li" and element.getnext() is not None:
        return inner.strip() + (" " if inner.strip().endswith((".", ";", ",", "!", "?")) else ", ")
    return markup.link(inner, element.get("href", "")) if tag == "a" else f"\n{inner}\n" if tag in _BLOCKS else inner


def _blocks(parent: Element) -> Iterator[str]:
    """A mark or a box that is the first block belongs to the words after it."""
    blocks = filter(None, _own_blocks(parent))
    first = next(blocks, "")
    if first == UNTICKED.strip() or MARK.fullmatch(first):
        following = next(blocks, "")
        is_prose = following and not re.match(r"[#|]|```|!!!|(?:[-+*]|\d+\.) ", following)
        first = f"{first} {following}" if is_prose else markup.joined([first, following])
    yield first
    yield from blocks


def _own_blocks(parent: Element) -> Iterator[str]:
    run = [_plain(parent.text)]
    for child in parent:
        if child.tag in _BLOCKS or (child.tag != "code" and next(child.iter(*_BLOCKS), None) is not None):
            yield markup.paragraph("".join(run))
            run = []
            if _is_shown(child):
                yield from _block(child)
        else:
            run.append(_inline(child))
        run.append(_plain(child.tail))
    yield markup.paragraph("".join(run))


def _block(element: Element) -> Iterator[str]:
    tag = str(element.tag)
    if re.fullmatch("h[1-6]", tag):
        yield markup.heading(_inside(element), int(tag[1]))
    elif tag == "pre":
        classes = " ".join(one.get("class", "") for one in element.iter("pre", "code"))
        yield markup.fenced(_words(element), "".join(re.findall(r"\blang(?:uage)?-(\w+)", classes)[:1]))
    elif tag in ("ul", "ol"):
        yield _listing(element)
    elif tag == "details" and (summary := element.find("summary")) is not None:
        title = " ".join(_inside(summary).split())
        summary.set("hidden", "")
        yield markup.titled(title, markup.joined(_blocks(element)), element.get("data-kind", "note"))
    elif tag == "dl":
        yield markup.paragraph("\n".join(_definitions(element)))
    elif tag == "table" and not _is_layout(element):
        yield from (markup.paragraph(_inside(one)) for one in element.findall("caption"))
        yield markup.table(list(spread(_grid(element))), has_header=element.get(_HEADLESS) is None)
    else:
        yield from _blocks(element)


def _listing(element: Element) -> str:
    start = element.get("start", "")
    number = int(start) if start.isdecimal() and len(start) < 8 else 1
    bullet = next((_BULLETS[kind] for kind in element.get("class", "").split() if kind in _BULLETS), "-")
    lines, marker = [], bullet
    for child in filter(_is_shown, element):
        if child.tag in ("ul", "ol"):  # editors put a nested list after its item, not inside it
            lines.append(markup.item(" " * len(marker), _listing(child)))
        else:
            marker = f"{number}." if element.tag == "ol" else bullet
            lines.append(markup.item(marker, markup.joined(_blocks(child))))
            number += 1
    return "\n".join(lines)


def _definitions(element: Element) -> Iterator[str]:
    term = ""
    for child in filter(_is_shown, (one for part in element for one in (part if part.tag == "div" else [part]))):
        words = " ".join(_inside(child).split())
        if child.tag == "dt":
            term = words.rstrip(": ")
        else:
            yield f"{term}: {words}" if term else words


def _is_layout(table: Element) -> bool:
    inner = (one for one in table.iter("table", "h1", "h2", "h3") if one is not table)
    is_a_box = all(len(row) < 2 for row in table.iter("tr"))
    return is_a_box or table.get("role") == "presentation" or next(inner, None) is not None


def _grid(table: Element) -> list[SpannedRow]:
    """A cell that spans rows is repeated in each, as far as its group of rows goes."""
    rows: list[SpannedRow] = []
    carried: dict[int, tuple[int, str | None]] = {}
    size, group = 0, None
    for row in (one for one in table.iter("tr") if _is_shown(one)):
        if row.getparent() is not group:
            carried, group = {}, row.getparent()
        cells = {at: words for at, (until, words) in carried.items() if until > len(rows)}
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in cells:
                column += 1
            refuse_over(end := column + _count(cell, "colspan"), COLUMNS, "columns")
            own = dict.fromkeys(range(column, end)) | {column: _cell(cell)}
            until = CELLS if cell.get("rowspan") == "0" else len(rows) + _count(cell, "rowspan")
            carried |= {at: (until, words) for at, words in own.items()}
            cells |= own
        rows.append([cells.get(at, "") for at in range(max(cells, default=-1) + 1)])
        refuse_over(size := size + sum(1 + len(one or "") // 3 for one in rows[-1]), CELLS, "cells")
    return rows


def _cell(cell: Element) -> str:
    for picture in cell.iterfind(f".//*[@{CAPTION}]"):
        picture.tag, picture.text = "span", picture.get(CAPTION)
        del picture[:]
    return _inside(cell) if _is_shown(cell) else ""


def _count(cell: Element, attribute: str) -> int:
    written = cell.get(attribute, "")
    return max(1, int(written[:6])) if written.isascii() and written.isdecimal() else 1
