"""Recognises edited copies of a text from hashes of its sentences, so that the text itself need not be kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

_HASH_BYTES = 8
# A text is taken for an original if it has more than this share of its sentences. While the original is still in its
# place, only a near copy counts, as anything less may just share its template.
RENAMED, NEAR_COPY = 0.5, 0.8
# A line of prose that goes on in the next is joined to it, so that wrapping makes little difference.
_WRAPPED = re.compile(r"^((?:[^\s|]+ +){4,}[^\s|]+) *\n *(?=[a-z])", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?。！？](?:\s|$)|[\n{}]")
_WORD = re.compile(r"[^\W_]+")
# Anything shorter, such as "See also", is in many texts by chance. A row with a figure in it is not.
_FEWEST_LETTERS, _FEWEST_WITH_A_FIGURE = 12, 6


def fingerprint(text: str) -> bytes:
    """A hash of all the words, then one of each sentence or row. Case, spacing and punctuation make no difference."""
    parts = _SENTENCE_END.split(_WRAPPED.sub(r"\1 ", text).casefold())
    sentences = ["".join(_WORD.findall(part)) for part in parts]
    if not any(sentences):
        return b""
    telling = (own for own in sentences if len(own) >= (_FEWEST_LETTERS if own.isalpha() else _FEWEST_WITH_A_FIGURE))
    return b"".join((_hash(f" {''.join(sentences)}"), *sorted(set(map(_hash, telling)))))


def _hash(letters: str) -> bytes:
    return blake2b(letters.encode(), digest_size=_HASH_BYTES).digest()


def _hashes(packed: bytes) -> list[bytes]:
    return [packed[start : start + _HASH_BYTES] for start in range(0, len(packed), _HASH_BYTES)]


class Likeness(NamedTuple):
    """How many of an original's sentences a text has, and what share those are of the original's and of its own."""

    original: str
    sentences: int
    of_original: float
    of_text: float


class Originals:
    """Some fingerprints by their texts' digests. What the `others` have too is boilerplate, and proves no copying."""

    def __init__(self, fingerprints: Mapping[str, bytes], others: Callable[[], Iterable[bytes]]) -> None:
        self._others = others
        self._hashes = {original: _hashes(packed) for original, packed in fingerprints.items() if packed}
        self._having: dict[bytes, list[str]] = defaultdict(list)
        for original, hashes in self._hashes.items():
            for piece in hashes:
                self._having[piece].append(original)

    def __len__(self) -> int:
        return len(self._hashes)

    def __contains__(self, original: str) -> bool:
        return original in self._hashes

    @cached_property
    def _boilerplate(self) -> set[bytes]:
        return {piece for packed in self._others() for piece in _hashes(packed) if piece in self._having}

    def like(self, packed: bytes) -> Iterator[Likeness]:
        hashes = _hashes(packed)
        found = [piece for piece in hashes if piece in self._having and piece not in self._boilerplate]
        for original, shared in Counter(original for piece in found for original in self._having[piece]).items():
            whole, *sentences = self._hashes[original]
            if whole == found[0]:
                yield Likeness(original, len(sentences), 1, 1)
            else:
                own = sum(piece not in self._boilerplate for piece in sentences)
                yield Likeness(original, shared, shared / own, shared / (len(hashes) - 1))
