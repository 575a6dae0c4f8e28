"""Converts line numbers to offsets, and builds texts that keep their positions in the source."""

import re

from riverbank.model.document import Mark, Span, Text

# Variants of the space and the hyphen. Each is replaced by one character, so that offsets stay valid.
_LOOKALIKES = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000\t", " ") | {"‑": "-", "‐": "-"})
# An escape sequence can produce characters that can't be stored: NUL and lone surrogates.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def start(self, line: int) -> int:
        return self.starts[line] if line < len(self.starts) else len(self.text)

    def span(self, first: int, stop: int) -> Span:
        """The lines from `first` up to `stop`, less the white space around them."""
        start, end = self.start(first), self.start(stop)
        piece = self.text[start:end]
        start += len(piece) - len(piece.lstrip())
        return Span(start, start + len(piece.strip()))


def text_at(written: str, offset: int) -> Text:
    """Makes a Text from a string with no markup, such as a cell or a value."""
    plain = written.strip()
    if not (plain.isascii() and plain.isprintable()):
        plain = _UNSTORABLE.sub("\ufffd", plain.translate(_LOOKALIKES))
    return Text(plain, ((0, offset),))


class TextBuilder:
    def __init__(self) -> None:
        self.length = 0
        self.marks: list[Mark] = []
        self._pieces: list[str] = []
        self._anchors: list[tuple[int, int]] = []

    def add(self, piece: str, offset: int) -> None:
        if not self._anchors or offset - self._anchors[-1][1] != self.length - self._anchors[-1][0]:
            self._anchors.append((self.length, offset))
        self._pieces.append(piece)
        self.length += len(piece)

    def build(self) -> Text:
        plain = "".join(self._pieces)
        anchors = tuple(self._anchors) or ((0, 0),)
        return Text(plain.translate(_LOOKALIKES), anchors, tuple(self.marks)).cut(0)
