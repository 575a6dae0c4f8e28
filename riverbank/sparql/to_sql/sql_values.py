"""Represents the value of a variable or expression in SQL. Every part of an unbound value is NULL."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal, Self, cast

from riverbank.algebra.functions import LANG_STRING
from riverbank.algebra.parameters import Parameter, category_of
from riverbank.model.temporal import measures, parsed
from riverbank.model.terms import XSD, Term
from riverbank.model.xsd import NUMBERS, RANKS, Category, value_of
from riverbank.sparql.to_sql import temporal
from riverbank.store.term_ids import DECIMAL_PLACES, Inline, term_id

Aspect = Literal["category", "number", "upper", "text", "language", "datatype", "key", "measures", "is_temporal"]
EVERY = frozenset(Category)
_MOST_CONSTANTS = 300
# A placeholder in SQL, such as §0 text§, stands for an aspect of an argument. No text of a query's own is in SQL.
_PLACEHOLDER = "§"
_INLINE = {
    Inline.INTEGER: (Category.INTEGER, "integer"),
    Inline.DECIMAL: (Category.DECIMAL, "decimal"),
    Inline.SECONDS: (Category.DATE_TIME, "dateTime"),
    Inline.TRANSITION: (Category.IRI, ""),
}
_RANK = f"(ARRAY[{', '.join(str(RANKS[one].value) for one in Category)}])"
# Text is compared as UTF-8, which can hold NUL and sorts by code point whatever the database's collation.
_TEXT = "coalesce(d.exact, convert_to(d.lexical, 'UTF8'))"
_ORDINAL = f"coalesce(({temporal.measures(1)})[1], d.number)"
_IN_DICTIONARY: dict[Aspect, str] = {
    "category": "d.category",
    "number": "d.number",
    "upper": "coalesce(d.upper, d.number)",
    "text": _TEXT,
    "language": "convert_to(d.language, 'UTF8')",
    "datatype": f"convert_to(coalesce(nullif(d.datatype, ''), '{LANG_STRING}'), 'UTF8')",
    "key": f"ROW({_RANK}[d.category], {_ORDINAL}, d.upper, CASE WHEN d.number IS NULL THEN {_TEXT} END)::sort_key",
    "measures": temporal.measures(),
    "is_temporal": temporal.IS_TEMPORAL,
}


class UnsupportedError(Exception):
    """SQL can't express this exactly, so it is evaluated in Python."""


def bytes_sql(text: str) -> str:
    """Encodes text as hexadecimal, the only form in which a query's own text enters SQL."""
    return f"decode('{text.encode(errors='surrogatepass').hex()}', 'hex')"


def _number_sql(number: Decimal | None) -> str:
    return "NULL::numeric" if number is None else f"'{number}'::numeric"


def id_of(term: Term) -> int | str:
    """Returns a term's id, or a placeholder for a parameter's."""
    return _placeholder(term, "id") if isinstance(term, Parameter) else term_id(term)


def _placeholder(parameter: Parameter, aspect: str) -> str:
    return f"{_PLACEHOLDER}{parameter.number} {aspect}{_PLACEHOLDER}"


def filled(sql: str, arguments: Sequence[Term]) -> str:
    """Replaces the placeholders in the SQL with what the arguments give for them."""
    pieces = sql.split(_PLACEHOLDER)
    values = {}
    for placeholder in set(pieces[1::2]):
        number, aspect = placeholder.split()
        term = arguments[int(number)]
        values[placeholder] = str(term_id(term)) if aspect == "id" else _aspect_of(term, cast(Aspect, aspect))
    pieces[1::2] = map(values.__getitem__, pieces[1::2])
    return "".join(pieces)


def _aspect_of(term: Term, aspect: Aspect) -> str:
    if isinstance(term, Parameter):
        return _placeholder(term, aspect)
    category, number, upper = value_of(term)
    if aspect == "key":
        text = bytes_sql(term.lexical) if number is None else "NULL"
        ordinal = next(iter(measures(term)), number)
        return f"ROW({RANKS[category].value}, {_number_sql(ordinal)}, {_number_sql(upper)}, {text})::sort_key"
    if aspect == "measures":
        return f"ARRAY[{', '.join(map(_number_sql, measures(term)))}]" if measures(term) else "NULL::numeric[]"
    if aspect == "is_temporal":
        return "true" if parsed(term) else "false"
    if aspect in ("number", "upper"):
        return _number_sql(upper if aspect == "upper" and upper is not None else number)
    if aspect == "category":
        return str(category.value)
    return bytes_sql({"text": term.lexical, "language": term.language}.get(aspect, term.datatype or LANG_STRING))


def _inline_aspect(identifier: str, kind: Inline, aspect: Aspect) -> str:
    category, datatype = _INLINE[kind]
    number = f"(-{identifier} / 8)" + (f" * 1e-{DECIMAL_PLACES}" if kind is Inline.DECIMAL else "::numeric")
    text = f"inline_text({identifier})"
    if aspect == "key":
        upper = number if kind is Inline.SECONDS else "NULL"
        rest = f"NULL, NULL, {text}" if category is Category.IRI else f"{number}, {upper}, NULL"
        return f"ROW({RANKS[category].value}, {rest})::sort_key"
    if aspect in ("language", "datatype"):
        return bytes_sql(XSD + datatype if aspect == "datatype" else "")
    return {"category": str(category.value), "text": text, "is_temporal": "true"}.get(aspect, number)


def among(categories: Iterable[Category]) -> str:
    return f"IN ({', '.join(str(one.value) for one in sorted(categories))})"


