"""Rewrites Confluence's macros and links as plain HTML, and hides what its export adds to a page."""

import html
import re

from lxml import etree

from riverbank.text.ticks import UNTICKED
from riverbank.text.words.grammar import word_set

Element = etree._Element
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_UNSEEN = word_set("ac:parameter ac:placeholder ac:task-id ac:task-uuid ac:adf-attribute")
_NO_TEXT = word_set(
    """anchor attachments children contentbylabel create-from-template gallery livesearch pagetree profile
    recently-updated toc"""
)
_TABS = word_set("tab ui-tab localtab auitabspage card")


def unwrap_cdata(text: str) -> str:
    """An HTML parser takes a CDATA section for a comment that ends at the first ">"."""
    return _CDATA.sub(lambda found: html.escape(found[1]), text) if "<ac:" in text else text


def hide_appendices(root: Element) -> None:
    """An HTML export puts the list of attachments and readers' comments after the page's own text."""
    for heading in root.iter("h2"):
        if heading.get("id") in ("attachments", "comments") and "pageSectionTitle" in heading.get("class", ""):
            sections = (div for div in heading.iterancestors("div") if "pageSection" in div.get("class", "").split())
            next(sections, heading).set("hidden", "")


def expand_macros(root: Element) -> list[str]:
    """Returns a note for each macro whose text is not in the page."""
    unread = []
    for element in reversed([one for one in root.iter() if str(one.tag).startswith("ac:") or one.tag == "time"]):
        if element.tag in ("ac:structured-macro", "ac:macro"):
            unread += _macro(element)
        elif element.tag == "ac:link":
            _link(element)
        elif element.tag == "ac:task":
            status = _child(element, "ac:task-status")
            if status is not None:
                status.text = "" if (status.text or "").strip() == "complete" else UNTICKED
            element.tag = "li"
        elif element.tag in ("ac:image", "ac:emoticon"):
            element.tag = "svg"  # a picture, of which only a cell shows the label
        elif element.tag == "time":
            element.text = element.text or element.get("datetime")
        elif element.tag in _UNSEEN or (element.tag == "ac:adf-fallback" and element.getprevious() is not None):
            element.set("hidden", "")
        elif element.tag in ("ac:task-list", "ac:layout-cell"):
            element.tag = "ul" if element.tag == "ac:task-list" else "div"
    return list(dict.fromkeys(reversed(unread)))


def _child(parent: Element, tag: str) -> Element | None:
    return next((one for one in parent if one.tag == tag), None)


def _macro(macro: Element) -> list[str]:
    name = macro.get("ac:name", "")
    settings = {one.get("ac:name"): (one.text or "").strip() for one in macro if one.tag == "ac:parameter"}
    code, body = _child(macro, "ac:plain-text-body"), _child(macro, "ac:rich-text-body")
    title = settings.get("title") or settings.get("label") or ""
    if name in _NO_TEXT or settings.get("hidden") == "true" or "comment" in name or "hide" in name:
        macro.set("hidden", "")
    elif code is not None:
        code.tag = "pre"
        code.set("class", f"language-{settings.get('language', '')}")
    elif body is not None:
        is_inline = settings.get("atlassian-macro-output-type") == "INLINE" and not len(body)
        macro.tag = "span" if is_inline else "details" if title else "div"
        macro.set("data-kind", "tab" if name in _TABS else "note")
        if title:
            etree.SubElement(macro, "summary").text = title
    elif shown := title * (name == "status") or settings.get("key", "") * (name == "jira"):
        parent = macro.getparent()
        is_a_badge = name == "status" and parent is not None and (parent.text or ":").strip()[-1:] not in ("", ":")
        macro.text = f"({shown})" if is_a_badge and (macro.tail or "").strip(". ") else shown
    else:
        return [f"the macro {name} is not read: its text is not in the page"]
    return []


def _link(link: Element) -> None:
    """A link with no text of its own shows the title of its target. A person's name is not in the page."""
    if not "".join(map(str, link.itertext())).strip():
        names = ("ri:content-title", "ri:filename", "ri:username", "ri:space-key", "ac:anchor")
        found = (one.get(name) for name in names for one in link.iter())
        link.text = next(filter(None, found), "{{ user }}")
