"""Which pairs of statements conflict, with no model and no profile."""

from pathlib import Path

import pytest

from riverbank.judge.words import keys


def differing(kb):
    return [sorted(conflict.differs) for conflict in kb.explain_conflict()]


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (
            "Laptops must be locked after 5 minutes.",
            "Laptops must be locked after 15 minutes.",
            ("5 minutes", "15 minutes"),
        ),
        ("The training budget is $1,500 a year.", "Our training budget is $2k per year.", ("$1,500", "$2k")),
        (
            "Access rights are reviewed quarterly.",
            "We review access rights twice a year.",
            ("quarterly", "twice a year"),
        ),
        ("Passwords need at least 12 characters.", "A password needs at least 8 characters.", ("12", "8")),
        ("| Retention | Log |\n|-|-|\n| 90 days | Audit logs |", "Keep audit logs for a year.", ("90 days", "a year")),
        ("# Hiring\n\nThe probation period is 3 months.", "# Staff\n\nThe probation period is 6 months.", ("3", "6")),
        ("The annual bonus is $7,777.", "The annual bonus is $1,000.", ("$7,777", "$1,000")),
        ("The database listens on port 5432.", "The database listens on port 5433.", ("5432", "5433")),
        ("MFA is required for all employees.", "MFA is optional for all employees.", ("required", "optional")),
        ("Salaries are paid on the 25th of each month.", "Salaries are paid on the 28th of each month.", ("25", "28")),
        ("Core hours are 10:00 to 16:00.", "Core hours are 10:00 to 15:00.", ("16:00", "15:00")),
        ("# Plans\n\n| Plan | Price |\n|-|-|\n| Team | $12 |", "| Plan | Price |\n|-|-|\n| Team | $15 |", ("12", "15")),
        (
            "Postmortem meetings last 15-30 minutes.",
            "Postmortem meetings last an hour and a half.",
            ("15-30", "a half"),
        ),
        ("Unless you change it, the upload limit is 5 MB.", "By default, the upload limit is 8 MB.", ("5 MB", "8 MB")),
        (
            "Design files are kept in Figma.",
            "We keep design files in Dropbox and review them weekly.",
            ("Figma", "Dropbox"),
        ),
        ("The pension match is 4%.", "The pension match is six percent.", ("4%", "six percent")),
        ("Attachment uploads are limited to 25 MB.", "Attachment uploads are limited to 1 GB.", ("25 MB", "1 GB")),
        ("The admin console listens on port 8443.", "The admin console listens on port 9000.", ("8443", "9000")),
        ("The agent requires Python 3.10 or later.", "The agent requires Python 3.12 or later.", ("3.10", "3.12")),
        ("The audit report is due on 1 March 2026.", "The audit report is due on 2026-04-01.", ("1 March", "04-01")),
        ("Expense claims are approved by Finance.", "Expense claims are approved by Legal.", ("Finance", "Legal")),
        ("Ada Lind leads the payments team.", "Omar Said leads the payments team.", ("Ada Lind", "Omar Said")),
        ("Database backups are encrypted at rest.", "Database backups are not encrypted at rest.", ("are", "are not")),
        (
            "Contractors may access production data.",
            "Contractors must not access production data.",
            ("may", "must not"),
        ),
        ("# Pool\n\n## idle_timeout\n\nDefault: 30", "`idle_timeout` defaults to 45 seconds.", ("30", "45 seconds")),
        (
            "| Log | Retention |\n|-|-|\n| Audit logs | 90 days |",
            "Audit logs are kept for a year.",
            ("90 days", "a year"),
        ),
        (
            "Rules:\n\n- Visitor badges expire after 8 hours",
            "A visitor badge expires after two days.",
            ("8 hours", "two days"),
        ),
    ],
)
def test_statements_that_cant_both_be_so_conflict_on_the_words_that_differ(project, kb, one, other, words):
    assert project.compile(a=one, b=other).conflicts == 1
    (conflict,) = kb.explain_conflict()
    marked = {claim.evidence[0].path: part for claim, part in zip(conflict.claims, conflict.differs, strict=True)}
    assert words[0] in marked["docs/a.md"] and words[1] in marked["docs/b.md"]
    assert (conflict.kind, {claim.status for claim in conflict.claims}) == ("statement", {"disputed"})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Access rights are reviewed twice a year.", "Access rights are reviewed every six months."),
        ("Audit logs are kept for 2 weeks.", "Audit logs are kept for fourteen days."),
        ("The training budget is $2,000.", "The training budget is $2k."),
        ("A restore drill takes 2 to 4 hours.", "A restore drill takes 3 hours."),
        ("Passwords need at least 12 characters.", "Passwords have at most 64 characters."),
        ("Audit logs are kept for 90 days.", "Debug logs are kept for 7 days."),
        ("Production backups are kept for 30 days.", "Staging backups are kept for 3 days."),
        (
            "# Leave\n\n## Colorado\n\nStaff get 48 hours of sick pay.",
            "# Leave\n\n## Oregon\n\nStaff get 40 hours of sick pay.",
        ),
        ("The worker timeout is 30 seconds.", "# Changelog\n\nThe worker timeout is 60 seconds."),
        ("The worker timeout is 30 seconds.", "Previously, the worker timeout was 60 seconds."),
        ("The worker timeout is 30 seconds.", "For example, suppose the worker timeout is 60 seconds."),
        ("Refund requests take 5 days.", "If the bank is abroad, refund requests take 10 days."),
        ("Laptops must be locked after 5 minutes.", "Laptops are perhaps locked after 15 minutes."),
        ("Staff may deploy on weekdays.", "Staff must not deploy on public holidays."),
        ("The client supports Python 3.11.", "The client supports Python 3.12."),
        ("# Ledger\n\nThe timeout is 30 seconds.", "# Mailer\n\nThe timeout is 60 seconds."),
        ("Passwords shorter than 15 characters are not allowed.", "Passwords must be at least 15 characters long."),
        ("The first update is due within a quarter of an hour.", "The first update is due within 15 minutes."),
        ("After her studies, she relocated to Vancouver.", "The studies of the lab are based in Montreal."),
        ("Acme moved to Delhi.", "A rival of Acme is based in Pune."),
        ("The default is 30 seconds.", "The default is 60 seconds."),
        ("# Leave\n\n**Germany**\n\nParental leave is 14 weeks.\n\n**Canada**\n\nParental leave is 18 weeks.", ""),
        ("The client supports Postgres.", "The client supports MySQL."),
        ("Ledger is hosted in Frankfurt.", "Mailer is hosted in Frankfurt."),
        ("Ada Lind reports to the finance director.", "Omar Said reports to the finance director."),
        ("Ledger runs on the shared cluster.", "Mailer runs on the shared cluster."),
        ("Acme was founded in 1995.", "Acme Bank was founded in 1997."),
        ("# Network plan\n\nDate: 2017-06-30", "# Network plan\n\nDate: 2018-09-26"),
    ],
)
def test_statements_that_agree_or_speak_of_something_else_do_not(project, one, other):
    report = project.compile(a=one, b=other)
    assert (report.compared.by_words, report.conflicts) == (2, 0)


