import re

import owlrl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, Graph, URIRef

from helpers import PREFIXES
from riverbank import ProfileError

TRANSITIVE = "ex:partOf a owl:TransitiveProperty ."
INHERITED = "ex:owner owl:propertyChainAxiom (ex:partOf ex:owner) ."
CHAIN = {"a": "Ax is part of Bx.", "b": "Bx is part of Cx.", "c": "Cx is part of Dx."}


def rule(sparql):
    return f"construct_rules:\n  - id: mine\n    sparql: '{sparql}'\n"


def test_an_inferred_fact_is_a_plain_triple_and_keeps_its_premises(project, kb):
    project.infer(TRANSITIVE, **CHAIN)
    assert project.texts("inferred") == {"Ax — part of: Cx", "Ax — part of: Dx", "Bx — part of: Dx"}
    assert len(project.rows("SELECT ?whole { ex:ax ex:partOf ?whole }")) == 3
    explanation = kb.explain(project.fact("Ax — part of: Dx").id)
    assert [step.rule for step in explanation.proof] == ["ex:partOf rdf:type owl:TransitiveProperty"] * 2
    assert sorted(premise.status for premise in explanation.premises) == ["extracted", "inferred"]
    leaves = project.rows(f"SELECT ?q {{ <{explanation.iri}> pgc:derivedFrom+/pgc:hasEvidence/pgc:quote ?q }}")
    assert [quote for (quote,) in leaves] == list(CHAIN.values())
    assert not kb.query("ASK { { ?s owl:sameAs ?o } UNION { ?s a owl:Thing } }")


def test_a_fact_falls_with_its_last_derivation_and_a_cycle_keeps_nothing_alive(project):
    project.infer(
        f"{TRANSITIVE} ex:hasPart owl:inverseOf ex:partOf .", **CHAIN, d="Ax is part of Yx. Yx is part of Cx."
    )
    project.compile(a=None)
    assert project.fact("Ax — part of: Dx").status == "inferred"
    project.compile(d=None)
    assert not any("Ax" in text for text in project.texts())


def test_only_believed_facts_are_premises(project, kb):
    project.infer(TRANSITIVE, a="Ax is part of Bx.", b="Bx might be part of Cx.", c="Bx must be part of Dx.")
    assert project.texts("inferred") == set()
    kb.accept(project.fact("Bx — part of: Cx").id)
    assert project.texts("inferred") == {"Ax — part of: Cx"}
    project.compile(d="Ax is not part of Bx.")
    assert project.texts("inferred") == set()


def test_a_rejected_conclusion_stays_rejected_and_is_no_premise(project, kb):
    axioms = "ex:Company rdfs:subClassOf ex:Employer . ex:Employer rdfs:subClassOf ex:Taxpayer ."
    project.infer(axioms, a="Acme was founded in 1995.")
    kb.reject(project.fact("Employer").id)
    project.compile(a=None, b="ACME was founded in 1996.")
    assert project.statuses("type") == {"Company": "extracted", "Employer": "deprecated", "Taxpayer": "deprecated"}


def test_a_conflict_disputes_only_its_inferred_side_and_withdraws_what_followed(project, kb):
    axioms = f"{INHERITED} ex:owner rdfs:subPropertyOf ex:boss ."
    project.infer(axioms, a="Ax is part of Bx.", b="Bx is owned by Globex.")
    project.compile(c="Ax is owned by Initech.")
    about = {
        fact.text: fact.status for fact in kb.facts("Ax", status=["extracted", "disputed", "inferred", "deprecated"])
    }
    assert about == {
        "Ax — part of: Bx": "extracted",
        "Ax — owner: Initech": "extracted",
        "Ax — boss: Initech": "inferred",
        "Ax — owner: Globex": "disputed",
        "Ax — boss: Globex": "deprecated",
    }
    (conflict,) = kb.explain_conflict("Ax")
    assert [premise.text for premise in conflict.proof[0].premises] == ["Ax — part of: Bx", "Bx — owner: Globex"]
    assert len(conflict.to_correct) == 1
    kb.accept(project.fact("Ax — owner: Globex").id)
    assert {"Ax — boss: Globex"} == {text for text in project.texts("inferred") if text.startswith("Ax")}


def test_disjoint_classes_conflict(project, kb):
    axioms = "ex:Company rdfs:subClassOf ex:Body . ex:Body owl:disjointWith ex:Person ."
    project.infer(axioms, a="Morgan Stanley was founded in 1935.", b="Morgan Stanley was born in 1900.")
    assert project.statuses("type") == {"Company": "extracted", "Person": "extracted", "Body": "disputed"}
    project.infer("ex:Company owl:disjointWith ex:Person .")
    assert project.statuses("type") == {"Company": "disputed", "Person": "disputed", "Body": "deprecated"}
    assert kb.explain_conflict()[0].kind == "disjoint"


