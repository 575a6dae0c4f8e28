"""`coverage` says what people ask and the documents don't answer."""

import json
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pyshacl
import pytest
from fastapi.testclient import TestClient
from rdflib import Graph

import riverbank
from helpers import SUPPLIERS, as_admin
from riverbank.check.gaps import listing
from riverbank.web.app import make_app
from riverbank.web.settings import Settings

LEAVE, ZEBRAS = "How many days of annual leave do staff get?", "Where are zebras fed?"
DESKS = "How much does a standing desk weigh?"
PAGES = {
    "leave": "---\nowner: Ada\n---\n# Leave\n\nStaff get 25 days of annual leave.",
    "desks": "# Desks\n\nA standing desk is ordered from the office manager.",
}
ZOO = "# Zoo\n\nZebras are fed in the north paddock."
NODES = """SELECT ?question ?times ?level ?path ?old { ?map a pgc:CoverageMap ; pgc:question ?question ;
pgc:timesAsked ?times OPTIONAL { ?map pgc:coverageLevel ?level } OPTIONAL { ?map pgc:nearestSource/pgc:path ?path }
OPTIONAL { ?map pgc:outOfDate ?old } }"""


def listed(coverage):
    return [(one.question, one.times, one.level) for one in coverage.asked]


def nodes(kb, **options):
    return {str(row[0]): tuple(term and term.toPython() for term in row[1:]) for row in kb.query(NODES, **options)}


def test_questions_are_ranked_stored_and_judged_again_once_the_documents_change(project, kb):
    project.compile(SUPPLIERS, **PAGES)
    before = datetime.now(UTC)
    Path("asked.txt").write_text(
        "\n".join([LEAVE] * 3 + [DESKS, ZEBRAS, "where are zebras fed ???", "Who paints kites?"])
    )
    expected = [
        (ZEBRAS, 2, "uncovered"),
        ("Who paints kites?", 1, "uncovered"),
        (DESKS, 1, "partial"),
        (LEAVE, 3, "covered"),
    ]
    assert listed(kb.coverage("asked.txt")) == listed(kb.coverage("asked.txt")) == listed(kb.coverage()) == expected
    leave = kb.coverage().asked[-1]
    assert (leave.path, leave.line, leave.owner, leave.judge) == ("docs/leave.md", 6, "Ada", "words")
    assert nodes(kb)[LEAVE] == (3, "covered", "docs/leave.md", None)
    assert nodes(kb, as_of=before) == {}
    assert_conforms(kb)

    project.compile(zoo=ZOO)
    assert nodes(kb)[ZEBRAS] == (2, None, None, True)
    assert_conforms(kb)
    assert (ZEBRAS, 2, "covered") in listed(kb.health())
    assert (ZEBRAS, 2, "covered") in listed(kb.coverage())
    assert nodes(kb)[ZEBRAS] == (2, "covered", "docs/zoo.md", None)

    kb.forget("docs/zoo.md")
    assert nodes(kb)[ZEBRAS] == (2, None, None, True)
    assert "zoo" not in repr(kb.coverage())


def assert_conforms(kb):
    graph = Graph()
    graph += kb.graph
    shapes = Graph().parse(Path(riverbank.__file__).parents[1] / "ontology/pgc-shapes.ttl")
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report


def test_a_level_is_not_stored_if_a_compile_ran_while_it_was_judged(project, kb, monkeypatch):
    project.compile(SUPPLIERS, **PAGES)
    judge = listing.judge_question
    monkeypatch.setattr(listing, "judge_question", lambda *given: (project.compile(zoo=ZOO), judge(*given))[1])
    assert listed(kb.coverage([ZEBRAS])) == [(ZEBRAS, 1, "uncovered")]
    assert nodes(kb) == {ZEBRAS: (1, None, None, True)}


def test_a_log_counts_each_line_once_as_it_grows_and_is_rotated(project, kb, cli, monkeypatch):
    project.compile(SUPPLIERS, **PAGES)
    assert "--questions FILE" in cli("coverage").stdout
    cli("context", ZEBRAS, "--log", "log.jsonl")
    monkeypatch.setenv("RIVERBANK_LOG", "log.jsonl")
    kb.check("Staff get 25 days of annual leave.")
    assert listed(kb.coverage("log.jsonl")) == [(ZEBRAS, 1, "uncovered")]
    kb.ask(ZEBRAS)
    TestClient(make_app(kb, Settings()), base_url="http://localhost").get("/api/context", params={"question": ZEBRAS})
    Path("log.jsonl").rename("log.1")
    Path("log.jsonl").write_text(json.dumps({"at": "2020-01-01T00:00:00Z", "question": ZEBRAS}) + '\n{"at": "20')
    shown = cli("coverage", "--questions", "log.1", "--questions", "log.jsonl").stdout
    assert f"{ZEBRAS}  (asked 4 times)" in shown and "judged by the words judge" in shown


