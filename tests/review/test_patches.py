"""The whole job on a real repository: compile, decide, `fixes --patch | git apply`, and compile again."""

import asyncio
import subprocess
import zipfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from mcp import Client

from helpers import Repo
from riverbank.web.app import make_app
from riverbank.web.mcp_server import make_server
from riverbank.web.settings import Settings
from scripted_judge import as_script

RULE = "Expense claims must be submitted within {} of the purchase."
PAGES = {
    "docs/policy.md": f"---\nowner: Finance\n---\n# Expenses\n\n{RULE.format('30 days')}\n",
    "docs/faq.md": "---\nowner: '@people @hr'\n---\n# Expenses\n\n" + RULE.format("**two\nweeks**") + "\n",
    "it/tips.rst": f"Expenses\n========\n\n- {RULE.format('*14* days')}\n",
}


def page(value):
    return f"# Expenses\n\n{RULE.format(value)}\n"


@pytest.fixture
def repo(monkeypatch):
    made = Repo.started("handbook", PAGES)
    monkeypatch.chdir(made.folder)
    return made


def statement(kb, words):
    return next(own.id for own in kb.statements() if words in own.text)


def decide(kb, *paths, **options):
    kb.compile(*paths, **options)
    kb.accept(statement(kb, "30 days"))


def apply(diff):
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)


def assert_nothing_is_open(cli):
    assert cli("explain-conflict", "--json").json()["conflicts"] == []
    assert cli("fixes").stdout == "No fix is open.\n"
    assert cli("lint", "--json").json()["findings"] == []
    assert cli("review", "list").stdout == "Nothing awaits a verdict.\n"


def test_a_chosen_position_is_patched_into_the_other_pages_and_nothing_is_left_open(repo, cli, kb):
    cli("compile", ".")
    assert "Still to decide: 1 conflict" in cli("fixes").stdout
    assert "`riverbank fixes`" in cli("explain-conflict").stdout
    said = cli("review", "accept", statement(kb, "30 days"), "--by", "Bo", "--note", "It is the policy.").stdout
    assert "That makes 2 fixes" in said
    listed = " ".join(cli("fixes").stdout.split())
    assert "@people @hr (1) docs/faq.md:6 “two weeks” → “30 days”" in listed
    assert "Decided by Bo" in listed and "in favour of docs/policy.md:6: It is the policy." in listed
    assert [fix["path"] for fix in cli("fixes", "--owner", "@hr", "--json").json()["fixes"]] == ["docs/faq.md"]
    assert "@hr; @people; Ada" in cli("fixes", "--owner", "nobody").stdout
    assert f"It should read: {RULE.format('30 days')}" in cli("lint").stdout
    assert "2 open" in cli("compile", ".").stdout

    patch = cli("fixes", "--patch")
    assert (patch.stderr, repo.git("status", "--short")) == ("The patch mends 2 fixes in 2 files.\n", "")
    apply(patch.stdout_bytes)
    assert Path("docs/faq.md").read_text() == PAGES["docs/faq.md"].replace("two\nweeks", "30\ndays")
    assert Path("it/tips.rst").read_text() == PAGES["it/tips.rst"].replace("14", "30")
    again = cli("fixes", "--patch")
    assert again.stdout == "" and "has changed since" in again.stderr and "The patch is empty" in again.stderr
    assert "2 closed, none open" in cli("compile", ".").stdout
    assert "two weeks → 30 days (closes a fix)" in cli("diff").stdout
    assert_nothing_is_open(cli)


def test_a_written_position_is_patched_into_every_page(repo, cli, kb):
    cli("compile", ".")
    assert "That makes 3 fixes" in cli("review", "correct", statement(kb, "two"), RULE.format("45 days")).stdout
    apply(cli("fixes", "--patch").stdout_bytes)
    cli("compile", ".")
    assert {own.text for own in kb.statements()} == {RULE.format("45 days")}
    assert_nothing_is_open(cli)


def test_a_conflict_that_a_model_found_is_patched_too(repo, cli, kb, model):
    model.script = as_script()
    repo.commit({"new/a.md": "Hand in your CLAIM within 30 days.", "new/b.md": "You have 14 days to send a CLAIM."})
    cli("compile", "new", "--judge", "llm")
    cli("review", "accept", statement(kb, "30 days"))
    apply(cli("fixes", "--patch").stdout_bytes)
    assert Path("new/b.md").read_text() == "You have 30 days to send a CLAIM."
    cli("compile", "new")
    assert_nothing_is_open(cli)


def test_a_patch_is_for_the_clone_that_it_is_made_in_and_warns_in_a_subfolder(repo, cli, kb, monkeypatch):
    decide(kb, ".")
    clone = repo.clone("../clone")
    repo.write({"docs/faq.md": "Gone."})
    monkeypatch.chdir(clone.folder / "docs")
    patch = cli("fixes", "--patch")
    assert "passes over 1 file outside this folder" in patch.stderr
    apply(patch.stdout_bytes)
    assert clone.git("diff", "--name-only") == "docs/faq.md"


