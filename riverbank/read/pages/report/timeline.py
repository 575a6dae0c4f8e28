"""Counts the conflicts and the fixes that were open at each time, from the store's history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime

from riverbank.read.fixes import left_alone
from riverbank.read.reader import Reader

# Something, and when it began and ended. It has no end if it still holds.
_Period = tuple[Hashable, datetime, datetime | None]


@dataclass(frozen=True)
class Point:
    at: datetime
    conflicts: int
    fixes: int


def timeline(
    reader: Reader, is_wanted: Callable[[str | None], bool], inferred: Collection[int], now: Point
) -> list[Point]:
    """A point for the start of the history, one for each change of a count, and `now`.

    `is_wanted` chooses pages by their latest owner. The conflicts of the `inferred` claims, which no page states, count
    whatever their owner.
    """
    history = reader.session.history
    files = {row.id: row for row in history.sources_ever()}
    wanted = {source for source, row in files.items() if is_wanted(row.owner)}
    conflicts = _counts(
        (row.conflict, row.born, row.died)
        for row in history.conflict_periods()
        if is_wanted(None) or row.claim in inferred or not wanted.isdisjoint(row.sources)
    )
    overruled = [row for row in history.overruled_periods() if row.source in wanted]
    exempt = left_alone(reader, {row.claim for row in overruled})
    fixes = _counts(
        ((row.source, row.char_start), row.born, row.died)
        for row in overruled
        if (row.claim, files[row.source].path) not in exempt
    )
    start = max([min((files[source].born for source in wanted), default=now.at), *history.history_from()])
    points = [Point(start, 0, 0)]
    for at in sorted(conflicts.keys() | fixes.keys()):
        last = points[-1]
        point = Point(max(at, start), conflicts.get(at, last.conflicts), fixes.get(at, last.fixes))
        if at <= start:
            points = [point]
        elif (point.conflicts, point.fixes) != (last.conflicts, last.fixes):
            points.append(point)
    return [*points, now]


def _counts(periods: Iterable[_Period]) -> dict[datetime, int]:
    """How many different things held, from each time on at which that may have changed."""
    changes: dict[datetime, Counter[Hashable]] = defaultdict(Counter)
    for thing, born, died in periods:
        changes[born][thing] += 1
        if died:
            changes[died][thing] -= 1
    holding: Counter[Hashable] = Counter()
    counts = {}
    for at in sorted(changes):
        for thing, change in changes[at].items():
            holding[thing] += change
            if not holding[thing]:
                del holding[thing]
        counts[at] = len(holding)
    return counts
