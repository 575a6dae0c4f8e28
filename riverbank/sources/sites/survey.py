"""Finds what the conventions of its path and its site say of each page, without reading the page."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from riverbank.model.metadata import Metadata


class Convention(NamedTuple):
    """A page that `is_partial` lies where its site keeps partials. Its includes are resolved against `roots`.

    `variables` has the site's values under the names by which pages write them, and is shared by the site's pages.
    `problem` says which of the site's configuration files can't be read, and why.
    """

    metadata: Metadata = Metadata()
    is_partial: bool = False
    variables: Mapping[str, str] = MappingProxyType({})
    roots: tuple[Path, ...] = ()
    problem: str = ""


def survey(pages: Mapping[Path, Path]) -> dict[Path, Convention]:
    """`pages` maps the absolute path of each source to the compiled folder that it lies in."""
    return {
        page: Convention(is_partial=page.parent.name in ("_includes", "partials", "snippets"), roots=(top,))
        for page, top in pages.items()
    }
