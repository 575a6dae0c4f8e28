"""A reviewer rules only on what they can see, and what they write is read only by those who could see it too."""

from datetime import UTC, datetime

import pytest

from riverbank import NotFoundError, OwnerOnlyError
from riverbank.model.status import Status

FIVE, FIFTEEN = (f"# Laptops\n\nLaptops must be locked after {minutes} minutes.\n" for minutes in (5, 15))


@pytest.fixture
def sides(kb, company):
    """The ids of an open statement and of a restricted one that contradicts it."""
    company({"laptops": FIVE, "hr/laptops": FIFTEEN})
    return kb.statements("docs/laptops.md")[0].id, kb.statements("docs/hr")[0].id


def test_accepting_rejects_no_rival_that_the_reviewer_does_not_see(kb, sides):
    open_side, hidden = sides
    staff = kb.as_reader()
    assert staff.rivals(open_side) == []
    assert [claim.id for claim in staff.accept(open_side, note="Checked.")] == [open_side]
    assert staff.explain(open_side).verdicts[0].note == "Checked."
    assert kb.explain(hidden).status == "disputed"
    assert len(kb.as_reader("hr").explain_conflict()) == 1
    with pytest.raises(NotFoundError):
        staff.reject(hidden)
    staff.undo(open_side)
    assert staff.explain(open_side).status == "normative"


def test_a_verdict_on_both_sides_keeps_its_note_and_its_undoing_from_those_who_see_one(kb, sides):
    open_side, hidden = sides
    kb.as_reader("hr").accept(hidden, by="Ada", note="As the merger plan says.")
    (verdict,) = kb.as_reader().explain(open_side).verdicts
    assert (verdict.kind, verdict.note) == ("reject", None)
    assert kb.as_reader("hr").explain(open_side).verdicts[0].note == "As the merger plan says."
    with pytest.raises(OwnerOnlyError):
        kb.as_reader().undo(open_side)
    assert kb.explain(hidden).status == "verified"
    kb.as_reader("hr").undo(open_side, note="The merger is off.")
    assert "merger" not in repr(kb.as_reader().explain(open_side))


def test_an_objection_made_with_a_restricted_rival_in_view_disputes_without_its_words(kb, sides):
    kb.as_reader("hr").argue(sides[0], "The merger plan says 15.")
    staff = kb.as_reader()
    (conflict,) = staff.explain_conflict()
    assert conflict.kind == "objection"
    assert "merger" not in repr((conflict, staff.explain(sides[0]), staff.list_review()))
    with pytest.raises(OwnerOnlyError):
        staff.argue(sides[0], rebuttal="No.")


def test_a_note_on_a_restricted_sentence_stays_restricted_when_an_open_page_says_the_same(kb, company):
    company({"hr/laptops": FIVE})
    kb.accept(kb.statements()[0].id, note="As the merger plan says.")
    then = datetime.now(UTC)
    company({"laptops": FIVE})
    staff = kb.as_reader()
    assert staff.explain(staff.statements()[0].id).verdicts[0].note is None
    assert staff.statements(as_of=then, status=list(Status)) == []


def test_a_correction_has_the_readers_of_what_it_corrects(kb, company, sides):
    kb.as_reader("hr").correct(sides[1], "Laptops must be locked after 20 minutes.")
    kb.as_reader().correct(sides[0], "Laptops must be locked after 3 minutes.")
    assert [statement.text for statement in kb.as_reader().statements()] == ["Laptops must be locked after 3 minutes."]
    assert len(kb.as_reader("hr").statements()) == 2


def test_the_correction_of_an_open_fact_takes_no_name_from_a_restricted_page(kb, project, company):
    company(
        {"a": "Acme was founded in 1998.", "hr/plan": "# Acme Falcon (Acme)\n\nAcme Falcon (Acme) is based in Oslo."}
    )
    kb.correct(project.fact("founded: 1998").id, "1999")
    (fact,) = kb.as_reader().facts("founded")
    assert fact.evidence[0].quote == "Acme — founded: 1999"


def test_what_would_reach_all_sources_is_the_owners_to_do_once_any_is_restricted(kb, company):
    company({"a": "Acme is based in Oslo. Bolt is based in Oslo."})
    staff = kb.as_reader()
    staff.add_assumption("It is 2027.")
    company({"hr/b": "Acme was founded in 1998."})
    deeds = (
        lambda: staff.merge_entities("Acme", "Bolt"),
        lambda: staff.add_assumption("It is winter."),
        lambda: staff.add_fact("Bolt", "founded", "1990"),
        lambda: staff.compile("docs"),
        staff.audit,
        lambda: staff.backup("backup.gz"),
        lambda: staff.forget("docs/a.md"),
        lambda: staff.remove_collection("docs"),
    )
    for deed in deeds:
        with pytest.raises(OwnerOnlyError):
            deed()


def test_the_note_on_an_invalidation_is_the_owners(kb, company):
    company({"a": "Acme is based in Oslo.", "hr/b": "Bolt was founded in 1998."})
    kb.add_assumption("The pages are current.", id="current")
    kb.invalidate_assumption("current", note="Not since the merger.")
    (assumption,) = kb.as_reader().assumptions()
    assert (assumption.status, assumption.note) == ("invalidated", None)
    assert kb.assumptions()[0].note == "Not since the merger."


def test_names_that_the_owner_has_split_are_not_suggested_to_a_reader(kb, company):
    company({"a": "Acme is based in Oslo. Acme Fasteners is based in Bergen.", "hr/b": "Bolt was founded in 1998."})
    kb.merge_entities("Acme", "Acme Fasteners")
    kb.undo_entities("Acme Fasteners")
    assert len(kb.as_reader().suggest_merges()) == 1
    kb.merge_entities("Acme", "Acme Fasteners")
    kb.split_entity("Acme Fasteners", other="Acme")
    assert kb.as_reader().suggest_merges() == []
