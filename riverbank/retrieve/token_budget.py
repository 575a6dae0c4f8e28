"""Builds the text of a context line by line, within a token budget."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum

from riverbank.results.contexts import Citation
from riverbank.retrieve.excerpts import cut
from riverbank.text.secrets.masking import mask

_INVISIBLE = re.compile("[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]|<(?=[|/])")
# Such a name, or a document's id, says nothing without its folder.
_UNTELLING = re.compile(r"_?(?:index|readme)\.|[^.]*$", re.IGNORECASE)
_as_json = json.JSONEncoder(ensure_ascii=False).encode
BYTES_A_TOKEN, _LONGEST_DETAIL = 3, 300


class ContextSection(StrEnum):
    WITHHELD = "Withheld (say that you can't give this):"
    CONFLICTS = "In conflict (give every side):"
    STEPS = "In the order of the source (each list stands alone, and may be an alternative to the others):"
    BELIEVED = "Believed:"
    DOUBTFUL = "Not established:"
    ABSENT = "Looked for and not found:"
    GAPS = "Not compiled (unknown, which is not the same as absent):"
    ASSUMPTIONS = "Assumed:"
    PASSAGES = "Passages (not checked):"
    SOURCES = "Sources:"


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def count_tokens(text: str) -> int:
    """Overestimates: common tokenizers use one token for about four bytes of English, or one Chinese character."""
    return -(-size_of(text) // BYTES_A_TOKEN)


def quoted(text: str, longest: int = _LONGEST_DETAIL) -> str:
    return escaped(cut(mask(text), longest))


def escaped(text: str) -> str:
    """Quotes it as a one-line JSON string that can't imitate a heading, a status or a chat tag."""
    return _INVISIBLE.sub(_as_a_code, _as_json(text))


def _as_a_code(found: re.Match[str]) -> str:
    return "\\u003c" if found[0] == "<" else json.dumps(found[0])[1:-1].replace("\x7f", "\\u007f")


def _short_name(path: str, others: set[str]) -> str:
    """The file's name, with as many folders as it takes to tell it from the others."""
    parts = path.split("/")
    endings = ("/".join(parts[-count:]) for count in range(1 + bool(_UNTELLING.match(parts[-1])), len(parts)))
    rivals = [f"/{other}" for other in others if other.endswith(parts[-1]) and other != path]
    name = next((own for own in endings if not any(rival.endswith(f"/{own}") for rival in rivals)), path)
    return name if re.fullmatch(r"[\w./-]+", name) else quoted(name)


class NoRoomError(Exception):
    """Aborts the current write, which is then rolled back."""


@dataclass
class ContextText:
    """The text written so far. `room` is the budget left, in bytes. A citation is numbered when it is first used.

    `paths` are those that may be cited, which must be told apart.
    """

    room: int
    paths: set[str]
    lines: dict[ContextSection, list[str]] = field(default_factory=lambda: defaultdict(list))
    citations: dict[int, Citation] = field(default_factory=dict)
    # The citations of one file that have the same details share a line. Each has its number and its line in the file.
    _sources: dict[tuple[str, str], tuple[tuple[int, int], ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, max_tokens: int, opening: str, paths: set[str]) -> "ContextText":
        return cls(max_tokens * BYTES_A_TOKEN - size_of(opening), paths)

    def saved(self) -> "ContextText":
        """A copy to roll back to."""
        lines = defaultdict(list, {section: own.copy() for section, own in self.lines.items()})
        return ContextText(self.room, self.paths, lines, self.citations.copy(), self._sources.copy())

    def roll_back(self, saved: "ContextText") -> None:
        vars(self).update(vars(saved))

    def write(self, section: ContextSection, line: str) -> int:
        """Returns the line's index in its section."""
        self.room -= size_of(line) + 1 + (0 if self.lines[section] else len(section.value) + 2)
        self.lines[section].append(line)
        return len(self.lines[section]) - 1

    def rewrite(self, section: ContextSection, place: int, line: str) -> None:
        self.room -= size_of(line) - size_of(self.lines[section][place])
        self.lines[section][place] = line

    def cite(self, citation: Citation, details: str = "") -> int:
        """The facts and statements of one line share a citation, if they have the same details."""
        cited = self._sources.get((citation.path, details), ()) if citation.kind == "fact" else ()
        for number, line in cited:
            if line == citation.line and (known := self.citations[number]).kind == "fact":
                text = known.text if citation.text in known.text else f"{known.text} {citation.text}"
                facts = list(dict.fromkeys((*known.facts, *citation.facts)))
                self.citations[number] = replace(known, facts=facts, text=text)
                return number
        number = len(self.citations) + 1
        self.citations[number] = replace(citation, number=number)
        self._list_source(citation.path, details, (number, citation.line))
        return number

    def _list_source(self, path: str, details: str, cited: tuple[int, int]) -> None:
        self.paths.add(path)
        self._sources[path, details] = own = (*self._sources.get((path, details), ()), cited)
        numbers, lines = "".join(f"[{number}]" for number, _ in own), [str(line) for _, line in own]
        lines = lines[:1] if len(set(lines)) == 1 else lines
        line = f"{numbers} {_short_name(path, self.paths)}:{','.join(lines)}{details}"
        if len(own) > 1:
            self.rewrite(ContextSection.SOURCES, list(self._sources).index((path, details)), line)
        else:
            self.write(ContextSection.SOURCES, line)

    def credit(self, number: int, fact: str) -> None:
        """Lists a fact under a citation that has already been written."""
        known = self.citations[number]
        self.citations[number] = replace(known, facts=list(dict.fromkeys((*known.facts, fact))))

    def text(self, opening: str) -> str:
        sections = ("\n".join((one.value, *self.lines[one])) for one in ContextSection if self.lines[one])
        return "\n\n".join((opening, *sections))
