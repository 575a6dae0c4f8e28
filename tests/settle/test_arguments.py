import pytest

from helpers import SUPPLIERS
from riverbank import TransitionError, UsageError

IN_1995, IN_1997 = "Acme was founded in 1995.", "Acme was founded in 1997."


def strengths(kb):
    (conflict,) = kb.explain_conflict()
    return {
        claim.object: argument.strength for claim, argument in zip(conflict.claims, conflict.arguments, strict=True)
    }


def test_confidence_grows_with_independent_sources_and_a_copy_counts_once(project):
    project.compile(
        SUPPLIERS, a=f"{IN_1995} It sells bolts.", copy="# Notes\nAcme was *founded*\nin 1995. It sells bolts."
    )
    assert project.fact("1995").confidence == 0.9
    project.compile(other="Acme was established in 1995.")
    assert project.fact("1995").confidence == 0.99


def test_each_side_has_an_argument_with_its_rival_as_the_objection(project):
    project.compile(SUPPLIERS, a=IN_1995, b=IN_1997)
    query = """SELECT ?value ?path ?objection ?strength {
        [] a pgc:ArgumentRecord ; pgc:claim/rdf:object ?value ; pgc:evidence/pgc:fromSource/pgc:path ?path ;
            pgc:objection ?objection ; pgc:strength ?strength }"""
    assert project.rows(query) == [("1995", "docs/a.md", IN_1997, "0.45"), ("1997", "docs/b.md", IN_1995, "0.45")]
    project.compile(b=None)
    assert project.rows(query) == []


def test_strength_follows_support_authority_and_date(project, kb):
    project.compile(SUPPLIERS, a=IN_1995, b=IN_1997, c="Acme was established in 1997.")
    assert strengths(kb) == {"1997": 0.6975, "1995": 0.45}
    project.compile(SUPPLIERS + "sources: [{match: a.md, authority: 1}]")
    assert list(strengths(kb).items()) == [("1995", 0.9), ("1997", 0.6975)]
    project.compile(a=f"---\ndate: 2021-01-01\n---\n{IN_1995}", b=f"---\ndate: 2023-01-01\n---\n{IN_1997}", c=None)
    assert strengths(kb) == {"1995": 0.675, "1997": 0.45}


def test_the_fewest_fragments_are_named_but_never_those_of_a_verified_side(project, kb):
    project.compile(SUPPLIERS, a=IN_1995)
    kb.accept(project.fact("1995").id)
    project.compile(b=IN_1997, c=f"{IN_1997} Acme was established in 1997.")
    assert [piece.path for piece in kb.explain_conflict()[0].to_correct] == ["docs/b.md", "docs/c.md"]
    kb.undo(project.fact("1995").id)
    assert [piece.path for piece in kb.explain_conflict()[0].to_correct] == ["docs/a.md"]


def test_an_objection_disputes_a_fact_until_it_is_rebutted_and_outlasts_a_recompile(project, kb):
    project.compile(SUPPLIERS, a=IN_1995)
    fact = project.fact("1995").id
    assert kb.argue(fact, "The register says 1996.", strength=0.3, by="ada").status == "disputed"
    project.compile(a=None, b=IN_1995)
    assert [conflict.kind for conflict in kb.explain_conflict()] == ["objection"]
    assert project.rows("SELECT ?who ?n { [] pgc:objection [] ; pgc:actor ?who ; pgc:strength ?n }") == [("ada", "0.3")]
    assert kb.argue(fact, rebuttal="That is the year it was listed.").status == "extracted"
    assert project.rows("SELECT ?o ?r { [] pgc:objection ?o ; pgc:rebuttal ?r }") == [
        ("The register says 1996.", "That is the year it was listed.")
    ]


def test_an_objection_to_a_verified_fact_is_an_open_conflict_that_a_new_verdict_answers(project, kb):
    project.compile(SUPPLIERS, a=IN_1995)
    fact = project.fact("1995").id
    kb.accept(fact)
    assert kb.argue(fact, "Are we sure?").status == "verified"
    assert [item.id for item in kb.review_queue()] == [fact]
    kb.accept(fact)
    assert kb.explain_conflict() == []
    with pytest.raises(TransitionError, match=r"already verified.*deprecated \(a reviewer rejects\)"):
        kb.accept(fact)


@pytest.mark.parametrize("said", [{}, {"objection": " "}, {"objection": "No.", "strength": float("nan")}])
def test_an_empty_argument_or_a_bad_strength_is_refused(kb, said):
    with pytest.raises(UsageError):
        kb.argue("anything", **said)


def test_a_fact_against_a_norm_is_a_departure_and_disputes_neither(project, kb):
    project.compile("policy", a="Logs must be retained for 90 days.", b="Logs are retained for 30 days.")
    (departure,) = kb.departures("Logs")
    assert (departure.fact.status, departure.norm.status, kb.explain_conflict()) == ("extracted", "normative", [])
    assert project.rows("SELECT ?is ?ought { [] rdf:object ?is ; pgc:departsFrom/rdf:object ?ought }") == [
        ("P30D", "P90D")
    ]
    project.compile("policy", b="Logs are retained for 2160 hours.")
    assert kb.departures() == []


@pytest.mark.parametrize(
    ("one", "other", "conflicts"),
    [("must not", "may", 1), ("must not", "should", 1), ("must", "need not", 1), ("should not", "may", 0)],
)
def test_duties_of_different_strengths_conflict_only_where_one_binds(project, one, other, conflicts):
    assert (
        project.compile("policy", a=f"Staff {one} share keys.", b=f"Staff {other} share keys.").conflicts == conflicts
    )


def test_the_review_list_starts_with_what_would_settle_the_most(project, kb):
    three = " ".join(f"Ax was founded in {year}." for year in (1995, 1996, 1997))
    two = "Bx is owned by Cx. Bx is owned by Dx. Yx might be part of Bx."
    project.infer("ex:partOf a owl:TransitiveProperty .", a=three, b=two, c="Fx is part of Gx. Gx is part of Hx.")
    assert [item.settles for item in kb.review_queue()] == [3, 3, 3, 2, 2, 1]
    believed = [item for item in kb.review_queue(everything=True) if item.subject_label == "Gx"]
    assert [(item.settles, item.why) for item in believed] == [(2, "1 conclusion")]
