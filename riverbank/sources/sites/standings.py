"""Finds the folders and files whose names show that they are drafts or archived."""

import re

from riverbank.model.metadata import Metadata, Standing
from riverbank.sources.sites import words
from riverbank.sources.sites.tree import Node, are_twins, telling, words_of

_MARKERS = words.ARCHIVED | words.DRAFTED | words.ARCHIVES | words.FORMER
_MARKER = re.compile(rf"(?<![^\W_])z{{0,3}}({'|'.join(sorted(_MARKERS))})(?![^\W_])")
# People put these before a name to move it to one end of a listing.
_SORTING = re.compile(r"[_~!]|z+")
_YEAR = re.compile(rf"(?<!\d){words.YEAR}(?!\d)")


def mark_standings(folder: Node) -> None:
    marked = [(child, found) for child in folder.children if child.is_inside for found in _MARKER.finditer(child.name)]
    named = {(tuple(child.words), child.is_page): child for child in folder.children} if marked else {}
    for child, found in marked:
        marker = found[1]
        before, after = words_of(child.name[: found.start()]), words_of(child.name[found.end() :])
        rest = [word for word in (*before, *after) if not re.fullmatch(r"v?\d+|z+", word)]
        if rest or child.is_page:
            twin = named.get(((*before, *after), child.is_page)) or named.get((tuple(rest), child.is_page))
            is_last = not set(after).intersection(rest)
            holds = bool(rest) and (_is_set_off(child, found) or _is_a_tag(child, marker, rest, twin, is_last=is_last))
        else:
            holds = _holds_documents(child, folder, marker)
        if holds:
            standing = Standing.DRAFT if marker in words.DRAFTED else Standing.ARCHIVED
            reason = f"`{marker}` in the file's name" if child.is_page else f"the folder `{child.written}`"
            child.mark(Metadata(standing, reason))
    if drafts := folder.site.drafts:
        for child in folder.children:
            is_covered = child.path != drafts.base and child.path.is_relative_to(drafts.base)
            if is_covered and drafts.decide(child.path, not child.is_page):
                child.mark(Metadata(Standing.DRAFT, "MkDocs' `draft_docs`"))


def _is_set_off(node: Node, found: re.Match[str]) -> bool:
    """Whether the marker is in brackets or in capitals, so that it is no part of the name."""
    if found[1] in words.FORMER or (node.is_page and found[1] in words.ARCHIVES):
        return False
    is_bracketed = node.name[: found.start()].endswith(("(", "[")) and node.name.startswith((")", "]"), found.end())
    # "WIP" is in capitals wherever it stands.
    return is_bracketed or (found[1] != "wip" and found[1].upper() in node.written and not node.written.isupper())


def _is_a_tag(node: Node, marker: str, rest: list[str], twin: Node | None, *, is_last: bool) -> bool:
    """Tells `leave-old` from `save-as-draft`, and from `draft-orders`, which may well stand beside `orders`."""
    if not node.is_page and twin and are_twins(node, twin):
        return True
    if words.ACTIONS.intersection(rest) or marker in words.FORMER:
        return False
    if not node.is_page and rest[-1] in _collections(marker) | words.CONTENT_FOLDERS:
        return True
    if marker in words.ARCHIVES:
        return False
    is_of_a_document = rest[-1] in words.DOCUMENT_KINDS
    if is_last:
        return marker not in words.MAY_BE_FEATURES or twin is not None or is_of_a_document
    return (marker in ("old", "wip") and twin is not None) or (marker in ("old", "wip", "draft") and is_of_a_document)


def _holds_documents(node: Node, parent: Node, marker: str) -> bool:
    """Whether a folder that is named by a marker alone holds drafts or former pages, and doesn't describe a feature."""
    if marker not in words.MAY_BE_FEATURES | words.FORMER or _SORTING.match(node.name) or _YEAR.search(node.name):
        return True
    pages = {path.rpartition("/")[2] for path in telling(node.contents)} - words.GENERIC_PAGES
    outside = {path.rpartition("/")[2] for path in parent.contents if not path.startswith(f"{node.name}/")}
    has_successors = bool(pages) and 2 * len(pages & outside) >= len(pages)
    if marker in words.FORMER:
        return has_successors and are_twins(node, parent)
    if 2 * sum(bool(_YEAR.search(path)) for path in node.contents) >= len(node.contents):
        return True
    if node.contents == {"index"} or (marker in words.MAY_BE_TOPICS and (has_successors or not pages)):
        return has_successors
    is_among_features = parent.is_inside and parent.name in words.FEATURE_FOLDERS
    if is_among_features or any(child.name in words.MAILBOXES for child in parent.children):
        return False
    if 2 * sum(_describes(page, marker) for page in pages) >= max(len(pages), 1):
        return False
    return has_successors or parent.holds_content or not _collections(marker).isdisjoint(parent.words[-1:])


def _collections(marker: str) -> frozenset[str]:
    """What is retired in a department may be its people."""
    return words.COLLECTIONS if marker == "retired" else words.COLLECTIONS | words.DEPARTMENTS


def _describes(page: str, marker: str) -> bool:
    own = set(words_of(page))
    names_it = any(word.startswith(marker.removesuffix("s")) for word in own)
    return bool(own & words.FEATURE_ACTIONS or (names_it and own & words.ACTIONS))
