"""Lists the open or the suspected conflicts a page at a time, filtered by collection, owner and kind."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from riverbank.compiler.collections.manage import groups
from riverbank.model.conflicts import ConflictKind
from riverbank.model.owners import is_owned_by, owner_key, owner_members
from riverbank.read.conflicts import open_conflicts
from riverbank.read.pages.paging import CARDS_A_PAGE, rows_before
from riverbank.read.reader import Reader, fact_id
from riverbank.read.statement_conflicts import explain_suspected, suspected_pairs
from riverbank.results.knowledge import Conflict
from riverbank.results.pages import ConflictFilters, Paged


class Filter(NamedTuple):
    """A conflict passes if some side of it is in the collection, and some side has the owner."""

    collection: str | None = None
    owner: str | None = None
    kind: str | None = None


class _Listed(NamedTuple):
    kind: str
    members: frozenset[int]
    collections: set[str]
    owners: set[str]

    def passes(self, wanted: Filter) -> bool:
        return (
            (not wanted.collection or wanted.collection in self.collections)
            and (not wanted.owner or any(is_owned_by(owner, wanted.owner) for owner in self.owners))
            and (not wanted.kind or wanted.kind == self.kind)
        )


def _listed(reader: Reader, *, suspected: bool) -> list[_Listed]:
    session = reader.session
    if suspected:
        rows = [(ConflictKind.SUSPECTED.value, [row.one, row.other]) for row in suspected_pairs(session)]
    else:
        rows = session.pages.all_conflicts()
    collection_of = {source.id: group.name for group in (groups(session) if rows else ()) for source in group.sources}
    collections: dict[int, set[str]] = defaultdict(set)
    owners: dict[int, set[str]] = defaultdict(set)
    for claim, source, owner in session.pages.sources_of_claims(ids={one for _, members in rows for one in members}):
        collections[claim].update(filter(None, [collection_of.get(source)]))
        owners[claim].update(filter(None, [owner]))
    return [
        _Listed(kind, frozenset(ids), *(set[str]().union(*(of[one] for one in ids)) for of in (collections, owners)))
        for kind, ids in rows
    ]


def conflicts(reader: Reader, page: int, wanted: Filter, *, suspected: bool) -> Paged[Conflict]:
    passing = [one for one in _listed(reader, suspected=suspected) if one.passes(wanted)]
    shown = [(one.kind, one.members) for one in passing[rows_before(page, CARDS_A_PAGE) :][:CARDS_A_PAGE]]
    if suspected:
        pairs = {members for _, members in shown}
        rows = suspected_pairs(reader.session)
        found = explain_suspected(reader, [row for row in rows if frozenset(row[:2]) in pairs])
    else:
        around = open_conflicts(reader, [fact for _, members in shown for fact in members])
        found = [one for one in around if (one.kind, frozenset(map(fact_id, one.claims))) in shown]
    return Paged.of(found, page, len(passing), CARDS_A_PAGE)


def filters(reader: Reader, *, suspected: bool) -> ConflictFilters:
    listed = _listed(reader, suspected=suspected)

    def counts(values: Callable[[_Listed], set[str]]) -> dict[str, int]:
        return dict(sorted(Counter(value for one in listed for value in values(one)).items()))

    members = {member for one in listed for owner in one.owners for member in owner_members(owner)}
    spellings = {owner_key(member): member for member in sorted(members, reverse=True)}

    def members_of(one: _Listed) -> set[str]:
        return {spellings[owner_key(member)] for owner in one.owners for member in owner_members(owner)}

    return ConflictFilters(counts(lambda one: one.collections), counts(members_of), counts(lambda one: {one.kind}))
