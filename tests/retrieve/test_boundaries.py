import json

import pytest

from helpers import PREFIXES
from riverbank import ProfileError

PROFILE = """
name: staff
prefixes: {ex: "http://example.org/"}
entity_namespace: "http://example.org/"
predicates:
  - {iri: ex:salary, range: pgc:money, functional: true, phrases: [earns]}
  - {iri: ex:employer, range: ex:Company, phrases: [works for]}
  - {iri: ex:home, range: ex:City, phrases: [lives in]}
  - {iri: ex:paid, range: pgc:money}
boundaries:
"""
FLAG, REFUSE = (
    "- {id: pay, predicate: ex:salary}\n",
    "- {id: pay, predicate: ex:salary, refuse: true, message: Ask HR.}\n",
)
SALARY = "How much does Jo Kay earn?"
ENDLESS = "ASK { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l FILTER(CONCAT(STR(?c), STR(?f), STR(?i), STR(?l)) = 'x') }"


def compile_with(project, boundaries):
    project.compile(
        PROFILE + boundaries,
        a="Jo Kay works for Acme and earns $91,234.",
        b="Jo Kay lives in Oslo.",
        c="People whisper that the salary of Jo Kay, all told, tops 91,234.",
    )
    return project.kb


def results(kb):
    context = kb.rag_context(SALARY)
    return [context, kb.ask(SALARY), kb.check("Jo Kay earns $5."), kb.assess("Jo Kay earns $91,234 [1].", context)]


def test_a_breach_is_told_and_recorded_and_the_state_is_as_it_was(project, cli):
    before = [one.epistemic_state for one in results(compile_with(project, "  []"))]
    found = results(compile_with(project, FLAG + "- {id: a-first, sparql: 'ASK { ?subject ex:employer ex:acme }'}"))
    assert [one.epistemic_state for one in found] == before == ["KNOWN", "KNOWN", "CONTRADICTED", "KNOWN"]
    assert {(one.normative_clearance, one.normative_detail) for one in found} == {("VIOLATED", "a-first,pay")}
    records = cli("audit", "--json").json()["records"]
    assert [one["operation"] for one in records if one["boundary"] == "pay"] == ["assess", "check", "ask", "context"]
    assert project.fact("salary").id in records[0]["facts"]
    assert "a-first" in cli("audit").stdout


def test_a_refusal_replaces_the_fact_and_all_the_text_that_would_give_it_away(project, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("RIVERBANK_LOG", "log.jsonl")
    kb = compile_with(project, REFUSE)
    found = results(kb)
    assert [one.epistemic_state for one in found[:3]] == ["UNCERTAIN", "UNCERTAIN", "UNDETERMINED"]
    for one in found:
        assert (one.normative_clearance, one.normative_detail) == ("SUPPRESSED", "pay")
        assert [refusal.to_json() for refusal in one.refusals] == [
            {"boundary": "pay", "kind": "breached", "message": "Ask HR."}
        ]
    found += [kb.rag_context(one) for one in ("Who employs Jo Kay?", "Tell me about Jo Kay", "whisper")]
    found += [kb.check(one) for one in ("Jo Kay works for Acme.", "Jo Kay earns")]
    shown = json.dumps([one.to_json() for one in found], ensure_ascii=False) + (tmp_path / "log.jsonl").read_text()
    assert "91,234" not in shown and "91234" not in shown
    assert "Ask HR." in cli("check", "Jo Kay earns $91,234.", status=1).stdout


def test_what_breaches_nothing_is_still_given(project):
    answer = compile_with(project, REFUSE).ask("Where does Jo Kay live?")
    assert (answer.epistemic_state, answer.normative_clearance, answer.normative_detail) == ("KNOWN", "CLEARED", "")
    assert "Oslo" in answer.answer


def test_a_model_is_never_sent_what_is_refused(project, model):
    kb = compile_with(project, REFUSE)
    model.script = lambda _: "Jo Kay lives in Oslo [1]."
    assert kb.ask(SALARY).model is None
    assert kb.ask("Where does Jo Kay live?").model == "small"
    assert "91,234" not in str(model.requests)


def test_what_is_inferred_from_a_refused_fact_is_refused(project):
    project.write("axioms.ttl", PREFIXES + "ex:salary rdfs:subPropertyOf ex:paid .")
    context = compile_with(project, REFUSE + "ontology: [axioms.ttl]").rag_context("How much is Jo Kay paid?")
    assert project.fact("paid:").status == "inferred"
    assert (context.normative_clearance, "91" in context.text) == ("SUPPRESSED", False)


@pytest.mark.parametrize(
    "condition",
    [
        "source: b.md",
        "sparql: 'ASK { FILTER(?predicate = ex:home) ?object a ex:City }'",
        "sparql: 'ASK { { FILTER(?predicate = ex:home) } UNION { ?subject ex:paid [] } }'",
        "sparql: 'ASK { ?fact rdf:object ex:oslo OPTIONAL { ?subject ex:paid ?n } FILTER(!BOUND(?n)) }'",
        "sparql: 'ASK { ?subject ex:home ?object MINUS { ?object a ex:Company } }'",
    ],
)
def test_a_source_or_a_query_can_be_the_condition(project, condition):
    kb = compile_with(project, f"- {{id: home, refuse: true, {condition}}}")
    assert "Oslo" not in json.dumps(kb.ask("Where does Jo Kay live?").to_json())
    assert kb.check("Jo Kay works for Acme.").normative_clearance == "CLEARED"


@pytest.mark.parametrize("refuse", [False, True])
def test_a_boundary_that_runs_out_of_time_is_unassessable_and_if_it_refuses_gives_nothing(project, refuse):
    kb = compile_with(project, f'- {{id: slow, timeout: 0.05, refuse: {refuse}, sparql: "{ENDLESS}"}}')
    context, check = kb.rag_context("Where does Jo Kay live?"), kb.check("Jo Kay lives in Oslo.")
    states = ("UNCERTAIN", "UNDETERMINED") if refuse else ("KNOWN", "EVIDENCED")
    assert (context.epistemic_state, check.epistemic_state) == states
    assert {(one.normative_clearance, one.normative_detail) for one in (context, check)} == {("UNASSESSABLE", "")}
    assert ("Oslo" in context.text, bool(check.facts)) == (not refuse, not refuse)
    assert kb.audit() == []


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ("- {id: pay, predicate: ex:salry}", "ex:salary"),
        ("- {id: pay}", "one of `predicate`"),
        ("- {id: 'a,b', source: x}", "id"),
        ("- {id: pay, sparql: 'SELECT * {}'}", "ASK"),
        ("  []\ntemplates: {ex:home: '{subject.__class__} {object}'}", "{subject} and {object}"),
    ],
)
def test_a_mistake_is_told_by_file_and_line(project, wrong, told):
    with pytest.raises(ProfileError, match=r"riverbank\.yaml:1[12]") as raised:
        compile_with(project, wrong)
    assert told in str(raised.value)


