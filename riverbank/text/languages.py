"""Recognises a question that is not in English, and gives the other forms of its words."""

from collections.abc import Sequence

import Stemmer

from riverbank.text.stems import Word, stem
from riverbank.text.words.grammar import FUNCTION_WORDS
from riverbank.text.words.languages import ALSO_ENGLISH, LANGUAGES, SPANISH, Language

# One function word may be a name, as in "Mia's desk".
_FEWEST_WORDS = 2
# A shorter stem with an ending is too often another word.
_SHORTEST_STEM = 3


def language_of(text: str, words: Sequence[Word]) -> Language | None:
    """None for English, and wherever there is doubt. A capital after the first word may be a name's or a title's."""
    if text.lstrip().startswith("¿"):
        return SPANISH
    said = [word.plain for at, word in enumerate(words) if word.text.islower() or (not at and word.text.istitle())]

    def own(language: Language) -> list[str]:
        return [word for word in said if word in language.function_words]

    best = max(LANGUAGES, key=lambda language: len(own(language)))
    english = sum(word in FUNCTION_WORDS and word not in best.function_words for word in said)
    telling = sum(word not in ALSO_ENGLISH for word in own(best))
    return best if telling > english and len(own(best)) >= _FEWEST_WORDS else None


def inflections(written: str, language: Language) -> set[str]:
    """The index terms that the word's other forms would have. Most are of no real word, and no text has those."""
    base = Stemmer.Stemmer(language.name, 0).stemWord(written.lower())
    return {stem(base + ending) for ending in ("", *language.endings)} if len(base) >= _SHORTEST_STEM else set()
