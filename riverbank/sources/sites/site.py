"""Defines what a site's configuration says, whichever generator it is for."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from riverbank.sources.ignores import Patterns


class Versioning(NamedTuple):
    """Docusaurus's settings: the version that readers get, and the label of the one in `docs`."""

    latest: str = ""
    label: str = ""


class Component(NamedTuple):
    """One version of an Antora component. `version` is "" if it is unversioned."""

    name: str
    version: str
    is_prerelease: bool


class Site(NamedTuple):
    """`content` has the folders of its pages, and `roots` those in which it looks for includes.

    `language` is its default, and `languages` are all that it is built in. `translated` gives the language of each
    folder that the configuration names, and `aliases` the other names of each edition's folder. It
    publishes nothing that is `excluded`, or that is in an `unpublished` folder.
    """

    variables: Mapping[str, str] = MappingProxyType({})
    content: tuple[Path, ...] = ()
    roots: tuple[Path, ...] = ()
    partials: tuple[Path, ...] = ()
    drafts: Patterns | None = None
    excluded: Patterns | None = None
    unpublished: tuple[Path, ...] = ()
    language: str = ""
    languages: tuple[str, ...] = ()
    translated: tuple[tuple[Path, str], ...] = ()
    aliases: tuple[tuple[str, tuple[str, ...]], ...] = ()
    versioning: Versioning | None = None
    component: Component | None = None
    problem: str = ""


NO_SITE = Site()
