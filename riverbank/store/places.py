"""Reads for which editions, languages and times facts and statements are stated."""

from collections import defaultdict
from collections.abc import Callable, Collection

from riverbank.model.applicability import IN_FORCE, Applicability
from riverbank.model.metadata import Standing
from riverbank.store.session import Session


def read_places(
    session: Session, ids: Collection[int], is_accepted: Callable[[int], bool] = lambda _: False
) -> dict[int, frozenset[Applicability]]:
    """What no page states, such as a conclusion, is simply in force. So is a draft's claim that a reviewer accepted."""
    found: dict[int, set[Applicability]] = defaultdict(set)
    for claim, standing, *rest in session.settle.places_of(ids=ids) if ids else ():
        found[claim].add(Applicability._make((Standing.CURRENT if is_accepted(claim) else Standing(standing), *rest)))
    return {claim: frozenset(found[claim]) or IN_FORCE for claim in ids}
