"""With no models, a verdict is right, or there is none."""

import pytest

PAGES = {
    "perks": """# Perks

## Leave

Unused leave will be forfeited and not paid out. Gift cards are valid no matter how long you keep them.
Loyalty points roll over, and they never expire. Interns may borrow a bicycle.

## Drills

Fire drills are held four times a year. A refund takes 5 to 8 days.

## Example

For example, a courier who drives 100 km is repaid a mileage allowance of $30.
""",
    "plans": "# Plans\n\n| Feature | Basic | Team |\n|---|---|---|\n| Offline mode | ✘ | ✔ |",
    "story": "# Story\n\nWhen Fjellby opened, it had 14 employees.",
    "lockers": """# Office

## Types of locker

Fjellby has all 2 types of locker.

### Daily

It opens with a badge.

### Yearly

It has a key.
""",
}
DECIDED = ("EVIDENCED", "CONTRADICTED")


@pytest.fixture
def handbook(project):
    project.compile(**PAGES)
    return project.kb


@pytest.mark.parametrize(
    ("claim", "state"),
    [
        ("Fire drills are held every three months.", "EVIDENCED"),
        ("Gift cards are valid no matter how long you keep them.", "EVIDENCED"),
        ("Team has an offline mode.", "EVIDENCED"),
        ("Basic does not have an offline mode.", "EVIDENCED"),
        ("Basic has an offline mode.", "CONTRADICTED"),
        ("A refund takes 20 days.", "CONTRADICTED"),
        ("A refund takes 6 days.", None),
        ("Interns must borrow a bicycle.", None),
        ("Fjellby has 14 employees.", None),
    ],
)
def test_check_and_assess_give_one_verdict(handbook, claim, state):
    checked = handbook.check(claim).epistemic_state
    assert (checked if checked in DECIDED else None) == state
    graded = handbook.assess(claim, handbook.rag_context(claim), require_citations=False)
    assert (not graded.unsupported) == (state == "EVIDENCED")


def test_a_denial_counts_for_the_words_that_it_denies(handbook):
    assert handbook.check("Unused leave is paid out.").epistemic_state != "EVIDENCED"
    for claim in ("Loyalty points never expire.", "Gift cards are valid."):
        assert handbook.check(claim).epistemic_state != "CONTRADICTED"


@pytest.mark.parametrize(
    "question",
    [
        "How many employees does Fjellby have?",
        "How much is the mileage allowance?",
        "what about fire drills?",
        "what are all the types of locker?",
    ],
)
def test_the_past_an_example_a_follow_up_and_a_lead_in_are_no_known_answer(handbook, question):
    assert handbook.ask(question).epistemic_state == "UNCERTAIN"


def test_a_question_for_a_list_gets_the_subsections(handbook):
    answer = handbook.ask("what are all the types of locker?").answer
    assert "Daily" in answer and "Yearly" in answer


def test_what_to_do_is_the_mitigation_and_never_the_meaning(project):
    runbook = "# {0}\n\n## Meaning\n\n{0} fires when a pump is too hot.\n{1}"
    project.compile(
        "procedural", a=runbook.format("PumpHot", "\n## Mitigation\n\nOpen the valve."), b=runbook.format("PumpDry", "")
    )
    hot, dry = (project.kb.ask(f"What do I do when {name} fires?") for name in ("PumpHot", "PumpDry"))
    assert (hot.epistemic_state, "Open the valve" in hot.answer) == ("KNOWN", True)
    assert dry.epistemic_state != "KNOWN"


