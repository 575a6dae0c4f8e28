"""Scores the evidence for one side of a conflict."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from riverbank.model.status import Support, confidence

DEFAULT_AUTHORITY = 0.5
_UNDATED = 0.75
_HALF_LIFE_DAYS = 2 * 365


class Witness(NamedTuple):
    """A piece of evidence, with its source's authority and stated date."""

    support: Support
    authority: float
    dated: date | None


def strength(witnesses: Sequence[Witness], newest: date | None) -> float:
    """The confidence that the side would have if each score were weighed by its source's authority and recency.

    `newest` is the latest stated date on any side.
    """
    return confidence(
        one.support._replace(score=one.support.score * one.authority * _recency(one.dated, newest)) for one in witnesses
    )


def _recency(dated: date | None, newest: date | None) -> float:
    if newest is None:
        return 1.0
    return _UNDATED if dated is None else 0.5 + 0.5 * float(0.5 ** ((newest - dated).days / _HALF_LIFE_DAYS))
