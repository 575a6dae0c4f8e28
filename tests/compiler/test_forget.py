from pathlib import Path

import pyshacl
import pytest
from rdflib import Graph

from helpers import ROOT, SUPPLIERS, everything_stored
from riverbank import NotFoundError

AXIOMS = "ex:partOf a owl:TransitiveProperty ."
KEYS = "absence_rules: [{predicate: ex:owner, subject_class: ex:Company}]\nassumptions: [{id: a, text: So.}]\n"
PUBLIC = "---\nowner: Ada\nurl: https://a.example/\ndate: 2020-01-01\n---\n"
PUBLIC += "# Acme\n\nAcme was founded in 1995. Bx is part of Cx."
SECRET = (
    "---\nowner: Zebra Team\n---\n# Zebra\n\nZebra is part of Bx. Zebra was founded in 1901. Bx is part of Cx.\n\n"
    "## Zebra notes\n\nAcme was founded in 1902, says the zebra memo. Acme was founded in 1903 by a zebra."
)


@pytest.fixture
def leaked(project, kb):
    project.infer(AXIOMS, KEYS, public=PUBLIC, private="Old Zebra Works is owned by Zebra Holdings.")
    project.compile(private=SECRET)
    kb.accept(project.fact("1901").id, note="The zebra is right.")
    kb.argue(project.fact("Zebra — part of: Cx").id, "Not that zebra.")
    kb.argue(project.fact("Bx — part of: Cx").id, "Is it?", "It is.")
    return project


def test_a_forgotten_source_leaves_no_word_behind_and_the_rest_whole(leaked, kb, sql):
    assert "zebra" in everything_stored(sql)
    result = kb.forget("docs/private.md")
    assert (result.paths, result.verdicts_erased) == (["docs/private.md"], 2)
    assert "zebra" not in everything_stored(sql)
    assert leaked.statuses("founded") == {"1995": "extracted"}
    assert leaked.statuses("part of") == {"Cx": "extracted"}
    assert kb.status().facts["deprecated"] == len(kb.facts(status="deprecated")) == 0
    graph = kb.query("CONSTRUCT WHERE { ?s ?p ?o }").graph
    conforms, _, report = pyshacl.validate(graph, shacl_graph=Graph().parse(ROOT / "ontology" / "pgc-shapes.ttl"))
    assert conforms, report
    assert kb.diff(since=0).added


def test_it_stays_out_when_edited_or_renamed_until_that_is_undone(leaked, kb, sql):
    kb.forget("docs/private.md")
    assert leaked.compile(private=f"{SECRET} More.", renamed=SECRET).forgotten == ["docs/private.md", "docs/renamed.md"]
    assert "zebra" not in everything_stored(sql)
    kb.forget("docs/private.md", undo=True)
    assert leaked.compile(renamed=None).forgotten == []
    assert leaked.fact("1901").status == "extracted"


def test_a_source_can_be_forgotten_after_its_file_has_been_deleted(leaked, kb, sql):
    leaked.compile(private=None)
    kb.forget("docs/private.md")
    assert "zebra" not in everything_stored(sql)
    with pytest.raises(NotFoundError, match="No source"):
        kb.forget("docs/never.md")


def test_forgetting_an_accepted_fact_frees_its_rival_and_leaves_no_merged_name(project, kb, sql):
    project.compile(
        SUPPLIERS,
        s="Zqcorp was founded in 1990. Acme was founded in 1980.",
        b="Dyno was founded in 1951. Acme was founded in 1981.",
    )
    kb.accept(project.fact("1980").id, note="per Zqcorp")
    kb.merge_entities("Zqcorp", "Dyno")
    kb.forget(project.folder / "s.md")
    assert project.statuses("ex:founded") == {"1951": "extracted", "1981": "extracted"}
    assert (
        sql.execute("SELECT lexical FROM term WHERE lexical ILIKE '%zqcorp%' UNION SELECT note FROM verdict").fetchall()
        == []
    )


def test_a_merged_name_that_the_file_had_only_earlier_is_erased_too(project, kb, sql):
    project.compile(SUPPLIERS, s="Acme is based in Quuxville.", b="Dyno is based in Oslo.")
    kb.merge_entities("Quuxville", "Oslo")
    project.compile(s="Acme is based in Bergen.")
    kb.forget("docs/s.md")
    assert "quuxville" not in everything_stored(sql)
    assert project.statuses("ex:city") == {"Oslo": "extracted"}


