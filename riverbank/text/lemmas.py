"""A small rule-based lemmatizer, enough to match "owns", "owned" and "owning" as one verb."""

import re
from collections.abc import Iterable
from functools import lru_cache

from riverbank.text.words.verbs import COMMON, IRREGULAR

_PLAIN = {form: forms[0] for forms in IRREGULAR for form in forms}
_PASTS = {form for forms in IRREGULAR for form in forms[1:]}
_PARTICIPLES = {forms[2] for forms in IRREGULAR}


@lru_cache(maxsize=65536)
def lemma(word: str) -> str:
    """The form shared by a word's inflections. It need not be a real word."""
    prefix, hyphen, word = word.rpartition("-")
    word = _PLAIN.get(word, word)
    if len(word) > 4 and word.endswith(("ies", "ied")):
        word = word[:-3] + "y"
    elif is_present_participle(word):
        word = word[:-3]
    elif word.endswith("ed") and is_past(word):
        word = word[:-2]
    elif ends_in_s(word):
        word = word[:-1]
    return prefix + hyphen + re.sub(r"(?<=([b-df-hj-np-tv-z]))\1$", "", word.rstrip("e") or word)


def lemmas(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(lemma, words))


@lru_cache(maxsize=65536)
def ends_in_s(word: str) -> bool:
    return len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is"))


@lru_cache(maxsize=65536)
def is_past(word: str) -> bool:
    """A past tense or a past participle."""
    regular = len(word) > 3 and word.endswith("ed") and (not word.endswith("eed") or word == "agreed")
    return regular or word.rpartition("-")[2] in _PASTS


def is_participle(word: str) -> bool:
    last = word.rpartition("-")[2]
    return last in _PARTICIPLES or (last not in _PASTS and is_past(word))


@lru_cache(maxsize=65536)
def is_present_participle(word: str) -> bool:
    return word.endswith("ing") and re.search("[aeiouy]", word[:-3]) is not None


_COMMON = lemmas(COMMON)


def is_verb(word: str) -> bool:
    """Whether the word is a form of a verb that we know. Many are nouns as well."""
    return lemma(word) in _COMMON
