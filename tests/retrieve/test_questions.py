import pytest

from helpers import SUPPLIERS
from riverbank import UsageError
from riverbank.retrieve.token_budget import count_tokens

HANDBOOK = {
    "leave": """---
layout: page
---
# Leave

## Spain

Employees get 23 days of paid vacation per year.

## Canada

Employees get 15 days of paid vacation per year.

## Sabbaticals

We might introduce sabbaticals next year.

## Can I sell unused days?

No.
""",
    "travel": """# Travel

Book trains through [the portal](https://portal.example/book?team=1). Receipts must be uploaded within 10 days.

The following are not reimbursed:

- Parking fines
- Minibar drinks

| City | Hotel per night |
|---|---|
| Lisbon | €110 |
| Ottawa | $190 |
""",
    "teams": """# Teams

The Risk team mentors the Payments team. Kim Roe is the deputy treasurer. Ticket OPS-4471 tracks the move.""",
    "queue": """# QueueBacklogGrowing

## Diagnosis

Check whether the queue backlog is growing on every shard.

## Mitigation

1. Pause the importer.
2. Add two consumers:

   ```sh
   queuectl scale --consumers +2
   ```
""",
}


@pytest.fixture
def handbook(project):
    project.compile(**HANDBOOK)
    return project.kb


ANSWERS = [
    ("how many vacation days do employees get in spain", "KNOWN", "Spain: Employees get 23 days"),
    ("when must receipts be uploaded?", "KNOWN", "Receipts must be uploaded within 10 days [1]"),
    ("Are parking fines reimbursed?", "KNOWN", "The following are not reimbursed: Parking fines"),
    ("Can I sell unused days?", "KNOWN", "Can I sell unused days? No."),
    ("What is the hotel per night in Lisbon?", "KNOWN", "City | Hotel per night: Lisbon | €110"),
    ("What is OPS4471?", "UNCERTAIN", "tracks the move"),
    ("Who mentors the Payments team?", "KNOWN", "The Risk team"),
    ("What should I do when the queue backlog is growing?", "KNOWN", "queuectl scale --consumers +2"),
    ("how many vacation days do employees get", "UNCERTAIN", "Canada: Employees get 15 days"),
    ("Will we introduce sabbaticals?", "UNCERTAIN", "(speculative)"),
    ("Who is the treasurer?", "UNCERTAIN", "deputy treasurer"),
    ("Why must receipts be uploaded?", "UNCERTAIN", "within 10 days"),
    ("Who mentors the Risk team?", "UNKNOWN", "I don't know"),
    ("How many vacation days do employees get in Peru?", "UNKNOWN", "I don't know"),
    ("What is OPS-4472?", "UNKNOWN", "I don't know"),
    ("where is the bicycle shed", "UNKNOWN", "I don't know"),
]


def test_a_statement_answers_with_its_labels_and_the_state_says_how_far(handbook):
    found = [handbook.ask(question) for question, _, _ in ANSWERS]
    assert [(one.question, one.epistemic_state) for one in found] == [one[:2] for one in ANSWERS]
    assert [one.answer for one, (*_, words) in zip(found, ANSWERS, strict=True) if words not in one.answer] == []


def test_an_item_keeps_its_lead_in_on_a_page_with_no_title(project):
    project.compile(a="The following are not reimbursed:\n\n- Parking fines\n- Minibar drinks")
    assert "not reimbursed: Parking fines" in project.kb.ask("Are parking fines reimbursed?").answer


def test_a_statement_that_only_may_answer_is_not_given_as_the_answer(handbook):
    sure, unsure = (handbook.rag_context(f"{word} must receipts be uploaded?") for word in ("When", "Why"))
    assert (sure.answers, sure.possible_answers) == (unsure.possible_answers, unsure.answers)
    assert [one.id for one in sure.statements] == sure.answers != []
    assert "Believed:" in sure.text and "Believed:" not in unsure.text


def test_a_disputed_stale_or_rejected_statement_is_not_known(project):
    badges = "# Badges\n\nA lost badge costs ${} to replace."
    project.compile(
        "name: dated\neditorial_policy: {stale_after: 1 year}",
        a=badges.format(20),
        b=badges.format(35),
        c="---\ndate: 2001-01-01\n---\nThe canteen closes at 3 pm.",
        d="The gym opens at 6 am.",
    )
    project.kb.reject(next(one.id for one in project.kb.statements() if "gym" in one.text))
    questions = ("How much does a lost badge cost?", "When does the canteen close?", "When does the gym open?")
    disputed, stale, rejected = map(project.kb.ask, questions)
    assert [one.epistemic_state for one in (disputed, stale, rejected)] == ["UNCERTAIN", "UNCERTAIN", "UNKNOWN"]
    assert "$20" in disputed.answer and "$35" in disputed.answer and "(stale)" in stale.answer


def test_headings_front_matter_and_link_markup_take_no_room(handbook):
    text = "".join(handbook.rag_context(one).text for one in ("How do I book trains?", "leave page layout in Spain"))
    assert "Book trains through the portal" in text
    assert not any(one in text for one in ("](", "##", "---"))
    assert "layout" not in handbook.rag_context("vacation in Spain").text


def test_a_tight_budget_keeps_the_answering_line_whole_and_no_bare_numbers(project):
    steps = "".join(f"{number}. Inspect rack {number} for loose cables and dust.\n" for number in range(1, 30))
    project.compile(a=f"# Rounds\n\n{steps}30. Return the master key to the front desk before 6 pm.")
    for budget in range(130, 500, 37):
        context = project.kb.rag_context("Where do I return the master key?", budget)
        assert count_tokens(context.text) <= budget
        assert "Return the master key to the front desk before 6 pm." in context.text
        assert all(len(line) > 10 for one in context.passages for line in one.text.splitlines())


