"""`load` and `export`."""

import gzip
import socket
from collections import Counter
from pathlib import Path

import pyoxigraph as ox
import pytest
import rdflib

import riverbank
from helpers import PREFIXES, SUPPLIERS
from riverbank import SourceError, StoreError, UsageError
from riverbank.sources.nodes import to_term
from riverbank.store import quads, term_ids
from w3c import are_same, by_value, oxigraph_rows

TURTLE = PREFIXES + (
    'ex:a ex:n 01, 1, 1.50, 1e0, " a  b "^^<http://www.w3.org/2001/XMLSchema#token>, "é\\"\\\\\\n😀"@fr, "<b>&" ;\n'
    f'  ex:long "{"x" * 20_000}" ; ex:part [ ex:list (1 ex:b) ] .\n'
)
XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Seq rdf:about="urn:a:a"><rdf:value>'
ALL = "SELECT * { ?s ?p ?o }"


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def solutions(kb, query=ALL):
    return [{str(name): to_term(one) for name, one in row.items()} for row in kb.query(query).bindings]


@pytest.fixture
def other(server):
    url = server.create()
    with riverbank.connect(url) as kb:
        yield kb
    server.drop(url)


@pytest.mark.parametrize("name", ["a.ttl", "a.nt", "a.nq", "a.trig", "a.rdf", "a.jsonld", "A.NT.GZ"])
def test_every_format_goes_out_and_comes_back_exactly(kb, other, name):
    assert kb.load(write("in.ttl", TURTLE)).added == 14
    kb.export(name)
    other.load(name)
    assert are_same(solutions(kb), solutions(other), in_order=False)
    assert {"01", "1", "1.50", "1e0", " a  b "} < {row["o"].lexical for row in solutions(other)}


def test_json_ld_1_1_is_read(kb):
    context = '{"@version": 1.1, "more": "@nest", "n": "urn:a:n"}'
    assert kb.load(write("a.jsonld", f'{{"@context": {context}, "@id": "urn:a:a", "more": {{"n": 1}}}}')).added == 1


