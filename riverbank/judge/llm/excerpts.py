"""Writes statements for a prompt, under their pages and headings, each with a label that a reply can name."""

import string
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from riverbank.model.applicability import Applicability
from riverbank.model.audience import EVERYONE, Audience
from riverbank.model.metadata import Standing
from riverbank.model.statements import ScopedText
from riverbank.text.secrets.masking import mask

_STANDINGS: dict[str, str] = {Standing.INFORMAL: "not policy", Standing.DRAFT: "a draft", Standing.ARCHIVED: "archived"}
_LABEL_LENGTH = 4
# No vowels, so that a label is never a word.
_LABEL_LETTERS = "".join(letter for letter in string.ascii_lowercase + "23456789" if letter not in "aeioul")


class Occurrence(NamedTuple):
    """A statement at one of its places. `page` is the source's path within its folder, with its note.

    `audience` may read the source.
    """

    statement: int
    words: ScopedText
    source: int
    fragment: int
    page: str
    place: Applicability = Applicability()
    audience: Audience = EVERYONE

    @property
    def size(self) -> int:
        """The length of its own line."""
        return len(self.words.text) + _LABEL_LENGTH + 2


class PageNote(NamedTuple):
    """What a model is told of a page besides its path."""

    standing: str
    edition: str | None
    date: str | None
    is_of_its_time: bool
    owner: str | None = None
    url: str | None = None


def page_name(path: str, note: PageNote) -> str:
    details = (
        _STANDINGS.get(note.standing),
        note.edition and f"edition {note.edition}",
        note.date and f"dated {note.date}",
        "speaks of that time" if note.is_of_its_time else None,
        note.owner and f"owner {note.owner}",
        note.url,
    )
    return ", ".join(filter(None, (path, *details)))


def labels_of(statements: Collection[int]) -> dict[int, str]:
    """Labels come from the ids, so that a reply keeps its meaning when other statements come or go."""
    short = {statement: _label(statement, _LABEL_LENGTH) for statement in statements}
    uses = Counter(short.values())
    return {statement: label if uses[label] == 1 else _label(statement, 14) for statement, label in short.items()}


def _label(statement: int, length: int) -> str:
    base = len(_LABEL_LETTERS)
    return "".join(_LABEL_LETTERS[statement // base**place % base] for place in range(length))


def one_line(text: str) -> str:
    """With secrets masked. Each line of a prompt then starts with something of ours."""
    return " ".join(mask(text).split())


def page_line(occurrence: Occurrence) -> str:
    return f"# {occurrence.words.scope.title} ({occurrence.page})"


def heading_line(occurrence: Occurrence) -> str:
    return f"## {occurrence.words.scope._replace(title='').text}"


def as_text(occurrences: Iterable[Occurrence], labels: Mapping[int, str]) -> str:
    """The occurrences must be in the order of their pages."""
    return "\n".join(map(one_line, _lines(occurrences, labels)))


def _lines(occurrences: Iterable[Occurrence], labels: Mapping[int, str]) -> Iterator[str]:
    source, heading = None, ""
    for occurrence in occurrences:
        if occurrence.source != source:
            source, heading = occurrence.source, "## "
            yield page_line(occurrence)
        if heading_line(occurrence) != heading:
            yield (heading := heading_line(occurrence))
        yield f"{labels[occurrence.statement]} {mask(occurrence.words.text, occurrence.words.scope.nearest)}"
