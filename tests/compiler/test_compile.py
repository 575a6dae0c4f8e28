import os
import shutil
import threading
from pathlib import Path

import pytest

import riverbank
from helpers import SUPPLIERS
from riverbank import ProfileError, SourceError

ACME = "# Acme\n\nFounded in 1995.\n\n## Location\n\nAcme is based in Oslo.\n"


def ids(kb):
    return {(fact.id, fact.status) for fact in kb.facts(status=list(riverbank.Status))}


def test_an_unchanged_fragment_keeps_its_identity_and_is_not_extracted_again(project):
    fragment = 'SELECT ?f { ?f pgc:heading "Location" }'
    project.compile(a=ACME)
    before = project.rows(fragment)
    report = project.compile(a=ACME.replace("Founded", "Hello.\n\nFounded"))
    assert (report.fragments_extracted, report.fragments_cached) == (1, 1)
    assert project.rows(fragment) == before
    assert project.fact("headquarters").evidence[0].line == 9


def test_a_recompile_with_no_change_parses_nothing_and_writes_nothing(project, sql, monkeypatch):
    versions = "SELECT xmin::text FROM fact UNION ALL SELECT xmin::text FROM source ORDER BY 1"
    project.compile(a=ACME)
    before = sql.execute(versions).fetchall()
    monkeypatch.delattr("riverbank.compiler.prepare.parse")
    report = project.compile()
    assert (report.sources, report.fragments_extracted, report.fragments_cached) == (1, 0, 2)
    assert sql.execute(versions).fetchall() == before


def test_an_edit_or_a_deletion_deprecates_only_what_rested_on_it_alone(project):
    project.compile(a=ACME, b="Acme was founded in 1995.")
    project.compile(a=None)
    assert project.statuses("founded") == {"1995": "extracted"}
    assert project.statuses("headquarters") == {"Oslo": "deprecated"}
    project.compile(b="Acme was founded in 1996.")
    assert project.statuses("founded") == {"1995": "deprecated", "1996": "extracted"}


def test_a_rename_leaves_no_mark_in_a_history_even_across_batches(project, monkeypatch):
    monkeypatch.setattr("riverbank.compiler.prepare._BATCH_SOURCES", 1)
    project.compile(a=ACME)
    report = project.compile(a=None, b="Globex is based in Paris.", z=ACME)
    assert report.fragments_extracted == 1
    assert len(project.kb.explain(project.fact("1995").id).history) == 2


def test_folders_with_equal_file_names_leave_each_other_alone(kb, tmp_path, monkeypatch):
    for team, text in (("one", ACME), ("two", "Globex was founded in 1980.")):
        (tmp_path / team / "docs").mkdir(parents=True)
        (tmp_path / team / "docs" / "a.md").write_text(text)
        monkeypatch.chdir(tmp_path / team)
        kb.compile("docs")
    kb.compile(tmp_path / "one" / "docs")
    assert {fact.object: fact.evidence[0].path for fact in kb.facts("founded")} == {
        "1995": "docs/a.md",
        "1980": str(tmp_path / "two" / "docs" / "a.md"),
    }


def test_a_moved_folder_is_known_again(project, tmp_path):
    project.compile(a=ACME, b="Globex was founded in 1980.")
    before = ids(project.kb)
    project.folder.rename(tmp_path / "manual")
    report = project.kb.compile("manual")
    assert (report.fragments_extracted, project.kb.status().sources) == (0, 2)
    assert ids(project.kb) == before
    assert project.fact("1980").evidence[0].path == "manual/b.md"


def test_folders_moved_under_another_or_behind_a_link_are_known_again(kb):
    for name in ("a", "b"):
        Path(name).mkdir()
        Path(name, "x.md").write_text(f"Acme{name} was founded in 1995.")
    kb.compile("a", "b")
    Path("all").mkdir()
    for name in ("a", "b"):
        Path(name).rename(f"all/{name}")
    assert kb.compile("all").sources_removed == 2
    Path("all").rename("real")
    Path("all").symlink_to("real")
    Path("all/a/x.md").write_text("Acmea was founded in 1996.")
    assert (kb.compile("all").conflicts, kb.status().sources) == (0, 2)


def test_a_vanished_folder_is_not_taken_for_another_with_the_same_boilerplate(kb):
    for team, text in (("one", ACME), ("two", "Globex was founded in 1980.")):
        Path(team).mkdir()
        Path(team, "README.md").write_text(text)
        Path(team, "LICENSE.txt").write_text("Do as you please.")
    kb.compile("one")
    Path("one").rename("archive")
    assert kb.compile("two").sources_removed == 0


def test_a_name_taken_from_another_working_folder_is_not_given_twice(project, monkeypatch):
    project.write("api/README.md", ACME)
    project.write("README.md", "Globex was founded in 1980.")
    for folder in (project.folder / "api", project.folder):
        monkeypatch.chdir(folder)
        project.kb.compile(".")
    assert project.statuses("founded") == {"1995": "extracted", "1980": "extracted"}


def test_a_folder_keeps_its_own_profile_when_its_parent_is_compiled(project):
    project.write("sub/riverbank.yaml", SUPPLIERS)
    project.write("sub/a.md", ACME)
    assert project.compile(b="Globex was founded in 1980.").profiles == ["general", "suppliers"]


