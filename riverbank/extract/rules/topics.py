"""Infers a fragment's topic from its title and headings, where they are reliable."""

import re
from functools import lru_cache

from riverbank.extract.base import FragmentInContext
from riverbank.extract.rules.blanks import is_code
from riverbank.extract.rules.phrases import Phrases
from riverbank.model.extraction import Name, NameScope
from riverbank.model.names import is_acronym_of, legal_form, name_key, tidy
from riverbank.model.profile.schema import Profile
from riverbank.text.words.grammar import FINITE, FUNCTION_WORDS, NAME_PARTICLES
from riverbank.text.words.nouns import ABOUT_TOPIC, NOT_A_THING

_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+")
_SEPARATOR = re.compile(r":\s+|\s+[-–—|]\s+")
_BRACKETED = re.compile(r"\s*\(([^()]*)\)$")
_LONGEST_NAME = 6
_GENERIC = ABOUT_TOPIC | NOT_A_THING
_NEVER_FIRST = FUNCTION_WORDS - {"the"}
_SMALL = NAME_PARTICLES | {"and", "the", "for", "service", "team"}


def document_topic(topic: str, titled: bool, profile: Profile) -> Name:
    """The document's topic, whether or not it names a thing."""
    if profile.documents:
        return Name(topic, NameScope.DOCUMENT)
    return Name(_named_in(topic) or topic, NameScope.TITLE if titled else NameScope.GLOBAL)


def fragment_topic(passage: FragmentInContext, profile: Profile, phrases: Phrases) -> Name | None:
    """Finds the implied subject of a bare "Founded: 1995" or an opening "It". None if that is uncertain."""
    if profile.documents:
        return Name(passage.topic, NameScope.DOCUMENT)
    if (own := passage.fragment.heading) and is_code(own.text) and name_key(own.text.plain).stem:
        return Name(tidy(own.text.plain), NameScope.TITLE)
    for heading in reversed(passage.fragment.headings):
        heading = without_numbering(heading)
        if phrases.for_label(heading) or all(word in ABOUT_TOPIC for word in _words(heading)):
            continue
        name = _named_in(heading)
        return Name(name, NameScope.TITLE) if name and is_name_like(name) else None
    name = _named_in(passage.topic)
    if not name or (not passage.titled and not re.fullmatch(r"[^\W\d][^\d]{2,}", name)):
        return None
    return document_topic(passage.topic, passage.titled, profile)


def without_numbering(heading: str) -> str:
    return _NUMBERING.sub("", heading).rstrip(": ")


@lru_cache(maxsize=1024)
def written_forms(topic: Name) -> tuple[str, ...]:
    """Lists the topic's forms in running text: "Heart" for "Heart (1987 film)", and "Paris" for "Paris, Texas"."""
    plain = _BRACKETED.sub("", topic.text) or topic.text
    name, _, qualifier = plain.partition(", ")
    is_qualified = qualifier[:1].isupper() and not re.search(r",| and | & ", qualifier) and is_name_like(name)
    return tuple(dict.fromkeys((topic.text, plain, name if is_qualified else plain)))


def acronym_in(heading: str) -> tuple[str, str] | None:
    """The short and the full name in "Full Name (FN)"."""
    found = _BRACKETED.search(heading)
    full = heading[: found.start()] if found else ""
    return (found[1], full) if found and " " not in found[1] and is_acronym_of(found[1], full) else None


def is_name_like(text: str) -> bool:
    words = _BRACKETED.sub("", text).split()
    if not 0 < len(words) <= _LONGEST_NAME or any(word.lower() in FINITE for word in words):
        return False
    if len(words) == 1:
        return words[0].lower() not in FUNCTION_WORDS and any(character.isalpha() for character in text)
    return words[0].lower() not in _NEVER_FIRST and all(word in _SMALL or not word.islower() for word in words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


@lru_cache(maxsize=1024)
def _named_in(title: str) -> str | None:
    """The name in a title such as "Supplier profile: Acme", "About Acme" or "Acme overview"."""
    if acronym := acronym_in(title):
        return acronym[1]
    parts = [part for part in _SEPARATOR.split(title) if not all(word in _GENERIC for word in _words(part))]
    if not parts:
        return title if title.isdigit() or not _words(title) else None
    name = parts[0] if len(parts) == 1 else title
    name = re.sub(r"^(?:About|Notes on|Overview of|Profile of|History of)\s+", "", name)
    name = re.sub(
        r"\s+(?:(?:company|supplier|vendor)\s+)?(?:overview|profile|fact ?sheet|history)$", "", name, flags=re.I
    )
    words = _BRACKETED.sub("", name).split()
    is_document = bool(words) and any(word.lower() in NOT_A_THING for word in (words[-1], *filter(str.islower, words)))
    return None if is_document and not legal_form(words[-1]) and words[-1].lower() != "team" else name