def test_two_successive_values_of_a_functional_property_stay_two(project, kb):
    axioms = f"ex:owner a owl:FunctionalProperty . {TRANSITIVE}"
    project.infer(axioms, a="Ax was owned by Bx until 2019. Ax has been owned by Cx since 2019. Bx is part of Dx.")
    assert (project.texts("inferred"), kb.explain_conflict()) == (set(), [])


def test_rules_and_axioms_feed_each_other_to_a_fixed_point(project):
    sparql = "CONSTRUCT { ?a ex:peer ?b } WHERE { ?a ex:partOf ?p . ?b ex:partOf ?p FILTER(?a != ?b) }"
    project.infer(f"{TRANSITIVE} ex:peer rdfs:range ex:Peer .", rule(sparql), a="Ax is part of Bx. Bx is part of Cx.")
    assert project.texts("inferred") == {
        *("Ax — part of: Cx", "Ax — peer: Bx", "Bx — peer: Ax", "Ax — type: Peer", "Bx — type: Peer")
    }


def test_a_rule_can_have_alternatives_paths_values_and_a_filter_on_dates(project):
    where = "VALUES ?kind { ex:Old } { ?s ex:founded ?y } UNION { ?s ex:partOf/ex:founded ?y } FILTER(?y < 2000)"
    texts = {"a": "Ax was founded in 1995. Bx is part of Ax.", "b": "Cx was founded on 1 May 2005."}
    project.infer("", rule(f"CONSTRUCT {{ ?s a ?kind }} WHERE {{ {where} }}"), **texts)
    assert project.texts("inferred") == {"Ax — type: Old", "Bx — type: Old"}


def test_an_inferred_value_fills_an_absence_and_an_inferred_class_can_have_one(project):
    absence = "absence_rules: [{predicate: ex:owner, subject_class: ex:Asset}]\n"
    project.infer(
        f"{INHERITED} ex:Company rdfs:subClassOf ex:Asset .", absence, a="Ax was founded in 1995. Ax is part of Bx."
    )
    assert project.absent() == {("Ax", "owner", "not_stated")}
    project.compile(b="Bx is owned by Globex.")
    assert project.absent() == set()


def test_a_context_cites_the_premises_of_an_inferred_fact(project, kb):
    project.infer(INHERITED, a="Ax is part of Bx.", b="Bx is owned by Globex.")
    context = kb.rag_context("Who owns Ax?")
    assert context.epistemic_state == "KNOWN"
    assert re.search(r'"Ax — owner: Globex" \(inferred\) \[1\]\[2\]', context.text)


@pytest.mark.parametrize(
    ("template", "where", "words"),
    [
        ("?a ex:x ?b", "?a ex:partOf ?b FILTER NOT EXISTS { ?b ex:partOf ?c }", "negation"),
        ("?a ex:x ?b", "?a ex:partOf ?b MINUS { ?b ex:partOf ?c }", "negation"),
        ("?a ex:x ?b", "?a ex:partOf ?b OPTIONAL { ?b ex:partOf ?c }", "OPTIONAL"),
        ("?a ex:x ?n", "SELECT ?a (COUNT(*) AS ?n) { ?a ex:partOf ?b } GROUP BY ?a", "an aggregate"),
        ("?a ex:x []", "?a ex:partOf ?b", "blank node"),
        ("?a ex:x ?c", "?a ex:partOf ?b BIND(STR(?b) AS ?c)", "BIND"),
        ("?a ex:x ?b", "?a ex:founded ?b FILTER(?b < NOW())", "NOW()"),
        ("?a owl:sameAs ?b", "?a ex:partOf ?b", "owl:sameAs"),
        ("?a ex:x ?b", "?a pgc:confidence ?b", "believed facts only"),
        ("?a ex:x ?c", "?a ex:partOf ?b", "can give nothing"),
        ("?a ex:x ?b", "?a ex:partOf", "syntax error"),
    ],
)
def test_a_rule_that_is_not_monotone_or_invents_terms_is_refused(project, template, where, words):
    with pytest.raises(ProfileError, match=rf"riverbank.yaml:13: in the rule `mine`.*{re.escape(words)}"):
        project.infer("", rule(f"CONSTRUCT {{ {template} }} WHERE {{ {where} }}"), **CHAIN)