def test_a_file_that_the_scan_passes_over_stays_while_it_exists(project):
    project.write(".hidden/a.md", ACME)
    project.kb.compile("docs/.hidden")
    assert project.compile(b="").sources_removed == 0
    shutil.rmtree(project.folder / ".hidden")
    assert project.compile().sources_removed == 1


def test_a_copied_folder_is_a_second_one(project, tmp_path):
    project.compile(a=ACME)
    shutil.copytree(project.folder, tmp_path / "copy")
    project.kb.compile("copy")
    assert project.kb.status().sources == 2


def test_compiling_one_file_leaves_its_neighbours_alone(project):
    project.compile(SUPPLIERS, a=ACME, b="Globex was founded in 1980.")
    project.write("b.md", "Globex was founded in 1981.")
    assert project.kb.compile("docs/b.md").profiles == ["suppliers"]
    assert project.statuses("founded") == {"1995": "extracted", "1980": "deprecated", "1981": "extracted"}


def test_an_unreadable_file_is_reported_keeps_its_facts_and_the_rest_compile(project):
    project.compile(a=ACME)
    (project.folder / "dangling.md").symlink_to("nowhere")
    os.mkfifo(project.folder / "pipe.md")
    report = project.compile(a=b"\x89PNG\x00\x01\x02\x03" * 20, b="Globex was founded in 1980.")
    assert [failure.path for failure in report.failures] == ["docs/a.md", "docs/dangling.md", "docs/pipe.md"]
    assert project.statuses("founded") == {"1995": "extracted", "1980": "extracted"}


def test_a_missing_folder_retracts_nothing(project):
    project.compile(a=ACME)
    shutil.rmtree(project.folder)
    with pytest.raises(SourceError, match="docs: No such file"):
        project.compile()
    assert project.statuses("founded") == {"1995": "extracted"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("in 1995", "in\u00a01995").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(project, save):
    project.compile(a=save(ACME.replace("Oslo", "Tromsø")))
    assert {fact.object_label for fact in project.kb.facts("Acme")} == {"1995", "Tromsø"}


def test_the_stored_text_at_the_offsets_is_the_quote(project):
    text = "# 华为 🚀\n\n👩‍👩‍👧 𠮷野家很大。 Acme was *founded* in\n1995 &amp; thrived.\n\n"
    text += "| Company | HQ |\n|-|-|\n| 华为 | 深圳 |\n"
    project.compile(a=text.replace("\n", "\r\n").encode("utf-8-sig"))
    rows = project.rows("SELECT ?quote ?start ?end { [] pgc:quote ?quote ; pgc:charStart ?start ; pgc:charEnd ?end }")
    assert {"1995", "深圳"} <= {fact.object_label for fact in project.kb.facts()}
    assert [text[int(start) : int(end)] for _, start, end in rows] == [quote for quote, _, _ in rows]


def test_odd_names_and_text_are_only_data(project):
    project.write(os.fsdecode(b"caf\xe9'; DROP TABLE fact; --%s\\.md"), "Acme was founded in 1995.\x00")
    project.write("b.md", '---\ntitle: "a\\0b\\ud800"\nindustry: "x\\0y\\udfff"\n---\n' + "word" * 300_000)
    assert project.compile().failures == []
    assert project.statuses("founded") == {"1995": "extracted"}


def test_an_ambiguous_date_is_reported_every_time_until_the_profile_settles_it(project):
    project.compile(a="Acme was founded on 03/04/2020.")
    (warning,) = project.compile().warnings
    assert warning.startswith("docs/a.md:1: 03/04/2020 is ambiguous")
    assert project.statuses("founded") == {"2020-04-03": "predicted"}
    project.compile("name: general\nextends: general\ndate_order: dmy")
    assert project.statuses("founded") == {"2020-04-03": "extracted"}


def test_the_threshold_and_normative_sources_grade_evidence_without_a_new_extraction(project):
    project.compile(SUPPLIERS, a="Acme is based in Oslo.", rules="Globex is based in Paris.")
    report = project.compile(SUPPLIERS + "normative_sources: [rules.md]")
    assert (report.fragments_extracted, project.fact("must be Paris").status) == (0, "normative")
    project.compile(SUPPLIERS + "editorial_policy: {confidence_threshold: 0.99}")
    assert project.fact("Acme — city").status == "predicted"


def test_a_profile_that_clashes_with_another_in_the_store_is_refused(project, tmp_path):
    project.compile(SUPPLIERS, a=ACME)
    (tmp_path / "b.md").write_text("Globex was founded in 1980.")
    (tmp_path / "loose.yaml").write_text(SUPPLIERS.replace("functional: true", "functional: false"))
    with pytest.raises(ProfileError, match=r"docs/a\.md.*`functional` of ex:founded"):
        project.kb.compile("b.md", profile="loose.yaml")
    assert project.kb.status().sources == 1


def test_a_change_of_profile_is_pointed_out(project):
    project.compile("procedural", a=ACME)
    assert "from `procedural` to `general`" in project.compile("general").warnings[0]


def test_compiles_at_once_give_the_result_of_one(project):
    for number in range(30):
        project.write(f"{number}.md", f"Acme was founded in {1990 + number % 2}.")
    threads = [threading.Thread(target=project.compile) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert {(fact.status, len(fact.evidence)) for fact in project.kb.facts()} == {("disputed", 15)}
