"""Finds the files that a site never publishes: those that it excludes, its themes, and what it has built."""

from collections.abc import Iterator

from riverbank.sources.ignores import Patterns
from riverbank.sources.sites import words
from riverbank.sources.sites.tree import Node


def unpublished_pages(folder: Node) -> Iterator[Node]:
    """What lies above the compiled folder counts for nothing, so it may itself be a site's output."""
    patterns, site = folder.site.excluded, folder.site
    for child in folder.children:
        if child.is_page:
            if patterns and child.name not in words.REPOSITORY_PAGES and _is_excluded(child, patterns):
                yield child
        elif child.is_inside and not any(content.is_relative_to(child.path) for content in site.content):
            if child.path in site.unpublished:
                yield from _pages(child)
            elif child.name in words.BUILD_FOLDERS and _is_configured(folder):
                # Among a site's pages, `build` may be a chapter.
                may_be_a_chapter = folder.path in site.content and not child.name.startswith("_")
                sources = words.SOURCE_FORMATS if may_be_a_chapter else ()
                yield from (page for page in _pages(child) if page.path.suffix.lower() not in sources)


def _is_excluded(page: Node, patterns: Patterns) -> bool:
    def matches(node: Node, ending: str) -> bool:
        is_covered = patterns.base in node.path.parents
        return is_covered and patterns.files.match_file(node.path.relative_to(patterns.base).as_posix() + ending)

    top = page
    while top.is_inside and top.parent:
        top = top.parent
    return matches(page, "") and not matches(top, "/")


def _is_configured(folder: Node) -> bool:
    """Sphinx may keep its configuration in `source`, beside `build`."""
    holders = filter(None, (folder, folder.child("source")))
    return any(own.site.content and own.parent and own.site is not own.parent.site for own in holders)


def _pages(folder: Node) -> Iterator[Node]:
    waiting = [child for child in folder.children if child.name not in words.REPOSITORY_PAGES]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        if node.is_page:
            yield node
