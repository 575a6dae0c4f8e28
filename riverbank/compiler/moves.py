"""Detects the files and folders that have been renamed or moved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import product
from pathlib import Path

from riverbank.compiler.locations import as_text, is_under
from riverbank.compiler.on_disk import has_vanished
from riverbank.model.terms import digest

_EMPTY = digest("")
_SMALL_FOLDER = 20
# Comparing two texts means reading both, so only this many pairs of files with different names are tried.
_MOST_COMPARED = 400


def is_edit(old: Counter[str], new: Counter[str]) -> bool:
    """Whether two texts have most of their words in common."""
    return 3 * (old & new).total() > old.total() + new.total()


def renamed_files(
    missing: Mapping[str, str], found: Mapping[str, str], was_edited_to: Callable[[str, str], bool]
) -> dict[str, str]:
    """Maps old to new locations. Both arguments map locations to text digests."""
    by_text = {text: location for location, text in found.items() if text != _EMPTY}
    by_name = {location.rpartition("/")[2]: location for location in found}
    moves = {old: by_text[text] for old, text in missing.items() if text in by_text}
    for old in sorted(missing.keys() - moves.keys()):
        if (namesake := by_name.get(old.rpartition("/")[2])) and was_edited_to(old, namesake):
            moves[old] = namesake
    olds, news = sorted(missing.keys() - moves.keys()), sorted(found.keys() - moves.values())
    pairs = product(olds, news) if len(olds) * len(news) <= _MOST_COMPARED else ()
    return moves | {old: new for old, new in pairs if was_edited_to(old, new)}


def moved_with_home(locations: Iterable[str], old: str, new: str) -> dict[str, str]:
    """Maps old to new locations for the files that were moved or copied along with the store's project."""
    came: dict[str, bool] = {}
    moved = {}
    for location in locations:
        if is_under(location, old):
            rest = location.removeprefix(old).lstrip("/")
            top = rest.partition("/")[0]
            if top not in came:
                came[top] = Path(new, top).exists() or (top == rest and has_vanished(old))
            if came[top]:
                moved[location] = as_text(Path(new, rest))
    return moved


def moved_folders(known: Mapping[str, str], found: Mapping[str, str], root: str) -> dict[str, str]:
    """Maps old to new locations for known files whose folder has moved under `root`.

    `known` and `found` map locations to text digests. A folder has moved if it no longer exists and most of its files
    have the same text at the same relative path in another folder.
    """
    outside = {location: text for location, text in known.items() if not is_under(location, root)}
    by_text: dict[tuple[str, str], list[str]] = defaultdict(list)
    for location, text in outside.items():
        if text != _EMPTY:
            by_text[text, location.rpartition("/")[2]].append(location)
    vanished = {folder for folder in _folders(outside) if has_vanished(folder)}
    candidates = {
        _widest(_parent(old), _parent(new))
        for new, text in found.items()
        for old in by_text.get((text, new.rpartition("/")[2]), ())
        if _parent(old) in vanished
    }
    moves: dict[str, str] = {}
    for old_folder, new_folder in sorted(candidates):
        places = {old: new_folder + old.removeprefix(old_folder) for old in outside if is_under(old, old_folder)}
        places = {old: new for old, new in places.items() if is_under(new, root)}
        comparable = [
            old for old, new in places.items() if known[old] != _EMPTY and (new in found or has_vanished(new))
        ]
        if 2 * sum(found.get(places[old]) == known[old] for old in comparable) > len(comparable):
            moves |= places
    # Also detect a folder that was moved and replaced with a symlink.
    real = {folder: as_text(Path(folder).resolve()) for folder in _folders(outside) - vanished}
    linked = {old: real.get(_parent(old), _parent(old)) + old.removeprefix(_parent(old)) for old in outside}
    return moves | {old: new for old, new in linked.items() if is_under(new, root)}


def renamed_folders(
    known: Mapping[str, str], found: Mapping[str, str], was_edited_to: Callable[[str, str], bool]
) -> dict[str, str]:
    """Maps old to new locations for a small folder that is gone, and whose files are beside it, perhaps edited."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for location in found:
        by_name[location.rpartition("/")[2]].append(location)
    vanished = {folder for folder in _folders(known) if has_vanished(folder)} if found else set()
    candidates = {
        _widest(_parent(old), _parent(new))
        for old in known
        if _parent(old) in vanished
        for new in by_name.get(old.rpartition("/")[2], ())[:_SMALL_FOLDER]
    }
    moves: dict[str, str] = {}
    for old_folder, new_folder in sorted(pair for pair in candidates if _parent(pair[0]) == _parent(pair[1])):
        places = {old: new_folder + old.removeprefix(old_folder) for old in known if is_under(old, old_folder)}
        same = (new in found and (found[new] == known[old] or was_edited_to(old, new)) for old, new in places.items())
        if len(places) <= _SMALL_FOLDER and 2 * sum(same) > len(places):
            moves |= places
    return moves


def folder_move(old: str, new: str) -> tuple[str, str]:
    """The outermost folders of a moved file's two paths whose names differ, given that all below them agree."""
    old, new = _parent(old), _parent(new)
    while _parent(old) and _parent(new) and old.rpartition("/")[2] == new.rpartition("/")[2]:
        old, new = _parent(old), _parent(new)
    return old, new


def _parent(location: str) -> str:
    return location.rpartition("/")[0]


def _folders(locations: Collection[str]) -> set[str]:
    return {_parent(location) or "/" for location in locations}


def _widest(old: str, new: str) -> tuple[str, str]:
    """Widens a move to the highest missing ancestor folder that could explain it."""
    while Path(old).name == Path(new).name and _parent(new) and has_vanished(_parent(old) or "/"):
        old, new = _parent(old), _parent(new)
    return old, new
