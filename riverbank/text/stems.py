"""Normalises text to stems for search, removing case, accents and endings."""

import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import Stemmer

from riverbank.text.tokens import UNSPACED
from riverbank.text.words import grammar
from riverbank.text.words.verbs import IRREGULAR

# The index holds stems, so a source is recorded again when the stemmer or this module's rules change.
VERSION = f"{Stemmer.version()}, rules 3"
STOP_WORDS = (
    grammar.AUXILIARIES
    | grammar.ARTICLES
    | grammar.POSSESSIVES
    | grammar.SUBJECT_PRONOUNS
    | grammar.RELATIVES
    | grammar.QUESTION_WORDS
    | grammar.word_set("s me us him them this that these those when and or if of in on at to for by with from as about")
)

# In capitals these are names, such as the WHO and IT, and no stop words.
ACRONYMS = frozenset(word.upper() for word in grammar.PRONOUNS | {"who"} if 1 < len(word) < 4 and word != "you")

_THAI_TO_KHMER = "\\u0e01-\\u0eff\\u1000-\\u1049\\u1780-\\u17d3"
# Chinese and Japanese put no spaces between words, so each character counts as a word. ASCII is the quickest to test.
_WORD = re.compile(
    rf"(?:[a-zA-Z0-9]++|[^\W_{UNSPACED}]++|[\u0300-\u036f\u0900-\u0dff\u00ad{_THAI_TO_KHMER}])++(?:\+\+|#(?!\w))?+"
    rf"|[{UNSPACED}]"
)
# Thai, Lao, Burmese and Khmer run words together, and Korean attaches its particles. They are indexed as bigrams.
_RUN_TOGETHER = re.compile(rf"([{_THAI_TO_KHMER}\uac00-\ud7a3]+)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_COMPOUND = re.compile(r"\b(?:[^\W\d_]++[-_][^\W_]+|[A-Z]{2,} \d+)\b")
_JOINT = re.compile(r"[-_\d]")
_UNACCENTED = {
    **dict.fromkeys((*range(0x300, 0x370), 0xAD)),
    **str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}),
}
# How these letters are written where a keyboard lacks them.
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_BASE_FORMS = {form: forms[0] for forms in IRREGULAR for form in forms} | {
    **{"born": "birth", "death": "die", "children": "child", "wives": "wife", "marriage": "marry"},
    **{"diagnosis": "diagnose", "decision": "decide", "burial": "bury"},
}
_TITLE_WEIGHT, _MOST_REPEATS = 2, 100
_STEMMER, _STEMMING = Stemmer.Stemmer("english", 0), threading.Lock()


class Word(NamedTuple):
    text: str
    start: int
    end: int
    plain: str
    stem: str


@lru_cache(maxsize=200_000)
def _forms(written: str) -> tuple[str, str]:
    plain = written.casefold()
    if not plain.isascii():
        plain = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", plain).translate(_UNACCENTED))
    if plain.isdecimal():
        return (plain.lstrip("0") or "0",) * 2
    with _STEMMING:  # the stemmer is not thread-safe
        return plain, _STEMMER.stemWord(_BASE_FORMS.get(plain, plain))


def stem(written: str) -> str:
    return _forms(written)[1]


def words(text: str) -> list[Word]:
    return [Word(found[0], *found.span(), *_forms(found[0])) for found in _WORD.finditer(text)]


def plain_words(text: str) -> list[str]:
    return [_forms(written)[0] for written in _WORD.findall(text)]


@lru_cache(maxsize=200_000)
def stems_of(written: str) -> tuple[str, ...]:
    """The word's stems, or () for a stop word. "DiskFull" gives its own stem and those of "disk" and "full"."""
    if written in ACRONYMS:
        return (written,)
    if not written.isascii() and _RUN_TOGETHER.search(plain := _forms(written)[0]):
        return tuple(dict.fromkeys(_bigrams(plain)))
    parts = dict.fromkeys((written, *_HUMP.split(written)))
    return tuple([found for plain, found in map(_forms, parts) if plain not in STOP_WORDS])


def _bigrams(plain: str) -> Iterator[str]:
    """Yields the pairs of letters, and the stems of any parts that are in another script."""
    for at, part in enumerate(_RUN_TOGETHER.split(plain)):
        yield from (part[start : start + 2] for start in range(max(1, len(part) - 1))) if at % 2 else stems(part)


def stems(text: str) -> Iterator[str]:
    return chain.from_iterable(map(stems_of, _WORD.findall(text)))


def joined(parts: Iterable[str]) -> str:
    return stem("".join(parts))


def transliterations(text: str) -> Iterator[str]:
    """The stem of each word that has an umlaut, as it is spelled without one: "Größe" gives that of "Groesse"."""
    for written in () if text.isascii() else _WORD.findall(unicodedata.normalize("NFC", text).lower()):
        if (spelled := written.translate(_DIGRAPHS)) != written:
            yield stem(spelled)


def index_terms(text: str) -> list[str]:
    """The stems in order, and each compound as one word, so that "sev1" finds "SEV-1", and the transliterations."""
    compounds = _COMPOUND.findall(text) if _JOINT.search(text) else ()
    return [*stems(text), *map(joined, map(plain_words, compounds)), *transliterations(text)]


@lru_cache(maxsize=20_000)
def terms_of_text(text: str) -> frozenset[str]:
    return frozenset(index_terms(text))


@lru_cache(maxsize=50_000)
def word_id(word: str) -> int:
    """A signed 32-bit hash. It is never 0, which is reserved for the count of all fragments."""
    return zlib.crc32(word.encode(errors="replace")) - 2**31 or 1


def word_counts(title: str, text: str) -> dict[int, int]:
    counts = Counter(index_terms(text))
    counts.update(dict.fromkeys(index_terms(title), _TITLE_WEIGHT))
    return {word_id(word): min(count, _MOST_REPEATS) for word, count in counts.items()}
