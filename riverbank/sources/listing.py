"""Reads a loader's documents to the end, and makes one document of each id.

LangChain's and LlamaIndex's are known by their attributes, so that neither library has to be installed.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from typing import NamedTuple

from riverbank.errors import UsageError
from riverbank.model.metadata import Standing
from riverbank.model.terms import digest
from riverbank.sources.documents import Document, as_groups, date_of, web_address
from riverbank.sources.page_properties import key_of
from riverbank.sources.page_standing import standing_of, status_of
from riverbank.text.words import loaders

# A larger number is no page's, and the pages before it are not filled in.
_MOST_PAGES = 100_000
_PATH_OR_URL = re.compile(r"[/\\.]")
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")


class Listed(NamedTuple):
    """`readers` has each list of groups that the document or one of its parts came with.

    `parts` has the texts that it was joined from, each of which may name readers in its front matter.
    """

    document: Document
    readers: list[object]
    parts: Sequence[str] = ()


class _Part(NamedTuple):
    """One of a loader's documents, which may be just a page or a row. `metadata` has its keys as `key_of` has them."""

    own_id: str | None
    text: str
    metadata: dict[str, object]
    readers: list[object]

    def values(self, keys: Sequence[str]) -> Iterator[object]:
        return (self.metadata[key] for key in keys if self.metadata.get(key) not in (None, ""))

    def words(self, keys: Sequence[str]) -> str | None:
        return next((str(value) for value in self.values(keys) if type(value) is not bool and _is_plain(value)), None)

    @property
    def id(self) -> str | None:
        """A UUID may have been made up for this run, as it is by a splitter, so the metadata's id beats that."""
        stated = self.words(loaders.ID_KEYS)
        return stated if stated and _UUID.fullmatch(self.own_id or "") else self.own_id or stated

    @property
    def title(self) -> str | None:
        return self.words(loaders.TITLE_KEYS)

    @property
    def page(self) -> int | None:
        for key, first in loaders.FIRST_PAGES.items():
            with suppress(ValueError):
                number = int(self.words([key]) or "") - first + 1
                return number if 0 < number <= _MOST_PAGES else None
        return None


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | PathLike) and bool(str(value).strip())


def read_listing(documents: Iterable[object]) -> list[Listed]:
    """An error of the loader's passes through, so that no compile starts with a part of the listing."""
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise UsageError(f"Give a list or an iterator of documents, not {type(documents).__name__}.")
    ours: list[Listed] = []
    parts: list[_Part] = []
    for number, item in enumerate(documents, 1):
        if isinstance(item, Document):
            ours.append(Listed(item, [] if item.readers is None else [item.readers]))
        else:
            parts.append(_part(item, number))
    by_id: dict[str, Listed] = {}
    for listed in (*ours, *(_joined(*group) for group in _grouped(parts).items())):
        if by_id.setdefault(listed.document.id, listed) != listed:
            raise UsageError(f"Two different documents have the id {listed.document.id!r:.200}. Give each its own.")
    return list(by_id.values())


def _part(item: object, number: int) -> _Part:
    if hasattr(item, "page_content"):
        text, own_id = item.page_content, getattr(item, "id", None)
    elif hasattr(item, "id_") and hasattr(item, "text"):
        # LlamaIndex makes up a random id for a document that was given none.
        text, own_id = item.text, item.id_ if "id_" in getattr(item, "model_fields_set", ["id_"]) else None
    else:
        text = own_id = None
    metadata = getattr(item, "metadata", None)
    if not (isinstance(text, str) and isinstance(metadata, Mapping)):
        raise UsageError(
            f"Item {number} of the documents is of the type {type(item).__name__}. Give a riverbank.Document, or a "
            "document of LangChain's or LlamaIndex's."
        )
    entries = [(key_of(str(key)), value) for key, value in metadata.items() if value is not None]
    readers = [as_groups(value) for key, value in entries if key in loaders.READERS_KEYS]
    return _Part(str(own_id or "").strip() or None, text, dict(entries), readers)


def _grouped(parts: Sequence[_Part]) -> dict[str, list[_Part]]:
    """Parts with one `source` are one document. If that is a mere word, it names the system that they are in.

    A part's id depends on no other part, or an update of some pages would give them other ids than a whole listing.
    """
    groups: dict[str, list[_Part]] = defaultdict(list)
    for part in parts:
        place = part.words(loaders.PLACE_KEYS)
        if place and part.page is None and not _PATH_OR_URL.search(place):
            place = f"{place}/{part.title or digest(part.text)[:12]}"
        groups[part.id or place or part.title or digest(part.text)[:12]].append(part)
    return groups


def _joined(identifier: str, parts: Sequence[_Part]) -> Listed:
    """A form feed ends each page, as in the text of a PDF, so that a citation has its page's number."""
    pieces, current = [], 1
    for page, text in dict.fromkeys((part.page, part.text) for part in parts):
        turned = max((page or current) - current, 0)
        pieces.append("\f\n" * turned + text)
        current += turned

    def values(keys: Sequence[str]) -> Iterator[object]:
        return (value for part in parts for value in part.values(keys))

    # The time at which a file was copied to a disk says nothing of its text.
    is_from_a_disk = any(values(loaders.DISK_KEYS))
    document = Document(
        identifier,
        "\n\n".join(pieces),
        format="md",
        title=next(filter(None, (part.title for part in parts)), None),
        url=next(filter(None, map(web_address, values(loaders.URL_KEYS))), None),
        owner=next(filter(None, map(_names, values(loaders.OWNER_KEYS))), None),
        date=next(filter(None, map(date_of, values(["date"] if is_from_a_disk else loaders.DATE_KEYS))), None),
        standing=next(filter(None, map(_standing, values(loaders.STATUS_KEYS))), None),
    )
    return Listed(document, [readers for part in parts for readers in part.readers], [part.text for part in parts])


def _names(value: object) -> str:
    return ", ".join(name for name in (value if isinstance(value, list) else [value]) if isinstance(name, str))


def _standing(value: object) -> Standing | None:
    """Confluence calls every published page current, so only a status that puts a page out of force counts."""
    return standing_of(status_of(str(value), is_a_decision=False), "").standing
