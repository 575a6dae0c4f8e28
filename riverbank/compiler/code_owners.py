"""Finds the CODEOWNERS file that covers each file of a compile, and the owners that it names."""

from functools import cache
from pathlib import Path

from riverbank.compiler.locations import shown
from riverbank.compiler.plan import Notice
from riverbank.errors import SourceError
from riverbank.model.owners import as_owner_text
from riverbank.sources.code_owners import CodeOwners, code_owners_file, read_code_owners
from riverbank.sources.git import top_of


class CodeOwnerFinder:
    """Reads each CODEOWNERS file once, and adds what is wrong with it to `warnings`."""

    def __init__(self, warnings: list[Notice]) -> None:
        self._warnings = warnings
        self._top_of, self._rules_at = cache(top_of), cache(self._read)

    def owners_of(self, file: Path, folder: Path) -> str | None:
        """The rules are those of the file's repository, or else those at the top of the compiled `folder`."""
        for top in filter(None, (self._top_of(file.parent), folder)):
            if rules := self._rules_at(top):
                return as_owner_text(rules.of(file.relative_to(top).as_posix()))
        return None

    def _read(self, top: Path) -> CodeOwners | None:
        file = code_owners_file(top)
        if file is None:
            return None
        try:
            rules = read_code_owners(file, top)
        except SourceError as error:
            self._warnings.append(Notice("owners", shown(file), f"it gives no page an owner, as {error}."))
            return None
        if rules.faults:
            more = f" {len(rules.faults)} lines are left out in all." if rules.faults[1:] else ""
            self._warnings.append(Notice("owners", shown(file), rules.faults[0] + more))
        return rules
