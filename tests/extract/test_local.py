"""The local extractor, with its real models, on an ontology that it was not fitted on."""

import pytest

from helpers import PREFIXES
from riverbank import ModelError, ProfileError
from riverbank.model.profile.model_settings import Local
from riverbank.semantic.encoders import Entailer

ONTOLOGY = """
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
ex:architect a owl:ObjectProperty ; rdfs:domain ex:Building ; rdfs:range ex:Person .
ex:owner a owl:ObjectProperty ; rdfs:domain ex:Building ; rdfs:range ex:Company .
ex:completionDate a owl:DatatypeProperty ; rdfs:domain ex:Building ; rdfs:range xsd:date .
ex:numberOfFloors a owl:DatatypeProperty ; rdfs:domain ex:Building ; rdfs:range xsd:integer .
"""
PROFILE = "name: buildings\nontology: [buildings.ttl]\nextractors: [local]\n"


@pytest.fixture
def read(project):
    def compiled(text, settings=""):
        project.write("buildings.ttl", PREFIXES + ONTOLOGY)
        assert not project.compile(PROFILE + settings, a=text).failures
        return {one.text for one in project.kb.facts(status=["extracted"]) if one.predicate_label != "type"}

    return compiled


def test_it_reads_prose_by_labels_alone(read, project):
    text = "Harbour Tower was designed by the architect Ines Moreau and completed on 3 May 1998. It has 31 floors."
    stated = {"architect: Ines Moreau", "completion date: 1998-05-03", "number of floors: 31"}
    believed = read(text)
    assert believed and believed <= {f"Harbour Tower — {one}" for one in stated}
    scores = {one.status: one.evidence[0].score for one in project.kb.facts() if one.predicate_label != "type"}
    assert scores["predicted"] < 0.9 <= scores["extracted"]
    assert project.fact("Tower — number of floors: 31").evidence[0].quote == text


@pytest.mark.parametrize(
    "text",
    [
        "Ines Moreau met Karl Berg in Lisbon on 3 May 1998 and bought 31 apples.",
        "Harbour Tower might be owned by Globex.",
        "Is Harbour Tower owned by Globex?",
        "```\nHarbour Tower is owned by Globex.\n```",
        "Harbour Tower is owned by " + "the very ".join(["old "] * 80) + "Globex.",
    ],
    ids=["unrelated", "hedged", "question", "code", "endless"],
)
def test_it_believes_nothing_that_is_not_said(read, text):
    assert read(text) == set()


def test_a_pronoun_is_not_taken_for_the_first_name_in_the_text(read):
    believed = read("Harbour Tower is tall.\n\nMill House had its owner, Globex, add 12 floors.")
    assert not [one for one in believed if "Harbour" in one]


def test_a_denial_is_a_denial(read):
    assert read("Harbour Tower is not owned by Globex.") == {"Harbour Tower — owner: not Globex"}


def test_a_model_that_is_missing_or_of_the_wrong_kind_is_named(read, tmp_path):
    with pytest.raises(ModelError, match="can't be loaded"):
        read("Hello, Oslo.", f"local: {{embedding_model: {tmp_path}}}")
    with pytest.raises(ModelError, match="not an entailment model"):
        read("Hello, Oslo.", f"local: {{entailment_model: {Local().embedding_model}}}")


def test_it_needs_predicates(project):
    with pytest.raises(ProfileError, match="no predicate"):
        project.compile("name: bare\nextractors: [local]\n", a="Hello.")


def test_narrowing_the_relative_positions_changes_no_judgement(monkeypatch):
    pairs = [("Acme is owned by Globex.", "The owner of Acme is Globex."), ("Acme grew. " * 90, "Acme shrank.")]
    entailer = Entailer(Local().entailment_model)
    with monkeypatch.context() as patch:
        patch.setattr(entailer, "_fit_to", lambda length: None)
        whole = [entailer.judge([one])[0][:2] for one in pairs]
    assert [entailer.judge([one])[0][:2] for one in pairs] == [pytest.approx(one, abs=1e-3) for one in whole]
