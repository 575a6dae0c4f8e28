"""Finds the addresses behind a piece's links, where a link is all that it gives."""

import re
from collections.abc import Iterator

from riverbank.read.reader import Reader
from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.pieces import Piece
from riverbank.text.stems import STOP_WORDS, plain_words, stems
from riverbank.text.words.questions import ASKS_FOR_A_LINK, SIGNPOSTS

# As Markdown, reStructuredText, HTML and AsciiDoc write a link. Other formats are stored as Markdown.
_LINKS = [
    re.compile(pattern)
    for pattern in (
        r"(?<!!)\[(?P<text>[^\[\]]+)\]\(\s*<?(?P<address>(?:[^\s()<>]|\([^\s()]*\))+)",
        r"(?<![!\]])\[(?P<text>[^\[\]]+)\](?:\[(?P<label>[^\[\]]*)\])?(?![(:\[])",
        r"`(?P<text>[^`<>]+)<(?P<address>[^\s<>`]+)>`__?",
        r"`(?P<text>(?P<target>[^`<>]+))`_(?!\w)",
        r"<a\s[^<>]*?href=[\"'](?P<address>[^\s\"'<>]+)[^<>]*>(?P<text>[^<>]+)",
        r"(?:\blink:|\b(?=https?://))(?P<address>[^\s\[\]()]+)\[(?P<text>[^\[\]]+)\]",
    )
]
_MAY_HAVE_A_LINK = re.compile(r"[\[<]|`_")
_RUNS_CODE = re.compile(r"(?:javascript|vbscript|data):|#", re.IGNORECASE)
_MOST_ADDRESSES, _LONGEST_ADDRESS, _LONGEST_PIECE = 2, 500, 2000
# A signpost may have so many words of its own, besides those of its link and of the question.
_OWN_WORDS = 2


def addresses_in(reader: Reader, question: Question, piece: Piece) -> list[str]:
    origin = piece.hit.row.char_start
    written = piece.hit.row.text[max(0, piece.start - origin) : piece.end - origin][:_LONGEST_PIECE]
    if piece.is_code or not _MAY_HAVE_A_LINK.search(written):
        return []
    links = [found.groupdict() for pattern in _LINKS for found in pattern.finditer(written)]
    linked = {word for link in links for word in plain_words(link["text"])}
    own = set(stems(" ".join(set(plain_words(piece.text)) - linked - SIGNPOSTS - STOP_WORDS)))
    if len(own - question.weights.keys()) > _OWN_WORDS and not re.search(ASKS_FOR_A_LINK, question.text.lower()):
        return []
    links.sort(key=lambda link: -question.weight(set(stems(link["text"]))))
    found = (address for link in links for address in _address_of(reader, piece, link))
    kept = (own for own in found if own not in piece.text and len(own) < _LONGEST_ADDRESS and not _RUNS_CODE.match(own))
    return list(dict.fromkeys(kept))[:_MOST_ADDRESSES]


def _address_of(reader: Reader, piece: Piece, link: dict[str, str | None]) -> Iterator[str]:
    """A link by reference is defined elsewhere on its page."""
    if address := link.get("address"):
        yield address
    elif target := link.get("target"):
        yield from _defined(reader, piece, f".. _{target}:")
    elif (label := link.get("label") or link["text"]) and f"[{label}]" not in piece.text:
        yield from _defined(reader, piece, f"[{label}]:")


def _defined(reader: Reader, piece: Piece, definition: str) -> Iterator[str]:
    """The definition may stand in a section that a boundary withholds, unless each guards only whole sources."""
    if any(boundary.refuse and not boundary.source for boundary, _ in reader.pool.boundaries):
        return iter(())
    source, definition = piece.hit.row.source, " ".join(definition.split())
    return filter(None, reader.session.search.link_address(source=source, definition=definition))
