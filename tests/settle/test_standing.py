"""Which pages count: drafts, archives, editions, translations, memos and proposals, in statuses and conflicts."""

import pytest

from helpers import SUPPLIERS
from riverbank import Status
from scripted_judge import answer_all

RULE = "# Badges\n\nBadges expire after {} days.\n"


def compiled(project, files, **options):
    for name, text in files.items():
        project.write(name, text)
    return project.kb.compile(project.folder, **options)


def statuses(kb):
    return {statement.text: statement.status for statement in kb.statements(status=list(Status))}


def dated(date, text, title="Badges"):
    return f"---\ndate: {date}\n---\n# {title}\n\n{text}\n"


@pytest.mark.parametrize(
    ("name", "front_matter", "status", "kind"),
    [
        ("new.md", "draft: true", "speculative", "draft"),
        ("_drafts/badges.md", "", "speculative", "draft"),
        ("earlier.md", "status: archived", "deprecated", "archived"),
        ("archive/2018/badges.md", "", "deprecated", "archived"),
    ],
)
def test_a_draft_or_an_archive_is_not_believed_and_disputes_nothing(project, kb, name, front_matter, status, kind):
    other = f"---\n{front_matter}\n---\n{RULE.format(60)}" if front_matter else RULE.format(60)
    report = compiled(project, {"badges.md": RULE.format(30), name: other})
    assert statuses(kb) == {"Badges expire after 30 days.": "extracted", "Badges expire after 60 days.": status}
    assert (report.conflicts, report.compared.suspected, report.compared.by_words) == (0, 0, 1)
    assert [(group.kind, group.sources, group.example) for group in report.taken_for] == [(kind, 1, f"docs/{name}")]
    assert kb.lint() == []


def test_facts_follow_their_page_into_the_archive_and_back_with_their_verdicts(project, kb):
    project.compile(SUPPLIERS, now="Acme was founded in 1995.", then="Acme was founded in 1990. Acme is based in Oslo.")
    kb.accept(project.fact("city: Oslo").id)
    project.compile(SUPPLIERS + "sources: [{match: then.md, standing: archived}]")
    assert project.statuses("founded") == {"1995": "extracted", "1990": "deprecated"}
    explained = kb.explain(project.fact("city: Oslo").id)
    assert (explained.status, explained.history[-1].cause) == ("deprecated", "only an archive states it")
    assert explained.evidence[0].standing == "archived"
    assert project.rows("SELECT ?path { ?s pgc:standing 'archived' ; pgc:path ?path }") == [("docs/then.md",)]
    project.compile(SUPPLIERS)
    assert project.statuses("founded") == {"1995": "disputed", "1990": "disputed"}
    assert project.fact("city: Oslo").status == "verified"


def test_what_an_archive_repeats_keeps_its_status_and_gains_no_confidence(project, kb):
    compiled(project, {"badges.md": RULE.format(30)})
    (before,) = kb.statements()
    compiled(project, {"archive/badges.md": RULE.format(30).replace("days.", "days. Ask at the desk.")})
    after = kb.explain(before.id)
    assert (after.status, after.confidence) == ("extracted", before.confidence)
    assert [piece.standing for piece in after.evidence] == ["current", "archived"]


def test_the_profile_overrides_what_a_path_or_a_page_suggests(project, kb):
    files = {"badges.md": RULE.format(30), "archive/badges.md": f"---\ndraft: true\n---\n{RULE.format(60)}"}
    profile = "name: ours\nsources: [{match: archive/, standing: current}]"
    report = compiled(project, {**files, "riverbank.yaml": profile})
    assert (report.conflicts, report.taken_for) == (1, [])


def test_the_profile_names_editions_and_takes_them_away(project, kb):
    files = {"north/badges.md": RULE.format(30), "south/badges.md": RULE.format(60)}
    rules = "name: ours\nsources: [{match: north/, edition: '9.1'%s}, {match: south/, edition: '10.0'}]"
    assert compiled(project, {**files, "riverbank.yaml": rules % ""}).conflicts == 0
    assert "60 days" in kb.ask("When do badges expire?").answer
    compiled(project, {"riverbank.yaml": rules % ", latest: true"})
    assert "30 days" in kb.ask("When do badges expire?").answer
    files = {"v1/keys.md": "# Keys\n\nKeys last 5 days.", "v2/keys.md": "# Keys\n\nKeys last 9 days."}
    assert compiled(project, files).conflicts == 0
    assert compiled(project, {"riverbank.yaml": "name: ours\nsources: [{edition: ''}]"}).conflicts == 2


