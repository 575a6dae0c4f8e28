"""Entity resolution: which names stand for one thing. The result never depends on the order of the names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from riverbank.model.names import DOCUMENT, LOCAL, Key, name_key
from riverbank.model.terms import ENTITY_NAMESPACE, digest

_SLUG_LIMIT = 60


class Rank(IntEnum):
    """How good a label a spelling makes."""

    REFERENCE = 0
    TEXT = 1
    TITLE = 2


class Spelling(NamedTuple):
    """One way a name is written. `short` is the stem of a short name that the text defines for it."""

    written: str
    key: Key
    rank: Rank = Rank.TEXT
    namespace: str = ""
    short: str = ""


class Entity(NamedTuple):
    iri: str
    label: str


class _Groups:
    """Union-find over keys."""

    def __init__(self) -> None:
        self._parent: dict[Key, Key] = {}

    def find(self, key: Key) -> Key:
        while key in self._parent:
            key = self._parent[key]
        return key

    def join(self, one: Key, other: Key) -> None:
        first, second = sorted((self.find(one), self.find(other)))
        if first != second:
            self._parent[second] = first


def resolve(spellings: Iterable[Spelling], aliases: Mapping[Key, str]) -> dict[Key, Entity]:
    """The entity of each key. `spellings` holds every live name that shares a stem, alias or short name with another.

    `aliases` maps each declared name, canonical ones included, to its canonical name.
    """
    names = list(spellings)
    groups = _Groups()
    family: dict[str, set[Key]] = defaultdict(set)
    defined: dict[str, set[Key]] = defaultdict(set)
    for name in names:
        family[name.key.stem].add(name.key)
        if name.short:
            defined[name.short].add(name.key)
    for alias, canonical in aliases.items():
        groups.join(alias, name_key(canonical))
        family[alias.stem].add(alias)

    # Legal forms go first, so that "Acme Labs (AL)" and "Acme Labs Inc. (AL)" define one thing.
    for stem in sorted(family, key=lambda stem: (stem in defined, stem)):
        bare = Key(stem)
        fits = {groups.find(key) for key in (family[stem] | defined.get(stem, set())) - {bare}}
        # A declared name stays with its declaration, though it takes in a legal form that has none.
        if len(fits) == 1 and not (bare in aliases and any(key in aliases for key in family[stem] - {bare})):
            groups.join(bare, fits.pop())

    members: dict[Key, list[Spelling]] = defaultdict(list)
    for name in names:
        members[groups.find(name.key)].append(name)
    declared: dict[Key, str] = {}
    for canonical in sorted(set(aliases.values()), reverse=True):
        declared[groups.find(name_key(canonical))] = canonical

    entities: dict[Key, Entity] = {}
    for root, group in members.items():
        best = max(group, key=lambda name: _merit(name, defined))
        label = declared.get(root, best.written)
        key = name_key(label) if root in declared else best.key
        if all(groups.find(other) == root for other in family[key.stem]):
            key = Key(key.stem)
        elif groups.find(Key(key.stem)) != root and not key.qualifier:
            key = min(name.key for name in group if name.key.stem == key.stem)
        namespace = min((name.namespace for name in group if name.namespace), default=ENTITY_NAMESPACE)
        entities.update(dict.fromkeys((name.key for name in group), Entity(namespace + _slug(key), label)))
    return entities


def resolve_absent(name: Spelling, live: list[Spelling], aliases: Mapping[Key, str]) -> Entity:
    """The entity of a name that only a verdict still holds. It follows the live names and never moves them."""
    key = name.key
    if key.qualifier.startswith(DOCUMENT) and all(other.key != key for other in live):
        key = Key(key.stem)  # its document was renamed or is gone
    return resolve([*live, Spelling(name.written, key, Rank.REFERENCE)], aliases)[key]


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
    slug = "".join(c if c.isalnum() or c == "-" else "_" for c in stem)[:_SLUG_LIMIT]
    lossless = slug.replace("_", " ") == key.stem
    return slug if lossless and not key.qualifier else f"{slug}.{digest(*key)[:12]}"
