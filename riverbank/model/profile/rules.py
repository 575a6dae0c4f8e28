"""Defines inference rules: if every atom of the body is a believed triple, so is the head."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from riverbank.model.terms import Term

# A string is a variable.
Atom = tuple[str | Term, str | Term, str | Term]


class Condition(NamedTuple):
    variables: frozenset[str]
    holds: Callable[[Mapping[str, Term]], bool]


class Rule(NamedTuple):
    """`name` is a profile rule's id, or an axiom with its IRIs in angle brackets."""

    name: str
    body: tuple[Atom, ...]
    head: Atom
    conditions: tuple[Condition, ...] = ()
