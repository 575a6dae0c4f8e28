from collections import Counter
from pathlib import Path

import pyoxigraph as ox
import pytest

from helpers import leave_to_python
from random_queries import PROLOGUE, Maker, with_other_constants
from riverbank.sources.nodes import to_term
from w3c import by_value, oxigraph_rows

# A rare query meets a departure of Oxigraph's own: it finds no path of no steps from a term that the
# graph lacks, and lets a variable of one group into the EXISTS of another. These seeds have none.
GRAPHS = 8


def answer(kb, query):
    return Counter(
        frozenset((str(name), by_value(to_term(one))) for name, one in row.items()) for row in kb.query(query).bindings
    )


@pytest.mark.parametrize("seed", range(GRAPHS))
def test_random_queries_agree_with_oxigraph(kb, seed, either_evaluator, translated):
    maker, oracle = Maker(seed), ox.Store()
    Path("graph.trig").write_text(maker.trig(), encoding="utf-8")
    kb.load("graph.trig")
    oracle.load(path="graph.trig")

    def check(query):
        rows = oxigraph_rows(oracle.query(query))
        expected = Counter(frozenset((name, by_value(one)) for name, one in row.items()) for row in rows)
        assert answer(kb, query) == expected, query
        return expected

    answered = reused = changed = 0
    for query in (maker.query() for _ in range(60)):
        first = check(query)
        answered += bool(first)
        if (other := with_other_constants(query)) != query:
            translated.clear()
            second = check(other)
            reused += not translated
            changed += not translated and second != first
    assert answered > 20 and reused > 20 and changed > 3


AWKWARD = """
0 1 01 -1 1995 1.0 0.1 1e0 0.1e0 1e308 1e-300 "NaN"^^xsd:double "-INF"^^xsd:float "7"^^xsd:byte "x"^^xsd:integer
123456789012345678901234567890 true "0"^^xsd:boolean "" "a" "a\\u0000" "a\\uFFFD" "😀" "a"@en "a"@en-GB "x"^^:odd :a
<urn:riverbank:transition:7> "1995"^^xsd:gYear "1995-03"^^xsd:gYearMonth "1995-03-03"^^xsd:date "P1M"^^xsd:duration
"PT720H"^^xsd:duration "2020-01-01T00:00:00Z"^^xsd:dateTime "2020-01-01T01:00:00+01:00"^^xsd:dateTime
"-P1Y1D"^^xsd:duration "24:00:00"^^xsd:time "01:00:00.5+01:00"^^xsd:time "25:00:00"^^xsd:time
"""
EXPRESSIONS = [
    *(f"?a {sign} ?b" for sign in ("=", "<", "<=", "+", "*", "/", "&&")),
    *(f"{name}(?a, ?b)" for name in ("CONTAINS", "STRSTARTS", "STRENDS", "sameTerm")),
    "STR(?a) = ?b",
    "?a - 1 < ?b",
    "?a + 0 = ?b",
    "DATATYPE(?a) = DATATYPE(?b)",
    "LANGMATCHES(LANG(?a), 'en') || isNumeric(?b)",
    "IF(?a, ?b, 2)",
]
QUERIES = [
    *(f"SELECT * {{ %s BIND({one} AS ?c) }}" for one in EXPRESSIONS),
    "SELECT * { %s FILTER(?a = ?b) }",
    "SELECT ?a (STR(?a) AS ?s) (-?a AS ?n) (LANG(?a) AS ?l) { %s }",
    "SELECT ?a (SUM(?b) AS ?s) (AVG(DISTINCT ?b) AS ?m) (COUNT(DISTINCT -?b) AS ?n) { %s FILTER(?b<?a) } GROUP BY ?a",
    "SELECT ?a (MAX(STR(?b)) AS ?s) (STRLEN(GROUP_CONCAT(?b)) AS ?n) { %s FILTER(?b <= ?a) } GROUP BY ?a",
]


@pytest.mark.parametrize(
    "source", [":s :p ?a, ?b", f"VALUES ?a {{ {AWKWARD} UNDEF }} :s :p ?b"], ids=["stored", "listed"]
)
def test_sql_and_python_agree_on_awkward_values(kb, monkeypatch, source):
    Path("values.ttl").write_text(f"{PROLOGUE}:s :p {', '.join(AWKWARD.split())} .", encoding="utf-8")
    kb.load("values.ttl")
    queries = [PROLOGUE + one % source for one in QUERIES]
    ordered = PROLOGUE + f"SELECT DISTINCT ?a {{ {source} }} ORDER BY DESC(?a) STR(?a) LANG(?a) DATATYPE(?a)"
    assert not any("In Python" in kb.explain_query(one) for one in (*queries[:-1], ordered))
    in_sql, order = [answer(kb, one) for one in queries], list(kb.query(ordered))
    leave_to_python(monkeypatch)
    kb = kb.as_reader()  # it has none of the plans that were made for SQL
    for query, expected in zip(queries, in_sql, strict=True):
        found = answer(kb, query)
        differing = [
            sorted((name, one.lexical) for name, one in row) for row in (found - expected) + (expected - found)
        ]
        assert not differing, f"{sorted(differing)[:8]} in {query}"
    assert [to_term(row.a) for row in kb.query(ordered)] == [to_term(row.a) for row in order]
