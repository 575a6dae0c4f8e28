"""A source changes a status only for claims whose every reader may read it. Whoever reads both sides gets both."""

import pytest

from helpers import PARTS, PREFIXES

FIVE, FIFTEEN, FIFTY = (f"# Laptops\n\nLaptops must be locked after {minutes} minutes.\n" for minutes in (5, 15, 50))
QUESTION = "After how many minutes must laptops be locked?"
TRANSITIVE = PREFIXES + "ex:partOf a owl:TransitiveProperty ."


def minutes(view):
    return {statement.text.split()[-2]: statement.status for statement in view.statements()}


def sides(view):
    return [sorted(claim.evidence[0].path for claim in conflict.claims) for conflict in view.explain_conflict()]


def test_a_restricted_page_disputes_no_open_one_and_is_disputed_by_it(kb, company):
    company({"laptops": FIVE, "hr/laptops": FIFTEEN})
    assert minutes(kb.as_reader()) == {"5": "normative"}
    assert sides(kb.as_reader()) == sides(kb.as_reader("legal")) == []
    assert kb.as_reader().status().conflicts == 0
    for view in (kb, kb.as_reader("hr")):
        assert minutes(view) == {"5": "normative", "15": "disputed"}
        assert sides(view) == [["docs/hr/laptops.md", "docs/laptops.md"]]


@pytest.mark.parametrize("first", ["laptops", "legal/laptops"])
def test_whoever_reads_both_sides_gets_both_in_a_context_and_no_confirmation(kb, company, first):
    company({first: FIVE, "hr/laptops": FIFTEEN})
    both, one = kb.as_reader(["hr", "legal"]), kb.as_reader("legal")
    context = both.rag_context(QUESTION)
    assert (context.epistemic_state, len(context.conflicts)) == ("UNCERTAIN", 1)
    assert "after 5 minutes" in context.text and "after 15 minutes" in context.text
    assert both.check("Laptops must be locked after 5 minutes.").epistemic_state == "AMBIGUOUS"
    assert both.review_queue()
    alone = one.rag_context(QUESTION)
    assert (alone.epistemic_state, alone.conflicts) == ("KNOWN", []) and "15" not in alone.text
    assert one.check("Laptops must be locked after 5 minutes.").epistemic_state == "EVIDENCED"
    assert one.review_queue() == []


@pytest.mark.parametrize("first", ["acme", "legal/acme"])
def test_so_it_is_with_facts(kb, company, first):
    company({first: "Acme was founded in 1998.", "hr/acme": "Acme was established in 2001."})
    both, one = kb.as_reader(["hr", "legal"]), kb.as_reader("legal")
    assert [(fact.object_label, fact.status) for fact in one.facts("founded")] == [("1998", "extracted")]
    assert one.rag_context("When was Acme founded?").epistemic_state == "KNOWN"
    assert one.check("Acme was founded in 1998.").epistemic_state == "EVIDENCED"
    context = both.rag_context("When was Acme founded?")
    assert (context.epistemic_state, len(context.conflicts)) == ("UNCERTAIN", 1)
    assert both.check("Acme was founded in 1998.").epistemic_state == "AMBIGUOUS"


def test_a_conflict_of_three_shows_each_reader_their_part(kb, company):
    company({"legal/laptops": FIVE, "board/laptops": FIFTEEN, "hr/laptops": FIFTY})
    assert sides(kb.as_reader()) == []
    assert sides(kb.as_reader("hr")) == [["docs/board/laptops.md", "docs/hr/laptops.md"]]
    assert minutes(kb) == {"5": "disputed", "15": "normative", "50": "disputed"}
    assert "after 5 " not in repr(kb.as_reader("hr").explain_conflict())


def test_two_open_pages_conflict_however_many_restricted_ones_stand_between(kb, company):
    crowd = {f"hr/{number}/laptops": FIVE.replace("5", str(100 + number)) for number in range(40)}
    company({"a/laptops": FIVE.replace("5", "120"), "b/laptops": FIVE.replace("5", "141"), **crowd, "hr/laptops": FIVE})
    company({"c/laptops": FIVE.replace("5", "121")})
    assert set(minutes(kb.as_reader()).values()) == {"disputed"}
    assert len(sides(kb.as_reader())[0]) == 3


