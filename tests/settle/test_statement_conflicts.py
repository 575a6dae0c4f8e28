"""A conflict between statements, through every door: review, context, lint, boundaries, forget and backup."""

import pytest

import riverbank
from riverbank import TransitionError

FIVE = "---\nowner: Security\ndate: 2025-01-05\n---\n# Security\n\nLaptops must be locked after 5 minutes."
FIFTEEN = "# Handbook\n\n## Devices\n\nLaptops must be locked after 15 minutes. The canteen is on the roof."


@pytest.fixture
def ids(project, kb):
    project.compile(five=FIVE, fifteen=FIFTEEN)
    return [kb.statements("docs/five.md")[-1].id, kb.statements("docs/fifteen.md")[0].id]


def statuses(kb, ids):
    return [kb.explain(one).status for one in ids]


def test_explain_conflict_marks_the_words_and_takes_a_path_a_topic_or_an_id(ids, kb, cli):
    shown = cli("explain-conflict", status=(0, 1)).stdout
    for part in (
        "after «5 minutes»",
        "after «15 minutes»",
        "Handbook > Devices",
        "Security",
        "2025-01-05",
        "five.md:7",
    ):
        assert part in shown
    for about in ("docs/five.md", "docs", "laptop", ids[1]):
        assert kb.explain_conflict(about) == kb.explain_conflict() != []
    assert kb.explain_conflict("canteen") == []


def test_the_summary_says_what_was_compared(ids, cli):
    shown = cli("compile", "docs").stdout
    assert "3 statements by words and quantities" in shown and "--semantic" in shown


def test_accepting_one_side_rejects_the_other_until_it_is_undone(ids, kb):
    kb.accept(ids[0])
    assert (statuses(kb, ids), kb.explain_conflict()) == (["verified", "deprecated"], [])
    kb.undo(ids[0])
    assert statuses(kb, ids) == ["disputed", "disputed"]


def test_a_dismissal_lasts_while_both_texts_do(ids, project, kb, cli):
    cli("review", "dismiss", *ids, "--note", "One is for the lab.")
    assert project.compile(fifteen=f"{FIFTEEN} It is free.").conflicts == 0
    assert statuses(kb, ids) == ["normative", "normative"]
    assert project.compile(fifteen=FIFTEEN.replace("15", "20")).conflicts == 1
    assert project.compile(fifteen=FIFTEEN).conflicts == 0
    kb.undo(ids[0])
    assert statuses(kb, ids) == ["disputed", "disputed"]


def test_a_suspected_pair_changes_no_status_until_it_is_confirmed(project, kb, cli):
    page = "# Logging\n\nThe server writes its error log to {}."
    report = project.compile(a=page.format("stderr"), b=page.format("stdout"))
    assert (report.conflicts, report.compared.suspected, report.statements["disputed"]) == (0, 1, 0)
    (pair,) = cli("explain-conflict", "--suspected", "--json", status=(0, 1)).json()["conflicts"]
    assert (pair["kind"], pair["differs"]) == ("suspected", ["stderr", "stdout"])
    cli("review", "confirm", *(claim["id"] for claim in pair["claims"]))
    assert ([one.kind for one in kb.explain_conflict()], kb.explain_conflict(suspected=True)) == (["statement"], [])


def test_only_a_pair_in_question_can_be_dismissed(ids, kb):
    with pytest.raises(TransitionError):
        kb.dismiss(ids[0], kb.statements("docs/fifteen.md")[1].id)


def test_a_fact_read_from_the_words_that_differ_is_not_believed(project, kb):
    project.compile("policy", a="Audit logs are retained for 90 days.", b="We keep audit logs for one year.")
    assert project.fact("90 days").status == "disputed"
    project.compile("policy", b=None)
    assert project.fact("90 days").status == "extracted"


@pytest.mark.parametrize("budget", range(40, 400, 30))
def test_a_context_gives_both_sides_or_neither(ids, kb, budget):
    text = kb.rag_context("When must a laptop be locked?", max_tokens=budget).text
    assert ("after 5 minutes" in text) == ("after 15 minutes" in text)
    assert budget < 300 or "after 5 minutes" in text


def test_a_context_brings_the_rival_that_the_question_would_not_find(project, kb):
    project.compile(a="# Privacy\n\nAudit logs are kept for 30 days.", b="Audit logs are kept for 90 days.")
    context = kb.rag_context("privacy")
    assert "90 days" in context.text and len(context.conflicts) == 1


def test_lint_warns_of_each_side_and_fails_only_if_asked_to(ids, cli):
    findings = cli("lint", "docs", "--json").json()["findings"]
    assert [(one["path"], one["line"], one["severity"]) for one in findings if one["rule"] == "contradiction"] == [
        ("docs/fifteen.md", 5, "warning"),
        ("docs/five.md", 7, "warning"),
    ]
    cli("lint", "docs", "--fail-on", "warning", status=1)


