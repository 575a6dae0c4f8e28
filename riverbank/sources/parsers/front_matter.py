"""Parses YAML, TOML or JSON front matter into fields."""

import re
import tomllib

import yaml

from riverbank.errors import SourceError
from riverbank.model.document import Field, Span
from riverbank.sources.parsers.lines import text_at
from riverbank.sources.parsers.nested.json_reader import read_json

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TOML = re.compile(r"\s*\+\+\+[ \t]*\n(?:[^\n]*\n)*?\+\+\+[ \t]*(?:\n|\Z)")
_TOML_ENTRY = re.compile(
    r"""^([ \t]*+)["']?([^\W\d][\w-]*+)["']?[ \t]*+[=:][ \t]*+"""
    r"""(?:(\"{3}|'{3})((?s:.*?))(?:\3|\Z)|"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'"""
    r"""|((?:[ \t]*+(?:"[^"\n]*+"|'[^'\n]*+'|[^#\s]))++))""",
    re.MULTILINE,
)
_TOML_TABLE = re.compile(r"^[ \t]*\[|\Z", re.MULTILINE)
_JSON = re.compile(r'\s*\{\s*"')
_ENTRY = re.compile(r"^([^\W\d][\w -]*?)[ \t]*[:=][ \t]+[\"']?(\S.*?)[\"']?[ \t]*$", re.MULTILINE)


def read_front_matter(text: str) -> tuple[list[Field], int]:
    """The fields, and the offset at which the body starts."""
    if toml := _TOML.match(text):
        return _toml_entries(toml[0]), toml.end()
    if _JSON.match(text):
        return _json_front_matter(text)
    found = _FRONT_MATTER.match(text)
    if not found:
        return [], 0
    try:
        # Composing builds no objects and expands no aliases, and it leaves "no" and "010" as they were written.
        root = yaml.compose(found[1], yaml.SafeLoader)
    except RecursionError:
        raise SourceError("its front matter is nested too deeply") from None
    except yaml.YAMLError:
        # "title: Acme: a profile" isn't YAML, but people write it and its meaning is plain.
        fields = _entries(text, *found.span(1))
        return (fields, found.end()) if _ENTRY.match(found[1].lstrip()) else ([], 0)
    if not isinstance(root, yaml.MappingNode):
        return [], found.end() if root is None else 0  # text between two horizontal rules
    base = found.start(1)
    fields = []
    for key, value in root.value:
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        scalars = [item for item in items if isinstance(item, yaml.ScalarNode)]
        if isinstance(key, yaml.ScalarNode) and len(scalars) == len(items):
            start = base + key.start_mark.index
            end = base + max(key.end_mark.index, value.end_mark.index)
            span = Span(start, start + len(text[start:end].rstrip()))
            fields.append(Field(span, key.value, tuple(text_at(item.value, start) for item in scalars)))
    return fields, found.end()


def is_well_formed(text: str) -> bool:
    """False if it has front matter that a site's generator would refuse, though it may be read here."""
    try:
        if toml := _TOML.match(text):
            tomllib.loads(toml[0].strip().strip("+"))
        elif found := _FRONT_MATTER.match(text):
            yaml.compose(found[1], yaml.SafeLoader)
    except (tomllib.TOMLDecodeError, yaml.YAMLError):
        return False
    return True


def _toml_entries(text: str) -> list[Field]:
    """`tomllib` gives no offsets. What is indented under a table is nested, and is left out as it is in YAML."""
    table = _TOML_TABLE.search(text)
    assert table
    return [
        Field(Span(entry.end(1), entry.end()), entry[2], (text_at(value, entry.end(1)),))
        for entry in _TOML_ENTRY.finditer(text)
        if (value := "".join(entry.groups("")[3:])) and not (entry[1] and entry.start() > table.start())
    ]


def _json_front_matter(text: str) -> tuple[list[Field], int]:
    """No fence marks it, so an object is taken for it only if it has a key that a page has."""
    try:
        root = next(read_json(text))
    except SourceError:
        return [], 0
    if root.scalars().keys().isdisjoint(("title", "draft", "date")):
        return [], 0
    fields = []
    for key, value in root.entries():
        texts = [value.text] if value.text else [item.text for _, item in value.members]
        if all(texts) and not value.is_object:
            fields.append(Field(Span(key.offset(0) - 1, value.span.end), key.plain, tuple(filter(None, texts))))
    return fields, root.span.end


def _entries(text: str, start: int, end: int) -> list[Field]:
    return [
        Field(Span(*entry.span()), entry[1], (text_at(entry[2], entry.start()),))
        for entry in _ENTRY.finditer(text, start, end)
    ]
