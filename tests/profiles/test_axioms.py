"""Each axiom of an ontology has an effect, or is warned of."""

import pytest

import riverbank


@pytest.mark.parametrize(
    "axiom",
    [
        "ex:Company owl:disjointWith [owl:unionOf (ex:Animal ex:Person)] .",
        "ex:Company rdfs:subClassOf [owl:intersectionOf (ex:Body [owl:complementOf ex:Person])] .",
        "ex:Company owl:intersectionOf (ex:Body [owl:complementOf [owl:unionOf (ex:Person ex:Animal)]]) .",
        "[a owl:AllDisjointClasses ; owl:members (ex:Company [owl:unionOf (ex:Animal ex:Person)])] .",
    ],
)
def test_disjointness_is_found_inside_unions_and_intersections(project, axiom):
    report = project.infer(axiom, a="Morgan Stanley was founded in 1935.", b="Morgan Stanley was born in 1900.")
    assert (report.warnings, [one.kind for one in project.kb.explain_conflict()]) == ([], ["disjoint"])


@pytest.mark.parametrize(
    ("axiom", "shown"),
    [
        ("ex:owner a owl:InverseFunctionalProperty .", "ex:owner rdf:type owl:InverseFunctionalProperty"),
        (
            "ex:Company rdfs:subClassOf [owl:onProperty ex:owner ; owl:maxCardinality 1] .",
            "ex:Company rdfs:subClassOf […]",
        ),
        ("ex:Company rdfs:subClassOf [owl:unionOf (ex:A ex:B)] .", "ex:Company rdfs:subClassOf […]"),
        ("ex:Company owl:disjointWith [owl:onProperty ex:p ; owl:hasValue 1] .", "ex:Company owl:disjointWith […]"),
        ("ex:Company owl:hasKey (ex:owner) .", "ex:Company owl:hasKey […]"),
        ("ex:acme a ex:Company .", "what it says of 1 individual(s)"),
    ],
)
def test_an_axiom_with_no_effect_is_warned_of(project, axiom, shown):
    assert project.infer(axiom, a="Acme was founded in 1995.").warnings == [f"axioms.ttl: this has no effect: {shown}"]


def test_a_relative_iri_is_valid_turtle(project):
    project.infer(
        "<> a owl:Ontology . ex:Company rdfs:subClassOf <Client>, <#Party>, <../Body> .", a="Acme was founded in 1995."
    )
    inferred = {one.object for one in project.kb.facts(status=riverbank.Status.INFERRED)}
    assert inferred == {f"urn:riverbank:ontology:{name}" for name in ("Client", "#Party", "Body")}