def test_an_answer_is_not_known_without_the_command_that_it_introduces(handbook):
    contexts = [handbook.rag_context("How do I add two consumers?", budget) for budget in range(60, 400, 10)]
    assert {("queuectl" in one.text, one.epistemic_state) for one in contexts} == {
        (False, "UNCERTAIN"),
        (True, "KNOWN"),
    }


def test_an_endless_sentence_is_shown_where_it_matches(project):
    project.compile(a="We ship crates " + "and barrels " * 900 + "and the courier cutoff is 16:45")
    assert "courier cutoff is 16:45" in project.kb.ask("What is the courier cutoff?", 300).answer


def test_what_a_passage_shows_is_never_called_not_compiled(project):
    project.compile(SUPPLIERS, a="Acme is based in Oslo. Two cousins, tired of banking, founded it and named it Acme.")
    context = project.kb.rag_context("When was Acme founded?")
    assert "Two cousins" in context.text and "Not compiled" not in context.text


def test_names_match_with_their_symbols_and_capitals(project):
    project.write(
        "makers.csv",
        "Name,Creator\nNova X2,Al One\nNova X2+,Al Two\n.ZIG,Bo One\nZig,Bo Two\nZed 2.1,Cy One\nZed 21,Cy Two\n",
    )
    project.compile(
        a="Reed & Lowe is based in York. WHO is based in Geneva. IT is led by Di Park.",
        b="# Brisk\n\nThe CEO of Brisk is Eve Lund.",
        c="The Nova X2+ costs $900. The Nova X2 costs $700.",
    )
    wanted = {
        "Who created Nova X2+?": "Al Two",
        "Who created Nova X2?": "Al One",
        "Who created .ZIG?": "Bo One",
        "Who created Zed 2.1?": "Cy One",
        "Where is Reed & Lowe based?": "York",
        "Where is WHO based?": "Geneva",
        "Who leads IT?": "Di Park",
        "Who is the CEO of Brisk?": "Eve Lund",
    }
    for question, value in wanted.items():
        context = project.kb.rag_context(question)
        values = [one.object_label for one in context.facts if one.id in context.answers]
        assert (question, context.epistemic_state, values) == (question, "KNOWN", [value])
    assert project.kb.ask("How much does the Nova X2 cost?").answer.startswith("The Nova X2 costs $700")
    assert project.kb.rag_context("Who created Zed 2.12?").epistemic_state == "UNKNOWN"


@pytest.mark.parametrize(("word", "path"), [("비밀번호", "docs/ko.md"), ("รหัสผ่าน", "docs/th.md")])
def test_a_word_is_found_inside_korean_and_thai_text(project, word, path):
    project.compile(ko="비밀번호는 매달 변경됩니다.", th="ต้องเปลี่ยนรหัสผ่านทุกเดือน", en="Passwords change monthly.")
    assert [one.path for one in project.kb.rag_context(word).passages] == [path]


def test_source_narrows_a_context_an_answer_and_a_check(project, cli):
    project.write("north/fees.md", "# Lockers\n\nA locker costs $5 per month. Acme was founded in 1995.")
    project.write("south/fees.md", "# Lockers\n\nA locker costs $9 per month. Towels are free. Acme is based in Oslo.")
    project.compile(SUPPLIERS)
    for question, state in (
        ("Are towels free?", "UNKNOWN"),
        ("Where is Acme based?", "UNKNOWN"),
        ("When was Acme founded?", "KNOWN"),
    ):
        assert project.kb.ask(question, source="north").epistemic_state == state
    disputed = project.kb.rag_context("How much does a locker cost?", source=["north/*.md"])
    assert disputed.epistemic_state == "UNCERTAIN" and "1 in sources that were not asked for" in disputed.text
    assert "$9" not in str(disputed.to_json()) and "south" not in str(disputed.to_json())
    for claim in ("Towels are free.", "Acme is based in Oslo."):
        states = [
            cli("check", claim, "--source", one, "--json").json()["epistemic_state"] for one in ("north", "south")
        ]
        assert states[0] != states[1] == "EVIDENCED"
    assert "Towels" not in cli("context", "towels and lockers", "--source", "north").stdout
    with pytest.raises(UsageError, match="No source matches “east”"):
        project.kb.rag_context("Are towels free?", source="east")


def test_many_rivals_are_counted_and_not_listed(project):
    project.compile(SUPPLIERS, **{f"p{at}": f"Acme was founded in {1900 + at}." for at in range(60)})
    context = project.kb.rag_context("When was Acme founded?")
    assert "against 56 more, from" in context.text and context.text.count("against") == 4
    assert (context.epistemic_state, len(context.conflicts[0].claims)) == ("UNCERTAIN", 60)


def test_rejecting_a_garbled_fact_does_not_discredit_its_sentence(project):
    project.compile(a="Borealis is owned by Platform Engineering until the migration ends.")
    garbled = project.fact("Borealis — owner")
    project.kb.reject(garbled.id)
    said = garbled.evidence[0].quote
    context = project.kb.rag_context("What holds for Borealis until the migration ends?")
    assert [one.caution for one in context.passages if "Borealis" in one.text] == [None]
    assert project.kb.check(said).epistemic_state == "EVIDENCED"
    assert project.kb.assess(said, context, require_citations=False).epistemic_state == "KNOWN"
    assert project.kb.rag_context("Who owns Borealis?").epistemic_state != "KNOWN"
