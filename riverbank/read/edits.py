"""Detects edited statements by pairing each removed statement with a similar added one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from riverbank.read.reader import Reader, fact_id
from riverbank.results.knowledge import Fact
from riverbank.results.reports import StatementEdit
from riverbank.text.words.grammar import FUNCTION_WORDS

# The minimum word similarity for an edit: when the scope is the same, and when it has changed.
_KEPT, _KEPT_IF_MOVED = 0.5, 0.75
_MOST_TRIED, _COMMONEST_WORD = 5, 200


def find_edits(reader: Reader, removed: Sequence[Fact], added: Sequence[Fact]) -> list[StatementEdit]:
    """Pairs statements only within one source, taking the most similar pairs first."""
    if not (removed and added):
        return []
    sources: dict[int, set[int]] = defaultdict(set)
    for statement, source in reader.session.upkeep.sources_of_statements(ids=list(map(fact_id, (*removed, *added)))):
        sources[statement].add(source)

    def keys(one: Fact) -> Iterator[tuple[int, str]]:
        return ((source, word) for source in sources[fact_id(one)] for word in set(one.text.split()))

    having: dict[tuple[int, str], list[int]] = defaultdict(list)
    for at, new in enumerate(added):
        for key in keys(new):
            having[key].append(at)
    ranked = []
    for before, old in enumerate(removed):
        shared = Counter(at for key in keys(old) if len(having[key]) <= _COMMONEST_WORD for at in having[key])
        for after in sorted(shared, key=lambda at: (-shared[at], added[at].scope != old.scope, at))[:_MOST_TRIED]:
            kept, is_moved = _matcher(old.text, added[after].text).ratio(), old.scope != added[after].scope
            ranked += [(is_moved, -kept, before, after)] * (kept >= (_KEPT_IF_MOVED if is_moved else _KEPT))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for *_, before, after in sorted(ranked):
        if before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    return [
        StatementEdit(removed[old], added[new], _change(removed[old], added[new])) for old, new in sorted(pairs.items())
    ]


def _matcher(old: str, new: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, old.rstrip(".").split(), new.rstrip(".").split(), autojunk=False)


def _change(old: Fact, new: Fact) -> str:
    """Describes each span that differs. A number is shown with the word after it, which is usually its unit."""
    before, after = old.text.rstrip(".").split(), new.text.rstrip(".").split()
    parts = []
    for tag, a, b, c, d in _matcher(old.text, new.text).get_opcodes():
        if tag != "equal":
            unit = next(iter(after[d:]), "").rstrip(",;:") if d > c and after[d - 1][-1].isdigit() else ""
            unit = f" {unit}" if unit.isalpha() and unit not in FUNCTION_WORDS else ""
            parts.append(f"{' '.join(before[a:b]) or '∅'} → {' '.join(after[c:d]) or '∅'}{unit}")
    return "; ".join(parts) or (f"moved from {old.scope or 'the top'}" if old.scope != new.scope else "the same words")
