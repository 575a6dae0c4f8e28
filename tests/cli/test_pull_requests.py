"""`lint --dry-run` says what a branch would add to a shared store, and adds nothing."""

import shlex
from contextlib import chdir
from datetime import UTC, datetime

import pytest
import yaml

from helpers import ROOT, SUPPLIERS, Repo

PASSWORDS = "# Passwords\n\nPasswords must be at least 12 characters long.\n"


@pytest.fixture
def main(cli):
    pages = {
        "docs/security/passwords.md": PASSWORDS,
        "docs/acme.md": "Acme was founded in 1995.\n",
        "docs/old.md": "Acme was founded in 1997.\n",
        "docs/riverbank.yaml": SUPPLIERS,
    }
    made = Repo.started("main", pages)
    cli("compile", "main/docs")
    return made


def everything(sql):
    tables = sql.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'riverbank'").fetchall()
    return {name: sorted(map(str, sql.execute(f"TABLE {name}"))) for (name,) in tables if name != "extraction"}


def test_a_branch_is_linted_fixed_and_merged_and_the_past_stays_known(main, cli, kb, sql):
    branch, before = main.clone("ci"), everything(sql)
    branch.git("switch", "-c", "onboarding")
    branch.commit({"docs/onboarding.md": "# Onboarding\n\nWelcome.\n\nPasswords must be at least 6 characters long.\n"})
    with chdir("ci"):
        (finding,) = cli("lint", "docs", "--dry-run", "--fail-on", "warning", "--json", status=1).json()["findings"]
        assert (finding["path"], finding["line"], finding["rule"]) == ("docs/onboarding.md", 5, "contradiction")
        assert "says “at least 6 characters”; docs/security/passwords.md:3 says “at least 12" in finding["message"]
        assert "1 new finding" in cli("lint", "docs", "--dry-run", "--format", "markdown").stdout
        annotation = cli("lint", "docs", "--dry-run", "--format", "github").stdout
        assert annotation.startswith(
            "::warning file=docs/onboarding.md,line=5,title=riverbank contradiction::This edit"
        )
        branch.commit(
            {
                "docs/onboarding.md": "# Onboarding\n\nWelcome.\n",
                "docs/security/passwords.md": PASSWORDS.replace("12", "6"),
            }
        )
        assert "No new findings" in cli("lint", "docs", "--dry-run", "--fail-on", "note").stderr
    assert everything(sql) == before

    then, first = datetime.now(UTC), main.git("rev-parse", "HEAD")
    main.git("pull", "../ci", "onboarding")
    cli("compile", "main/docs")
    assert [one.text for one in kb.statements("main/docs/security")] == [
        "Passwords must be at least 6 characters long."
    ]
    (old,) = kb.statements("main/docs/security", as_of=then)
    assert (old.status, "12 characters" in old.text) == ("normative", True)
    assert [(one.line, one.commit) for one in kb.explain(old.id).former_evidence] == [(3, first)]


def test_a_finding_that_only_moves_is_not_new_and_verdicts_count(main, kb):
    branch = main.clone("ci")
    branch.commit({"docs/acme.md": None, "docs/firms/acme.md": "Our firms.\n\nAcme was founded in 1995.\n"})
    assert kb.lint()
    assert kb.lint("ci/docs", dry_run=True) == []
    branch.commit({"docs/more.md": "Acme was founded in 1997.\n\nGlobex was founded in 1980.\n"})
    assert {one.rule for one in kb.lint("ci/docs", dry_run=True)} == {"conflict", "absence"}
    kb.accept(next(one.id for one in kb.facts() if "1995" in one.text))
    assert {one.rule for one in kb.lint("ci/docs", dry_run=True)} == {"absence", "rejected"}


def test_a_documents_words_stay_text_in_a_comment_and_an_annotation(main, cli):
    main.commit({"docs/a,b:%.md": "Passwords must be at least 6 characters long, @team `#1` 100%.\n"})
    main.commit({"docs/c.md": "Passwords must be at least 8 characters long, @team `#1` 100%.\n"})
    comment = cli("lint", "main/docs", "--dry-run", "--format", "markdown").stdout
    assert all(line.endswith("100%. ``") and ": `` This edit" in line for line in comment.splitlines()[2:])
    annotations = cli("lint", "main/docs", "--dry-run", "--format", "github").stdout
    assert "file=main/docs/a%2Cb%3A%25.md,line=1," in annotations
    assert "100%25." in annotations


def test_sarif_has_what_github_requires(main, cli):
    log = cli("lint", "--format", "sarif", status=1).json()
    assert log["$schema"].endswith("sarif-2.1.0.json")
    assert all(
        rule["fullDescription"]["text"] and rule["help"]["text"] for rule in log["runs"][0]["tool"]["driver"]["rules"]
    )


def test_the_pre_commit_hook_stops_a_contradiction(main, cli):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [*shlex.split(hook["entry"])[1:], *hook["args"]]
    with chdir("main"):
        cli(*command)
        Repo(".").write({"docs/new.md": PASSWORDS.replace("12", "6")})
        assert "docs/new.md:3" in cli(*command, status=1).stdout
