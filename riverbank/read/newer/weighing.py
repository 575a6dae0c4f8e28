"""Weighs the signs of recency. A side looks newer if some sign points to it, and none to another."""

from dataclasses import replace

from riverbank.read.newer.by_dates import Dates
from riverbank.read.newer.by_history import History
from riverbank.read.newer.by_reading import Readings
from riverbank.read.newer.sides import Side, sides_of
from riverbank.results.knowledge import Conflict, Newer
from riverbank.store.session import Session


def with_newer(session: Session, conflicts: list[Conflict]) -> list[Conflict]:
    sides = list(map(sides_of, conflicts))
    claims = [claim for own in sides for side in own for claim in side]
    if not claims:
        return conflicts
    readings, dates = Readings(session, claims), Dates(session, claims)
    history = History(session, list(filter(None, sides)))
    strongest_first = (history.signs, readings.wording, dates.signs, readings.models_view)
    return [
        replace(conflict, newer=_agreed([sign for signs in strongest_first for sign in signs(own)], own))
        if own
        else conflict
        for conflict, own in zip(conflicts, sides, strict=True)
    ]


def _agreed(signs: list[Newer], sides: list[Side]) -> Newer | None:
    side_of = {claim.fact.id: at for at, side in enumerate(sides) for claim in side}
    return signs[0] if len({side_of[sign.claim] for sign in signs}) == 1 else None
