"""Which pairs of statements conflict, with no model and no profile."""

from pathlib import Path

import pytest

import riverbank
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
        ("# Hiring\n\nThe probation period is 3 months.", "# FAQ\n\nThe probation period is 6 months.", ("3", "6")),
        ("# Onboarding\n\nBadges expire after 8 hours.", "# Wiki\n\nBadges expire after 2 days.", ("8", "2")),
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
        ("The pension match is 4%.", "The pension match is six percent.", ("4%", "six percent")),
        ("Attachment uploads are limited to 25 MB.", "Attachment uploads are limited to 1 GB.", ("25 MB", "1 GB")),
        ("The admin console listens on port 8443.", "The admin console listens on port 9000.", ("8443", "9000")),
        ("The agent requires Python 3.10 or later.", "The agent requires Python 3.12 or later.", ("3.10", "3.12")),
        ("The audit report is due on 1 March 2026.", "The audit report is due on 2026-04-01.", ("1 March", "04-01")),
        ("Expense claims are approved by Finance.", "Expense claims are approved by Legal.", ("Finance", "Legal")),
        ("Database backups are encrypted at rest.", "Database backups are not encrypted at rest.", ("are", "are not")),
        (
            "Contractors may access production data.",
            "Contractors must not access production data.",
            ("may", "must not"),
        ),
        ("The all-hands meeting is on Mondays.", "The all-hands meeting is on Thursdays.", ("Mondays", "Thursdays")),
        ("Support is staffed Monday to Friday.", "Support is staffed Monday to Saturday.", ("Friday", "Saturday")),
        ("The nightly build starts at midnight.", "The nightly build starts at 2 o'clock.", ("midnight", "2 o'clock")),
        ("We offer a pension.", "We do not offer a pension.", ("offer", "do not offer")),
        ("Payroll closes at 9am.", "Payroll closes at 5 p.m.", ("9am", "5 p.m")),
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
        ("| Retention | Log |\n|-|-|\n| 90 days | Audit logs |", "Keep audit logs for a year."),
        ("Unless you change it, the upload limit is 5 MB.", "By default, the upload limit is 8 MB."),
        ("Design files are kept in Figma.", "We keep design files in Dropbox and review them weekly."),
        ("Ada Lind leads the payments team.", "Omar Said leads the payments team."),
        ("# Pool\n\n## idle_timeout\n\nDefault: 30", "`idle_timeout` defaults to 45 seconds."),
        ("Rules:\n\n- Visitor badges expire after 8 hours", "A visitor badge expires after two days."),
        ("# Kitchen refit\n\nInvoices are paid within 30 days.", "# FAQ\n\nInvoices are paid within 60 days."),
        ("# Queues\n\nThe retry limit is probably 5 tries.", "# Queues\n\nThe retry limit is probably 8 tries."),
        ("# Sizes\n\nTake the small plan. The quota is 5 GB. Or take the large plan. The quota is 50 GB.", ""),
    ],
)
def test_what_the_words_cant_prove_is_suspected_and_stays_out_of_statuses_and_contexts(project, kb, one, other):
    report = project.compile(a=one, b=other)
    assert (report.conflicts, report.compared.suspected, report.statements["disputed"]) == (0, 1, 0)
    assert kb.rag_context(kb.statements()[-1].text).conflicts == []


