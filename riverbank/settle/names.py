"""Runs entity resolution on the names that a change affects, and moves evidence and verdicts to the new facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from riverbank.model.audience import EVERYONE, NOBODY, Audience, readers_of_any
from riverbank.model.entity_resolution import NamingRules, ResolvedEntity, Spelling, resolve_absent
from riverbank.model.names import LOCAL, Key
from riverbank.model.profile.pool import Pool
from riverbank.model.status import Modality
from riverbank.model.terms import iri
from riverbank.settle.change import Change
from riverbank.settle.name_families import Families, linked_stems, resolve_upward, stems_of
from riverbank.store.audiences import Audiences, read_audiences
from riverbank.store.rows import FactKey, NameRow
from riverbank.store.session import Session


def split_stem(stem: str, action: int) -> str:
    """The stem that a name has in the sources that a reviewer's split covers."""
    return f"{stem}{LOCAL}split {action}"


def read_naming(session: Session, pool: Pool) -> NamingRules:
    ruled: dict[bool, list[tuple[Key, Key]]] = {True: [], False: []}
    for row in session.verdicts.identity_verdicts():
        ruled[row.same].append((Key(*row[:2]), Key(*row[2:4])))
    for action, stems, _ in session.verdicts.source_splits():
        ruled[True] += pairwise(Key(split_stem(stem, action)) for stem in stems)
    return NamingRules(pool.aliases, sorted(ruled[True]), sorted(ruled[False]))


def settle_names(
    session: Session, change: Change, added: Mapping[Spelling, NameRow], stems: Iterable[str], naming: NamingRules
) -> dict[int, int]:
    """Returns the entity of each affected name. `added` has the names in new text, whose mentions are stored."""
    stored, live = _reach(session, {*stems, *(stem for name in added for stem in stems_of(name))}, naming)
    dropped = set(session.settle.drop_names(ids=stored.keys() - live))
    spellings = {row.id: name for name, row in added.items()}
    spellings |= {identifier: stored[identifier].spelling for identifier in live}

    audiences = Audiences(session)
    readers = _readers_of(session, spellings) if audiences.are_restricted else dict.fromkeys(spellings, EVERYONE)
    by_spelling = {name: readers[identifier] for identifier, name in spellings.items()}
    resolved = resolve_upward(by_spelling, naming)
    _store_labels(session, change, set(resolved.values()))
    entity_of = {identifier: change.terms.add(iri(resolved[name].iri)) for identifier, name in spellings.items()}
    if audiences.are_restricted:
        audiences.write(readers | _joined((entity_of[name], audience) for name, audience in readers.items()))
    if held := stored.keys() - live - dropped:
        family = Families(spellings.values(), naming)
        for identifier in held:
            name = stored[identifier].spelling
            known = [other for other in family.of(name) if by_spelling[other].includes(audiences.of(identifier))]
            entity_of[identifier] = change.terms.add(iri(resolve_absent(name, known, naming).iri))

    session.insert("name", [row._replace(entity=entity_of[row.id]) for row in added.values() if row.id not in stored])
    moved = [(one, entity) for one, entity in entity_of.items() if one in stored and stored[one].entity != entity]
    session.settle.move_names(moved)
    if moved:
        move_claims(session, change, [identifier for identifier, _ in moved])
    change.entities |= {*entity_of.values(), *(name.entity for name in stored.values())}
    return entity_of


def _readers_of(session: Session, names: Collection[int]) -> dict[int, Audience]:
    """A name may be read by whoever may read a source that mentions it."""
    rows = session.readers.audiences_of_mentions(ids=names)
    audiences = read_audiences(session, {audience for _, audience in rows})
    return dict.fromkeys(names, NOBODY) | _joined((name, audiences[audience]) for name, audience in rows)


def _joined(pairs: Iterable[tuple[int, Audience]]) -> dict[int, Audience]:
    by_key: dict[int, list[Audience]] = defaultdict(list)
    for key, audience in pairs:
        by_key[key].append(audience)
    return {key: readers_of_any(own) for key, own in by_key.items()}


def _reach(session: Session, stems: set[str], naming: NamingRules) -> tuple[dict[int, NameRow], set[int]]:
    """Returns stored names linked to the stems by stem, alias or short name, and the ids of those still mentioned."""
    links = linked_stems(naming)
    stored: dict[int, NameRow] = {}
    live: set[int] = set()
    seen: set[str] = set()
    while stems:
        seen |= stems
        found = {linked for stem in stems for linked in links.get(stem, ())}
        for row in session.settle.names_by_stem(stems=stems):
            name, is_live = NameRow(*row[:-1]), row.live
            stored[name.id] = name
            found |= stems_of(name)
            if is_live:
                live.add(name.id)
        stems = found - seen
    return stored, live


def _store_labels(session: Session, change: Change, entities: Collection[ResolvedEntity]) -> None:
    labels = {change.terms.add(iri(entity.iri)): change.terms.text(entity.label) for entity in entities}
    before = dict(session.settle.entity_labels(ids=labels))
    session.copy("entity", ("id", "label"), [row for row in labels.items() if row[0] not in before])
    if changed := [(entity, labels[entity]) for entity, label in before.items() if label != labels[entity]]:
        session.settle.relabel_entities(changed)
        # Whether two places agree depends on their labels.
        objects = [entity for entity, _ in changed]
        change.facts.update(session.settle.facts_with_objects(ids=objects))


def move_claims(session: Session, change: Change, names: list[int], *, is_new: bool = False) -> None:
    """`is_new` says that the evidence is from new text, and so was never part of the facts that it leaves."""
    evidence: list[tuple[int, int]] = []
    verdicts: list[tuple[int, int]] = []
    for is_verdict, identifier, old, *key, modality in session.settle.claims_with_names(ids=names):
        new = change.state(FactKey._make((*key, Modality(modality))))
        (verdicts if is_verdict else evidence).append((identifier, new))
        change.facts.add(old)
        change.reinterpreted |= {old, new}
        if not (is_verdict or is_new):
            change.renamed |= {old, new}
    session.settle.move_evidence(evidence)
    session.settle.move_verdicts(verdicts)
