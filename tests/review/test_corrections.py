"""A reviewer can state what is right, part namesakes, and rule only on what they saw."""

import pytest

import riverbank
from helpers import SUPPLIERS

ACME = "# Acme\n\nAcme was founded in 1995."


def test_a_correction_is_a_named_verdict_that_lasts_and_can_be_undone(project, server, tmp_path):
    kb = project.kb
    project.compile(SUPPLIERS, a=ACME)
    right, wrong = kb.correct(project.fact("1995").id, "1959", by="Ada", note="A typo.")
    assert (right.text, right.status, wrong.status) == ("Acme — founded: 1959", "verified", "deprecated")
    assert [(one.owner, one.extractor) for one in right.evidence] == [("Ada", "review")]
    told = kb.explain(right.id)
    assert [(one.kind, one.by, one.note) for one in told.verdicts] == [("correct", "Ada", "A typo.")]
    assert told.history[0].cause == "stated by a reviewer"
    context = kb.rag_context("When was Acme founded?")
    assert (context.epistemic_state, "1959" in context.text) == ("KNOWN", True)
    assert (kb.status().sources, kb.missed(), [one.outcome for one in kb.replay()]) == (1, [], ["reproduced"])

    project.compile(a=None, b=f"{ACME}\n\nIt makes anvils.")
    kb.backup(tmp_path / "backup")
    with riverbank.connect(url := server.create()) as restored:
        restored.restore(tmp_path / "backup")
        assert [one.text for one in restored.facts("founded")] == [right.text]
    server.drop(url)

    kb.undo(wrong.id, by="Bob")
    assert project.statuses("founded") == {"1995": "extracted", "1959": "deprecated"}
    assert kb.explain(right.id).history[-1].cause == "verdict undone"


def test_a_later_source_challenges_a_correction(project):
    project.compile(SUPPLIERS, a=ACME)
    project.kb.correct(project.fact("1995").id, "1959")
    project.compile(b="Acme was founded in 1961.")
    assert project.statuses("founded") == {"1995": "deprecated", "1959": "verified", "1961": "disputed"}


def test_a_statement_is_corrected_under_its_scope(project):
    project.compile(a="# Leave\n\nStaff get 24 days of paid leave a year.")
    right, wrong = project.kb.correct(project.kb.statements()[0].id, "Staff get 25 days of paid leave a year.")
    assert (right.scope, right.status, right.quantities[0].value, wrong.status) == (
        "Leave",
        "verified",
        "25",
        "deprecated",
    )
    assert "25 days" in project.kb.rag_context("How many days of paid leave do staff get?").text
    assert not project.kb.explain_conflict()


def test_an_added_fact_ends_an_absence(project, cli):
    project.compile(SUPPLIERS, a=ACME)
    assert project.absent()
    assert "verified" in cli("review", "add", "Acme", "auditor", "Nordic Rail", "--by", "Ada").stdout
    assert not project.absent()
    assert project.rows("SELECT ?firm { ?s ex:auditor ?firm }") == [("http://example.org/entity/nordic_rail",)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("add", "Acme", "colour", "red"), "has a predicate `colour`"),
        (("add", "Acme", "founded", "soon"), "“soon” is no year"),
        (("add", " ", "founded", "1990"), "A subject has from 1"),
        (("add", "Acme", "type", "Planet"), "not one of the profiles' classes"),
        (("correct", "FACT", "1995"), "That is the value that it has"),
    ],
)
def test_a_correction_that_makes_no_sense_changes_nothing(project, cli, arguments, cause):
    project.compile(SUPPLIERS, a=ACME)
    before = project.kb.facts()
    assert cause in cli("review", *(one.replace("FACT", project.fact("1995").id) for one in arguments), status=2).stderr
    assert project.kb.facts() == before


def test_two_people_of_one_name_are_parted_by_source(project, cli):
    project.compile(a="Li Wen was born in 1970.", b="Li Wen was born in 1985.")
    project.kb.argue(project.fact("1985").id, "Check this.", "It is so.")
    assert "not all" in cli("entities", "split", "Li Wen", "--source", "*.md", status=2).stderr
    assert len(cli("entities", "split", "Li Wen", "--source", "b.md", "--json").json()["entities"]) == 2
    project.compile(b="Li Wen was born in 1985. Li Wen died in 2020.")
    first, second, death = (
        next(one for one in project.kb.facts() if year in one.text) for year in ("1970", "1985", "2020")
    )
    assert first.subject != second.subject == death.subject
    assert {first.status, second.status} == {"extracted"}
    assert project.kb.explain(second.id).arguments[0].objection == "Check this."
    assert len(project.kb.undo_entities("Li Wen")) == 1
    assert project.kb.status().conflicts == 1


def test_a_rebuttal_is_shown_as_one_under_its_own_author(project, cli):
    project.compile(a=ACME)
    fact = project.fact("1995").id
    project.kb.argue(fact, "The deed says 1994.", by="Ada")
    told = project.kb.argue(fact, rebuttal="That is a draft.", by="Bob")
    assert [(one.kind, one.by, one.note) for one in told.verdicts] == [
        ("object", "Ada", "The deed says 1994."),
        ("rebut", "Bob", "That is a draft."),
    ]
    assert [(one.by, one.rebutted_by) for one in told.arguments] == [("Ada", "Bob")]
    assert "Rebuttal by Bob: That is a draft." in cli("explain", fact).stdout


