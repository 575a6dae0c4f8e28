import pytest

POLICY = {
    "security": """# Security

Session tokens expire after 12 hours. Contractors must not export customer records. Guests must sign in at the desk.
The Risk team mentors the Payments team. Hardware keys are preferred to text codes. Kim Roe is the deputy treasurer.
Analysts with a signed waiver may query the archive. Taxis are allowed only after midnight.
We might retire the old VPN.

## Can I share my badge?

No.
""",
    "leave": """# Leave

## Spain

Employees get 23 days of paid vacation per year.

## Canada

Employees get 15 days of paid vacation per year.

## Limits

| City | Hotel per night | Meals per day |
|---|---|---|
| Lisbon | €110 | €30 |
""",
}
SUPPORTED = [
    "Session tokens expire after 12 hours.",
    "session tokens expire after twelve hours",
    "Contractors must not export customer records.",
    "The Payments team is mentored by the Risk team.",
    "Employees in Spain get 23 days of paid vacation per year.",
    "The hotel per night in Lisbon is €110.",
]
CONTRADICTED = {
    "Session tokens expire after 2 days.": ["2 days", "12 hours"],
    "Contractors may export customer records.": ["may export", "must not export"],
    "Employees in Spain get 15 days of paid vacation per year.": ["15 days", "23 days"],
    "The hotel per night in Lisbon is €30.": ["€30", "€110"],
}
# Each has nearly all the words of a statement that doesn't say it.
NEAR_MISSES = [
    "The Payments team mentors the Risk team.",
    "Text codes are preferred to hardware keys.",
    "Guests must sign out at the desk.",
    "Contractors need not export customer records.",
    "Contractors must not export payroll records.",
    "Kim Roe is the treasurer.",
    "Analysts may query the archive.",
    "Taxis are allowed.",
    "Only guests must sign in at the desk.",
    "We will retire the old VPN.",
    "I can share my badge.",
    "Employees get 23 days of paid vacation per year.",
    "Employees in Peru get 23 days of paid vacation per year.",
    "Employees in Spain get 23 days of unpaid vacation per year.",
    "Employees in Spain get 23 working days of paid vacation per month.",
]


@pytest.fixture
def policy(project):
    project.compile(**POLICY)
    return project.kb


def test_a_claim_needs_no_predicate_to_be_evidenced_or_contradicted(policy, cli):
    assert [one for one in SUPPORTED if policy.check(one).epistemic_state != "EVIDENCED"] == []
    found = {claim: policy.check(claim) for claim in CONTRADICTED}
    assert {claim: one.differs for claim, one in found.items() if one.epistemic_state == "CONTRADICTED"} == CONTRADICTED
    first = found["Session tokens expire after 2 days."]
    assert (first.stage, first.facts[0].kind, first.evidence[0].quote) == ("statements", "statement", SUPPORTED[0])
    assert "The claim has “2 days” where the statement has “12 hours”." in cli("check", first.claim, status=1).stdout


def test_a_claim_that_only_has_a_statements_words_is_not_evidenced(policy):
    assert [one for one in NEAR_MISSES if policy.check(one).epistemic_state == "EVIDENCED"] == []


def test_a_claim_has_the_standing_of_its_statement(project):
    fee = "# Badges\n\nA lost badge costs ${} to replace."
    project.compile(a=fee.format(20), b=fee.format(35))
    claims = [fee.format(one).rpartition("\n")[2] for one in (20, 35, 50)]
    assert [project.kb.check(one).epistemic_state for one in claims] == ["AMBIGUOUS"] * 3
    project.kb.accept(next(one.id for one in project.kb.statements() if "$20" in one.text))
    assert [project.kb.check(one).epistemic_state for one in claims] == ["VERIFIED", "CONTRADICTED", "CONTRADICTED"]


def test_a_refused_statement_shows_in_no_part_of_a_check(project):
    project.write("drafts/plan.md", "The relocation bonus is $7,300.")
    project.compile("name: sealed\nboundaries: [{id: drafts, source: 'drafts/*', refuse: true}]")
    found = project.kb.check("The relocation bonus is $100.")
    assert found.normative_clearance == "SUPPRESSED" and "7,300" not in str(found.to_json())


@pytest.mark.parametrize(
    ("answer", "state", "marked"),
    [
        ("In Spain, employees get 23 days of paid vacation per year.", "KNOWN", []),
        ("According to passage 1, you get 23 days.", "KNOWN", []),
        ("You get 15 days.", "UNCERTAIN", []),
        ("Employees get 23 days of paid vacation per month.", "UNCERTAIN", ["month"]),
        ("- Employees get 23 days of vacation.\n- They also get a company bicycle.", "UNCERTAIN", ["bicycle"]),
        ("Employees get 40 days of paid vacation per year.", "UNKNOWN", ["40"]),
    ],
)
def test_an_answer_rests_on_statements_and_what_they_lack_is_marked(policy, answer, state, marked):
    context = policy.rag_context("How many vacation days do employees get in Spain?")
    found = policy.assess(answer, context, require_citations=False)
    assert (found.epistemic_state, [answer[one.start : one.end] for one in found.unsupported]) == (state, marked)
    assert policy.assess(answer, context).epistemic_state == "UNKNOWN"
