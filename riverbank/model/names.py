"""Normalises written names into keys, so that different spellings of one name match."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.terms import digest
from riverbank.model.words.names import CASED_LEGAL_FORMS, LEGAL_FORMS

# Prefixes for a stem or qualifier that no written name can equal, since `fold` removes control characters.
LOCAL = "\x01"
DOCUMENT = "\x02"
IRI = "\x03"

_LONGEST_STEM = 200
_PUNCTUATION = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "–": "-", "—": "-"})
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
_POSSESSIVE = re.compile(r"'s$|(?<=s)'$")
_ABBREVIATING_DOT = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)|(?<=[^\W\d])\.(?= |,|$)")
_SERIAL = re.compile(r"([A-Z]{2,5})[ #-]{0,2}0*(\d+)")


class Key(NamedTuple):
    """Names with one stem may be one entity. The qualifier, a legal form or a document, tells them apart."""

    stem: str
    qualifier: str = ""


def _remembered(function: Callable[[str], str]) -> Callable[[str], str]:
    """Caches results for short strings only: names recur, but a long text is seen once."""
    cached = lru_cache(maxsize=20_000)(function)
    return lambda text: cached(text) if len(text) < _LONGEST_STEM else function(text)


@_remembered
def tidy(written: str) -> str:
    """A name as it is shown: on one line, with composed accents."""
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", written)).split())
    return re.sub(r"(?<=\w)- (?=\w)", "-", text) if "- " in text else text


@_remembered
def fold(written: str) -> str:
    """A name without the differences that never matter: case, spacing, kinds of quote, dots of abbreviation."""
    text = tidy(unicodedata.normalize("NFKC", written)).translate(_PUNCTUATION)
    if serial := _SERIAL.fullmatch(text):
        return f"{serial[1].lower()} {serial[2]}"
    return _ABBREVIATING_DOT.sub("", text.casefold()).replace(" & ", " and ")


def legal_form(word: str) -> str | None:
    bare = word.replace(".", "").rstrip(",")
    form = bare.lower()
    if form in CASED_LEGAL_FORMS and bare not in CASED_LEGAL_FORMS[form]:
        return None
    return LEGAL_FORMS.get(form)


@lru_cache(maxsize=65536)
def name_key(written: str) -> Key:
    words = _POSSESSIVE.sub("", tidy(written).translate(_PUNCTUATION)).split()
    forms: list[str] = []
    while len(words) > 1 and words[-2] not in ("&", "and") and (form := legal_form(words[-1])):
        forms.insert(0, form)
        words.pop()
    return Key(bounded(fold(" ".join(words).rstrip(","))), " ".join(forms))


def bounded(stem: str) -> str:
    """Shortens a long stem to fit in an index, adding a digest to keep it unique."""
    return stem if len(stem) <= _LONGEST_STEM else f"{stem[: _LONGEST_STEM - 33]} {digest(stem)}"


def is_acronym_of(short: str, full: str) -> bool:
    """Whether `short` is made of the initials of `full`, which may leave out its small words."""
    letters = re.sub(r"[\W_]", "", short)
    if len(letters) < 2 or sum(letter.isupper() for letter in letters) < 2:
        return False
    pattern = ""
    for word in re.findall(r"[^\W_]+", full):
        inner = "".join(f"{re.escape(letter)}?" for letter in word[1:] if letter.isupper())
        optional = "?" if word.islower() or legal_form(word) else ""
        pattern += f"{re.escape(word[0])}{optional}{inner}"
    return re.fullmatch(pattern, letters, re.IGNORECASE) is not None
