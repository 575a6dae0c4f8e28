"""What counts as a statement, and how statements reach the graph and the commands."""

import pyshacl
import pytest
from rdflib import Graph

from helpers import ROOT, SUPPLIERS
from riverbank import NotFoundError

PAGE = """---
owner: People team
---
# Benefits

## Dental insurance

The company pays 100%. Is it worth it? You may take two days off for surgery.

Claims must include:

- The dentist's invoice
- TBD

| Plan | Excess |
|---|---|
| Basic | $50 |

```
The code is no statement.
```

The insurer will probably change next year. We will reimburse you within 30 days.
"""


def test_everything_asserted_is_a_statement_under_its_scope(project, kb):
    project.compile(a=PAGE)
    under = "Benefits > Dental insurance"
    assert [(one.text, one.scope, one.status) for one in kb.statements()] == [
        ("The company pays 100%.", under, "extracted"),
        ("You may take two days off for surgery.", under, "normative"),
        ("The dentist's invoice", f"{under} > Claims must include", "normative"),
        ("Basic | $50", f"{under} > Plan | Excess", "extracted"),
        ("The insurer will probably change next year.", under, "speculative"),
        ("We will reimburse you within 30 days.", under, "extracted"),
    ]
    for (piece,) in (one.evidence for one in kb.statements()[1:]):
        assert (PAGE[piece.start : piece.end], piece.owner) == (piece.quote, "People team")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Engineers are expected to answer a page in five minutes.", "normative"),
        ("Sales are expected to rise.", "speculative"),
        ("A request may carry no more than fifty headers.", "normative"),
        ("A restore may take up to an hour.", "speculative"),
        ("Staff may work from home.", "normative"),
        ("The disk may fail.", "speculative"),
        ("Never share a key.", "normative"),
    ],
)
def test_a_permission_is_no_hedge(project, kb, text, status):
    project.compile(a=text)
    assert [one.status for one in kb.statements()] == [status]


def test_the_same_words_under_the_same_scope_are_one_statement(project, kb):
    text = "\n\nThe company pays 100%."
    project.compile(a=f"# Dental{text}", b=f"# Dental{text}", c=f"# Vision{text}")
    assert [[piece.path for piece in one.evidence] for one in kb.statements()] == [
        ["docs/a.md", "docs/b.md"],
        ["docs/c.md"],
    ]
    assert [one.scope for one in kb.statements("docs/c.md")] == ["Vision"]
    with pytest.raises(NotFoundError, match="nowhere"):
        kb.statements("nowhere.md")


def test_a_table_written_in_html_gives_rows(project, kb):
    project.compile(
        a="# Limits\n\n<table><tr><th>Plan</th><th>Seats</th></tr><tr><td>Team</td><td>20</td></tr></table>"
    )
    assert [(one.text, one.scope) for one in kb.statements()] == [("Team | 20", "Limits > Plan | Seats")]


def test_statements_are_in_the_graph_and_are_no_facts(project, kb):
    report = project.compile(SUPPLIERS, a="Acme was founded in 1995. Passwords must have at least 12 characters.")
    assert (report.statements["extracted"], report.statements["normative"], report.facts["normative"]) == (1, 1, 0)
    quantity = "?s pgc:hasQuantity [ pgc:value ?value ; pgc:unit ?unit ; pgc:bound ?bound ]"
    assert project.rows(f"SELECT ?value ?unit ?bound {{ ?s pgc:epistemicStatus 'normative' . {quantity} }}") == [
        ("12", "character", "min")
    ]
    assert project.rows(
        "SELECT ?text { ?s a pgc:Statement ; pgc:text ?text ; pgc:gaveFact/rdf:predicate ex:founded }"
    ) == [("Acme was founded in 1995.",)]
    assert project.rows("SELECT ?s { ?s a pgc:Statement, pgc:Fact }") == []
    project.compile(b="Passwords must have at least 8 characters.")
    graph = kb.query("CONSTRUCT WHERE { ?s ?p ?o }").graph
    conforms, _, violations = pyshacl.validate(graph, shacl_graph=Graph().parse(ROOT / "ontology" / "pgc-shapes.ttl"))
    assert conforms, violations


def test_a_statement_has_the_lifecycle_of_a_fact(project, kb):
    project.compile(a="The office opens at nine.")
    (one,) = kb.statements()
    kb.argue(one.id, "It is closed for good.")
    kb.accept(one.id)
    project.compile(a="The office is in Oslo.")
    assert [step.to_status for step in kb.explain(one.id).history] == [
        *("observed", "extracted", "disputed", "verified", "deprecated")
    ]
    assert [each.id for each in kb.statements(status="deprecated")] == [one.id]


def test_a_failed_assumption_disputes_the_statements_that_rest_on_it(project, kb):
    project.compile(a="The office opens at nine.", b="The canteen is on the roof.")
    assumption = kb.add_assumption("The page is current.", scope="a.md")
    kb.invalidate_assumption(assumption.id)
    assert [one.status for one in kb.statements()] == ["disputed", "extracted"]


def test_diff_pairs_an_edited_statement_with_its_old_self(project, kb, cli):
    page = "# Passwords\n\nA password must have at least {} characters. Use a manager."
    project.compile(a=page.format(12))
    project.compile(a=page.format(6) + " Never reuse one.")
    diff = kb.diff()
    assert [one.change for one in diff.statements_edited] == ["12 → 6 characters"]
    assert ([one.fact.text for one in diff.statements_added], diff.statements_removed) == (["Never reuse one."], [])
    assert "12 → 6 characters" in cli("diff").stdout


def test_the_command_lists_statements_as_it_does_facts(project, cli):
    project.compile(a=PAGE)
    (one,) = cli("statements", "docs", "--status", "speculative", "--json").json()["statements"]
    assert (one["text"], one["evidence"][0]["line"]) == ("The insurer will probably change next year.", 23)
    assert "Dental insurance" in cli("statements").stdout
