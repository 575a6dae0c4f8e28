import csv
import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pyshacl
import pytest
from rdflib import Graph, Literal
from rdflib.query import Result

from helpers import ROOT, SUPPLIERS, leave_to_python
from riverbank import QueryError, StoreError
from riverbank.model.terms import PGC, literal
from riverbank.sparql.results import serialize
from riverbank.store import term_ids
from riverbank.store.rdf_mapping import VOCABULARY

EVERYTHING = "CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o }"


@pytest.fixture
def graph(project):
    project.compile(
        SUPPLIERS,
        a="# Acme\n\nAcme was founded in 1995. Acme has been based in Oslo since 2001. Acme is not based in Bergen.",
        b="Globex was founded in 1980. Globex was founded in 1981. Globex might be based in Paris.",
        c="Initech must be based in Rome. Initech is audited by Acme. Hooli was founded in 1999.",
    )
    project.kb.accept(project.fact("1995").id)
    project.kb.reject(project.fact("1999").id)
    return project


def test_a_new_store_is_empty(kb):
    assert not kb.query("ASK { ?s ?p ?o }")


def test_a_plain_pattern_sees_only_what_is_believed_to_be_so(graph):
    assert graph.rows("SELECT ?o { ?s ex:founded ?o }") == [("1995",)]
    assert graph.rows("SELECT ?name { ?s ex:city/rdfs:label ?name }") == [("Oslo",)]


@pytest.mark.parametrize(
    ("status", "values"),
    [("disputed", ["1980", "1981"]), ("speculative", ["paris"]), ("normative", ["rome"]), ("deprecated", ["1999"])],
)
def test_every_other_status_is_one_step_away(graph, status, values):
    name = f"<urn:riverbank:status:{status}>"
    for query in (f"SELECT ?o {{ GRAPH {name} {{ ?s ?p ?o }} }}", f"SELECT ?o FROM {name} {{ ?s ?p ?o }}"):
        assert [row[0].rpartition("/")[2] for row in graph.rows(query)] == values
    assert (name[1:-1],) in graph.rows("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }")


def test_a_norm_is_a_plain_triple_only_under_a_deontic_predicate(project):
    project.compile("policy", a="Logs must be retained for 90 days.")
    assert project.rows("SELECT ?o { ?s policy:requires ?o }") == [("be retained for 90 days",)]
    assert project.rows("SELECT ?o { ?s policy:retentionPeriod ?o }") == []


def test_a_denial_is_negative_knowledge_until_it_is_withdrawn(graph):
    query = "SELECT ?name { [] a pgc:NegativeKnowledge ; pgc:negatedValue/rdfs:label ?name }"
    assert graph.rows(query) == [("Bergen",)]
    graph.kb.reject(graph.fact("not Bergen").id)
    assert graph.rows(query) == []


