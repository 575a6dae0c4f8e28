"""Reads a site's configuration files as plain data. It runs nothing, and opens nothing outside the site's folder."""

import ast
import json
import os
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

import yaml

from riverbank.errors import SourceError
from riverbank.sources.decode import read_text, stored
from riverbank.sources.limits import refuse_over
from riverbank.sources.zips import archive_around, listing

Setting: TypeAlias = "str | list[Setting] | dict[str, Setting] | None"
Settings: TypeAlias = "dict[str, Setting]"
# Is given a site's folder, and a file in it.
MayRead = Callable[[Path, Path], bool]
# Aliases let a few lines of YAML stand for billions of values, and f-strings do the same in Python.
_MOST_VALUES, _LONGEST_STRING = 200_000, 100_000
_YAML_TAG = "tag:yaml.org,2002:"
UNKNOWN = "\0"


class Entries(NamedTuple):
    files: frozenset[str] = frozenset()
    folders: frozenset[str] = frozenset()


class Listings(dict[Path, Entries]):
    """What each folder holds, on disk or in a zip. Symlinks and hidden entries are left out."""

    def __missing__(self, folder: Path) -> Entries:
        try:
            if archive := archive_around(folder / "_"):
                held = listing(archive)
                found = [(name, folder / name in held.sizes) for name in held.folders.get(folder, ())]
            else:
                with os.scandir(folder) as entries:
                    found = [(entry.name, entry.is_file()) for entry in entries if not entry.is_symlink()]
        except (OSError, SourceError):
            found = []  # the scan of the pages reports such a folder, and a stored page's may be gone
        shown = {name for name, _ in found if not name.startswith(".")}
        files = frozenset(name for name, is_file in found if is_file and name in shown)
        self[folder] = Entries(files, frozenset(shown - files))
        return self[folder]


class SiteFolder:
    """A folder that may be a site's. `problems` collects why its files can't be read."""

    def __init__(self, path: Path, listings: Listings, may_read: MayRead) -> None:
        self.path, self._listings, self._may_read = path, listings, may_read
        self.problems: list[str] = []

    def entries(self, relative: str = "") -> Entries:
        folder = self.path
        for name in PurePosixPath(relative).parts:
            if name not in self._listings[folder].folders:
                return Entries()
            folder /= name
        return self._listings[folder]

    def first(self, *names: str) -> str | None:
        files = self._listings[self.path].files
        return next((name for name in names if name in files), None)

    def at(self, relative: str) -> Path:
        return Path(os.path.normpath(self.path / relative))

    def read(self, relative: str, parse: Callable[[str], Setting] | None = None) -> Setting:
        """Parses by the file's extension, unless `parse` is given."""
        file = PurePosixPath(relative)
        try:
            if file.name not in self.entries(str(file.parent)).files:
                raise SourceError("it is missing, hidden, a symlink, or outside the site's folder")
            if not self._may_read(self.path, self.path / file):
                return None
            return (parse or _PARSERS.get(file.suffix, _from_yaml))(read_text(self.path / file))
        except (RecursionError, MemoryError):
            cause = "it is nested too deeply"
        except yaml.MarkedYAMLError as error:
            cause = f"line {error.problem_mark.line + 1 if error.problem_mark else 1} is not valid YAML"
        except (SourceError, ValueError, SyntaxError, yaml.YAMLError) as error:
            cause = str(error).partition("\n")[0]
        self.problems.append(f"{str(self.path / file)!r} can't be read, so its site's settings are not used: {cause}.")
        return None

    def settings(self, relative: str) -> Settings:
        found = self.read(relative)
        if not isinstance(found, dict | None):
            self.problems.append(f"{str(self.path / relative)!r} is not used: it is no mapping of keys to values.")
        return section(found)


def section(setting: Setting, *keys: str) -> Settings:
    found = _under(setting, keys)
    return found if isinstance(found, dict) else {}


def scalar(setting: Setting, *keys: str) -> str:
    found = _under(setting, keys)
    return found if isinstance(found, str) else ""


def items(setting: Setting, *keys: str) -> list[Setting]:
    """A single value counts as a list of one."""
    found = _under(setting, keys)
    return found if isinstance(found, list) else [found] if found else []


