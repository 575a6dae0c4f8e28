"""Finds a source's URL, owner and date: from its front matter first, then its profile, then git."""

import re
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from riverbank.model.dates import UnreadableValueError, match_date
from riverbank.model.document import Document, Field
from riverbank.model.names import tidy
from riverbank.model.profile.schema import Profile, in_scope
from riverbank.model.strength import DEFAULT_AUTHORITY
from riverbank.sources.git import Commit

# Front matter keys, with separators removed. The first one present wins.
_URL_KEYS = ("url", "sourceurl", "canonicalurl", "canonical", "permalink", "source")
_OWNER_KEYS = ("owner", "owners", "maintainer", "author", "authors")
_DATE_KEYS = (
    "lastreviewed",
    "lastreviewedon",
    "reviewed",
    "lastupdated",
    "updated",
    "lastmod",
    "lastmodified",
    "modified",
    "date",
)
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f]+")


class Details(NamedTuple):
    """`date` is a year, a month or a day."""

    url: str | None
    owner: str | None
    date: str | None
    date_is_stated: bool
    authority: float
    stale_days: int | None


def source_details(document: Document, relative: str, profile: Profile, commit: Commit | None) -> Details:
    fields = {
        re.sub(r"[\W_]", "", block.key.lower()): ", ".join(tidy(value.plain) for value in block.values)
        for fragment in document.fragments[:1]
        for block in fragment.blocks
        if isinstance(block, Field)
    }
    ruled: dict[str, Any] = {}
    for rule in profile.sources:
        if in_scope(relative, rule.match):
            ruled |= rule.model_dump(exclude_none=True)

    url = next((fields[key] for key in _URL_KEYS if _WEB_ADDRESS.fullmatch(fields.get(key, ""))), None)
    ruled_url = ruled.get("url", "").replace("{path}", quote(relative.partition("/")[2] or relative))
    owner = next(filter(None, map(fields.get, _OWNER_KEYS)), None)
    stated = next(filter(None, (_date(fields.get(key, ""), profile) for key in _DATE_KEYS)), None) or ruled.get("date")
    dated = stated or (commit and commit.date)
    return Details(
        url=url or ruled_url or (commit.url if commit else None),
        owner=owner or ruled.get("owner") or (commit.author if commit else None),
        date=str(dated) if dated else None,
        date_is_stated=stated is not None,
        authority=ruled.get("authority", DEFAULT_AUTHORITY),
        stale_days=ruled.get("stale_after", profile.editorial_policy.stale_after),
    )


def _date(written: str, profile: Profile) -> str | None:
    """Parses a date. If the order of day and month is ambiguous, returns only the year."""
    for year_only in (False, True):
        with suppress(UnreadableValueError):
            found = match_date(written, 0, profile.date_order, year_only=year_only)
            return str(found[0]) if found else None
    return None
