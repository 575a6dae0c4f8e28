"""Says for which edition, language and time a text holds, and so which texts can dispute each other."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from riverbank.model.dates import first_and_last_day
from riverbank.model.metadata import Standing


class Applicability(NamedTuple):
    """`translation` is the language of one. A text with `as_of` speaks of that year, month or day, and not of now.

    `date` is the one that its page states.
    """

    standing: Standing = Standing.CURRENT
    edition: str | None = None
    is_latest: bool = True
    translation: str | None = None
    as_of: str | None = None
    date: str | None = None

    def is_beside(self, other: "Applicability") -> bool:
        """Whether one reader would be given both. A page with no edition stands beside the latest."""
        if self.translation != other.translation:
            return False
        if None in (self.edition, other.edition):
            return self.is_latest and other.is_latest
        return (self.edition, self.is_latest) == (other.edition, other.is_latest)


IN_FORCE = frozenset([Applicability()])


class Contest(IntEnum):
    """What a difference between two texts amounts to."""

    NOTHING = 0
    SUSPICION = 1
    CONFLICT = 2


def contest(ours: Iterable[Applicability], theirs: Iterable[Applicability]) -> Contest:
    """Each side has an applicability for each place that states it."""
    found = Contest.NOTHING
    for left, right in product(ours, theirs):
        if (found := max(found, _contest(left, right))) is Contest.CONFLICT:
            break
    return found


def _contest(left: Applicability, right: Applicability) -> Contest:
    standings = {left.standing, right.standing}
    if not left.is_beside(right) or not standings <= {Standing.CURRENT, Standing.INFORMAL}:
        return Contest.NOTHING
    return min(_in_time(left, right), Contest.SUSPICION if Standing.INFORMAL in standings else Contest.CONFLICT)


def _in_time(left: Applicability, right: Applicability) -> Contest:
    """A memo disputes a page that is older than it, which may have missed the news, and none that is newer."""
    if left.as_of == right.as_of:
        return Contest.CONFLICT
    if left.as_of and right.as_of:
        return Contest.SUSPICION if left.as_of[:4] == right.as_of[:4] else Contest.NOTHING
    said, revised = (left.as_of, right.date) if left.as_of else (right.as_of, left.date)
    if not (said and revised):
        return Contest.SUSPICION
    return Contest.NOTHING if first_and_last_day(revised)[0] > first_and_last_day(said)[1] else Contest.CONFLICT


def gives_way(place: Applicability, other: Applicability) -> bool:
    """Whether an answer is taken from the other: the original of a translation, or a page newer than a memo."""
    is_outdated = place.as_of and not other.as_of and _in_time(place, other) is Contest.NOTHING
    return bool(is_outdated or (place.translation and not other.translation))


def circles(places: Iterable[Applicability]) -> Iterator[Applicability]:
    """One for each edition and translation. Two texts that stand beside each other are both beside one of these."""
    distinct = {(place.translation or "", place.edition or "", place.is_latest) for place in places}
    for translation, edition, is_latest in sorted(distinct):
        yield Applicability(edition=edition or None, is_latest=is_latest, translation=translation or None)


def edition_key(name: str) -> tuple[tuple[int, ...], str]:
    """Sorts editions by their numbers. "v2", "2.0" and "2.x" have one key."""
    words = name.lower().strip().removeprefix("version").strip(" -_")
    parts = words.removeprefix("v").removesuffix(".x").split(".")
    if not all(part.isascii() and part.isdecimal() and len(part) < 10 for part in parts):
        return (), words
    numbers = list(map(int, parts))
    while len(numbers) > 1 and not numbers[-1]:
        numbers.pop()
    return tuple(numbers), ""
