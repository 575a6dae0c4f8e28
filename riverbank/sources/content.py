"""Reads the text to store for a file, and computes the digest that detects changes to it."""

import hashlib
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.model.terms import digest
from riverbank.sources.decode import ASSUMED, decode, read_bytes, stored
from riverbank.sources.formats import Format, format_for, plugins
from riverbank.sources.limits import CHARACTERS, refuse_over
from riverbank.sources.notion_rows import without_repeated_rows

_DECLARED = re.compile(rb"<meta[^>]+charset=[\"']?([\w-]+)|<\?xml[^>]+encoding=[\"']([\w-]+)", re.IGNORECASE)
# Browsers read a page with one of the first three as Windows-1252. The others are not so in a file that isn't UTF-8.
_MEANT = dict.fromkeys(("iso-8859-1", "latin1", "us-ascii"), "cp1252") | dict.fromkeys(("utf-8", "utf8", "utf-16"), "")
_ADVICE = "name its encoding with --encoding or the profile key `encoding`"


class Content(NamedTuple):
    text: str
    digest: str


class Opened(NamedTuple):
    """A file before any conversion, so that checking an unchanged file costs no more than reading it."""

    data: bytes | str
    digest: str
    warning: str = ""


def open_file(file: Path, encoding: str | None) -> Opened:
    return open_data(file, read_bytes(file), encoding, partial(without_repeated_rows, file))


def open_data(file: Path, data: bytes | str, encoding: str | None, prune: Callable[[str], str] = str) -> Opened:
    """Only the name of `file` is used, for its format. `data` may be text if that format is not binary."""
    form = format_for(file.name)
    if isinstance(data, str):
        return _opened_text(stored(data), form)
    if entry := plugins().get(file.suffix.lower()):
        return Opened(data, digest(hashlib.blake2b(data).hexdigest(), entry.value, entry.dist and entry.dist.version))
    if form.is_binary:
        return Opened(data, digest(hashlib.blake2b(data).hexdigest(), form.converter, form.version))
    declared = _DECLARED.search(data[:2048]) if form.converter else None
    label = (declared[1] or declared[2]).decode().lower() if declared else ""
    text, is_assumed = decode(data, _MEANT.get(label, label) or encoding, _ADVICE)
    return _opened_text(prune(text), form, f"{ASSUMED}. To confirm or correct that, {_ADVICE}." * is_assumed)


def _opened_text(text: str, form: Format, warning: str = "") -> Opened:
    key = digest(text, form.converter, form.version) if form.converter else digest(_within_limits(text))
    return Opened(text, key, warning)


def read_content(file: Path, encoding: str | None = None) -> Content:
    return converted(file, open_file(file, encoding))


def converted(file: Path, opened: Opened) -> Content:
    data, key, _ = opened
    is_as_stored = isinstance(data, str) and not format_for(file.name).converter
    return Content(str(data) if is_as_stored else _within_limits(stored(_convert(file, data))), key)


def _convert(file: Path, data: bytes | str) -> str:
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
