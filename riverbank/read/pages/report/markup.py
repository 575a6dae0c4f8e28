"""Builds HTML as a tree of elements, in which a string can only be text."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

Content = Element | str | Iterable["Content"] | None
# These would turn the rest of a line around, or can't be encoded or shown.
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tag(name: str, /, *content: Content, **attributes: object) -> Element:
    """The name may have classes, as in `p.quiet`. An underscore in an attribute's name stands for a hyphen."""
    name, *classes = name.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), _showable(str(value)))
    for part in _flattened(content):
        if isinstance(part, Element):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + _showable(part)
        else:
            element.text = (element.text or "") + _showable(part)
    return element


def table(head: Iterable[str], rows: Iterable[Iterable[Content]], kind: str) -> Element:
    return tag(
        f"table.{kind}",
        tag("thead", tag("tr", (tag("th", name, scope="col") for name in head))),
        tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows)),
    )


def _flattened(content: Content) -> Iterator[Element | str]:
    if isinstance(content, Element | str):
        yield content
    elif content is not None:
        for part in content:
            yield from _flattened(part)


def _showable(text: str) -> str:
    return _UNSHOWABLE.sub("\ufffd", text)
