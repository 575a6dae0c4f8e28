"""A source is the same source in every clone."""

import shutil
from pathlib import Path

import pytest

import riverbank
from helpers import Repo

ACME, GLOBEX = "# Acme\n\nAcme was founded in 1995.\n", "# Globex\n\nGlobex was founded in 1980.\n"


@pytest.fixture
def repo(kb):
    made = Repo.started("ada", {"docs/acme.md": ACME, "docs/globex.md": GLOBEX})
    kb.compile("ada/docs")
    return made


def believed(kb):
    return {(one.text, one.confidence, len(one.evidence)) for one in kb.facts("founding date")}


@pytest.mark.parametrize("options", [(), ("--depth", "1")])
def test_another_clone_changes_nothing_and_its_edit_replaces_the_old_text(kb, repo, options):
    repo.commit({"README": "A second commit, which a shallow clone starts at."})
    before, clone = believed(kb), repo.clone("bob", *options)
    report = kb.compile("bob/docs")
    assert (report.sources, report.sources_changed, report.warnings, believed(kb)) == (2, 0, [], before)
    commit = clone.commit({"docs/acme.md": ACME.replace("1995", "1997"), "docs/new.md": "Initech was founded in 1990."})
    assert kb.compile("bob/docs").conflicts == 0
    (piece,) = kb.facts("Acme")[0].evidence
    assert (piece.path, piece.commit, piece.quote) == ("ada/docs/acme.md", commit, "Acme was founded in 1997.")
    assert [(one.name, one.kind, one.sources, one.commit) for one in kb.collections()] == [("ada", "git", 3, commit)]


def test_only_the_changed_files_need_compiling_deleted_ones_too(kb, repo):
    repo.clone("bob").commit({"docs/acme.md": ACME.replace("1995", "1997"), "docs/globex.md": None})
    report = kb.compile("bob/docs/acme.md", "bob/docs/globex.md")
    assert (report.sources_changed, report.sources_removed) == (1, 1)
    assert {text for text, _, _ in believed(kb)} == {"Acme — founding date: 1997"}
    with pytest.raises(riverbank.SourceError, match=r"typo\.md: No such file"):
        kb.compile("bob/docs/typo.md")


def test_a_shallow_clone_is_known_by_its_remote_and_no_password_is_stored(kb, repo, sql):
    repo.commit({"README": "More."})
    repo.git("remote", "add", "origin", "git@git.example:team/handbook.git")
    kb.compile("ada/docs")
    repo.clone("ci", "--depth", "1").git("remote", "set-url", "origin", "https://ci:hunter2@git.example/team/handbook")
    Repo("ci").commit({"docs/acme.md": ACME + "\nIt makes anvils."})
    assert kb.compile("ci/docs").sources_changed == 1
    assert kb.status().sources == 2
    assert "hunter2" not in str(sql.execute("TABLE collection").fetchall())


def test_other_repositories_stay_apart_though_they_began_as_one_or_take_its_place(kb, repo):
    repo.git("remote", "add", "origin", "https://git.example/team/handbook")
    repo.clone("other").git("remote", "set-url", "origin", "https://git.example/team/policies")
    repo.commit({"README": "The handbook goes its own way."})
    kb.compile("ada/docs")
    shutil.rmtree("ada")
    Path("other").rename("ada")
    Repo("ada").commit({"docs/acme.md": ACME.replace("1995", "1997")})
    assert kb.compile("ada/docs").conflicts == 1
    assert [(one.name, one.sources) for one in kb.collections()] == [("ada", 2), ("policies", 2)]


@pytest.mark.parametrize("options", [(), ("--depth", "1")])
def test_a_renamed_repository_is_the_same_one_under_either_name(kb, repo, options):
    repo.git("remote", "add", "origin", "https://git.example/team/handbook")
    kb.compile("ada/docs")
    repo.commit({"docs/acme.md": ACME.replace("1995", "1997")})
    repo.clone("ci", *options).git("remote", "set-url", "origin", "https://git.example/team/staff-handbook")
    report = kb.compile("ci/docs")
    assert (report.sources_changed, report.conflicts, "renamed" in report.warnings[0]) == (1, 0, True)
    assert [kb.compile(f"{clone}/docs").warnings for clone in ("ci", "ada")] == [[], []]
    assert [collection.sources for collection in kb.collections()] == [2]


def test_a_project_that_starts_from_another_and_replaces_its_files_is_no_rename(kb, repo):
    repo.git("remote", "add", "origin", "https://git.example/team/handbook")
    kb.compile("ada/docs")
    other = repo.clone("other")
    other.git("remote", "set-url", "origin", "https://git.example/team/policies")
    other.commit({"docs/acme.md": None, "docs/globex.md": None, "docs/leave.md": "Staff get 25 days of leave."})
    assert (kb.compile("other/docs").sources_removed, len(kb.collections())) == (0, 2)


