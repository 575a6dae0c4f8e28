"""Defines a prompt and a reply, and how a prompt's data and its reply's schema are written."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from riverbank.model.terms import digest

# What a model is told of a conversation that comes with a question.
EARLIER_TURNS = "Read the question together with the earlier turns. They show what it is about, and are no source."


class Prompt(NamedTuple):
    """`counts` says how many things of each kind the text numbers, so that a reply can be checked whenever it comes."""

    instructions: str
    text: str
    schema: dict[str, Any] | None = None
    counts: Sequence[int] = ()

    @property
    def size(self) -> int:
        return len(f"{self.instructions}{self.text}".encode(errors="replace"))

    @property
    def whole_size(self) -> int:
        """With the schema, which providers count as input."""
        return self.size + (len(json.dumps(self.schema)) if self.schema else 0)

    @property
    def tokens(self) -> int:
        """Overestimates: common tokenizers use one token for about four bytes of English or one Chinese character."""
        return self.whole_size // 3 + 20


class Reply(NamedTuple):
    """The counts are 0 where the server gives none. With `may_be_partial`, the model may not have seen all the text."""

    text: str
    model: str
    finish: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read: int = 0
    cache_written: int = 0
    may_be_partial: bool = False


def fenced(name: str, text: str) -> str:
    """Wraps the text in marker lines. The marker is a hash of the text, so the text can't contain it."""
    marker = digest(text)[:12]
    return f"=== {name} {marker} ===\n{text}\n=== end {marker} ==="


def object_of(**properties: Any) -> dict[str, Any]:
    """A JSON schema in the strict form that providers ask for."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def array_of(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def one_of(*values: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(map(str, values))}
