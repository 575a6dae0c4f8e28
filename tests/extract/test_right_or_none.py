"""The rules give the right fact or none."""

import pytest

from helpers import found


@pytest.mark.parametrize(
    "text",
    [
        "Entry to the vault is permitted to support staff.",
        "Employees are entitled to paid leave.",
        "The first thing we need to know is the cost.",
        "Vendor agrees that nothing here shall be construed as a licence.",
        "You must take the following steps:",
        "You must take the following steps to tell the team.",
        "The risk register should include:",
        "Always take these steps to tell the team:",
        "Works made at work, or while using its tools, shall be the firm's.",
        "1. *Do not disturb (green)*. This teammate is busy.",
        "We may not reply to every report.",
        "You may not read every channel, but they are all searchable.",
        "Don't worry if you miss a meeting.",
        "Employees who break this rule may face dismissal.",
        "The terms for a vendor may change.",
        "We may change this in the future.",
        "| Class | Retention |\n|-|-|\n| Secret | 5 years for contracts |",
        "Retention: 5 years; 1 year if closed",
        "Logs are retained for 30 days for free accounts.",
    ],
)
def test_no_duty_is_garbled_and_no_qualifier_is_lost(text):
    assert found(f"# Acme\n\n{text}", "policy") == set()


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (
            "Once the build passes, the author should merge it.",
            "author | recommends | merge it (once the build passes) | should",
        ),
        ("Guests may enter — but only by day.", "Guests | permits | enter — but only by day | may"),
        (
            "You should not think that mail—even yours—is private.",
            "You | recommends | think that mail—even yours—is private | should | not",
        ),
        (
            "If a laptop is lost, tell IT; admins must wipe it.",
            "admins | requires | wipe it (if a laptop is lost) | must",
        ),
        ("Roles applied to new systems must be logged.", "Roles applied to new systems | requires | be logged | must"),
        ("In a fire:\n\n- Guests may leave.", "Guests | permits | leave (in a fire) | may"),
        (
            "## During audits\n\nOnly admins may log in.",
            "admins | permits | log in (during audits; and no others) | may",
        ),
        ("Logs are retained for 30 days for audit purposes.", "Logs | retentionPeriod | P30D"),
    ],
)
def test_a_duty_keeps_its_subject_and_its_conditions(text, fact):
    assert found(text, "policy") == {fact}


@pytest.mark.parametrize(
    "text",
    [
        "Depending on the weather, outdoor events move inside.",
        "| Module | Parent |\n|-|-|\n| Billing Core | Root Module |",
        "| Person | Employer | Headquarters |\n|-|-|-|\n| Ada Obi | | Oslo |",
        "| Company | Contact | Born |\n|-|-|-|\n| Acme | Ada Obi | 1970 |",
        "A Health Savings Account is an account.\n\nThe Health Savings Account is an account.",
        "| Invoice | Company | Price |\n|-|-|-|\n| A-1 | Acme | $500 |",
        "| Company | CEO |\n|-|-|\n| Acme | Same |",
        "| Company | Revenue |\n|-|-|\n| Acme | $5 |\n\nAmounts are in millions.",
        "| Company | Employees |\n|-|-|\n| Acme | 5 |\n\nCounts are in thousands.",
        "Ledger is a tool that adds up bills.",
        "---\ndescription: Read this first!\nparent: Guides\n---\n# Ledger",
    ],
)
def test_no_fact_is_false_or_empty(text):
    assert found(text) == set()


def test_an_adjective_that_names_a_kind_is_no_nationality():
    assert found("Bella is a French bulldog.") == {"Bella | description | French bulldog"}


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Hale and Birch was founded in 1990.", {"Hale and Birch | founded | 1990"}),
        ("Ledger is owned by Risk and Compliance.", {"Ledger | owner | Risk and Compliance"}),
        ("Ledger was acquired by Hale and Sons.", {"Ledger | acquiredBy | Hale and Sons"}),
        ("Ledger is owned by Hale and Birch.", {"Ledger | owner | Hale and Birch"}),
        ("Hale and Birch acquired Ledger.", {"Ledger | acquiredBy | Hale and Birch"}),
        ("Ledger depends on Redis and Kafka.", {"Ledger | dependsOn | Redis", "Ledger | dependsOn | Kafka"}),
    ],
)
def test_a_name_with_and_stays_whole(text, facts):
    assert found(text) == facts


def steps(text):
    return {line.split(" | ")[2] for line in found(f"# Outage\n\n{text}", "procedural") if "| hasStep |" in line}


def test_a_list_has_all_its_steps_and_no_causes():
    assert len(steps("- stop the queue\n- repoint the alias\n- start the queue")) == 3
    assert steps("Look at:\n\n- slow disks\n- read only mounts\n- expired tokens") == set()
    assert steps("Likely causes:\n\n1. Restart loop\n2. Backup job") == set()
    assert steps("- Do the numbers add up?") == set()


def test_alternatives_have_no_order_and_what_to_avoid_is_no_command():
    facts = found("# A\n\nDo one of these:\n\n1. Add a node.\n2. Run `ctl stop` instead of `kill -9 1`.", "procedural")
    assert {line.split(" | ")[1] for line in facts} == {"hasStep", "instruction", "command"}
    assert [line.split(" | ")[2] for line in facts if "| command |" in line] == ["ctl stop"]


def test_a_command_is_forbidden_only_by_its_own_clause():
    text = (
        "# A\n\nIf you get no reply, type `page all`.\n\nRunning `sudo ulimit` is ineffective. Pass it via `APP_ARGS`."
    )
    assert found(text, "procedural") == {"A | command | page all"}


def test_a_bare_noun_under_two_headings_is_two_things(project):
    page = "# Handbook {}\n\n## {}\n\nPhotos are retained for {} days."
    project.compile("policy", a=page.format("A", "Badges", 30), b=page.format("B", "Parking", 90))
    assert project.kb.explain_conflict() == []
    project.compile("policy", b=page.format("B", "Badges", 90))
    assert len(project.texts("disputed")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "| Value | Description |\n|-|-|\n| `on` | Always run the protocol |\n| `auto` | Detect it |",
        "| Key | Field | Description |\n|-|-|-|\n| `a.b` | weight | Its share |\n| `a.b` | parent | Its stream |",
        "Ledger performance depends on proper tuning of the pool.",
    ],
)
def test_no_value_goes_to_a_subject_that_is_named_only_in_part(text):
    assert found(f"# Lifespan Protocol\n\n{text}") == set()


@pytest.mark.parametrize(
    ("sentence", "is_a_path"),
    [
        ("If the graph looks wrong, I want anyone to be able to page.", False),
        ("If the upload fails, we always assume the worst.", False),
        ("If the upload fails, we must retry it.", True),
    ],
)
def test_an_error_path_says_what_to_do(sentence, is_a_path):
    assert bool(found(f"# Upload\n\n{sentence}", "procedural")) == is_a_path


def test_records_under_different_headings_are_different_things(project):
    project.compile(
        a="# Finance\n\n## Payroll\n\nRecords are retained for 7 years.",
        b="# Front desk\n\n## Visitors\n\nRecords are retained for 90 days.",
    )
    assert len(project.kb.statements()) == 2
    assert not project.kb.explain_conflict()
