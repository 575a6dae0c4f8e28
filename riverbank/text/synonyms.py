"""Relates stems to one another for search: those of like meaning, and those that say nothing of a topic."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from riverbank.text.stems import Word, joined, stem
from riverbank.text.words.comparison import LIGHT
from riverbank.text.words.everyday import EVERYDAY, UNSAID
from riverbank.text.words.grammar import FUNCTION_WORDS
from riverbank.text.words.thesaurus import RELATED

# An adverb has the stem of a word that may matter: "securely" that of "security".
WEAK = frozenset(stem(one) for one in LIGHT | FUNCTION_WORDS if not one.endswith("ly") or one == "only")
_GROUPS = [{joined(word.split("-")) for word in group} for group in RELATED]
_LONGEST_PHRASE = 3


@lru_cache(maxsize=10_000)
def related_stems(own: str) -> set[str]:
    return {one for group in _GROUPS if own in group for one in group} - {own}


@cache
def _formal_words() -> dict[tuple[str, ...], list[str]]:
    table: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for line in EVERYDAY.strip().splitlines():
        everyday, formal = line.split(">")
        for phrase in everyday.split():
            table[tuple(stem(part) for part in phrase.split("-") if part not in UNSAID)] += formal.split()
    return dict(table)


def as_documents_say(words: Sequence[Word]) -> Iterator[tuple[tuple[str, ...], set[str]]]:
    """Yields the stems of each everyday word or phrase, with those that a document may have for it."""
    said = tuple(word.stem for word in words if word.plain not in UNSAID)
    for start in range(len(said)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(said)) + 1):
            if formal := _formal_words().get(said[start:end]):
                yield said[start:end], set(map(stem, formal))
