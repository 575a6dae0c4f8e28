"""Parsers that other packages add, through the entry point group `riverbank.parsers`.

Each is named after a file extension, and turns a file's bytes into Markdown, which is then the source's stored text.
"""

import hashlib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.model.terms import digest
from riverbank.sources.decode import decode, read_bytes
from riverbank.sources.parse import PARSERS


class Content(NamedTuple):
    text: str
    digest: str


@cache
def converters() -> dict[str, EntryPoint]:
    found = {f".{entry.name.lower().lstrip('.')}": entry for entry in entry_points(group="riverbank.parsers")}
    return {suffix: entry for suffix, entry in found.items() if suffix not in PARSERS}


def suffixes() -> list[str]:
    return [*PARSERS, *converters()]


def content_digest(file: Path) -> str:
    """Converts nothing, so that an unchanged file costs no more than reading it."""
    entry = converters().get(file.suffix.lower())
    return _of_bytes(read_bytes(file), entry) if entry else read_content(file).digest


def read_content(file: Path) -> Content:
    data = read_bytes(file)
    if not (entry := converters().get(file.suffix.lower())):
        text = decode(data)
        return Content(text, digest(text))
    try:
        markdown = entry.load()(data).encode(errors="replace")
    except Exception as error:  # another package's code
        raise SourceError(f"the parser {entry.value} failed: {error!r}") from error
    return Content(decode(markdown), _of_bytes(data, entry))


def _of_bytes(data: bytes, entry: EntryPoint) -> str:
    return digest(hashlib.blake2b(data).hexdigest(), entry.value, entry.dist and entry.dist.version)
