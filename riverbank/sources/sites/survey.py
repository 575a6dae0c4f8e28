"""Finds what the conventions of its path and its site say of each page."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from riverbank.model.metadata import Metadata, Standing
from riverbank.model.surroundings import UNPUBLISHED
from riverbank.sources.git import top_of
from riverbank.sources.sites import words
from riverbank.sources.sites.editions import follow_originals, mark_components, mark_editions
from riverbank.sources.sites.generators import read_site
from riverbank.sources.sites.languages import mark_languages
from riverbank.sources.sites.occasions import mark_occasions
from riverbank.sources.sites.settings import Listings, MayRead
from riverbank.sources.sites.site import NO_SITE
from riverbank.sources.sites.standings import mark_standings
from riverbank.sources.sites.tree import UNMARKED, IsDraft, Node, build_tree
from riverbank.sources.sites.unpublished import unpublished_pages


class Convention(NamedTuple):
    """A page that `is_partial` lies where its site keeps partials. Its includes are resolved against `roots`.

    `variables` has the site's values for the names by which pages write them, and is shared by the site's pages.
    `problem` says which of the site's configuration files can't be read, and why.
    """

    metadata: Metadata = Metadata()
    is_partial: bool = False
    variables: Mapping[str, str] = MappingProxyType({})
    roots: tuple[Path, ...] = ()
    problem: str = ""


def survey(
    pages: Mapping[Path, Path], may_read: MayRead = lambda *_: True, is_draft: IsDraft = lambda _: False
) -> dict[Path, Convention]:
    """`pages` maps the absolute path of each source to the compiled folder that it lies in."""
    folders = list(build_tree(pages, is_draft).values())
    _find_sites(folders, may_read)
    mark_components(folders)
    for mark in (mark_editions, mark_languages, mark_standings, mark_occasions):
        for folder in folders:
            mark(folder)
    follow_originals(folders)

    of_folders: dict[Node | None, Convention] = {None: Convention()}
    conventions = {}
    for folder in folders:
        shared = of_folders[folder] = _of_folder(folder, of_folders[folder.parent])
        for page in folder.children:
            if page.is_page:
                conventions[page.path] = _of_page(page, folder, shared)
    for page in (page for folder in folders for page in unpublished_pages(folder)):
        own = conventions[page.path]
        if own.metadata.standing in (None, Standing.INFORMAL):
            conventions[page.path] = own._replace(metadata=UNPUBLISHED.over(own.metadata), is_partial=True)
    return conventions


def _find_sites(folders: list[Node], may_read: MayRead) -> None:
    """A folder is in the nearest site. Above a top folder, only the repository and the working folder are searched."""
    tops = [folder.path for folder in folders if folder.is_top]
    limits = {Path.cwd(), *tops, *filter(None, map(top_of, tops))}
    listings, searched = Listings(), set[Node | None]()
    for folder in folders:
        folder.site = folder.parent.site if folder.parent else NO_SITE
        if folder.path in limits or folder.parent in searched:
            searched.add(folder)
            folder.site = read_site(folder, listings, may_read) or folder.site


def _of_folder(folder: Node, above: Convention) -> Convention:
    site, metadata, roots = folder.site, _within(folder.metadata, above.metadata), above.roots
    if folder.is_top:
        roots = (*roots, folder.path)
    if site is not (folder.parent.site if folder.parent else NO_SITE):
        roots = (*site.roots, *roots)
        # Generators' starter files say English, whatever the pages are then written in.
        if site.language and not site.language.startswith("en"):
            metadata = metadata.over(Metadata(language=site.language))
    if site.component and folder.parent and folder.parent.name == "modules":
        roots = (folder.path, *roots)
    if folder.name in words.PROPOSAL_FOLDERS and folder.is_inside and folder.parent and folder.parent.holds_content:
        metadata = metadata.over(Metadata(Standing.INFORMAL, f"the folder `{folder.written}`"))
    problem = site.problem or above.problem
    return Convention(
        metadata, above.is_partial or _holds_partials(folder), site.variables, tuple(dict.fromkeys(roots)), problem
    )


def _of_page(page: Node, folder: Node, shared: Convention) -> Convention:
    is_underscored = page.name.startswith("_") and page.name not in words.GENERIC_PAGES
    if is_underscored and (folder.site.versioning or page.path.suffix.lower() in words.UNDERSCORED_PARTIALS):
        shared = shared._replace(is_partial=True)
    return shared if page.metadata is UNMARKED else shared._replace(metadata=_within(page.metadata, shared.metadata))


def _within(inner: Metadata, outer: Metadata) -> Metadata:
    """The latest of some editions inside another edition belongs to that one."""
    if inner.edition and outer.edition:
        edition = outer.edition if inner.is_latest else f"{outer.edition}/{inner.edition}"
        inner = inner._replace(edition=edition, is_latest=inner.is_latest and outer.is_latest)
    return outer if inner is UNMARKED else inner.over(outer)


def _holds_partials(folder: Node) -> bool:
    if folder.path in folder.site.partials:
        return True
    if not folder.is_inside or not folder.parent:
        return False
    if folder.name in words.MAY_BE_PARTIAL_FOLDERS:
        # A chapter on a product's snippets has an index page.
        has_index = any(child.is_page and child.name in ("index", "_index") for child in folder.children)
        return not has_index and not (folder.parent.is_inside and folder.parent.name in ("feature", "features"))
    return folder.name in words.PARTIAL_FOLDERS
