"""Writes the change of one file in git's format."""

import hashlib
import io
import re
import zlib
from base64 import b85encode
from difflib import diff_bytes, unified_diff
from string import ascii_lowercase, ascii_uppercase

# A line of a binary patch starts with the letter that stands for the number of its bytes.
_LENGTHS = (ascii_uppercase + ascii_lowercase).encode()


def git_diff(name: bytes, before: bytes, after: bytes, object_format: str = "sha1") -> bytes:
    """A file with NUL bytes, as UTF-16 has, gets a binary patch, which names its contents by their hashes."""
    old, new = _quoted(b"a/" + name), _quoted(b"b/" + name)
    header = b"diff --git %b %b\n" % (old, new)
    if b"\0" in before:
        ids = (hashlib.new(object_format, b"blob %d\0%b" % (len(data), data)).hexdigest() for data in (before, after))
        index = f"index {'..'.join(ids)}\nGIT binary patch\n".encode()
        return header + index + _literal(after) + _literal(before)
    # Only LF ends a line for git.
    lines = diff_bytes(unified_diff, io.BytesIO(before).readlines(), io.BytesIO(after).readlines(), old, new)
    return header + b"".join(own if own.endswith(b"\n") else own + b"\n\\ No newline at end of file\n" for own in lines)


def _quoted(name: bytes) -> bytes:
    if re.fullmatch(rb"[\w./+@=,-]+", name):
        return name
    return b'"%b"' % re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % ord(found[0]), name)


def _literal(data: bytes) -> bytes:
    packed, width = zlib.compress(data), len(_LENGTHS)
    pieces = (packed[start : start + width] for start in range(0, len(packed), width))
    lines = (b"%c%b\n" % (_LENGTHS[len(piece) - 1], b85encode(piece, pad=True)) for piece in pieces)
    return b"literal %d\n%b\n" % (len(data), b"".join(lines))
