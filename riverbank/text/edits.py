"""Pairs the statements that an edit removed with the ones that it made of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# The minimum word similarity for an edit: when the scope is the same, and when it has changed.
_KEPT, _KEPT_IF_MOVED = 0.5, 0.75
_MOST_TRIED, _COMMONEST_WORD = 5, 200


class Wording(NamedTuple):
    text: str
    scope: str
    sources: Collection[int]


def pair_edits(removed: Sequence[Wording], added: Sequence[Wording]) -> dict[int, int]:
    """Maps indexes of `removed` to indexes of `added`. It pairs only within a source, the most similar first."""
    having: dict[tuple[int, str], list[int]] = defaultdict(list)
    for at, new in enumerate(added):
        for key in _keys(new):
            having[key].append(at)
    ranked = []
    for before, old in enumerate(removed):
        shared = Counter(at for key in _keys(old) if len(having[key]) <= _COMMONEST_WORD for at in having[key])
        for after in sorted(shared, key=lambda at: (-shared[at], added[at].scope != old.scope, at))[:_MOST_TRIED]:
            kept, is_moved = word_matcher(old.text, added[after].text).ratio(), old.scope != added[after].scope
            if kept >= (_KEPT_IF_MOVED if is_moved else _KEPT):
                ranked.append((is_moved, -kept, before, after))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for *_, before, after in sorted(ranked):
        if before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    return pairs


def _keys(wording: Wording) -> Iterator[tuple[int, str]]:
    return ((source, word) for source in wording.sources for word in set(wording.text.split()))


def word_matcher(old: str, new: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, old.rstrip(".").split(), new.rstrip(".").split(), autojunk=False)