def site():
    files = {"faq.md": "# Exports\n\nExports are kept for 21 days.\n", "_drafts/limits.md": RULE.format(99)}
    for number in (1, 2, 3):
        table = "# Plans\n\n| Plan | Storage |\n|---|---|\n| Team | {} GB |\n"
        files[f"v{number}/en/limits.md"] = RULE.format(10 * number) + f"\nAcme was founded in 199{number}.\n"
        files[f"v{number}/en/exports.md"] = f"# Exports\n\nExports are kept for {7 * number} days.\n"
        files[f"v{number}/en/plans.md"] = table.format(f"{number},500")
        files[f"v{number}/de/limits.md"] = f"# Ausweise\n\nAusweise laufen nach {10 * number} Tagen ab.\n"
        files[f"v{number}/de/plans.md"] = table.format(f"{number}.400")
    return files | {"archive/2017/limits.md": RULE.format(5)}


def test_a_site_with_editions_languages_drafts_and_an_archive_needs_no_profile(project, cli):
    for name, text in site().items():
        project.write(name, text)
    printed = " ".join(cli("compile", "docs").stdout.split())
    assert "Editions 3 (the latest, 5 sources), 2 (5 sources), 1 (5 sources)" in printed
    assert "Translations de (6 sources)" in printed
    assert "Drafts 1 source" in printed and "Archived 1 source" in printed
    assert "Conflicts none found" in printed and "Suspected" not in printed


@pytest.mark.parametrize(
    ("name", "text", "differs"),
    [
        ("v1/en/desk.md", RULE.format(11), ["10 days", "11 days"]),
        ("v3/en/desk.md", RULE.format(31), ["30 days", "31 days"]),
        ("desk.md", RULE.format(10), ["10 days", "30 days"]),
        ("v2/en/desk.md", "# About\n\nAcme was founded in 1980.", ["1980", "1992"]),
    ],
)
def test_a_contradiction_within_one_edition_is_still_found(project, kb, name, text, differs):
    compiled(project, {**site(), name: text})
    (conflict,) = kb.explain_conflict()
    assert sorted(conflict.differs or [claim.object for claim in conflict.claims]) == differs


def test_a_contradiction_is_found_among_more_editions_than_a_group_compares(project, kb):
    files = {f"v{number}/badges.md": RULE.format(number) for number in range(2, 42)}
    files |= {f"v{number}/desk.md": RULE.format(100 + number) for number in (7, 23, 31)}
    compiled(project, files)
    assert sorted(min(conflict.differs, key=len) for conflict in kb.explain_conflict()) == [
        "23 days",
        "31 days",
        "7 days",
    ]


def test_a_lone_edition_is_current_until_a_later_one_is_compiled_beside_it(project, kb):
    assert compiled(project, {"v1/badges.md": RULE.format(30)}).taken_for == []
    project.write("v2/badges.md", RULE.format(60))
    assert kb.compile(project.folder / "v2" / "badges.md").conflicts == 0
    assert {(own.evidence[0].edition, own.evidence[0].is_latest) for own in kb.statements()} == {
        ("1", False),
        ("2", True),
    }


def test_the_correction_of_an_old_edition_stays_in_that_edition(project, kb):
    compiled(project, {"v1/badges.md": RULE.format(30), "v2/badges.md": RULE.format(60)})
    kb.correct(next(own.id for own in kb.statements() if "30" in own.text), "Badges expire after 35 days.")
    assert kb.explain_conflict() == []
    assert "60 days" in kb.ask("When do badges expire?").answer


@pytest.mark.parametrize(
    "notes",
    [
        "# Ops\n\n## Suggestions\n\nBadges expire after 60 days.",
        "# Ops\n\n## Ideas for spring\n\n### Doors\n\n- Badges expire after 60 days.",
        "# Ops\n\nProposed changes:\n\n- Badges expire after 60 days.",
        "# Ops\n\n- [ ] Badges expire after 60 days.",
    ],
)
def test_a_proposal_or_an_open_task_is_speculative_and_leaves_the_policy_believed(project, kb, notes):
    report = compiled(project, {"badges.md": RULE.format(30), "ops.md": notes})
    assert (report.conflicts, sorted(statuses(kb).values())) == (0, ["extracted", "speculative"])


def test_a_chat_puts_a_policy_under_suspicion_and_leaves_it_the_answer(project, kb):
    chat = '[{"type": "message", "user": "U1", "text": "Badges expire after 60 days.", "ts": "1700000000.000100"}]'
    report = compiled(project, {"badges.md": RULE.format(30), "desk/2023-11-14.json": chat})
    assert (report.conflicts, report.compared.suspected) == (0, 1)
    assert [(group.kind, group.name) for group in report.taken_for] == [("informal", "chat")]
    assert kb.ask("When do badges expire?").epistemic_state == "KNOWN"


