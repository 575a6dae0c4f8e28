"""A verdict follows its statement through an edit that keeps its meaning, and after any other is shown in the queue."""

from pathlib import Path

import pytest
from serving import served

from helpers import SUPPLIERS
from riverbank.model.statements import Form, Scope, ScopedText
from riverbank.text.same_meaning import means_the_same

PAGE = "# Site rules\n\n## 2. Contractor\n\nContractors may borow the vans for 15 days, if Jon agrees.\n"
PAGE += "\nGates open at six.\n"
SAME = [
    ("borow", "borrow"),
    ("agrees.", "agrees"),
    ("the vans", "teh vans"),
    ("days, if", "days if"),
    ("the vans", "the the vans"),
    ("the vans", "the **vans**"),
    ("Site rules", "Site Rules"),
    ("Site rules", "Site rlues"),
    ("2. Contractor", "3.1 Contractor"),
    ("2. Contractor", "Section 4: CONTRACTORS"),
    ("Contractors may borow", "- contractors may borrow"),
]
DIFFERENT = [
    ("may", "may not"),
    ("may", "must"),
    ("15", "16"),
    ("15", "1.5"),
    ("15", "<15"),
    ("vans", "fans"),
    ("vans", "vats"),
    ("Jon", "John"),
    ("2. Contractor", "2. Former contractor"),
    ("2. Contractor", "30 Day Contractor"),
    ("Site rules", "2019 Site rules"),
    ("Contractors may borow the vans for 15 days, if Jon agrees.", "Nobody drives our vehicles."),
]


def about_vans(kb):
    (found,) = (own for own in kb.statements(status=["normative", "extracted", "speculative", "deprecated", "verified"])
                if own.evidence and "Gates" not in own.text)  # fmt: skip
    return found


@pytest.mark.parametrize(("old", "new"), SAME)
def test_a_rejection_survives_an_edit_that_keeps_the_meaning(project, kb, old, new):
    project.compile("policy", a=PAGE)
    first = kb.reject(about_vans(kb).id, by="Ada", note="Not insured.")[0]
    assert project.compile(a=PAGE.replace(old, new)).warnings == []
    told = kb.explain(about_vans(kb).id)
    assert (told.status, [(own.kind, own.by, own.note) for own in told.verdicts]) == (
        "deprecated",
        [("reject", "Ada", "Not insured.")],
    )
    assert [fact.text for fact in kb.facts() if "vans" in fact.text] == [] == kb.review_queue()
    kb.undo(told.id)
    assert about_vans(kb).status != "deprecated" and kb.explain(first.id).verdicts[0].undone_at


@pytest.mark.parametrize(("old", "new"), DIFFERENT)
def test_after_any_other_edit_the_queue_shows_the_old_verdict(project, kb, old, new):
    project.compile(a=PAGE)
    first = kb.accept(about_vans(kb).id, by="Ada", note="Checked.")[0]
    assert "review list" in project.compile(a=PAGE.replace(old, new)).warnings[0]
    (item,) = kb.review_queue()
    assert item.status != "verified" and "Gates" not in item.text
    assert [(own.kind, own.by, own.note, own.text) for own in item.earlier_verdicts] == [
        ("accept", "Ada", "Checked.", first.text)
    ]
    kb.reject(item.id)
    assert kb.review_queue() == []


def test_the_old_verdict_is_shown_through_further_edits_on_the_command_line_and_the_page(project, kb, cli, url):
    project.compile(a=PAGE)
    kb.reject(about_vans(kb).id, by="Ada")
    project.compile(a=PAGE.replace("15", "20"))
    project.compile(a=PAGE.replace("15", "25"))
    project.compile(a=PAGE.replace("15", "25").replace("borow", "borrow"))
    with served(url) as client:
        for shown in (cli("review", "list").stdout, client.get("/review").text):
            assert "“reject” by Ada" in shown and "for 15 days" in shown
    kb.forget("docs/a.md")
    assert kb.review_queue() == []


@pytest.mark.parametrize("in_one_compile", [True, False])
def test_a_verdict_follows_a_statement_that_is_mended_as_its_file_is_renamed(project, kb, monkeypatch, in_one_compile):
    monkeypatch.setattr("riverbank.compiler.prepare._BATCH_SOURCES", 1)
    project.compile(a=PAGE, z="")
    kb.reject(about_vans(kb).id)
    Path("docs/a.md").unlink()
    if not in_one_compile:
        project.compile()
    project.compile(b=PAGE.replace("borow", "borrow"), z="# Last")
    assert about_vans(kb).status == "deprecated"