CLASSES, PROPERTIES = st.sampled_from(["ex:A", "ex:B", "ex:C"]), st.sampled_from(["ex:p", "ex:q", "ex:r"])
THINGS = st.sampled_from(["Ax", "Bx", "Cx", "Dx"])


def form(pattern, *parts):
    return st.builds(pattern.format, *parts)


EXPRESSIONS = st.one_of(
    CLASSES,
    form("[owl:onProperty {} ; owl:hasValue ex:ax]", PROPERTIES),
    form("[owl:intersectionOf ({} [owl:onProperty {} ; owl:someValuesFrom {}])]", CLASSES, PROPERTIES, CLASSES),
    form("[owl:unionOf ({} {})]", CLASSES, CLASSES),
    form("[owl:onProperty {} ; owl:allValuesFrom {}]", PROPERTIES, CLASSES),
)
AXIOMS = st.one_of(
    form("{} rdfs:subClassOf {} .", CLASSES, EXPRESSIONS),
    form("{} rdfs:subClassOf {} .", EXPRESSIONS, CLASSES),
    form("{} owl:equivalentClass {} .", CLASSES, EXPRESSIONS),
    form("{} {} {} .", PROPERTIES, st.sampled_from(["rdfs:domain", "rdfs:range"]), CLASSES),
    form(
        "{} {} {} .",
        PROPERTIES,
        st.sampled_from(["rdfs:subPropertyOf", "owl:inverseOf", "owl:equivalentProperty"]),
        PROPERTIES,
    ),
    form("{} a {} .", PROPERTIES, st.sampled_from(["owl:TransitiveProperty", "owl:SymmetricProperty"])),
    form("{} owl:propertyChainAxiom ({} {}) .", PROPERTIES, PROPERTIES, PROPERTIES),
)
SENTENCES = st.lists(form("{} {} {}.", THINGS, st.sampled_from(["owns", "supplies", "audits"]), THINGS), max_size=6)
LINKS = """
name: links
prefixes: {ex: "http://example.org/"}
entity_namespace: "http://example.org/"
ontology: [axioms.ttl]
predicates:
  - {iri: ex:p, domain: ex:A, range: owl:Thing, phrases: [owns]}
  - {iri: ex:q, domain: owl:Thing, range: owl:Thing, phrases: [supplies]}
  - {iri: ex:r, domain: owl:Thing, range: owl:Thing, phrases: [audits]}
"""


@settings(max_examples=max(40, settings().max_examples // 3))
@given(
    axioms=st.lists(AXIOMS, min_size=2, max_size=6, unique=True), versions=st.lists(SENTENCES, min_size=2, max_size=2)
)
def test_the_conclusions_are_those_of_owlrl_after_any_edit(project, axioms, versions):
    ontology = PREFIXES + "\n".join(axioms) + "\nex:p rdfs:domain ex:A ."
    project.write("axioms.ttl", ontology)
    for sentences in versions:
        project.compile(LINKS, a="\n\n".join(sentences))
        oracle = Graph().parse(data=ontology)
        for fact in project.kb.facts(status="extracted"):
            oracle.add(tuple(map(URIRef, (fact.subject, fact.predicate, fact.object))))
        owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(oracle)
        expected = {
            tuple(map(str, (s, p, o)))
            for s, p, o in oracle
            if re.fullmatch(r"http://example.org/.x", s) and (o if p == RDF.type else p).startswith("http://example")
        }
        assert {(fact.subject, fact.predicate, fact.object) for fact in project.kb.facts()} == expected


def test_what_held_only_until_some_date_is_no_premise(project):
    transitive = "ex:partOf a owl:TransitiveProperty ."
    project.infer(transitive, a="Zeta was part of Yota until 2000.", b="Yota has been part of Xeno since 2010.")
    assert project.texts("inferred") == set()
    project.infer(transitive, a="Zeta has been part of Yota since 2000.")
    assert project.texts("inferred") == {"Zeta — part of: Xeno"}


def test_no_axiom_makes_two_things_the_same(project):
    project.infer("ex:partOf rdfs:subPropertyOf owl:sameAs .", a="Zeta is part of Yota.")
    assert project.texts("inferred") == set()


@pytest.mark.parametrize("axiom", ["ex:runs owl:inverseOf 3 .", "ex:runs owl:propertyChainAxiom ex:partOf ."])
def test_a_malformed_axiom_is_refused_with_its_file(project, axiom):
    with pytest.raises(ProfileError, match=r"axioms\.ttl: owl:\w+ takes"):
        project.infer(axiom, a="Zeta is part of Yota.")