@pytest.mark.parametrize("heading", ["Proposals", "Rejected payments", "Proposal deadlines"])
def test_rules_about_proposals_are_policy(project, kb, heading):
    compiled(project, {"sales.md": f"# Sales\n\n## {heading}\n\nA proposal must be signed by a director."})
    assert list(statuses(kb).values()) == ["normative"]


@pytest.mark.parametrize(
    ("policy_date", "conflicts", "suspected"), [("2024-01-01", 0, 0), ("2020-01-01", 1, 0), (None, 0, 1)]
)
def test_a_memo_disputes_only_a_page_that_is_older(project, policy_date, conflicts, suspected):
    policy = dated(policy_date, "Badges expire after 30 days.") if policy_date else RULE.format(30)
    memo = dated("2022-03-01", "Badges expire after 60 days.")
    report = compiled(project, {"badges.md": policy, "memos/2022-03-01-badges.md": memo})
    assert (report.conflicts, report.compared.suspected) == (conflicts, suspected)


@pytest.mark.parametrize(
    ("sentence", "dates", "conflicts"),
    [
        ("The travel budget is {} EUR this year.", ("2019-02-01", "2023-02-01"), 0),
        ("The travel budget is {} EUR this year.", ("2019-02-01", "2019-11-01"), 1),
        ("The travel budget is {} EUR this month.", ("2019-02-01", "2019-11-01"), 0),
        ("Staff carry {} days over to next year.", ("2019-02-01", "2023-02-01"), 1),
    ],
)
def test_this_year_is_the_year_of_the_page(project, sentence, dates, conflicts):
    pages = {
        f"{value}.md": dated(date, sentence.format(value), "Money") for value, date in zip((5, 8), dates, strict=True)
    }
    assert compiled(project, pages).conflicts == conflicts


def test_a_fact_about_this_year_has_the_pages_year_as_its_period(project):
    project.compile(news=dated("2019-02-01", "Acme has 40 employees this year.", "News"))
    assert project.fact("employees").text.endswith("40 (as of 2019)")


def test_a_superseded_record_keeps_its_status_and_its_links(project, kb):
    record = "# {}. {}\n\nDate: 2020-01-0{}\n\n## Status\n\n{}\n\n## Decision\n\nBuilds run on {}.\n"
    project.write("0001-builds.md", record.format(1, "Builds", 1, "Superseded by [ADR 2](0002-runners.md)", "Heron"))
    project.write("0002-runners.md", record.format(2, "Runners", 2, "Accepted", "Egret"))
    kb.compile(project.folder, profile="decisions")
    assert project.statuses("dec:status") == {"Superseded": "extracted", "Accepted": "extracted"}
    assert list(project.statuses("dec:supersedes").values()) == ["extracted"]
    assert project.statuses("dec:decision") == {
        "Builds run on Heron.": "deprecated",
        "Builds run on Egret.": "extracted",
    }
    assert [absence for absence in kb.absences() if absence.predicate_label != "consequences"] == []


def test_the_llm_judge_reads_each_edition_apart_and_no_draft_or_archive(project, kb):
    text = "# Keys\n\nThe VPN has {} seats.\n"
    files = {"v1/keys.md": text.format(10), "v1/desk.md": "# Desk\n\nWe bought 12 VPN licences.\n"}
    files |= {"v2/keys.md": text.format(20), "v2/desk.md": "# Desk\n\nThe desk is upstairs.\n"}
    files |= {"_drafts/keys.md": text.format(77), "archive/keys.md": text.format(88)}
    files |= {"v2/ops.md": "# Ops\n\n## Proposals\n\nThe VPN gets 66 seats.\n"}
    compiled(project, files, judge="llm", defer=True)
    texts = [request.text for request in kb.next_requests()]
    assert not any(
        "77 seats" in text or "88 seats" in text or ("10 seats" in text and "20 seats" in text) for text in texts
    )
    assert any("v1/keys.md, edition 1" in text for text in texts) and any("not policy" in text for text in texts)
    answer_all(kb)
    assert [sorted(conflict.differs) for conflict in kb.explain_conflict()] == [["10", "12"]]
    compared = kb.status().compared
    assert (compared.uncompared, compared.unchallenged, compared.suspected) == (0, 0, 1)


def test_a_statement_that_leaves_the_archive_is_read_against_what_came_meanwhile(project, kb):
    seats = "# Keys\n\nThe VPN has 10 seats.\n"
    for files in (
        {"keys.md": seats},
        {"keys.md": f"---\narchived: true\n---\n{seats}"},
        {"desk.md": "We bought 12 VPN licences."},
    ):
        compiled(project, files, judge="llm", defer=True)
        answer_all(kb)
    compiled(project, {"keys.md": seats}, defer=True)
    answer_all(kb)
    assert len(kb.explain_conflict()) == 1
