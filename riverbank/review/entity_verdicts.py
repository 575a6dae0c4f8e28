"""Merges and splits entities on a reviewer's verdict, and undoes those verdicts."""

from collections.abc import Collection, Iterable

from riverbank.errors import TransitionError, UsageError
from riverbank.model.names import Key, name_key
from riverbank.read.entities import NamedEntity, entities, own_key
from riverbank.read.lookup import find_things
from riverbank.read.reader import Reader
from riverbank.results.reports import Entity
from riverbank.review.verdicts import Reviewer
from riverbank.settle.assumptions import covers
from riverbank.settle.change import Change
from riverbank.settle.names import read_naming, settle_names, split_stem
from riverbank.settle.passes import settle
from riverbank.settle.source_splits import split_names, unsplit
from riverbank.store.profiles import read_pool
from riverbank.store.queries.verdicts import SourceSplit
from riverbank.store.session import Session
from riverbank.store.term_ids import storable


def merge(reader: Reader, one: str, other: str, reviewer: Reviewer) -> Entity:
    first, second = NamedEntity(reader, one).name, NamedEntity(reader, other).name
    if first.entity == second.entity:
        raise TransitionError(f'"{one}" and "{other}" are already one entity.')
    keys = first.spelling.key, [second.spelling.key]
    if any(own_key(name) != name.spelling.key for name in (first, second)):
        keys = own_key(first), [own_key(second), first.spelling.key, second.spelling.key]
    _rule_on_names(reader.session, *keys, reviewer, same=True)
    merged = _entities_of(reader, [first.id, second.id])
    if len(merged) > 1:
        raise TransitionError("An earlier split keeps the two apart. Undo that first.", hint="Use `entities undo`.")
    return merged[0]


def split(reader: Reader, name: str, other: str | None, reviewer: Reviewer) -> list[Entity]:
    named = NamedEntity(reader, name)
    key = own_key(named.name)
    others = named.keys - {key}
    if other is not None:
        others &= {name_key(other), own_key(NamedEntity(reader, other).name)}
    if not others:
        raise TransitionError(f'"{name}" is not one entity with {f"{other!r}" if other else "any other name"}.')
    names = [row.id for row in reader.session.upkeep.names_of_entities(ids=[named.name.entity])]
    _rule_on_names(reader.session, key, others, reviewer, same=False)
    return _entities_of(reader, names)


def split_by_source(reader: Reader, name: str, pattern: str, reviewer: Reviewer) -> list[Entity]:
    """Makes the entity's names stand for another thing in the sources that match."""
    session, entity = reader.session, NamedEntity(reader, name).name.entity
    names = session.upkeep.names_of_entities(ids=[entity])
    stated = session.verdicts.sources_of_names(names=[row.id for row in names], ids=[], everywhere=True)
    paths = {row.path: covers(pattern, row.path, row.relative) for row in stated if not row.is_a_correction}
    if len(set(paths.values())) < 2:
        raise UsageError(
            f'The source pattern has to match some of the sources that mention "{name}", and not all: '
            f"{', '.join(sorted(paths)[:10])}."
        )
    stems = sorted({unsplit(row.stem) for row in names})
    action = session.verdicts.next_action()
    session.verdicts.add_source_split(
        action=action, stems=stems, pattern=storable(pattern), reviewer=reviewer.name, note=reviewer.note
    )
    return _resplit(reader, reviewer, [*(row.stem for row in names), *(split_stem(one, action) for one in stems)], [])


def _resplit(reader: Reader, reviewer: Reviewer, stems: list[str], undone: list[SourceSplit]) -> list[Entity]:
    change = Change(actor=reviewer.name, statements=set(reader.session.statements.statements_in_disputes()))
    split_names(reader.session, change, reader.pool, None, undone)
    settle(reader.session, change)
    return _entities_of(reader, [row.id for row in reader.session.settle.names_by_stem(stems=stems) if row.live])


def undo(reader: Reader, name: str, reviewer: Reviewer) -> list[Entity]:
    """Undoes the latest merge or split of any of the entity's names."""
    names = reader.session.upkeep.names_of_entities(ids=find_things(reader, name).entities)
    stems = {stem for row in names for stem in (row.stem, row.lookup)}
    stems |= set(map(unsplit, stems))
    if splits := reader.session.verdicts.undo_source_split(stems=stems, reviewer=reviewer.name):
        return _resplit(reader, reviewer, splits[0].stems, splits)
    undone = reader.session.verdicts.undo_identity_verdicts(stems=stems, reviewer=reviewer.name)
    if not undone:
        raise TransitionError("There is no merge or split of that name to undo.")
    _resettle(reader.session, (stem for pair in undone for stem in pair), reviewer)
    return _entities_of(reader, [row.id for row in names])


def _entities_of(reader: Reader, names: list[int]) -> list[Entity]:
    found = entities(reader, reader.session.forget.entities_of_names(ids=names))
    return sorted(found.values(), key=lambda entity: entity.label)


def _rule_on_names(session: Session, name: Key, others: Collection[Key], reviewer: Reviewer, *, same: bool) -> None:
    action = session.verdicts.next_action()
    for other in set(others) - {name}:
        first, second = sorted((name, other))
        session.verdicts.add_identity_verdict(
            action=action, same=same, reviewer=reviewer.name, note=reviewer.note, keys=[*first, *second]
        )
    _resettle(session, (key.stem for key in (name, *others)), reviewer)


def _resettle(session: Session, stems: Iterable[str], reviewer: Reviewer) -> None:
    change = Change(actor=reviewer.name)
    settle_names(session, change, {}, stems, read_naming(session, read_pool(session)))
    settle(session, change)
