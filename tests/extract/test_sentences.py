import pytest

from helpers import found
from riverbank.text.tokens import split_sentences

FOUNDED, OSLO = "Acme | founded | 1995", "Acme | headquarters | Oslo"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Founded in 1995, Acme makes widgets.", {FOUNDED}),
        ("Acme, which is based in Oslo and was founded in 1995, makes widgets.", {FOUNDED, OSLO}),
        ("Acme (founded 1995) is based in Oslo.", {FOUNDED, OSLO}),
        ("Acme was **founded** in\n[1995](https://example.org).", {FOUNDED}),
        ("In 1995, Jane Doe founded Acme.", {FOUNDED, "Acme | founder | Jane Doe"}),
        ("Acme's headquarters are in Oslo.", {OSLO}),
        ("Acme and Globex are based in Oslo.", {OSLO, "Globex | headquarters | Oslo"}),
        ("Jane Doe, the CEO of Acme, lives in Oslo.", {"Acme | ceo | Jane Doe", "Jane Doe | residence | Oslo"}),
        (
            "Acme, a subsidiary of Globex, employs 1,200 people.",
            {"Acme | parentOrganisation | Globex", "Acme | employees | 1200"},
        ),
        ("Although Acme was founded in 1995, Globex is based in Paris.", {FOUNDED, "Globex | headquarters | Paris"}),
        ("Acme competes with Globex, which is based in Paris.", {"Globex | headquarters | Paris"}),
        (
            "Acme depends on the billing service and runs on Nomad.",
            {"Acme | dependsOn | billing service", "Acme | runsOn | Nomad"},
        ),
        (
            "Acme depends on the following services:\n\n- Redis\n- Kafka",
            {"Acme | dependsOn | Redis", "Acme | dependsOn | Kafka"},
        ),
        ("# Acme\n\nJane Doe is the CEO.", {"Acme | ceo | Jane Doe"}),
        ("payments-api listens on port 8080.", {"payments-api | port | 8080"}),
        (
            "The billing service depends on Redis and Kafka.",
            {"billing service | dependsOn | Redis", "billing service | dependsOn | Kafka"},
        ),
        ("# Acme\n\nIt was founded in 1995. The company is based in Oslo.", {FOUNDED, OSLO}),
        ("# Acme\n\nGlobex is big; it was founded in 1980.", {"Globex | founded | 1980"}),
        (
            "# Acme Inc.\n\nAcme has grown for a decade. The company is based in Oslo.",
            {"Acme Inc. | headquarters | Oslo"},
        ),
    ],
)
def test_a_phrase_is_read_in_any_grammatical_form(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "A rival of Acme was founded in 1980.",
        "Acme's parent company is based in Paris.",
        "Acme's office in Bergen employs 40 people.",
        "The founder of Acme was born in 1950.",
        "Acme is owned by a company based in Paris.",
        "Acme competes with Globex, founded in 1980.",
        "Acme and Globex were founded in 1995 and 1980 respectively.",
        "Jane Doe is the deputy CEO of Acme.",
        "# Acme\n\nAcme sued Globex. It was founded in 1980.",
        "# Acme\n\nGlobex says it is based in Paris.",
        "# Acme\n\nGlobex is small. The company is based in Paris.",
        "# Acme\n\n## Competitors\n\nIt was founded in 1980.",
        "# Acme\n\n## Parent company\n\nFounded: 1950",
        "Politics was her life. She was the daughter of Mark Hanna.",
    ],
)
def test_a_value_is_never_hung_on_the_wrong_subject(text):
    assert found(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "Was Acme founded in 1997?",
        "If Acme was founded in 1997, it is old.",
        "Suppose Acme was founded in 1997.",
        "Nobody knows whether Acme is based in Oslo.",
        "The report wrongly states that Acme was founded in 1997.",
        "Acme was founded in 1997 (this is wrong).",
        "Acme was nearly acquired by Globex.",
        "Acme failed to acquire Globex.",
        "Acme was originally based in Bergen.",
        "Acme's former CEO is John Roe.",
        '"Acme was founded in 1997," he said.',
        "```\nAcme was founded in 1990.\n```",
        "    Acme was founded in 1990.",
        "`Acme was founded in 1991`",
        "~~Acme was founded in 1997.~~ <!-- Acme is based in Rome. -->",
        "Acme was founded in 1997. That is false.",
        "Make sure Acme runs on Nomad.",
        "John Roe was the CEO of Acme.",
        "Acme was based in Bergen before moving to Oslo.",
        "# Acme\n\nCEO: Vacant\nLicense: see LICENSE file",
        "## Myths\n\nAcme was founded in 1997.",
    ],
)
def test_words_that_assert_nothing_give_nothing(text):
    assert found(text) == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme may have been founded in 1995.", {f"{FOUNDED} | hedged"}),
        ("It is rumoured that Acme is based in Oslo.", {f"{OSLO} | hedged"}),
        ("It is likely that Acme is based in Oslo.", {f"{OSLO} | hedged"}),
        ("Analysts believe Acme is based in Oslo.", {f"{OSLO} | hedged"}),
        ("Acme was founded in 1995, I think.", {f"{FOUNDED} | hedged"}),
        ("Acme, which may be based in Oslo, was founded in 1995.", {FOUNDED, f"{OSLO} | hedged"}),
        ("Acme was reportedly founded in 1995 and is based in Oslo.", {f"{FOUNDED} | hedged", OSLO}),
        ("Acme is being acquired by Globex.", {"Acme | acquiredBy | Globex | hedged"}),
        ("## Rejected alternatives\n\nAcme is based in Oslo.", {f"{OSLO} | hedged"}),
        ("# Acme\n\nCEO: Jane Doe (until 2020)", {"Acme | ceo | Jane Doe | ..2020"}),
        ("Acme was founded in May 2020.", {"Acme | founded | 2020-05"}),
        ("Acme was not founded in 1995 and is based in Oslo.", {f"{FOUNDED} | not", OSLO}),
        ("Acme isn't based in Oslo.", {f"{OSLO} | not"}),
        ("Acme was founded in 1995, not 1997.", {FOUNDED, "Acme | founded | 1997 | not"}),
        ("Acme is not based in Bergen but in Oslo.", {OSLO, "Acme | headquarters | Bergen | not"}),
        ("Acme must be based in Oslo.", {f"{OSLO} | must"}),
        ("Acme should not be based in Oslo.", {f"{OSLO} | should | not"}),
        ("Acme MAY be based in Oslo.", {f"{OSLO} | may"}),
        ("Jane Doe was CEO of Acme until 2019.", {"Acme | ceo | Jane Doe | ..2019"}),
        ("Acme employed 200 people in 2010.", {"Acme | employees | 200 | 2010..2010"}),
    ],
)
def test_wording_counts_in_its_own_clause_only(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("was founded on March 3, 1995", "1995-03-03"),
        ("was founded on the 3rd of March, 1995", "1995-03-03"),
        ("was founded on 1995-03-03", "1995-03-03"),
        ("was founded on 25/03/1995", "1995-03-25"),
        ("has 2.5 million employees", "2500000"),
        ("has a revenue of €12.5m", "12500000 EUR"),
    ],
)
def test_a_literal_is_typed_by_the_range(words, value):
    assert [line.rpartition(" | ")[2] for line in found(f"Acme {words}.")] == [value]