@pytest.mark.parametrize(
    ("old", "change"),
    [
        ("Altex is based in Pune.", "Altex moved its headquarters to Delhi in 2024."),
        ("Lena Roth is the CEO of Altex.", "Omar Said replaced Lena Roth as CEO of Altex in 2024."),
        ("Umbrella is based in Pune.", "Umbrella moved to Delhi."),
        ("Ravi Menon works for Altex.", "Ravi Menon left Altex in 2024."),
        ("Ledger depends on Redis.", "Ledger stopped depending on Redis in 2024."),
    ],
)
def test_a_later_change_disputes_the_older_value_and_an_earlier_one_does_not(project, kb, old, change):
    page = "---\ndate: {}-01-10\n---\n# {} notes\n\n{}"
    project.compile(a=page.format(2022, "Old", old), b=page.format(2025, "New", change))
    assert [one.status for one in kb.statements("docs/a.md")] == ["disputed"]
    believed = kb.facts(status="extracted")
    assert [fact.text for fact in believed if fact.evidence[0].quote == old and fact.predicate_label != "type"] == []
    assert project.compile(a=page.format(2026, "Old", old)).conflicts == 0


def test_a_copy_of_a_page_conflicts_where_a_value_was_changed(project, kb):
    page = "# On call\n\nAnswer it within {} minutes. Then tell {}.\n\n| Tier | Pay |\n|-|-|\n| One | ${} |"
    project.compile(new=page.format(5, "Operations", 200), old=page.format(20, "Support", 150))
    assert sorted(differing(kb)) == [
        ["$150", "$200"],
        ["Operations", "Support"],
        ["within 20 minutes", "within 5 minutes"],
    ]


def test_a_group_of_rivals_is_one_conflict_and_so_is_a_pair_that_facts_report(project, kb):
    project.compile(**{f"p{days}": f"Audit logs are kept for {days} days." for days in (30, 60, 90)})
    assert differing(kb) == [["30 days", "60 days", "90 days"]]
    project.compile(p30="Acme was founded in 1995.", p60="Acme was founded in 1997.", p90=None)
    assert [one.kind for one in kb.explain_conflict()] == ["functional"]
    assert {one.status for one in kb.statements()} == {"disputed"}


def test_a_key_that_grows_too_common_and_rare_again_gives_what_a_clean_compile_does(project, monkeypatch):
    monkeypatch.setattr(keys, "COMMONEST_KEY", 3)
    assert project.compile(a="Audit logs are kept for 30 days.", b="We keep audit logs for 60 days.").conflicts == 1
    crowd = {name: f"Audit logs of {name} are kept for 30 days." for name in ("cats", "dogs")}
    assert project.compile(**crowd).conflicts == 0
    assert project.compile(**dict.fromkeys(crowd)).conflicts == 1


def test_the_demos_handbook_has_one_contradiction(kb):
    kb.compile(Path(__file__).parents[2] / "examples" / "handbook")
    assert differing(kb) == [["within 30 days", "within two weeks"]]


def test_a_label_or_a_column_may_be_named_like_a_change(project):
    report = project.compile(a="- Retired: 2020\n- Moved: yes", b="| Name | Left |\n|-|-|\n| Ada | 2021 |")
    assert (report.compared.by_words, report.conflicts, report.failures) == (3, 0, [])