def test_a_heading_can_seal_a_passage_and_a_neighbouring_fact_seals_nothing(project):
    kb = compile_with(project, REFUSE)
    project.compile(
        d="# Staff\n\n## Salaries\n\n### Al Roe\n\nAl Roe: 55,555.", e="Bo Li earns $1.\n\nCy Ma lives in Rome."
    )
    assert "55,555" not in json.dumps(kb.ask("Tell me about Al Roe").to_json())
    assert kb.check("Cy Ma lives in Rome.").normative_clearance == "CLEARED"
    assert kb.ask("When did Jo Kay marry?").answer.startswith("I don't know")


HEADER, ROW = ["Name", "Employer", "Yearly salary, gross"], ["Jo Kay", "Acme", "91234 EUR"]
MANY = "".join(f"Person {number}x,Acme,5 EUR\n" for number in range(400))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("staff.tsv", "\t".join(HEADER) + "\n" + "\t".join(ROW)),
        ("staff.csv", f"Name,Employer,Yearly salary (gross)\n{MANY}{','.join(ROW)}"),
        ("staff.md", f"# Staff\n\nAll of them.\n\n{'|'.join(HEADER)}\n-|-|-\n{'|'.join(ROW)}"),
        ("staff.md", "# Staff\n\nEach salary is in brackets:\n\n- Jo Kay works for Acme (91234)."),
        ("staff.md", "# Salary\n\nJo Kay works for Acme (91234)."),
    ],
    ids=["tsv", "a later piece of a long table", "markdown", "a lead-in", "a heading"],
)
def test_a_quote_does_not_reveal_a_value_that_only_its_labels_name(project, name, text):
    project.write(name, text)
    project.compile(PROFILE + REFUSE)
    kb = project.kb
    assert "Jo Kay — employer: Acme" in project.texts()
    for question in (SALARY, "Who is the employer of Jo Kay?", "Who is Jo Kay?"):
        assert "91234" not in json.dumps([kb.rag_context(question).to_json(), kb.ask(question).to_json()])
    assert "91234" not in json.dumps(kb.check("Jo Kay works for Acme.").to_json())


@pytest.mark.parametrize("question", [SALARY, "What is the yearly wage?", "Jo Kay"])
def test_a_refused_value_does_not_come_out_as_a_side_of_a_conflict_between_statements(project, question):
    wage = "The yearly wage of Jo Kay is"
    project.compile(PROFILE + REFUSE, a=f"Jo Kay earns $91,234. {wage} $91,234.", b=f"{wage} $80,000.")
    assert [one.kind for one in project.kb.explain_conflict()] == ["statement"]
    shown = [project.kb.rag_context(question).to_json(), project.kb.ask(question, use_model=False).to_json()]
    assert "91,234" not in json.dumps(shown)
