"""Reads the text to store for a file, and computes the digest that detects changes to it."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.model.terms import digest
from riverbank.sources.decode import decode, read_bytes
from riverbank.sources.formats import format_for, plugins
from riverbank.sources.limits import CHARACTERS, refuse_over


class Content(NamedTuple):
    text: str
    digest: str


def content_digest(file: Path) -> str:
    """Skips conversion, so that checking an unchanged file costs no more than reading it."""
    data = read_bytes(file)
    return _of_converted(file, data) or digest(_within_limits(decode(data)))


def read_content(file: Path) -> Content:
    data = read_bytes(file)
    converted = _of_converted(file, data)
    text = _within_limits(decode(_convert(file, data).encode(errors="replace") if converted else data))
    return Content(text, converted or digest(text))


def _of_converted(file: Path, data: bytes) -> str | None:
    if entry := plugins().get(file.suffix.lower()):
        return digest(hashlib.blake2b(data).hexdigest(), entry.value, entry.dist and entry.dist.version)
    form = format_for(file.name)
    return digest(hashlib.blake2b(data).hexdigest(), form.converter, form.version) if form.converter else None


def _convert(file: Path, data: bytes) -> str:
    entry = plugins().get(file.suffix.lower())
    try:
        return "" + entry.load()(data) if entry else format_for(file.name).convert(data)
    except SourceError:
        raise
    except Exception as error:  # other packages' readers raise anything on a damaged file
        who = f"the parser {entry.value} failed" if entry else f"it is damaged, or is not a {file.suffix} file"
        raise SourceError(f"{who}: {error!r:.300}") from error


def _within_limits(text: str) -> str:
    refuse_over(len(text), CHARACTERS, "characters")
    return text
