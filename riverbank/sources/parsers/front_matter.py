"""Parses YAML or TOML front matter into fields."""

import re

import yaml

from riverbank.errors import SourceError
from riverbank.model.document import Field, Span
from riverbank.sources.parsers.lines import text_at

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TOML = re.compile(r"\+\+\+[ \t]*\n(?:[^\n]*\n)*?\+\+\+[ \t]*(?:\n|\Z)")
_ENTRY = re.compile(r"^([^\W\d][\w -]*?)[ \t]*[:=][ \t]+[\"']?(\S.*?)[\"']?[ \t]*$", re.MULTILINE)


def read_front_matter(text: str) -> tuple[list[Field], int]:
    """The fields, and the offset at which the body starts."""
    if toml := _TOML.match(text):
        return _entries(text, 0, toml.end()), toml.end()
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


def _entries(text: str, start: int, end: int) -> list[Field]:
    return [
        Field(Span(*entry.span()), entry[1], (text_at(entry[2], entry.start()),))
        for entry in _ENTRY.finditer(text, start, end)
    ]
