import datetime
import os
import subprocess

import pytest

from helpers import SUPPLIERS

ACME = "Acme was founded in 1995."


def details(project):
    piece = project.fact("1995").evidence[0]
    return piece.url, piece.owner, piece.date


def git(*arguments, day="2021-03-04", folder="."):
    identity = ["-c", "user.name=Ada L", "-c", "user.email=ada@example.org", "-c", "commit.gpgsign=false"]
    environment = {**os.environ, "GIT_AUTHOR_DATE": f"{day}T12:00:00Z", "GIT_AUTHOR_NAME": "Ada L"}
    return subprocess.check_output(["git", *identity, *arguments], env=environment, cwd=folder, text=True).strip()


@pytest.fixture
def repository(project):
    project.write("a b.md", ACME)
    git("init", "-q"), git("add", "."), git("commit", "-qm", "First")
    git("remote", "add", "origin", "https://ada:secret@github.example/team/notes.git")
    return git("rev-parse", "HEAD")


def test_front_matter_counts_before_the_profile(project):
    rules = "sources: [{url: 'https://docs.example/{path}', owner: Finance, date: 2020-01-02}]"
    project.write("sub/a b.md", ACME)
    project.compile(SUPPLIERS + rules)
    assert details(project) == ("https://docs.example/sub/a%20b.md", "Finance", "2020-01-02")
    project.write(
        "sub/a b.md",
        f"---\nurl: javascript:alert(1)\nowner: Legal\ndate: 2019-01-01\nlast_reviewed: 3 May 2024\n---\n{ACME}",
    )
    project.compile()
    assert details(project) == ("https://docs.example/sub/a%20b.md", "Legal", "2024-05-03")
    assert project.rows("SELECT ?who ?when { [] pgc:owner ?who ; pgc:date ?when }") == [("Legal", "2024-05-03")]


def test_git_gives_the_last_commit_of_a_file_that_has_not_changed_since(project, repository):
    project.write("other.md", "Hello.")
    git("add", "."), git("commit", "-qm", "Second", day="2022-01-01")
    project.compile()
    url = f"https://github.example/team/notes/blob/{repository}/docs/a%20b.md"
    assert details(project) == (url, "Ada L", "2021-03-04")
    assert project.compile().sources_changed == 0
    project.write("a b.md", f"{ACME} Really.")
    project.compile()
    assert details(project) == (None, None, None)
    git("commit", "-qam", "Third", day="2023-01-01")
    assert (project.compile().fragments_extracted, details(project)[2]) == (0, "2023-01-01")


def test_a_shallow_clone_does_not_make_old_files_look_new(project, repository, tmp_path):
    git("commit", "-qm", "Second", "--allow-empty", day="2024-01-01")
    git("clone", "-q", "--depth=1", tmp_path.as_uri(), "clone")
    project.kb.compile("clone/docs")
    assert details(project) == (None, None, None)


@pytest.mark.parametrize(("age", "state"), [(100, "KNOWN"), (200, "UNCERTAIN")])
def test_a_citation_shows_its_date_and_says_when_it_is_stale(project, age, state):
    day = datetime.date.today() - datetime.timedelta(days=age)
    text = f"---\ndate: {day}\nurl: https://docs.example/acme\n---\n{ACME}"
    project.compile(SUPPLIERS + "editorial_policy: {stale_after: 6 months}", a=text)
    context = project.kb.rag_context("When was Acme founded?")
    assert f"({day}{', stale' * (state != 'KNOWN')})" in context.text
    assert context.citations[0].url == "https://docs.example/acme"
    assert context.epistemic_state == state