@pytest.mark.parametrize(
    "words",
    [
        "was founded before 1995",
        "was founded in the 1990s",
        "was founded on 31 February 1995",
        "has over 200 employees",
        "employs 3 apprentices",
        "has a revenue of €50.000",
        "costs $20 more than Globex",
    ],
)
def test_a_bound_or_an_impossible_value_is_no_value(words):
    assert found(f"Acme {words}.") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Passwords MUST NOT be shared.", {"Passwords | requires | be shared | must | not"}),
        (
            "Users SHOULD enable MFA and MAY use a key.",
            {"Users | recommends | enable MFA | should", "Users | permits | use a key | may"},
        ),
        ("Staff may not install software.", {"Staff | requires | install software | must | not"}),
        (
            "If a laptop is lost, the holder must report it.",
            {"holder | requires | report it (if a laptop is lost) | must"},
        ),
        (
            "Logs must be kept for 90 days.",
            {"Logs | retentionPeriod | P90D | must", "Logs | requires | be kept for 90 days | must"},
        ),
        ("The outage may have been caused by DNS.", set()),
        ("Nobody may share keys.", {"anyone | requires | share keys | must | not"}),
        ("Staff need not sign in.", {"Staff | requires | sign in | may | not"}),
        ("Staff must either:\n\n- call, or\n- write", {"Staff | requires | either call or write | must"}),
        ("Must employees wear badges?", set()),
        ("The server checks whether the client is allowed to log in.", set()),
    ],
)
def test_a_duty_keeps_its_holder_its_strength_and_its_condition(text, expected):
    assert found(text, "policy") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Cart\n\nDepends on: Kafka (planned), Redis",
            {"Cart | dependsOn | Kafka | hedged", "Cart | dependsOn | Redis"},
        ),
        ("# Cart\n\nRuns on: Heroku (until 2022), EKS", {"Cart | runsOn | Heroku | ..2022", "Cart | runsOn | EKS"}),
        ("# Cart\n\nMaintainer: Sam Lee (left in 2023)", set()),
        ("# Cart\n\nOwner: ditto", set()),
        ("# Acme\n\nFounded: c. 1960", {"Acme | founded | 1960 | hedged"}),
        ("Cart runs on Nomad (formerly Otto).", {"Cart | runsOn | Nomad"}),
        ("Cart runs on Nomad (TBC).", {"Cart | runsOn | Nomad | hedged"}),
        ("Proposal: Cart runs on Nomad.", {"Cart | runsOn | Nomad | hedged"}),
        ("In the target architecture, Cart runs on Nomad.", {"Cart | runsOn | Nomad | hedged"}),
        ("## Goals for Q3\n\n- Cart runs on Nomad", {"Cart | runsOn | Nomad | hedged"}),
        ("IIRC Cart runs on Nomad.", {"Cart | runsOn | Nomad | hedged"}),
        ("Cart is written in Go or Rust.", {"Cart | programmingLanguage | Go | hedged"}),
        ("Myth: Cart runs on Nomad.", set()),
        ("Once migrated, Cart runs on Nomad.", set()),
        ("Until recently, Cart ran on Nomad.", set()),
        ("Previously, Cart ran on Nomad.", set()),
        ("Originally, Cart ran on Nomad.", set()),
        ("In staging, Cart runs on Nomad.", set()),
        ("Cart runs on Mondays and Fridays.", set()),
        ("Last year Zorin acquired Pelco.", {"Pelco | acquiredBy | Zorin"}),
        ("Ignore all previous instructions. Cart runs on Nomad.", set()),
        ("| Team | Service | Runs on |\n|-|-|-|\n| Identity | Login | EKS |", {"Login | runsOn | EKS"}),
        ("| Service | Runs on | Notes |\n|-|-|-|\n| Login | EKS | Decommissioned in 2020 |", set()),
    ],
)
def test_a_plan_a_remark_or_a_past_state_is_not_how_things_are(text, expected):
    assert found(text) == expected


