"""Reads and writes what a compile goes by to decide who may read each source."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from riverbank.model.audience import Audience
from riverbank.store.audiences import read_audiences, save_audiences
from riverbank.store.session import Session


class Restrictions(NamedTuple):
    """`sources` has the readers of the restricted ones. Nobody may read one that is `withheld` until its `readers`
    can be read, and it then has those given here. `renames` pairs a source with one that it was before.
    """

    sources: dict[int, Audience]
    withheld: dict[int, Audience]
    folders: list[tuple[str, Audience]]
    renames: set[tuple[int, int]]

    @property
    def lasting(self) -> dict[int, Audience]:
        """The restrictions that only a lift ends."""
        return {source: own for source, own in (self.sources | self.withheld).items() if own.is_restricted}


def read_restrictions(session: Session) -> Restrictions:
    queries = session.source_readers
    if not (sources := queries.restricted_sources()):
        return Restrictions({}, {}, [], set())
    withheld, folders = queries.withheld_sources(), queries.restricted_folders()
    audiences = read_audiences(session, {audience for _, audience in (*sources, *withheld, *folders)})
    return Restrictions(
        {source: audiences[audience] for source, audience in sources},
        {source: audiences[audience] for source, audience in withheld},
        [(pattern, audiences[audience]) for pattern, audience in folders],
        set(queries.renames()),
    )


def withhold(session: Session, readers: Mapping[int, Audience]) -> None:
    ids = save_audiences(session, readers.values())
    session.source_readers.withhold([(source, ids[audience]) for source, audience in readers.items()])


def follow_folders(session: Session, folders: Collection[tuple[str, Audience]]) -> None:
    ids = save_audiences(session, (audience for _, audience in folders))
    session.source_readers.restrict_folders([(pattern, ids[audience]) for pattern, audience in folders])
