"""Gathers what the report tells of, from one snapshot of the store, with its secrets masked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from riverbank.errors import NotFoundError, nearest
from riverbank.model.metadata import Standing
from riverbank.model.owners import is_owned_by, owner_key, owner_members
from riverbank.read.conflicts import open_conflicts
from riverbank.read.fixes import open_fixes
from riverbank.read.pages import conflict_lists
from riverbank.read.pages.report.timeline import Point, timeline
from riverbank.read.reader import Reader, fact_id, is_stale
from riverbank.read.reports import comparison, waiting_requests
from riverbank.read.secrets import StoredSecrets
from riverbank.results.compiles import Comparison
from riverbank.results.fixes import Fix
from riverbank.results.knowledge import Conflict, Evidence
from riverbank.results.masking import masked
from riverbank.results.reports import AskedQuestion


@dataclass(frozen=True)
class PlacedConflict:
    """`places` has, for each of its claims, where it is stated, or for a conclusion where its premises are."""

    conflict: Conflict
    places: list[list[Evidence]]

    @property
    def owners(self) -> list[str | None]:
        return [piece.owner for pieces in self.places for piece in pieces] or [None]


@dataclass(frozen=True)
class StalePage:
    path: str
    url: str | None
    owner: str | None
    date: str
    stale_days: int


@dataclass(frozen=True)
class Work:
    """What waits for someone. Each list has the most pressing first."""

    conflicts: list[PlacedConflict] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    stale: list[StalePage] = field(default_factory=list)
    gaps: list[AskedQuestion] = field(default_factory=list)

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return len(self.conflicts), len(self.fixes), len(self.stale), len(self.gaps)


@dataclass(frozen=True)
class Contents:
    """With an `owner`, `work` and the counts of pages and suspicions are theirs, and the rest is the whole store's.

    `aged` counts the pages that have an age limit, and `undated` those of them that have no date. `other_gaps` are
    not the owner's. `has_restricted` is set if restricted text is in view. `boundaries` are those that refuse.
    """

    owner: str | None
    groups: list[str] | None
    at: datetime
    last_compiled: datetime | None
    work: Work
    history: list[Point]
    history_from: datetime | None
    compared: Comparison
    suspected: int
    requests: int
    questions: int
    other_gaps: int
    pages: int
    unread: int
    aged: int
    undated: int
    has_restricted: bool
    boundaries: list[str]


def gather(reader: Reader, asked: Sequence[AskedQuestion], owner: str | None, groups: Iterable[str] | None) -> Contents:
    def is_wanted(named: str | None) -> bool:
        return owner is None or is_owned_by(named, owner)

    session = reader.session
    every_page = session.pages.dated_sources()
    pages = [page for page in every_page if is_wanted(page.owner)]
    if owner is not None and not pages:
        known = sorted({member for page in every_page for member in owner_members(page.owner)})
        raise NotFoundError(f"No page has the owner “{owner}”. {nearest(owner, known) if known else ''}".strip())
    aged = [page for page in pages if page.stale_days is not None and page.standing == Standing.CURRENT]
    stale = [
        StalePage(page.path, page.url, page.owner, page.date, page.stale_days or 0)
        for page in aged
        if page.date and is_stale(page.date, page.stale_days)
    ]
    placed = (
        PlacedConflict(conflict, list(map(reader.support, conflict.claims)))
        for conflict in open_conflicts(reader, None)
    )
    work = Work(
        conflicts=sorted((own for own in placed if any(map(is_wanted, own.owners))), key=lambda own: -len(own.owners)),
        fixes=open_fixes(reader, owner),
        stale=sorted(stale, key=lambda page: (page.date, page.path)),
        gaps=[question for question in asked if question.level != "covered" and is_wanted(question.owner)],
    )
    inferred = {fact_id(claim) for own in work.conflicts for claim in own.conflict.claims if not claim.evidence}
    now = Point(session.history.now(), len(work.conflicts), len(work.fixes))
    restricted = session.source_readers.count_restricted(ids=[page.id for page in every_page])
    contents = Contents(
        owner=owner,
        groups=None if groups is None else sorted(filter(None, groups)),
        at=now.at,
        last_compiled=session.read.totals().last_compiled,
        work=work,
        history=timeline(reader, is_wanted, inferred, now),
        history_from=next(iter(session.history.history_from()), None),
        compared=comparison(session),
        suspected=conflict_lists.conflicts(reader, 1, conflict_lists.Filter(owner=owner), suspected=True).total,
        requests=waiting_requests(session).waiting,
        questions=len(asked),
        other_gaps=sum(question.level != "covered" for question in asked) - len(work.gaps),
        pages=len(pages),
        unread=sum(not page.complete for page in every_page),
        aged=len(aged),
        undated=sum(page.date is None for page in aged),
        has_restricted=reader.has_restrictions and (groups is None or restricted > 0),
        boundaries=sorted({boundary.id for boundary, _ in reader.pool.boundaries if boundary.refuse}),
    )
    return masked(contents, StoredSecrets(session).texts)


def by_owner(work: Work) -> list[tuple[str | None, Work]]:
    """Each person's or team's share, the largest first, and last what has no owner. Shared work is in each share."""
    shares: dict[str | None, Work] = defaultdict(Work)
    spellings: dict[str, str] = {}

    def shares_of(*owners: str | None) -> list[Work]:
        names: set[str | None] = set()
        for members in map(owner_members, owners):
            names.update([spellings.setdefault(owner_key(member), member) for member in members] or [None])
        return [shares[name] for name in names]

    for conflict in work.conflicts:
        for share in shares_of(*conflict.owners):
            share.conflicts.append(conflict)
    for fix in work.fixes:
        for share in shares_of(fix.owner):
            share.fixes.append(fix)
    for page in work.stale:
        for share in shares_of(page.owner):
            share.stale.append(page)
    for gap in work.gaps:
        for share in shares_of(gap.owner):
            share.gaps.append(gap)

    def order(name: str | None) -> tuple[bool, int, int, str]:
        counts = shares[name].counts
        return name is None, -sum(counts[:2]), -sum(counts), name or ""

    return [(name, shares[name]) for name in sorted(shares, key=order)]
