"""Finds the folders that a boundary or a `readers` rule covered whole, and that have been renamed."""

import glob
import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from riverbank.compiler.collections.stored_sources import StoredSources
from riverbank.compiler.locations import is_a_document
from riverbank.compiler.moves import is_edit
from riverbank.compiler.on_disk import has_vanished
from riverbank.compiler.plan import Job, Plan, text_of
from riverbank.sources.decode import is_file


def renamed_folder_patterns(
    plan: Plan, stored: StoredSources, new: Iterable[Job], is_covered: Callable[[str], bool]
) -> set[str]:
    """A pattern for each. It looks at the disk, as a compile may name only one new file in such a folder."""
    sources = stored.under("")
    occupied = {str(folder) for source in sources for folder in PurePosixPath(source.location).parents}
    fresh = {folder: (job, pattern) for job in new for folder, pattern in _folders(job.location, job.relative)}
    fresh = {folder: found for folder, found in fresh.items() if folder not in occupied and not is_a_document(folder)}
    moved_to = {source.id: posixpath.dirname(location) for location, source in plan.origins.items()}
    patterns = set()
    for source in sources if fresh else ():
        folders = _folders(source.location, source.relative)
        gone = [folder for folder, pattern in folders if is_covered(f"{pattern}/any/file") and has_vanished(folder)]
        for folder, (job, pattern) in fresh.items() if gone else ():
            file = Path(folder, posixpath.relpath(source.location, gone[-1]))
            if pattern not in patterns and (
                moved_to.get(source.id) == str(file.parent)
                or (is_file(file) and is_edit(_words(stored.text(source)), _words(text_of(file, job.encoding))))
            ):
                patterns.add(pattern)
    return {f"{glob.escape(pattern)}/*" for pattern in patterns}


def _folders(location: str, relative: str) -> Iterator[tuple[str, str]]:
    """Each folder of a file, the innermost first, with its path below the compiled folder, whose name may vary."""
    for folder, path in zip(PurePosixPath(location).parents, PurePosixPath(relative).parents[:-1], strict=False):
        yield str(folder), "/".join(path.parts[1:]) or path.name


def _words(text: str) -> Counter[str]:
    return Counter(text.split())
