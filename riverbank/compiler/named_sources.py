"""Finds the sources that a user means by a file, a folder, or a source's path or IRI."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from riverbank.compiler.locations import as_text, document_path, documents_root, is_a_document, is_under
from riverbank.errors import UsageError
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
    """Raises if it could mean files as well as documents that are not files."""
    place, documents = as_text(place_named(argument)), _documents_named(argument, sources)
    here = [row for row in sources if is_under(row.location, place)]
    exact = here or [row for row in sources if argument in (row.path, node("source", row.path).lexical)]
    if documents and not all(is_a_document(row.location) for row in exact):
        raise UsageError(
            f"{argument} names both files and documents that are not files. "
            f"Write ./{argument} for the files, or {documents_root(argument)} for the documents."
        )
    return exact or documents


def _documents_named(argument: str, sources: Sequence[Placed]) -> list[Placed]:
    """By their path, by their collection, or by the start of their paths up to a slash. A colon may come first."""
    is_a_start = "/" not in argument or argument.endswith("/")
    start = f"{argument.rstrip('/')}/"
    paths = ((row, document_path(row.location)) for row in sources if is_a_document(row.location))
    return [
        row
        for row, path in paths
        if any(own.startswith(start) if is_a_start else own == argument for own in (path, documents_root(path)))
    ]
