"""Closes the inline elements that a page leaves open, where a browser does. libxml2 would nest all that follows."""

import re

from riverbank.text.words.grammar import word_set

INLINE = word_set("font span b i u em strong small big nobr cite mark label abbr ins")
ITEMS = word_set("p li dt dd td th tr")
_BLOCKS = ITEMS | word_set("div ul ol dl table blockquote pre center hr h1 h2 h3 h4 h5 h6")
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][\w:-]*+)([^<>]*+)>",
    re.DOTALL | re.IGNORECASE,
)
_MAY_HIDE = re.compile(r"class|hidden|none|line-through", re.IGNORECASE)
# More elements of one name than this, within each other, have been left open.
_MOST_ALIKE = 3


def with_inline_closed(text: str) -> str:
    """An element that may hide what is in it is closed only where its paragraph or its item ends."""
    opened: list[tuple[str, bool]] = []
    block = ""

    def repaired(tag: re.Match[str]) -> str:
        nonlocal block
        name, closing = (tag[3] or "").lower(), list[str]()
        if name in INLINE:
            alike = [at for at, (other, _) in enumerate(opened) if other == name]
            if tag[2]:
                del opened[alike[-1] if alike else len(opened) :]
            elif len(alike) >= _MOST_ALIKE and not _MAY_HIDE.search(tag[4]) and not any(hides for _, hides in opened):
                closing = [other for other, _ in reversed(opened)]
                opened.clear()
            if not tag[2] and not tag[4].endswith("/"):
                opened.append((name, bool(_MAY_HIDE.search(tag[4]))))
                del opened[: -len(INLINE) * _MOST_ALIKE]
        elif name in _BLOCKS:
            ends_the_block = block == "p" or (block in ITEMS and name in ITEMS - {"p"})
            while opened and (ends_the_block or not opened[-1][1]):
                closing.append(opened.pop()[0])
            opened.clear()
            block = "" if tag[2] else name
        return "".join(f"</{other}>" for other in closing) + tag[0]

    return _TAG.sub(repaired, text)
