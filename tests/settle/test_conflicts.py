import pytest

from helpers import SUPPLIERS


def test_a_conflict_shows_each_side_with_its_quote_file_and_line(project, kb):
    project.compile(
        SUPPLIERS, a="# Notes\n\nIntro.\n\nAcme was founded in 1995.", b="ACME Corp. was established in 1997."
    )
    (conflict,) = kb.explain_conflict("acme")
    assert conflict.kind == "functional"
    assert [(piece.path, piece.line, piece.quote) for claim in conflict.claims for piece in claim.evidence] == [
        ("docs/a.md", 5, "Acme was founded in 1995."),
        ("docs/b.md", 1, "ACME Corp. was established in 1997."),
    ]
    assert project.rows("SELECT ?o { ?s ex:founded ?o }") == []


def test_a_dispute_ends_when_the_rival_source_goes(project):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.", b="Acme was founded in 1997.")
    project.compile(b=None)
    assert project.statuses("founded") == {"1995": "extracted", "1997": "deprecated"}


def test_an_assertion_beside_a_denial_is_a_conflict(project, kb):
    project.compile(SUPPLIERS, a="Acme is audited by Fjord.", b="Acme is not audited by Fjord.")
    assert project.statuses("auditor") == {"Fjord": "disputed", "not Fjord": "disputed"}
    assert kb.explain_conflict("ex:auditor")[0].kind == "denial"


@pytest.mark.parametrize(
    ("profile", "one", "other"),
    [
        ("general", "Acme was founded in 1995.", "Acme was founded on 3 March 1995."),
        ("general", "Acme was founded in 1995.", "Acme may have been founded in 1997."),
        ("general", "Acme was founded in 1995.", "Acme was not founded in 1997."),
        ("general", "Acme is based in Oslo.", "Acme is based in Oslo, Norway."),
        ("general", "Acme is based in Oslo.", "Acme must be based in Bergen."),
        ("general", "Jane Doe was CEO of Acme until 2019.", "John Roe has been CEO of Acme since 2019."),
        ("general", "Jane Doe was CEO of Acme until 2019.", "John Roe is the CEO of Acme."),
        ("general", "Acme employed 200 people in 2010.", "Acme employed 400 people in 2020."),
        ("general", "Acme Inc. was founded in 1995.", "Acme GmbH was founded in 1997."),
        ("general", "Acme was founded in 1995.", "Acme Bank was founded in 1997."),
        ("policy", "Logs are retained for 48 hours.", "Logs are retained for 2 days."),
    ],
)
def test_statements_that_can_both_be_true_do_not_conflict(project, profile, one, other):
    report = project.compile(profile, a=one, b=other)
    assert {piece.path for fact in project.kb.facts() for piece in fact.evidence} == {"docs/a.md", "docs/b.md"}
    assert report.conflicts == report.facts["disputed"] == 0


@pytest.mark.parametrize(
    ("profile", "one", "other"),
    [
        ("general", "Acme employed 200 people in 2010.", "Acme employed 400 people in 2010."),
        ("general", "Jane Doe has been CEO of Acme since 2015.", "John Roe is the CEO of Acme."),
        ("policy", "Logs must be retained for 30 days.", "Logs must be retained for 90 days."),
        ("policy", "Backups must be encrypted.", "Backups must not be encrypted."),
    ],
)
def test_statements_that_exclude_each_other_conflict(project, profile, one, other):
    assert project.compile(profile, a=one, b=other).facts["disputed"] == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Acme Corporation was founded in 1995.", "ACME's headquarters are in Oslo."),
        ("Nordic Rail Works (NRW) was founded in 1995.", "NRW is based in Oslo."),
        ("Café Müller was founded in 1995.", "Cafe\u0301 Mu\u0308ller is based in Oslo."),
    ],
)
def test_spellings_of_one_name_are_one_node(project, one, other):
    project.compile(a=one, b=other)
    assert len(project.rows("SELECT ?s { ?s gen:founded ?year ; gen:headquarters ?city }")) == 1


def test_a_short_name_that_fits_two_entities_merges_with_neither(project):
    project.compile(a="Nordic Rail Works (NRW) was founded in 1995.", c="NRW is based in Oslo.")
    project.compile(b="Northern River Water (NRW) was founded in 1997.")
    assert {fact.subject_label for fact in project.kb.facts("headquarters")} == {"NRW"}
    assert project.kb.explain_conflict() == []


def test_a_tables_from_and_until_date_its_rows(project):
    project.compile(
        a="| Company | CEO | From | Until |\n|-|-|-|-|\n| Acme | Zed Lum | 1990 | 1995 |\n| Acme | Ann Lee | 1995 | |"
    )
    assert {"Acme — CEO: Zed Lum (from 1990 until 1995)", "Acme — CEO: Ann Lee (from 1995)"} <= project.texts(
        "extracted"
    )
