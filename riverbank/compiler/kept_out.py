"""Decides which files a compile leaves out because they, their folders or the files they copy were forgotten."""

from collections.abc import Callable, Collection, Sequence

from riverbank.compiler.locations import is_a_document, is_under
from riverbank.compiler.moves import folder_move
from riverbank.compiler.on_disk import has_vanished
from riverbank.model.terms import digest
from riverbank.sources.fingerprints import NEAR_COPY, RENAMED, Originals, fingerprint
from riverbank.store.queries.forget import SourceFile

# In the place of a text's digest, these mark a forgotten folder, and a file or folder that is an exception.
FOLDER, ALLOWED = "", "allowed"


class KeptOut:
    """`rows` have their locations on this disk. `sightings` and `fingerprints` are what the store has yet to learn."""

    def __init__(self, rows: Sequence[SourceFile], originals: Originals) -> None:
        files = [row for row in rows if row.text_digest not in (FOLDER, ALLOWED)]
        self._places = [row for row in rows if row.text_digest in (FOLDER, ALLOWED)]
        self._by_location = {row.location: row for row in files}
        self._by_digest = {row.text_digest: row for row in files if row.text_digest != digest("")}
        self._originals = originals
        self.moves: dict[str, str] = {}
        self.sightings: list[SourceFile] = []
        self.fingerprints: dict[str, bytes] = {}

    @property
    def digests(self) -> dict[str, str]:
        """The digest of each forgotten file's text, by its location."""
        return {location: row.text_digest for location, row in self._by_location.items() if not is_a_document(location)}

    def follow(self, old: str, new: str) -> None:
        """Notes that a forgotten file has moved with its folder."""
        self.moves[old] = new
        self._by_location[new] = self._by_location[old]

    def among(self, new: dict[str, str | None], text_at: Callable[[str], str], stored: Collection[str]) -> list[str]:
        """`new` has the digest of each file that is not among the `stored` locations, or None if it is unreadable."""
        found = {}
        for location, text_digest in new.items():
            row = self._by_location.get(location)
            if row is None and not ((rule := self._rule_for(location)) and rule.text_digest == ALLOWED):
                row = self._original_of(location, text_digest, text_at)
            if row:
                found[location] = row
                self._follow_folders(row.location, location, stored)
        for location in new.keys() - found.keys():
            if (rule := self._rule_for(location)) and rule.text_digest == FOLDER:
                found[location] = rule
        for location, row in found.items():
            is_the_file = location in self._by_location or row.text_digest == FOLDER or has_vanished(row.location)
            if is_the_file and (text_digest := new[location]):
                self._sight(row, location, text_digest, text_at)
        return sorted(found)

    def _rule_for(self, location: str) -> SourceFile | None:
        around = (row for row in self._places if is_under(location, row.location))
        return max(around, key=lambda row: len(row.location), default=None)

    def _original_of(self, location: str, text_digest: str | None, text_at: Callable[[str], str]) -> SourceFile | None:
        if text_digest is None or text_digest in self._by_digest or not self._originals:
            return self._by_digest.get(text_digest or "")
        for likeness in self._originals.like(fingerprint(text_at(location))):
            row = self._by_digest[likeness.original]
            if likeness.of_original > (RENAMED if has_vanished(row.location) else NEAR_COPY):
                return row
        return None

    def _sight(self, row: SourceFile, location: str, text_digest: str, text_at: Callable[[str], str]) -> None:
        """Keeps up with a forgotten file, so that no series of small edits and renames brings it back."""
        if text_digest != digest("") and text_digest not in self._originals:
            self.fingerprints[text_digest] = fingerprint(text_at(location))
        if location not in self._by_location or text_digest not in self._by_digest:
            self.sightings.append(SourceFile(row.path, location, text_digest, None, None))

    def _follow_folders(self, old: str, new: str, stored: Collection[str]) -> None:
        """A forgotten folder that is gone is taken to be where its file now is, if nothing else is compiled there."""
        old_folder, new_folder = folder_move(old, new)
        for folder in [row for row in self._places if row.text_digest == FOLDER and is_under(old, row.location)]:
            if old != new and is_under(folder.location, old_folder) and has_vanished(folder.location):
                moved = new_folder + folder.location.removeprefix(old_folder)
                if not any(is_under(place, moved) for place in (*stored, *(row.location for row in self._places))):
                    self._places.append(SourceFile(folder.path, moved, FOLDER, None, None))
                    self.sightings.append(self._places[-1])
