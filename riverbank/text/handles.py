"""Builds handles: normalised names by which a question or another text may refer to a fragment's subject.

A handle is a name's words joined together, so "DiskFull", "disk-full" and "Disk full" share one. Its strength says how
reliably it identifies the name: for "Augusta Ada Lovelace", "Ada Lovelace" is weaker than the full name.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from riverbank.model.document import Fragment, Paragraph
from riverbank.model.names import bounded
from riverbank.text.proper_names import find_names
from riverbank.text.stems import STOP_WORDS, plain_words
from riverbank.text.words import grammar, nouns

# From this strength up, a handle is the name itself, and not a guess at it.
EXACT = 0.85
OPENING, OTHER_NAME = 0.95, 0.8

_NUMBERING = re.compile(r"^\d+(?:\.\d+)*(?:[.):]|[-_](?=[^\W\d]))\s*")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_ORDINAL = re.compile(r"[ivx]{1,5}|\d+(?:st|nd|rd|th)")
_RANKS = nouns.HONORIFICS | grammar.word_set("sir dame saint st")
_SMALL = grammar.NAME_PARTICLES | _RANKS | grammar.word_set("the jr sr")
_NOT_A_START = grammar.FUNCTION_WORDS - grammar.ARTICLES
_MOST_WORDS, _MOST_GIVEN_NAMES, _OPENING_LENGTH = 20, 6, 400
_VERB = re.compile(r"(?<=[^\w'’])(?:is|are|was|were|has|had|means|refers|stands for)\b(?![^()]*\))")
_ALSO = re.compile(r"\b(?:as|or|called|named|born|aka|née|titled?)\b[^\w(]*|[(;:]\W*")
_END_OF_NAME = re.compile(r"\s*(?:[();\[]|,\s*[a-z]| or | and [a-z]| in [a-z]|, *\d|$)")


def handle(name: str) -> str:
    return bounded("".join(plain_words(name)))


@lru_cache(maxsize=8192)
def handles_of(name: str) -> dict[str, float]:
    """Maps the name's own handle, and those of its usual short forms, to their strengths."""
    found: dict[str, float] = {}
    for parts, strength in _forms(name):
        key = bounded("".join(parts))
        if len(key) > 1 and strength > found.get(key, 0):
            found[key] = strength
    return found


def _forms(name: str) -> Iterator[tuple[Iterable[str], float]]:
    yield plain_words(name), 1
    bare = _NUMBERING.sub("", _ASIDE.sub("", name))
    parts = plain_words(bare)
    if not 0 < len(parts) <= _MOST_WORDS:
        return
    yield parts, 0.9
    if len(parts) > 1 and parts[0] in grammar.ARTICLES:
        yield parts[1:], EXACT
    core = [part for part in parts if part not in _SMALL]
    if len(core) > 1:
        yield core, 0.75
        yield [part for part in core if not _ORDINAL.fullmatch(part)], 0.6 if len(core) > 2 else 0
    head = re.split(r",|:| [-–—] | of ", bare)[0]
    given = [part for part in plain_words(head) if part not in _SMALL]
    if head != bare:
        yield given, 0.6 if len(given) > 1 else 0.3
    is_personal = all(word[0].isupper() or word in _SMALL for word in re.findall(r"[^\W_]+", head))
    if is_personal and 1 < len(given) <= _MOST_GIVEN_NAMES:
        yield (given[0][:3], "~", given[-1]), 0.45  # "Alex Cox" and "Alexander Cox"
        yield from _shortened(given) if len(given) > 2 else ()


def _shortened(given: list[str]) -> Iterator[tuple[Iterable[str], float]]:
    """ "John Ronald Tolkien" is also "John R. Tolkien", "J. R. Tolkien", "John Tolkien" and "Ronald Tolkien"."""
    first, *middle, last = given
    initials = [part[0] for part in middle]
    yield (first, *initials, last), 0.8
    yield (first[0], *initials, last), 0.6
    yield (first[0], *middle, last), 0.7
    for pair in combinations(given, 2):
        if min(map(len, pair)) > 1 and STOP_WORDS.isdisjoint(pair):
            yield pair, 0.7 if pair == (first, last) else 0.55 if pair[1] == last else 0.45
    for left_out in range(len(given)) if len(given) > 3 else ():
        yield given[:left_out] + given[left_out + 1 :], 0.7


def opening_names(fragment: Fragment) -> Iterator[tuple[str, float]]:
    """Yields the subject of a fragment's first sentence, and any aliases given for it before the verb.

    These are the topic of an untitled text: "Ada Lovelace (born Ada Byron) was ...".
    """
    first = next((block for block in fragment.blocks if isinstance(block, Paragraph)), None)
    text = " ".join(first.text.plain[:_OPENING_LENGTH].split()) if first else ""
    verb = _VERB.search(text)
    subject = text[: verb.start()] if verb else text
    starts = [0, *(found.end() for found in _ALSO.finditer(subject))]
    for start in starts:
        end = _END_OF_NAME.search(subject, start)
        name = subject[start : end.start() if end else None].strip(" ,\"'“”")
        if not verb or len(name.split()) > _MOST_WORDS:
            name = _capitalised_start(name)
        parts = plain_words(name)
        if parts and parts[0] not in _NOT_A_START and (not start or name[0].isupper()):
            yield name, OTHER_NAME if start else OPENING
        elif not start and len(parts) > 1 and name == _capitalised_start(name):
            yield name, OPENING  # a title may open with any word


def _capitalised_start(text: str) -> str:
    """The names that the text starts with, and the small words between them."""
    end = 0
    for name in find_names(text):
        if any(word not in _SMALL | grammar.ARTICLES for word in plain_words(text[end : name.start])):
            break
        end = name.end
    return text[:end].rstrip(",.")