def test_restricted_evidence_neither_firms_up_an_open_claim_nor_adds_to_its_confidence(kb, company):
    company({"acme": "Acme was probably founded in 1998. Acme is based in Oslo."})
    before = [(fact.text, fact.status, fact.confidence) for fact in kb.as_reader().facts()]
    company({"hr/acme": "Acme was founded in 1998.\n\nToday Acme is based in Oslo."})
    assert [(fact.text, fact.status, fact.confidence) for fact in kb.as_reader().facts()] == before


def test_a_claim_of_two_audiences_has_the_weaker_status_and_each_sees_their_own_evidence(kb, company):
    company({"hr/acme": "Acme was founded in 1998.", "legal/acme": "Acme was probably founded in 1998."})
    for group in ("hr", "legal"):
        (fact,) = kb.as_reader(group).facts("founded")
        assert (fact.status, [piece.path for piece in fact.evidence]) == ("speculative", [f"docs/{group}/acme.md"])


def test_an_open_archive_does_not_deprecate_a_restricted_page_in_force(kb, company):
    company({"archive/laptops": FIVE, "hr/laptops": FIVE})
    assert minutes(kb.as_reader("hr")) == {"5": "normative"}
    assert kb.as_reader().statements() == []


def test_a_restricted_definition_merges_and_renames_no_open_entities(kb, company):
    company({"a": "NWL was founded in 1998.", "b": "North Wind Labs was founded in 2001."})
    before = [(fact.subject, fact.text, fact.status) for fact in kb.as_reader().facts()]
    company({"hr/c": "North Wind Labs Inc. (NWL) is based in Oslo."})
    assert [(fact.subject, fact.text, fact.status) for fact in kb.as_reader().facts()] == before
    (city,) = kb.as_reader("hr").facts("city")
    assert city.subject in {subject for subject, *_ in before}


def test_a_conclusion_is_read_by_those_who_may_read_all_its_premises(kb, project, company):
    project.write("axioms.ttl", TRANSITIVE)
    company(
        {"a": "Axle is part of Bogie.", "hr/b": "Bogie is part of Coach.", "legal/c": "Coach is part of Train."}, PARTS
    )

    def inferred(*groups):
        return {(fact.subject_label, fact.object_label) for fact in kb.as_reader(groups).facts(status="inferred")}

    assert inferred() == inferred("legal") == set()
    assert inferred("hr") == {("Axle", "Coach")}
    assert inferred("hr", "legal") == {("Axle", "Coach"), ("Axle", "Train"), ("Bogie", "Train")}


def test_an_open_proof_beats_a_restricted_page_that_states_the_conclusion(kb, project, company):
    project.write("axioms.ttl", TRANSITIVE)
    chain = "Axle is part of Bogie. Bogie is part of Coach. Coach is part of Train."
    company({"hr/a": "Axle is part of Coach."}, PARTS)
    company({"a": chain}, PARTS)
    assert len(kb.as_reader().facts(status="inferred")) == 3
    company({"a": None, "b": "Coach is part of Train."}, PARTS)
    assert {fact.text for fact in kb.as_reader().facts("partOf")} == {"Coach — part of: Train"}
    assert {fact.text for fact in kb.as_reader("hr").facts(status="inferred")} == {"Axle — part of: Train"}


def test_an_absence_is_left_out_if_only_a_restricted_page_says_why_it_was_sought(kb, company):
    company(
        {"acme": "Acme is based in Oslo.", "bolt": "Bolt was founded in 1990.", "hr/a": "Acme was founded in 1998."}
    )
    assert [absence.subject_label for absence in kb.as_reader().absences()] == ["Bolt"]
    assert {absence.subject_label for absence in kb.as_reader("hr").absences()} == {"Acme", "Bolt"}
