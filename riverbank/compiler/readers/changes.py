"""Stores and logs each change of a source's readers. It narrows before any text is written, and widens only after."""

from collections import defaultdict
from collections.abc import Collection

from riverbank.compiler.locations import source_id
from riverbank.compiler.readers.access import Access
from riverbank.compiler.readers.write import change_readers, narrow_readers
from riverbank.model.audience import EVERYONE, NOBODY, Audience
from riverbank.model.terms import digest
from riverbank.store.database import Database
from riverbank.store.session import Session
from riverbank.store.source_readers import follow_folders, read_restrictions, withhold


def narrow(database: Database, access: Access) -> set[int]:
    """Returns the sources that have fewer readers now."""
    before = access.before
    wanted = {source: own for source, own in access.wanted.items() if own != before.lasting.get(source)}
    # What a lift is to end again need not begin.
    wanted |= {source: access.of(source) for source in access.lifted}
    renames = {pair for pair in access.renames if pair[0] in wanted or not access.wanted.keys().isdisjoint(pair)}
    for source, former in renames:
        wanted[former] = wanted.get(former, EVERYONE) & access.lasting(source)
    wanted = {source: own for source, own in wanted.items() if not own.includes(before.lasting.get(source, EVERYONE))}
    withheld = access.withheld - before.withheld.keys()
    if not (wanted or withheld or access.new_folders or renames - before.renames):
        return set()
    with database.write() as session:
        session.source_readers.note_renames(sorted(renames))
        follow_folders(session, access.new_folders)
        narrowed = narrow_readers(session, wanted, access.paths)
        _narrow_earlier_names(session, narrowed)
        if withheld:
            lasting = read_restrictions(session).lasting
            withhold(session, {source: lasting.get(source, EVERYONE) for source in withheld})
            change_readers(session, dict.fromkeys(withheld, NOBODY), access.paths)
    return narrowed


def _narrow_earlier_names(session: Session, sources: Collection[int]) -> None:
    """Hides the history that the sources have under other paths, from when they were open."""
    if not (sources and session.forget.former_sources()):
        return
    lasting = read_restrictions(session).lasting
    by_audience: dict[Audience, set[int]] = defaultdict(set)
    for source in sources:
        by_audience[lasting.get(source, EVERYONE)].add(source)
    for audience, ids in by_audience.items():
        paths: dict[int, str] = {}
        while earlier := session.forget.earlier_names(ids=ids | paths.keys(), empty=digest("")):
            paths |= {source_id(file.path): file.path for file in earlier}
        # One that has readers of its own may be another document, which merely had the same words.
        narrow_readers(session, {source: audience for source in paths if source not in lasting}, paths)


def widen(database: Database, access: Access, narrowed: Collection[int], failed: Collection[str]) -> None:
    """Ends a compile. A source that `failed` may still have its old text, and so keeps its readers."""
    read = {source for source in access.declared if access.paths[source] not in failed}
    lifted, cleared = access.lifted & read, read & access.before.withheld.keys()
    if not (lifted or cleared or narrowed):
        return
    with database.write() as session:
        _narrow_earlier_names(session, set(narrowed) - lifted)  # only now are the new sources' texts stored
        now = read_restrictions(session)
        session.source_readers.stop_withholding(ids=cleared)
        change_readers(
            session, {source: now.lasting.get(source, EVERYONE) for source in cleared - lifted}, access.paths
        )
        if lifted:
            readers = _of_earlier_names(session, access, lifted, now.renames)
            change_readers(session, readers | {own: access.of(own) for own in lifted}, access.paths, is_lifted=True)
        if lifted == access.lifted:
            session.source_readers.release_folders(patterns=access.released_folders)


def _of_earlier_names(
    session: Session, access: Access, lifted: set[int], renames: Collection[tuple[int, int]]
) -> dict[int, Audience]:
    """Only a rename that a compile has seen counts, as a removed source that is merely alike may say more."""
    formers: dict[int, set[int]] = defaultdict(set)
    for source, former in renames:
        formers[source].add(former)
    live = {source.id for source in session.sources.all_sources()}
    found: dict[int, Audience] = {}
    for heir in lifted:
        seen, waiting = set[int](), [heir]
        while waiting:
            earlier = formers[waiting.pop()] - seen - live
            seen |= earlier
            waiting += earlier
        for former in seen & access.paths.keys():
            found[former] = found.get(former, EVERYONE) & access.of_former(former, heir)
    return found
