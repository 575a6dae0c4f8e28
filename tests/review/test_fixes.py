"""One verdict settles a disagreement, each place that lost becomes a fix, and a compile closes the mended ones."""

import pytest

from helpers import SUPPLIERS
from riverbank.judge.words.mending import Side, mended
from riverbank.model.statements import Form, Scope, ScopedText

RULE = "Expense claims must be submitted within {} of the purchase."
PAGES = {
    name: f"---\nowner: {owner}\n---\n# Expenses\n\n{RULE.format(value)}\n"
    for name, owner, value in (
        ("policy", "Finance", "30 days"),
        ("faq", "People", "two weeks"),
        ("tips", "IT", "14 days"),
    )
}


def statement(kb, words):
    (found,) = (own for own in kb.statements() if words in own.text)
    return found.id


def listed(kb, **options):
    return [(fix.path.removeprefix("docs/"), fix.wrong, fix.right) for fix in kb.fixes(**options)]


def test_choosing_a_position_makes_a_fix_of_every_other_place(kb, project):
    project.compile(**PAGES)
    assert kb.fixes() == []
    kb.accept(statement(kb, "30 days"), by="Ada", note="As the policy says.")
    assert kb.explain_conflict() == []
    assert listed(kb) == [("faq.md", "two weeks", "30 days"), ("tips.md", "14", "30")]
    (fix,) = kb.fixes(owner="people")
    assert (fix.line, fix.owner, fix.new, fix.accepted.evidence[0].path) == (
        6,
        "People",
        RULE.format("30 days"),
        "docs/policy.md",
    )
    assert (fix.verdict.by, fix.verdict.note) == ("Ada", "As the policy says.")
    kb.undo(fix.id)
    assert kb.fixes() == []


def test_writing_a_position_makes_a_fix_of_every_place_that_disagrees(kb, project):
    project.compile(**PAGES)
    kb.correct(statement(kb, "two weeks"), RULE.format("45 days"))
    assert kb.explain_conflict() == []
    assert [fix.new for fix in kb.fixes()] == [RULE.format("45 days")] * 3


def test_writing_what_one_side_says_keeps_that_side(kb, project):
    project.compile(**PAGES)
    kb.correct(statement(kb, "two weeks"), "Expense claims must be sent in within 30 days.")
    assert [(fix.path, fix.new) for fix in kb.fixes()] == [
        ("docs/faq.md", "Expense claims must be sent in within 30 days."),
        ("docs/tips.md", RULE.format("30 days")),
    ]


def test_a_correction_of_other_words_settles_nothing_of_the_disagreement(kb, project):
    project.compile(**PAGES)
    kb.correct(statement(kb, "two weeks"), RULE.format("two weeks").replace("purchase", "order"))
    assert listed(kb) == [("faq.md", "purchase.", "order.")]


def test_a_fix_follows_a_later_verdict_on_what_won(kb, project):
    project.compile(**PAGES)
    kb.accept(statement(kb, "30 days"))
    kb.correct(statement(kb, "30 days"), RULE.format("60 days"))
    assert [fix.new for fix in kb.fixes()] == [RULE.format("60 days")] * 3


def test_a_rejection_alone_is_a_fix_with_no_right_words(kb, project):
    project.compile(policy=PAGES["policy"], **{"archive/policy": PAGES["policy"]})
    kb.reject(statement(kb, "30 days"))
    assert listed(kb) == [("policy.md", None, None)]
    project.compile(policy="# Expenses\n\nAsk your manager.")
    assert kb.fixes() == []
    assert [change.fact.text for change in kb.diff().statements_removed] == [RULE.format("30 days")]


