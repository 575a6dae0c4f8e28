"""A source keeps the profile and the extractors that it was given."""

from contextlib import chdir
from pathlib import Path

from helpers import SUPPLIERS, Repo

RUNBOOK = "# {}\n\n## Impact\n\nWrites fail.\n\n## Mitigation\n\n1. Delete old logs.\n2. Restart the service.\n"


def profiles(kb):
    rows = kb.query("SELECT ?path ?name { [] pgc:fromFragment/pgc:fromSource/pgc:path ?path ; pgc:byProfile ?name }")
    return {str(path): str(name) for path, name in rows}


def test_a_given_profile_lasts_through_plain_compiles_new_files_and_renames(kb):
    Repo(".").write({"all/runbooks/disk.md": RUNBOOK.format("DiskFull"), "all/acme.md": "Acme was founded in 1995."})
    kb.compile("all/runbooks", profile="procedural")
    before = kb.facts()
    assert (kb.compile("all/runbooks").sources_changed, kb.estimate("all/runbooks").sources_changed) == (0, 0)
    assert kb.facts() == before != []
    Repo(".").write({"all/runbooks/db/slow.md": RUNBOOK.format("SlowQueries")})
    kb.compile("all")
    Path("all/runbooks").rename("all/alerts")
    kb.compile("all")
    expected = {"all/alerts/disk.md": "procedural", "all/alerts/db/slow.md": "procedural", "all/acme.md": "general"}
    assert (profiles(kb), kb.facts(status="deprecated")) == (expected, [])


def test_a_new_profile_file_takes_over_but_one_that_was_overridden_does_not(project):
    project.compile("procedural", a=RUNBOOK.format("DiskFull"))
    assert project.compile(SUPPLIERS).profiles == ["suppliers"]
    project.compile("procedural")
    report = project.compile()
    assert (report.profiles, report.sources_changed) == (["procedural"], 0)
    assert "given in place of docs/riverbank.yaml" in report.warnings[0]
    project.compile("docs/riverbank.yaml")
    assert project.compile(SUPPLIERS.replace("suppliers", "vendors")).profiles == ["vendors"]


def test_a_profile_is_found_and_read_again_from_below_its_folder(project, kb):
    project.write("sub/a.md", "Acme was founded in 1995.")
    project.compile(SUPPLIERS)
    project.write("riverbank.yaml", SUPPLIERS.replace("[based in]", "[based in, seated in]"))
    project.write("new/b.md", "Acme is seated in Oslo.")
    for folder in ("docs/sub", "docs/new"):
        with chdir(folder):
            assert kb.compile(".").profiles == ["suppliers"]
    assert project.statuses("city") == {"Oslo": "extracted"}


def test_in_a_repository_a_first_compile_finds_the_profile_at_the_top(kb):
    Repo.started("repo", {"riverbank.yaml": SUPPLIERS, "docs/a.md": "Acme was founded in 1995."})
    with chdir("repo/docs"):
        assert kb.compile(".").profiles == ["suppliers"]


def test_a_given_extractor_lasts_until_another_is_given(project, kb):
    project.write("riverbank.yaml", SUPPLIERS)
    project.write("a.md", "Acme was founded in 1995.")
    assert kb.compile("docs", extractor="llm", defer=True).requests.extract == 1
    assert kb.compile("docs", defer=True).requests.extract == 1
    assert kb.compile("docs", extractor="rules").requests.extract == 0


def test_a_given_encoding_lasts_and_holds_for_new_files(project, kb):
    project.write("a.md", "Acme is based in Łódź.".encode("cp1250"))
    kb.compile("docs", encoding="cp1250")
    project.write("b.md", "Globex is based in Plzeň.".encode("cp1250"))
    assert project.compile().warnings == []
    assert [own.text for own in kb.statements()] == ["Acme is based in Łódź.", "Globex is based in Plzeň."]
