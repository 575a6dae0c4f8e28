"""Maps a character offset in a source to its line, page and paragraph."""

import re
from bisect import bisect_right

from riverbank.sources.formats import format_for
from riverbank.store.term_ids import hash_id

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|^(?:#+ .*|---|===+)\n", re.MULTILINE)


class Places:
    def __init__(self, path: str, text: str) -> None:
        self.text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._page_starts = [0, *(found.end() for found in re.finditer("\f", text))]
        self._is_paged = len(self._page_starts) > 1 or format_for(path).is_paged
        self._paragraph_starts = [0, *(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)]
        self._paragraphs: dict[int, int] = {}

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def page(self, offset: int) -> int | None:
        return bisect_right(self._page_starts, offset) if self._is_paged else None

    def paragraph(self, offset: int) -> int:
        """Hashes the paragraph at the offset. Copies get the same hash, whatever their wrapping or markup."""
        number = bisect_right(self._paragraph_starts, offset)
        if number not in self._paragraphs:
            text = self.text[self._paragraph_starts[number - 1] : self._paragraph_starts[number]]
            self._paragraphs[number] = hash_id(*re.findall(r"[^\W_]+", text.casefold()))
        return self._paragraphs[number]
