"""Arithmetic on dates, times and durations gives what Oxigraph gives, in SQL and in Python."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pyoxigraph as ox
import pytest

from random_queries import PROLOGUE
from riverbank import QueryError
from riverbank.model.terms import XSD, literal
from riverbank.sources.nodes import to_term
from w3c import by_value, oxigraph_rows

# Each is in the form that Oxigraph would give back.
VALUES = {
    "dateTime": "2020-01-31T10:00:00.5+02:00 2024-02-29T00:00:00Z 1999-12-31T23:59:59 2021-03-31T12:00:00",
    "date": "2020-03-31 2024-02-29 0001-01-01 12020-06-01 2020-03-31-05:00 2020-01-01Z",
    "time": "00:00:00 09:05:07.25 23:30:00+01:00 23:00:00-05:30 01:00:00Z",
    "gYear": "2020 2021Z",
    "gYearMonth": "2020-03",
    "duration": "P1M1DT1H P1M2D -P1Y2M3DT4H5M6.5S P3Y P1M1067D PT1H P1M",
    "yearMonthDuration": "P1M P6M P10M P11M P1Y -P1Y1M -P2M P500Y",
    "dayTimeDuration": "PT0S PT1H -PT5H30M PT0.25S P1DT12H P30D P180D P320D -P58D P182621D",
    "integer": "2",
}
LITERALS = [f'"{text}"^^xsd:{name}' for name, texts in VALUES.items() for text in texts.split()]
IS_DURATION = "CONTAINS(STR({}), 'P')"


def typed(text):
    """Spells out `P1D:duration` as a literal."""
    return re.sub(r"(-?[P\d][\w.:+-]*):([a-z]\w+)", r'"\1"^^xsd:\2', text)


def load(kb, turtle):
    Path("values.ttl").write_text(PROLOGUE + turtle, encoding="utf-8")
    kb.load("values.ttl")


def column(kb, query):
    return [None if row[0] is None else str(row[0]) for row in kb.query(PROLOGUE + typed(query))]


@pytest.fixture
def both(kb):
    """Gives our value of an expression and Oxigraph's, for each combination of the values."""
    # Oxigraph's store forgets that a duration is of a narrower type, so it gets the values in the query.
    load(kb, f":s :p {', '.join(LITERALS)} .")

    def values(expression, theirs=None):
        names = "ab" if "?b" in expression else "a"
        stored = " ".join(f":s :p ?{name} ." for name in names)
        listed = " ".join(f"VALUES ?{name} {{ {' '.join(LITERALS)} }}" for name in names)
        result = kb.query(f"{PROLOGUE}SELECT * {{ {stored} BIND({expression} AS ?c) }}")
        ours = [{str(name): to_term(node) for name, node in row.items()} for row in result.bindings]
        oracle = oxigraph_rows(
            ox.Store().query(f"{PROLOGUE}SELECT * {{ {listed} BIND({theirs or expression} AS ?c) }}")
        )
        return [
            {tuple(row[name] for name in names): by_value(row["c"]) for row in rows if "c" in row}
            for rows in (ours, oracle)
        ]

    return values


def test_operators_agree_with_oxigraph_wherever_it_has_a_value(both, either_evaluator):
    for sign in ("+", "-", "=", "<", "<="):
        ours, theirs = both(f"?a {sign} ?b")
        assert len(theirs) > 500 and {key: ours.get(key) for key in theirs} == theirs, sign


def test_adding_a_duration_is_subtracting_its_opposite(both, either_evaluator):
    ours, theirs = both("?a + ?b", "?a - (-?b)")
    assert len(theirs) > 500 and {key: ours.get(key) for key in theirs} == theirs


