"""Rewrites the HTML that Google Docs exports, which has its structure in class names, as plain HTML."""

import re
from urllib.parse import parse_qs

from lxml import etree

from riverbank.sources.converters.html_metadata import mark_title
from riverbank.sources.converters.icons import sign_named
from riverbank.text.ticks import UNTICKED

Element = etree._Element
_LIST = re.compile(r"\blst-kix_([\w-]+)-(\d)\b")
_BULLET = re.compile(r'\.(lst-kix_[\w-]{1,40}) ?> ?li:before ?\{\s*content: ?"\\([0-9a-f]{4,6})\s*"')
_BOXES = {f"{ord(box):x}" for box in "☐□❏❑"}
_REDIRECT = re.compile(r"https?://www\.google\.com/url\?(.*)", re.DOTALL)
_NOTE = re.compile(r"#(cmnt|ftnt)_ref\d+")
_EXPORTED = (
    "boolean(body[contains(@class, 'doc-content')] | //*[contains(@class, 'lst-kix_') or starts-with(@id, 'h.')])"
)


def restore_structure(root: Element) -> None:
    if root.xpath(_EXPORTED):
        _mark_title(root)
        _draw_bullets(root)
        _nest_lists(root)
    _read_links(root)


def _mark_title(root: Element) -> None:
    title = next(
        (found for found in root.iter("p") if "title" in found.get("class", "").split() and _says(found)), None
    )
    if title is not None:
        mark_title(root, title)


def _says(element: Element) -> bool:
    return any(str(text).strip() for text in element.itertext())


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _read_links(root: Element) -> None:
    """A comment and a footnote each start with a link back to their place in the text."""
    has_footnotes = False
    for link in list(root.iter("a")):
        address = link.get("href", "")
        if redirect := _REDIRECT.fullmatch(address):
            link.set("href", parse_qs(redirect[1]).get("q", [address])[0])
        elif (note := _NOTE.fullmatch(address)) and (paragraph := link.getparent()) is not None:
            parent = paragraph.getparent()
            whole = parent if parent is not None and parent.tag == "div" and parent[0] is paragraph else paragraph
            (whole if note[1] == "cmnt" else link).set("hidden", "")
            if note[1] == "ftnt" and not has_footnotes and parent is not None:
                heading, has_footnotes = etree.Element("h2"), True
                heading.text = "Footnotes"
                whole.addprevious(heading)


def _draw_bullets(root: Element) -> None:
    sheet = " ".join(style.text or "" for style in root.iter("style"))
    bullets = {name: code.lstrip("0") for name, code in _BULLET.findall(sheet)}
    signs = {name: UNTICKED.strip() if code in _BOXES else sign_named(code) for name, code in bullets.items()}
    for listing in root.iter("ul"):
        if (found := _LIST.search(listing.get("class", ""))) and (sign := signs.get(found[0])):
            for item in listing:
                item.text = f"{sign} {item.text or ''}"


def _nest_lists(root: Element) -> None:
    """Each run of items at one level is exported as a list of its own, beside the others."""
    opened: list[tuple[int, str, Element]] = []
    for listing in list(root.iter("ul", "ol")):
        if not (found := _LIST.search(listing.get("class", ""))) or not len(listing):
            continue
        level, name = int(found[2]), found[1]
        while (previous := listing.getprevious()) is not None and previous.tag == "p" and not _says(previous):
            _remove(previous)
        opened = [above for above in opened if above[0] <= level] if opened and previous is opened[0][2] else []
        if opened and opened[-1][:2] == (level, name):
            opened[-1][2].extend(list(listing))
            _remove(listing)
            continue
        opened = [above for above in opened if above[0] < level]
        if opened:
            opened[-1][2][-1].append(listing)
        opened.append((level, name, listing))