def test_a_forgotten_folder_keeps_out_its_new_files_also_once_renamed(project, kb, sql):
    project.write("private/a.md", SECRET)
    project.compile(public=PUBLIC)
    assert kb.forget("docs/private").paths == ["docs/private/a.md"]
    project.write("private/deep/new.md", "The zebra has a foal.")
    assert len(project.compile().forgotten) == 2
    Path("docs/private").rename("docs/personal")
    project.write("personal/newer.md", "The zebra has two foals.")
    for _ in range(2):
        assert len(project.compile(more="Acme makes anvils.").forgotten) == 3
    assert "zebra" not in everything_stored(sql)
    kb.forget("docs/personal/newer.md", undo=True)
    assert len(project.compile().forgotten) == 2
    kb.forget("docs/personal", undo=True)
    assert project.compile().sources == 5


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "\n",
        lambda text: text.replace("\n", "\r\n").replace(" was ", "\nwas "),
        lambda text: text.replace("1901", "1910") + "\n\nThe zebra has moved on since.",
    ],
)
@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_a_forgotten_file_stays_out_when_it_is_renamed_and_edited(leaked, kb, sql, edit, is_deleted_first):
    if is_deleted_first:
        leaked.compile(private=None)
    kb.forget("docs/private.md")
    Path("docs/private.md").unlink(missing_ok=True)
    assert leaked.compile(renamed=edit(SECRET)).forgotten == ["docs/renamed.md"]
    leaked.compile(renamed="It is now wholly about another zebra.")
    assert leaked.compile(renamed=None, again="It is now wholly about another zebra!").forgotten == ["docs/again.md"]
    assert "zebra" not in everything_stored(sql)


def test_a_page_from_the_same_template_is_not_taken_for_the_forgotten_one(project, kb):
    template = "# Incident\n\nFill this in within a day. Name no customers here. Send it to the duty manager.\n\n{}"
    project.compile(first=template.format("The zebra escaped at noon."), second=template.format("The disk was full."))
    kb.forget("docs/first.md")
    assert project.compile(first=None, third=template.format("The link was down.")).forgotten == []


@pytest.mark.parametrize("is_still_there", [True, False])
def test_what_a_dry_run_cached_of_a_new_file_can_be_forgotten(project, kb, sql, is_still_there):
    project.compile(SUPPLIERS, public=PUBLIC)
    project.write("branch.md", "Zebra was founded in 1901.")
    kb.lint("docs", dry_run=True)
    assert "zebra" in everything_stored(sql)
    if not is_still_there:
        Path("docs/branch.md").unlink()
    assert kb.forget("docs/branch.md").paths == ["docs/branch.md"]
    assert "zebra" not in everything_stored(sql)


@pytest.mark.parametrize(
    ("suffix", "text", "more"),
    [
        ("md", "| Name | Pay |\n|---|---|\n| Zebra | 91234 |\n| Al | 80000 |\n", "| Bo | 70000 |\n"),
        ("jsonl", '{"name": "Zebra", "pay": 91234}\n{"name": "Al", "pay": 80000}\n', '{"name": "Bo", "pay": 7}\n'),
        ("txt", "zebra gets 91234\nal gets 80000\n", "bo gets 70000\n"),
    ],
)
def test_a_file_of_rows_stays_out_when_it_is_renamed_and_gains_one(project, kb, suffix, text, more):
    project.write(f"pay.{suffix}", text)
    project.compile(public=PUBLIC)
    kb.forget(f"docs/pay.{suffix}")
    Path(f"docs/pay.{suffix}").unlink()
    project.write(f"wages.{suffix}", text + more)
    assert project.compile().forgotten == [f"docs/wages.{suffix}"]


def test_allowing_a_file_that_was_taken_for_a_forgotten_one_does_not_allow_that_one(project, kb):
    template = "Fill this in within a day. Name no customers here. Send it to the duty manager.\n\n{}"
    project.compile(public=PUBLIC, first=template.format("The zebra escaped at noon."))
    kb.forget("docs/first.md")
    report = project.compile(
        first=None, moved=template.format("The zebra escaped at noon."), second=template.format("OK")
    )
    assert report.forgotten == ["docs/moved.md", "docs/second.md"]
    kb.forget("docs/second.md", undo=True)
    assert project.compile().forgotten == ["docs/moved.md"]
    assert project.compile(third=template.format("The link was down.")).forgotten == ["docs/moved.md"]