def test_a_dismissal_survives_both_sides_being_mended_at_once(project, kb):
    project.compile(a="Audit logs are kept for 30 days", b="Audit logs are kept for 90 days")
    kb.dismiss(kb.explain_conflict()[0].claims[0].id)
    assert project.compile(a="Audit logs are kept for 30 days.", b="Audit logs are kept for 90 days.").conflicts == 0
    assert project.compile(a="Audit logs are kept for 31 days.").conflicts == 1
    assert [own.kind for own in kb.review_queue()[0].earlier_verdicts] == ["dismiss"]


def test_a_fact_that_a_typo_hid_is_rejected_with_its_statement(project, kb):
    project.compile(SUPPLIERS, a="Acme was foundde in 1995.")
    kb.reject(kb.statements()[0].id)
    project.compile(a="Acme was founded in 1995.")
    assert project.statuses("founded") == {"1995": "deprecated"}


def test_a_rejected_step_stays_rejected_when_its_typo_is_mended(project, kb):
    runbook = "# DiskFull\n\n## Mitigation\n\n1. Delete the backup {}.\n2. Restart the service.\n"
    project.compile("procedural", a=runbook.format("direcotry"))
    for fact in (fact for fact in kb.facts("proc:instruction") if "Delete" in fact.text):
        kb.reject(fact.id)
    project.compile(a=runbook.format("directory"))
    assert [fact.object for fact in kb.facts("proc:instruction")] == ["Restart the service."]


def test_mending_the_page_as_a_correction_says_leaves_it_verified(project, kb):
    project.compile(a=PAGE)
    right = kb.correct(about_vans(kb).id, about_vans(kb).text.replace("borow", "borrow"))[0]
    project.compile(a=PAGE.replace("borow", "borrow"))
    assert (kb.explain(right.id).status, kb.review_queue()) == ("verified", [])


@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("It is shut on Firday.", "It is shut on Friday.", True),
        ("Pay 1000 by e-mail.", "Pay 1,000 by email.", True),
        ("Open 9-5", "Open 9–5.", True),
        ("Run make first.", "Run `make` first.", True),
        ("Don't.", "Do not.", True),
        ("Vistors wait.", "Visitors wait.", True),
        ("3 Backups > x", "4 Backups > x", True),
        ("A hour.", "An hour.", True),
        ("Ask IT", "Ask it", False),
        ("Delete .env", "Delete env", False),
        ("In Iran > x", "In Irak > x", False),
        ("It is nott so", "It is note so", False),
        ("5 mg", "5 Mg", False),
        ("If status != ok", "If status = ok", False),
        ("No, approval is needed", "No approval is needed", False),
        ("HTTP > x", "HTTPS > x", False),
        ("2.1 Release > x", "3.1 Release > x", False),
        ("At –5 °C", "At 5 °C", False),
        ("(500) EUR", "500 EUR", False),
        ("*.example.com", "example.com", False),
        ("Re-sign it", "Resign it", False),
        ('Cut 6"', "Cut 6'", False),
        ("Use -v", "Use -V", False),
        ("Up to 5 Mb", "Up to 5 MB", False),
        ("It is unencrypted", "It is encrypted", False),
        ("We hire them", "We fire them", False),
        ("1 5", "15", False),
    ],
)
def test_which_edits_keep_the_meaning(old, new, is_the_same):
    parts = (written.rpartition(" > ") for written in (old, new))
    assert means_the_same(*(ScopedText(text, Scope(title), Form.SENTENCE) for title, _, text in parts)) == is_the_same


def test_both_sentences_stay_rejected_when_a_missing_full_stop_is_added(project, kb):
    project.compile(a="Visitors may enter the lab They need no badge.")
    kb.reject(kb.statements()[0].id)
    project.compile(a="Visitors may enter the lab. They need no badge.")
    assert (kb.statements(), len(kb.statements(status="deprecated"))) == ([], 3)


@pytest.mark.parametrize(
    "steps",
    [
        [{"a": "| Price | Stock | Item |\n|---|---|---|\n| 5 EUR | many | Blue widget |"}],
        [{"a": "- Blue widget: 5 EUR"}],
        [{"a": "Gone.", "b": "# Shop\n\nThe blue widget is 5 EUR today."}],
        [{"a": "Gone."}, {"a": "Gone.\n\nThe blue widget is 5 EUR today."}],
    ],
)
def test_a_rejected_claim_that_returns_in_another_shape_is_queued(project, kb, steps):
    project.compile(a="| Item | Price |\n|---|---|\n| Blue widget | 5 EUR |")
    kb.reject(kb.statements()[0].id)
    for files in steps:
        project.compile(**files)
    assert [own.kind for item in kb.review_queue() if "widget" in item.text for own in item.earlier_verdicts] == [
        "reject"
    ]