def _under(setting: Setting, keys: tuple[str, ...]) -> Setting:
    for key in keys:
        setting = setting.get(key) if isinstance(setting, dict) else None
    return setting


def merged(base: Settings, over: Settings) -> Settings:
    both = {key: merged(section(base, key), own) for key, own in over.items() if isinstance(own, dict)}
    return base | over | both


def variables(settings: Settings, *prefixes: str) -> dict[str, str]:
    """Each scalar, under its dotted path after each of the prefixes."""
    return {f"{prefix}{name}": value for name, value in _scalars(settings) for prefix in prefixes}


def _scalars(settings: Settings) -> Iterator[tuple[str, str]]:
    waiting = [("", settings)]
    while waiting:
        prefix, mapping = waiting.pop()
        for key, value in mapping.items():
            if isinstance(value, dict):
                waiting.append((f"{prefix}{key}.", value))
            elif isinstance(value, str):
                yield f"{prefix}{key}", value


def _from_yaml(text: str) -> Setting:
    """Scalars stay as they are written, so that 1.10 is not 1.1. One with a tag such as `!ENV` has no value."""
    count = 0

    def plain(node: yaml.Node) -> Setting:
        nonlocal count
        count += 1
        refuse_over(count, _MOST_VALUES, "values")
        if not node.tag.startswith(_YAML_TAG) or node.tag.removeprefix(_YAML_TAG).startswith(("python", "null")):
            return None
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return stored(node.value)
        own = {key.value: plain(value) for key, value in node.value if isinstance(key, yaml.ScalarNode)}
        bases = reversed(items(own.pop("<<", None)))
        return {key: value for base in bases for key, value in section(base).items()} | own

    documents = [plain(root) for root in yaml.compose_all(text, yaml.SafeLoader)]
    return documents[0] if documents else None


def _plain(value: object) -> Setting:
    if isinstance(value, dict):
        return {key: _plain(own) for key, own in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if value is None else str(value).lower() if isinstance(value, bool) else stored(str(value))


def _from_python(text: str) -> Setting:
    """The names that are given a literal at the top level, and are neither set nor changed in any other way."""
    with warnings.catch_warnings(action="ignore"):  # an old escape such as "\d" is the file's business
        module = ast.parse(text, "conf.py")
    found: Settings = {}
    stores = Counter(name for node in ast.walk(module) if (name := _stored_name(node)))
    for statement in module.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            value = _literal(statement.value, found)
            for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                if isinstance(target, ast.Name):
                    stores[target.id] -= 1
                    found[target.id] = None if stores[target.id] else value
    return found


def _stored_name(node: ast.AST) -> str | None:
    if not isinstance(node, ast.Name | ast.Subscript) or not isinstance(node.ctx, ast.Store):
        return None
    target = node.value if isinstance(node, ast.Subscript) else node
    return target.id if isinstance(target, ast.Name) else None


def _literal(node: ast.expr, known: Settings) -> Setting:
    """What can't be known in an f-string becomes `UNKNOWN`, so that the other lines of a prolog still count."""
    match node:
        case ast.Constant():
            return _plain(node.value)
        case ast.Name():
            return known.get(node.id)
        case ast.List() | ast.Tuple():
            return [scalar(_literal(item, known)) for item in node.elts]
        case ast.Dict():
            pairs = zip(node.keys, node.values, strict=True)
            return {
                str(key.value): own if isinstance(own := _literal(value, known), str) else None
                for key, value in pairs
                if isinstance(key, ast.Constant)
            }
        case ast.FormattedValue(format_spec=None, conversion=-1):
            return _literal(node.value, known)
        case ast.JoinedStr():
            pieces = [scalar(_literal(piece, known)) or UNKNOWN for piece in node.values]
            refuse_over(sum(map(len, pieces)), _LONGEST_STRING, "characters in a string")
            return "".join(pieces)
    return None


_PARSERS: dict[str, Callable[[str], Setting]] = {
    ".json": lambda text: _plain(json.loads(text, parse_float=str)),
    ".toml": lambda text: _plain(tomllib.loads(text, parse_float=str)),
    ".py": _from_python,
}
