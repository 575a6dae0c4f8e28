"""Decides which texts a question or a claim is put to: those in force, of the edition that it is about."""

import re
from datetime import date, timedelta
from typing import NamedTuple, Protocol

from riverbank.errors import UsageError
from riverbank.model.amounts import one_of
from riverbank.model.applicability import edition_key
from riverbank.model.dates import first_and_last_day
from riverbank.model.metadata import Standing
from riverbank.store.queries.binding import Ids
from riverbank.store.queries.search import Edition, InFocus
from riverbank.store.session import Session
from riverbank.text.words.grammar import PAST_AUXILIARIES, PREPOSITIONS
from riverbank.text.words.standing import BEFORE_EDITIONS, EDITIONS

# A memo answers for so long, unless a page that is kept up to date says otherwise.
_NEWS_FOR = timedelta(days=365)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_PAST = re.compile(rf"\b{one_of(PAST_AUXILIARIES)}\b", re.IGNORECASE)
_NAME = r"\w+(?:[.-]\w+)*"
_EDITION = re.compile(
    rf"(?:^|\b(?P<before>{one_of(BEFORE_EDITIONS)}) )(?:the )?"
    rf"(?:{one_of(EDITIONS)} (?P<after>{_NAME})|(?P<v>v\d[\w.]*\b)"
    rf"|(?!{one_of(BEFORE_EDITIONS)} )(?P<first>{_NAME}) {one_of(EDITIONS)}\b"
    rf"|(?<=in )(?P<bare>\d+\.[\dx][\d.]*\b)(?= ?[,?.]?$|,))(?! of\b),?",
    re.IGNORECASE,
)
_DROPPED = PREPOSITIONS | {"using", "the"}
NOT_POLICY = "is not policy"
_NOT_IN_FORCE = {Standing.INFORMAL: NOT_POLICY, Standing.DRAFT: "is a draft", Standing.ARCHIVED: "is archived"}


class Placed(Protocol):
    @property
    def standing(self) -> str: ...
    @property
    def edition(self) -> str | None: ...
    @property
    def is_latest(self) -> bool: ...
    @property
    def as_of(self) -> str | None: ...


class Focus(NamedTuple):
    """`editions` are the spellings of one, or none for the latest. Pages with no edition count if it `is_present`.

    `years` are those that were asked about, and a question that `is_of_the_past` names none. With `on_the_rest`,
    a search finds what it would otherwise leave out. The SQL function `is_in_focus` chooses fragments likewise.
    """

    editions: tuple[str, ...] = ()
    is_present: bool = True
    years: tuple[str, ...] = ()
    is_of_the_past: bool = False
    on_the_rest: bool = False

    @property
    def since(self) -> str:
        """The date of the oldest memo that counts."""
        return "" if self.is_of_the_past else (date.today() - _NEWS_FOR).isoformat()

    @property
    def for_search(self) -> InFocus:
        return InFocus(
            editions=list(self.editions),
            is_present=self.is_present,
            since=self.since,
            years=list(self.years),
            on_the_rest=self.on_the_rest,
        )

    def has(self, text: Placed) -> bool:
        return self.reservation(text) is None

    def reservation(self, text: Placed) -> str | None:
        """Why a text can't settle the matter, in words that can follow its name."""
        if text.standing != Standing.CURRENT:
            return _NOT_IN_FORCE[Standing(text.standing)]
        if text.edition is None and not self.is_present:
            return "is not of the edition asked for"
        if text.edition is not None and not (text.edition in self.editions if self.editions else text.is_latest):
            return "is of another edition"
        if text.as_of and text.as_of[:4] not in self.years and not self._is_recent(text.as_of):
            return f"speaks of {text.as_of}"
        return None

    def _is_recent(self, as_of: str) -> bool:
        first, last = first_and_last_day(as_of)
        return as_of >= self.since if first == last or self.is_of_the_past else first <= date.today() <= last


def focus_on(session: Session, text: str, edition: str | None, within: Ids | None) -> tuple[Focus, str]:
    """Returns the text too, without the words that name an edition, as no page of that edition need have them."""
    found = list(_EDITION.finditer(text))
    stored = session.search.editions(within=within) if found or edition is not None or within else []
    named = [(match, own) for match in found if (own := _on_edition(_name_in(match), stored))]
    if edition is not None and _on_edition(edition, stored) is None:
        known = ", ".join(sorted((row.name for row in stored if row.name), key=edition_key)) or "none"
        raise UsageError(f"No source is of the edition “{edition}”. The editions are: {known}.")
    focus: Focus | None = None
    if len(named) == 1:
        focus, text = named[0][1], _without(named[0][0])
    elif edition is not None:
        focus = _on_edition(edition, stored)
    elif within and len(stored) == 1 and stored[0].name:  # the sources that were asked for are of one edition
        focus = Focus((stored[0].name,))
    years = tuple(_YEAR.findall(text))
    return (focus or Focus())._replace(years=years, is_of_the_past=not years and bool(_PAST.search(text))), text


def _on_edition(name: str, stored: list[Edition]) -> Focus | None:
    rows = [row for row in stored if row.name and edition_key(row.name) == edition_key(name)]
    return Focus(tuple(row.name for row in rows), any(row.is_latest for row in rows)) if rows else None


def _name_in(match: re.Match[str]) -> str:
    return match["after"] or match["first"] or match["v"] or match["bare"]


def _without(match: re.Match[str]) -> str:
    """A preposition goes with the edition. In "Does version 2 keep logs?", the edition is the subject."""
    before = match["before"] or ""
    kept = "" if not before or before.lower() in _DROPPED else f"{before} it"
    text = " ".join(f"{match.string[: match.start()]}{kept} {match.string[match.end() :]}".split())
    return re.sub(r"[, ]+([?.])$", r"\1", text[:1].upper() + text[1:] if not match.start() else text)