@pytest.mark.parametrize(
    ("sentence", "verdict", "right"),
    [
        (
            "Acme was established in 2001 by two friends.",
            ("accept", "founded: 1998"),
            "Acme was established in 1998 by two friends.",
        ),
        ("Acme is based in Bergen today.", ("accept", "city: Oslo"), "Acme is based in Oslo today."),
        ("Bolt was founded in 2001.", ("correct", "Bolt — founded", "2002"), "Bolt was founded in 2002."),
        ("Bolt was founded in 2001.", ("reject", "Bolt — founded"), None),
    ],
)
def test_a_verdict_on_facts_mends_the_sentence_that_they_were_read_from(kb, project, sentence, verdict, right):
    project.compile(SUPPLIERS, a="Acme was founded in 1998. Acme is based in Oslo.", b=sentence)
    getattr(kb, verdict[0])(project.fact(verdict[1]).id, *verdict[2:])
    assert [fix.new for fix in kb.fixes()] == ([right] if right else [])


def test_a_corrected_value_gives_no_words_where_the_sentence_would_have_to_change_with_it(kb, project):
    project.compile(a="Initech has 200 employees. Hooli was founded in 2001.")
    kb.correct(project.fact("employees: 200").id, "1")
    kb.correct(project.fact("date: 2001").id, "2002-05-03")
    assert [fix.new for fix in kb.fixes()] == [None, None]


@pytest.mark.parametrize("value", ["30 days", "thirty days"])
def test_a_compile_closes_a_mended_fix_and_shows_it_as_an_edit(kb, project, value):
    project.compile(**PAGES)
    kb.accept(statement(kb, "30 days"))
    report = project.compile(faq=PAGES["faq"].replace("two weeks", value))
    assert (report.warnings, kb.review_queue(), listed(kb)) == ([], [], [("tips.md", "14", "30")])
    changes = kb.diff()
    assert [(edit.change, edit.closes_fix) for edit in changes.statements_edited] == [(f"two weeks → {value}", True)]
    assert changes.statements_added == changes.statements_removed == []
    project.compile()
    summary = kb.list_compiles().items[0]
    assert (summary.added, summary.changed, summary.removed) == (0, 1, 0)


def test_neither_a_typo_nor_a_rename_closes_a_fix(kb, project):
    project.compile(policy=PAGES["policy"], faq=PAGES["faq"])
    kb.accept(statement(kb, "30 days"))
    for pages in (
        {"faq": None, "help": PAGES["faq"]},
        {"help": PAGES["faq"].replace("Expense claims", "Expense Claims")},
    ):
        project.compile(**pages)
        assert listed(kb) == [("help.md", "two weeks", "30 days")]
        assert not any(edit.closes_fix for edit in kb.diff().statements_edited)
    report = project.compile(
        help=PAGES["faq"].replace("Expense claims", "Expense Claims").replace("two weeks", "thirty days")
    )
    assert (report.fixes_closed, kb.review_queue()) == (1, [])


def test_moving_the_rejected_words_to_another_page_closes_no_fix(kb, project):
    project.compile(policy=PAGES["policy"], faq=PAGES["faq"], help="# Expenses\n\nAsk your manager.")
    kb.accept(statement(kb, "30 days"))
    report = project.compile(faq="# Expenses\n\nKeep the receipts.", help=PAGES["faq"])
    assert (report.fixes_closed, listed(kb)) == (0, [("help.md", "two weeks", "30 days")])


def test_each_mended_place_is_counted_and_shown_in_its_own_page(kb, project):
    pages = PAGES | {"copy": PAGES["faq"] + f"\nKeep the receipts.\n\n{RULE.format('two weeks')}\n"}
    project.compile(**pages)
    kb.accept(statement(kb, "30 days"))
    assert len(kb.fixes()) == 4
    mends = {name: text.replace("two weeks", "30 days").replace("14", "30") for name, text in pages.items()}
    assert project.compile(**mends).fixes_closed == 4
    assert [(edit.path, edit.line, edit.change) for edit in kb.diff().statements_edited] == [
        ("docs/copy.md", 6, "two weeks → 30 days"),
        ("docs/faq.md", 6, "two weeks → 30 days"),
        ("docs/tips.md", 6, "14 → 30 days"),
    ]