def test_forgetting_one_side_erases_it_and_frees_the_other(ids, kb, sql):
    kb.argue(ids[1], "Too long.")
    assert kb.forget("docs/fifteen.md").statements_erased == 2
    assert statuses(kb, ids[:1]) == ["normative"]
    stored = "".join(row for (row,) in sql.execute("SELECT t::text FROM term t"))
    assert "15 minutes" not in stored and "canteen" not in stored and "5 minutes" in stored


def test_a_backup_holds_statements_and_the_verdicts_on_pairs(ids, project, kb, server):
    project.compile(c="Audit logs are kept for 30 days.", d="Audit logs are kept for 90 days.")
    kb.dismiss(*ids)
    kb.backup("store.backup")
    with riverbank.connect(server.create()) as copy:
        copy.restore("store.backup")
        assert (copy.statements(), copy.explain_conflict()) == (kb.statements(), kb.explain_conflict())
        project.write("e.md", "Laptops must be locked after 30 minutes.")
        assert copy.compile("docs").conflicts == 2


def test_an_objection_to_a_statement_disputes_the_fact_that_it_gave(project, kb):
    project.compile(a="Initech was founded in 1990. The meal allowance is $50 per day.")
    founded, meals = kb.statements()
    for one in (founded, meals):
        kb.argue(one.id, "It is out of date.")
    assert project.fact("1990").status == "disputed"
    assert kb.rag_context("When was Initech founded?").epistemic_state == "UNCERTAIN"
    assert "(disputed)" in kb.ask("What is the meal allowance?", use_model=False).answer
    kb.argue(founded.id, rebuttal="The register agrees.")
    assert project.fact("1990").status == "extracted"


def test_ask_gives_every_side_of_a_conflict_that_answers_and_no_other_conflict(project, kb):
    table = "# Plans\n\n| Plan | Price |\n|-|-|\n| Starter | ${} |\n| Studio | $12 |"
    project.compile(
        a=table.format(3), b=table.format(5), c="Acme Corp is based in Pune.", d="Acme Corp is based in Delhi."
    )
    starter, studio, acme = (
        kb.ask(question, use_model=False).answer
        for question in (
            "What is the Starter plan price?",
            "What is the Studio plan price?",
            "Where is Acme Corp based?",
        )
    )
    assert "$3" in starter and "$5" in starter and "(disputed)" not in studio
    assert "Pune" in acme and "Delhi" in acme


def test_one_command_dismisses_a_whole_conflict_and_a_newcomer_opens_it_again(project, kb, cli):
    project.compile(**{f"p{days}": f"Audit logs are kept for {days} days." for days in range(2, 42)})
    (conflict,) = kb.explain_conflict()
    program, *command = conflict.resolution.split(" or ")[-1].split()
    assert (program, len(command), len(conflict.claims)) == ("riverbank", 3, 40)
    cli(*command)
    assert (kb.explain_conflict(), kb.status().statements["disputed"]) == ([], 0)
    assert project.compile(late="Audit logs are kept for 99 days.").conflicts == 1
    project.compile(late=None)
    kb.undo(conflict.claims[-1].id)
    assert kb.explain_conflict() == [conflict]


def test_accepting_a_side_of_a_large_conflict_rejects_every_other_value_and_none_that_agrees(project, kb):
    pages = {f"p{days}": f"Audit logs are kept for {days} days." for days in range(2, 42)}
    project.compile(weeks="We keep audit logs for 2 weeks.", **pages)
    (conflict,) = kb.explain_conflict()
    assert sorted(len(position.claims) for position in conflict.positions) == [1] * 39 + [2]
    kb.accept(kb.statements("docs/p14.md")[0].id)
    assert sorted(one.status for one in kb.statements()) == ["extracted", "verified"]


def test_a_conflict_is_found_among_any_number_of_statements_that_agree_with_both_sides(project, kb):
    pages = {f"p{days}": f"Audit logs are kept for {days} to 900 days." for days in range(2, 102)}
    project.compile(a="Audit logs are kept for 400 days.", b="Audit logs are kept for 500 days.", **pages)
    assert ["400 days", "500 days"] in [sorted(conflict.differs) for conflict in kb.explain_conflict()]


def test_forgetting_a_side_erases_a_dismissal_of_the_whole_and_says_so_at_once(project, kb):
    project.compile(**{f"p{days}": f"Audit logs are kept for {days} days." for days in (30, 60, 90)})
    kb.dismiss(kb.statements("docs/p30.md")[0].id)
    assert (kb.forget("docs/p30.md").verdicts_erased, kb.status().conflicts) == (1, 1)
