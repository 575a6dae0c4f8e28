"""Where things stand in the picture of an entity's neighbourhood."""

from typing import NamedTuple

from riverbank.results.pages import Claim, EntityPage

_MOST_A_SIDE, _ROW = 9, 44


class Neighbour(NamedTuple):
    """`side` is -1 for what points at the entity, and 1 for what it points at."""

    side: int
    y: int
    iri: str
    label: str
    relation: str
    status: str


class Picture(NamedTuple):
    height: int
    neighbours: list[Neighbour]
    left_out: int


def neighbourhood(page: EntityPage) -> Picture:
    sides = {
        -1: _grouped([(one.subject, one.subject_label, one) for one in page.mentions]),
        1: _grouped([(one.object, one.object_label, one) for one in page.claims if one.links_object]),
    }
    height = _ROW * max(2, *(min(len(side), _MOST_A_SIDE) for side in sides.values()))
    neighbours = []
    for side, found in sides.items():
        shown = found[:_MOST_A_SIDE]
        top = (height - _ROW * (len(shown) - 1)) // 2
        neighbours += [Neighbour(side, top + _ROW * row, *one) for row, one in enumerate(shown)]
    return Picture(height, neighbours, sum(map(len, sides.values())) - len(neighbours))


def _grouped(links: list[tuple[str, str, Claim]]) -> list[tuple[str, str, str, str]]:
    """One line for each neighbour and status. Each relation gets a place before any gets a second."""
    relations: dict[tuple[str, str, str], list[str]] = {}
    for entity, label, claim in links:
        stance = "not " * claim.denied + f"{claim.modality} " * (claim.modality != "is")
        relations.setdefault((entity, label, claim.status), []).append(stance + claim.predicate_label)
    rows = [(entity, label, ", ".join(names), status) for (entity, label, status), names in relations.items()]
    seen: dict[str, int] = {}
    ranks = {}
    for row in rows:
        ranks[row] = seen[row[2]] = seen.get(row[2], 0) + 1
    first = set(sorted(rows, key=ranks.__getitem__)[:_MOST_A_SIDE])
    return sorted(rows, key=lambda row: row not in first)
