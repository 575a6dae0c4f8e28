import pytest

from riverbank import NotFoundError, TransitionError, UsageError

CURRENT = (
    "assumptions: [{id: current, text: The org chart is current., impact: Units may have moved., scope: chart*}]\n"
)


def test_an_invalidation_lists_what_depended_on_it_and_disputes_what_has_no_other_support(project, kb):
    chart = "Ax is part of Bx. Bx is part of Cx. Dx is part of Yx. Fx is part of Gx."
    project.infer("ex:partOf a owl:TransitiveProperty .", CURRENT, chart=chart, other="Dx is part of Yx.")
    kb.accept(project.fact("Fx").id)
    assert [one.id for one in kb.explain(project.fact("Ax — part of: Cx").id).assumptions] == ["current"]
    before = project.texts("extracted", "inferred")

    result = kb.invalidate_assumption("current", by="ada", note="There was a reorganisation.")
    assert {fact.text.replace(" — part of: ", " "): fact.status for fact in result.affected} == {
        "Ax Bx": "disputed",
        "Bx Cx": "disputed",
        "Ax Cx": "deprecated",
        "Dx Yx": "extracted",
        "Fx Gx": "verified",
    }
    assert (result.assumption.invalidated_by, {one.kind for one in kb.explain_conflict()}) == ("ada", {"assumption"})
    query = "SELECT DISTINCT ?text ?status { [] pgc:dependsOn [ pgc:assumptionText ?text ; pgc:status ?status ] }"
    assert project.rows(query) == [("The org chart is current.", "invalidated")]

    project.compile(chart2="Hx is part of Ix.")
    assert project.fact("Hx").status == "disputed"
    kb.restore_assumption("current")
    assert project.texts("extracted", "inferred") == before | {"Hx — part of: Ix"}


def test_a_person_can_add_one_for_the_sources_now_and_later(project, kb):
    project.compile(log1="Acme was founded in 1995.", other="Globex was founded in 1980.")
    added = kb.add_assumption("The logs are complete.", scope="log*.md", by="ada")
    project.compile(log2="Hooli was founded in 1999.")
    assert (added.id, added.facts) == ("the-logs-are-complete", 1)
    assert [fact.object for fact in kb.invalidate_assumption(added.id).affected] == ["1995", "1999"]
    with pytest.raises(TransitionError, match="already invalidated"):
        kb.invalidate_assumption(added.id)
    with pytest.raises(UsageError, match="already an assumption"):
        kb.add_assumption("The logs are complete!")
    with pytest.raises(NotFoundError, match="Did you mean `the-logs-are-complete`"):
        kb.invalidate_assumption("logs-are-complete")


STARTED = "name: p\nextends: general\npredicates: [{iri: 'urn:x:started', range: xsd:dateTime, functional: true}]\n"


@pytest.mark.parametrize(
    ("keys", "text", "assumed", "status"),
    [
        ("", "Founded: 03/04/2020", ["day-before-month"], "predicted"),
        ("date_order: mdy", "Founded: 03/04/2020", ["month-before-day"], "extracted"),
        ("", "Founded: 23/04/2020", [], "extracted"),
        ("", "Started: 2020-04-03 10:00", ["times-are-utc"], "extracted"),
        ("", "Started: 2020-04-03T10:00+02:00\nStarted: 2020-04-03T08:00Z", [], "extracted"),
        ("", "Price: $5", ["dollars-are-usd"], "extracted"),
        ("", "Price: US$5", [], "extracted"),
    ],
)
def test_the_compiler_records_what_it_has_to_assume(project, kb, keys, text, assumed, status):
    project.compile(STARTED + keys, a=f"# Acme\n\n{text}")
    assert ([one.id for one in kb.assumptions()], {fact.status for fact in kb.facts()}) == (assumed, {status})
    project.compile(a="Nothing.")
    assert kb.assumptions() == []
