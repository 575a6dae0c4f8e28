"""Relates stems to one another for search: those of like meaning, and those that say nothing of a topic."""

from functools import lru_cache

from riverbank.text.stems import joined, stem
from riverbank.text.words.comparison import LIGHT
from riverbank.text.words.grammar import FUNCTION_WORDS
from riverbank.text.words.thesaurus import RELATED

# An adverb has the stem of a word that may matter: "securely" that of "security".
WEAK = frozenset(stem(one) for one in LIGHT | FUNCTION_WORDS if not one.endswith("ly") or one == "only")
_GROUPS = [{joined(word.split("-")) for word in group} for group in RELATED]


@lru_cache(maxsize=10_000)
def related_stems(own: str) -> set[str]:
    return {one for group in _GROUPS if own in group for one in group} - {own}