def test_a_verdict_or_an_undo_does_not_land_on_what_has_changed_since(project):
    kb = project.kb
    project.compile(a=ACME, b="Acme was founded in 1997.")
    fact = project.fact("1995").id
    kb.accept(fact, by="Ada", expect="disputed")
    with pytest.raises(riverbank.StaleVerdictError, match=r"now verified.*“accept” by Ada"):
        kb.reject(fact, by="Bob", expect="disputed")
    own = kb.explain(fact).verdicts[-1].id
    kb.argue(fact, "I doubt it.", by="Bob")
    with pytest.raises(riverbank.StaleVerdictError, match=r"no longer the latest.*by Bob"):
        kb.undo(fact, verdict=own)
    kb.undo(fact)
    assert {one.status for one in kb.undo(fact, verdict=own)} == {"disputed"}


def test_a_corrected_statement_gives_its_facts_and_they_meet_later_sources(project):
    project.compile(SUPPLIERS, a="# Acme\n\nAcme is based in Oslo.")
    right, *_ = project.kb.correct(project.kb.statements()[0].id, "Acme is based in Bergen.")
    assert project.statuses("city") == {"Oslo": "deprecated", "Bergen": "extracted"}
    assert [(one.rule, one.path) for one in project.kb.lint() if one.rule == "rejected"] == [("rejected", "docs/a.md")]
    project.compile(b="# Report\n\nAcme is based in Paris.")
    assert project.statuses("city")["Paris"] == "disputed"
    assert {one.path for one in project.kb.lint()} == {"docs/a.md", "docs/b.md"}
    project.kb.undo(right.id)
    assert project.statuses("city")["Bergen"] == "deprecated"


def test_a_split_that_a_rename_has_emptied_is_warned_of(project):
    project.compile(a="Li Wen was born in 1970.", b="Li Wen was born in 1985.")
    project.kb.split_entity("Li Wen", source="b.md")
    assert "no longer parts anything" in project.compile(b=None, c="Li Wen was born in 1985.").warnings[0]


def test_a_correction_rejects_nothing_but_what_it_corrects(project, kb):
    logs = "Audit logs are kept for {} days."
    project.compile(SUPPLIERS, a=logs.format(30), b=logs.format(60), c=logs.format(90), d=ACME)
    first, second, third = (next(own.id for own in kb.statements() if f"{days} " in own.text) for days in (30, 60, 90))
    kb.dismiss(first, second, third, by="Bob")
    kb.accept(third, by="Bob")
    right, *rejected = kb.correct(first, logs.format(45), by="Ada")
    assert [claim.id for claim in rejected] == [first]
    assert [kb.explain(own).status for own in (right.id, second, third)] == ["verified", "disputed", "verified"]
    assert {claim.id for claim in kb.explain_conflict()[0].claims} == {right.id, second, third}
    assert len(kb.add_fact("Acme", "founded", "1996")) == 1
    assert project.statuses("founded") == {"1995": "disputed", "1996": "verified"}


FAILOVER = """# Failover

## Mitigation

1. Page the database team.
2. Delete the write-ahead log.
3. Promote the replica:

   ```sh
   pgctl promote --force
   ```
"""


@pytest.mark.parametrize("kind", ["fact", "statement"])
def test_a_correction_takes_the_place_of_a_step_or_a_command(project, tmp_path, kind):
    project.compile("procedural", a=FAILOVER)
    statement = next(found for found in project.kb.statements() if "Delete" in found.text)
    step = project.fact("— step: Delete") if kind == "fact" else statement
    project.kb.correct(step.id, "Archive the write-ahead log.")
    project.kb.correct(project.fact("command: pgctl").id, "pgctl promote --wait")
    project.kb.render(tmp_path / "wiki")
    steps, section = (
        project.kb.ask(asked) for asked in ("What are the steps of Failover?", "How do I mitigate Failover?")
    )
    page = next((tmp_path / "wiki").glob("failover-*.md")).read_text()
    for text in (steps.answer, section.answer, page, project.fact("— mitigation:").text):
        assert text.index("Page the") < text.index("Archive the") < text.index("Promote the")
        assert "Delete the" not in text and "--force" not in text
    assert "pgctl promote --wait" in section.answer and "pgctl promote --wait" in page
    assert (steps.epistemic_state, section.epistemic_state) == ("KNOWN", "KNOWN")


def test_a_rejected_step_is_no_part_of_a_believed_section(project):
    project.compile("procedural", a=FAILOVER)
    project.kb.reject(next(found.id for found in project.kb.statements() if "Delete" in found.text))
    context = project.kb.rag_context("How do I mitigate Failover?")
    assert "2. (removed: a reviewer rejected this)" in context.text
    assert all("caution" in line for line in context.text.splitlines() if "Delete the" in line)


def test_the_rivals_of_many_claims_are_those_of_each_alone(project):
    rule = "The {} team's logs must be kept for {} days."
    project.compile(
        SUPPLIERS,
        a=f"{rule.format('billing', 30)} {rule.format('search', 30)} Acme was founded in 1995. Oslo is cold.",
        b=f"{rule.format('billing', 90)} {rule.format('search', 60)} Acme was founded in 1997.",
        c=rule.format("billing", 7),
    )
    kb = project.kb
    ids = [claim.id for claim in (*kb.statements(), *kb.facts(status="disputed"))]
    together = kb.rivals_of_each(ids)
    assert together == {claim: kb.rivals(claim) for claim in ids}
    assert {len(rivals) for rivals in together.values()} == {0, 1, 2}
