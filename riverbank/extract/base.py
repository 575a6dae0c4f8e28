"""What an extractor is, and what it is shown."""

from dataclasses import dataclass
from typing import Protocol

from riverbank.model.document import Fragment, prose, walk
from riverbank.model.extraction import Extraction
from riverbank.model.terms import digest


@dataclass(frozen=True, slots=True)
class Passage:
    """A fragment, with all that an extractor may know of the document around it."""

    fragment: Fragment
    topic: str
    titled: bool


class Extractor(Protocol):
    name: str
    settings: str
    """Stands for everything but the passage that decides the result: version, predicates, model, prompt."""

    def extract(self, passage: Passage) -> Extraction: ...


def cache_key(extractor: Extractor, passage: Passage) -> str:
    fragment = passage.fragment
    # The same characters can parse differently, and a link can be defined elsewhere in the document.
    blocks = [(type(block).__name__, block.span.start - fragment.span.start) for block in walk(fragment.blocks)]
    links = [mark.target for text in prose(fragment.blocks) for mark in text.marks if mark.kind == "link"]
    place = (passage.topic, passage.titled, fragment.headings, fragment.heading is None, fragment.continued)
    return digest(extractor.name, extractor.settings, fragment.text, place, blocks, links)