def test_secrets_are_never_stored_and_a_dropped_question_leaves_nothing(project, kb, cli, sql):
    project.compile(SUPPLIERS, **PAGES)
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    kb.coverage([f"Why is {token} refused?", ZEBRAS, ZEBRAS.lower(), LEAVE])

    def stored():
        return repr(sql.execute("SELECT wording FROM asking UNION ALL SELECT lexical FROM term").fetchall()).lower()

    assert "refused" in stored() and token.lower() not in stored()
    assert "not stored" in cli("coverage", "--drop", "Who?", status=2).stderr
    assert "2 wordings" in cli("coverage", "--drop", ZEBRAS).stderr
    assert "zebras" not in stored() and nodes(kb)[LEAVE][1] == "covered"
    cli("coverage", "--drop-all")
    assert nodes(kb) == {}


def test_a_reader_sees_no_stored_question_and_gets_levels_of_their_own(project, kb):
    rules = f"sources: [{{match: zoo.md, readers: [keepers]}}]\ncompetency_questions: ['{ZEBRAS}']\n"
    project.compile(SUPPLIERS + rules, zoo=ZOO, **PAGES)
    assert listed(kb.coverage(["Who is fired in May?", ZEBRAS])) == [
        ("Who is fired in May?", 1, "uncovered"),
        (ZEBRAS, 1, "covered"),
    ]
    staff, stored = kb.as_reader(), nodes(kb)
    assert listed(staff.coverage([LEAVE])) == [(ZEBRAS, 0, "uncovered"), (LEAVE, 1, "covered")]
    assert listed(staff.health()) == [(ZEBRAS, 0, "uncovered")]
    assert listed(kb.as_reader("keepers").coverage()) == [(ZEBRAS, 0, "covered")]
    assert nodes(staff) == {} and nodes(kb) == stored
    with pytest.raises(riverbank.OwnerOnlyError):
        staff.drop_questions()


def test_a_role_that_may_only_read_gets_the_listing_and_stores_nothing(project, kb, url):
    project.compile(SUPPLIERS, **PAGES)
    kb.coverage([ZEBRAS])
    with psycopg.connect(as_admin(url)) as admin:
        role = f"asker_{admin.info.dbname}"
        admin.execute(
            f"CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA riverbank TO {role}; "
            f"GRANT SELECT ON ALL TABLES IN SCHEMA riverbank TO {role}"
        )
    with riverbank.connect(url.replace("ordinary@", f"{role}@")) as limited:
        assert listed(limited.coverage([LEAVE])) == [(ZEBRAS, 1, "uncovered"), (LEAVE, 1, "covered")]
    assert nodes(kb).keys() == {ZEBRAS}


def test_an_answer_that_a_boundary_withholds_is_neither_confirmed_nor_placed(project, kb):
    boundary = "boundaries: [{id: zoo, source: zoo.md, refuse: true}]\n"
    project.compile(SUPPLIERS + boundary, zoo=ZOO, **PAGES)
    asked = kb.coverage([ZEBRAS, "Are zebras fed in the north paddock?"]).asked
    assert [(one.level, one.path) for one in asked] == [("partial", None)] * 2
    project.write("riverbank.yaml", SUPPLIERS)
    kb.compile("docs", lift="zoo")
    assert (ZEBRAS, 1, "covered") in listed(kb.coverage())


def test_lint_warns_only_of_the_plain_questions_that_are_uncovered(project, kb):
    questions = f"competency_questions:\n  - {LEAVE}\n  - {DESKS}\n  - {{id: zoo, description: '{ZEBRAS}'}}\n"
    project.compile(questions + SUPPLIERS, **PAGES)
    assert [(one.severity, one.line) for one in kb.lint() if one.rule == "question"] == [("warning", 4)]
    assert [(one.answered, one.level) for one in kb.coverage().questions] == [
        (True, "covered"),
        (True, "partial"),
        (False, "uncovered"),
    ]
    Path("docs/leave.md").unlink()
    (added,) = (one for one in kb.lint("docs", dry_run=True) if one.rule == "question")
    assert LEAVE in added.message
    with pytest.raises(riverbank.ProfileError, match=r":1: .*needs `sparql`, or its words"):
        project.compile("competency_questions: [{id: q}]\n" + SUPPLIERS)


def test_the_health_page_lists_questions_as_text_and_only_the_concepts_that_are_wanted(project, kb, cli):
    own = "predicates: [{iri: 'urn:x:mascot'}, {iri: gen:birthPlace, phrases: [born]}]\n"
    own += "competency_questions: [{id: q, sparql: 'ASK { ?s gen:spouse ?o }'}]"
    project.compile(f"name: own\nextends: general\n{own}", **PAGES)
    kb.coverage(["Is <b>zinc</b> sold?"])
    assert {one.concept for one in kb.coverage().concepts if one.level == "uncovered"} == {
        "urn:x:mascot",
        "urn:riverbank:general:birthPlace",
        "urn:riverbank:general:spouse",
    }
    assert "gen:burialPlace" in cli("coverage", "--unused").stdout
    client = TestClient(make_app(kb, Settings()), base_url="http://localhost")
    page = client.get("/").text
    assert "Is &lt;b&gt;zinc&lt;/b&gt; sold?" in page and "burial" not in page
    assert "burial" in client.get("/?unused=true").text
