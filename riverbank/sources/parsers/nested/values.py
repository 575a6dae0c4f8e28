"""Defines the tree of values that JSON and YAML are read into, which keeps each value's place in the source."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.document import Span, Text
from riverbank.sources.parsers.lines import TextBuilder, text_at


class Value(NamedTuple):
    """`text` is None for an object or an array. An array's members have no key. A YAML alias has a `target`."""

    span: Span
    text: Text | None
    members: "list[tuple[Text | None, Value]]"
    target: "Value | None" = None

    @property
    def is_object(self) -> bool:
        return bool(self.members and self.members[0][0])

    def entries(self) -> "list[tuple[Text, Value]]":
        return [(key, member) for key, member in self.members if key]

    def get(self, *keys: str) -> "Value | None":
        """The value at a path of keys."""
        found = next((member for key, member in self.members if key and key.plain == keys[0]), None)
        return found.get(*keys[1:]) if found and keys[1:] else found

    def string(self, *keys: str) -> str:
        found = self.get(*keys)
        return found.text.plain if found and found.text else ""

    def scalars(self) -> dict[str, Text]:
        """The values that are not empty, by their keys' bare forms."""
        return {bare(key.plain): item.text for key, item in self.members if key and item.text and item.text.plain}


@lru_cache(maxsize=4096)
def bare(key: str) -> str:
    """The form that `updated_at`, `updatedAt` and `Updated at` share."""
    return re.sub(r"[\W_]", "", key.lower())


def substituted(located: Text, pattern: re.Pattern[str], replacement: Callable[[str], str]) -> Text:
    """Replaces escapes, entities or tags, and keeps the offsets.

    A character has only one offset. So that no quote cuts an escape in two, one that may start a sentence gets its
    escape's first offset, and any other gets the last.
    """
    builder, cursor, before = TextBuilder(), 0, " "
    for found in pattern.finditer(located.plain):
        start, end = found.span()
        if start > cursor:
            builder.copy(located, cursor, start)
            before = located.plain[start - 1]
        for character in replacement(found[0]):
            follows_a_gap = before.isspace() or before in ">*_[("
            is_last = end == len(located.plain) or located.plain[end] == "<"
            opens = not is_last and (follows_a_gap or (character.isalnum() and not before.isalnum()))
            builder.add(character, located.offset(start if opens else end - 1))
            before = character
        cursor = end
    builder.copy(located, cursor, len(located.plain))
    built = builder.build()
    return Text(text_at(built.plain, 0).plain, built.anchors)
