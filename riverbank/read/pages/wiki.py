"""Writes the wiki into a folder that may hold other files.

A page ends with a hash of its name and text. A file without the right hash was written or edited by someone else,
and is never replaced or removed.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from riverbank.errors import UsageError, nearest
from riverbank.model.terms import RDF_TYPE, digest, iri
from riverbank.read.pages.entity_pages import entity_pages
from riverbank.read.pages.wiki_text import as_html, entity_markdown, file_name, index_markdown
from riverbank.read.reader import Reader
from riverbank.results.pages import RenderReport
from riverbank.sources.atomic_write import writing
from riverbank.store.term_ids import term_id

SUFFIXES = {"markdown": ".md", "html": ".html"}
_OUR_NAMES = re.compile(r"(?:index|.+-[0-9a-f]{10})\.\w+")


def _sealed(name: str, text: str) -> str:
    return f"{text}\n<!-- Written by riverbank render: {digest(name, text)[:16]} -->\n"


def _ours(path: Path) -> str | None:
    """Returns the file's text if riverbank wrote it, else None. Git may have changed its line endings."""
    if path.is_symlink() or not path.is_file():
        return None
    text = path.read_bytes().decode(errors="replace").replace("\r\n", "\n")
    return text if _sealed(path.name, text.rpartition("\n<!-- Written by")[0]) == text else None


def render(reader: Reader, folder: Path, form: str) -> RenderReport:
    if form not in SUFFIXES:
        raise UsageError(f"There is no format `{form}`. {nearest(form, SUFFIXES)}")
    names, written, left_alone = set(), 0, []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in _pages(reader, SUFFIXES[form]):
            names.add(name)
            path, sealed = folder / name, _sealed(name, text)
            if (before := _ours(path)) is None and os.path.lexists(path):
                left_alone.append(name)
            elif before != sealed:
                with writing(path) as file:
                    file.write(sealed.encode(errors="replace"))
                written += 1
        others = (one for one in folder.glob(f"*{SUFFIXES[form]}") if one.name not in names)
        gone = [one for one in others if _OUR_NAMES.fullmatch(one.name) and _ours(one) is not None]
        for path in gone:
            path.unlink()
    except OSError as error:
        raise UsageError(f"Can't write the wiki: {error.filename or folder}: {error.strerror}.") from error
    return RenderReport(len(names), written, len(gone), sorted(left_alone))


def _pages(reader: Reader, suffix: str) -> Iterator[tuple[str, str]]:
    def finished(markdown: str, title: str) -> str:
        return as_html(markdown, title) if suffix == ".html" else markdown

    listed = []
    ids = reader.session.pages.entities_with_pages(ids=[], everything=True, type=term_id(iri(RDF_TYPE)))
    for page in entity_pages(reader, ids, lambda step: file_name(step.object, step.object_label, suffix)):
        if not page.is_step:  # its procedure's page links to it
            listed.append((page.label, page.iri, page.level))
        yield file_name(page.iri, page.label, suffix), finished(entity_markdown(page, suffix), page.label)
    yield f"index{suffix}", finished(index_markdown(listed, suffix), "Index")
