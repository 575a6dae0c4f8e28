"""`lint --dry-run` says what a branch would add to a shared store, and adds nothing."""

import os
import shlex
import subprocess
import sys
import tomllib
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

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
    return {
        name: sorted(map(str, sql.execute(f"TABLE {name}")))
        for (name,) in tables
        if name not in ("extraction", "former_source")
    }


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
    assert all(line.endswith("100%. ``") and ": `` This edit" in line for line in comment.splitlines()[2:-2])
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


def test_the_hook_and_the_workflow_install_every_extra_that_a_store_can_need():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for_no_store = {"bench", "dev", "langchain", "llama-index", "serve", "workers"}
    needed = f"[{','.join(sorted(extras.keys() - for_no_store))}]"
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert hook["additional_dependencies"] == [f".{needed}"]
    assert any(f"riverbank{needed} @ git+" in step.get("run", "") for step in workflow_steps())


def workflow_steps():
    return yaml.safe_load((ROOT / "examples" / "github-workflow.yml").read_text())["jobs"]["riverbank"]["steps"]


# Stands in for GitHub's command, and keeps each comment as a file that is named after its id.
GH = """#!/bin/sh
case "$*" in
  *--paginate*) ls "$COMMENTS" ;;
  *"PATCH repos/a/b/issues/comments/1 --field body=@comment.md") cp comment.md "$COMMENTS/1" ;;
  *"repos/a/b/issues/7/comments --field body=@comment.md")
    cp comment.md "$COMMENTS/$(($(ls "$COMMENTS" | wc -l) + 1))" ;;
  *) exit 1 ;;
esac
"""


def test_the_workflow_keeps_one_comment_up_to_date(main, url, tmp_path):
    main.write({"../bin/gh": GH})
    Path("bin/gh").chmod(0o755)
    Path("comments").mkdir()
    environment = os.environ | {"COMMENTS": f"{tmp_path}/comments", "ISSUES": "repos/a/b/issues", "NUMBER": "7"}
    environment |= {"RUNNER_TEMP": str(tmp_path), "PATH": f"{tmp_path}/bin:{Path(sys.executable).parent}:/usr/bin:/bin"}

    def push(files, store=url):
        main.write(files)
        Path("comment.md").unlink(missing_ok=True)
        lint, comment = (["bash", "-e", "-c", step["run"]] for step in workflow_steps()[-2:])
        status = subprocess.run(lint, cwd="main", env=environment | {"RIVERBANK_DB": store}, capture_output=True)
        subprocess.run(
            comment, env=environment | {"OUTCOME": "failure" if status.returncode else "success"}, check=True
        )
        return [file.read_text().partition("\n")[0] for file in Path("comments").iterdir()]

    assert push({}) == []
    assert push({"docs/new.md": PASSWORDS.replace("12", "6")}) == ["### riverbank: 1 new finding"]
    assert push({"docs/new.md": None}) == ["### riverbank: no new findings"]
    assert push({}, store="") == ["### riverbank: not checked"]


def test_it_says_when_github_will_hide_annotations(main, cli):
    main.write({f"docs/{number}.md": f"export API_KEY=k{number}" for number in range(10)})
    assert "hides" not in cli("lint", "main/docs", "--dry-run", "--format", "github").stdout
    main.write({"docs/more.md": "export TOKEN=a\n\nexport SECRET=b"})
    annotations = cli("lint", "main/docs", "--dry-run", "--format", "github", "--comment", "comment.md").stdout
    assert "hides 2 of these 12" in annotations.partition("\n")[0] and "hides 2" in Path("comment.md").read_text()
