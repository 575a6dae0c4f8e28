"""The fixture is what Label Studio 1.23.2 exported of these documents' tasks. A script played its two reviewers."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from helpers import ROOT, SUPPLIERS

EXPORT = ROOT / "tests" / "fixtures" / "label_studio_export.json"
NAMES = ("--reviewer", "1=Ada", "--reviewer", "2=Bo")
DOCUMENTS = {
    "a": "Hello 🙂 <b>there</b>. Acme was founded in 1995. More words follow.",
    "b": "Acme was founded in 1997.",
    "c": "Globex might be based in Paris.",
    "d": "Hooli might be based in Rome.",
    "e": "Umbra might be based in Oslo.",
}


@pytest.fixture
def known(project):
    project.compile(SUPPLIERS, **DOCUMENTS)
    return project


def statuses(project):
    return project.statuses("founded") | project.statuses("city")


def test_tasks_mark_the_evidence_and_are_those_that_label_studio_was_given(known, cli):
    assert "5 tasks" in cli("review", "export", "out").stdout
    tasks = json.loads(Path("out/tasks.json").read_text())
    for task in tasks:
        (mark,) = (one["value"] for one in task["predictions"][0]["result"])
        assert (
            task["data"]["text"][mark["start"] : mark["end"]]
            == known.kb.explain(task["data"]["fact"]).evidence[0].quote
        )
    assert [task["data"] for task in tasks] == [task["data"] for task in json.loads(EXPORT.read_text())]
    shown = {tag.get("value")[1:] for tag in ElementTree.parse("out/tasks.xml").iter() if "$" in tag.get("value", "")}
    assert shown <= tasks[0]["data"].keys()


def test_verdicts_are_applied_once_under_each_name_and_a_disagreement_is_not(known, cli):
    report = cli("review", "import", EXPORT, *NAMES, "--json", status=1).json()
    assert (report["applied"], report["undecided"], report["changed"]) == (4, 1, [])
    assert [(one["fact"]["object_label"], one["accepted_by"], one["against"]) for one in report["disagreements"]] == [
        ("Paris", ["Ada"], ["Bo"])
    ]
    after = {
        "1995": "verified",
        "1997": "deprecated",
        "Paris": "speculative",
        "Rome": "deprecated",
        "Oslo": "speculative",
    }
    assert statuses(known) == after
    verdicts = known.kb.explain(known.fact("1995").id).verdicts
    assert {(one.by, one.note) for one in verdicts} == {("Ada", "Checked the register."), ("Bo", None)}

    known.kb.undo(known.fact("city: Rome").id)
    assert "Applied 0 verdicts (4 applied before" in cli("review", "import", EXPORT, status=1).stdout
    assert statuses(known) == after | {"Rome": "speculative"}


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"a": None}, "no longer"),
        ({"a": "Acme was established in 1995."}, "evidence has changed"),
        ({"f": "Acme was founded in 1999."}, "new rival"),
    ],
)
def test_a_fact_that_has_changed_since_gets_no_verdict(known, edit, reason):
    known.compile(**edit, d=f"A line above it.\n\n{DOCUMENTS['d']}")
    (changed,) = known.kb.import_review(EXPORT).changed
    assert "1995" in changed.text and reason in changed.reason
    assert known.fact("1995").status != "verified" and known.fact("city: Rome").status == "deprecated"


def test_a_verdict_given_meanwhile_is_not_overruled(known):
    known.kb.accept(known.fact("1997").id, by="Cy")
    report = known.kb.import_review(EXPORT, reviewers={1: "Ada", 2: "Bo"})
    assert {one.fact.object_label for one in report.disagreements} == {"1995", "1997", "Paris"}
    assert known.fact("1997").status == "verified"


@pytest.mark.parametrize("text", ["", "{}", '[{"claim": "x", "verdict": "Accept"}]', "[" * 2000], ids=len)
def test_another_kind_of_file_is_refused_by_name(cli, text):
    Path("wrong.json").write_text(text)
    assert "wrong.json: it is not" in cli("review", "import", "wrong.json", status=2).stderr


def test_two_reviewers_with_one_name_can_disagree(known):
    (found,) = known.kb.import_review(EXPORT, reviewers={1: "Sam", 2: "Sam"}).disagreements
    assert (found.accepted_by, found.against) == (["Sam (user 1)"], ["Sam (user 2)"])


def test_an_export_replaces_no_file_that_it_was_not_told_of(known, cli):
    Path("pom.xml").write_text("mine")
    assert "pom.xml" in cli("review", "export", "pom.json", status=2).stderr
    assert Path("pom.xml").read_text() == "mine"
