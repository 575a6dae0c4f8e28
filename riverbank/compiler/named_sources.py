"""Finds the sources that a user means by a file, a folder, or a source's path or IRI."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from riverbank.compiler.locations import as_text, document_path, is_a_document, is_under
from riverbank.model.terms import node
from riverbank.sources.folders import is_folder
from riverbank.store.queries.forget import SourceFile
from riverbank.store.queries.sources import KnownSource, ListedSource
from riverbank.store.term_ids import storable

Placed = TypeVar("Placed", KnownSource, ListedSource, SourceFile)


def place_named(argument: str) -> Path:
    given = Path(storable(argument) if "\0" in argument else argument)
    return given.resolve() if is_folder(given) else given.parent.resolve() / given.name


def sources_named(argument: str, sources: Sequence[Placed]) -> list[Placed]:
    place = as_text(place_named(argument))
    here = [row for row in sources if is_under(row.location, place)]
    exact = here or [row for row in sources if argument in (row.path, node("source", row.path).lexical)]
    if exact or ("/" in argument and not argument.endswith("/")):
        return exact
    # Documents that are not files are named by their collection, or by the start of their paths up to a slash.
    return [
        row
        for row in sources
        if is_a_document(row.location) and document_path(row.location).startswith(f"{argument.rstrip('/')}/")
    ]
