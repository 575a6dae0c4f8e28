"""Long answers, time limits, and kb.graph."""

import pickle
import time
import tracemalloc

import pytest
from rdflib import RDFS, Literal, URIRef, Variable

from helpers import SUPPLIERS
from riverbank import QueryError, UsageError

pytestmark = pytest.mark.slow


def pairs(size, more=""):
    numbers = " ".join(map(str, range(size)))
    return f"SELECT * {{ VALUES ?a {{ {numbers} }} VALUES ?b {{ {numbers} }} {more} }}"


def open_transactions(sql):
    return sql.execute(
        "SELECT count(*) FROM pg_stat_activity WHERE state ^@ 'idle in' AND datname = current_database()"
    ).fetchone()[0]


def test_memory_does_not_grow_with_the_rows_that_stream_out(kb):
    def peak(size):
        tracemalloc.start()
        assert sum(1 for _ in kb.query(pairs(size))) == size**2
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    kb.query("ASK {}")
    assert peak(500) < 1.5 * peak(250)


def test_a_long_answer_can_be_read_twice_counted_and_listed(kb, sql):
    rows = kb.query(pairs(200))
    assert rows and open_transactions(sql) == 1
    assert sum(1 for _ in rows) == sum(1 for _ in rows) == len(list(rows)) == len(rows.bindings) == 40_000
    assert open_transactions(sql) == 0


def test_an_answer_that_is_dropped_or_closed_holds_no_transaction(kb, sql):
    for _ in kb.query(pairs(200)):
        break
    reading = iter(kb.query(pairs(200)))
    next(reading)
    kb.close()
    deadline = time.monotonic() + 10
    while open_transactions(sql):
        assert time.monotonic() < deadline
    with pytest.raises(QueryError, match="closed"):
        list(reading)


def test_a_row_is_an_rdflib_row(kb):
    (row,) = kb.query("SELECT ?x ?y { BIND(01 AS ?x) }")
    assert (str(row.x), row["x"].value, row.y, list(row.asdict())) == ("01", 1, None, ["x"])
    assert pickle.loads(pickle.dumps(row)).x.value == 1


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT (COUNT(*) AS ?n) {{ {{ {pairs(500)} }} {{ {pairs(500).replace('?', '?other')} }} }}",
        pairs(3000, "FILTER(MD5(STR(?a)) = STR(?b))"),
        f"ASK {{ FILTER(REGEX('{'a' * 60}!', '^(a|aa)+$')) }}",
    ],
    ids=["sql", "python", "regex"],
)
def test_the_time_limit_covers_everything(kb, query):
    with pytest.raises(QueryError, match=r"time limit of 0\.3 s"):
        kb.query(query, timeout=0.3)
    assert kb.query("ASK {}")


def test_a_slow_reader_does_not_use_up_the_time_limit(kb):
    rows = iter(kb.query(pairs(250), timeout=3))
    next(rows)
    time.sleep(3.1)
    assert sum(1 for _ in rows) == 250**2 - 1


def test_a_string_cannot_double_without_end(kb):
    doubling = " ".join(f"BIND(CONCAT(?s{at}, ?s{at}) AS ?s{at + 1})" for at in range(40))
    with pytest.raises(QueryError, match="string of more than"):
        kb.query(f"SELECT ?s40 {{ BIND('ab' AS ?s0) {doubling} }}")


def test_kb_graph_reads_what_is_believed_now_and_cannot_be_changed(project):
    graph, city = project.kb.graph, URIRef("http://example.org/city")
    project.compile(SUPPLIERS, a="Acme is based in Oslo. Globex might be based in Paris.")
    acme = graph.value(None, RDFS.label, Literal("Acme"))
    assert [graph.value(one, RDFS.label) for one in graph.objects(None, city)] == [Literal("Oslo")]
    assert (acme, city, None) in graph and (acme, city, acme) not in graph
    assert len(graph) == len(set(graph)) == len(graph.query("CONSTRUCT WHERE { ?s ?p ?o }"))
    rows = graph.query(
        "SELECT ?l { ?s x:city/rdfs:label ?l }", initNs={"x": "http://example.org/"}, initBindings={Variable("s"): acme}
    )
    assert [str(row.l) for row in rows] == ["Oslo"]
    assert len(graph.query("SELECT ?o { ?x rdfs:label ?o FILTER(?x = ?s) }", initBindings={"s": acme})) == 1
    assert len(graph.query("SELECT ?o { ?s rdfs:label ?o }", initBindings={"s": acme})) == 1
    for change in (
        lambda: graph.add((acme, city, acme)),
        lambda: graph.remove((None,) * 3),
        lambda: graph.update("CLEAR ALL"),
    ):
        with pytest.raises(UsageError, match="read-only"):
            change()
