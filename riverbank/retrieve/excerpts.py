"""Picks the sentences of a long fragment that are most relevant to a question."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from riverbank.text.tokens import sentence_spans

_BLOCK_BREAK = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*|]|\d+[.)] ))")
_NUMBERING = re.compile(r"\s*\d+[.)] ")
_HEADING = re.compile(r"\A\s*#{1,6} .*\n+")
GAP = " … "


class Excerpts:
    def __init__(self, text: str, weights: Mapping[str, float], bridges: Collection[str]) -> None:
        """`weights` maps word prefixes to term weights. `bridges` are names that the excerpt should show."""
        self.whole = _HEADING.sub("", text).strip()
        self._weights, self._bridges = weights, bridges
        self._pieces: list[tuple[float, int, int]] = []

    def within(self, size: int) -> str:
        """Returns the best sentences that fit in `size` characters, in their original order."""
        if len(self.whole) <= size:
            return self.whole
        chosen: list[tuple[int, int]] = []
        room = size
        for _, start, end in self._ranked():
            if end - start <= room:
                chosen.append((start, end))
                room -= end - start + len(GAP)
            elif not chosen:
                return GAP.lstrip() * bool(start) + cut(self.whole[start:end].strip(), size)
        parts, last = list[str](), 0
        for start, end in sorted(chosen):
            if start > last:
                parts = ["".join(parts).rstrip(), GAP]
            parts.append(self.whole[start:end])
            last = end
        return "".join(parts).strip() + GAP.rstrip() * (last < len(self.whole))

    def _ranked(self) -> list[tuple[float, int, int]]:
        if not self._pieces:
            top = max(self._weights.values(), default=1) or 1
            starts = [*_sentence_starts(self.whole), len(self.whole)]
            for at, (start, end) in enumerate(pairwise(starts)):
                piece, lower = self.whole[start:end], self.whole[start:end].lower()
                worth = sum(weight for one, weight in self._weights.items() if one in lower) / top
                worth += any(name in piece for name in self._bridges) + 0.5 / (1 + at)
                self._pieces += [(-worth, start, end)] * bool(piece.strip())
            self._pieces.sort()
        return self._pieces


def _sentence_starts(text: str) -> Iterator[int]:
    """An item's number stays with its first sentence."""
    for start, end in pairwise([0, *(found.end() for found in _BLOCK_BREAK.finditer(text)), len(text)]):
        body = number.end() if (number := _NUMBERING.match(text, start)) else start
        yield start
        yield from (body + span.start for span in sentence_spans(text[body:end])[1:])


def cut(text: str, longest: int) -> str:
    """Truncates at a nearby space if there is one, so that a number is not cut into a different number."""
    if len(text) <= longest:
        return text
    kept = text[: max(1, longest - 1)]
    whole_words = kept.rpartition(" ")[0]
    return (whole_words if 2 * len(whole_words) > longest else kept).rstrip() + "…"