def test_the_properties_of_verified_facts_come_as_typed(graph):
    rows = graph.rows(
        'SELECT ?s ?p ?o ?status WHERE { ?s ?p ?o . ?s pgc:epistemicStatus ?status . FILTER(?status = "verified") }'
    )
    assert {(row[0], row[3]) for row in rows} == {(graph.fact("1995").iri, "verified")}
    assert {(PGC + "confidence", "0.9"), (PGC + "byProfile", "suppliers")} <= {row[1:3] for row in rows}


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?s a ?class }",
        "SELECT * { ?s ?p ?s }",
        "SELECT * { ?a ?p ?b . ?b ?q ?c }",
        "SELECT * { ?f rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o . ?s ?p ?o }",
        "SELECT * { ?x pgc:fromFragment [ pgc:fromSource [ pgc:path 'docs/a.md' ] ] }",
        "SELECT * { ?s ?p 'extracted' }",
        "SELECT * { ?s pgc:confidence 0.9 ; pgc:hasEvidence [ pgc:charStart 0 ] }",
        "SELECT * { ?s pgc:epistemicStatus 'nonsense' }",
        "SELECT * { ?s rdfs:label ?l OPTIONAL { ?s ex:city ?c FILTER(?l = 'Acme') } }",
        "SELECT * { ?s rdfs:label ?l FILTER NOT EXISTS { ?s a ex:Company } }",
        "SELECT * { ?s rdfs:label ?l MINUS { ?s a ex:City } }",
        "SELECT * { ?s ?p ?o FILTER(?p = rdfs:label && 'Oslo' = ?o && ?unbound = 'x') }",
        "SELECT * { ?s ?p ?o FILTER(?p = rdfs:label && ?o != 'Oslo') }",
        "SELECT * { VALUES ?l { 'Acme' 'Nobody' } ?s rdfs:label ?l ; (ex:city|^ex:auditor)+ ?other }",
        "SELECT ?status (COUNT(?f) AS ?n) { ?f pgc:epistemicStatus ?status } GROUP BY ?status",
        "SELECT * { ?t pgc:ofFact ?f ; pgc:toStatus 'verified' ; prov:atTime ?at . ?t pgc:cause ?why }",
        "SELECT * { ?t a pgc:Transition OPTIONAL { ?t pgc:fromStatus ?from } }",
        "SELECT * { { SELECT ?s { ?s a ex:Company } } { ?s ex:city ?o } UNION { ?o ex:auditor ?s } }",
    ],
)
def test_the_sql_gives_what_rdflib_gives_on_a_copy(graph, query):
    copy = graph.kb.query(EVERYTHING).graph

    def solutions(result):
        return sorted(sorted((str(name), value.n3()) for name, value in row.items()) for row in result.bindings)

    assert solutions(graph.kb.query(query)) == solutions(copy.query(query, initNs=graph.kb.prefixes()))


def test_values_from_typed_columns_need_no_dictionary_and_mean_the_same_in_python(graph, monkeypatch):
    sources = [
        "?s pgc:confidence ?x",
        "?s prov:atTime ?x",
        "?s pgc:hasEvidence ?e OPTIONAL { ?e pgc:charStart ?x FILTER(?x > 0) }",
        "{ ?s pgc:line ?x } UNION { ?s pgc:epistemicStatus ?x } UNION { VALUES ?x { 0.5 -1 pgc:Fact } }",
    ]
    results = "(?x < 0.95 AS ?a) (2000 <= ?x AS ?b) (?x = 1 AS ?c) (STR(?x) AS ?d) (DATATYPE(?x) AS ?e2) (!?x AS ?f)"
    queries = [f"SELECT ?x {results} {{ {source} }} ORDER BY DESC(?x)" for source in sources]
    assert not any("FROM term" in plan or "Python" in plan for plan in map(graph.kb.explain_query, queries))
    queries += [f"SELECT (?x - ?x AS ?none) {{ {source} }} ORDER BY ?x" for source in sources]
    in_sql = [list(graph.kb.query(query)) for query in queries]
    leave_to_python(monkeypatch)
    without_plans = graph.kb.as_reader()
    assert all(in_sql) and [list(without_plans.query(query)) for query in queries] == in_sql


def test_a_query_is_one_statement_that_reads_a_fact_once(graph):
    plan = graph.kb.explain_query(
        """SELECT ?s (COUNT(?q) AS ?n) {
            ?f rdf:predicate ex:founded ; rdf:subject ?s ; pgc:epistemicStatus "disputed" ; pgc:confidence ?c .
            ?f pgc:hasEvidence/pgc:quote ?q FILTER(?c > 0.5)
        } GROUP BY ?s ORDER BY ?n LIMIT 3"""
    )
    assert (plan.count(";"), plan.count("fact AS"), plan.count("evidence AS")) == (1, 1, 1) and "Python" not in plan


def test_python_evaluates_only_what_sql_cannot(graph, cli):
    query = "SELECT (UCASE(?l) AS ?u) { ?s rdfs:label ?l FILTER(?l > 'B') } ORDER BY ?l LIMIT 1"
    plan = cli("query", "--explain", query).output
    assert "In Python: Extend" in plan and "LIMIT 1" in plan and "In Python: Order" not in plan
    assert graph.rows(query) == [("BERGEN",)]


