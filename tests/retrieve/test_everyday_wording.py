"""Questions in the asker's own words, and how much of the store a search reads for them."""

import pytest

from riverbank.text.stems import stem, words
from riverbank.text.synonyms import as_documents_say

PAGES = {
    "loss": "# Bereavement\n\nWe give 15 days after the loss of a parent.",
    "orders": "# Orders\n\nThe finance team authorizes each procurement.",
    "tone": "# Tone\n\nDon't oversell. Don't shout.",
    "demos": "# Demos\n\nSmall fixes need no demo.\n\n## Days\n\nA demo is on a Thursday.",
    "review": "# Reviews\n\nPoint out each mistake.",
    "memory": "# Sandboxes\n\nThe cost of RAM is covered up to 1 GB.",
    "cdn": "# CDN plan\n\nSet up the CDN plan like this:\n\n```\ncdn plan --set-up --errors 404\n```",
    "headers": "---\ntitle: Headers\nlayout: docs\n---\n\nThe router adds these headers:\n\n```\nX-Frame: DENY\n```",
}


@pytest.fixture
def office(project):
    project.compile(**PAGES)
    return project.kb


def test_an_everyday_word_finds_the_formal_one_and_proves_nothing(office):
    for question, page in (("How long for dad's funeral?", "loss"), ("Who signs off what I buy?", "orders")):
        context = office.rag_context(question)
        assert context.passages[0].path == f"docs/{page}.md"
        assert context.epistemic_state != "KNOWN"
    assert office.check("We give 15 days after the loss of a dad.").epistemic_state != "EVIDENCED"


def test_a_phrase_is_found_in_any_form_and_across_small_words():
    found = dict(as_documents_say(words("She got rid of it and is out of the office.")))
    assert stem("delete") in found["get", "rid"] and stem("absence") in found["out", stem("office")]


def test_the_parts_of_a_contraction_are_no_topic(office):
    assert office.rag_context("What don't I demo?").passages[0].path == "docs/demos.md"


def test_what_only_resembles_an_answer_is_not_known(office):
    for question in ("What's the point of one-on-ones?", "How much does RAM cost?", "How long to set up the CDN plan?"):
        context = office.rag_context(question)
        assert (context.epistemic_state, bool(context.passages)) == ("UNCERTAIN", True), question


def test_code_just_after_the_front_matter_is_shown_and_the_front_matter_is_not(office):
    text = office.rag_context("Which headers does the router add?").text
    assert "X-Frame: DENY" in text and "layout" not in text


@pytest.mark.parametrize(
    ("page", "shown", "hidden"),
    [
        ("\nNote: it is a ferry.\n\nOn the ferry:\n\n1. Close the hatch.\n2. Sound the horn.", "2. Sound", "…"),
        ('+++\nnote = """\n---\n"""\nlayout = "x"\n+++\n\nRun the ferry:\n\n```\nsail\n```', "sail", "layout"),
        ("---\n# A remark\nlayout: x\n---\n\nRun the ferry:\n\n```\nsail\n```", "sail", "layout"),
    ],
)
def test_front_matter_is_what_its_own_fences_enclose(project, page, shown, hidden):
    project.compile(page=page)
    text = project.kb.rag_context("How do I run the ferry?").text
    assert shown in text and hidden not in text


@pytest.mark.parametrize(
    ("heading", "question", "items"),
    [
        ("Things to check on exit", "What do I check on exit?", ("Badge", "Review notes", "Check keys", "Laptop")),
        ("How to wipe a laptop", "How do I wipe a laptop?", ("Back up the disk", "Sign out", "Delete the partition")),
    ],
)
def test_a_list_is_whole_and_in_order_though_an_item_has_a_word_of_the_question(project, heading, question, items):
    project.compile(page=f"# Guide\n\n## {heading}\n\n" + "".join(f"1. {item}.\n" for item in items))
    answer = project.kb.ask(question, use_model=False).answer
    assert tuple(sorted(items, key=answer.index)) == items


def test_a_price_is_asked_for_only_if_nothing_else_is_measured(project):
    project.compile(fees="# Fees\n\nThe storage fee covers 50 GB of storage.\n\nA lookup costs 5 credits.")
    for question in ("How much storage does the storage fee cover?", "How much does a lookup cost?"):
        assert project.kb.rag_context(question).epistemic_state == "KNOWN", question


def test_a_larger_budget_reads_more_fragments(project):
    project.compile(**{f"site{at}": f"# Site {at}\n\nThe ladder is kept in shed {at}." for at in range(40)})
    small, large = (project.kb.rag_context("Where is a ladder kept?", budget).passages for budget in (1000, 3000))
    assert len(small) <= 10 < 20 <= len(large)