def test_nul_is_kept_and_xml_says_that_it_cannot_hold_it(kb):
    kb.load(write("in.ttl", PREFIXES + 'ex:a ex:n "a\\u0000b" .'))
    assert solutions(kb)[0]["o"].lexical == "a\0b"
    with pytest.raises(UsageError, match="XML can't hold"):
        kb.export(write("old.rdf", "old"))
    assert [one.read_text() for one in Path().glob("*old*")] == ["old"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(kb, other, encoding):
    kb.load(write("a.ttl", TURTLE))
    other.load(write("b.ttl", TURTLE.replace("\n", "\r\n").encode(encoding)))
    assert are_same(solutions(kb), solutions(other), in_order=False)


def test_loading_again_adds_nothing_and_replace_empties_only_its_graph(kb, cli):
    write("a.ttl", TURTLE)
    assert [kb.load("a.ttl", graph).added for graph in (None, None, "urn:x:g")] == [14, 0, 14]
    assert "1 new, after removing 14" in cli("load", write("b.ttl", PREFIXES + "ex:b ex:n 2 ."), "--replace").output
    assert (len(kb.query(ALL)), len(kb.query("SELECT * FROM <urn:x:g> { ?s ?p ?o }"))) == (1, 14)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", PREFIXES + "ex:a ex:b ex:c .\nex:a ex:b", r"a\.ttl:\d+:\d+: it is not valid Turtle"),
        ("a.nt", b'<urn:a:a> <urn:a:b> "caf\xe9" .', "UTF-8"),
        ("a.nt.gz", gzip.compress(b"<urn:a:a> <urn:a:b> <urn:a:c> .\n", mtime=0)[:-9], r"a\.nt\.gz: "),
        ("a.ttl", PREFIXES + "ex:a ex:b <<( ex:a ex:b ex:c )>> .", "RDF 1.2"),
        ("a.rdf", '<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><r/>', "XML entity"),
        (
            "a.rdf",
            XML + "1</rdf:value>",
            "not valid XML",
        ),
        ("a.jsonld", "{", "not valid JSON-LD"),
        ("a.json", '{"error": "not found"}', "no triples"),
        ("a.nt", gzip.compress(b"", mtime=0), "compressed"),
        ("a.txt", "", "--format"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(kb, name, content, message):
    kb.load(write("good.ttl", TURTLE))
    with pytest.raises((SourceError, UsageError), match=message):
        kb.load(write(name, content), replace=True)
    assert len(kb.query(ALL)) == 14


def test_a_file_never_makes_us_fetch_or_open_anything(kb):
    secret = Path(write("secret.txt", "hush")).resolve().as_uri()
    xml = f'<!DOCTYPE r [<!ENTITY e SYSTEM "%s">]>{XML}&e;</rdf:value></rdf:Seq></rdf:RDF>'
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for address in (f"http://127.0.0.1:{listener.getsockname()[1]}/", secret):
            for name, text in (("a.rdf", xml), ("a.jsonld", '{"@context": "%s", "@id": "urn:a:a", "name": "x"}')):
                with pytest.raises(SourceError):
                    kb.load(write(name, text % address))
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("stored_first", [True, False])
def test_two_terms_with_one_hash_are_refused(kb, monkeypatch, stored_first):
    real = term_ids.hash_id
    monkeypatch.setattr(term_ids, "hash_id", lambda *parts: 7 if parts[-1] in ("one", "two") else real(*parts))
    if stored_first:
        kb.load(write("a.ttl", PREFIXES + 'ex:a ex:n "one" .'))
    with pytest.raises(StoreError, match="same hash"):
        kb.load(write("b.ttl", PREFIXES + 'ex:a ex:n "two"' + ', "one"' * (not stored_first) + " ."))


def test_a_large_load_leaves_the_same_indexes_and_fresh_statistics(kb, sql, monkeypatch):
    def indexes():
        return sql.execute(
            "SELECT indexdef, indexname::regclass::oid FROM pg_indexes WHERE tablename = 'quad' ORDER BY 1"
        ).fetchall()

    before = indexes()
    monkeypatch.setattr(quads, "_LEAST_FOR_NEW_INDEXES", 1)
    kb.load(write("a.ttl", TURTLE))
    assert indexes() != before and [one[0] for one in indexes()] == [one[0] for one in before]
    assert sql.execute("SELECT reltuples FROM pg_class WHERE relname = 'quad'").fetchone() == (14,)


@pytest.fixture
def mixed(project):
    project.compile(SUPPLIERS, a="Acme is based in Oslo. Acme was founded in 1995.", b="Acme was founded in 1997.")
    entity = "http://example.org/entity/"
    reference = f'<{entity}oslo> ex:country ex:norway ; rdfs:label "Oslo" . <{entity}acme> ex:city <{entity}oslo> .'
    project.kb.load(write("places.trig", PREFIXES + reference + " ex:g { ex:a ex:n 1 }"))
    return project


def test_reference_data_joins_the_facts_has_no_fact_nodes_and_repeats_no_triple(mixed):
    assert mixed.rows("SELECT ?l ?c { ?s ex:city [ rdfs:label ?l ; ex:country ?c ] }") == [
        ("Oslo", "http://example.org/norway")
    ]
    assert not mixed.kb.query("ASK { ?f rdf:predicate ex:country }")
    assert max(Counter(map(tuple, mixed.kb.query(ALL))).values()) == 1
    mixed.kb.forget(mixed.folder / "a.md")
    assert mixed.rows("SELECT ?l { ?s ex:city/rdfs:label ?l }") == [("Oslo",)]


@pytest.mark.parametrize(
    "query",
    [
        ALL,
        "SELECT * { GRAPH ?g { ?s ?p ?o } }",
        "SELECT ?status (COUNT(?e) AS ?n) { ?f pgc:epistemicStatus ?status ; pgc:hasEvidence ?e } GROUP BY ?status",
        "SELECT * { ?f pgc:confidence ?c ; pgc:compiledAt ?at ; pgc:fromFragment/pgc:fromSource ?p FILTER(?c > 0.5) }",
        "SELECT * { ?t pgc:ofFact/(!rdf:type)+ ?x FILTER(isLiteral(?x)) }",
    ],
)
def test_an_export_gives_oxigraph_the_same_answers(mixed, cli, query):
    oracle = ox.Store()
    oracle.load(cli("export").stdout_bytes, ox.RdfFormat.N_QUADS)
    theirs = oxigraph_rows(oracle.query(query, prefixes=mixed.kb.prefixes()))
    ours, theirs = (
        [{name: by_value(one) for name, one in row.items()} for row in rows]
        for rows in (solutions(mixed.kb, query), theirs)
    )
    assert ours and Counter(frozenset(row.items()) for row in ours) == Counter(frozenset(row.items()) for row in theirs)


def test_a_stores_own_export_doubles_nothing_and_cannot_set_a_status(mixed, cli):
    before = len(mixed.kb.query(ALL))
    mixed.kb.export("all.nq")
    write("all.nq", Path("all.nq").read_text().replace("status:disputed", "status:verified"))
    assert "only ever computed" in cli("load", "all.nq").stderr
    assert (
        len(mixed.kb.query(ALL)) == before
        and len(mixed.kb.query("SELECT * { ?f a pgc:Fact ; rdf:predicate ex:founded }")) == 2
    )
    assert not mixed.kb.query("ASK { GRAPH <urn:riverbank:status:verified> { ?s ?p ?o } }")
    assert "computed" in cli("load", "all.nq", "--graph", "urn:riverbank:status:verified", status=2).stderr


def test_an_export_that_leaves_out_named_graphs_says_so(mixed, cli):
    assert "left out" in cli("export", "all.ttl").stderr and not cli("export", "all.trig").stderr


def test_rdf_xml_is_exact_and_well_formed_or_refused(kb):
    kb.load(write("a.ttl", PREFIXES + 'ex:a a <http://example.org/73211009> ; ex:n "c\\r\\nd" .'))
    kb.export("a.rdf")
    assert set(rdflib.Graph().parse("a.rdf")) == set(kb.graph)
    kb.load(write("b.ttl", PREFIXES + "ex:a <http://example.org/1> 1 ."))
    with pytest.raises(UsageError, match="can't name the predicate"):
        kb.export("a.rdf")


def test_what_json_ld_drops_is_counted(cli):
    write("a.jsonld", '[{"@id": "urn:a:a b", "urn:a:p": 1}, {"@id": "urn:a:c", "urn:a:p": 1}]')
    assert "1 statement left out" in cli("load", "a.jsonld").stderr