def test_status_widens_or_narrows_what_is_believed(graph, cli):
    def years(status):
        return sorted(str(row.y) for row in graph.kb.query("SELECT ?y { ?s ex:founded ?y }", status=status))

    assert years("extracted") == [] and years("believed,disputed") == ["1980", "1981", "1995"]
    assert "1999" in cli("query", "--status", "deprecated", "SELECT * { ?s ex:founded ?y }").output
    assert "Did you mean `verified`" in cli("query", "--status", "verifed", "ASK {}", status=2).output


def test_no_triple_comes_twice(project):
    profile = SUPPLIERS.replace("phrases: [audited by]", "deontic: true, phrases: [audited by]")
    text = "Acme is audited by Globex. Acme must be audited by Globex. Acme is audited by Globex, we repeat."
    project.compile(profile, a=text, b=text + " Acme is not based in Oslo. Acme is never based in Oslo.")
    project.kb.argue(project.kb.facts("auditor")[0].id, "Old news.", "It still holds.")
    for status in ("believed", "normative"):
        rows = [tuple(row) for row in project.kb.query("SELECT * { ?s ?p ?o }", status=status)]
        assert (
            len(rows) == len(set(rows)) and len(project.kb.query("SELECT * { ?s ex:auditor ?o }", status=status)) == 1
        )


def test_the_graph_passes_its_shapes_and_a_fact_without_evidence_would_not(graph):
    shapes = Graph().parse(ROOT / "ontology" / "pgc-shapes.ttl")
    copy = graph.kb.query(EVERYTHING).graph
    conforms, _, report = pyshacl.validate(copy, shacl_graph=shapes)
    assert conforms, report
    copy.remove((None, copy.namespace_manager.expand_curie("pgc:hasEvidence"), None))
    assert not pyshacl.validate(copy, shacl_graph=shapes)[0]


def test_the_ontology_declares_every_term_of_the_graph():
    declared = set(map(str, Graph().parse(ROOT / "ontology" / "pgc.ttl").subjects()))
    assert {term.lexical for term in VOCABULARY.values() if term.lexical.startswith(PGC)} <= declared


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT *\n{ ?s ?p }", "syntax error on line 2, column 9: expected a variable"),
        ("SELECT * { ?s ?p 'open }", "string that is not closed"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "s has to be in GROUP BY"),
        ("ASK { FILTER(CONTAIN('a', 'b')) }", "Did you mean `CONTAINS`"),
        ("ASK { FILTER(xsd:intger('1')) }", "no function xsd:intger"),
        ("ASK { FILTER(" + "(" * 5000 + ") }", "too deeply nested"),
        ("", "empty"),
        ("SELECT * { ?s pcg:quote ?o }", "Did you mean `pgc`"),
        ("DELETE WHERE { ?s ?p ?o }", "Update is refused.*verdict"),
        ("SELECT * { BIND(REGEX('a', '(') AS ?x) }", "can't be evaluated"),
    ],
)
def test_a_bad_query_gets_a_clear_message(kb, query, message):
    with pytest.raises(QueryError, match=message):
        kb.query(query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM <URL> { ?s ?p ?o }",
        "SELECT * FROM NAMED <URL> { GRAPH ?g { ?s ?p ?o } }",
        "SELECT * { SERVICE SILENT <URL> { ?s ?p ?o } }",
        "ASK { FILTER NOT EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
        "LOAD <URL>",
    ],
)
def test_a_query_never_fetches_a_url(kb, query):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with pytest.raises(QueryError):
            kb.query(query.replace("URL", f"http://127.0.0.1:{listener.getsockname()[1]}/"))
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("} ORDER BY ?y", ["1850", "1901-05-01", "1990-03", "2010-03-03", "2020"]),
        ('FILTER(?y > "2000-01-01"^^xsd:date) } ORDER BY ?y', ["2010-03-03", "2020"]),
        ("FILTER(?y <= 1990) } ORDER BY DESC(?y)", ["1990-03", "1901-05-01", "1850"]),
        ("FILTER(YEAR(?y) = 2020) }", ["2020"]),
        ("FILTER(false) }", []),
        ("FILTER(?y > 3000) } GROUP BY ?y", []),
    ],
)
def test_years_months_and_days_compare_by_time(project, ending, expected):
    dates = ("1850", "3 March 2010", "March 1990", "2020", "1 May 1901")
    project.compile(**{name: f"# {name}\n\nFounded: {date}" for name, date in zip("VWXYZ", dates, strict=True)})
    assert [str(row[0]) for row in project.kb.query(f"SELECT ?y {{ ?s gen:founded ?y {ending}")] == expected


