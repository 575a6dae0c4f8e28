"""Defines the parameters that stand for a query's constants, so that work on one query serves others of its shape."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple, NoReturn, Self, TypeVar, cast

from riverbank.model.terms import RECORD_NAMESPACES, Term
from riverbank.model.xsd import Category, value_of

_Part = TypeVar("_Part")


class ValueNeededError(Exception):
    """Something read the text of a parameter, so its result would hold for one argument only."""

    def __init__(self, number: int) -> None:
        self.number = number


class _Traits(NamedTuple):
    number: int
    category: Category | None = None
    record_namespace: str = ""


class Parameter(Term):
    """Stands for any term that has its kind, datatype, language, category and namespace of records.

    It has no text, so nothing that is made from it can depend on an argument's value unnoticed. Two parameters that
    differ may stand for the same term.
    """

    __slots__ = ()

    @classmethod
    def numbered(cls, number: int) -> Self:
        """A parameter that only marks the place of an argument."""
        return cls("blank", cast(Any, _Traits(number)))

    @classmethod
    def like(cls, term: Term, number: int) -> Self:
        traits = _Traits(number, category_of(term), record_namespace_of(term))
        return cls(term.kind, cast(Any, traits), term.datatype, term.language)

    @property
    def lexical(self) -> NoReturn:
        raise ValueNeededError(self.number)

    @property
    def traits(self) -> _Traits:
        return cast(_Traits, self[1])

    @property
    def number(self) -> int:
        return self.traits.number


def category_of(term: Term) -> Category:
    return (isinstance(term, Parameter) and term.traits.category) or value_of(term).category


def record_namespace_of(term: Term) -> str:
    """The namespace of riverbank's own records that an IRI is in, or "" if there is none."""
    if isinstance(term, Parameter):
        return term.traits.record_namespace
    if term.kind == "iri" and term.lexical.startswith(RECORD_NAMESPACES):
        return next(filter(term.lexical.startswith, RECORD_NAMESPACES))
    return ""


def substituted(part: _Part, arguments: Sequence[Term]) -> _Part:
    """Returns a part of a query with each parameter replaced by the argument of its number."""
    if not arguments or isinstance(part, Term):
        return cast(_Part, arguments[part.number]) if isinstance(part, Parameter) else part
    if type(part) is tuple:
        return cast(_Part, tuple(map(substituted, cast(tuple[object, ...], part), repeat(arguments))))
    if fields := getattr(part, "__match_args__", None):
        return type(part)(*map(substituted, [getattr(part, name) for name in fields], repeat(arguments)))
    return part
