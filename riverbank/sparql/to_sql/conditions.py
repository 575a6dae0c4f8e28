"""Translates truth tests and comparisons to SQL, with the same semantics as riverbank/algebra/operators.py.

NULL stands for a type error.
"""

from collections.abc import Set

from riverbank.model.xsd import LITERALS, NUMBERS, TEXTS, TIMES, Category
from riverbank.sparql.to_sql.sql_values import (
    Aspect,
    Stored,
    UnsupportedError,
    Value,
    among,
    bytes_sql,
    cases,
    first_of,
)
from riverbank.sparql.to_sql.temporal import MEASURED
from riverbank.store.term_ids import DECIMAL_PLACES, Inline

NO_TRUTH = "NULL::boolean"
_FLOATING = {Category.FLOAT, Category.DOUBLE}
_NUMBERED = (NUMBERS, TIMES, {Category.BOOLEAN})
# A term in these categories equals only itself.
_UNIQUE = {Category.BLANK, Category.IRI, Category.TAGGED}


def _compared(left: Value, one: str | None, sign: str, right: Value, other: str | None) -> str | None:
    """Builds a comparison, correcting for PostgreSQL, where NaN equals itself and exceeds every number."""
    if not one or not other:
        return None
    may_be_nan = bool(right.categories & _FLOATING and (sign != "=" or left.categories & _FLOATING))
    return f"({one} {sign} {other}" + f" AND ({other} <> 'NaN' OR {one} IS NULL)" * may_be_nan + ")"


def _measures(left: Value, right: Value) -> tuple[str, str] | None:
    one, other = left.get("measures", MEASURED), right.get("measures", MEASURED)
    return (one, other) if one and other else None


def truth(value: Value) -> str:
    number, text = value.get("number", NUMBERS | {Category.BOOLEAN}), value.get("text", TEXTS)
    return first_of([number and f"({number} NOT IN (0, 'NaN'))", text and f"({text} <> '')"]) or NO_TRUTH


def is_in(value: Value, categories: Set[Category]) -> str:
    category = value.get("category")
    return f"({category} {among(categories)})" if category else NO_TRUTH


def same_term(left: Value, right: Value) -> str:
    if isinstance(left, Stored) and isinstance(right, Stored):
        return f"({left.id} = {right.id})"
    shared = left.categories & right.categories
    if shared & NUMBERS:
        raise UnsupportedError
    one, other = left.get("text", shared), right.get("text", shared)
    return first_of([one and other and f"({one} = {other})", _unless_unbound(left, right, "false")]) or NO_TRUTH


def _unless_unbound(left: Value, right: Value, result: str) -> str | None:
    tests = [f"{one.parts[0]} IS NOT NULL" for one in (left, right) if not one.certain]
    return cases("", [(" AND ".join(tests), result)]) if tests else result


def equal(left: Value, right: Value, *, only_if_true: bool) -> str:
    """With `only_if_true`, false and a type error need not be told apart."""
    simple = _UNIQUE | {Category.STRING} if only_if_true else _UNIQUE
    if left.categories <= simple or right.categories <= simple:
        return same_term(left, right)
    tests = []
    for kin in _NUMBERED:
        test = _compared(left, left.get("number", kin), "=", right, right.get("number", kin))
        has_span = test and not kin & (NUMBERS | {Category.BOOLEAN})
        tests.append(f"({test} AND {left.get('upper', kin)} = {right.get('upper', kin)})" if has_span else test)
    if measures := _measures(left, right):
        tests.append(f"({' = '.join(measures)})")
    # Each test so far is NULL unless both sides are of its kind.
    if not (left.categories <= NUMBERS or right.categories <= NUMBERS):
        tests.append(f"nullif({same_term(left, right)}, false)")
    if not only_if_true:
        one, other = left.get("category"), right.get("category")
        unread = [
            f"{category} = {Category.OTHER.value} AND {value.get('measures', MEASURED)} IS NULL"
            for category, value in ((one, left), (other, right))
            if Category.OTHER in value.categories
        ]
        doubts = " OR ".join(unread) or "false"
        plain = among(LITERALS - {Category.TAGGED})
        is_unclear = f"({doubts}) AND {one} {plain} AND {other} {plain}"
        tests.append(
            _unless_unbound(left, right, f"CASE WHEN {is_unclear} THEN NULL ELSE false END") if one and other else None
        )
    return first_of(tests) or NO_TRUTH


