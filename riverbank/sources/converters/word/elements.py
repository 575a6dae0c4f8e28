"""Reads the elements of WordprocessingML, and accepts tracked changes."""

from collections.abc import Iterator

from lxml import etree

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
NOT_TEXT = {"pPr", "rPr", "sdtPr", "txbxContent", "instrText"}
_IN_EQUATIONS = {"den": "/", "sup": "^", "rad": "√"}
_DELETED = (f"{W}del", f"{W}moveFrom")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def value(element: Element | None, path: str) -> str | None:
    """Returns the `val` attribute at `path`. An element without one is a flag that is on, and gives "true"."""
    found = None if element is None else element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(W + "val", "true")


def in_equation(name: str, inner: str) -> str:
    """Writes the text of an equation's element on one line, with the sign that its layout stands for."""
    return _IN_EQUATIONS.get(name, "") + (f"({inner})" if name in ("num", "den") and not inner.isalnum() else inner)


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def children(parent: Element, *names: str) -> Iterator[Element]:
    """Yields the children with these names, looking inside content controls and tracked insertions."""
    for child in parent:
        if name_of(child) in names:
            yield child
        elif name_of(child) not in NOT_TEXT:
            yield from children(child, *names)


def as_shown(root: Element) -> Element:
    """Removes deletions and placeholders."""
    for control in root.iter(f"{W}sdt"):
        for text in control.iter(f"{W}t") if is_on(value(control, "sdtPr/showingPlcHdr")) else ():
            text.text = ""
    joining = []
    for element in list(root.iter(*_DELETED)):
        above = list(element.iterancestors())
        kinds = [name_of(one) for one in above[:3]]
        joining += above[2:3] * (kinds == ["rPr", "pPr", "p"])
        _remove(above[1] if kinds[:2] == ["trPr", "tr"] else element)
    for paragraph in reversed(joining):  # its mark is deleted, so its text starts the next paragraph
        following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
        if following is not None and name_of(following) == "p":
            start = int(following.find(f"{W}pPr") is not None)
            for offset, child in enumerate([one for one in paragraph if name_of(one) != "pPr"]):
                following.insert(start + offset, child)
            _remove(paragraph)
    return root


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
