"""Recognises a question that is not in English, and gives the other forms of its words."""

from collections.abc import Sequence
from itertools import pairwise

import Stemmer

from riverbank.text.stems import Word, stem
from riverbank.text.words.grammar import FUNCTION_WORDS
from riverbank.text.words.languages import ALSO_ENGLISH, ARTICLES, LANGUAGES, SPANISH, Language

# A shorter stem with an ending is too often another word.
_SHORTEST_STEM = 3


def language_of(text: str, words: Sequence[Word]) -> Language | None:
    """None for English, and wherever there is doubt. A capital after the first word may be a name's or a title's."""
    if text.lstrip().startswith("¿"):
        return SPANISH
    said = [word for at, word in enumerate(words) if word.text.islower() or (not at and word.text.istitle())]
    best = max(LANGUAGES, key=lambda language: sum(word.plain in language.function_words for word in said))
    own = [word for word in said if word.plain in best.function_words]
    english = sum(word.plain in FUNCTION_WORDS and word not in own for word in said)
    telling = sum(word.plain not in ALSO_ENGLISH or (len(word.text) > 1 and not word.text.isascii()) for word in own)
    # "Was kostet der Tarif?" has only words that English has too, but no name has an article in such a place.
    telling += bool(own and own[0] is words[0]) and any(
        before.text.islower() and before not in own and word.plain in ARTICLES and word in own
        for before, word in pairwise(words)
    )
    return best if telling > english else None


def inflections(written: str, language: Language) -> set[str]:
    """The index terms that the word's other forms would have. Most are of no real word, and no text has those."""
    base = Stemmer.Stemmer(language.name, 0).stemWord(written.lower())
    return {stem(base + ending) for ending in ("", *language.endings)} if len(base) >= _SHORTEST_STEM else set()
