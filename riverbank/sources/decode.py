"""Decodes a file's bytes into stored text, with no byte-order mark and with \\n line endings."""

import codecs
import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.sources.limits import FILE_BYTES, refuse_over
from riverbank.sources.zips import archive_around, listing, read_member

_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 8192
ASSUMED = "it is not UTF-8, so it was read as Windows-1252"


class Decoded(NamedTuple):
    """`is_assumed` means that nothing named the encoding, so letters outside ASCII may be wrong."""

    text: str
    is_assumed: bool = False


def read_text(path: Path) -> str:
    """Reads a file that is no source, such as a profile or a query."""
    return text_of(read_bytes(path), str(path))


def text_of(data: bytes, name: str) -> str:
    text, is_assumed = decode(data)
    if is_assumed:
        logging.getLogger("riverbank").warning("Warning: %r: %s. Save it as UTF-8.", name, ASSUMED)
    return text


def is_file(path: Path) -> bool:
    """Whether there is a file at the path, on disk or in an archive that can be read."""
    if archive := archive_around(path):
        with suppress(SourceError):
            return path in listing(archive).sizes
    return os.path.isfile(path)  # noqa: PTH113


def read_bytes(path: Path) -> bytes:
    """Reads a file on disk or in an archive. Raises SourceError with only the cause; the caller adds the name."""
    if archive := archive_around(path):
        return read_member(archive, path)
    try:
        if path.exists() and not path.is_file():
            raise SourceError("it is not a regular file")
        refuse_over(path.stat().st_size, FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise SourceError(error.strerror or str(error)) from error


def decode(data: bytes, encoding: str | None = None, advice: str = "save it as UTF-8") -> Decoded:
    """A byte-order mark decides. Otherwise `encoding` is for text that is not UTF-8, so that a folder may hold both."""
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if not marked:
        with suppress(UnicodeError, SourceError):
            return Decoded(stored(data.decode()))
    named = marked or encoding
    try:
        return Decoded(stored(data.decode(named or "cp1252")), is_assumed=not named)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SourceError(f"line {line} is not valid {named or 'UTF-8'}: {advice}") from None
    except (LookupError, ValueError):
        raise SourceError(f"its encoding, {named}, is unknown: {advice}") from None
    except SourceError as error:
        raise SourceError(f"{error}. If it is text, {advice}") from None


def codec_of(data: bytes, encoding: str | None = None) -> str:
    """The codec in which to write what `decode` has read. It keeps a byte-order mark as a character."""
    if mark := next(filter(data.startswith, _MARKS), None):
        order = "" if mark == codecs.BOM_UTF8 else "-le" if mark.startswith(codecs.BOM_LE) else "-be"
        return _MARKS[mark].lower() + order
    with suppress(UnicodeError, SourceError):
        text = data.decode()
        stored(text)
        # Plain ASCII says nothing against the encoding that was named for it.
        return encoding if encoding and data.isascii() and text.encode(encoding) == data else "utf-8"
    return encoding or "cp1252"


def stored(text: str) -> str:
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > max(2, min(len(text), _SAMPLE) // 20):
        raise SourceError("it holds binary data, not text")
    # PostgreSQL's text can hold neither NUL nor half of a surrogate pair.
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
