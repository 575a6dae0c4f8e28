"""Reads and writes who may read each source, claim, name, entity and absence."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from riverbank.model.audience import EVERYONE, Audience
from riverbank.store.session import Session
from riverbank.store.term_ids import hash_id


class Audiences:
    """The stored audiences, by the id of what they may read. With no restriction in the store, it reads none."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.are_restricted = session.readers.has_restrictions()
        self._known: dict[int, Audience] = {}

    def load(self, ids: Iterable[int]) -> None:
        """Reads many at once, as `of` would one by one."""
        if self.are_restricted and (wanted := set(ids) - self._known.keys()):
            stored = dict(self._session.readers.audiences_of(ids=wanted))
            audiences = read_audiences(self._session, stored.values())
            self._known |= {key: audiences[stored.get(key)] for key in wanted}

    def of(self, key: int) -> Audience:
        if not self.are_restricted:
            return EVERYONE
        if key not in self._known:
            self.load([key])
        return self._known[key]

    def changed(self, wanted: Mapping[int, Audience]) -> dict[int, Audience]:
        """Those that differ from the stored ones."""
        self.load(wanted)
        return {key: audience for key, audience in wanted.items() if audience != self.of(key)}

    def write(self, wanted: Mapping[int, Audience], *, is_source: bool = False) -> None:
        changed = self.changed(wanted)
        ids = save_audiences(self._session, changed.values())
        rows = [(key, identifier) for key, audience in changed.items() if (identifier := ids[audience])]
        self._session.readers.restrict(rows, is_source=is_source)
        if released := [key for key, audience in changed.items() if not audience.is_restricted]:
            self._session.readers.release(ids=released)
        self._known |= changed


def read_audiences(session: Session, ids: Collection[int | None]) -> Mapping[int | None, Audience]:
    """The result has these audiences by their ids, and has None for everyone."""
    found: dict[int | None, Audience] = {None: EVERYONE}
    if wanted := set(filter(None, ids)):
        found.update((key, _parsed(passes)) for key, passes in session.readers.passes_of(ids=wanted))
    return found


@lru_cache(maxsize=4096)
def _parsed(passes: str) -> Audience:
    return Audience.from_lists(json.loads(passes))


def save_audiences(session: Session, audiences: Iterable[Audience]) -> dict[Audience, int | None]:
    """Returns their ids. Everyone has none."""
    texts = {audience: json.dumps(audience.as_lists()) for audience in set(audiences) if audience.is_restricted}
    ids = dict(session.readers.add_audiences([(hash_id(text), text) for text in texts.values()]))
    return {EVERYONE: None} | {audience: ids[hash_id(text)] for audience, text in texts.items()}
