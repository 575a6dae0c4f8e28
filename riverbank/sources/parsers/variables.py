"""Finds the value of a template's variable in Markdown: the page's own, or else its site's."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType

import yaml

from riverbank.model.document import Field

NO_VARIABLES: Mapping[str, str] = MappingProxyType({})
# A longer value is a text of its own, and many uses of it would make a small page huge.
LONGEST_VALUE = 500
NAME = r"[.$]?[^\W\d][\w.-]{0,200}+"
# Other filters than these change the value.
VARIABLE = re.compile(
    rf"\{{\{{-? *({NAME}) *(?:\| *(?:safe|escape|e) *)?-?\}}\}}"
    rf"""|\{{\{{[<%] *param +["`]?({NAME})["`]? */?[>%]\}}\}}"""
)
_OF_THE_PAGE = re.compile(r"(?:page\.meta|page|\$?front[mM]atter|\.Params)\.(.+)")
_ASSIGNMENT = re.compile(r"""\s*([\w-]+) *= *(?:"([^"\\]*)"|'([^'\\]*)'|(-?[\d.]+))\s*""")


class Variables:
    def __init__(self, site: Mapping[str, str], fields: Sequence[Field] = (), front_matter: str = "") -> None:
        self._site, self._fields, self._front_matter = site, fields, front_matter
        self._assigned: dict[str, str | None] = {}

    def assign(self, arguments: str, *, is_sure: bool) -> None:
        """Notes a tag that binds names, as `set` and `for` do. Only a literal that is sure to be set is a value."""
        if is_sure and (found := _ASSIGNMENT.fullmatch(arguments)):
            self._assigned[found[1]] = "".join(found.groups("")[1:])
        else:
            self._assigned |= dict.fromkeys(re.findall(r"[\w-]+", re.split(r"=|\sin\s", arguments)[0]))

    def value(self, name: str) -> str | None:
        root = name.partition(".")[0]
        if root in self._assigned:
            value = self._assigned.get(name)
        elif own := _OF_THE_PAGE.fullmatch(name):
            value = _at(self._page, own[1])
        else:
            value = _at(self._page, name) if root in self._page else self._site.get(name)
        return " ".join(value.split()) if value is not None and len(value) <= LONGEST_VALUE else None

    def value_of(self, found: re.Match[str]) -> str | None:
        """Takes a match of `VARIABLE`. The case of Hugo's parameters makes no difference."""
        if found[1]:
            return self.value(found[1])
        return self.value(self._spellings.get(found[2].lower(), found[2].lower())) or self.value(found[2])

    def filled(self, label: str) -> str:
        return VARIABLE.sub(lambda found: self.value_of(found) or found[0], label)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {key.lower(): key for key in self._page}

    @cached_property
    def _page(self) -> dict[str, object]:
        """The front matter, with what MyST and Hugo keep under keys of their own."""
        try:
            settings = next(yaml.load_all(self._front_matter, yaml.BaseLoader), None)
        except (yaml.YAMLError, RecursionError):
            settings = None
        if not isinstance(settings, dict):  # TOML, or the loose YAML that people write
            return {field.key: field.values[0].plain for field in self._fields if len(field.values) == 1}
        myst = settings.get("myst")
        holders = (settings.get("params"), (myst if isinstance(myst, dict) else settings).get("substitutions"))
        return settings | {key: value for own in holders if isinstance(own, dict) for key, value in own.items()}


def _at(settings: object, name: str) -> str | None:
    for key in name.split("."):
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, str) and settings else None
