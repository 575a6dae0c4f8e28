"""Changes who may read some sources, logs that, and settles it. Nothing is extracted or judged."""

from collections.abc import Mapping

from riverbank.compiler.record import Records
from riverbank.compiler.store_sources import replace_sources
from riverbank.defaults import user_name
from riverbank.model.audience import EVERYONE, Audience
from riverbank.settle.change import Change
from riverbank.store.audiences import Audiences
from riverbank.store.session import Session
from riverbank.store.source_readers import read_restrictions, withhold


def narrow_readers(session: Session, limits: Mapping[int, Audience], paths: Mapping[int, str]) -> set[int]:
    """No source gains a reader, whatever another compile has done meanwhile. Returns those that lose any."""
    if not limits:
        return set()
    now = read_restrictions(session)
    withhold(session, {source: now.withheld[source] & limits[source] for source in now.withheld.keys() & limits.keys()})
    return change_readers(session, {own: now.sources.get(own, EVERYONE) & limits[own] for own in limits}, paths)


def change_readers(
    session: Session, wanted: Mapping[int, Audience], paths: Mapping[int, str], *, is_lifted: bool = False
) -> set[int]:
    stored = Audiences(session)
    if readers := stored.changed(wanted):
        rows = [(source, paths[source], str(stored.of(source)), str(own)) for source, own in readers.items()]
        session.source_readers.log_changes(rows, actor=user_name(), is_lifted=is_lifted)
        change = Change()
        replace_sources(session, Records(change.terms, readers=readers), [], change)
    return set(readers)
