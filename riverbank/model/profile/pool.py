"""Merges the predicates, aliases and prefixes of all the profiles in one store."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from riverbank.model.names import Key, name_key
from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.schema import DUTY_ROLES, Predicate, Profile, Role, words_of
from riverbank.model.terms import PREFIXES, RDF_TYPE, THING, shorten


class Pool:
    """A merged view of a store's profiles. They may disagree while one replaces another; input order never matters.

    A `retired` profile has no sources left. It supplies labels and prefixes for the facts that it produced, and those
    of its boundaries that are not `lifted`, which has pairs of a profile's digest and a boundary's id.
    """

    def __init__(
        self, profiles: Iterable[Profile], retired: Sequence[Profile] = (), lifted: Collection[tuple[str, str]] = ()
    ) -> None:
        self._retired, self._lifted = retired, lifted
        self.profiles = sorted(profiles, key=lambda profile: (profile.name, profile.digest))

    @cached_property
    def predicates(self) -> dict[str, Predicate]:
        return {predicate.iri: predicate for profile in self.profiles for predicate in profile.predicates}

    @cached_property
    def boundaries(self) -> list[tuple[Boundary, Profile]]:
        """The boundaries in force, each with a profile that declares it."""
        return [
            (boundary, profile)
            for profile in (*self.profiles, *self._retired)
            for boundary in profile.boundaries
            if (profile.digest, boundary.id) not in self._lifted
        ]

    @property
    def refuses(self) -> bool:
        return any(boundary.refuse for boundary, _ in self.boundaries)

    @cached_property
    def aliases(self) -> dict[Key, str]:
        """The canonical name for each declared name."""
        declared: dict[Key, set[str]] = defaultdict(set)
        for profile in self.profiles:
            for key, canonical in _declared_names(profile):
                declared[key].add(canonical)
        return {key: min(canonicals) for key, canonicals in declared.items()}

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """A prefix that two profiles give different meanings is left out, so that a query must declare it."""
        meanings: dict[str, set[str]] = defaultdict(set)
        for profile in self.profiles:
            for prefix, namespace in profile.prefixes.items():
                meanings[prefix].add(namespace)
        former = {name: iri for one in self._retired for name, iri in one.prefixes.items() if name not in meanings}
        return former | {prefix: found.pop() for prefix, found in meanings.items() if len(found) == 1} | PREFIXES

    @cached_property
    def described(self) -> dict[str, Predicate]:
        """Every predicate that a stored fact may have."""
        return {one.iri: one for profile in self._retired for one in profile.predicates} | self.predicates

    @cached_property
    def families(self) -> dict[str, tuple[str, ...]]:
        """Maps each must, should or may predicate to all of them, because their facts can contradict each other."""
        family = tuple(sorted(name for name, predicate in self.predicates.items() if predicate.role in DUTY_ROLES))
        return dict.fromkeys(family, family)

    @cached_property
    def classes(self) -> set[str]:
        named = {name for one in self.predicates.values() for name in (one.domain, None if one.datatype else one.range)}
        for profile in self.profiles:
            named |= {*profile.loaded.classes, *(rule.subject_class for rule in profile.absence_rules)}
            named.add(profile.documents.type if profile.documents else None)
        return {name for name in named if name and name != THING}

    @cached_property
    def concepts(self) -> set[str]:
        """The classes, predicates and entities for which coverage is reported."""
        return self.classes.union(self.predicates, *(profile.loaded.asked_about for profile in self.profiles))

    def role(self, predicate: str) -> Role | None:
        return self.predicates[predicate].role if predicate in self.predicates else None

    def title(self, predicate: str) -> str:
        if predicate == RDF_TYPE:
            return "type"
        return self.described[predicate].title if predicate in self.described else words_of(predicate)


def _declared_names(profile: Profile) -> Iterator[tuple[Key, str]]:
    for canonical, aliases in profile.aliases.items():
        for name in (canonical, *aliases):
            yield name_key(name), canonical


def clashes(one: Profile, other: Profile) -> Iterator[str]:
    """Each reason why the two can't be in one store. A profile can clash with itself."""
    for predicate in one.predicates:
        rival = other.by_iri.get(predicate.iri, predicate)
        for key in ("domain", "range", "functional", "deontic"):
            ours, theirs = getattr(predicate, key), getattr(rival, key)
            if ours != theirs:
                name = shorten(predicate.iri, one.prefixes)
                yield f"`{key}` of {name} is {_show(ours, one)} in one and {_show(theirs, other)} in the other"
    for assumption in one.assumptions:
        if any(rival.id == assumption.id and rival.text != assumption.text for rival in other.assumptions):
            yield f"the assumption `{assumption.id}` has two different texts"
    taken = dict(_declared_names(other))
    for declared, canonical in _declared_names(one):
        if name_key(taken.get(declared, canonical)) != name_key(canonical):
            yield f'the name "{" ".join(declared).strip()}" stands for both "{canonical}" and "{taken[declared]}"'


def _show(value: str | bool | None, profile: Profile) -> str:
    if isinstance(value, str):
        return shorten(value, {**PREFIXES, **profile.prefixes})
    return "unset" if value is None else str(value).lower()
