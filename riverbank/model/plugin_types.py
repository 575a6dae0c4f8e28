"""Defines the inputs that a plugin extractor receives."""

from typing import NamedTuple


class Excerpt(NamedTuple):
    """A fragment's text, with its document's topic and the headings above it."""

    text: str
    topic: str
    headings: tuple[str, ...]


class Wanted(NamedTuple):
    """A predicate to look for. `domain` and `range` are IRIs."""

    iri: str
    label: str
    domain: str | None
    range: str | None
    phrases: tuple[str, ...]
