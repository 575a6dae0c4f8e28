"""Reads a zip archive as a folder, in memory. A member has a path such as `export.zip/Handbook/Leave.md`."""

import io
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.sources.limits import FILE_BYTES, MEMBER_NAME_BYTES, MEMBERS, NESTING, UNPACKED_BYTES, refuse_over

_SUFFIX = ".zip"
# Notion splits one tree of pages among its parts, and a page may be in another part in the next export.
_PART = re.compile(r"(?:^|-)Part-\d+\.zip$", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_RESOURCE_FORKS = "__MACOSX"
_ENCRYPTED, _UTF8 = 0x1, 0x800
_DIRECTORY_ENTRY = b"PK\x01\x02"
# An archive that was meant to be split starts with a marker of this length.
_MARKER_BYTES = 4
_DAMAGED = "it is damaged, or is not a zip archive: download or export it again"
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, NotImplementedError)


class Listing(NamedTuple):
    """What an archive holds. `folders` has the names in each folder, and `notes` why members are not read."""

    sizes: dict[Path, int]
    folders: dict[Path, set[str]]
    notes: list[str]


class _Version(NamedTuple):
    """An archive as it is now, so that a newer one of the same name is opened anew."""

    path: Path
    state: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> "_Version":
        with _reading():
            found = path.stat()
        return cls(path, (found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino))


class _Member(NamedTuple):
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def read(self, *, only_header: bool = False) -> bytes:
        if self.info.flag_bits & _ENCRYPTED:
            raise SourceError("it has a password: unpack it, and compile the folder")
        # Only Deflate can be stopped at the size that the member declares.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SourceError("it is not compressed with Deflate: unpack it, and compile the folder")
        with _reading(), self.archive.open(self.info) as stream:
            return b"" if only_header else stream.read(self.info.file_size + 1)


class _Archive:
    """An open archive. The zips in it are held in memory, as seeking in one would unpack it again each time."""

    def __init__(self, path: Path) -> None:
        self.members: dict[Path, _Member] = {}
        self.notes: list[str] = []
        self._count = self._held = 0
        self._add(path, path, is_nested=False)

    def _add(self, file: Path | io.BytesIO, folder: Path, *, is_nested: bool) -> None:
        archive = _open(file)
        self._count += len(archive.infolist())
        _refuse_over(self._count, MEMBERS, "members")
        for info in archive.infolist():
            written = _name(info)
            name = PurePosixPath(written)
            if written.endswith("/") or _RESOURCE_FORKS in name.parts:
                continue
            path, is_part = folder / name, _PART.search(name.name)
            if reason := _refusal(written, info):
                self.notes.append(f"{written!r:.200} is not read, as {reason}.")
            elif not is_nested and _is_zip(name) and (is_part or len(name.parts) == 1):
                self._add_nested(_Member(archive, info), name, path.parent if is_part else path)
            else:
                if path in self.members and self.members[path].info.CRC != info.CRC:
                    self.notes.append(f"It has different files named {written!r:.200}. Only the last is read.")
                self.members[path] = _Member(archive, info)

    def _add_nested(self, member: _Member, name: PurePosixPath, folder: Path) -> None:
        self._held += member.info.file_size
        _refuse_over(self._held, UNPACKED_BYTES, "bytes of further zips")
        try:
            data = member.read()
            _refuse_over(data.count(_DIRECTORY_ENTRY), MEMBERS, "members")  # before zipfile lists them all
            self._add(io.BytesIO(data), folder, is_nested=True)
        except SourceError as error:
            raise SourceError(f"{name}: {error}") from None


def _open(file: Path | io.BytesIO) -> zipfile.ZipFile:
    with _reading():
        archive = zipfile.ZipFile(file)
    if not (entries := archive.infolist()):
        raise SourceError("it is empty or damaged: download or export it again")
    # zipfile takes a zip near the end of a truncated one for the whole.
    if min(info.header_offset for info in entries) not in (0, _MARKER_BYTES) or any(map(_hides_files, entries)):
        raise SourceError(_DAMAGED)
    return archive


def _hides_files(info: zipfile.ZipInfo) -> bool:
    """Whether a damaged length has swallowed later entries, or a damaged name makes a file look like a folder."""
    return _DIRECTORY_ENTRY in info.comment + info.extra or (_name(info).endswith("/") and info.file_size > 0)


def _name(info: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 without setting its flag, and some on Windows write backslashes."""
    name = info.filename
    if not info.flag_bits & _UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _refusal(name: str, info: zipfile.ZipInfo) -> str | None:
    parts = PurePosixPath(name).parts
    if not parts or ".." in parts or _ABSOLUTE.match(name):
        return "its name is no path inside the archive"
    if len(parts) > NESTING or len(name.encode()) > MEMBER_NAME_BYTES:
        return f"its name has more than {MEMBER_NAME_BYTES:,} bytes or {NESTING} levels"
    return "it is a link" if stat.S_ISLNK(info.external_attr >> 16) else None


def _refuse_over(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise SourceError(f"it has more than {limit:,} {what}: unpack it, and compile the folder")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise SourceError(_DAMAGED) from error
    except OSError as error:
        raise SourceError(error.strerror if error.filename else _DAMAGED) from error


# Members are read one archive after another, but are asked about in any order, so more listings are kept than archives.
@lru_cache(maxsize=2)
def _opened(version: _Version) -> _Archive:
    return _Archive(version.path)


@lru_cache(maxsize=256)
def _listed(version: _Version) -> Listing | str:
    """A failure is returned as its cause, so that it is cached too."""
    try:
        archive = _opened(version)
    except SourceError as error:
        return str(error)
    folders: dict[Path, set[str]] = {version.path: set()}
    for member in archive.members:
        path = member
        while path.parent not in folders:
            folders[path.parent] = {path.name}
            path = path.parent
        folders[path.parent].add(path.name)
    return Listing({path: member.info.file_size for path, member in archive.members.items()}, folders, archive.notes)


def _is_zip(path: PurePosixPath | Path) -> bool:
    return path.suffix.lower() == _SUFFIX and not path.name.startswith(".")


def archive_of(path: Path | str) -> Path | None:
    """The archive on disk that the path is, or leads into."""
    if _SUFFIX not in os.fspath(path).lower():
        return None
    above = (*reversed(Path(path).parents), Path(path))
    return next((file for file in above if file.suffix.lower() == _SUFFIX and os.path.isfile(file)), None)  # noqa: PTH113


def archive_around(path: Path | str) -> Path | None:
    """The archive on disk that the path leads into."""
    archive = archive_of(path)
    return archive if archive and archive != Path(path) else None


def listing(archive: Path) -> Listing:
    """Raises SourceError with only the cause."""
    found = _listed(_Version.of(archive))
    if isinstance(found, str):
        raise SourceError(found)
    return found


def read_member(archive: Path, path: Path) -> bytes:
    size = listing(archive).sizes.get(path)
    refuse_over(size or 0, FILE_BYTES, "bytes")
    if member := _opened(_Version.of(archive)).members.get(path):
        return member.read()
    raise SourceError("its archive has no such file")


def verify(archive: Path, documents: Collection[Path]) -> None:
    """Raises if the documents are too large or damaged, or if any member's name is, as it may be a document's."""
    sizes, wanted = listing(archive).sizes, set(documents)
    refuse_over(sum(sizes.get(path, 0) for path in wanted), UNPACKED_BYTES, "bytes of documents when unpacked")
    for path, member in _opened(_Version.of(archive)).members.items():
        member.read(only_header=path not in wanted or member.info.file_size > FILE_BYTES)
