"""Gives a name a key of its own in the sources where a reviewer has ruled that it stands for another thing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from riverbank.model.entity_resolution import Spelling
from riverbank.model.names import LOCAL, Key
from riverbank.model.profile.pool import Pool
from riverbank.settle.assumptions import covers
from riverbank.settle.change import Change
from riverbank.settle.names import move_claims, read_naming, settle_names, split_stem
from riverbank.store.queries.verdicts import NameInSource, SourceSplit
from riverbank.store.rows import NameRow
from riverbank.store.session import Session

_SPLIT = re.compile(rf"{LOCAL}split (\d+)$")


def unsplit(stem: str) -> str:
    return _SPLIT.sub("", stem)


def split_names(
    session: Session, change: Change, pool: Pool, sources: Collection[int] | None, undone: Iterable[SourceSplit] = ()
) -> None:
    """Applies the standing splits to new sources, or with None to all the sources and the verdicts on their facts."""
    splits = session.verdicts.source_splits()
    stems = {one for split in (*splits, *undone) for one in _stems(split)}
    if not stems:
        return
    names = {row.id: NameRow(*row[:-1]) for row in session.settle.names_by_stem(stems=stems) if row.stem in stems}
    moves: dict[tuple[int, Spelling], list[int]] = defaultdict(list)
    for row in session.verdicts.sources_of_names(names=names, ids=sources or [], everywhere=sources is None):
        if (wanted := _spelling(names[row.name], row, splits)) != names[row.name].spelling:
            moves[row.name, wanted].append(row.source)
    standing = {one for split in splits for one in _stems(split)}
    lapsed = {one for one, name in names.items() if name.stem not in standing and name.stem != unsplit(name.stem)}
    for one in lapsed:  # a verdict may be all that still has the name
        moves.setdefault((one, _spelling(names[one], None, splits)), [])
    added = {name: NameRow.of(name) for _, name in moves}
    for (old, name), ids in moves.items():
        session.verdicts.rename_in_sources(old=old, new=added[name].id, ids=ids)
    entities = settle_names(session, change, added, stems, read_naming(session, pool))
    for (old, name), ids in moves.items() if sources is None else ():
        session.verdicts.rename_in_verdicts(old=old, new=added[name].id, ids=ids, everywhere=old in lapsed)
    move_claims(session, change, [row.id for row in added.values() if row.id in entities], is_new=sources is not None)


def idle_splits(session: Session) -> list[SourceSplit]:
    """The splits that cover no use of their name, though several sources use it."""
    idle = []
    for split in session.verdicts.source_splits():
        names = [row for row in session.settle.names_by_stem(stems=list(_stems(split))) if row.live]
        used = session.verdicts.sources_of_names(names=[row.id for row in names], ids=[], everywhere=True)
        paths = {(row.path, row.relative) for row in used if not row.is_a_correction}
        idle += [split] * (len(paths) > 1 and not any(covers(split.pattern, *one) for one in paths))
    return idle


def _stems(split: SourceSplit) -> Iterator[str]:
    for stem in split.stems:
        yield from (stem, split_stem(stem, split.action))


def _spelling(name: NameRow, source: NameInSource | None, splits: list[SourceSplit]) -> Spelling:
    """The latest split that covers the source decides. A correction stays with the thing that it was made for."""
    stem = own = unsplit(name.stem)
    for split in (split for split in splits if source and own in split.stems):
        assert source
        apart = split_stem(own, split.action)
        if name.stem == apart if source.is_a_correction else covers(split.pattern, source.path, source.relative):
            stem = apart
    return name.spelling._replace(key=Key(stem, name.qualifier))
