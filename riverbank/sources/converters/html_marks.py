"""Rewrites a page's ticks, crosses and checkboxes, and the pictures in its cells, as text."""

from lxml import etree

from riverbank.sources.converters.icons import Icon
from riverbank.text.ticks import UNTICKED, is_mentioned
from riverbank.text.words.grammar import word_set
from riverbank.text.words.ticks import CROSS, TICK

Element = etree._Element
PICTURES = word_set("img svg ac:image ac:emoticon")
# These show an icon if they have no text, or if their text is an icon font's name for it.
HOLDERS = word_set("i span em div td mat-icon ion-icon iconify-icon")
# Holds what a picture shows, if its cell turns out to be one of data and not of layout.
CAPTION = "data-caption"
_LABELS = "alt aria-label title ac:alt ac:title ac:emoji-fallback".split()
_NAMES = "class data-icon data-feather data-lucide data-emoticon-name icon name ac:name ac:emoji-shortname".split()
_MAY_BE_MARKS = PICTURES | HOLDERS | {"input", "li"}
_WITHOUT_ICONS = word_set("pre code h1 h2 h3 h4 h5 h6")


def write_marks(root: Element) -> None:
    words: dict[Element, str] = {}
    for element in [found for found in root.iter() if found.tag in _MAY_BE_MARKS]:
        is_ticked, icon = box_state(element), icon_of(element)
        if is_ticked is None and icon is None:
            continue
        cell = element if element.tag == "td" else next(element.iterancestors("td", "th"), None)
        if cell is not None and cell not in words:
            words[cell] = _text(cell)
        if is_ticked is not None:
            _write_box(element, is_ticked=is_ticked, is_alone=cell is not None and not words[cell])
        elif icon and (sign := icon.sign):
            if next(element.iterancestors(*_WITHOUT_ICONS), None) is None and not is_mentioned(_before(element)):
                _write(element, f" {sign} ")
        elif icon and cell is not None and element.tag in PICTURES:
            element.set(CAPTION, icon.caption(words[cell]))


def icon_of(element: Element) -> Icon | None:
    """None for an element that shows no picture."""
    if element.tag == "li":  # a style sheet draws its bullet
        return Icon(names=element.get("class", "").split()) if element.get("class") else None
    text = (element.text or "").strip()
    is_a_ligature = element.tag == "mat-icon" or element.get("class", "").startswith(("material-ic", "material-sy"))
    if element.tag not in PICTURES and (len(element) or not element.attrib or (text and not is_a_ligature)):
        return None
    names = [name for attribute in _NAMES for name in element.get(attribute, "").split()]
    inner = (found.get(name) for found in element.iter() for name in ("src", "ri:filename", "ri:value"))
    symbols = [(use.get("href") or use.get("xlink:href", "")).rpartition("#")[2] for use in element.iter("use")]
    labels = [*map(element.get, _LABELS), element.findtext("title")]
    return Icon(labels, [f"icon {text}", *names, *symbols], next(filter(None, inner), ""))


def icon_in(html: str) -> Icon | None:
    """The icon that one element shows, given its markup."""
    root = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", no_network=True))
    element = None if root is None else root.find("body/*")
    return None if element is None else icon_of(element)


def box_state(element: Element) -> bool | None:
    """Whether a checkbox, or an item that is drawn with one, is ticked. None for any other element."""
    classes, parent = element.get("class", "").split(), element.getparent()
    if element.tag == "input":
        is_a_box = element.get("type", "").lower() == "checkbox"
        # Elsewhere, a checkbox is the switch of a menu or a tab.
        is_in_text = next(element.iterancestors("li", "td", "th", "p", "label"), None) is not None
        return element.get("checked") is not None if is_a_box and is_in_text else None
    if "checkbox-on" in classes or "checkbox-off" in classes:  # Notion
        return "checkbox-on" in classes
    if element.tag == "li" and parent is not None and "inline-task-list" in parent.get("class", ""):  # Confluence
        return "checked" in classes
    state = element.get("aria-checked") or element.get("data-checked")
    return None if state is None else state == "true"


def _write_box(element: Element, *, is_ticked: bool, is_alone: bool) -> None:
    """An item can have both a state of its own and a checkbox, and gets one box."""
    item = next(element.iterancestors("li"), None)
    if is_alone:
        _write(element, TICK if is_ticked else CROSS)
    elif not is_ticked and (element.tag == "li" or item is None or not (item.text or "").startswith(UNTICKED)):
        _write(element, UNTICKED)


def _write(element: Element, sign: str) -> None:
    if element.tag in ("li", "td") or (sign == UNTICKED and _text(element)):
        element.text = sign + (element.text or "")
    else:
        element.tag, element.text = "span", sign
        del element[:]


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def _before(element: Element) -> str:
    previous, parent = element.getprevious(), element.getparent()
    if element.tag in ("li", "td", "div") or parent is None:
        return ""
    return (parent.text if previous is None else previous.tail) or ""
