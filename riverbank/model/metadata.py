"""Defines what is known about a page, as against what it says: its standing, edition, language and date."""

from enum import StrEnum
from typing import NamedTuple

from riverbank.model.numerals import Notation


class Standing(StrEnum):
    """How far a text is in force, the strongest first. `INFORMAL` is for chat, proposals and unticked tasks."""

    CURRENT = "current"
    INFORMAL = "informal"
    DRAFT = "draft"
    ARCHIVED = "archived"


class Metadata(NamedTuple):
    """What one authority, such as the profile, the page or its site, says of a page. None means that it doesn't say.

    `reason` tells a user what the standing was read from, and is the same for all pages of a kind, as "`draft: true`"
    or "the folder `archive`" is. `is_latest` marks the edition that a question gets if it names none. `language` is
    a BCP 47 tag. `date` is an ISO year, month or day. A page that `is_of_its_time` is a memo, minutes or a post.
    `notation` is how it writes numbers, which parsing works out.
    """

    standing: Standing | None = None
    reason: str | None = None
    edition: str | None = None
    is_latest: bool | None = None
    language: str | None = None
    is_translation: bool | None = None
    date: str | None = None
    is_of_its_time: bool | None = None
    owner: str | None = None
    url: str | None = None
    notation: Notation | None = None

    def over(self, weaker: "Metadata") -> "Metadata":
        """Fills in what this doesn't say from a weaker authority."""
        return Metadata._make(theirs if ours is None else ours for ours, theirs in zip(self, weaker, strict=True))
