"""Decodes a file's bytes into stored text, with no byte-order mark and with \\n line endings."""

import codecs
import re
from pathlib import Path

from riverbank.errors import SourceError
from riverbank.sources.limits import FILE_BYTES, refuse_over

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 8192


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """Raises SourceError with only the cause; the caller adds the file's name."""
    try:
        if path.exists() and not path.is_file():
            raise SourceError("it is not a regular file")
        refuse_over(path.stat().st_size, FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise SourceError(error.strerror or str(error)) from error


def decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or not _is_western(data):
            line = data.count(b"\n", 0, error.start) + 1
            expected = (encoding or "utf-8").removesuffix("-sig").upper()
            raise SourceError(f"line {line} is not valid {expected}: save the file as UTF-8") from None
        text = data.decode("cp1252")
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > max(2, min(len(text), _SAMPLE) // 20):
        raise SourceError("it holds binary data, not text")
    # PostgreSQL's text can't hold NUL.
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def _unmarked_utf16(data: bytes) -> str | None:
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    if odd.count(0) > len(odd) // 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) // 2 and 0 not in odd:
        return "utf-16-be"
    return None


def _is_western(data: bytes) -> bool:
    """Windows-1252 decodes nearly anything, so byte patterns must rule out damaged UTF-8 and other code pages."""
    holds_utf8 = re.search(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}", data)
    return not holds_utf8 and not re.search(rb"[\x81\x8d\x8f\x90\x9d]|[\xa1-\xff]{4}", data)
