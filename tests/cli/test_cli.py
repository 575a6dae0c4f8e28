import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT, SUPPLIERS


@pytest.fixture
def docs(project):
    project.write("riverbank.yaml", SUPPLIERS)
    project.write("a.md", "Acme was founded in 1995.")
    project.write("b.md", "Acme was founded in 1997.")
    return project


def test_a_conflict_is_found_explained_and_resolved(docs, cli):
    report = cli("compile", "docs", "--json").json()
    assert (report["sources"], report["facts"]["disputed"], report["failures"]) == (2, 2, [])
    assert "docs/b.md:1  “Acme was founded in 1997.”" in cli("explain-conflict", "Acme").stdout
    (conflict,) = cli("explain-conflict", "--json").json()["conflicts"]
    claim = conflict["claims"][0]
    assert claim["evidence"][0].items() >= {"path": "docs/a.md", "line": 1, "start": 0, "end": 25}.items()
    assert "verified" in cli("review", "accept", claim["id"], "--by", "ada", "--note", "Checked.").stdout
    assert "accepted by ada: Checked." in cli("explain", claim["id"]).stdout
    assert cli("query", "SELECT ?o { ?s ex:founded ?o }", "--format", "csv").stdout.split() == ["o", "1995"]
    assert cli("context", "When was Acme founded?", "--json").json()["epistemic_state"] == "KNOWN"
    assert cli("status", "--json").json()["facts"]["verified"] == 1


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["compile", "docs"], "No auditor (1)"),
        (["absences", "auditor"], "not stated"),
        (["facts", "--status", "disputed"], "docs/a.md:1"),
        (["status"], "2 (2 suppliers)"),
        (["query", "ASK { ?s a ex:Company }"], "true"),
        (["query", "SELECT ?c { [] a ?c }"], "ex:Company"),
        (["query", "DESCRIBE <http://example.org/entity/acme>"], 'rdfs:label "Acme"'),
        (["db", "status"], "is running"),
        (["review", "list"], "disputed"),
        (["coverage"], "ex:auditor"),
        (["coverage", "--missed"], "0 sentences"),
        (["diff"], "Acme — founded: 1997"),
        (["assumptions", "list"], "No assumptions"),
        (["entities", "suggest"], "No likely duplicates"),
    ],
)
def test_each_report_reads_as_text_and_as_json(docs, cli, command, words):
    docs.compile()
    assert words in cli(*command).stdout
    assert cli(*command, "--json").json()


def test_people_overrule_the_sources_from_the_command_line(project, cli):
    texts = {"a": "Ax is part of Bx.", "b": "Bx is part of Cx.", "c": "Cxx is owned by Dx."}
    project.infer("ex:partOf a owl:TransitiveProperty .", **texts)
    inferred = project.fact("Ax — part of: Cx").id
    assert (
        "  by ex:partOf rdf:type owl:TransitiveProperty\n  ← Ax — part of: Bx  extracted  docs/a.md:1"
        in cli("explain", inferred).stdout
    )
    assert "Objection by ada: No." in cli("argue", inferred, "--objection", "No.", "--by", "ada").stdout
    assert "Cx, Cxx" in cli("entities", "merge", "Cx", "Cxx").stdout
    assert len(cli("entities", "split", "Cx", "Cxx", "--json").json()["entities"]) == 2
    assert "Cx, Cxx" in cli("entities", "undo", "Cx").stdout
    assert "active" in cli("assumptions", "add", "It is current.", "--id", "now", "--scope", "a.md").stdout
    assert len(cli("assumptions", "invalidate", "now", "--json").json()["affected"]) == 2
    assert "`now` is active" in cli("assumptions", "restore", "now").stdout
    assert "Erased docs/a.md" in cli("forget", "docs/a.md").stdout
    assert "1 forgotten file" in cli("compile", "docs").stdout


def test_a_query_comes_from_a_file_or_standard_input(cli):
    Path("q.rq").write_text("ASK {}", encoding="utf-16")
    assert cli("query", "-f", "q.rq").stdout == cli("query", "-f", "-", input="ASK {}").stdout == "true\n"


def test_an_unreadable_file_exits_with_1(docs, cli):
    docs.write("c.md", b"\xff\x00\x01\x02" * 50)
    result = cli("compile", "docs", status=1)
    assert "docs/c.md" in result.stderr
    assert "Compiled 2 sources" in result.stdout


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["compile", "nowhere"], "nowhere: No such file"),
        (["compile", "docs/riverbank.yaml"], "reads only descriptions of APIs"),
        (["compile", "docs", "--profile", "procedral"], "Did you mean `procedural`"),
        (["compile", "docs", "--extractor", "magic"], "no extractor `magic`"),
        (["query", "SELEKT"], "line 1, column 1"),
        (["query", "-f", "nowhere.rq"], "nowhere.rq: No such file"),
        (["query", "SELECT * {}", "--format", "turtle"], "--format json"),
        (["explain", "0123456789"], "Nothing in the store"),
        (["facts", "--status", "true"], "no status `true`"),
        (["db", "stop"], "not a private server"),
        (["status", "--db", "mysql://me:secret@nowhere/db"], "postgresql:// URL or a folder"),
        (["status", "--db", "postgresql://me:secret@[broken"], "not a valid URL"),
        (["status", "--db", "docs/a.md"], "Can't keep a store"),
    ],
)
def test_bad_input_gets_one_line_and_exits_with_2(docs, cli, command, words):
    result = cli(*command, status=2)
    (line,) = result.stderr.splitlines()
    assert words in line
    assert "secret" not in line
    assert result.stdout == ""


def test_a_server_that_is_down_is_named_without_the_password(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"postgresql://me:secret@127.0.0.1:{unused.getsockname()[1]}/db"
        message = cli("status", "--db", url, status=2).stderr
    assert "Can't connect to postgresql://me:***@127.0.0.1" in message
    assert "secret" not in message


def test_a_document_cannot_control_the_terminal(docs, cli):
    docs.compile(b="Acme was founded in 1997 \x1b[2J\x9b0m [bold]too[/bold] \u202e.")
    output = cli("explain-conflict", color=True).stdout
    assert "\\u001b[2J\\u009b0m [bold]too[/bold] \\u202e" in output


@pytest.mark.slow
def test_the_demo_shows_a_conflict_an_absence_a_query_a_context_and_a_verdict(tmp_path):
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns(".riverbank"))
    environment = {**os.environ, "LC_ALL": "C", "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    output = subprocess.check_output([examples / "demo.sh"], env=environment, encoding="utf-8")
    for words in ("Conflict: Acme Corporation", "No mitigation (1)", "Rotterdam  1987-03-03", "state: UNCERTAIN"):
        assert words in output
    assert "recorded from a large model" in output and "Conflict: On which days may staff work from home?" in output
    assert "KNOWN · confidence" in output.partition("riverbank review accept")[2].partition("# A reviewer")[2]


def test_only_a_known_answer_shows_a_confidence(project, cli):
    project.compile(a="Acme was founded in 1995. Globex was founded in 1980.", b="Acme was founded in 1997.")
    states = [cli("ask", f"When was {firm} founded?").stdout.split(" · ")[:2] for firm in ("Globex", "Acme")]
    assert states == [["KNOWN", "confidence 0.90"], ["UNCERTAIN", "with no model"]]