def test_nothing_replaced_the_newest_decision(project):
    record = "# {}\n\n## Status\n\nAccepted\n\n{}\n\n## Decision\n\n{}"
    project.write("0001-use-svn.md", record.format("1. Use Subversion", "", "We use Subversion."))
    supersedes = "Supersedes [1. Use Subversion](0001-use-svn.md)"
    project.write("0002-use-git.md", record.format("2. Use Git", supersedes, "We replace Subversion with Git."))
    project.compile("decisions")
    assert "Use Git" in project.kb.ask("What replaced Use Subversion?").answer
    for question in ("What replaced Use Git?", "What replaced Git?", "What superseded ADR 2?"):
        assert project.kb.rag_context(question).epistemic_state != "KNOWN", question


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Managers approve travel requests under $500.", "Managers approve travel requests."),
        ("Employees may work from home on Fridays.", "Employees may work from home."),
        ("Refunds are issued within 5 days for annual plans.", "Refunds are issued within 5 days."),
        ("Employees get 20 days of leave and contractors get none.", "Contractors get 20 days of leave."),
        ("Copy the file from staging to production.", "Copy the file from production to staging."),
        (
            "If the disk is full, the server stops accepting writes.",
            "If the server stops accepting writes, the disk is full.",
        ),
        ("## Does Ledger support Oracle?\n\nNo. Ledger supports SQLite.", "Ledger supports Oracle."),
        ("## Does Ledger support Oracle?\n\nNo. Ledger supports SQLite.", "Ledger does not support Oracle."),
        ("If the primary fails, the replica accepts writes.", "If the replica fails, the primary accepts writes."),
        ("If the primary fails, the replica accepts writes.", "The primary fails."),
        ("Only admins can rotate keys.", "Admins can only rotate keys."),
        ("# Care\n\n## Never do the following\n\n- Delete the WAL directory.", "Delete the WAL directory."),
        ("Do not:\n\n- Store secrets in Git.", "Store secrets in Git."),
        ("These apply to contractors only:\n\n- Badges expire after 6 months.", "Badges expire after 6 months."),
        ("Taxis are reimbursed; however, this applies only after 10 pm.", "Taxis are reimbursed."),
        ("Expenses over $500 require director approval.", "Expenses over $1000 require director approval."),
        ("The console listens on port 8443.", "The console listens on ports 8443 and 9443."),
        ("Not all laptops are encrypted.", "Laptops are not encrypted."),
        ("We plan to retire the old VPN.", "We retire the old VPN."),
        ("Only if the replica is healthy:\n\n- Restart the primary server.", "Restart the primary server."),
        ("The timeout can be set to 30 seconds.", "The timeout can be set to 60 seconds."),
        ("Ada Ruiz was the treasurer until 2019.", "Ben Holt is the treasurer."),
        ("A claim needs one of these:\n\n- A receipt\n- A bank statement", "A claim needs a receipt."),
        ("A claim needs any of these:\n\n- A receipt\n- A bank statement", "A claim does not need a receipt."),
        ("During a freeze, these rules apply:\n\n- Merges need three reviews.", "Merges need three reviews."),
        ("The canteen is shut on Mondays.", "The canteen is shut on Fridays."),
    ],
)
def test_a_statements_words_with_a_part_dropped_or_moved_decide_nothing(project, text, claim):
    project.compile(a=text)
    assert project.kb.check(claim).epistemic_state not in DECIDED
    assert project.kb.assess(claim, project.kb.rag_context(claim), require_citations=False).epistemic_state != "KNOWN"


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Audit logs are kept for at least 90 days.", "Where are audit logs kept?"),
        ("Only admins can rotate keys.", "How do I rotate keys?"),
        ("Taxis are reimbursed only after 10 pm.", "How much are taxis reimbursed?"),
        ("Meals are reimbursed up to $50 per day.", "When are meals reimbursed?"),
        ("Do not:\n\n- Store secrets in Git.", "Where should I store secrets?"),
        ("## Cold standby\n\nWe try to keep each cold standby cheap.", "What is a cold standby?"),
        ("Waivers may be issued in an emergency.", "Who can issue a waiver?"),
        ("Staff repeat the fire course every year.", "How long does the fire course take?"),
        ("Parties at the Bergen depot end early.", "Where is the Bergen depot?"),
        ("Relay sends logs to Vault.", "Where does Vault send logs?"),
        ("Tenants send invoices to the Finance team.", "Who sends invoices to tenants?"),
        ("Files are copied from Oslo to Rome.", "Where are files copied to from Rome?"),
        ("Badges are replaced every three years.", "Who replaces badges?"),
        ("Every order needs two signatures, unless it is a refill.", "How many signatures does a refill need?"),
        ("Visitors must not enter the server room.", "Who can enter the server room?"),
        ("During a freeze, these rules apply:\n\n- Merges need three reviews.", "How many reviews do merges need?"),
        ("# Terms\n\n- **MTTR**: Average time to repair a fault.\n- **CAB**: The board.", "What does MTTR stand for?"),
    ],
)
def test_a_statement_with_the_questions_words_and_another_kind_of_answer_is_not_known(project, text, question):
    project.compile(a=text)
    assert project.kb.rag_context(question).epistemic_state == "UNCERTAIN"


def test_a_value_that_another_section_gives_otherwise_is_known_to_neither_check_nor_assess(project):
    project.compile(a="# Ops\n\n## Live\n\nDumps are kept for 35 days.\n\n## Trial\n\nDumps are kept for 7 days.")
    claim, context = "Dumps are kept for 7 days.", project.kb.rag_context("How long are dumps kept?")
    assert project.kb.check(claim).epistemic_state == "AMBIGUOUS"
    assert project.kb.assess(claim, context, require_citations=False).epistemic_state == "UNCERTAIN"


def test_a_permission_with_a_limit_is_believed(project):
    project.compile(a="Employees may work abroad up to 20 days a year. This trick may work up to a point.")
    assert sorted(statement.status for statement in project.kb.statements()) == ["normative", "speculative"]


def test_what_is_not_implied_is_no_guess(project):
    project.compile(a="No warranty is given or implied by this notice. The results implied that the disk was slow.")
    assert sorted(statement.status for statement in project.kb.statements()) == ["extracted", "speculative"]


def test_a_duty_of_someone_whom_only_its_page_identifies_has_its_section(project, cli):
    project.compile("policy", a="# Joining\n\n## First day\n\nThe day should start at ten. Laptops must be locked.")
    assert [project.fact(words).scope for words in ("start at ten", "locked")] == ["Joining > First day", ""]
    assert "under Joining > First day" in " ".join(cli("facts").stdout.split())


@pytest.mark.parametrize(
    ("rest", "state"),
    [("once a year in one lump sum", "UNCERTAIN"), ("monthly", "UNCERTAIN"), ("as $900 once a year", "KNOWN")],
)
def test_how_often_is_no_answer_to_how_much(project, kb, rest, state):
    project.compile(stipend=f"# Technology stipend\n\nThe technology stipend is paid {rest}.\n")
    assert kb.ask("How much is the technology stipend?").epistemic_state == state


@pytest.mark.parametrize(("aside", "state"), [("more than 3 days", "UNCERTAIN"), ("25 days", "KNOWN")])
def test_a_limit_in_brackets_is_no_answer_to_how_much(project, kb, aside, state):
    project.compile(leave=f"# Leave\n\nAnnual leave ({aside}) is approved by a manager.\n")
    assert kb.ask("How much annual leave is approved?").epistemic_state == state
