"""Identifies, compares and formats the paths of sources."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from riverbank.model.terms import digest, node
from riverbank.store.term_ids import term_id

# A file's location is an absolute path, so none starts with this.
_DOCUMENTS = ":"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
# An id has to fit in an index, even when every character is escaped.
_LONGEST_ID_BYTES = 600


def source_id(path: str) -> int:
    return term_id(node("source", path))


def correction_path(action: int) -> str:
    return f"review:{action}"


def is_a_correction(path: str) -> bool:
    return path.startswith("review:") and path.removeprefix("review:").isdecimal()


def correction_action(path: str) -> int:
    return int(path.removeprefix("review:"))


def is_a_document(location: str) -> bool:
    """Whether it is the location of a document that is not a file, or of a collection of such. No disk has it."""
    return location.startswith(_DOCUMENTS)


def documents_root(label: str) -> str:
    return _DOCUMENTS + label


def document_location(root: str, identifier: str) -> str:
    """The id makes a single step below the root, whatever slashes and dots it has."""
    key = _UNPRINTABLE.sub("\ufffd", identifier)
    if key != identifier or len(key.encode()) > _LONGEST_ID_BYTES:
        key = f"{key[: _LONGEST_ID_BYTES // 4]}~{digest(ascii(identifier))[:12]}"
    return f"{root}/" + re.sub(r"[%/]|^\.", lambda found: f"%{ord(found[0]):02X}", key)


def document_path(location: str) -> str:
    """The label of its collection, a slash, and its id."""
    root, _, key = location.partition("/")
    return f"{root.removeprefix(_DOCUMENTS)}/{unquote(key)}"


def as_text(path: Path) -> str:
    """Escapes any bytes in the path that are not valid UTF-8."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def shown(path: Path) -> str:
    return as_text(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def is_under(location: str, root: str) -> bool:
    return location == root or location.startswith(f"{root.rstrip('/')}/")


def top_folder(location: str, relative: str) -> str:
    """The folder that a source was compiled as a part of."""
    inside = relative.partition("/")[2]
    is_intact = inside and location.endswith(f"/{inside}")
    return location.removesuffix(f"/{inside}") if is_intact else location.rpartition("/")[0]
