"""Rewrites a section's text, so that a reviewer's correction stands where the rejected words did."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from riverbank.model.terms import iri
from riverbank.results.knowledge import Evidence, Fact
from riverbank.store.term_ids import term_id

_REMOVED = "(removed: a reviewer rejected this)"
NOT_PLACED = "(A reviewer rejected a part of this.)"


class Overruled(NamedTuple):
    """A rejected statement, step or command at its place in a fragment. `right` is its correction, if it has one."""

    fragment: int
    start: int
    end: int
    wrong: Fact
    right: Fact | None

    def is_in(self, piece: Evidence) -> bool:
        return term_id(iri(piece.fragment)) == self.fragment and piece.start < self.end and self.start < piece.end


def with_shared_corrections(parts: list[Overruled]) -> list[Overruled]:
    """A step and its statement are the same words, so a correction of either is one of both."""

    def correction(part: Overruled) -> Fact | None:
        same = (other for other in parts if other.fragment == part.fragment and other.end == part.end)
        return part.right or next((other.right for other in same if other.right), None)

    return [part._replace(right=correction(part)) for part in parts]


def amended(section: Fact, overruled: Iterable[Overruled]) -> Fact:
    """Changes how the fact reads. Its `object` and its quotes stay the source's."""
    text, done = section.object_label, list[Overruled]()
    # A step's name may be only its first words, so a statement goes before the step that was read from it.
    for part in sorted(overruled, key=lambda part: (part.wrong.kind != "statement", part.start)):
        right = part.right.object_label if part.right else _REMOVED
        rewritten = with_replacement(text, part.wrong, right)
        if rewritten is None and not any(other.start < part.end and part.start < other.end for other in done):
            rewritten = f"{NOT_PLACED} {text}" if not part.right else f"{NOT_PLACED} {text}\nCorrection: {right}"
        text = text if rewritten is None else rewritten
        done.append(part)
    return replace(section, text=section.text.replace(section.object_label, text), object_label=text)


def with_replacement(text: str, wrong: Fact, right: str) -> str | None:
    """None if the text doesn't have the rejected words."""
    words = r"\W*?".join(map(re.escape, wrong.object_label.replace("`", "").removesuffix("…").split()))
    rest = "" if wrong.datatype else r"[^\n]*"  # of a step's line
    rewritten, count = re.subn(rf"(?<!\w){words}(?!\w){rest}", lambda _: right, text)
    return rewritten if count and words else None