@pytest.mark.parametrize(
    "pages",
    [
        ["# History\n\nBrevik was registered in 1988.", "# History\n\nSolheim was registered in 1988."],
        [
            "# Locks\n\nAll NORD guards are responsible for the keys.",
            "# Locks\n\nAll VEST guards are responsible for the keys.",
        ],
        [
            "# Refunds\n\nRefund these:\n\n- Orders that are unopened",
            "# Refunds\n\nKeep these:\n\n- Orders that are not unopened",
        ],
        [
            "# Rota\n\n## Early shift\n\nDrivers get a break of 20 minutes.\n\n"
            "## Late shift\n\nDrivers get a break of 45 minutes."
        ],
        [f"# {name} AS\n\n- Notice period: {days} days" for name, days in (("Fjell", 30), ("Dal", 45), ("Skog", 60))],
        [
            f"# {title}\n\n| Year | Site | Staff |\n|-|-|-|\n| 2025 | Oslo | 40 |\n| 2025 | Oslo | 55 |"
            for title in ("Heads", "Heads")
        ],
        ["# Defaults\n\nThe cache lifetime is 60 seconds.", "# Ledger service\n\nThe cache lifetime is 5 seconds."],
        ["# Backups\n\nThe retention period is 30 days.", "# Logs\n\nThe retention period is 90 days."],
        ["Overtime is paid after 8 hours.", "# Pay\n\n## Worked example\n\nOvertime is paid after 6 hours."],
        ["The wiki is hosted in Dublin.", "The wiki moved from Dublin to Cork."],
        ["Nightly backups are running.", "# Warning signs\n\n- Nightly backups are not running"],
        ["# Billing\n\nRequests expire after 5 minutes.", "# Reporting\n\nRequests expire after 9 minutes."],
        ["# Vendors\n\nInvoices are paid within 30 days.", "# Customers\n\nInvoices are paid within 9 days."],
        ["Screens lock after 5 minutes.", "Screens lock for 15 minutes."],
        ["# Travel\n\nRequests are approved by Finance.", "# Leave\n\nRequests are approved by HR."],
        ["# Overview\n\nThe service listens on port 8080.", "# Overview\n\nThe service listens on port 9090."],
        ["# Plans\n\nFree is small. Storage is limited to 5 GB. Pro is large. Storage is limited to 100 GB."],
        ["# Bus\n\n## To the plant\n\nThe bus leaves at 8am.\n\n## From the plant\n\nThe bus leaves at 5pm."],
        ["# From Oslo to Riga\n\nThe ferry takes 20 hours.", "# From Riga to Oslo\n\nThe ferry takes 26 hours."],
        ["Some laptops are encrypted.", "Some laptops are not encrypted."],
        ["A reminder is sent after 7 days.", "A reminder is sent after 14 days."],
        ["Staff may deploy on Mondays.", "Staff may deploy on Tuesdays."],
    ],
    ids=lambda pages: " ".join(pages[-1].split())[:50],
)
def test_statements_that_are_not_provably_about_one_thing_open_no_conflict(project, pages):
    report = project.compile(**{f"p{number}": text for number, text in enumerate(pages)})
    assert report.compared.by_words >= 2 and report.conflicts == 0


@pytest.mark.parametrize(
    ("title", "paths", "conflicts"),
    [
        ("Supplier profile", ("acme.md", "borex.md"), 0),
        ("Overview", ("billing/README.md", "search/README.md"), 0),
        ("Invoicing", ("invoicing.md", "invoicing-copy.md"), 1),
        ("Overview", ("london/invoicing.md", "shared/invoicing.md"), 1),
        ("Invoicing", ("london/invoicing.md", "shared/invoicing.md"), 1),
    ],
)
def test_pages_with_one_title_are_copies_unless_their_paths_name_two_things(project, kb, title, paths, conflicts):
    for path, days in zip(paths, (30, 60), strict=True):
        project.write(path, f"# {title}\n\nInvoices are paid within {days} days.")
    report = kb.compile("docs")
    assert (report.conflicts, report.compared.suspected) == (conflicts, 1 - conflicts)