def first_of(options: Iterable[str | None]) -> str | None:
    given = [one for one in options if one]
    return f"coalesce({', '.join(given)})" if len(given) > 1 else given[0] if given else None


def cases(subject: str, branches: Iterable[tuple[object, str]]) -> str | None:
    listed = " ".join(f"WHEN {test} THEN {result}" for test, result in branches)
    return f"CASE {subject}{' ' * bool(subject)}{listed} END" if listed else None


@dataclass(frozen=True)
class Stored:
    """A value held as a term id. `constants` are possible values that the term dictionary may lack.

    If `certain`, it is never NULL. Unless `in_store`, it is always one of `constants`. Unless
    `in_dictionary`, it is one of them or is held in its id, so SQL never has to look it up.
    """

    id: str
    certain: bool = True
    constants: Mapping[int | str, Term] = field(default_factory=dict)
    in_store: bool = True
    categories: Set[Category] = EVERY
    in_dictionary: bool = True

    @classmethod
    def inline(cls, identifier: str, kind: Inline) -> Self:
        return cls(identifier, categories={_INLINE[kind][0]}, in_dictionary=False)

    @classmethod
    def one_of(cls, identifier: str, terms: Iterable[Term], *, certain: bool) -> Self:
        constants = {id_of(term): term for term in terms}
        return cls(identifier, certain, constants, False, set(map(category_of, constants.values())), False)

    @classmethod
    def of(cls, term: Term | None) -> Self:
        return cls.one_of(f"({id_of(term) if term else 'NULL'})::bigint", filter(None, [term]), certain=bool(term))

    @classmethod
    def any_of(cls, identifier: str, options: Sequence["Stored"], *, certain: bool) -> Self:
        constants = {key: term for one in options for key, term in one.constants.items()}
        categories = {category for one in options for category in one.categories}
        in_store, in_dictionary = any(one.in_store for one in options), any(one.in_dictionary for one in options)
        return cls(identifier, certain, constants, in_store, categories, in_dictionary)

    @property
    def constant(self) -> Term | None:
        return (
            next(iter(self.constants.values()))
            if self.certain and not self.in_store and len(self.constants) == 1
            else None
        )

    @property
    def parts(self) -> list[str]:
        return [self.id]

    def renamed(self, parts: Sequence[str]) -> Self:
        return replace(self, id=parts[0])

    def get(self, aspect: Aspect, categories: Set[Category] = EVERY) -> str | None:
        """Returns SQL for the aspect, which is NULL outside `categories`. Returns None if it would always be NULL."""
        wanted = self.categories & categories
        if not wanted:
            return None
        if self.constant:
            return _aspect_of(self.constant, aspect)
        known = {key: term for key, term in self.constants.items() if category_of(term) in wanted}
        if len(known) > _MOST_CONSTANTS:
            raise UnsupportedError
        listed = cases(self.id, ((key, _aspect_of(term, aspect)) for key, term in known.items()))
        if not self.in_store:
            return listed
        kinds = (kind for kind, (category, _) in _INLINE.items() if category in wanted)
        inline = cases(f"-{self.id} % 8", ((kind.value, _inline_aspect(self.id, kind, aspect)) for kind in kinds))
        if not self.in_dictionary:
            return first_of([inline, listed])
        test = "" if wanted == self.categories else f" AND d.category {among(wanted)}"
        found = first_of([f"(SELECT {_IN_DICTIONARY[aspect]} FROM term d WHERE d.id = {self.id}{test})", listed])
        return f"CASE WHEN {self.id} >= 0 THEN {found}{f' ELSE {inline}' if inline else ''} END"


@dataclass(frozen=True)
class Computed:
    """A number, plain string or IRI that has no id. `category` is meaningful only where `payload` is not NULL.

    If `is_guarded`, it may really be a date or a duration, and then evaluating `payload` stops the statement.
    """

    category: str
    payload: str
    categories: Set[Category]
    certain: bool = False
    is_guarded: bool = False

    @classmethod
    def text(cls, payload: str, category: Category = Category.STRING) -> Self:
        return cls(str(category.value), payload, {category})

    @property
    def parts(self) -> list[str]:
        return [self.payload, f"CASE WHEN {self.payload} IS NOT NULL THEN {self.category} END"]

    def renamed(self, parts: Sequence[str]) -> Self:
        return replace(self, payload=parts[0], category=parts[1])

    def get(self, aspect: Aspect, categories: Set[Category] = EVERY) -> str | None:
        wanted, is_number = self.categories & categories, self.categories <= NUMBERS
        if not wanted:
            return None
        if aspect in ("language", "datatype") or (aspect == "text" and is_number):
            raise UnsupportedError
        tests = [f"{self.category} {among(wanted)}"] * (wanted != self.categories)
        found = self.category if aspect == "category" else self.payload
        if aspect == "key":
            rest = f"{found}, NULL, NULL" if is_number else f"NULL, NULL, {found}"
            found = f"ROW({RANKS[min(wanted)].value}, {rest})::sort_key"
        tests += [f"{self.payload} IS NOT NULL"] * (aspect in ("category", "key"))
        return cases("", [(" AND ".join(tests), found)]) if tests else found


Value = Stored | Computed


def stored(value: Value) -> Stored:
    if not isinstance(value, Stored):
        raise UnsupportedError
    return value


def count_value(count: str) -> Stored:
    return Stored.inline(f"(-({count} * 8 + {Inline.INTEGER.value}))", Inline.INTEGER)
