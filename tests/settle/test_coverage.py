from helpers import SUPPLIERS

QUESTIONS = """competency_questions:
  - {id: ages, sparql: "SELECT * { ?s ex:founded ?year }"}
  - {id: risks, description: "What is at risk?", sparql: "ASK { [] a ex:Company ; ex:risk/^ex:cause [] }"}
"""


def levels(project):
    query = "SELECT ?concept ?coverage WHERE "
    query += "{ ?cm a pgc:CoverageMap ; pgc:concept ?concept ; pgc:coverageLevel ?coverage . }"
    return {concept.rpartition("/")[2]: level for concept, level in project.rows(query)}


def test_each_class_predicate_and_concept_of_a_question_has_a_level_that_follows_the_facts(project, kb):
    project.compile(SUPPLIERS + QUESTIONS, a="Acme was founded in 1995. Acme might be based in Oslo.")
    assert levels(project) == {
        **dict.fromkeys(("founded", "Company"), "covered"),
        "city": "partial",
        **dict.fromkeys(("auditor", "City", "Firm", "risk", "cause"), "uncovered"),
    }
    assert [(one.id, one.answered) for one in kb.coverage().questions] == [("ages", True), ("risks", False)]
    kb.accept(project.fact("Oslo").id)
    kb.reject(project.fact("1995").id)
    assert (levels(project)["city"], levels(project)["founded"]) == ("covered", "uncovered")


def test_missed_sentences_are_grouped_by_a_phrase_that_then_reads_them(project, kb):
    text = "Acme was founded in 1995. Acme is insured by Gard.\n\nGlobex was insured by Skuld. All is well."
    project.compile(
        SUPPLIERS, a=f"{text}\n\nHooli was founded in secret.\n\nRenewal: 1 May 2027\n\n```\nIt is code.\n```"
    )
    assert [(one.phrase, one.in_profile, one.suggested_range, len(one.sentences)) for one in kb.missed()] == [
        ("insured by", False, "owl:Thing", 2),
        ("renewal", False, "xsd:date", 1),
        ("founded in", True, None, 1),
        ("", False, None, 1),
    ]
    assert [(one.line, one.text) for one in kb.missed()[0].sentences][1] == (3, "Globex was insured by Skuld.")
    project.compile(
        SUPPLIERS.replace("predicates:", "predicates:\n  - {iri: ex:insurer, range: owl:Thing, phrases: [insured by]}")
    )
    assert "insured by" not in [one.phrase for one in kb.missed()]
