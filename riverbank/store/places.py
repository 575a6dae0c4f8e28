"""Reads for which editions, languages and times facts and statements are stated."""

from collections import defaultdict
from collections.abc import Callable, Collection

from riverbank.model.applicability import IN_FORCE, Applicability
from riverbank.model.metadata import Standing
from riverbank.store.session import Session


def read_places(
    session: Session,
    ids: Collection[int],
    is_accepted: Callable[[int], bool] = lambda _: False,
    left_out: Collection[tuple[int, int]] = (),
) -> dict[int, frozenset[Applicability]]:
    """What no page states, such as a conclusion, is simply in force. So is a draft's claim that a reviewer accepted.

    `left_out` pairs claims with sources that don't count.
    """
    found: dict[int, set[Applicability]] = defaultdict(set)
    for claim, standing, *rest in session.settle.places_of(ids=ids, **in_columns(left_out)) if ids else ():
        found[claim].add(Applicability._make((Standing.CURRENT if is_accepted(claim) else Standing(standing), *rest)))
    return {claim: frozenset(found[claim]) or IN_FORCE for claim in ids}


def in_columns(pairs: Collection[tuple[int, int]]) -> dict[str, list[int]]:
    """Pairs of a claim and a source, as queries take them."""
    return {"claims": [claim for claim, _ in pairs], "sources": [source for _, source in pairs]}
