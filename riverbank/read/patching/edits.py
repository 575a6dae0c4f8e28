"""Turns changes of a statement's words into edits of its source, which leave the markup around them in place."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from riverbank.model.document import Mark, Span
from riverbank.read.patching.changes import Change
from riverbank.read.patching.refusal import UnpatchableError
from riverbank.read.patching.source_map import Character

_PADDING = re.compile(r" +(?=\|)| {2,}(?=\S)|\n|\Z")
_ROLE = re.compile(r"^:[\w:-]+:")


class Edit(NamedTuple):
    start: int
    end: int
    words: str = ""


def edited(text: str, edits: Iterable[Edit]) -> str:
    for start, end, words in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    return text


class Editor:
    """Edits one statement, whose `characters` are mapped to the `source`. Its site defines `site_variables`."""

    def __init__(self, source: str, characters: Sequence[Character], site_variables: Collection[str]) -> None:
        self._source, self._characters, self._site_variables = source, characters, site_variables

    def possible(self, ways: Sequence[Change]) -> list[Change]:
        """The ways of making a change that the source allows, those that keep its line breaks first."""
        refusals = [self._refusal(way.old) for way in ways]
        if all(refusals):
            raise UnpatchableError(refusals[0])
        allowed = (way for way, refusal in zip(ways, refusals, strict=True) if not refusal)
        return sorted(allowed, key=lambda way: sum("\n" in self._source[slice(*own)] for own in self._spans(way.old)))

    def edits(self, changes: Iterable[Change], spelling: Sequence[str]) -> list[Edit]:
        """`spelling` has each character of the new text as the source is to have it."""
        edits: list[Edit] = []
        for change in changes:
            words = "".join(spelling[slice(*change.new)])
            if spans := self._spans(change.old):
                edits += [Edit(*spans[0], words), *(Edit(*span) for span in spans[1:])]
            elif (at := self._between(change.old.start, is_before=words.endswith(" "))) is not None:
                edits.append(Edit(at, at, words))
        emptied = [mark.source for mark in self._marks(self._characters) if self._is_emptied(mark, edits)]
        outermost = {span for span in emptied if not any(span != other and _holds(other, span) for other in emptied)}
        kept = [edit for edit in edits if edit.words or not any(_holds(span, edit) for span in outermost)]
        return sorted([*kept, *(Edit(*span) for span in outermost)])

    def _spans(self, words: Span) -> list[Span]:
        return [own.source for own in self._characters[slice(*words)] if own.source]

    @staticmethod
    def _marks(characters: Sequence[Character]) -> list[Mark]:
        return list(dict.fromkeys(mark for own in characters for mark in own.marks))

    def _is_emptied(self, mark: Mark, edits: Sequence[Edit]) -> bool:
        deleted = {(edit.start, edit.end) for edit in edits if not edit.words}
        return all(own.source in deleted for own in self._characters if mark in own.marks)

    def _between(self, position: int, *, is_before: bool) -> int | None:
        """Where to add words: outside any markup that ends or starts there."""
        before, after = self._characters[max(position - 1, 0) : position], self._characters[position : position + 1]
        ending, starting = set(self._marks(before)), set(self._marks(after))
        if before and not (is_before and after):
            own = before[0].source
            return own and max([own.end, *(mark.source.end for mark in ending - starting)])
        own = after[0].source
        return own and min([own.start, *(mark.source.start for mark in starting - ending)])

    def _refusal(self, words: Span) -> str | None:
        characters = self._characters[slice(*words)]
        text = "".join(own.text for own in characters).strip()
        for mark in self._marks(characters):
            written = self._source[slice(*mark.source)]
            if mark.kind == "variable":
                is_the_sites = any(name.lower() in written.lower() for name in self._site_variables)
                home = "the site's settings, unless the page sets it" if is_the_sites else "this page"
                return f"“{text}” comes from {written}, which is defined in {home}"
            if mark.kind in ("link", "page") and self._names_its_target(mark, text):
                return f"“{text}” also says where the link {written} leads"
        if not all(own.source for own in characters):
            return f"the file does not spell out “{text}”, which is read from its markup"
        return None

    def _names_its_target(self, link: Mark, words: str) -> bool:
        """Whether new words would break the link, or leave it leading to the old thing. A bare address is its own."""
        own = [character for character in self._characters if link in character.marks]
        label = "".join(character.text for character in own)
        start = link.source.start
        edits = (Edit(span.start - start, span.end - start) for _, span, _ in own if span and _holds(link.source, span))
        address = _ROLE.sub("", edited(self._source[slice(*link.source)], edits))
        if not re.search(r"[^\W_]", address):
            return link.kind == "page" or link.target.removeprefix("mailto:") != label
        return bool(re.search(rf"(?<![^\W_]){re.escape(words)}(?![^\W_])", address, re.IGNORECASE))


def _holds(outer: Span, inner: Span | Edit) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def realigning(source: str, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Edits of the spaces that end each edited cell, which keep the next column in its place if there is room."""
    growth: Counter[tuple[int, int]] = Counter()
    for edit in edits:
        if (padding := _PADDING.search(source, edit.end)) and padding[0].startswith(" "):
            growth[padding.span()] += len(edit.words) - (edit.end - edit.start)
    for (start, end), grown in growth.items():
        yield Edit(start, end, " " * max(end - start - grown, 1))
