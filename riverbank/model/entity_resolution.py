"""Resolves names to entities (entity resolution). The result never depends on the order of the names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from riverbank.model.names import DOCUMENT, IRI, LOCAL, Key, name_key
from riverbank.model.terms import ENTITY_NAMESPACE, digest

_SLUG_LIMIT, _NOT_IN_A_SLUG = 60, re.compile(r"[^\w-]")


class Rank(IntEnum):
    """How suitable a spelling is as an entity's label. Higher is better."""

    REFERENCE = 0
    TEXT = 1
    TITLE = 2


class Spelling(NamedTuple):
    """One way a name is written. `short` is the stem of a short name that the text defines for it.

    For an IRI's label, `namespace` is the IRI, `key` is derived from the IRI, and `short` is the label's own stem.
    """

    written: str
    key: Key
    rank: Rank = Rank.TEXT
    namespace: str = ""
    short: str = ""

    @property
    def is_of_an_iri(self) -> bool:
        return self.key.stem.startswith(IRI)


class ResolvedEntity(NamedTuple):
    iri: str
    label: str


class NamingRules(NamedTuple):
    """The aliases and reviewers' verdicts that guide entity resolution.

    `aliases` maps each declared name, canonical ones included, to its canonical name. Reviewers have ruled that each
    pair in `same` is one entity, and that each pair in `apart` is two.
    """

    aliases: Mapping[Key, str]
    same: Sequence[tuple[Key, Key]] = ()
    apart: Sequence[tuple[Key, Key]] = ()

    def pairs(self) -> Iterator[tuple[Key, Key]]:
        yield from ((alias, name_key(canonical)) for alias, canonical in self.aliases.items())
        yield from (*self.same, *self.apart)

    def key_of(self, name: Spelling) -> Key:
        """A reviewer's split overrides a source that links a short name to a full one."""
        if self.apart and {(own := name_key(name.written), name.key), (name.key, own)}.intersection(self.apart):
            return own
        return name.key


class _Groups:
    """Union-find over keys."""

    def __init__(self, apart: Sequence[tuple[Key, Key]]) -> None:
        self._parent: dict[Key, Key] = {}
        self._apart = apart

    def find(self, key: Key) -> Key:
        while key in self._parent:
            key = self._parent[key]
        return key

    def join(self, one: Key, other: Key, *, by_name: bool = False) -> None:
        first, second = sorted((self.find(one), self.find(other)), key=lambda key: (key.stem[:1] != IRI, key))
        if by_name and second.stem[:1] == IRI:
            return
        if first != second and all({self.find(a), self.find(b)} != {first, second} for a, b in self._apart):
            self._parent[second] = first


def resolve(spellings: Iterable[Spelling], naming: NamingRules) -> dict[Key, ResolvedEntity]:
    """Maps each name's `naming.key_of` to its entity. `spellings` must include every live name linked to one in it."""
    names = [name._replace(key=naming.key_of(name)) for name in spellings] if naming.apart else list(spellings)
    aliases = naming.aliases
    groups = _Groups(naming.apart)
    family: dict[str, set[Key]] = defaultdict(set)
    defined: dict[str, set[Key]] = defaultdict(set)
    labelled: dict[Key, set[Key]] = defaultdict(set)
    for name in names:
        family[name.key.stem].add(name.key)
        if name.is_of_an_iri:
            labelled[name_key(name.written)].add(name.key)
        elif name.short:
            defined[name.short].add(name.key)
    for one, other in naming.same:
        groups.join(one, other)
    for alias, canonical in sorted(aliases.items()):
        groups.join(alias, name_key(canonical))
        family[alias.stem].add(alias)

    # A name resolves to an IRI if only that IRI has it as a label. Two IRIs are never merged by name.
    for key, iris in sorted(labelled.items()):
        family[key.stem] |= {key} if len(iris) == 1 else iris
        if len(iris) == 1:
            groups.join(key, min(iris), by_name=True)

    # Legal forms go first, so that "Acme Labs (AL)" and "Acme Labs Inc. (AL)" define one thing.
    for stem in sorted(family, key=lambda stem: (stem in defined, stem)):
        bare = Key(stem)
        fits = {groups.find(key) for key in (family[stem] | defined.get(stem, set())) - {bare}}
        # A declared name keeps its declared entity, but absorbs an undeclared variant with a legal form.
        if len(fits) == 1 and not (bare in aliases and any(key in aliases for key in family[stem] - {bare})):
            groups.join(bare, fits.pop(), by_name=True)

    members: dict[Key, list[Spelling]] = defaultdict(list)
    for name in names:
        members[groups.find(name.key)].append(name)
    declared: dict[Key, str] = {}
    for canonical in sorted(set(aliases.values()), reverse=True):
        declared[groups.find(name_key(canonical))] = canonical

    entities: dict[Key, ResolvedEntity] = {}
    for root, group in members.items():
        best = max(group, key=lambda name: _merit(name, defined))
        label = declared.get(root, best.written)
        key = name_key(label) if root in declared else best.key
        if all(groups.find(other) == root for other in family[key.stem]):
            key = Key(key.stem)
        elif groups.find(Key(key.stem)) != root and not key.qualifier:
            key = min(name.key for name in group if name.key.stem == key.stem)
        namespace = min((name.namespace for name in group if name.namespace), default=ENTITY_NAMESPACE)
        given = min((name.namespace for name in group if name.is_of_an_iri), default=None)
        entities.update(
            dict.fromkeys((name.key for name in group), ResolvedEntity(given or namespace + _slug(key), label))
        )
    # The IRI generated from a name can equal one that an RDF file uses.
    of_files = {entity.iri: entity for key, entity in entities.items() if key.stem.startswith(IRI)}
    return {key: of_files.get(entity.iri, entity) for key, entity in entities.items()} if of_files else entities


def resolve_absent(name: Spelling, live: list[Spelling], naming: NamingRules) -> ResolvedEntity:
    """Resolves a name that now appears only in a verdict. It can join a live entity but never changes one."""
    key = naming.key_of(name)
    if key.qualifier.startswith(DOCUMENT) and all(other.key != key for other in live):
        key = Key(key.stem)  # its document was renamed or is gone
    absent = name._replace(rank=Rank.REFERENCE) if name.is_of_an_iri else Spelling(name.written, key, Rank.REFERENCE)
    entities = resolve([*live, absent], naming)
    entity = entities[naming.key_of(absent)]
    if any(entities[naming.key_of(other)] == entity for other in live):
        return entity
    return resolve([*live, absent._replace(namespace=name.namespace)], naming)[naming.key_of(absent)]


def _merit(name: Spelling, defined: Mapping[str, object]) -> tuple[object, ...]:
    """Full names beat short ones, then titles beat running text, mixed case beats capitals, and longer wins."""
    written = name.written
    return (
        name.key.stem not in defined,
        name.rank > Rank.REFERENCE,
        bool(name.key.qualifier),
        name.rank,
        not written.isupper(),
        not written.islower(),
        len(written),
        written,
        name.key,
    )


def _slug(key: Key) -> str:
    """The end of an entity's IRI: readable, and different for every key."""
    stem = key.stem.lstrip(LOCAL + DOCUMENT).partition(LOCAL)[0]
    slug = _NOT_IN_A_SLUG.sub("_", stem[:_SLUG_LIMIT])
    lossless = slug.replace("_", " ") == key.stem
    return slug if lossless and not key.qualifier else f"{slug}.{digest(*key)[:12]}"
