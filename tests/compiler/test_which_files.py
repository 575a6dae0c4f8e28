"""A compile reads no file that it should not, and takes no missing file for a deleted one."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import riverbank
from helpers import Repo
from riverbank.sources.find import scan

LOCAL_CLONES = ("-c", "protocol.file.allow=always")


def page(name):
    return f"{name} was founded in 1995.\n"


def firms(kb):
    return {fact.subject_label for fact in kb.facts("founding date")}


STEPS = st.sampled_from(["*", "**", "a", "b", "*.md", "[ab]", "?.md", "b.md", "\\a", "[z-a]"])
PATTERNS = st.builds(
    lambda before, steps, after: before + "/".join(steps) + after,
    st.sampled_from(["", "", "!", "/", "!/"]),
    st.lists(STEPS, min_size=1, max_size=3),
    st.sampled_from(["", "", "/", "  "]),
)


@given(st.lists(PATTERNS, max_size=4), st.lists(PATTERNS, max_size=2), st.sampled_from([".", "a"]))
def test_in_a_repository_the_files_that_count_are_gits(top, inner, folder):
    if not Path(".git").exists():
        subprocess.run(["git", "init", "--quiet"], check=True)
        Repo(".").write(dict.fromkeys(("b.md", "a/b.md", "a/c.md", "a/b/c.md", "b/a/b.md"), ""))
        Repo(".").git("add", "a/c.md")
    Repo(".").write({".git/info/exclude": "\n".join(top), "a/.gitignore": "\n".join(inner)})
    kept = Repo(folder).git("ls-files", "--cached", "--others", "--exclude-standard", "*.md")
    assert set(scan(Path(folder)).files) == {Path(folder, name).resolve() for name in kept.split()}


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        ("a/**\n!a/c.md", "a/c.md b.md"),
        ("*\n!*/\n!c.md", "a/b/c.md a/c.md"),
        ("a\n!a/c.md", "b.md"),
        ("/b.md\nb/", "a/b.md a/c.md"),
        ("[z-a]\n\\\n!\nc.md  ", "a/b.md b.md"),
    ],
)
def test_outside_a_repository_a_gitignore_means_what_it_does_to_git(patterns, left):
    Repo(".").write({".gitignore": patterns} | dict.fromkeys(("b.md", "a/b.md", "a/c.md", "a/b/c.md"), ""))
    assert sorted(file.relative_to(Path.cwd()).as_posix() for file in scan(Path.cwd()).files) == left.split()


def test_a_tracked_file_counts_though_a_pattern_matches_it_and_a_local_exclusion_holds(kb):
    repo = Repo.started("repo", {"docs/acme.md": page("Acme")})
    kb.compile("repo")
    repo.write({".gitignore": "docs/\n", ".git/info/exclude": "mine.md\n", "mine.md": page("Umbra")})
    repo.write({"docs/built.md": page("Hooli")})
    assert sorted(kb.compile("repo").skipped) == ["repo/docs/built.md", "repo/mine.md"]
    assert firms(kb) == {"Acme"}


@pytest.mark.parametrize("target", ["../../outside.md", ".hidden/a.md", "ignored/a.md", ".env", "hop.md"])
@pytest.mark.parametrize("in_a_repository", [False, True])
def test_a_link_is_not_read_if_its_target_would_not_be(kb, target, in_a_repository):
    files = {"docs/acme.md": page("Acme"), "docs/sub/globex.md": page("Globex"), "docs/.gitignore": "ignored/"}
    repo = Repo.started("repo", files) if in_a_repository else Repo("repo")
    hidden = ("../outside.md", "docs/.hidden/a.md", "docs/ignored/a.md", "docs/.env")
    repo.write(files | dict.fromkeys(hidden, page("Umbra")))
    Path("repo/docs/hop.md").symlink_to("../../outside.md")
    Path("repo/docs/link.md").symlink_to(target)
    Path("repo/docs/fine.md").symlink_to("sub/globex.md")
    report = kb.compile("repo/docs")
    assert (report.sources, firms(kb)) == (3, {"Acme", "Globex"})
    assert any("repo/docs/link.md" in warning and ": Not read" in warning for warning in report.warnings)
    assert kb.compile("repo/docs/link.md", "repo/docs/fine.md").sources == 1
    findings = kb.lint("repo/docs", dry_run=True)
    assert {(found.rule, found.path) for found in findings} == {
        ("unread", f"repo/docs/{own}.md") for own in ("hop", "link")
    }
    assert "Umbra" not in str(findings) + str(firms(kb))


def test_a_repository_cannot_make_the_named_folder_a_link_to_elsewhere(kb):
    Repo(".").write({"elsewhere/a.md": page("Umbra")})
    repo = Repo.started("repo", {"site/acme.md": page("Acme")})
    for name, target in (("docs", "../elsewhere"), ("pages", "site")):
        Path("repo", name).symlink_to(target)
    repo.commit({})
    for path in ("repo/docs", "repo/docs/a.md"):
        with pytest.raises(riverbank.SourceError, match="repo/docs is a link"):
            kb.lint(path, dry_run=True)
    Path("repo/my-own").symlink_to("../elsewhere")
    kb.compile("repo/pages", "repo/my-own")
    assert firms(kb) == {"Acme", "Umbra"}


@pytest.mark.parametrize("link", ["riverbank.yaml", "terms.ttl"])
def test_a_repositorys_profile_cannot_be_a_link_to_elsewhere_either(kb, link):
    Repo(".").write({"outside": "umbra: 1"})
    repo = Repo.started(
        "repo", {"a.md": page("Acme"), "riverbank.yaml": "name: a\nontology: [terms.ttl]", "terms.ttl": ""}
    )
    Path("repo", link).unlink()
    Path("repo", link).symlink_to("../outside")
    repo.commit({})
    with pytest.raises(riverbank.ProfileError, match=f"{link} is a link to something"):
        kb.lint("repo", dry_run=True)


@pytest.mark.parametrize("folder", ["docs", "docs/sub"])
@pytest.mark.parametrize("command", [["compile"], ["lint"], ["lint", "--dry-run"]])
def test_an_emptied_folder_is_refused_with_the_command_that_removes_its_sources(kb, cli, folder, command):
    Repo(".").write({"docs/acme.md": page("Acme"), "docs/sub/globex.md": page("Globex")})
    kb.compile("docs")
    shutil.rmtree(folder)
    Repo(".").write({f"{folder}/.gitkeep": ""})
    advice = cli(*command, folder, status=2).stderr.partition("run: riverbank ")[2]
    assert firms(kb) == {"Acme", "Globex"}
    cli(*advice.split())
    assert firms(kb) == ({"Acme"} if folder == "docs/sub" else set())


def test_what_a_checkout_leaves_out_is_not_taken_for_deleted(kb):
    inner = Repo.started("inner", {"globex.md": page("Globex")})
    files = {"docs/acme.md": page("Acme"), "docs/old.md": page("Umbra"), "docs/legal/hooli.md": page("Hooli")}
    outer = Repo.started("outer", files)
    outer.git(*LOCAL_CLONES, "submodule", "add", str(inner.folder), "docs/vendor")
    outer.commit({})
    assert kb.compile("outer/docs").sources == 4
    clone = outer.clone("ci")
    clone.git("sparse-checkout", "set", "--no-cone", "/*", "!/docs/legal/")
    clone.commit({"docs/old.md": None, "docs/like-hooli.md": page("Initech")})
    report = kb.compile("ci/docs")
    assert (report.sources_removed, firms(kb)) == (1, {"Acme", "Globex", "Hooli", "Initech"})
    assert "lacks 2 sources" in report.warnings[0]
    for path in ("ci/docs/vendor", "ci/docs/legal/hooli.md"):
        with pytest.raises(riverbank.SourceError, match="The checkout lacks 1 source"):
            kb.compile(path)
    clone.git("rm", "docs/vendor")
    kb.compile("ci/docs")
    assert firms(kb) == {"Acme", "Hooli", "Initech"}


def test_a_clone_that_git_will_not_read_is_never_taken_for_other_files(kb, cli, monkeypatch):
    Repo.started("repo", {"docs/acme.md": page("Acme")}).clone("ci")
    kb.compile("repo/docs")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        patch.setenv("GIT_CONFIG_GLOBAL", os.fspath(Path("gitconfig").absolute()))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        advice = cli("compile", "ci/docs", status=2).stderr.partition("run: ")[2]
        subprocess.run(advice.split(), check=True)
        assert kb.compile("ci/docs").sources_changed == 0
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(riverbank.SourceError, match="git is not installed"):
        kb.compile("ci/docs")
    assert kb.status().sources == 1
