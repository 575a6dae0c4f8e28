"""An acronym that the documents define finds and compares as its long form."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riverbank.model.document import Span
from riverbank.text.acronyms import Acronym, Glossary, defined_in

GLOSSARY = "# Terms\n\nThe Design Review Group (DRG) reads new plans.\n"
LONG, SHORT = "The Design Review Group meets every Monday.", "The DRG meets every Friday."


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("Ask the Design Review Group (DRG) first.", ("DRG", "Design Review Group")),
        ("We keep a bill of materials (BOM).", ("BOM", "bill of materials")),
        ("The Office of the Registrar (OR) decides.", ("OR", "Office of the Registrar")),
        ("Sign all service-level agreements (SLAs).", ("SLA", "service-level agreements")),
        ("DRG (Design Review Group) reads plans.", ("DRG", "Design Review Group")),
        ("MTTR | Mean time to repair | Ops", ("MTTR", "Mean time to repair")),
        ("R&D stands for research and development.", ("R&D", "research and development")),
        ("PTO: paid time off", ("PTO", "paid time off")),
        ("PTO: please take one a year.", None),
        ("Use a laptop (MAC) at work.", None),
        ("We design, review, group (DRG).", None),
    ],
)
def test_a_definition_is_one_whose_initials_spell_it(text, defined):
    assert list(defined_in(text)) == ([defined] if defined else [])


@given(
    st.lists(
        st.sampled_from(["Design Review Group", "DRG", " (", ")", " ", "design", "s", "&", ": ", "é", "A"]), max_size=12
    )
)
def test_a_span_of_the_shortened_text_maps_to_the_words_that_it_stands_for(parts):
    text = f"{''.join(parts)} lasts 5 days"
    shortened = Glossary([Acronym("DRG", "Design Review Group"), *defined_in(text)]).shortened(text)
    assert text[slice(*shortened.original(Span(len(shortened.text) - 6, len(shortened.text))))] == "5 days"
    assert all(shortened.original(new) == old for new, old in shortened.changes)


@pytest.mark.parametrize(
    ("page", "question", "claim"),
    [
        (LONG, "When does the DRG meet?", "The DRG meets every Monday."),
        (LONG, "when does the drg meet?", "The DRG meets every Monday."),
        (SHORT, "When does the design review group meet?", "The Design Review Group meets every Friday."),
    ],
)
def test_either_form_finds_the_other(project, kb, page, question, claim):
    project.compile(terms=GLOSSARY, calendar=f"# Calendar\n\n{page}\n")
    answer = kb.ask(question)
    assert (answer.epistemic_state, answer.answer) == ("KNOWN", f"{page[:-1]} [1]")
    assert kb.check(claim).epistemic_state == "EVIDENCED"
    assert kb.ask(question, source="docs/calendar.md").epistemic_state != "KNOWN"


def test_the_two_forms_conflict_for_as_long_as_one_definition_stands(project, kb):
    assert project.compile(calendar=LONG, faq=SHORT).conflicts == 0
    project.compile(terms=GLOSSARY)
    assert [sorted(conflict.differs) for conflict in kb.explain_conflict()] == [["Friday", "Monday"]]
    assert project.compile(other="A diagnosis-related group (DRG) sets the fee.").conflicts == 0
    assert project.compile(other=None).conflicts == 1
    assert project.compile(terms=None).conflicts == 0


def test_the_two_forms_are_suspected_where_two_of_one_form_would_be(project, kb):
    pages = {"plans": "# Plans\n\nThe Design Review Group has 7 members.", "desks": "# Desks\n\nThe DRG has 9 members."}
    assert project.compile(**pages).compared.suspected == 0
    project.compile(terms=GLOSSARY)
    assert [sorted(pair.differs) for pair in kb.explain_conflict(suspected=True)] == [["7", "9"]]
    assert project.compile(terms=None).compared.suspected == 0


@pytest.mark.parametrize("day", ["Monday", "Sunday"])
def test_a_guess_at_guarded_text_is_refused_in_either_form_whether_right_or_wrong(project, kb, day):
    boundary = "name: ours\nboundaries: [{id: secret, source: calendar.md, refuse: true}]\n"
    project.compile(boundary, terms=GLOSSARY, calendar=f"# Calendar\n\n{LONG}\n")
    assert kb.check(f"The DRG meets every {day}.").normative_clearance == "SUPPRESSED"


def test_a_definition_that_a_boundary_guards_is_not_given_away(project, kb):
    boundary = "name: ours\nboundaries: [{id: secret, source: terms.md, refuse: true}]\n"
    project.compile(boundary, terms=GLOSSARY, calendar=f"# Calendar\n\n{LONG}\n")
    assert kb.ask("When does the DRG meet?").epistemic_state != "KNOWN"