def test_functions_and_casts_agree_with_oxigraph(both, either_evaluator):
    names = [*"- + YEAR MONTH DAY HOURS MINUTES SECONDS TIMEZONE TZ".split(), *(f"xsd:{name}" for name in VALUES)]
    texts = [f"xsd:{name}(STR(?a))" for name in VALUES]
    for expression in ("ADJUST(?a, ?b)", *(f"{name}(?a)" for name in names), *texts):
        ours, theirs = both(expression)
        if expression.startswith("xsd:yearMonthDuration"):  # Oxigraph refuses PT0S, though the cast loses nothing
            assert ours.pop((literal("PT0S", XSD + "dayTimeDuration"),)).lexical == "P0M"
        assert theirs and ours == theirs, expression


def test_durations_and_times_sort_as_oxigraph_compares_them(kb, both, either_evaluator):
    _, is_less = both("?a < ?b")
    for test in (IS_DURATION.format("?a"), "DATATYPE(?a) = xsd:time"):
        order = [to_term(row.a) for row in kb.query(f"{PROLOGUE}SELECT ?a {{ :s :p ?a FILTER({test}) }} ORDER BY ?a")]
        places = [
            (order.index(a), order.index(b))
            for (a, b), truth in is_less.items()
            if {a, b} <= set(order) and truth.lexical == "true"
        ]
        assert len(places) > 3 and all(first < second for first, second in places)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2020:gYear + P2Y:yearMonthDuration", "2022"),
        ("2020-03:gYearMonth - P4M:duration", "2019-11"),
        ("2020-03-02T06:00:00Z:dateTime - 2020-03-01:date", "P1DT6H"),
        ("2020-03:gYearMonth - 2020:gYear", "P60D"),
        ("2020-03-01:date - P1D:yearMonthDuration", "2020-02-29"),
        ("xsd:dateTime('2020-12-31T24:00:00')", "2021-01-01T00:00:00"),
        ("24:00:00:time = 00:00:00Z:time", "true"),
        ("P1M:duration < P31D:duration", "false"),
        ("P1M:duration <= P30D:duration", "true"),
        ("P1M:duration - P1D:duration", None),
        ("10:00:00:time - 2020-03-01:date", None),
        ("10:00:00:time < PT11H:duration", None),
        ("2020-03-01:date + 2020-03-01:date", None),
        ("P1D:duration - 2020-03-01:date", None),
        ("2020-03-01:date + 1", None),
        ("2020-03-01:date + P9999999999Y:duration", None),
    ],
)
def test_mixed_precisions_have_a_value_and_senseless_sums_have_none(kb, expression, value, either_evaluator):
    assert column(kb, f"SELECT ({expression} AS ?c) {{}}") == [value]


