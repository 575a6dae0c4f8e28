"""Arranges the pages' paths as a tree, in which a name can be compared with those beside it."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from riverbank.model.metadata import Metadata
from riverbank.sources.sites.site import NO_SITE, Site
from riverbank.sources.sites.words import CONTENT_FOLDERS, GENERIC_PAGES

Marker = TypeVar("Marker")
IsDraft = Callable[[Path], bool]
UNMARKED = Metadata()
# Notion ends each name with the page's id, and Confluence with its number.
_EXPORTED_ID = re.compile(r"(?: [0-9a-f]{32}|_\d{9,})$")
_WORD = re.compile(r"[^\W_]+")
# Editions and translations drift apart, so a third of the smaller one's pages is enough to pair two folders.
_SHARE_OF_TWINS = 1 / 3


@dataclass(eq=False, slots=True)
class Node:
    """A page or a folder. `written` is its name without an extension or an exporter's id, and `name` is in lower case.

    It `is_inside` if it lies below a top folder. `metadata` is what its own name shows. `is_draft` reads a page.
    """

    path: Path
    written: str
    name: str
    parent: "Node | None"
    is_page: bool = False
    is_top: bool = False
    is_inside: bool = False
    children: list["Node"] = field(default_factory=list)
    site: Site = NO_SITE
    metadata: Metadata = UNMARKED
    is_draft: IsDraft = lambda _: False
    _contents: frozenset[str] | None = None

    def mark(self, metadata: Metadata) -> None:
        """What was marked first stands."""
        self.metadata = metadata if self.metadata is UNMARKED else self.metadata.over(metadata)

    def child(self, name: str) -> "Node | None":
        return next((child for child in self.children if child.name == name and not child.is_page), None)

    @property
    def words(self) -> list[str]:
        return words_of(self.name)

    @property
    def holds_content(self) -> bool:
        """Whether it is a folder where a collection's pages begin."""
        if self.is_top or self.path in self.site.content or self.metadata.edition or self.metadata.language:
            return True
        if self.parent and self.parent.is_top and _EXPORTED_ID.search(self.path.name):  # a wiki's home page
            return True
        return self.name in CONTENT_FOLDERS and self.parent is not None and self.parent.holds_content

    @property
    def has_only_drafts(self) -> bool:
        return self.is_draft(self.path) if self.is_page else all(child.has_only_drafts for child in self.children)

    @property
    def contents(self) -> frozenset[str]:
        """The paths of the pages below it, without extensions."""
        if self._contents is None:
            paths, waiting = set[str](), [("", self)]
            while waiting:
                prefix, folder = waiting.pop()
                paths.update(prefix + child.name for child in folder.children if child.is_page)
                waiting += [(f"{prefix}{child.name}/", child) for child in folder.children if not child.is_page]
            self._contents = frozenset(paths)
        return self._contents


def words_of(name: str) -> list[str]:
    return _WORD.findall(name)


def build_tree(pages: Mapping[Path, Path], is_draft: IsDraft) -> dict[Path, Node]:
    """Returns the folders, each after its parent. They reach up to the root of the file system."""
    tops, folders = set(pages.values()), dict[Path, Node]()
    beside: defaultdict[str, list[tuple[str, Path]]] = defaultdict(list)
    for page in pages:
        place, _, name = str(page).rpartition(os.sep)
        beside[place].append((name, page))
    for place in sorted(beside):
        files = sorted(beside[place])
        folder = _folder(files[0][1].parent, folders, tops)
        for name, page in files:
            written = _EXPORTED_ID.sub("", name.rpartition(".")[0] or name)
            folder.children.append(
                Node(page, written, written.lower(), folder, is_page=True, is_inside=True, is_draft=is_draft)
            )
    return folders


def _folder(path: Path, folders: dict[Path, Node], tops: set[Path]) -> Node:
    missing, above = list[Path](), path
    while above not in folders and above not in missing[-1:]:
        missing.append(above)
        above = above.parent
    parent = folders.get(above)
    for step in reversed(missing):
        written = _EXPORTED_ID.sub("", step.name)
        is_inside = parent is not None and (parent.is_top or parent.is_inside)
        folders[step] = Node(step, written, written.lower(), parent, is_top=step in tops, is_inside=is_inside)
        if parent:
            parent.children.append(folders[step])
        parent = folders[step]
    return folders[path]


def families(
    folder: Node, split: Callable[[Node], tuple[str, Marker] | None]
) -> Iterator[tuple[dict[Node, Marker], Node | None]]:
    """Groups the children whose names differ only in a marker. `split` gives the rest of a name, and its marker.

    Each family comes with its unmarked member, if there is one. For `v1/` and `v2/` that is the folder itself.
    """
    children = [child for child in folder.children if child.is_inside or child.is_top]
    grouped: defaultdict[tuple[str, bool], dict[Node, Marker]] = defaultdict(dict)
    for child in children:
        if found := split(child):
            grouped[found[0], child.is_page][child] = found[1]
    named = {(child.name, child.is_page): child for child in children} | {("", False): folder} if grouped else {}
    for key, family in grouped.items():
        yield family, named.get(key)


def telling(paths: frozenset[str]) -> set[str]:
    return {path for path in paths if path.rpartition("/")[2] not in GENERIC_PAGES or "/" in path}


def are_twins(left: Node, right: Node) -> bool:
    """Whether two members of a family hold the same pages."""
    if left.is_page:
        return True
    shared = telling(left.contents & right.contents)
    return bool(shared) and len(shared) >= _SHARE_OF_TWINS * min(len(telling(own.contents)) for own in (left, right))
