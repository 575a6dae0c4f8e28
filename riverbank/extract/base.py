"""Defines the extractor interface, its input, its errors and its cache key."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from riverbank.judge.interface import ClaimJudge
from riverbank.model.document import Document, Fragment, Table, prose, walk
from riverbank.model.extraction import Extraction
from riverbank.model.numerals import Notation, differs_from_english
from riverbank.model.terms import digest
from riverbank.model.usage import Usage


@dataclass(frozen=True, slots=True)
class FragmentInContext:
    """A fragment, with all that an extractor may know of the document around it."""

    fragment: Fragment
    topic: str
    titled: bool

    @classmethod
    def of(cls, document: Document, fragment: Fragment) -> "FragmentInContext":
        return cls(fragment, fragment.title or document.topic, bool(fragment.title) or document.titled)


class FragmentError(Exception):
    """Extraction failed for one fragment."""


class Extractor(ABC):
    name: str
    settings: str
    """A digest of everything except the passage that affects the result: version, predicates, model, prompt."""
    model: str | None = None
    concurrency = 0
    """How many threads may call `extract` at once. With 0, the compile calls it in its own thread."""
    weight = 0.0
    """Its weight in an ensemble, if it is in one."""
    judge: ClaimJudge | None = None
    """If it has one, its claims are believed only once that has confirmed them."""

    @abstractmethod
    def extract(self, passage: FragmentInContext) -> Extraction: ...

    def estimate(self, passage: FragmentInContext) -> Usage:
        return Usage()

    def estimate_judging(self, passage: FragmentInContext) -> Usage:
        return Usage()

    def close(self) -> None:
        """Cancels the calls in progress. Safe to call twice."""
        return

    def __str__(self) -> str:
        return f"the {self.name} extractor" + (f" ({self.model})" if self.model else "")


def cache_key(extractor: Extractor, passage: FragmentInContext) -> str:
    fragment = passage.fragment
    # The same characters can parse differently, and a link or a variable can be defined elsewhere in the document.
    blocks = [(type(block).__name__, block.span.start - fragment.span.start) for block in walk(fragment.blocks)]
    marks = [(text, mark) for text in prose(fragment.blocks) for mark in text.marks]
    links = [mark.target for _, mark in marks if mark.kind == "link"]
    place = (passage.topic, passage.titled, fragment.headings, fragment.heading is None, fragment.continued)
    own_tables = [one for one in fragment.blocks if isinstance(one, Table)]
    tables = [(one.commas, one.unsure, one.scale, one.needs_name, one.is_data) for one in own_tables]
    # These add to the key only where there are any, so that what a model said of other fragments stays saved.
    rare = [
        *((one.kind, one.label, fragment.clip(one.span)) for one in fragment.regions),
        *(text.plain[mark.start : mark.end] for text, mark in marks if mark.kind == "variable"),
        *(one.date_orders for one in own_tables if one.date_orders),
    ]
    notation = fragment.metadata.notation or Notation.POINT
    # A table of data has its own notation, in `commas` and `unsure`.
    of_the_page = tuple(block for block in fragment.blocks if not (isinstance(block, Table) and block.is_data))
    if any(differs_from_english(text.plain, notation) for text in prose(of_the_page)):
        rare.append(notation)
    seen = fragment.text, place, blocks, links, fragment.context, tables
    return digest(extractor.name, extractor.settings, *seen, *rare)
