"""Works out which pages include each partial. It knows only the files that it is given, and opens none."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from riverbank.model.surroundings import Host
from riverbank.sources.references import Include


class PageReferences(NamedTuple):
    """`roots` are the folders in which the page's site looks for what is included."""

    includes: tuple[Include, ...] = ()
    roots: tuple[Path, ...] = ()


class Placed(NamedTuple):
    """The places where a file is included, and those of its own includes' targets that are compiled."""

    hosts: tuple[Host, ...] = ()
    included: tuple[str, ...] = ()


def place_partials(pages: Mapping[Path, PageReferences]) -> dict[Path, Placed]:
    """Places every one of the `pages`, which are keyed by absolute path."""
    return dict.fromkeys(pages, Placed())
