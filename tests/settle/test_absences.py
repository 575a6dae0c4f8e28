import pytest

from helpers import SUPPLIERS
from riverbank.extract.rules.extractor import RulesExtractor

ACME = "Acme was founded in 1995."
NO_AUDITOR = {("Acme", "auditor", "not_stated")}


def test_an_absence_is_recorded_then_leaves_the_graph_when_filled(project):
    query = "SELECT ?step ?why WHERE { ?n a pgc:NegativeKnowledge ; pgc:aboutSubject ?step ; pgc:reason ?why }"
    project.compile(SUPPLIERS, a=ACME)
    assert project.rows(query) == [("http://example.org/entity/acme", "No auditor is named.")]
    project.compile(b="Acme is audited by Fjord.")
    assert project.rows(query) == []
    project.compile(b=None)
    assert project.absent() == NO_AUDITOR


@pytest.mark.parametrize(
    "words",
    [
        "Acme might be audited by Fjord.",
        "Acme is not audited by Fjord.",
        "Is Acme audited by Fjord?",
        "We hear from the people who run Acme that the books get audited by somebody.",
    ],
)
def test_any_candidate_at_all_prevents_an_absence(project, words):
    project.compile(SUPPLIERS, a=ACME, b=words)
    assert project.absent() == set()


def test_a_rejected_candidate_prevents_an_absence(project):
    project.compile(SUPPLIERS, a=f"{ACME} Acme is audited by Fjord.")
    project.kb.reject(project.fact("auditor").id)
    assert project.absent() == set()


def test_a_mention_read_without_the_predicate_makes_it_unknown(project, tmp_path):
    project.compile(SUPPLIERS, a=ACME)
    (tmp_path / "other.md").write_text("Staff must visit Acme.")
    project.kb.compile("other.md", profile="policy")
    assert project.absent() == set()


def test_a_failed_fragment_makes_it_unknown_and_is_tried_again(project, monkeypatch):
    extract = RulesExtractor.extract

    def failing(self, passage):
        if "Accounts" in passage.fragment.text:
            raise RuntimeError("out of order")
        return extract(self, passage)

    with monkeypatch.context() as patch:
        patch.setattr(RulesExtractor, "extract", failing)
        report = project.compile(SUPPLIERS, a=f"{ACME}\n\n## Accounts\n\nAll is well.")
    assert [(one.path, "line 3" in one.reason) for one in report.failures] == [("docs/a.md", True)]
    assert (project.statuses("founded"), project.absent()) == ({"1995": "extracted"}, set())
    assert project.kb.status().incomplete == ["docs/a.md"]
    assert project.compile().fragments_extracted == 1
    assert project.absent() == NO_AUDITOR


def test_a_rule_with_no_class_is_about_each_topic(project):
    profile = "name: p\npredicates: [{iri: 'urn:x:owner'}]\nabsence_rules: [{predicate: 'urn:x:owner'}]"
    project.compile(profile, a="# Billing\n\nOwner: Finance", b="# Search\n\nIt is quick.", c="# Mail\n\nOwner: TBD")
    assert project.absent() == {("Search", "owner", "not_stated"), ("Mail", "owner", "placeholder")}
