"""Finds the names that can affect how a name resolves, and resolves each among those that its readers may read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from riverbank.model.audience import NOBODY, Audience, readers_of_any
from riverbank.model.entity_resolution import NamingRules, ResolvedEntity, Spelling, resolve
from riverbank.model.names import Key
from riverbank.model.terms import local_name
from riverbank.store.rows import NameRow

# What an entity's IRI ends in where its name alone would not tell it from another.
_HASH = re.compile(r"\.[0-9a-f]{12}$")


def stems_of(name: Spelling | NameRow) -> set[str]:
    return {name.key.stem if isinstance(name, Spelling) else name.stem, name.short} - {""}


def linked_stems(naming: NamingRules) -> dict[str, set[str]]:
    links: dict[str, set[str]] = defaultdict(set)
    for one, other in naming.pairs():
        links[one.stem].add(other.stem)
        links[other.stem].add(one.stem)
    return links


class Families:
    """Finds the names, among those still mentioned, that can affect how a given name resolves."""

    def __init__(self, names: Iterable[Spelling], naming: NamingRules) -> None:
        self._links = linked_stems(naming)
        self._names: dict[str, list[Spelling]] = defaultdict(list)
        for name in names:
            for stem in stems_of(name):
                self._names[stem].append(name)
                self._links[stem] |= stems_of(name)

    def of(self, name: Spelling) -> list[Spelling]:
        stems, more = set[str](), {name.key.stem}
        while more:
            stems |= more
            more = {linked for stem in more for linked in self._links[stem]} - stems
        return list({other for stem in stems for other in self._names[stem]})


def resolve_upward(names: Mapping[Spelling, Audience], naming: NamingRules) -> dict[Spelling, ResolvedEntity]:
    """A restricted name can join the entity of a more open one, but never merges, renames or relabels such entities."""
    open_names = [name for name, audience in names.items() if not audience.is_restricted]
    by_key = resolve(open_names, naming)
    resolved = {name: by_key[naming.key_of(name)] for name in open_names}
    if len(resolved) == len(names):
        return resolved
    families = Families(names, naming)
    for name in names:
        if name not in resolved:
            _Family({relative: names[relative] for relative in families.of(name)}, naming, resolved).resolve()
    return _with_one_label(resolved, names)


class _Family:
    """Adds its restricted names to `resolved`, which has the open ones."""

    def __init__(
        self, names: Mapping[Spelling, Audience], naming: NamingRules, resolved: dict[Spelling, ResolvedEntity]
    ) -> None:
        self._names, self._naming, self._resolved = names, naming, resolved

    def resolve(self) -> None:
        audiences = set(self._names.values())
        for_the_owner = self._as_seen_by(NOBODY)
        for readers in sorted(audiences, key=lambda own: (sum(other.includes(own) for other in audiences), str(own))):
            if readers.is_restricted:
                self._resolve_for(readers, for_the_owner)

    def _as_seen_by(self, readers: Audience) -> dict[Spelling, ResolvedEntity]:
        known = [name for name, audience in self._names.items() if audience.includes(readers)]
        by_key = resolve(known, self._naming)
        return {name: by_key[self._naming.key_of(name)] for name in known}

    def _resolve_for(self, readers: Audience, for_the_owner: Mapping[Spelling, ResolvedEntity]) -> None:
        seen = self._as_seen_by(readers)
        wider: dict[str, list[Spelling]] = defaultdict(list)
        for name in sorted(seen.keys() & self._resolved.keys(), key=lambda own: (self._names[own].is_restricted, own)):
            wider[seen[name].iri].append(name)
        for name in (name for name in seen if self._names[name] == readers):
            entity, key = seen[name], self._naming.key_of(name)
            if partners := wider.get(entity.iri):
                entity = self._resolved[self._nearest(key, partners)]
            elif _HASH.sub("", entity.iri) == _HASH.sub("", for_the_owner[name].iri):
                # Two audiences' documents with one title stay two things for someone who may read both.
                entity = entity._replace(iri=for_the_owner[name].iri)
            self._resolved[name] = entity

    def _nearest(self, key: Key, names: list[Spelling]) -> Spelling:
        return min(names, key=lambda name: self._naming.key_of(name) != key)


def _with_one_label(
    resolved: Mapping[Spelling, ResolvedEntity], audiences: Mapping[Spelling, Audience]
) -> dict[Spelling, ResolvedEntity]:
    """An entity is labelled as all its readers may see it or, if its audiences spell it differently, from its IRI."""
    members: dict[str, list[Spelling]] = defaultdict(list)
    for name, entity in resolved.items():
        members[entity.iri].append(name)
    labels = {}
    for entity_iri, names in members.items():
        readers = readers_of_any(audiences[name] for name in names)
        shared = {resolved[name].label for name in names if audiences[name].includes(readers)}
        own = shared or {resolved[name].label for name in names}
        labels[entity_iri] = (
            min(own) if shared or len(own) == 1 else _HASH.sub("", local_name(entity_iri)).replace("_", " ")
        )
    return {name: entity._replace(label=labels[entity.iri]) for name, entity in resolved.items()}
