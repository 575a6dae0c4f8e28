"""Lists the handles (normalised names) by which each fragment of a document can be looked up."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.model.document import Document
from riverbank.model.profile.schema import Profile
from riverbank.text.handles import EXACT, OTHER_NAME, handles_of, opening_names
from riverbank.text.stems import plain_words
from riverbank.text.words.grammar import FUNCTION_WORDS
from riverbank.text.words.nouns import ABOUT_TOPIC, NOT_A_THING

_GENERIC = ABOUT_TOPIC | NOT_A_THING | FUNCTION_WORDS
_SECTION, _IN_A_SECTION = 0.9, 0.6


class Entry(NamedTuple):
    """`name` is the name that the handle stands for, or None for the document's topic."""

    handle: str
    fragment: int
    strength: float
    name: str | None


def file_name(path: str) -> str:
    """The file name without its extension, or "" if it has no letters."""
    name = posixpath.splitext(posixpath.basename(path))[0]
    return name if any(map(str.isalpha, name)) else ""


def entries(document: Document, path: str, other_titles: list[str], profile: Profile) -> Iterator[Entry]:
    """Yields one entry per handle, fragment and name, with its highest strength. `fragment` counts from 0."""
    best: dict[tuple[str, int, str | None], float] = {}
    for index, text, strength, name in _names(document, path, other_titles, profile):
        if strength == 1 or not _GENERIC.issuperset(plain_words(text)):
            for handle, share in handles_of(text).items():
                best[handle, index, name] = max(best.get((handle, index, name), 0), strength * share)
    for (handle, index, name), strength in best.items():
        # A handle that is exact for the document's topic is also exact for this name.
        yield Entry(handle, index, max(strength, EXACT * (best.get((handle, index, None), 0) >= EXACT)), name)


def _names(
    document: Document, path: str, other_titles: list[str], profile: Profile
) -> Iterator[tuple[int, str, float, str | None]]:
    if not document.fragments:
        return
    if document.titled:
        yield 0, document.topic, 1, None
    yield 0, file_name(path), EXACT if document.titled else _SECTION, None
    yield from ((0, title, 1, None) for title in other_titles)
    for index, fragment in enumerate(document.fragments):
        heading = fragment.headings[-1] if fragment.heading and fragment.headings else ""
        if heading and heading.lower() not in profile.wordings:
            yield index, heading, _SECTION, heading
        if not profile.documents:
            for name, strength in opening_names(fragment):
                share = _IN_A_SECTION if index else OTHER_NAME if document.titled else 1
                yield index, name, strength * share, name
