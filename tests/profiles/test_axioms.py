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
        ("ex:acme a owl:NamedIndividual ; ex:partOf ex:b .", "what it says of 1 individual(s)"),
        ("ex:p rdfs:range [owl:intersectionOf (ex:B [owl:complementOf ex:C])] .", "ex:p rdfs:range […]"),
        ("ex:p rdfs:range owl:Nothing .", "ex:p rdfs:range owl:Nothing"),
        ("ex:A owl:disjointWith [owl:unionOf (ex:B [owl:intersectionOf (ex:C ex:D)])] .", "ex:A owl:disjointWith […]"),
        (
            "ex:A rdfs:subClassOf [owl:intersectionOf (ex:B [owl:onProperty ex:p ; owl:maxCardinality 1])] .",
            "ex:A rdfs:subClassOf […]",
        ),
        ("ex:A owl:onProperty ex:p ; owl:maxCardinality 1 .", "ex:A owl:onProperty ex:p"),
        ("[owl:inverseOf ex:p] a owl:FunctionalProperty .", "[…] rdf:type owl:FunctionalProperty"),
        ("ex:p rdfs:subPropertyOf owl:sameAs .", "ex:p rdfs:subPropertyOf owl:sameAs"),
    ],
)
def test_an_axiom_with_no_effect_is_warned_of(project, axiom, shown):
    warnings = project.infer(axiom, a="Acme was founded in 1995.").warnings
    assert warnings == [f"axioms.ttl: all or part of this has no effect: {shown}"]


@pytest.mark.parametrize(
    "axiom",
    [
        "ex:A owl:equivalentClass [owl:intersectionOf (ex:B [owl:onProperty ex:p ; owl:someValuesFrom ex:C])] .",
        "ex:A owl:equivalentClass [owl:unionOf (ex:B ex:C)] .",
        "ex:A owl:onProperty ex:p ; owl:hasValue 1 .",
        "ex:A owl:complementOf ex:B .",
    ],
)
def test_an_axiom_whose_parts_all_count_is_not_warned_of(project, axiom):
    assert project.infer(axiom, a="Acme was founded in 1995.").warnings == []


def test_a_relative_iri_is_valid_turtle(project):
    project.infer(
        "<> a owl:Ontology . ex:Company rdfs:subClassOf <Client>, <#Party>, <../Body> .", a="Acme was founded in 1995."
    )
    inferred = {one.object for one in project.kb.facts(status=riverbank.Status.INFERRED)}
    assert inferred == {f"urn:riverbank:ontology:{name}" for name in ("Client", "#Party", "Body")}
