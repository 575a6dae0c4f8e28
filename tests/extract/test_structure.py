import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import extractions, found, gaps
from riverbank.sources.parse import parse

ACME = {"Acme | founded | 1995", "Acme | ceo | Jane Doe"}


@pytest.mark.parametrize(
    "text",
    [
        "# Acme\n\nFounded: 1995\nCEO: Jane Doe",
        "# Acme\n\n- **Founded:** 1995\n- **CEO**: Jane Doe",
        "---\ntitle: Acme\nfounded: 1995\nceo: Jane Doe\n---\n",
        "| Company | Founded | CEO |\n|---|---|---|\n| Acme | 1995 | Jane Doe |\n| Globex | TODO | |",
        "# Acme\n\n| Field | Value |\n|-|-|\n| Founded | 1995 |\n| CEO | Jane Doe |",
        "# Acme\n\n## Founded\n\n1995\n\n## CEO\n\nJane Doe\n\n## Headquarters\n\nTODO",
        "# Suppliers\n\n## Acme\n\nFounded in 1995.\n\nCEO: Jane Doe",
    ],
)
def test_labelled_values_read_the_same_in_any_layout(text):
    assert found(text) == ACME


def test_plain_text_has_a_title_and_fields():
    assert found("Acme\n====\n\nFounded: 1995\nCEO: Jane Doe\n", path="notes.txt") == ACME


def test_a_sentence_cut_by_a_page_break_is_whole():
    text = (
        "1. Rules\n\n   Servers MUST close the\n\nDoe      Standards Track      [Page 1]\n\f\n"
        "RFC 1      Example      May 1996\n\n   connection at once.\n"
    )
    assert found(text, "policy", "rfc.txt") == {"Servers | requires | close the connection at once | must"}


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("", "empty"),
        ("<!-- fill this in -->", "empty"),
        ("TODO", "placeholder"),
        ("TODO\n\nSee [pods](https://example.org/pods)", "placeholder"),
        ("To be added.", "placeholder"),
        ("None.", "stated_none"),
        ("There is no known mitigation.", "stated_none"),
    ],
)
def test_a_blank_section_states_nothing_and_says_why(body, kind):
    text = f"# Outage\n\n## Mitigation\n\n{body}\n"
    assert found(text, "procedural") == set()
    assert gaps(text, "procedural") == {("mitigation", kind)}


def test_a_link_to_the_procedure_is_a_mitigation():
    text = "# Outage\n\n## Mitigation\n\n[Failover](https://example.org/f)"
    assert found(text, "procedural") == {"Outage | mitigation | Failover (https://example.org/f)"}


@pytest.mark.parametrize("heading", ["## Immediate mitigation", "## Mitigating the fault", "**Mitigation**"])
def test_a_heading_in_other_words_still_names_its_section(heading):
    assert found(f"# Outage\n\n{heading}\n\nWait.", "procedural") == {"Outage | mitigation | Wait."}


def test_a_history_of_statuses_is_no_status():
    assert found("# Use X\n\n## Status\n\nAccepted, later deprecated.", "decisions") == set()


def test_a_warning_against_a_command_is_no_command():
    assert (
        found("# Outage\n\nNever run `rm -rf /data`.", "procedural")
        == found("# Outage\n\n## Never do this\n\n```sh\nrm -rf /data\n```", "procedural")
        == {"Outage | command | rm -rf /data | must | not"}
    )


def test_an_effect_of_failure_is_no_error_handling_path():
    assert found("# Outage\n\nIf a node fails, some pods will be pending.", "procedural") == set()


def test_steps_have_an_order_commands_and_error_paths(project):
    steps = (
        "1. Stop the app. If this fails, roll back.\n2. Migrate:\n   ```sh\n   app migrate\n   ```\n3. Start the app."
    )
    project.compile("procedural", release=f"# Release\n\n## Prerequisites\n\n- VPN access\n\n## Steps\n\n{steps}")
    order = project.rows("SELECT ?a ?b { [] proc:stepNumber ?a ; proc:nextStep/proc:stepNumber ?b }")
    assert order == [("1", "2"), ("2", "3")]
    assert project.rows("SELECT ?n ?c { [] proc:stepNumber ?n ; proc:command ?c }") == [("2", "app migrate")]
    assert project.fact("error-handling path").object == "If this fails, roll back."
    assert project.fact("precondition").object == "VPN access"
    assert {step for step, what, _ in project.absent() if what == "error-handling path"} == {"Migrate", "Start the app"}


