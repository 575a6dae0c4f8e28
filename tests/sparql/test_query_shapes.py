"""A query that differs from an earlier one only in its constants is not parsed or translated again, and is right."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal
from itertools import product
from operator import ge, gt, le, lt
from pathlib import Path

import psycopg
import pytest
from pgbouncer import needs_pgbouncer, pooled
from rdflib import URIRef

import riverbank
from helpers import SUPPLIERS
from riverbank import QueryError, StoreError
from riverbank.model.terms import iri, literal
from riverbank.sparql import bounded_cache, query_shapes
from riverbank.store import term_ids

EX = "http://example.org/"
PROLOGUE = f"PREFIX : <{EX}> "
PEOPLE = """
:ann :name "Ann" ; :age 30 ; :knows :bob ; :born "1990-05-01"^^xsd:date .
:bob :name "Bob", "Bob"@en ; :age 41.5 ; :knows :cy, :bob .
:cy :name "Cy" ; :age "NaN"^^xsd:double .
:g { :ann :name "Anna" } :h { :ann :name "Annie" }
"""


def load(kb, text):
    Path("data.trig").write_text(f"{PROLOGUE} PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> {text}")
    kb.load("data.trig")


def column(kb, query, **options):
    return sorted(str(row[0]).removeprefix(EX) for row in kb.query(PROLOGUE + query, **options))


@pytest.fixture
def people(kb):
    load(kb, PEOPLE)
    return kb


def test_a_shape_is_parsed_and_translated_once_for_every_form_of_query(people, translated, monkeypatch):
    def ask(person, name):
        thing = URIRef(EX + person)
        return (
            column(people, f"SELECT ?age {{ :{person} :age ?age FILTER(?age < {len(person) * 20}) }}"),
            column(people, f"SELECT ?p {{ ?p :name ?n FILTER(LCASE(?n) = '{person}') }}"),
            people.query(f"{PROLOGUE} ASK {{ :{person} :knows :bob }}").askAnswer,
            set(
                map(
                    str,
                    people.query(f"{PROLOGUE} CONSTRUCT {{ ?p :is '{name}' }} {{ ?p :name '{name}' }}").graph.objects(),
                )
            ),
            name in people.query_text(f"{PROLOGUE} SELECT * {{ :{person} :name ?name }}").text,
            str(people.graph.value(thing, URIRef(EX + "name"))),
            [str(row.n) for row in people.graph.query(f"SELECT ?n {{ ?p <{EX}name> ?n }}", initBindings={"p": thing})],
        )

    assert ask("ann", "Ann") == (["30"], ["ann"], True, {"Ann"}, True, "Ann", ["Ann"])
    translated.clear()
    monkeypatch.delattr(query_shapes, "parse_tokens")
    assert ask("cy", "Cy") == ([], ["cy"], False, {"Cy"}, True, "Cy", ["Cy"])
    assert not translated


# Each query is asked with each of its constants in turn, and gives what follows that constant.
DEPEND_ON_A_VALUE = {
    "SELECT ?o { :ann %s ?o }": {":name": ["Ann"], ":age": ["30"], ":other": []},
    "SELECT ?o { :ann ?p ?o FILTER(?p = %s) }": {":other": [], ":name": ["Ann"], ":age": ["30"]},
    "SELECT ?p { ?p :name ?n FILTER(REGEX(?n, '%s')) }": {"^A": ["ann"], "y$": ["cy"], "^.n": ["ann"], "^a": []},
    "SELECT ?p { ?p :name ?n FILTER(REGEX(?n, 'CY', '%s')) }": {"": [], "i": ["cy"]},
    "SELECT ?n { :bob :name ?n FILTER(LANGMATCHES(LANG(?n), '%s')) }": {"en": ["Bob"], "fr": [], "*": ["Bob"]},
    "SELECT ?p { ?p :name 'Bob'%s }": {"@en": ["bob"], "@fr": [], "^^xsd:string": ["bob"], "^^xsd:token": []},
    "SELECT ?p { ?p :age ?a FILTER(?a < '%s'^^xsd:double) }": {"35": ["ann"], "NaN": [], "INF": ["ann", "bob"]},
    "SELECT ?p { ?p :age ?a FILTER(?a > '%s'^^xsd:byte) }": {"35": ["bob"], "x": [], "-1": ["ann", "bob"], "-200": []},
    "SELECT ?p { ?p :age ?a FILTER(?a = '30'^^xsd:%s) }": {"decimal": ["ann"], "string": [], "double": ["ann"]},
    "SELECT ?p { ?p :age %s }": {"30": ["ann"], "030": [], "41.5": ["bob"], "41.50": []},
    "SELECT ?p { ?p :age ?a } ORDER BY ?p %s": {"LIMIT 1": ["ann"], "LIMIT 2": ["ann", "bob"], "LIMIT 0": []},
    "SELECT ?p { ?p :age ?a } ORDER BY ?p OFFSET %s": {"2": ["cy"], "1": ["bob", "cy"]},
    "SELECT ?x { BIND(sameTerm(:ann, %s) AS ?x) }": {":bob": ["false"], ":ann": ["true"], f"<{EX}ann>": ["true"]},
    "SELECT ?x { VALUES ?x { %s } FILTER(STR(?x) < 'c') }": {"'a' 'a'": ["a", "a"], "'a' 'd'": ["a"], "'d' 'b'": ["b"]},
    "SELECT ?p { ?p :knows ?o FILTER(?o = :bob && ?o = %s) }": {":bob": ["ann", "bob"], ":cy": []},
    "SELECT ?x { BIND(xsd:%s('01') AS ?x) }": {"integer": ["1"], "string": ["01"]},
    "SELECT ?x { BIND(YEAR('%s-01-01'^^xsd:date) AS ?x) }": {"1990": ["1990"], "2001": ["2001"]},
    "SELECT ?x { :ann :born ?b ; :born ?c FILTER(?b - ?c < 'P1D'^^xsd:duration) BIND(%s AS ?x) }": {1: ["1"], 2: ["2"]},
    "SELECT (GROUP_CONCAT(?x; SEPARATOR='%s') AS ?all) { VALUES ?x { 1 1 } }": {"-": ["1-1"], "+": ["1+1"]},
    "SELECT ?n FROM %s { :ann :name ?n }": {":g": ["Anna"], ":h": ["Annie"]},
    "SELECT ?n FROM NAMED %s { GRAPH ?g { :ann :name ?n } }": {":g": ["Anna"], ":h": ["Annie"]},
    "SELECT ?n { GRAPH %s { :ann :name ?n } }": {":g": ["Anna"], ":h": ["Annie"]},
    "PREFIX p: <%s> SELECT ?n { p:n :name ?n }": {EX + "an": ["Ann"], EX: []},
    "BASE <%s> SELECT ?n { <ann> :name ?n }": {EX: ["Ann"], EX + "other/": []},
    "SELECT ?x { BIND(STR('%s') AS ?x) }": {"a": ["a"], "§0 id§": ["§0 id§"], "b" * 400: ["b" * 400]},
}


def test_a_plan_that_depends_on_a_value_serves_no_other(people, either_evaluator):
    for query, answers in DEPEND_ON_A_VALUE.items():
        for constant, expected in [*answers.items()] * 2:
            assert column(people, query % constant) == expected, query % constant


@pytest.mark.parametrize(
    ("query", "good", "bad", "message"),
    [
        ("ASK { FILTER(REGEX('a', '%s')) }", "a", "(", "no regular expression"),
        ("ASK { FILTER(NOW() - '%s'^^xsd:duration < NOW()) }", "P1D", "1D", "not a valid date or duration"),
        ("ASK { FILTER(3 %s) }", "-1", "1", "column 16: expected `\\)`"),
        ("ASK { FILTER('%s') }", "\\n", "\\q", "column 14: .* is no escape"),
        ("ASK { FILTER(isIRI(%s)) }", "pgc:a", "pcg:a", "column 20: the prefix `pcg:` needs"),
    ],
)
def test_a_mistake_is_found_in_a_shape_that_is_known(kb, query, good, bad, message):
    assert kb.query(query % good).askAnswer
    with pytest.raises(QueryError, match=message):
        kb.query(query % bad)


def test_now_is_never_remembered(kb):
    assert len({column(kb, "SELECT ?now { BIND(NOW() AS ?now) }")[0] for _ in range(2)}) == 2


def test_an_argument_with_the_hash_of_another_term_is_not_taken_for_it(people, monkeypatch):
    assert column(people, "SELECT ?p { ?p :name 'Cy' }") == ["cy"]
    taken = term_ids.term_id(literal("Ann"))
    monkeypatch.setattr(term_ids, "hash_id", lambda *_: taken)
    with pytest.raises(StoreError, match="same hash"):
        column(people, "SELECT ?p { ?p :name 'Other' }")


def test_comparing_a_stored_number_with_a_constant_is_exact(kb):
    stored = ["0", "1", "2", "-1", "0.0", "0.0001", "0.00015", "1.5", "9" * 17, "9" * 18, "9" * 12 + ".9999"]
    load(kb, f":s :p {', '.join(stored)}, 'a', '2020-01-01T00:00:00Z'^^xsd:dateTime .")
    constants = [*stored, "-0.00001", "0.00005", "1.49999", "1.50001", "9" * 30, "-" + "9" * 30]
    for (sign, holds), constant in product({"<": lt, "<=": le, ">": gt, ">=": ge}.items(), constants):
        found = column(kb, f"SELECT ?x {{ :s :p ?x FILTER(?x {sign} {constant} && isNumeric(?x)) }}")
        assert found == sorted(number for number in stored if holds(Decimal(number), Decimal(constant))), constant


def test_our_own_words_and_records_are_told_from_other_constants(project):
    project.compile(SUPPLIERS, a="Acme was founded in 1995. Globex might be based in Paris.")
    kb, facts = project.kb, {"extracted": project.fact("1995").iri, "speculative": project.fact("Paris").iri}
    for status in ("nonsense", *facts):
        found = column(kb, f"SELECT ?f {{ ?f pgc:epistemicStatus '{status}' ; rdf:predicate ex:founded }}")
        assert found == ([facts[status]] if status == "extracted" else [])
    query = "SELECT ?status { <%s> pgc:epistemicStatus ?status . <%s> rdf:predicate ex:founded }"
    assert column(kb, query % (EX, EX)) == []
    assert column(kb, query % (facts["extracted"], facts["extracted"])) == ["extracted"]
    assert column(kb, query % (facts["speculative"], facts["extracted"])) == ["speculative"]
    assert column(kb, query % (facts["extracted"], facts["speculative"])) == []


def test_a_plan_follows_what_another_client_loads_and_compiles(project, url):
    query = "SELECT ?year { ?s :founded ?year }"
    with riverbank.connect(url) as kb:
        assert column(kb, query) == [] and not kb.query(PROLOGUE + "ASK { ?s :founded ?year }")
        load(project.kb, ":hooli :founded 1999 .")
        assert kb.query(PROLOGUE + "ASK { ?s :founded ?year }") and column(kb, query) == ["1999"]
        project.compile(SUPPLIERS, a="Acme was founded in 1995.")
        assert column(kb, query) == ["1995", "1999"]
        then = datetime.now(UTC)
        project.compile(b="Acme was founded in 1997.")
        assert column(kb, query) == ["1999"]
        assert column(kb, query, status="disputed") == ["1995", "1997", "1999"]
        assert column(kb, query, as_of=then) == ["1995", "1999"]


def test_a_write_is_noticed_that_ends_after_a_later_one(people, url):
    query = "SELECT ?o { :ann :likes ?o }"
    ids = [term_ids.term_id(iri(EX + name)) for name in ("ann", "likes", "bob")]
    with psycopg.connect(url) as slow:
        slow.execute("INSERT INTO riverbank.quad VALUES (%s, %s, %s, 0)", ids)
        load(people, ":dee :name 'Dee' .")
        assert column(people, query) == []
    assert column(people, query) == ["bob"]


def test_a_prefix_of_the_store_means_what_it_does_now(project, url):
    load(project.kb, ":ann :name 'Ann' . <urn:other:ann> :name 'Other' ; <urn:other:name> 'Both' .")
    queries = "SELECT ?n { my:ann :name ?n }", "SELECT ?n { ?p my:name ?n }"
    with riverbank.connect(url) as kb:
        with pytest.raises(QueryError, match="needs a PREFIX"):
            column(kb, queries[0])
        project.compile(SUPPLIERS.replace("{ex:", f'{{my: "{EX}", ex:'), a="Acme was founded in 1995.")
        assert [column(kb, query) for query in queries] == [["Ann"], ["Ann", "Other"]]
        project.compile(SUPPLIERS.replace("{ex:", '{my: "urn:other:", ex:'))
        assert [column(kb, query) for query in queries] == [["Other"], ["Both"]]


def test_a_readers_plan_follows_a_change_of_readers(project):
    query, restricted = "SELECT ?year { ?s :founded ?year }", SUPPLIERS + "sources: [{match: a.md, readers: [%s]}]\n"
    views = project.kb, project.kb.as_reader("hr"), project.kb.as_reader("legal")
    project.compile(SUPPLIERS, a="Acme was founded in 1995.")
    assert [column(view, query) for view in views] == [["1995"]] * 3
    project.compile(restricted % "hr")
    assert [column(view, query) for view in views] == [["1995"], ["1995"], []]


def ask_in_threads(kb):
    ages = {"ann": ["30"], "bob": ["41.5"], "cy": ["NaN"], "dee": []}

    def is_right(job):
        person, limit = job
        return column(kb, f"SELECT ?a {{ :{person} :age ?a FILTER(REGEX('ab', 'b')) }} LIMIT {limit}") == ages[person]

    with ThreadPoolExecutor(4) as threads:
        assert Counter(threads.map(is_right, [*product(ages, range(1, 5))] * 5)) == {True: 80}


def test_threads_share_caches_that_keep_filling_up(people, monkeypatch):
    monkeypatch.setattr(bounded_cache, "_MOST_ENTRIES", 3)
    ask_in_threads(people)


@needs_pgbouncer
def test_kept_plans_need_nothing_of_a_connection_behind_a_pooler(people, url):
    with pooled(url, "transaction") as address, riverbank.connect(address) as kb:
        ask_in_threads(kb)
