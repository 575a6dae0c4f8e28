"""Defines a document that is handed to a compile, where a file is found by it."""

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import PurePosixPath

from riverbank.errors import UsageError
from riverbank.model.metadata import Metadata, Standing
from riverbank.sources.formats import format_for, plugins, suffixes
from riverbank.sources.sites.occasions import read_date

_WEB_ADDRESS = re.compile(r"(https?)(://[^\x00-\x1f\x7f]+)", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    """A page from a wiki, a database or any other place that is not a file. It has either `text` or a file's `data`.

    `id` identifies it in its collection, from one compile to the next. `format` is a file extension, such as "html".
    It defaults to the extension of the id, and to Markdown. `url` is only shown, and only if it is a web address.
    `date` is a year, a month or a day. `standing` is "current", "draft" or "archived". `readers` are the groups that
    may read it: an empty list allows nobody, and a string is one group.
    """

    id: str
    text: str | None = field(default=None, repr=False)
    _: KW_ONLY
    data: bytes | None = field(default=None, repr=False)
    format: str | None = None
    title: str | None = None
    url: str | None = None
    owner: str | None = None
    date: str | datetime.date | None = None
    standing: str | None = None
    readers: str | Iterable[str] | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.id, str) and self.id.strip()):
            raise UsageError(f"A document's id is a string that is not empty, and {self.id!r:.80} is not.")
        if fault := self._fault():
            raise UsageError(f"The document {self.id!r:.200} {fault}.")
        object.__setattr__(self, "readers", as_groups(self.readers))

    def _fault(self) -> str | None:
        if (self.text is None) == (self.data is None):
            return "needs either `text` or `data`"
        if not isinstance(self.data, bytes | None):
            return f"has {type(self.data).__name__} as its `data`, which must be bytes"
        for name in ("text", "format", "title", "url", "owner", "standing"):
            if not isinstance(value := getattr(self, name), str | None):
                hint = ". Give a file's bytes as `data=`" if isinstance(value, bytes) else ""
                return f"has {type(value).__name__} as its `{name}`, which must be a string{hint}"
        if self.date and not date_of(self.date):
            return f"has the date {self.date!r:.80}, which can't be read. Write it as 2026-03-31"
        if self.standing is not None and self.standing not in set(Standing):
            return f"has the standing {self.standing!r:.80}. Choose from: current, draft, archived"
        if self.format and self.suffix not in suffixes():
            return f"has the format {self.format!r:.80}. Choose from: {', '.join(suffixes())}"
        if self.format and self.text is not None and _is_binary(self.suffix):
            return f"has the format {self.format!r}, which needs the file's bytes as `data`"
        return None

    @property
    def suffix(self) -> str:
        """The extension of the files that are read as it is. Text that was taken out of a PDF or a page is Markdown."""
        if self.format:
            return f".{self.format.lower().lstrip('.')}"
        suffix = PurePosixPath(self.id).suffix.lower()
        if suffix not in suffixes():
            return ".md"
        is_markup = format_for(f"any{suffix}").converter == "html:from_html"
        is_extracted = self.text is not None and (_is_binary(suffix) or (is_markup and "</" not in self.text))
        return ".md" if is_extracted else suffix

    @property
    def metadata(self) -> Metadata:
        return Metadata(
            standing=Standing(self.standing) if self.standing else None,
            reason="the document's `standing`" if self.standing else None,
            date=date_of(self.date),
            owner=one_line(self.owner) or None,
            url=web_address(self.url),
        )


def _is_binary(suffix: str) -> bool:
    return suffix in plugins() or format_for(f"any{suffix}").is_binary


def as_groups(readers: object) -> object:
    """A list, or else the value as it is, which the compile then reports as unreadable."""
    if isinstance(readers, str):
        return [readers]
    return list(readers) if isinstance(readers, Iterable) and not isinstance(readers, Mapping | bytes) else readers


def one_line(text: str | None) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text or "").split())


def date_of(value: object) -> str | None:
    """Takes a date, a time or their text."""
    return read_date(str(value), None) if isinstance(value, str | datetime.date) else None


def web_address(value: object) -> str | None:
    found = _WEB_ADDRESS.fullmatch(value.strip()) if isinstance(value, str) else None
    return found[1].lower() + one_line(found[2]).replace(" ", "%20") if found else None