def test_several_repositories_are_patched_from_above_them_or_one_at_a_time(kb, monkeypatch):
    Repo.started("one", {"a.md": page("30 days"), "b.md": page("14 days")})
    Repo.started("two", {"c.md": page("7 days")})
    decide(kb, "one", "two")
    with monkeypatch.context() as inside:
        inside.chdir("one")
        patch = kb.patch()
        assert patch.files == ["b.md"] and patch.skipped[0].reason.endswith("/two")
    apply(kb.patch().diff)
    assert Path("one/b.md").read_text() == Path("two/c.md").read_text() == page("30 days")


@pytest.mark.parametrize("attributes", ["", "* text eol=crlf\nwide.md working-tree-encoding=UTF-16\n"])
def test_odd_names_encodings_and_line_endings_are_kept(kb, monkeypatch, attributes):
    codecs = {'a "b" c.md': "utf-8", "blå\\bær.md": "utf-8-sig", "wide.md": "utf-16", "old.md": "cp850"}

    def written(value, codec):
        return f"{page(value)}\nThe café has {codec} cups.".replace("\n", "\r\n").encode(codec)

    repo = Repo.started("odd", {".gitattributes": attributes, "policy.md": page("30 days")})
    monkeypatch.chdir(repo.folder)
    for name, codec in codecs.items():
        Path(name).write_bytes(written("14 days", codec))
    repo.commit({})
    decide(kb, ".", encoding="cp850")
    apply(kb.patch().diff)
    assert [Path(name).read_bytes() for name in codecs] == [written("30 days", codec) for codec in codecs.values()]


def test_fixes_in_one_line_and_in_a_table_work_together(kb, project):
    text = (
        "# Limits\n\nLogs are kept for {} days. Laptops must lock after {} minutes.\n\n|Plan|Seats|\n|-|-|\n|Free|{}|\n"
    )
    project.compile(right=text.format(300, 5, 10).replace("Limits", "Other"), wrong=text.format(7, 15, 3))
    for wrong, right in zip(kb.statements("docs/wrong.md"), kb.statements("docs/right.md"), strict=True):
        kb.correct(wrong.id, right.text)
    apply(kb.patch().diff)
    assert Path("docs/wrong.md").read_text() == text.format(300, 5, 10)


def test_what_a_diff_can_not_mend_is_skipped_with_its_place_its_words_and_the_cause(kb, project, cli):
    project.write("saved.html", f"<h1>Expenses</h1><p>{RULE.format('5 days')}</p>")
    project.write("latin.md", f"{page('5 days')}\nAsk at the café.".encode("cp1252"))
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("zipped.md", page("5 days"))
    project.compile(gone=page("5 days"), mended=page("5 days"), other="Dogs are welcome.")
    kb.compile("export.zip")
    Path("docs/gone.md").unlink()
    kb.correct(statement(kb, "5 days"), RULE.format("⅕ days"))
    kb.reject(statement(kb, "Dogs"))
    patch = kb.patch()
    causes = ["no file", "cp1252, has no “⅕”", "no right words", "conversion", "in the archive"]
    assert [cause for own in patch.skipped for cause in causes if cause in own.reason] == causes
    assert patch.files == ["docs/mended.md"]
    assert "diff can't change it. Change “5” to “⅕” in" in cli("fixes", "--patch").stderr
    assert cli("fixes", "--patch", "--json").json()["diff"] == patch.diff.decode()


def test_a_reader_gets_a_patch_of_only_what_they_may_read(kb, project):
    project.compile(policy=page("30 days"), faq=page("14 days"), pay=f"---\nreaders: [hr]\n---\n{page('7 days')}")
    kb.accept(statement(kb, "30 days"))
    assert kb.as_reader("hr").patch().files == ["docs/faq.md", "docs/pay.md"]
    patch = kb.as_reader().patch()
    assert patch.files == ["docs/faq.md"] and "pay" not in repr(patch)


def test_fixes_are_served_and_an_agent_and_lint_get_no_secret(kb, project):
    table = "---\nowner: IT\n---\n# Logins\n\n| System | Password |\n|-|-|\n| Wiki | {} |\n"
    project.compile(logins=table.format("Xk29fLq81z"))
    kb.correct(statement(kb, "Wiki"), "Wiki | Zr77pWm40q")
    served = TestClient(make_app(kb, Settings()), "http://127.0.0.1").get
    assert [fix["right"] for fix in served("/api/fixes?owner=it").json()["fixes"]] == ["Zr77pWm40q"]
    assert served("/api/fixes?owner=hr").json() == {"fixes": [], "owners": ["IT"]}

    async def listed():
        async with Client(make_server(kb)) as client:
            return await client.call_tool("fixes", {})

    (fix,) = asyncio.run(listed()).structured_content["fixes"]
    assert (fix["path"], fix["new"]) == ("docs/logins.md", "Wiki | [masked]")
    assert not any(secret in repr((fix, kb.lint())) for secret in ("Xk29", "Zr77"))
