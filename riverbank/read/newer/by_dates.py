"""The signs of recency in the pages' stated dates, and in the files' last commits."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from riverbank.model.dates import first_and_last_day
from riverbank.read.newer.sides import Claim, Side, against_the_rest
from riverbank.read.reader import fragment_id
from riverbank.results.knowledge import Newer
from riverbank.store.queries.recency import PageDates
from riverbank.store.session import Session

# Pages that are dated closer together may have been reviewed in one round.
_LEAST_DAYS_STATED = 30
# A commit may have changed any other line of its file, so it takes a long gap to mean anything.
_LEAST_DAYS_COMMITTED = 180
# A commit of more files is likely an import, a move or a reformatting.
_MOST_FILES = 5


class Dates:
    def __init__(self, session: Session, claims: Iterable[Claim]) -> None:
        fragments = {fragment_id(piece) for claim in claims for piece in claim.places}
        self._pages = {row.fragment: row for row in session.recency.page_dates(ids=fragments)}

    def signs(self, sides: list[Side]) -> Iterator[Newer]:
        pages = [[self._pages[fragment_id(piece)] for claim in side for piece in claim.places] for side in sides]
        if lead := _lead(pages, lambda page: page.stated, _LEAST_DAYS_STATED):
            at, ours, theirs = lead
            reason = f"Its page is dated {ours}, and no page that disagrees is dated after {theirs}."
            yield Newer(sides[at][0].fact.id, reason, "stated_date")
        if lead := _lead(pages, lambda page: page.committed, _LEAST_DAYS_COMMITTED):
            at, ours, theirs = lead
            reason = (
                f"Its file was last committed on {ours}, and no file that disagrees since {theirs}. "
                "That commit may have changed other lines."
            )
            if all(page.files <= _MOST_FILES for page in pages[at]):
                yield Newer(sides[at][0].fact.id, reason, "commit")


def _lead(
    pages: list[list[PageDates]], date_of: Callable[[PageDates], str | None], least_days: int
) -> tuple[int, str, str] | None:
    """The side whose every page is later than all the others, with its earliest date and their latest."""
    if not all(date_of(page) for side in pages for page in side):
        return None
    dates = [[date_of(page) or "" for page in side] for side in pages]
    earliest = [min(side, key=_first_day) for side in dates]
    at = earliest.index(max(earliest, key=_first_day))
    theirs = max(against_the_rest(dates, at)[1], key=_last_day)
    return (at, earliest[at], theirs) if (_first_day(earliest[at]) - _last_day(theirs)).days >= least_days else None


def _first_day(written: str) -> date:
    return first_and_last_day(written)[0]


def _last_day(written: str) -> date:
    return first_and_last_day(written)[1]
