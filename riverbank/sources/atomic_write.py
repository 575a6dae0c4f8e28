"""Writes a file atomically."""

import gzip
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from riverbank.defaults import PathLike
from riverbank.errors import UsageError


@contextmanager
def writing(target: PathLike | IO[bytes], *, is_backup: bool = False) -> Iterator[IO[bytes]]:
    """Compresses a .gz target. A backup is already compressed; it is made private and synced before the rename."""
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    path = Path(target).resolve()
    is_special = path.exists() and not path.is_file()
    draft = path if is_special else path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        if is_backup and not is_special:
            draft.touch(0o600)
        with gzip.open(draft, "wb") if path.suffix.lower() == ".gz" and not is_backup else draft.open("wb") as output:
            yield output  # type: ignore[misc]
            if is_backup and not is_special:
                output.flush()
                os.fsync(output.fileno())
        if not is_special:
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise UsageError(f"{os.fspath(target)} can't be written: {error.strerror or error}.") from None
    finally:
        if not is_special and draft.exists():
            draft.unlink()
