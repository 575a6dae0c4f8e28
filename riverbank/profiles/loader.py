"""Loads a profile from YAML, and reports every error with its file and line."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from riverbank.defaults import PathLike
from riverbank.errors import ProfileError, SourceError, nearest
from riverbank.model.literals import DATATYPES
from riverbank.model.profile.policies import Boundary
from riverbank.model.profile.pool import Pool, clashes
from riverbank.model.profile.schema import Loaded, Origin, Predicate, Profile
from riverbank.model.terms import PREFIXES, THING, XSD, is_reserved, shorten
from riverbank.profiles.yaml_file import ProfileYaml, Where
from riverbank.resources import PROFILES
from riverbank.sources.find import PROFILE_FILE, leaves_its_repository

if TYPE_CHECKING:
    from riverbank.profiles.ontology import Ontology

DEFAULT_PROFILE = "general"
_ABSOLUTE_IRI = re.compile(r"(?:[a-z][a-z0-9+.-]*://|urn:|tag:)[^\s<>\"{}|\\^`]*", re.IGNORECASE)


def shipped_profiles() -> list[str]:
    return sorted(path.stem for path in PROFILES.glob("*.yaml"))


@cache
def shipped_pool() -> Pool:
    return Pool(map(load_profile, shipped_profiles()))


def working_profile(given: PathLike | None) -> str | Path:
    """Picks the profile when no folder is compiled: the given one, else the working folder's, else `general`."""
    if given:
        return given if isinstance(given, str) else Path(given)
    return Path(PROFILE_FILE) if os.path.lexists(PROFILE_FILE) else DEFAULT_PROFILE


def load_profile(name: str | Path) -> Profile:
    """`name` is a shipped profile or a file."""
    return _load(_locate(name, Path()), ())


def _locate(name: str | Path, folder: Path) -> Path:
    if isinstance(name, str) and name in shipped_profiles():
        return PROFILES / f"{name}.yaml"
    if not os.path.lexists(folder / name):
        raise ProfileError(
            f"`{name}` is neither a file nor a shipped profile. {nearest(str(name), shipped_profiles())}"
        )
    return folder / name


def _load(path: Path, extending: tuple[Path, ...]) -> Profile:
    file = ProfileYaml(path)
    own = file.validated()
    base = None
    if own.extends:
        try:
            parent = _locate(own.extends, path.parent)
        except ProfileError as error:
            raise file.error(("extends",), str(error)) from None
        if parent.resolve() in (*extending, path.resolve()):
            raise file.error(("extends",), "the profile extends itself.")
        base = _load(parent, (*extending, path.resolve()))
    profile = _Resolver(file, own, base).profile()
    for reason in clashes(profile, profile):
        raise file.error(("aliases",), f"{reason}.")
    return profile


