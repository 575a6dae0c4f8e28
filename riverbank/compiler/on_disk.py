"""Looks on the disk for what a path names, which may be inside a zip."""

import os
from pathlib import Path

from riverbank.compiler.locations import is_a_document
from riverbank.defaults import PathLike
from riverbank.errors import SourceError
from riverbank.sources.find import EXPORT_AS_HTML, is_confluence_backup, is_escaping, leaves_its_repository
from riverbank.sources.folders import exists, is_folder
from riverbank.sources.formats import is_no_document, suffixes
from riverbank.sources.zips import archive_around, archive_of

_DOCUMENTS_AMONG = {
    ".xml": "of XML files, riverbank reads only pages in Confluence's storage format",
    **dict.fromkeys((".yaml", ".yml"), "of YAML files, riverbank reads only descriptions of APIs, such as OpenAPI"),
}


def locate(path: PathLike) -> Path:
    """Resolves a path to compile. A symlink to a file keeps the link's own path."""
    given = Path(path)
    archive = archive_of(given)
    try:
        (archive or given).stat()
    except (OSError, ValueError) as error:
        raise SourceError(f"{path}: {getattr(error, 'strerror', error)}.") from None
    if link := leaves_its_repository(given if given.is_dir() else given.parent):
        raise SourceError(f"{path}: {link} is a link to a folder that its repository doesn't have. Name that folder.")
    if archive and (is_escaping(archive.parent.resolve() / archive.name) or not archive_of(archive.resolve())):
        raise SourceError(f"{path}: {archive} links to a file that is elsewhere, hidden, ignored or no zip. Name that.")
    if not exists(given):
        raise SourceError(f"{path}: its archive has no such file or folder.")
    if is_folder(given):
        return given.resolve()
    if given.suffix.lower() not in suffixes():
        raise SourceError(f"{path}: riverbank reads files that end in {', '.join(suffixes())}, and .zip.")
    if is_confluence_backup(given):
        raise SourceError(f"{path}: {EXPORT_AS_HTML}")
    if (documents := _DOCUMENTS_AMONG.get(given.suffix.lower())) and is_no_document(given):
        raise SourceError(f"{path}: {documents}.")
    return given.parent.resolve() / given.name


def has_vanished(folder: str) -> bool:
    if is_a_document(folder):
        return False
    try:
        os.lstat(folder)
    except OSError as error:
        return not exists(folder) if archive_around(folder) else isinstance(error, FileNotFoundError)
    return False