def test_a_checkout_that_is_behind_is_warned_of_before_anything_is_written(kb, repo, cli):
    repo.clone("bob")
    repo.commit({"docs/acme.md": ACME.replace("1995", "1997")})
    kb.compile("ada/docs")
    before = believed(kb)

    def stop(warning):
        raise riverbank.UsageError(warning)

    with pytest.raises(riverbank.UsageError, match="lacks that commit"):
        kb.compile("bob/docs", warn=stop)
    assert not kb.compile("bob/docs/globex.md").warnings
    assert believed(kb) == before
    assert "Pull or merge first" in cli("compile", "bob/docs").stderr
    assert not kb.compile("ada/docs").warnings


def test_two_clones_in_one_compile_are_not_both_read(kb, repo):
    repo.clone("bob")
    assert "left out" in kb.compile("ada/docs", "bob/docs").warnings[0]
    assert kb.status().sources == 2


def test_a_file_is_forgotten_from_any_clone_and_stays_out_of_all(kb, repo):
    repo.clone("bob").commit({"docs/acme.md": ACME + "\nIt makes anvils."})
    assert kb.forget("bob/docs/acme.md").paths == ["ada/docs/acme.md"]
    assert [kb.compile(f"{one}/docs").forgotten for one in ("ada", "bob")] == [
        ["ada/docs/acme.md"],
        ["bob/docs/acme.md"],
    ]
    kb.forget("bob/docs/acme.md", undo=True)
    assert kb.compile("bob/docs").sources == 2


def folder(name, **files):
    for file, text in files.items():
        Path(name).mkdir(parents=True, exist_ok=True)
        Path(name, f"{file}.md").write_text(text)
    return name


def test_copies_of_a_folder_are_one_by_name_whatever_part_is_compiled(kb):
    folder("one/sub", globex=GLOBEX)
    kb.compile("one/sub", name="wiki")
    kb.compile(folder("one", acme=ACME), name="wiki")
    shutil.copytree("one", "two")
    folder("two/sub", globex=GLOBEX.replace("1980", "1981"))
    assert kb.compile("two/sub/globex.md", name="wiki").sources_changed == 1
    assert (kb.compile("two", name="wiki").sources_changed, kb.status().sources, kb.status().conflicts) == (0, 2, 0)


@pytest.mark.parametrize("others", [{}, {"globex": GLOBEX}])
def test_a_small_folder_can_be_renamed_while_a_file_is_edited(kb, others):
    kb.compile(folder("docs", acme=ACME, **others))
    Path("docs").rename("guides")
    report = kb.compile(folder("guides", acme=ACME.replace("1995", "1997")))
    assert (report.conflicts, kb.status().sources) == (0, 1 + len(others))


def test_a_copy_with_no_name_is_warned_of_and_can_be_merged_with_every_verdict_kept(kb, cli):
    kb.compile(folder("one/docs", acme=ACME, globex=GLOBEX))
    kb.accept(kb.facts("Acme")[0].id, by="Ada")
    kb.reject(kb.statements("one/docs/globex.md")[0].id, by="Ada")
    shutil.copytree("one", "two")
    assert "sources merge" in kb.compile(folder("two", initech="Initech was founded in 1990.")).warnings[0]
    assert [one["kind"] for one in cli("sources", "--json").json()["collections"]] == ["folder", "folder"]
    cli("sources", "merge", "one/docs", "two")
    assert "wiki" in cli("sources", "rename", "two", "wiki").stdout
    assert [(one.status, len(one.evidence)) for one in kb.facts("Acme")] == [("verified", 1)]
    assert not kb.facts("Globex")
    assert (kb.compile("one/docs", name="wiki").sources_changed, kb.status().sources) == (0, 3)
    assert "3 sources" in cli("sources", "remove", "wiki").stdout
    assert (kb.facts(), kb.collections()) == ([], [])
    assert "no collection `wiki`" in cli("sources", "remove", "wiki", status=2).stderr


def test_the_duplicates_that_two_clones_left_in_an_older_store_become_one(kb, repo, sql):
    repo.clone("bob")
    kb.rename_collection("ada", "first")
    kb.compile("bob/docs", name="second")
    sql.execute("UPDATE source SET collection = NULL, member = NULL; DELETE FROM collection")
    kb.accept(kb.facts("Acme")[0].id)
    assert kb.compile("bob/docs").sources_removed == 2
    assert [(one.status, len(one.evidence)) for one in kb.facts("Acme")] == [("verified", 1)]
    assert [(one.kind, one.sources) for one in kb.collections()] == [("git", 2)]


@pytest.mark.parametrize("text", [ACME, ACME.replace("1995", "1997")])
def test_a_renamed_file_that_is_compiled_alone_replaces_its_old_self(kb, repo, text):
    repo.commit({"docs/acme.md": None, "docs/firm.md": text})
    assert (kb.compile("ada/docs/firm.md").sources_removed, kb.status().sources, kb.status().conflicts) == (1, 2, 0)


def test_two_clones_that_differ_in_an_older_store_are_not_made_one_in_silence(kb, repo, sql):
    repo.clone("bob").commit({"docs/acme.md": ACME.replace("1995", "1997")})
    kb.rename_collection("ada", "first")
    kb.compile("bob/docs", name="second")
    assert kb.forget("ada/docs/globex.md").copies == ["bob/docs/globex.md"]
    sql.execute("UPDATE source SET collection = NULL, member = NULL; DELETE FROM collection")
    assert "such as bob/docs/acme.md" in kb.compile("ada/docs").warnings[0]