@pytest.mark.parametrize(("right", "to_mend"), [("policy", "v2/faq"), ("v1/policy", "v1/faq")])
def test_only_the_edition_that_a_verdict_was_about_is_to_be_mended(kb, project, right, to_mend):
    project.compile(**{"v1/faq": PAGES["faq"], "v2/faq": PAGES["faq"], right: PAGES["policy"]})
    kb.accept(statement(kb, "30 days"))
    assert listed(kb) == [(f"{to_mend}.md", "two weeks", "30 days")]
    report = project.compile(**{to_mend: PAGES["faq"].replace("two weeks", "30 days")})
    assert (report.fixes_closed, kb.fixes()) == (1, [])


@pytest.mark.parametrize(
    ("wrong", "right", "expected"),
    [
        ("Send it within two weeks.", "The limit is 30 days.", "Send it within 30 days."),
        ("Send it within two weeks.", "It is due no later than 30 days after.", "Send it within 30 days."),
        ("There is a 14-day limit.", "The limit is 30 days.", "There is a 30-day limit."),
        ("The limit is 14 days.", "There is a 30-day limit.", "The limit is 30 days."),
        ("The stipend is $500, paid on day 3.", "We pay a stipend of $1,027.", "The stipend is $1,027, paid on day 3."),
        ("Keep 3 copies for 7 days.", "Keep 3 copies for 30 days.", "Keep 3 copies for 30 days."),
        ("There is a 14 day limit.", "The limit is 8 days.", "There is an 8 day limit."),
        ("There is an 8-hour limit.", "The limit is two days.", "There is a two-day limit."),
        ("The stipend is $500 a month.", "We pay $700.", "The stipend is $700 a month."),
        ("You get two weeks.", "Thirty days are allowed.", "You get thirty days."),
        ("The monthly call is open.", "Weekly calls are held.", "The weekly call is open."),
        ("The monthly call is open.", "We meet three times per year.", None),
        ("We meet 2 to 3 times per week.", "We meet monthly.", None),
        ("We report weekly or monthly.", "Reports are annual.", None),
        ("Send it within 14 days of the trip.", "Wait at least 30 days.", None),
        ("Wait at most 14 days.", "Wait at least 30 days.", "Wait at least 30 days."),
        ("The timeout is 60 seconds.", "The default is 30.", None),
        ("Give two weeks' notice.", "The notice is 1 month.", None),
        ("It is due on March 3.", "It falls due in April 2025.", None),
        ("There are 3 days left.", "You have 1 day.", None),
        ("Logs last 7 days, and backups 14 days.", "We keep them for 30 days.", None),
        ("Laptops must not be left in cars.", "Laptops must be left in cars.", "Laptops must be left in cars."),
        ("It starts at 10:00 CET.", "It starts at 14:00 UTC.", "It starts at 14:00 UTC."),
        ("Join at 10am Pacific time.", "It starts at 2pm Eastern time.", None),
        ("Join at 10:00 CET.", "It starts at 14:00 CET.", "Join at 14:00 CET."),
        ("The fee is $100 (€90).", "The fee is $200.", None),
        ("The audit is on Monday, 3 May 2027.", "The audit is on 9 June 2027.", None),
        ("Each team has 2 managers.", "Each team has 1 manager.", "Each team has 1 manager."),
        ("The fee is $100 excluding VAT.", "We charge $150 including VAT.", None),
        ("The fee is $100 a month.", "We charge $900 annually.", None),
        ("The fee is $100 a month.", "We charge $90 monthly.", "The fee is $90 a month."),
        ("Tell us 30 days before the end.", "Give notice 14 days after the end.", None),
        ("The limit is 5 degrees.", "The limit is -3 degrees.", None),
        (
            "Umbrella is based in France.",
            "Umbrella is based in the Netherlands.",
            "Umbrella is based in the Netherlands.",
        ),
        (
            "Leave is approved by the Finance Director.",
            "Leave is approved by Ann Lee.",
            "Leave is approved by Ann Lee.",
        ),
        ("Ask in the old channel.", "Questions go to the help desk.", None),
    ],
)
def test_only_the_words_that_differ_are_replaced_and_only_where_that_is_certain(wrong, right, expected):
    sides = (Side(ScopedText(text, Scope("Policy", ()), Form.SENTENCE)) for text in (wrong, right))
    assert mended(*sides) == expected