def test_the_columns_of_select_all_come_as_the_query_names_them(kb):
    assert list(map(str, kb.query("SELECT * { ?z ?a ?m . ?m ?b ?y }").vars)) == ["z", "a", "m", "b", "y"]


def test_threads_can_query_at_once(graph):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(graph.rows, ["SELECT ?o { ?s ex:founded ?o }"] * 24)) == [[("1995",)]] * 24


@pytest.mark.parametrize("form", ["json", "xml", "tsv"])
def test_a_result_reads_back_the_same(kb, form):
    result = kb.query('SELECT ?x ?y { VALUES (?x ?y) { ("a\\t\\"b\\"\\n<c>" 0) ("é"@fr UNDEF) (pgc:Fact "") } }')
    back = Result.parse(io.BytesIO("".join(serialize(result, form)).encode()), format=form)
    assert [list(row) for row in back] == [list(row) for row in result]


def test_a_row_with_nothing_bound_is_still_a_row(kb):
    result = kb.query("SELECT ?x { OPTIONAL { ?x ?p ?o } }")
    assert json.loads("".join(serialize(result, "json")))["results"]["bindings"] == [{}]


def test_text_in_csv_is_no_formula(kb):
    result = kb.query('SELECT ?x { VALUES ?x { "=1+1" -5 "a,b" } }')
    assert list(csv.reader(io.StringIO("".join(serialize(result, "csv"))))) == [["x"], ["'=1+1"], ["-5"], ["a,b"]]
    assert next(iter(result))[0] == Literal("=1+1")


def test_a_querys_text_never_becomes_sql(kb):
    text = "'); DROP TABLE term; -- %s {fact} \\u0022 \\\\"
    rows = kb.query(f'SELECT ?x {{ VALUES ?x {{ "{text}" }} FILTER(CONTAINS(STR(?x), "{text}")) }}')
    assert [str(row.x) for row in rows] == ["'); DROP TABLE term; -- %s {fact} \" \\"]


def test_a_query_may_have_over_a_hundred_patterns(graph):
    chain = " ".join(f"?s rdfs:label ?l{number} ." for number in range(110))
    assert graph.rows(f"SELECT ?l109 {{ ?s ex:city ?c . {chain} }}") == [("Acme",)]


def test_a_term_with_the_hash_of_another_is_not_taken_for_it(graph, monkeypatch):
    taken = term_ids.term_id(literal("Acme"))
    monkeypatch.setattr(term_ids, "hash_id", lambda *_: taken)
    with pytest.raises(StoreError, match="same hash"):
        graph.kb.query("ASK { ?s ?p 'Other' }")


@pytest.mark.parametrize(
    "truth",
    [
        "REGEX('b', '[a-z-[aeiou]]') && !REGEX('a', '[a-z-[aeiou]]')",
        "YEAR('2020-12-31T24:00:00Z'^^xsd:dateTime) = 2021",
        "'P90D'^^xsd:duration > 'P2M'^^xsd:duration && 'PT48H'^^xsd:duration = 'P2D'^^xsd:duration",
    ],
)
def test_corners_of_the_standard(kb, truth, either_evaluator):
    assert kb.query(f"ASK {{ FILTER({truth}) }}")


def test_a_value_that_python_cannot_hold_comes_back_quietly(kb, caplog):
    rows = kb.query("SELECT * { VALUES ?x { '-0044-03-15'^^xsd:date 'maybe'^^xsd:boolean 2.5 } }")
    assert [row.x.value for row in rows] == [None, None, 2.5] and not caplog.records


def test_substr_rounds_a_negative_half_upwards(kb):
    assert kb.query('ASK { FILTER(SUBSTR("12345", -0.5, 3) = "12" && SUBSTR("12345", 1.5, 2.6) = "234") }').askAnswer