def _moment(value: Value, aspect: Aspect) -> tuple[str | None, str | None]:
    """Returns SQL for the value read as a time, and for the value read as an integer year."""
    whole = value.get("number", {Category.INTEGER})
    shift = " + interval '1 year' - interval '1 microsecond'" * (aspect == "upper")
    year = f"extract(epoch FROM make_timestamp(y::integer, 1, 1, 0, 0, 0){shift})"
    found = f"(SELECT CASE WHEN y BETWEEN 1 AND 9999 THEN {year} END FROM (SELECT {whole} OFFSET 0) n (y))"
    return value.get(aspect, TIMES), whole and found


def less(left: Value, right: Value, *, or_equal: bool) -> str:
    sign = "<=" if or_equal else "<"
    ends: tuple[Aspect, Aspect] = ("number", "upper") if or_equal else ("upper", "number")
    tests = [_compared(left, left.get(ends[0], kin), sign, right, right.get(ends[1], kin)) for kin in _NUMBERED]
    (time, year), (other_time, other_year) = _moment(left, ends[0]), _moment(right, ends[1])
    texts = left.get("text", {Category.STRING}), right.get("text", {Category.STRING})
    tests += [
        f"({one} {sign} {other})" for one, other in (texts, (time, other_year), (year, other_time)) if one and other
    ]
    if measures := _measures(left, right):
        pairs = f"unnest({', '.join(measures)}) m (a, b)"
        tests.append(f"(SELECT bool_{'or' if or_equal else 'and'}(a {sign} b) FROM {pairs} HAVING count(a) = count(b))")
    return first_of([_less_by_id(left, sign, right), *tests]) or NO_TRUTH


def _less_by_id(left: Value, sign: str, right: Value) -> str | None:
    """Compares an inline number with a constant as integers, at half the cost. It is NULL for any other term."""
    for held, other, is_held_less in ((left, right, True), (right, left, False)):
        is_exact = isinstance(other, Stored) and other.constant and other.categories <= NUMBERS - _FLOATING
        if is_exact and isinstance(held, Stored) and held.in_store and held.categories & NUMBERS:
            rounding, tests = "ceil" if is_held_less == (sign == "<") else "floor", []
            for kind, scale in ((Inline.INTEGER, 1), (Inline.DECIMAL, 10**DECIMAL_PLACES)):
                # An inline number is never negative, and has at most 60 bits.
                bound = f"least(greatest({rounding}({other.get('number')} * {scale}), -1), {2**60})::bigint"
                sides = f"-{held.id} / 8", bound
                tests.append((kind.value, f" {sign} ".join(sides if is_held_less else sides[::-1])))
            return cases(f"-{held.id} % 8", tests)
    return None


def holds_text(name: str, whole: Value, part: Value) -> str:
    """CONTAINS, STRSTARTS or STRENDS."""
    within, wanted = whole.get("text", TEXTS), part.get("text", TEXTS)
    if not within or not wanted:
        return NO_TRUTH
    test = {
        "CONTAINS": f"(position({wanted} IN {within}) > 0)",
        "STRSTARTS": f"(position({wanted} IN {within}) = 1)",
        "STRENDS": f"(substr({within}, length({within}) - length({wanted}) + 1) = {wanted})",
    }[name]
    if Category.TAGGED not in part.categories:
        return test
    tags = f"{bytes_sql('')}, {whole.get('language', {Category.TAGGED}) or 'NULL'}"
    return f"CASE WHEN {part.get('language', TEXTS)} IN ({tags}) THEN {test} END"


def matches_language(tag: str, wanted: str) -> str:
    """Tags are stored in lower case."""
    if wanted == "*":
        return f"({tag} <> '')"
    return f"(position({bytes_sql(wanted.lower() + '-')} IN {tag} || {bytes_sql('-')}) = 1)"
