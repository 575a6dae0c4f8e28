"""The SQL that reads durations and times from a row `d` of the term dictionary, and that notices date arithmetic."""

from riverbank.model.temporal import CYCLE_DAYS, CYCLE_YEARS, DAY, REFERENCE_MONTHS, TIME_OF_DAY
from riverbank.model.terms import XSD
from riverbank.model.xsd import TIMES, Category

# The dictionary files an xsd:time under OTHER, with no number.
MEASURED = frozenset((Category.DURATION, Category.OTHER))
TEMPORAL = TIMES | MEASURED
IS_TEMPORAL = f"(d.category <> {Category.OTHER.value} OR d.datatype = '{XSD}time')"
GUARD = "date arithmetic is left to Python"


def _count(unit: str) -> str:
    return f"coalesce(substring(split_part(d.lexical, 'T', 1), '([0-9]+){unit}')::numeric, 0)"


def _length(year: int, month: int) -> str:
    start = f"date '{year}-{month:02}-01'"
    return f"seconds + (({start} + make_interval(months => months))::date - {start})::numeric * {DAY}"


def measures(count: int = len(REFERENCE_MONTHS)) -> str:
    """An array of the first `count` of `temporal.measures`, which is NULL for a term that has none."""
    cycle = 12 * CYCLE_YEARS
    # The end of the stored range that is nearer to zero has 365 days for each year, and 28 for each further month.
    days = f"div(total, {cycle}) * {CYCLE_DAYS} - div(total, 12) * 365 - mod(total, 12) * 28"
    seconds = f"CASE WHEN total < 0 THEN d.upper ELSE d.number END + ({days}) * {DAY}"
    total = f"SELECT sign(d.number) * (12 * {_count('Y')} + {_count('M')}) OFFSET 0"
    parts = f"SELECT mod(total, {cycle})::integer, {seconds} FROM ({total}) t (total) OFFSET 0"
    lengths = ", ".join(_length(*month) for month in REFERENCE_MONTHS[:count])
    time = (
        "mod(left(d.lexical, 2)::integer, 24) * 3600 + substr(d.lexical, 4, 2)::integer * 60"
        " + substring(substr(d.lexical, 7), '[0-9.]+')::numeric"
        " - coalesce(extract(epoch FROM substring(d.lexical, '[+-].*')::interval), 0)"
    )
    return (
        f"CASE WHEN d.category = {Category.DURATION.value} THEN"
        f" CASE WHEN d.number = d.upper THEN array_fill(d.number, ARRAY[{count}])"
        f" ELSE (SELECT ARRAY[{lengths}] FROM ({parts}) p (months, seconds)) END"
        f" WHEN d.datatype = '{XSD}time' AND d.lexical ~ '^{TIME_OF_DAY.pattern}$' THEN ARRAY[{time}] END"
    )


def guarded(number: str, is_temporal: str) -> str:
    """The number, or else an error if its operands are dates or durations. SQL can raise one only by a failing cast."""
    return f"coalesce({number}, CASE WHEN {is_temporal} THEN '{GUARD}' END::numeric)"