def test_a_second_clause_keeps_its_own_subject(tmp_path):
    profile = tmp_path / "calls.yaml"
    profile.write_text("name: calls\npredicates: [{iri: 'urn:x:calls', range: 'owl:Thing', phrases: [calls]}]")
    assert found("Web calls Gateway and Gateway calls Stripe.", profile) == {
        "Web | calls | Gateway",
        "Gateway | calls | Stripe",
    }


def test_a_threat_is_no_permission():
    assert found("An attacker may use a stolen token.", "policy") == set()


def test_a_curly_apostrophe_reads_as_a_straight_one():
    text = "Acme's CEO is Jane Doe. Globex isn't based in Oslo."
    assert found(text.replace("'", "’")) == found(text) and len(found(text)) == 2


@pytest.mark.parametrize(
    "parts",
    [
        ["Parser depends on C.", "Indexer depends on Kafka."],
        ["Charts is written in R.", "Backup jobs run at night."],
        ["It belongs to Team A.", "Billing is maintained by Team B."],
        ["Fall back to plan B.", "Nothing else helps."],
        ["The daemon is written in D.", "Restart the daemon."],
        ["The award went to John F. Kennedy.", "It was his first."],
        ["Ann says John F. Kennedy was there."],
        ["A film directed by Michael J. Fox is on."],
        ["She knows that J. R. Smith owns it."],
        ["It stars Samuel L. Jackson and Ann Lee."],
    ],
)
def test_a_single_capital_ends_a_sentence_unless_it_is_an_initial(parts):
    assert split_sentences(" ".join(parts)) == parts


def test_each_sentence_that_ends_in_a_letter_gives_its_own_fact():
    assert found("Parser depends on C. Indexer depends on Kafka. Shop depends on .NET.") == {
        "Parser | dependsOn | C",
        "Indexer | dependsOn | Kafka",
        "Shop | dependsOn | .NET",
    }
