import pytest
from click.testing import CliRunner

from helpers import PREFIXES, SUPPLIERS
from riverbank import ProfileError
from riverbank.cli.commands import lint
from riverbank.cli.main import riverbank as command
from riverbank.read.lint import RULES

KEYS = """shapes: [shapes.ttl]
sources: [{match: old.md, stale_after: 1 year}]
competency_questions:
  - {id: audits, sparql: "SELECT * { ?s ex:auditor ?a }"}
"""
SHAPES = """[] a sh:NodeShape ; sh:targetClass ex:Company ; sh:property
    [sh:path ex:city ; sh:minCount 1 ; sh:message "A company has a city."] ,
    [sh:path ex:founded ; sh:pattern "^19" ; sh:severity sh:Info ; sh:message "It is new."] ."""


@pytest.fixture
def docs(project):
    project.write("shapes.ttl", PREFIXES + SHAPES)
    project.write("riverbank.yaml", SUPPLIERS + KEYS)
    project.write("a b.md", "# Acme\n\nAcme is based in Oslo.\n\nAcme was founded in 2005.")
    project.write("old.md", "---\ndate: 2001-01-01\n---\nAcme must be based in Bergen.")
    return project


def test_each_kind_of_finding_comes_with_its_file_and_line(docs, cli):
    docs.write("c.md", "Hooli was founded in 1980.\n\nHooli was founded in 1981.")
    docs.write("d.md", b"\xff\x00\x01\x02" * 50)
    findings = cli("lint", "docs", "--json", status=1).json()["findings"]
    assert [(one["path"], one["line"], one["rule"], one["severity"]) for one in findings] == [
        ("docs/a b.md", 1, "absence", "warning"),
        ("docs/a b.md", 3, "departure", "warning"),
        ("docs/a b.md", 5, "shape", "note"),
        ("docs/c.md", 1, "absence", "warning"),
        ("docs/c.md", 1, "conflict", "error"),
        ("docs/c.md", 1, "shape", "error"),
        ("docs/c.md", 3, "conflict", "error"),
        ("docs/d.md", 1, "unread", "error"),
        ("docs/old.md", 1, "stale", "warning"),
        ("docs/riverbank.yaml", 14, "question", "warning"),
    ]
    assert {one["rule"] for one in findings} == set(RULES) - {
        "inferred-page",
        "contradiction",
        "rejected",
        "secret",
        "boundary",
        "readers",
        "uncompared",
        "overruled",
    }
    assert set(RULES) == set(lint._RULES)
    assert "docs/c.md:1: error: Hooli, ex:city: A company has a city. [shape]" in cli("lint", status=1).stdout


@pytest.mark.parametrize(
    ("fail_on", "status"),
    [("error", 0), ("warning", 1), ("note", 1), ("never", 0), ("conflicts", 0), ("conflict,stale", 1), ("nonsense", 2)],
)
def test_fail_on_takes_a_severity_or_kinds_of_finding(docs, cli, fail_on, status):
    assert cli("lint", "docs", "--fail-on", fail_on, status=status).output


def test_sarif_has_a_rule_and_a_place_for_each_result(docs, cli):
    (run,) = cli("lint", "docs", "--format", "sarif").json()["runs"]
    assert {one["ruleId"] for one in run["results"]} <= {one["id"] for one in run["tool"]["driver"]["rules"]}
    place = run["results"][1]["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": "docs/a%20b.md"}, "region": {"startLine": 3}}


@pytest.mark.parametrize(
    ("shapes", "words"),
    [
        ("[] a", "not valid Turtle"),
        ('[] sh:sparql [ sh:select "SELECT $this FROM <urn:other> { }" ] .', "read this store only"),
        ('[] sh:targetClass ex:Company ; sh:property [ sh:path ex:city ; sh:minCount "many" ] .', "can't be applied"),
    ],
)
def test_bad_shapes_get_a_message_that_names_the_profile(docs, shapes, words):
    docs.write("shapes.ttl", PREFIXES + shapes)
    with pytest.raises(ProfileError, match=f"riverbank.yaml.*{words}"):
        docs.kb.lint("docs")


def test_lint_keeps_the_profile_that_a_folder_was_compiled_with_for_new_files_too(project):
    project.compile("policy", a="Staff must lock their screens.")
    project.write("more/b.md", "Staff must not lock their screens.")
    assert {one.rule for one in project.kb.lint(project.folder)} >= {"conflict"}
    assert project.kb.status().profiles == {"policy": 2}
    assert not project.texts("deprecated")


def test_lint_reads_a_given_profile_again_and_keeps_it_when_its_file_has_gone(project, tmp_path):
    (file := tmp_path / "own.yaml").write_text(SUPPLIERS)
    project.compile(str(file), a="Acme was founded in 1995. Acme was set up in 1997.")
    file.write_text(SUPPLIERS.replace("established in", "set up in"))
    assert "conflict" in {one.rule for one in project.kb.lint(project.folder)}
    file.unlink()
    assert "conflict" in {one.rule for one in project.kb.lint(project.folder)}
    assert project.kb.status().profiles == {"suppliers": 1}


def test_lint_keeps_the_extractors_that_were_given(project, model, sql):
    project.write("riverbank.yaml", SUPPLIERS)
    project.write("a.md", "Acme was founded in 1995.")
    project.kb.compile(project.folder, extractor=["llm", "rules"])
    project.write("a.md", "Acme was founded in 1996.")
    project.kb.lint(project.folder)
    used = sql.execute("SELECT lexical FROM source s JOIN term t ON t.id = s.extractors").fetchall()
    assert used == [("llm, rules",)]


def test_a_change_of_profile_is_logged_as_that(project):
    project.compile("policy", a="Staff must lock their screens.")
    fact = project.fact("lock")
    project.compile("general")
    assert [one.cause for one in project.kb.diff().removed] == ["profile changed"]
    project.compile("policy")
    assert [one.cause for one in project.kb.explain(fact.id).history][2:4] == ["profile changed"] * 2


def test_lint_does_not_pass_with_nothing_to_lint(project, cli, url):
    assert "Nothing to lint" in cli("lint", status=2).stderr
    assert "nothing to compile" in cli("lint", "docs", "--dry-run", status=2).stderr
    project.compile(a="Acme was founded in 1995.")
    for arguments, environment in ((["--db", ""], {}), ([], {"RIVERBANK_DB": ""})):
        for words in (["lint"], ["lint", "docs", "--dry-run"], ["compile", "docs"]):
            result = CliRunner().invoke(command, [*arguments, *words], env=environment)
            assert (result.exit_code, "is empty" in result.stderr) == (2, True)
    assert "There is no store" in CliRunner().invoke(command, ["lint"]).stderr
    project.kb.forget("docs")
    assert "nothing to lint" in cli("lint", "docs", "--dry-run", status=2).stderr
