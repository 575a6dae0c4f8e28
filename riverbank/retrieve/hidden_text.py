"""Keeps withheld text out of a result that it could reach sideways: as an entity's name, or in a model's reasoning."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypeVar

from riverbank.model.terms import node
from riverbank.read.reader import Reader
from riverbank.results.masking import replaced, without_reasoning
from riverbank.store.guards import guarded_among

_Result = TypeVar("_Result")


def without_hidden_text(reader: Reader, result: _Result, entities: Collection[int]) -> _Result:
    """A model has read a claim's whole fragment, so its reasoning can tell of any part, in any words."""
    if reader.pool.refuses:
        result = without_reasoning(result)
    return _with_open_names(reader, result, entities)


def _with_open_names(reader: Reader, result: _Result, entities: Collection[int]) -> _Result:
    """An entity's label is its fullest name, whichever source has that."""
    refusing = {boundary.id for boundary, _ in reader.pool.boundaries if boundary.source and boundary.refuse}
    if reader.within is None and not refusing:
        return result
    rows = reader.session.guards.names_in_files(entities=entities, within=reader.within)
    guarded = guarded_among(reader.session, reader.pool, {row.source for row in rows} if refusing else ())
    withheld = set[int]().union(*(guarded[boundary] for boundary in refusing))
    open_names: dict[int, set[str]] = defaultdict(set)
    for row in (row for row in rows if row.source not in withheld):
        open_names[row.entity].add(row.written)
    replacements: dict[str, str] = {}
    terms, labels = reader.labelled(open_names)
    for entity, names in open_names.items():
        thing, label = terms[entity].lexical, labels[entity]
        if not any(label.casefold() in name.casefold() or label.startswith(f"{name} (") for name in names):
            # Its IRI is made from its label.
            replacements |= {label: max(sorted(names), key=len), thing: node("entity", entity).lexical}
    return replaced(result, replacements)