@pytest.mark.parametrize("semantic", [False, True])
def test_the_known_false_conflicts_stay_closed(server, data, semantic):
    for folder in sorted((data.parent / "cases" / "false-conflicts").iterdir()):
        with riverbank.connect(server.create()) as kb:
            assert kb.compile(folder, semantic=semantic).conflicts == 0, folder.name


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
        ("# Network plan\n\n## Notes\n\nDate: 2017-06-30", "# Network plan\n\n## Notes\n\nDate: 2018-09-26"),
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
def test_a_later_change_casts_suspicion_on_the_older_value_and_an_earlier_one_does_not(project, kb, old, change):
    page = "---\ndate: {}-01-10\n---\n# {} notes\n\n{}"
    report = project.compile(a=page.format(2022, "Old", old), b=page.format(2025, "New", change))
    assert (report.conflicts, report.compared.suspected) == (0, 1)
    assert project.compile(a=page.format(2026, "Old", old)).compared.suspected == 0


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


def test_a_key_that_grows_too_common_is_reported_and_gives_its_suspicions_again_once_rare(project, cli, monkeypatch):
    monkeypatch.setattr(keys, "COMMONEST_KEY", 3)
    compared = project.compile(a="Audit logs are kept for 30 days.", b="Old audit logs are kept for 60 days.").compared
    assert (compared.suspected, compared.crowded) == (1, 0)
    crowd = {name: f"Audit logs of {name} are kept for 30 days." for name in ("cats", "dogs")}
    assert project.compile(**crowd).compared.suspected == 0
    assert all(
        "Limit reached: 4 statements" in cli(command).stdout for command in ("status", "explain-conflict", "lint")
    )
    assert project.compile(**dict.fromkeys(crowd)).compared == compared


def test_a_statement_with_no_rival_becomes_crowded_and_a_rival_of_a_denial_is_dropped(project, monkeypatch):
    monkeypatch.setattr(keys, "COMMONEST_KEY", 3)
    compared = project.compile(
        a="Audit logs are kept for 30 days.",
        b="Contractors may use the old laptops.",
        c="Contractors may not use laptops.",
    ).compared
    assert (compared.suspected, compared.crowded) == (1, 0)
    logs = {name: f"Audit logs of {name} are kept for 30 days." for name in ("cats", "dogs", "hens")}
    laptops = {name: f"Contractors use laptops in {name} meetings." for name in ("sales", "design", "board")}
    compared = project.compile(**logs, **laptops).compared
    assert (compared.suspected, compared.crowded) == (0, 4)


def test_any_number_of_templated_pages_is_one_conflict_with_work_in_proportion(project, kb, sql):
    pages = {f"p{days}": f"# Retention\n\nAudit logs are kept for {days} days." for days in range(2, 603)}
    assert project.compile(**pages).statements["disputed"] == 601
    (conflict,) = kb.explain_conflict()
    assert len(conflict.positions) == 601 and sql.execute("SELECT count(*) FROM dispute").fetchone()[0] < 2 * 601
    assert kb.rag_context("How long are audit logs kept?").epistemic_state == "UNCERTAIN"


def test_the_likeliest_suspicions_come_first_and_one_sentence_cant_fill_the_list(project, kb):
    services = {
        name: f"The request timeout of {name} is 30 seconds." for name in "Mail Search Chat Pay Docs Maps".split()
    }
    report = project.compile(
        general="The request timeout is 60 seconds.",
        a="# Kitchen refit\n\nInvoices are paid within 30 days.",
        b="# FAQ\n\nInvoices are paid within 60 days.",
        **services,
    )
    first, *rest = kb.explain_conflict(suspected=True)
    assert ("Invoices" in first.claims[0].text, len(rest), report.compared.held_back) == (True, 3, 3)
    assert len(kb.explain_conflict(kb.statements("docs/general.md")[0].id, suspected=True)) == 6


def test_the_demos_handbook_has_one_contradiction(kb):
    kb.compile(Path(__file__).parents[2] / "examples" / "handbook")
    assert differing(kb) == [["within 30 days", "within two weeks"]]


def test_a_label_or_a_column_may_be_named_like_a_change(project):
    report = project.compile(a="- Retired: 2020\n- Moved: yes", b="| Name | Left |\n|-|-|\n| Ada | 2021 |")
    assert (report.compared.by_words, report.conflicts, report.failures) == (3, 0, [])