def test_a_record_supersedes_the_one_that_its_number_or_link_names(project):
    project.write("0001-a.md", "# 1. Use MySQL\n\n## Status\n\nSuperseded by [the next one](0002-b.md)")
    project.write("0002-b.md", "# 2. Use PostgreSQL\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n\nSupersedes ADR 1.")
    project.compile("decisions")
    fact = project.fact("supersedes")
    assert (fact.subject_label, fact.object_label, len(fact.evidence)) == ("2. Use PostgreSQL", "1. Use MySQL", 2)


PIECES = st.sampled_from(
    [
        *"#|*_`[]()<>:,.;\"'-\\\t\f ",
        *("\n", "\n\n", "\n---\n", "\n# ", "\n## ", "\n1. ", "\n- ", "\n```", "\n|-|-|\n", "\n    ", "&amp;", "&#0;"),
        *(
            "Acme",
            " was founded in ",
            "1995",
            " must ",
            " not ",
            " which ",
            " and ",
            " if ",
            " fails",
            " it ",
            " that ",
        ),
        *(
            "CEO",
            "Mitigation",
            "Status",
            "TODO",
            "华为",
            "😀",
            "e\u0301",
            " may ",
            " is ",
            " says ",
            " Although ",
            "'s",
        ),
    ]
)


@given(st.lists(PIECES, max_size=40).map("".join), st.sampled_from(["general", "procedural", "policy", "decisions"]))
@pytest.mark.parametrize("path", ["1.md", "1.txt"])
def test_any_text_parses_and_every_span_is_inside_its_fragment(path, text, profile):
    for fragment, extraction in zip(parse(path, text).fragments, extractions(text, profile, path), strict=True):
        assert text[slice(*fragment.span)] == fragment.text
        assert all(0 <= one.span.start < one.span.end <= len(fragment.text) for one in extraction.candidates)


@pytest.mark.parametrize(
    "step",
    [
        "Deploy it. Roll back if this fails.",
        "Deploy it; roll back if it errors.",
        "Stop it. If it doesn't stop, kill it.",
    ],
)
def test_an_error_path_is_found_in_either_order(step):
    assert any("hasErrorHandlingPath" in line for line in found(f"# A\n\n1. {step}", "procedural"))


@pytest.mark.parametrize("heading", ["Steps to resolve", "How to fix it", "Recovery procedure", "Resolving the alert"])
def test_a_section_is_known_by_the_word_that_matters(heading):
    assert "A | mitigation | Add disk." in found(f"# A\n\n## {heading}\n\nAdd disk.", "procedural")


def test_mistakes_are_no_steps():
    assert found("# A\n\n## Common mistakes\n\n1. Restart all brokers.\n2. Delete the topic.", "procedural") == set()


def test_an_options_consequences_are_not_the_decisions():
    text = "# A\n\n## Options considered\n\n### Kafka\n\n#### Consequences\n\nMore servers."
    assert found(text, "decisions") == {"A | alternatives | More servers."}


@pytest.mark.parametrize(
    "opening",
    [
        "# Laptops\n\nThe following are prohibited:",
        "# Laptops\n\nThese actions are forbidden, even for admins.",
        "# Laptops\n\n**Not allowed**",
        "# Laptops\n\nYou may not:",
        "# Laptops\n\nUnder no circumstances should you:",
        "# Laptops\n\n## Things to avoid",
        "# Laptops\n\n## Banned actions",
        "# Prohibited actions",
    ],
)
def test_a_list_of_prohibited_actions_gives_no_steps_and_forbids_its_commands(opening):
    lines = found(f"{opening}\n\n1. Disable the firewall.\n2. Run `rm -rf /data`.\n", "procedural")
    assert [line.partition(" | ")[2] for line in lines] == ["command | rm -rf /data | must | not"]


@pytest.mark.parametrize(
    "opening",
    ["Do the following to avoid data loss:", "If the login is forbidden:", "Never skip a step.", "## 403 Forbidden"],
)
def test_a_warning_about_something_else_leaves_the_steps(opening):
    lines = found(f"# Laptops\n\n{opening}\n\n1. Stop the sync.\n2. Copy the disk.\n", "procedural")
    assert "Laptops | hasStep | Copy the disk" in lines