@pytest.mark.parametrize(
    "stale",
    [
        "FILTER(?d < NOW() - P2Y:yearMonthDuration)",
        "FILTER(?d < xsd:date(NOW()) - P730D:dayTimeDuration)",
        "FILTER(?d + P2Y:yearMonthDuration < NOW())",
        "FILTER(NOW() - ?d > P2Y:yearMonthDuration)",
        "BIND(NOW() - ?d AS ?age) FILTER(?age > P730D:duration)",
    ],
)
def test_stale_facts_and_sources_are_found_whatever_the_precision_of_their_dates(project, stale, either_evaluator):
    year = datetime.now(UTC).year
    dates = [f"{when}{rest}" for when in (year - 4, year) for rest in ("", "-01", "-01-01")]
    project.compile(
        **{
            name: f"---\ndate: {day}\n---\n# {name}\n\nFounded: {day}"
            for name, day in zip("UVWXYZ", dates, strict=True)
        }
    )
    for predicate in ("gen:founded", "pgc:date"):
        assert sorted(column(project.kb, f"SELECT ?d {{ ?s {predicate} ?d }}")) == dates
        assert sorted(column(project.kb, f"SELECT ?d {{ ?s {predicate} ?d {stale} }}")) == dates[:3]
    assert column(project.kb, f"SELECT ?d {{ ?s pgc:compiledAt ?d {stale} }}") == []
    assert column(project.kb, "SELECT ?d { ?s pgc:compiledAt ?d FILTER(?d > NOW() - PT1H:duration) }")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT (?b - ?a AS ?c) { %s } ORDER BY ?s", ["4", "P9D", "P40D"]),
        ("SELECT ?a { %s FILTER(?b - ?a > P10D:duration) }", ["2020-02-01"]),
        ("SELECT ?a { %s BIND(?b - ?a AS ?c) FILTER(?c = P9D:duration) }", ["2020-01-01"]),
        ("SELECT ?a { %s FILTER(?b + (?b - ?a) > 2020-02-01:date) }", ["2020-02-01"]),
        ("SELECT ?a { %s FILTER(?a + (?b - ?a) = ?b) } ORDER BY ?s", ["1", "2020-01-01", "2020-02-01"]),
        ("SELECT ?a { %s } ORDER BY DESC(?b - ?a) LIMIT 1", ["2020-02-01"]),
        ("SELECT (COUNT(?b - ?a) AS ?n) { %s }", ["3"]),
        ("SELECT ?m { { SELECT (MAX(?b - ?a) AS ?m) { %s } } FILTER(?m > P1D:duration) }", ["P40D"]),
        ("SELECT ?c { :y :from ?x OPTIONAL { %s BIND(?a - ?b AS ?c) FILTER(?s = :y) } }", ["-P9D"]),
        ("SELECT (UCASE(STR(?x)) AS ?c) { ?s :to ?x FILTER NOT EXISTS { %s FILTER(BOUND(?a) && ?b - ?a != ?a) } }", []),
        (
            "SELECT ?x { ?s :from ?x FILTER(REGEX(STR(?x), '1.') && EXISTS { %s FILTER(?b - ?a != ?a) }) }",
            ["2020-01-01"],
        ),
    ],
)
def test_dates_among_numbers_are_calculated_wherever_the_difference_stands(kb, query, expected, either_evaluator):
    pairs = {"x": "1; :to 5", "y": "2020-01-01:date; :to 2020-01-10:date", "z": "2020-02-01:date; :to 2020-03-12:date"}
    load(kb, "".join(f":{name} :from {typed(rest)} ." for name, rest in pairs.items()))
    assert column(kb, query % "?s :from ?a ; :to ?b") == expected


def test_dates_after_many_numbers_repeat_no_row(kb):
    load(
        kb,
        "".join(f":n{n} :from 0 ; :to {n} ." for n in range(1200)) + typed(":z :from P1D:duration; :to P3D:duration ."),
    )
    query = "SELECT (?b - ?a AS ?c) { ?s :from ?a ; :to ?b %s } ORDER BY ?b"
    numbers = list(map(str, range(1200)))
    assert column(kb, query % "") == [*numbers, "P2D"]
    assert column(kb, query % "FILTER(isNumeric(?a))") == numbers


def test_numbers_and_comparisons_with_a_calculated_date_stay_in_sql(kb, monkeypatch):
    load(kb, typed(":x :from 1; :to 5 . :y :from 2001-01-01:date; :to 'open' ."))
    monkeypatch.delattr("riverbank.sparql.evaluate.operators.OperatorEvaluator._step")
    query = "SELECT ?a { ?s :from ?a ; :to ?b FILTER(%s) }"
    assert column(kb, query % "?b - ?a > 3 && -?b + ?a = -4") == ["1"]
    assert column(kb, query % "!isNumeric(?a) && ?a < NOW() - P2Y:yearMonthDuration") == ["2001-01-01"]


def test_now_is_one_instant_in_sql_and_in_python(kb):
    assert column(kb, "SELECT (UCASE(STR(?then - NOW())) AS ?c) { BIND(NOW() AS ?then) }") == ["PT0S"]


@pytest.mark.parametrize("expression", ["NOW() - 'P2Y'", "NOW() - 30", "?d + '2Y'^^xsd:duration"])
def test_a_mistyped_duration_is_an_error_and_no_empty_result(kb, expression):
    with pytest.raises(QueryError, match=r"not a valid date or duration.*xsd:duration"):
        kb.query(f"SELECT * {{ ?s ?p ?d FILTER(?d < {expression}) }}")
