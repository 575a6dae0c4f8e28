"""Makes the rows of an open conflict, with what a reader's view needs to show only a part of it."""

from collections.abc import Callable, Collection, Iterable

from riverbank.model.audience import Audience
from riverbank.model.conflicts import ConflictKind
from riverbank.store.queries.binding import int_array
from riverbank.store.rows import ConflictRow
from riverbank.store.term_ids import hash_id


def conflict_rows(
    kind: ConflictKind,
    members: Collection[int],
    audience: Callable[[int], Audience],
    rivals: Callable[[int, Collection[int]], Iterable[int]],
) -> list[ConflictRow]:
    """`rivals` gives those of the members that one of them is at odds with."""
    conflict = hash_id(kind, *map(str, sorted(members)))
    if len(members) == 1 or not any(audience(member).is_restricted for member in members):
        return [ConflictRow(conflict, kind, member) for member in members]
    return [ConflictRow(conflict, kind, member, int_array(sorted(rivals(member, members)))) for member in members]
