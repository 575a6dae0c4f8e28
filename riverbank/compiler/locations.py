"""Identifies, compares and formats the paths of sources."""

import os
from pathlib import Path

from riverbank.model.terms import node
from riverbank.store.term_ids import term_id


def source_id(path: str) -> int:
    return term_id(node("source", path))


def correction_path(action: int) -> str:
    return f"review:{action}"


def is_a_correction(path: str) -> bool:
    return path.startswith("review:") and path.removeprefix("review:").isdecimal()


def correction_action(path: str) -> int:
    return int(path.removeprefix("review:"))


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
