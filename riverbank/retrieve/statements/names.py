"""Checks that a piece is about the very things that a question or a claim names."""

import re
from functools import lru_cache, reduce
from itertools import pairwise
from operator import or_

from riverbank.retrieve.question import Question
from riverbank.retrieve.statements.overlap import Mask, Overlap, scope_text
from riverbank.retrieve.statements.pieces import Piece
from riverbank.text.stems import stems

_TOKEN = re.compile(r"(?:(?<![\w.])[.#])?\w+(?:[.-]\w+)*[+#]*")
_IS_EXACT = re.compile(r"^[.#][^\W\d]|[^\W\d].*\d|\d\.\d|[+#]$")
# A name in this share of the fragments is the company or the product, which most sentences call "we" or leave out.
_EVERYWHERE, _FEWEST = 0.08, 4


@lru_cache(maxsize=20_000)
def _tokens(text: str) -> frozenset[str]:
    """Each token as written, but for case and hyphens, and also joined to a number after it."""
    found = [one.lower() for one in _TOKEN.findall(text)]
    numbered = (one + other for one, other in pairwise(found) if other[0].isdigit())
    parts = (part for one in found if "-" in one for part in one.split("-"))
    return frozenset(re.sub(r"[-_]|^v(?=\d)", "", one) for one in (*found, *numbered, *parts))


class Names:
    def __init__(self, question: Question, overlap: Overlap) -> None:
        self._overlap = overlap
        common = max(_FEWEST, _EVERYWHERE * question.fragments)
        named = [question.stems(one.place).intersection(question.weights) for one in question.proper_names]
        self._names = [overlap.mask_of(one) for one in named if any(question.counts[part] < common for part in one)]
        self._named = overlap.mask_of(set().union(*named))
        self.everywhere = self._named & ~reduce(or_, self._names, 0)
        self._exact = {
            re.sub(r"[-_]|^v(?=\d)", "", one.lower()): overlap.mask_of(stems(one))
            for one in _TOKEN.findall(question.text)
            if _IS_EXACT.search(one)
        }

    def are_all_that_match(self, piece: Piece) -> bool:
        """Whether the question asks something about its names, and the piece has no word of that."""
        asked = self._overlap.strong & ~self._named
        said = " ".join((scope_text(piece), piece.text, piece.antecedent.text if piece.antecedent else ""))
        return bool(self._named and asked) and not asked & self._overlap.with_synonyms(said)

    def lacks_a_symbol(self, text: str) -> bool:
        return not self._exact.keys() <= _tokens(text)

    def missing_from(self, piece: Piece) -> Mask:
        """The stems of each name that the piece lacks a part of. `S24+` is not `S24`, nor is 3.1 the same as 3.12."""
        said = self._overlap.in_place(piece).exact
        missing = 0
        for name in self._names:
            missing |= name if name & ~said else 0
        if self._exact:
            before = piece.antecedent
            tokens = _tokens(piece.text) | _tokens(scope_text(piece)) | _tokens(before.text if before else "")
            for token, mask in self._exact.items():
                missing |= 0 if token in tokens else reduce(or_, (one for one in self._names if one & mask), mask)
        return missing
