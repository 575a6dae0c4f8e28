"""Load a profile from YAML, with every mistake reported by file and line."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from riverbank.errors import ProfileError, SourceError
from riverbank.model.literals import DATATYPES
from riverbank.model.pool import clashes
from riverbank.model.profile import Predicate, Profile
from riverbank.model.terms import PREFIXES, XSD, is_reserved, shorten
from riverbank.resources import PROFILES
from riverbank.sources.decode import read_text

_Where = tuple[str | int, ...]
_ABSOLUTE_IRI = re.compile(r"(?:[a-z][a-z0-9+.-]*://|urn:|tag:)[^\s<>\"{}|\\^`]*", re.IGNORECASE)
_MOST_VALUES = 200_000


def shipped_profiles() -> list[str]:
    return sorted(path.stem for path in PROFILES.glob("*.yaml"))


def load_profile(name: str | Path) -> Profile:
    """`name` is a shipped profile or a file."""
    return _load(_locate(name, Path()), ())


def nearest(word: str, options: Iterable[str]) -> str:
    """The end of a message that offers what was probably meant."""
    choices = sorted(options)
    close = difflib.get_close_matches(word, choices, n=1, cutoff=0.5)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(choices) or '(none)'}."


def _locate(name: str | Path, folder: Path) -> Path:
    if isinstance(name, str) and name in shipped_profiles():
        return PROFILES / f"{name}.yaml"
    if not os.path.lexists(folder / name):
        raise ProfileError(
            f"`{name}` is neither a file nor a shipped profile. {nearest(str(name), shipped_profiles())}"
        )
    return folder / name


def _load(path: Path, extending: tuple[Path, ...]) -> Profile:
    file = _File(path)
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


class _File:
    """A YAML file that remembers the line of each value."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[_Where, int] = {}
        try:
            root = yaml.compose(unicodedata.normalize("NFC", read_text(path)).replace("\u00a0", " "), yaml.SafeLoader)
            if not isinstance(root, yaml.MappingNode):
                raise self.error((), "a profile is a YAML mapping with at least a `name`.")
            self.data = self._plain(root, ())
        except SourceError as error:
            raise ProfileError(f"{path}: {error}.") from None
        except RecursionError:
            raise ProfileError(f"{path}: it is nested too deeply, or an alias holds itself.") from None
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
            raise ProfileError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {problem}.") from None

    def _plain(self, node: yaml.Node, where: _Where) -> Any:
        """Scalars stay text, so that the alias "NO" and the version 1.10 are what they look like."""
        self._lines.setdefault(where, node.start_mark.line + 1)
        if len(self._lines) > _MOST_VALUES:
            raise self.error((), f"it expands to more than {_MOST_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*where, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            name = key.value
            if not isinstance(name, str):
                raise ProfileError(f"{self.path}:{key.start_mark.line + 1}: a key has to be a word.")
            self._lines[(*where, name)] = key.start_mark.line + 1
            if name in mapping:
                raise self.error((*where, name), f"`{name}` is given twice.")
            if key.tag.endswith(":merge") and isinstance(value, yaml.MappingNode):
                mapping.update(self._plain(value, where))
            elif not value.tag.endswith(":null"):
                mapping[name] = self._plain(value, (*where, name))
        return mapping

    def error(self, where: _Where, message: str) -> ProfileError:
        line = next((self._lines[where[:size]] for size in range(len(where), 0, -1) if where[:size] in self._lines), 1)
        return ProfileError(f"{self.path}:{line}: {message}")

    def validated(self) -> Profile:
        try:
            return Profile.model_validate(self.data)
        except ValidationError as invalid:
            # A misspelt key also shows as a missing one, and the misspelling is the news.
            problem = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        where = problem["loc"]
        key = next((part for part in reversed(where) if isinstance(part, str)), "profile")
        if problem["type"] == "extra_forbidden":
            raise self.error(where, f"unknown key `{key}`. {nearest(key, _section_at(where).model_fields)}")
        if problem["type"] == "missing":
            raise self.error(where, f"`{key}` is required.")
        expected = {"tuple_type": "a list", "dict_type": "a mapping", "model_type": "a mapping"}.get(problem["type"])
        detail = f"it should be {expected}" if expected else problem["msg"].replace("Input should", "it should")
        raise self.error(where, f"bad value for `{key}`: {detail}.")


def _section_at(where: _Where) -> type[BaseModel]:
    section: type[BaseModel] = Profile
    for part in where[:-1]:
        if isinstance(part, str):
            annotation = section.model_fields[part].annotation
            options = (annotation, *get_args(annotation))
            section = next(one for one in options if isinstance(one, type) and issubclass(one, BaseModel))
    return section


class _Resolver:
    """Writes a profile's prefixed names in full, and folds in what it extends and its ontologies."""

    def __init__(self, file: _File, own: Profile, base: Profile | None) -> None:
        self._file, self._own, self._base = file, own, base
        self._prefixes = {**(base.prefixes if base else {}), **own.prefixes}

    def profile(self) -> Profile:
        own, base = self._own, self._base or Profile(name=self._own.name)
        for prefix, namespace in own.prefixes.items():
            if not re.fullmatch(r"(?:[^\W\d_][\w-]*)?", prefix) or not _ABSOLUTE_IRI.fullmatch(namespace):
                raise self._file.error(
                    ("prefixes", prefix), 'a prefix is a word and an IRI: ex: "http://example.org/".'
                )
            if PREFIXES.get(prefix, namespace) != namespace:
                raise self._file.error(("prefixes", prefix), f"`{prefix}` is built in, as {PREFIXES[prefix]}.")
        predicates = self._predicates(base)
        used = [name for one in predicates.values() for name in (one.iri, one.domain, one.range) if name]
        for name in filter(is_reserved, used):
            raise self._file.error(("predicates",), f"`{shorten(name, PREFIXES)}` is kept for riverbank's own nodes.")
        rules = {(rule.predicate, rule.subject_class): rule for rule in base.absence_rules}
        for index, rule in enumerate(own.absence_rules):
            full = rule.model_copy(update=self._expanded(rule, ("absence_rules", index), "predicate", "subject_class"))
            if full.predicate not in predicates:
                known = (shorten(iri, self._prefixes) for iri in predicates)
                message = f"`{rule.predicate}` is not among the predicates. {nearest(rule.predicate, known)}"
                raise self._file.error(("absence_rules", index, "predicate"), message)
            rules[full.predicate, full.subject_class] = full
        merged = {
            **dict(base),
            **{key: getattr(own, key) for key in (*own.model_fields_set, "version", "description")},
            **self._expanded(own, (), "entity_namespace"),
            "prefixes": self._prefixes,
            "predicates": tuple(predicates.values()),
            "aliases": {**base.aliases, **own.aliases},
            "absence_rules": tuple(rules.values()),
        }
        if own.documents:
            merged["documents"] = own.documents.model_copy(update=self._expanded(own.documents, ("documents",), "type"))
        return Profile.model_validate({key: merged[key] for key in Profile.model_fields})

    def _predicates(self, base: Profile) -> dict[str, Predicate]:
        """An entry for an inherited predicate changes the keys that it gives and keeps the rest."""
        predicates = {predicate.iri: predicate for predicate in (*base.predicates, *self._from_ontologies())}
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

    def _from_ontologies(self) -> Iterator[Predicate]:
        for index, name in enumerate(self._own.ontology):
            from riverbank.sources.ontology import read_properties  # rdflib is slow to import

            try:
                yield from read_properties(self._file.path.parent / name)
            except SourceError as error:
                raise self._file.error(("ontology", index), f"can't read {name}: {error}.") from None

    def _expanded(self, section: BaseModel, where: _Where, *keys: str) -> dict[str, str]:
        return {key: self._expand(name, (*where, key)) for key in keys if (name := getattr(section, key))}

    def _expand(self, name: str, where: _Where) -> str:
        prefixes = {**PREFIXES, **self._prefixes}
        prefix, colon, rest = name.partition(":")
        full = prefixes[prefix] + rest if colon and prefix in prefixes else name.removeprefix("<").removesuffix(">")
        if _ABSOLUTE_IRI.fullmatch(full):
            return full
        if colon and prefix not in prefixes:
            raise self._file.error(where, f"the prefix of `{name}` is not in `prefixes`. {nearest(prefix, prefixes)}")
        raise self._file.error(where, f"`{name}` is not an IRI or a prefixed name such as ex:founded.")
