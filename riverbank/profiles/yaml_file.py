"""Parses a profile's YAML, validates it against the schema, and records the line of each value."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from riverbank.errors import ProfileError, SourceError, nearest
from riverbank.model.profile.schema import Profile
from riverbank.sources.decode import read_text
from riverbank.sources.find import leaves_its_repository

Where = tuple[str | int, ...]
_MOST_VALUES = 200_000
_FILLED_BY_US = ("loaded", "origin")


@lru_cache(maxsize=16)
def _composed(text: str) -> yaml.Node | None:
    """Each `ask` reads its profile again, and parsing that takes longer than answering."""
    root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    return root


class ProfileYaml:
    """A YAML file that remembers the line of each value."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Where, int] = {}
        if link := leaves_its_repository(path):
            raise ProfileError(f"{path}: {link} is a link to something that its repository doesn't have.")
        if path.suffix.lower() == ".ttl":  # a bare ontology is treated as a profile with only that ontology
            self.data = {"name": path.stem, "ontology": [path.name]}
            return
        try:
            root = _composed(unicodedata.normalize("NFC", read_text(path)).replace("\u00a0", " "))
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

    def _plain(self, node: yaml.Node, where: Where) -> Any:
        """Scalars stay strings, so that the alias "NO" does not become False, nor the version 1.10 become 1.1."""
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
            elif name == "readers" and where[:1] == ("sources",):  # to leave it out would admit everyone
                mapping[name] = ""
        return mapping

    def line(self, where: Where) -> int:
        return next((self._lines[where[:size]] for size in range(len(where), 0, -1) if where[:size] in self._lines), 1)

    def error(self, where: Where, message: str) -> ProfileError:
        return ProfileError(f"{self.path}:{self.line(where)}: {message}")

    def validated(self) -> Profile:
        for ours in self.data.keys() & _FILLED_BY_US:
            raise self.error((ours,), f"unknown key `{ours}`.")
        try:
            return Profile.model_validate(self.data)
        except ValidationError as invalid:
            # A misspelt key also shows up as a missing one. Report the misspelling, which is the cause.
            problem = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        where = problem["loc"]
        key = next((part for part in reversed(where) if isinstance(part, str)), "profile")
        if problem["type"] == "extra_forbidden":
            raise self.error(
                where, f"unknown key `{key}`. {nearest(key, _section_at(where).model_fields.keys() - _FILLED_BY_US)}"
            )
        if problem["type"] == "missing":
            raise self.error(where, f"`{key}` is required.")
        expected = {"tuple_type": "a list", "dict_type": "a mapping", "model_type": "a mapping"}.get(problem["type"])
        detail = f"it should be {expected}" if expected else problem["msg"].replace("Input should", "it should")
        detail = detail.removeprefix("Value error, ")
        raise self.error(where, f"bad value for `{key}`: {detail}.")


def _section_at(where: Where) -> type[BaseModel]:
    section: type[BaseModel] = Profile
    for part in where[:-1]:
        if isinstance(part, str):
            annotation = section.model_fields[part].annotation
            options = (annotation, *get_args(annotation))
            section = next(one for one in options if isinstance(one, type) and issubclass(one, BaseModel))
    return section