class _Resolver:
    """Expands a profile's prefixed names, and merges in its base profile and its ontologies."""

    def __init__(self, file: ProfileYaml, own: Profile, base: Profile | None) -> None:
        self._file, self._own, self._base = file, own, base
        self._prefixes = {**(base.prefixes if base else {}), **own.prefixes}

    def profile(self) -> Profile:
        own, base = self._own, self._base or Profile(name=self._own.name)
        for key in ("ontology", "shapes"):
            for index, name in enumerate(getattr(own, key)):
                if leaves_its_repository(self._file.path.parent / name):
                    raise self._file.error(
                        (key, index), f"{name} is a link to something that its repository doesn't have."
                    )
        for prefix, namespace in own.prefixes.items():
            if not re.fullmatch(r"(?:[^\W\d_][\w-]*)?", prefix) or not _ABSOLUTE_IRI.fullmatch(namespace):
                raise self._file.error(
                    ("prefixes", prefix), 'a prefix is a word and an IRI: ex: "http://example.org/".'
                )
            if PREFIXES.get(prefix, namespace) != namespace:
                raise self._file.error(("prefixes", prefix), f"`{prefix}` is built in, as {PREFIXES[prefix]}.")
        ontologies = list(self._ontologies())
        predicates = self._predicates(base, [keys for one in ontologies for keys in one.properties])
        used = [name for one in predicates.values() for name in (one.iri, one.domain, one.range) if name]
        for name in filter(is_reserved, used):
            raise self._file.error(("predicates",), f"`{shorten(name, PREFIXES)}` is kept for riverbank's own nodes.")
        rules = {(rule.predicate, rule.subject_class): rule for rule in base.absence_rules}
        for index, rule in enumerate(own.absence_rules):
            full = rule.model_copy(update=self._expanded(rule, ("absence_rules", index), "predicate", "subject_class"))
            self._declared(rule.predicate, ("absence_rules", index, "predicate"), predicates)
            rules[full.predicate, full.subject_class] = full
        idle = [
            f"{name}: all or part of this has no effect: {axiom}"
            for name, ontology in zip(own.ontology, ontologies, strict=True)
            for axiom in ontology.idle
        ]
        merged = {
            **dict(base),
            **{key: getattr(own, key) for key in (*own.model_fields_set, "version", "description")},
            **self._expanded(own, (), "entity_namespace"),
            "prefixes": self._prefixes,
            "predicates": tuple(predicates.values()),
            "aliases": {**base.aliases, **own.aliases},
            "words": base.words.extended_by(own.words),
            "absence_rules": tuple(rules.values()),
            "sources": (*base.sources, *own.sources),
            **{
                key: dict(getattr(base, key)) | getattr(own, key).model_dump(exclude_unset=True)
                for key in ("editorial_policy", "answer_policy", "llm", "local", "gate")
            },
            **{key: self._by_id(key, base) for key in ("competency_questions", "assumptions", "construct_rules")},
            "boundaries": self._boundaries(base, predicates),
            "templates": base.templates
            | {self._declared(name, ("templates", name), predicates): text for name, text in own.templates.items()},
            "loaded": self._loaded(base.loaded, ontologies),
            "origin": self._origin(base.origin).model_copy(update={"warnings": (*base.origin.warnings, *idle)}),
        }
        if own.ensemble and "extractors" not in own.model_fields_set:
            merged["extractors"] = ("ensemble",)
        if own.documents:
            merged["documents"] = own.documents.model_copy(update=self._expanded(own.documents, ("documents",), "type"))
        return Profile.model_validate({key: merged[key] for key in Profile.model_fields})

    def _declared(self, name: str, where: Where, predicates: dict[str, Predicate]) -> str:
        full = self._expand(name, where)
        if full not in predicates:
            known = (shorten(iri, self._prefixes) for iri in predicates)
            raise self._file.error(where, f"`{name}` is not among the predicates. {nearest(name, known)}")
        return full

    def _boundaries(self, base: Profile, predicates: dict[str, Predicate]) -> tuple[Boundary, ...]:
        """A misspelt predicate would guard nothing, so it is an error."""
        full = {
            one.id: {"predicate": self._declared(one.predicate, ("boundaries", index, "predicate"), predicates)}
            for index, one in enumerate(self._own.boundaries)
            if one.predicate
        }
        return tuple(one.model_copy(update=full.get(one.id)) for one in self._by_id("boundaries", base))

    def _predicates(self, base: Profile, properties: list[dict[str, Any]]) -> dict[str, Predicate]:
        """An entry for an inherited predicate overrides the keys that it sets and keeps the rest."""
        predicates = dict(base.by_iri)
        for keys in properties:
            held = predicates[keys["iri"]].model_dump() if keys["iri"] in predicates else {}
            phrases = tuple(dict.fromkeys((*held.get("phrases", ()), *keys.get("phrases", ()))))
            narrower = {"range": held["range"]} if keys.get("range") == THING and held.get("range") else {}
            predicates[keys["iri"]] = Predicate.model_validate(held | keys | narrower | {"phrases": phrases})
        seen = set()
        for index, predicate in enumerate(self._own.predicates):
            where = ("predicates", index)
            given = predicate.model_dump(exclude_unset=True) | self._expanded(
                predicate, where, "iri", "domain", "range"
            )
            if given["iri"] in seen:
                raise self._file.error(where, f"`{predicate.iri}` is declared twice.")
            seen.add(given["iri"])
            if given.get("range", "").startswith(XSD) and given["range"] not in DATATYPES:
                known = (shorten(datatype, PREFIXES) for datatype in DATATYPES)
                message = f"`{predicate.range}` is not a datatype that riverbank reads."
                raise self._file.error((*where, "range"), f"{message} {nearest(str(predicate.range), known)}")
            inherited = predicates[given["iri"]].model_dump() if given["iri"] in predicates else {}
            predicates[given["iri"]] = Predicate.model_validate(inherited | given)
        return predicates

    def _ontologies(self) -> Iterator["Ontology"]:
        for index, name in enumerate(self._own.ontology):
            from riverbank.profiles.ontology import read_ontology

            try:
                yield read_ontology(self._file.path.parent / name)
            except SourceError as error:
                raise self._file.error(("ontology", index), f"can't read {name}: {error}.") from None

    def _by_id(self, key: str, base: Profile) -> tuple[Any, ...]:
        """An entry replaces the inherited entry that has the same id."""
        own = getattr(self._own, key)
        for index, entry in enumerate(own):
            if any(earlier.id == entry.id for earlier in own[:index]):
                raise self._file.error((key, index), f"the id `{entry.id}` is given twice.")
        return tuple({entry.id: entry for entry in (*getattr(base, key), *own)}.values())

    def _loaded(self, base: Loaded, ontologies: list["Ontology"]) -> Loaded:
        shapes: list[str] = []
        asked_about: set[str] = set()
        own = self._own
        if own.shapes or own.competency_questions or own.construct_rules or any(one.sparql for one in own.boundaries):
            from riverbank.profiles.queries import check_queries, read_shapes

            shapes = read_shapes(self._file, self._own)
            asked_about = check_queries(self._file, self._own, {**PREFIXES, **self._prefixes})
        return Loaded(
            axioms=tuple(sorted(set(base.axioms).union(*(one.axioms for one in ontologies)))),
            classes=tuple(sorted(set(base.classes).union(*(one.classes for one in ontologies)))),
            shapes=(*base.shapes, *shapes),
            asked_about=tuple(sorted(asked_about.union(base.asked_about))),
        )

    def _origin(self, base: Origin) -> Origin:
        path = os.fsencode(self._file.path).decode(errors="backslashreplace")
        lines = {
            question.id: (path, self._file.line(("competency_questions", index)))
            for index, question in enumerate(self._own.competency_questions)
        }
        return Origin(path=path, questions=base.questions | lines)

    def _expanded(self, section: BaseModel, where: Where, *keys: str) -> dict[str, str]:
        return {key: self._expand(name, (*where, key)) for key in keys if (name := getattr(section, key))}

    def _expand(self, name: str, where: Where) -> str:
        prefixes = {**PREFIXES, **self._prefixes}
        prefix, colon, rest = name.partition(":")
        full = prefixes[prefix] + rest if colon and prefix in prefixes else name.removeprefix("<").removesuffix(">")
        if _ABSOLUTE_IRI.fullmatch(full):
            return full
        if colon and prefix not in prefixes:
            raise self._file.error(where, f"the prefix of `{name}` is not in `prefixes`. {nearest(prefix, prefixes)}")
        raise self._file.error(where, f"`{name}` is not an IRI or a prefixed name such as ex:founded.")
