"""Reads example files, which pair texts with their triples."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from riverbank.errors import SourceError
from riverbank.sources.decode import read_text, stored

Triple = tuple[str, str, str]
_PARTS = (("subject", "sub", "s"), ("predicate", "relation", "rel", "p"), ("object", "obj", "value", "o"))


class Example(NamedTuple):
    id: str
    text: str
    triples: list[Triple]


def read_examples(path: Path, *, with_text: bool = True) -> list[Example]:
    """Reads JSON Lines. Each line has a `text` (or `sent`), its `triples`, and an optional `id`."""
    try:
        lines = read_text(path).split("\n")
    except SourceError as error:
        raise SourceError(f"{path}: {error}.") from None
    examples = []
    for number, line in enumerate(lines, 1):
        try:
            examples += (
                [_example(json.loads(line, parse_float=str, parse_int=str), number, with_text)] if line.strip() else []
            )
        except (ValueError, RecursionError, SourceError) as error:
            cause = f"not valid JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else error
            raise SourceError(f"{path}:{number}: {cause}. Each line is an object with `text` and `triples`.") from None
    if not examples:
        raise SourceError(f"{path}: it holds no examples.")
    return examples


def _example(row: Any, number: int, with_text: bool) -> Example:
    text = row.get("text", row.get("sent", None if with_text else "")) if isinstance(row, dict) else None
    if not isinstance(text, str) or not isinstance(row.get("triples"), list):
        raise ValueError(f"it has no {'triples' if isinstance(text, str) else 'text'}")
    return Example(str(row.get("id", number)), stored(text), list(map(_triple, row["triples"])))


def _triple(written: Any) -> Triple:
    if isinstance(written, dict):
        written = [next((written[key] for key in keys if key in written), None) for keys in _PARTS]
    if not isinstance(written, list) or len(written) != 3 or not all(isinstance(part, str) for part in written):
        raise ValueError("a triple needs a subject, a predicate and an object")
    return written[0], written[1], written[2]
